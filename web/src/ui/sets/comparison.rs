//! Elements in one or two columns, with a line between those that belong together.

use std::rc::Rc;

use planscope_scenario::report::{Column, Comparison, Joint, Row, SetElement, SetStepKind};
use yew::prelude::*;

use super::element::{Card, Side};
use super::hash::Strings;
use crate::state::Page;
use crate::ui::parts::{count, hint, icon, span, use_window, value};

const FIRST_ROWS: usize = 10;

/// Where the elements of a run lead: to their source, and to the sets inside them.
#[derive(Clone, PartialEq)]
pub struct Links {
    pub page: Page,
    pub revision: usize,
    pub step: SetStepKind,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub comparison: Rc<Comparison>,
    #[prop_or_default]
    pub links: Option<Links>,
}

#[component]
pub fn Elements(Props { comparison, links }: &Props) -> Html {
    let (window, is_whole) = (use_window(FIRST_ROWS), use_state(|| false));
    let Comparison { from, to, rows, omitted } = &**comparison;
    let strings = Strings::of(comparison, links.as_ref(), &is_whole);
    let row = |row: &Row| {
        let ends = |side: Side, column: &Column, elements: &[SetElement]| {
            let card = |(index, element)| {
                let side = if row.joint == Joint::Merged && index == 0 { Side::From } else { side };
                let column = from.is_some().then_some(column.title.as_str());
                Card { row, element, index, side, column, links: links.as_ref(), strings: &strings }.draw()
            };
            html! { <div class="ends">{ for elements.iter().enumerate().take(window.size).map(card) }</div> }
        };
        html! {
            <li class={classes!("pair", tone(row), (row.joint == Joint::Nearest).then_some("guess"))}>
                if let Some(from) = from { { ends(Side::From, from, &row.from) }{ joint(row) } }
                { ends(Side::To, to, &row.to) }
            </li>
        }
    };
    let longest = rows.iter().map(|row| row.from.len().max(row.to.len())).fold(rows.len(), usize::max);
    html! {
        <div class={classes!("comparison", from.is_some().then_some("paired"))}>
            <div class="pair columns">{ from.as_ref().map(heading) }{ heading(to) }</div>
            <ul>{ for rows.iter().take(window.size).map(row) }</ul>
            { window.more(longest) }
            if *omitted > 0 && window.size >= rows.len() {
                { hint(&format!("The other {omitted} are left out. `planscope trace` prints them all.")) }
            }
        </div>
    }
}

fn heading(column: &Column) -> Html {
    let size = column.whole.as_ref().map_or_else(|| count(column.length, "element").into(), value);
    html! { <h4>{ &column.title }{ " " }<span>{ size }</span></h4> }
}

/// The verdict stands on the line, and our guess apart from it, below.
fn joint(row: &Row) -> Html {
    let symbol = match row.joint {
        _ if row.fails => "cross",
        Joint::Alone if row.from.is_empty() => "plus",
        Joint::Alone => "minus",
        Joint::Nearest => "unequal",
        Joint::Becomes => "right",
        Joint::Matched | Joint::Merged => "check",
    };
    html! {
        <div class="joint">
            <span class="joint-mark">{ icon(symbol) }</span>
            { span("joint-verdict", &row.verdict) }
            if row.joint == Joint::Nearest { { span("joint-guess", "paired by Planscope’s guess") } }
        </div>
    }
}

fn tone(row: &Row) -> &'static str {
    let code =
        |elements: &[SetElement]| elements.first().and_then(|element| element.hash.as_ref()?.code.clone());
    match row.joint {
        _ if row.fails => "error",
        Joint::Alone if row.verdict.is_empty() => "idle",
        Joint::Alone if row.from.is_empty() => "create",
        Joint::Alone => "delete",
        Joint::Nearest | Joint::Merged => "warning",
        Joint::Matched => "ok",
        Joint::Becomes if code(&row.from).is_some() && code(&row.from) == code(&row.to) => "idle",
        Joint::Becomes if row.differences.is_empty() && row.from.len() == row.to.len() => "idle",
        Joint::Becomes => "accent",
    }
}
