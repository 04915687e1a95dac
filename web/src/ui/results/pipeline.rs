use planscope_scenario::report::{Counts, Status, Step, StepKind};
use yew::prelude::*;

use crate::state::{Page, State, Tab};
use crate::ui::parts::{flag, icon, span};

const STAGES: [StepKind; 4] = [StepKind::Validate, StepKind::Plan, StepKind::Apply, StepKind::Replan];

pub fn pipeline(state: &State, page: &Page) -> Html {
    let revision = state.view.revision;
    let item = |kind: StepKind| {
        let step =
            state.results.latest.as_ref().and_then(|run| run.step(revision, kind)).map(|(_, step)| step);
        let (tone, symbol, outcome) = step.map_or(("idle", "dot", "not run".to_owned()), describe);
        // An error, and all that validation has to say, is in Terraform's own words.
        let is_only_text = kind == StepKind::Validate || tone == "error";
        let onclick = page.click(move |state| {
            state.show_stage(revision, kind);
            if is_only_text {
                state.view.tab = Some(Tab::Output);
            }
        });
        html! {
            <li>
                <button class={classes!("stage", tone)} aria-pressed={flag(step.is_some() && kind == state.stage())}
                    disabled={step.is_none()} {onclick}>
                    <span class="stage-mark">{ icon(symbol) }</span>
                    { span("stage-name", kind.title()) }{ " " }
                    { span("stage-outcome", &outcome) }
                </button>
            </li>
        }
    };
    html! { <ol class="pipeline" aria-label="Pipeline">{ for STAGES.map(item) }</ol> }
}

/// The tone, the icon and a word or two.
fn describe(step: &Step) -> (&'static str, &'static str, String) {
    match (step.status, step.kind) {
        (Status::Error, _) => ("error", "cross", "fails".into()),
        (Status::Ok, StepKind::Validate) => ("ok", "check", "valid".into()),
        (Status::Ok, _) => ("ok", "check", "completes".into()),
        (Status::Empty, _) => ("ok", "check", "no changes".into()),
        (Status::Changes, StepKind::Replan) => ("warning", "loop", tally(step.counts)),
        (Status::Changes, _) => ("changes", "diff", tally(step.counts)),
    }
}

fn tally(Counts { import, add, change, destroy }: Counts) -> String {
    let all = [
        (import, "←", "to import"),
        (add, "+", "to add"),
        (change, "~", "to change"),
        (destroy, "−", "to destroy"),
    ];
    let present: Vec<_> = all.into_iter().filter(|(count, ..)| *count > 0).collect();
    match present.as_slice() {
        [] => "state only".into(),
        [(count, _, words)] => format!("{count} {words}"),
        _ => present.iter().map(|(count, sign, _)| format!("{sign}{count}")).collect::<Vec<_>>().join(" "),
    }
}
