//! One resource in the list of changes. Its tree is asked for and drawn only when it is open.

use planscope_scenario::AssumptionKind;
use planscope_scenario::report::{Request, ResourceDiff, Response};
use web_sys::Element;
use yew::prelude::*;

use super::changes::Cursor;
use super::notes::assumption_label;
use super::tree::{Folds, InRun, Tree, sign};
use super::what_if;
use super::why::Why;
use crate::state::{Input, Page, ShownStep};
use crate::ui::answer::{no_answer, use_answer};
use crate::ui::inputs::can_drift;
use crate::ui::parts::{flag, icon, icon_button, prose, span};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub shown: ShownStep,
    pub index: usize,
    pub is_drift: bool,
    pub starts_open: bool,
    pub as_terraform: bool,
    pub folds: Folds,
    /// Only if it is in this resource's block.
    pub cursor: Option<Cursor>,
}

#[component]
pub fn Resource(props: &Props) -> Html {
    let Props { page, shown, cursor, folds, .. } = props;
    let step = shown.step();
    let change = &(if props.is_drift { &step.drift } else { &step.changes })[props.index];
    let key = format!("{}{}", if props.is_drift { "drift " } else { "" }, change.address);
    let (is_open, node) = (folds.is_open(&key, props.starts_open || cursor.is_some()), use_node_ref());

    let why_key = format!("why {key}");
    let asks_why = folds.is_open(&why_key, false);

    let question = Request::Change { step: shown.index, address: change.address.clone() };
    let answer = use_answer(page, &shown.run, (is_open && change.attributes.is_none()).then_some(question));
    let attributes = match (&change.attributes, answer.as_deref()) {
        (Some(attributes), _) | (_, Some(Response::Change(attributes))) => Some(attributes),
        _ => None,
    };

    let item = node.clone();
    use_effect_with((cursor.clone(), attributes.is_some()), move |(cursor, _)| {
        if let (Some(_), Some(item)) = (cursor, item.cast::<Element>()) {
            scroll_to(&item.query_selector(".row.current").ok().flatten().unwrap_or(item));
        }
    });

    let run = InRun { page, shown, resource: Some(change), cursor: cursor.as_ref() };
    let tree = Tree { run: Some(run), as_terraform: props.as_terraform, folds };
    html! {
        <div role="listitem" class={classes!("resource", cursor.is_some().then_some("current"))} ref={node}>
            <div class="resource-head">
                <button class="fold" aria-expanded={flag(is_open)} onclick={folds.set(&key, !is_open)}>
                    { icon("right") }
                    { sign(change.action) }
                    <span><code>{ &change.address }</code>{ " " }{ span("hint", &change.headline) }{ assumptions(shown, change) }</span>
                </button>
                if !props.is_drift {
                    <button class="mini" aria-expanded={flag(asks_why)} aria-label={format!("Why {}?", change.address)}
                        onclick={folds.set(&why_key, !asks_why)}>{ "why?" }</button>
                }
                { actions(page, shown, change, props.is_drift) }
            </div>
            if let Some(reason) = &change.reason { <p class="reason">{ prose(reason) }</p> }
            if asks_why { <Why page={page.clone()} shown={shown.clone()} address={change.address.clone()} /> }
            if is_open { { attributes.map_or_else(|| no_answer(answer.as_deref()), |nodes| tree.draw(nodes, &key)) } }
        </div>
    }
}

/// Scrolls the results alone, never the page: on a phone, that would take the editor from under the user.
fn scroll_to(element: &Element) {
    /// Clears the tabs, which stick to the top.
    const MARGIN: f64 = 52.0;
    let Ok(Some(scroller)) = element.closest(".scroller") else { return };
    let (frame, top) = (scroller.get_bounding_client_rect(), element.get_bounding_client_rect().top());
    if top < frame.top() + MARGIN || top > frame.bottom() - MARGIN {
        scroller.scroll_by_with_x_and_y(0.0, top - frame.top() - frame.height() / 3.0);
    }
}

fn assumptions(shown: &ShownStep, change: &ResourceDiff) -> Html {
    let block =
        change.address.rsplit_once('[').filter(|_| change.address.ends_with(']')).map(|(block, _)| block);
    let subjects = [&change.address, block.unwrap_or(&change.address), &change.resource_type];
    let all = shown.run.steps(shown.step().revision).flat_map(|(_, step)| &step.assumptions);
    let provider = change.resource_type.split('_').next().unwrap_or_default();
    let own = all.filter(|it| {
        subjects.contains(&it.subject.as_str())
            || (it.kind == AssumptionKind::MissingSchema && it.subject == provider)
    });
    own.map(|it| html! { <span class="tag" title={it.message.clone()}>{ assumption_label(it.kind) }</span> })
        .collect()
}

fn actions(page: &Page, shown: &ShownStep, change: &ResourceDiff, is_drift: bool) -> Html {
    let revision = shown.step().revision;
    let any_attribute = what_if::attribute(shown.index, change, String::new());
    let switches = what_if::opener(page, format!("What-ifs for {}", change.address), any_attribute);
    let source = change.range.clone().map(|range| {
        let reveal = page.click(move |state| state.reveal(revision, &range));
        icon_button("code", &format!("Show the source of {}", change.address), reveal)
    });
    let address = change.address.clone();
    let drift = page.click(move |state| {
        if revision + 1 == state.scenario().revisions.len() {
            state.add_revision();
        }
        state.select_revision(revision + 1);
        state.view.input = Some(Input::Drift);
        state.view.subject = Some(address.clone());
    });
    html! {
        <span class="row-actions">
            if !is_drift { { switches } }
            if can_drift(change) { <button class="mini" aria-label={format!("Change {} outside Terraform", change.address)} onclick={drift}>
                    { "drift…" }
                </button> }
            { source }
        </span>
    }
}
