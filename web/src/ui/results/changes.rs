//! The list of resources that a step changes.

use std::ops;

use planscope_scenario::Range;
use planscope_scenario::report::{ChangeAction, ResourceDiff, StepKind};
use yew::prelude::*;

use super::resource::Resource;
use super::tree::{Folds, InRun, Tree, use_folds};
use crate::state::{Page, ShownStep, value_of};
use crate::ui::parts::{button, count, hint, toggle};
use crate::ui::visible::Visible;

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

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub shown: ShownStep,
    pub as_terraform: bool,
    #[prop_or_default]
    pub cursor: Option<Cursor>,
}

#[component]
pub fn Changes(props: &Props) -> Html {
    let Props { page, shown, as_terraform, cursor } = props;
    let (filter, shows_unchanged, folds) = (use_state(String::new), use_state(|| false), use_folds());
    let step = shown.step();

    let unchanged = step.changes.iter().filter(|change| is_unchanged(change)).count();
    let is_listed = |change: &ResourceDiff| {
        (*shows_unchanged || !is_unchanged(change)) && change.address.contains(filter.trim())
    };
    let listed: Vec<usize> =
        (0..step.changes.len()).filter(|index| is_listed(&step.changes[*index])).collect();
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
    let run = InRun { page, shown, resource: None, cursor: cursor.as_ref() };
    let outputs = Tree { run: Some(run), as_terraform: *as_terraform, folds: &folds };
    html! {
        <>
            if !step.drift.is_empty() {
                <h3 class="heading">{ "Changed outside Terraform" }</h3>
                { resources(props, &folds, (0..step.drift.len()).collect(), true) }
            }
            <div class="heading">
                <h3>{ title }</h3>
                if step.changes.len() > MAX_WITHOUT_FILTER || !filter.is_empty() {
                    <input type="search" aria-label="Filter by address" placeholder="Filter by address" {oninput} />
                }
                if step.changes.iter().chain(&step.drift).any(ResourceDiff::has_both_sides) { { view_switch(page, *as_terraform) } }
            </div>
            if listed.is_empty() {
                { hint(if filter.is_empty() { "No resource changes." } else { "No address matches." }) }
            } else {
                { resources(props, &folds, listed, false) }
            }
            if unchanged > 0 { { button("more", &unchanged_label, Callback::from(move |_| set_shows_unchanged.set(!is_showing))) } }
            if !step.outputs.is_empty() {
                <h3 class="heading">{ "Outputs" }</h3>
                <div class="resources">{ outputs.draw(&step.outputs, "output") }</div>
            }
        </>
    }
}

/// Turns between the plan as it should read and the plan as Terraform shows it.
pub fn view_switch(page: &Page, as_terraform: bool) -> Html {
    let flip = page.click(move |state| state.view.as_terraform = !as_terraform);
    toggle("switch", as_terraform, "Terraform’s view".into(), flip)
}

/// `indexes` lead into the step's changes, or into its drift.
fn resources(props: &Props, folds: &Folds, indexes: Vec<usize>, is_drift: bool) -> Html {
    let all = |shown| changes_of(shown, is_drift);
    let is_at = |cursor: &Cursor| {
        indexes.iter().position(|index| cursor.is_in(all(&props.shown)[*index].range.as_ref()))
    };
    let pinned = props.cursor.as_ref().filter(|_| !is_drift).and_then(is_at);
    let is_short = all(&props.shown).iter().filter(|change| !is_unchanged(change)).count() <= MAX_OPEN;
    let (length, props, folds) = (indexes.len(), props.clone(), folds.clone());
    let draw = move |positions: ops::Range<usize>| {
        let resource = |position: usize| {
            let Props { page, shown, as_terraform, cursor } = props.clone();
            let (index, folds) = (indexes[position], folds.clone());
            let change = &changes_of(&props.shown, is_drift)[index];
            let (cursor, starts_open) =
                (cursor.filter(|_| pinned == Some(position)), is_short && !is_unchanged(change));
            html! { <Resource key={change.address.clone()} {page} {shown} {index} {is_drift} {starts_open} {as_terraform} {folds} {cursor} /> }
        };
        positions.filter(|position| *position < length).map(resource).collect::<Html>()
    };
    html! { <Visible class="resources" {length} {pinned} draw={Callback::from(draw)} /> }
}

fn changes_of(shown: &ShownStep, is_drift: bool) -> &[ResourceDiff] {
    if is_drift { &shown.step().drift } else { &shown.step().changes }
}

fn is_unchanged(change: &ResourceDiff) -> bool {
    change.action == ChangeAction::NoOp && change.reason.is_none()
}
