//! The card of one element: what it holds or how it differs, the string that is hashed, and its code.

use planscope_scenario::report::{Joint, Row, SetElement, SetLink, Shown, ShownKind, Source, Verdict};
use yew::prelude::*;

use super::comparison::Links;
use super::hash::Strings;
use super::{open, set_name};
use crate::ui::parts::{count, icon, source_link, span, value};

const LEAVES_IN_SIGHT: usize = 6;
const MAX_NESTED_SETS: usize = 12;
/// A longer path keeps its first name and its last two.
const MAX_PATH_NAMES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    From,
    To,
}

pub struct Card<'a> {
    pub row: &'a Row,
    pub element: &'a SetElement,
    /// Among the elements on its side of the row.
    pub index: usize,
    pub side: Side,
    /// Shown where the columns stand one above the other.
    pub column: Option<&'a str>,
    pub links: Option<&'a Links>,
    pub strings: &'a Strings<'a>,
}

/// A path, and the value there if there is one.
type Line<'a> = (&'a str, Option<&'a Shown>);

impl Card<'_> {
    pub fn draw(&self) -> Html {
        let Self { row, element, .. } = *self;
        let code = |element: &SetElement| element.hash.as_ref().and_then(|hash| hash.code.clone());
        let twin = if self.side == Side::From { row.to.first() } else { row.from.first() };
        let twin = twin.filter(|_| row.joint != Joint::Merged);
        let is_settled = twin.is_some_and(|twin| code(twin).is_some() && code(twin) == code(element));
        let string = element.hash.as_ref().filter(|hash| !hash.parts.is_empty() && !is_settled);
        let is_dropped = row.joint == Joint::Merged && self.index > 0;
        let shows_differences = if row.joint == Joint::Merged { self.index < 2 } else { string.is_none() };
        let differences = row.differences.iter().filter(|_| shows_differences).map(|leaf| {
            (leaf.path.as_str(), if self.side == Side::From { leaf.from.as_ref() } else { leaf.to.as_ref() })
        });
        let leaves = element
            .leaves
            .iter()
            .filter(|leaf| element.label != format!("{} = {}", leaf.path, leaf.value.text));
        let leaves = leaves.map(|leaf| (leaf.path.as_str(), Some(&leaf.value)));
        html! {
            <div class={classes!("element", is_dropped.then_some("dropped"))}>
                <header>
                    { span("letter", &element.letter) }
                    { self.title() }
                    if element.is_blamed && self.column.is_none() { { span("tag error", "fails later") } }
                    if row.joint == Joint::Merged { { span("tag warning", if is_dropped { "dropped" } else { "kept" }) } }
                    if element.hash.is_some() && string.is_none() {
                        <code class="code">{ code(element).unwrap_or_else(|| "hidden".into()) }</code>
                    }
                    { self.column.map(|column| span("element-column", column)) }
                </header>
                { lines(&differences.collect::<Vec<_>>(), true) }
                { lines(&leaves.collect::<Vec<_>>(), false) }
                { string.map(|hash| self.strings.draw(hash, twin.and_then(|twin| twin.hash.as_ref()))) }
                { self.nested() }
            </div>
        }
    }

    fn title(&self) -> Html {
        let label = self.element.label.replace('`', "'").replace("[0].", ".");
        let title = Source { label: format!("`{label}`"), range: self.element.range.clone() };
        match self.links {
            Some(links) => source_link(&links.page, links.revision, &title),
            None => html! { <span><code>{ label }</code></span> },
        }
    }

    /// A pair offers its nested sets once.
    fn nested(&self) -> Option<Html> {
        let is_last = self.side == Side::To || self.row.to.is_empty();
        let links = self.links.filter(|_| is_last && !self.element.sets.is_empty())?;
        let chip = |link: &SetLink| {
            let (name, tone) =
                (set_name(&link.set), (link.verdict == Verdict::Inconsistent).then_some("error"));
            html! {
                <button class={classes!("nested", tone)} aria-label={format!("Open {name} of element {}", self.element.letter)}
                    title={link.set.path.clone()} onclick={open(&links.page, &link.set, Some(links.step))}>
                    <code>{ name }</code>{ link.length.map_or("?".to_owned(), |length| length.to_string()) }{ icon("right") }
                </button>
            }
        };
        Some(html! {
            <footer>{ span("faint", "Sets inside") }{ for self.element.sets.iter().take(MAX_NESTED_SETS).map(chip) }</footer>
        })
    }
}

/// The first few are in sight. Of an element's own leaves, those are its unknowns and then what is not blank.
fn lines(all: &[Line], are_differences: bool) -> Html {
    let rank = |(_, value): &Line| match value {
        Some(value) if !are_differences && value.kind != ShownKind::Unknown => {
            1 + u8::from(nothing(value).is_some())
        }
        _ => 0,
    };
    let (mut is_in_sight, mut room) = (vec![all.len() <= LEAVES_IN_SIGHT + 1; all.len()], LEAVES_IN_SIGHT);
    for wanted in 0..3 {
        for index in (0..all.len()).filter(|index| rank(&all[*index]) == wanted).take(room) {
            is_in_sight[index] = true;
            room -= 1;
        }
    }
    let those =
        |wanted| all.iter().zip(&is_in_sight).filter(move |(_, is)| **is == wanted).map(|(line, _)| *line);
    let folded: Vec<_> = those(false).collect();
    let noun = if are_differences { "more difference" } else { "more field" };
    html! {
        <>
            if !all.is_empty() { { list(&those(true).collect::<Vec<_>>(), are_differences) } }
            if !folded.is_empty() {
                <details><summary>{ count(folded.len(), noun) }</summary>{ list(&folded, are_differences) }</details>
            }
        </>
    }
}

/// Leaves with one parent stand under it, so that a deep path is spelled once.
fn list(lines: &[Line], are_differences: bool) -> Html {
    let leaf = |(path, shown): &Line| {
        let name = split(path).1;
        html! {
            <li class={are_differences.then_some("differs")}>
                if !name.is_empty() { { name }{ span("faint", " = ") } }
                { shown.map_or_else(|| span("nothing", "absent"), value) }
                { shown.and_then(nothing).filter(|_| are_differences).map(|words| html! { <>{ " " }{ span("nothing", words) }</> }) }
            </li>
        }
    };
    let run = |run: &[Line]| {
        let parent = split(run[0].0).0;
        html! {
            <>
                if !parent.is_empty() { <p class="parent" title={parent.to_owned()}>{ shortened(parent) }</p> }
                <ul class={classes!("leaves", (!parent.is_empty()).then_some("inside"))}>{ for run.iter().map(leaf) }</ul>
            </>
        }
    };
    lines.chunk_by(|a, b| split(a.0).0 == split(b.0).0).map(run).collect()
}

/// The parent's path and the leaf's name. A map's key may hold dots.
fn split(path: &str) -> (&str, &str) {
    let names = path.split_once("[\"").map_or(path, |(names, _)| names);
    names.rfind('.').map_or(("", path), |dot| (&path[..dot], &path[dot + 1..]))
}

fn shortened(path: &str) -> String {
    let names: Vec<_> = path.split('.').map(|name| name.strip_suffix("[0]").unwrap_or(name)).collect();
    match &names[..] {
        [first, .., before, last] if names.len() > MAX_PATH_NAMES => {
            format!("{first} › … › {before} › {last}")
        }
        _ => names.join(" › "),
    }
}

/// Which kind of nothing a value is, since they look alike and Terraform tells them apart.
fn nothing(value: &Shown) -> Option<&'static str> {
    match value.text.as_str() {
        "null" => Some("not set"),
        "\"\"" | "[]" | "{}" => Some("set, but empty"),
        _ => None,
    }
}
