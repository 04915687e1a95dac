//! A pasted plan, drawn as a simulated one is.

use std::ops::Range;

use planscope_scenario::report::{PasteProduct, PastedPlan, PlanVerdict, ResourceDiff, Response};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::same::Same;
use crate::state::{Page, Pasted};
use crate::ui::answer::no_answer;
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
    let (folds, redraw) = (use_folds(), use_force_update());
    let Some(plan) = props.plan() else { return Html::default() };
    let tone = match plan.verdict {
        PlanVerdict::NoChanges | PlanVerdict::OnlyNoise => "ok",
        PlanVerdict::Incomplete => "warning",
        PlanVerdict::RealChanges => "note",
    };
    let (real, noise) = plan.summary.split_once(". ").unwrap_or((&plan.summary, ""));
    let title = if plan.label.is_empty() { real.to_owned() } else { format!("`{}`: {real}", plan.label) };
    let notes = Some(noise)
        .filter(|noise| !noise.is_empty())
        .into_iter()
        .chain(plan.notes.iter().map(String::as_str));
    let outputs = Tree { run: None, as_terraform: props.as_terraform, folds: &folds };
    html! {
        <>
            { card(tone, title.trim_end_matches('.'), notes.map(hint).collect()) }
            if !plan.step.changes.is_empty() {
                <div class="heading"><h3>{ "Planned" }</h3>{ view_switch(&props.page, props.as_terraform) }</div>
                { resources(props, &folds, &redraw, false) }
            }
            if !plan.step.outputs.is_empty() {
                <h3 class="heading">{ "Outputs" }</h3>
                <div class="resources">{ outputs.draw(&plan.step.outputs, "output") }</div>
            }
            if !plan.step.drift.is_empty() {
                <h3 class="heading">{ "Changed outside Terraform" }</h3>
                { resources(props, &folds, &redraw, true) }
            }
        </>
    }
}

fn resources(props: &Props, folds: &Folds, redraw: &UseForceUpdateHandle, is_drift: bool) -> Html {
    let (length, props, folds, redraw) =
        (props.listed(is_drift).len(), props.clone(), folds.clone(), redraw.clone());
    let draw = move |positions: Range<usize>| {
        let tree = Tree { run: None, as_terraform: props.as_terraform, folds: &folds };
        let row = |position: usize| {
            let change = &props.listed(is_drift)[position];
            let attributes = |key: &str| {
                if let Some(nodes) = &change.attributes {
                    return tree.draw(nodes, key);
                }
                let plan = props.plan().map_or(0, |plan| plan.position);
                asked(
                    &props,
                    PasteProduct::Change(plan, is_drift, change.address.clone()),
                    &redraw,
                    &tree,
                    key,
                )
            };
            resource(&tree, change, is_drift, position < MAX_OPEN && !is_drift, &attributes)
        };
        positions.map(row).collect::<Html>()
    };
    html! { <Visible class="resources" {length} draw={Callback::from(draw)} /> }
}

/// A tree that the explanation left out. It is asked for when it is first drawn.
fn asked(
    props: &Props,
    question: PasteProduct,
    redraw: &UseForceUpdateHandle,
    tree: &Tree,
    key: &str,
) -> Html {
    let mut answers = props.read.answers.borrow_mut();
    match answers.iter().find(|(asked, _)| *asked == question) {
        Some((_, Some(Response::Change(nodes)))) => return tree.draw(nodes, key),
        Some((_, answer)) => return no_answer(answer.as_ref()),
        None => answers.push((question.clone(), None)),
    }
    let (place, props, redraw) = (answers.len() - 1, props.clone(), redraw.clone());
    spawn_local(async move {
        let answer = props.page.engine.ask_about_paste(&props.read.text, question).await;
        props.read.answers.borrow_mut()[place].1 = answer;
        redraw.force_update();
    });
    no_answer(None)
}

fn resource(
    tree: &Tree,
    change: &ResourceDiff,
    is_drift: bool,
    is_early: bool,
    attributes: &dyn Fn(&str) -> Html,
) -> Html {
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
                        if change.is_noise() { { span("tag", ResourceDiff::ONLY_NOISE) } }
                    </span>
                </button>
            </div>
            if let Some(reason) = change.reason.as_ref().filter(|_| !change.is_noise()) { <p class="reason">{ prose(reason) }</p> }
            if is_open { { attributes(&key) } }
        </div>
    }
}
