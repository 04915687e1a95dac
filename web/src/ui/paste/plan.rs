//! A pasted plan, drawn as a simulated one is.

use std::ops::Range;

use planscope_scenario::report::{PastedPlan, PlanVerdict, ResourceDiff};
use yew::prelude::*;

use crate::same::Same;
use crate::state::{Page, Pasted};
use crate::ui::parts::{flag, hint, icon, prose, span};
use crate::ui::results::{Folds, Tree, card, sign, use_folds, view_switch};
use crate::ui::visible::Visible;

/// This many resources start with their trees open.
const MAX_OPEN: usize = 6;

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub read: Same<Pasted>,
    pub index: usize,
    pub as_terraform: bool,
}

impl Props {
    fn plan(&self) -> Option<&PastedPlan> {
        self.read.explanation.as_ref().ok()?.plans.get(self.index)
    }

    fn listed(&self, is_drift: bool) -> &[ResourceDiff] {
        self.plan().map_or(&[], |plan| if is_drift { &plan.step.drift } else { &plan.step.changes })
    }
}

#[component]
pub fn Plan(props: &Props) -> Html {
    let folds = use_folds();
    let Some(plan) = props.plan() else { return Html::default() };
    let tone = match plan.verdict {
        PlanVerdict::NoChanges | PlanVerdict::OnlyNoise => "ok",
        PlanVerdict::Incomplete => "warning",
        PlanVerdict::RealChanges => "note",
    };
    let title = if plan.label.is_empty() {
        plan.summary.clone()
    } else {
        format!("`{}`: {}", plan.label, plan.summary)
    };
    let outputs = Tree { run: None, as_terraform: props.as_terraform, folds: &folds };
    html! {
        <>
            { card(tone, title.trim_end_matches('.'), plan.notes.iter().map(|note| hint(note)).collect()) }
            if !plan.step.changes.is_empty() {
                <div class="heading"><h3>{ "Planned" }</h3>{ view_switch(&props.page, props.as_terraform) }</div>
                { resources(props, &folds, false) }
            }
            if !plan.step.outputs.is_empty() {
                <h3 class="heading">{ "Outputs" }</h3>
                <div class="resources">{ outputs.draw(&plan.step.outputs, "output") }</div>
            }
            if !plan.step.drift.is_empty() {
                <h3 class="heading">{ "Changed outside Terraform" }</h3>
                { resources(props, &folds, true) }
            }
        </>
    }
}

fn resources(props: &Props, folds: &Folds, is_drift: bool) -> Html {
    let (length, props, folds) = (props.listed(is_drift).len(), props.clone(), folds.clone());
    let draw = move |positions: Range<usize>| {
        let tree = Tree { run: None, as_terraform: props.as_terraform, folds: &folds };
        let listed = props.listed(is_drift).iter().enumerate().take(positions.end).skip(positions.start);
        listed
            .map(|(position, change)| resource(&tree, change, is_drift, position < MAX_OPEN && !is_drift))
            .collect::<Html>()
    };
    html! { <Visible class="resources" {length} draw={Callback::from(draw)} /> }
}

fn resource(tree: &Tree, change: &ResourceDiff, is_drift: bool, is_early: bool) -> Html {
    let key = format!("{is_drift} {}", change.address);
    let is_open = tree.folds.is_open(&key, is_early && change.has_both_sides());
    html! {
        <div role="listitem" class="resource">
            <div class="resource-head">
                <button class="fold" aria-expanded={flag(is_open)} onclick={tree.folds.set(&key, !is_open)}>
                    { icon("right") }
                    { sign(change.action) }
                    <span>
                        <code>{ &change.address }</code>{ " " }{ span("hint", &change.headline) }
                        if change.is_noise() { { span("tag", "only noise") } }
                    </span>
                </button>
            </div>
            if let Some(reason) = &change.reason { <p class="reason">{ prose(reason) }</p> }
            if let Some(nodes) = change.attributes.as_ref().filter(|_| is_open) { { tree.draw(nodes, &key) } }
        </div>
    }
}
