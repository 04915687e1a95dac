use planscope_scenario::Drift;
use planscope_scenario::report::{ChangeAction, Request, ResourceDiff, Response, StepKind};
use yew::prelude::*;

use super::{choose_subject, json_field, subjects};
use crate::engine::Run;
use crate::same::Same;
use crate::state::{Page, State};
use crate::ui::answer::{no_answer, use_answer};
use crate::ui::parts::{button, hint, select, toggle};

/// Whether there is a remote object once the change is made.
pub fn can_drift(change: &ResourceDiff) -> bool {
    !matches!(change.action, ChangeAction::Delete | ChangeAction::Read | ChangeAction::Forget)
}

pub fn panel(state: &State, page: &Page) -> Html {
    let (index, drift) = (state.view.revision, &state.revision().drift);
    let Some(previous) = index.checked_sub(1) else {
        let next = page.click(|state| match state.scenario().revisions.len() {
            1 => state.add_revision(),
            _ => state.select_revision(1),
        });
        return html! {
            <>
                { hint("Drift is a change made outside Terraform, between one step's apply and the next step's plan.") }
                <div class="actions">{ button("button", "Change something after step 1", next) }</div>
            </>
        };
    };
    let run = state.settled_run();
    let apply = run.and_then(|run| run.step(previous, StepKind::Apply)).map(|(apply, _)| apply);
    let objects = run.into_iter().flat_map(|run| run.steps(previous)).flat_map(|(_, step)| &step.changes);
    let remaining = objects.filter(|change| can_drift(change));
    let addresses = remaining.map(|change| &change.address).chain(drift.keys());
    let Some((options, address)) = subjects(state, addresses, |address| drift.contains_key(address)) else {
        return hint(&format!("Step {index} left no remote object to change."));
    };

    let change = drift.get(&address).cloned();
    let is_deleted = change == Some(Drift::Deleted);
    let (deleted, restored) = (address.clone(), address.clone());
    let delete = page.click(move |state| state.set_drift(&deleted, (!is_deleted).then_some(Drift::Deleted)));
    let restore = page.click(move |state| state.set_drift(&restored, None));
    html! {
        <>
            <div class="actions">
                { select("Remote object", &options, &address, choose_subject(page)) }
                { toggle("switch", is_deleted, "Deleted".into(), delete) }
                if change.is_some() { { button("button", "Reset", restore) } }
            </div>
            if !state.revision().options.refresh { { hint("Refresh is off under Options, so this plan cannot see drift.") } }
            if let Some(run) = run.filter(|_| !is_deleted) {
                { hint(&format!("As the simulated API holds it after step {index}, with invented ids. Edit it, and this step's refresh finds the change.")) }
                <Remote key={address.clone()} page={page.clone()} run={run.clone()} {apply} address={address.clone()} {change} />
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    run: Same<Run>,
    apply: Option<usize>,
    address: String,
    change: Option<Drift>,
}

#[component]
fn Remote(Props { page, run, apply, address, change }: &Props) -> Html {
    let question =
        apply.filter(|_| change.is_none()).map(|step| Request::Remote { step, address: address.clone() });
    let answer = use_answer(page, run, question);
    let ((Some(Drift::Changed(json)), _) | (_, Some(Response::Remote(json)))) = (change, answer.as_deref())
    else {
        return no_answer(answer.as_deref());
    };
    let address = address.clone();
    let edit = page.input(move |state, json| state.set_drift(&address, Some(Drift::Changed(json))));
    json_field("Remote values", json, edit)
}
