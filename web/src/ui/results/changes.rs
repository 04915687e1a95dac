//! The list of resources that a step changes. Only a window of it is drawn, and a tree only when open.

use planscope_scenario::Range;
use planscope_scenario::report::{ChangeAction, Request, ResourceDiff, Response, StepKind};
use web_sys::Element;
use yew::prelude::*;

use super::notes::assumption_label;

use super::tree::{Tree, sign};
use crate::state::{Input, Page, ShownStep, value_of};
use crate::ui::answer::{no_answer, use_answer};
use crate::ui::inputs::can_drift;
use crate::ui::parts::{button, count, flag, hint, icon, icon_button, prose, span, use_window};

const FIRST_RESOURCES: usize = 60;
/// A plan of up to this many changes starts with their trees open.
const MAX_OPEN: usize = 6;
const MAX_WITHOUT_FILTER: usize = 12;

#[derive(Clone, PartialEq)]
pub struct Cursor {
    pub file: String,
    pub line: u32,
}

impl Cursor {
    pub fn is_in(&self, range: Option<&Range>) -> bool {
        range.is_some_and(|range| {
            range.filename == self.file && (range.start.line..=range.end.line).contains(&self.line)
        })
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub shown: ShownStep,
    pub cursor: Option<Cursor>,
}

#[component]
pub fn Changes(Props { page, shown, cursor }: &Props) -> Html {
    let (filter, shows_unchanged) = (use_state(String::new), use_state(|| false));
    let (window, drift_window) = (use_window(FIRST_RESOURCES), use_window(FIRST_RESOURCES));
    let step = shown.step();

    let is_unchanged = |change: &ResourceDiff| change.action == ChangeAction::NoOp && change.reason.is_none();
    let unchanged = step.changes.iter().filter(|change| is_unchanged(change)).count();
    let changed = step.changes.len() - unchanged;
    let listed = step.changes.iter().enumerate().filter(|(_, change)| {
        (*shows_unchanged || !is_unchanged(change)) && change.address.contains(filter.trim())
    });
    let listed: Vec<(usize, &ResourceDiff)> = listed.collect();
    let at_cursor =
        cursor.as_ref().and_then(|at| listed.iter().position(|(_, change)| at.is_in(change.range.as_ref())));
    // The resource under the cursor is drawn even when it lies beyond the window.
    let drawn =
        (0..listed.len().min(window.size)).chain(at_cursor.filter(|position| *position >= window.size));
    let resources = drawn.map(|position| {
        let (index, change) = listed[position];
        let cursor = cursor.clone().filter(|_| at_cursor == Some(position));
        let starts_open = changed <= MAX_OPEN && !is_unchanged(change);
        // An address stands twice when a deposed object shares it.
        let is_repeat = position > 0 && listed[position - 1].1.address == change.address;
        let key = if is_repeat { format!("{position}") } else { change.address.clone() };
        html! { <Resource {key} page={page.clone()} shown={shown.clone()} {index} is_drift=false {starts_open} {cursor} /> }
    });
    let drift = (0..step.drift.len().min(drift_window.size)).map(|index| {
        let starts_open = step.drift.len() <= MAX_OPEN;
        html! { <Resource page={page.clone()} shown={shown.clone()} {index} is_drift=true {starts_open} cursor={None} /> }
    });

    let title = match step.kind {
        StepKind::Apply => "Done by the simulated apply",
        StepKind::Replan => "Planned again after the apply",
        _ => "Planned",
    };
    let (set_filter, set_shows_unchanged, is_showing) =
        (filter.setter(), shows_unchanged.setter(), *shows_unchanged);
    let oninput = move |event: InputEvent| set_filter.set(value_of(&event));
    let unchanged_label =
        format!("{} {}", if is_showing { "Hide" } else { "Show" }, count(unchanged, "unchanged resource"));
    html! {
        <>
            if !step.drift.is_empty() {
                <h3 class="heading">{ "Changed outside Terraform" }</h3>
                <ul class="resources">{ for drift }</ul>
                { drift_window.more(step.drift.len()) }
            }
            <div class="heading">
                <h3>{ title }</h3>
                if step.changes.len() > MAX_WITHOUT_FILTER || !filter.is_empty() {
                    <input type="search" aria-label="Filter by address" placeholder="Filter by address" {oninput} />
                }
            </div>
            if listed.is_empty() { { hint(if filter.is_empty() { "No resource changes." } else { "No address matches." }) } }
            <ul class="resources">{ for resources }</ul>
            { window.more(listed.len()) }
            if unchanged > 0 { { button("more", &unchanged_label, Callback::from(move |_| set_shows_unchanged.set(!is_showing))) } }
            if !step.outputs.is_empty() {
                <h3 class="heading">{ "Outputs" }</h3>
                <Outputs page={page.clone()} shown={shown.clone()} cursor={cursor.clone()} />
            }
        </>
    }
}

#[component]
fn Outputs(Props { page, shown, cursor }: &Props) -> Html {
    let toggled = use_state(<_>::default);
    let tree = Tree { page, shown, resource: None, cursor: cursor.as_ref(), toggled: &toggled };
    html! { <div class="resources">{ tree.draw(&shown.step().outputs) }</div> }
}

#[derive(Properties, PartialEq)]
struct ResourceProps {
    page: Page,
    shown: ShownStep,
    index: usize,
    is_drift: bool,
    starts_open: bool,
    /// Only if it is in this resource's block.
    cursor: Option<Cursor>,
}

#[component]
fn Resource(props: &ResourceProps) -> Html {
    let ResourceProps { page, shown, cursor, .. } = props;
    let step = shown.step();
    let change = &(if props.is_drift { &step.drift } else { &step.changes })[props.index];
    let (chosen, toggled, node) = (use_state(|| None), use_state(<_>::default), use_node_ref());
    let is_open = chosen.unwrap_or(props.starts_open || cursor.is_some());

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

    let tree = Tree { page, shown, resource: Some(change), cursor: cursor.as_ref(), toggled: &toggled };
    let set_open = chosen.setter();
    html! {
        <li class={classes!("resource", cursor.is_some().then_some("current"))} ref={node}>
            <div class="resource-head">
                <button class="fold" aria-expanded={flag(is_open)} onclick={move |_| set_open.set(Some(!is_open))}>
                    { icon("right") }
                    { sign(change.action) }
                    <span><code>{ &change.address }</code>{ " " }{ span("hint", &change.headline) }{ assumptions(shown, change) }</span>
                </button>
                { actions(page, step.revision, change) }
            </div>
            if let Some(reason) = &change.reason { <p class="reason">{ prose(reason) }</p> }
            if is_open { { attributes.map_or_else(|| no_answer(answer.as_deref()), |nodes| tree.draw(nodes)) } }
        </li>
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
    let own = all.filter(|assumption| subjects.contains(&assumption.subject.as_str()));
    own.map(|it| html! { <span class="tag" title={it.message.clone()}>{ assumption_label(it.kind) }</span> })
        .collect()
}

fn actions(page: &Page, revision: usize, change: &ResourceDiff) -> Html {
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
            if can_drift(change) { <button class="mini" aria-label={format!("Change {} outside Terraform", change.address)} onclick={drift}>
                    { "drift…" }
                </button> }
            { source }
        </span>
    }
}
