//! What other versions would make of the scenario, said under the verdict.

use planscope_scenario::report::{Offer, OutcomeKind, Reach, Request, Response, StepKind, Timeline};
use yew::prelude::*;

use super::comparing::use_comparing;
use super::{compare_button, use_button};
use crate::engine::Run;
use crate::same::Same;
use crate::state::{Page, State, Tab};
use crate::ui::answer::use_answer;
use crate::ui::parts::{button, icon, prose};

/// How long a result stays on screen, untouched, before other versions are tried.
const IDLE_MS: u32 = 900;

pub fn hints(state: &State, page: &Page) -> Html {
    let Some(run) = state.results.latest.clone() else { return Html::default() };
    let is_idle = !state.is_running() && state.view.tab != Some(Tab::Versions);
    html! { <Hints key={state.openings} page={page.clone()} {run} {is_idle} /> }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    run: Same<Run>,
    is_idle: bool,
}

#[component]
fn Hints(Props { page, run, is_idle }: &Props) -> Html {
    let last = run.report.steps.last().and_then(|last| run.failed_step(last.revision));
    let refused = last.filter(|step| matches!(step.kind, StepKind::Validate | StepKind::Plan));
    let answer = use_answer(page, run, refused.map(|step| Request::Offer(step.revision)));
    let comparing = use_comparing(is_idle.then(|| run.scenario.clone()), Reach::AtHand, IDLE_MS);
    if let (Some(_), Some(Response::Offer(Some(offer)))) = (refused, answer.as_deref()) {
        return self::offer(page, offer);
    }
    let current = comparing.finished.filter(|finished| finished.scenario == run.scenario);
    current.and_then(|current| elsewhere(page, current.result.as_ref().ok()?)).unwrap_or_default()
}

/// Every step that has the unfit version moves with it.
fn offer(page: &Page, offer: &Offer) -> Html {
    let (index, terraform) = (offer.revision, offer.terraform);
    let accept = page.click(move |state| {
        state.edit(|scenario| {
            let unfit = scenario.revisions.get(index).map(|revision| revision.terraform);
            for revision in scenario.revisions.iter_mut().filter(|revision| Some(revision.terraform) == unfit)
            {
                revision.terraform = terraform;
            }
        });
    });
    html! {
        <aside class="version-hint offer" aria-label="Other versions">
            <p>{ icon("note") }{ " " }{ prose(&offer.reason) }</p>
            { button("button primary", &format!("Use {}", terraform.title()), accept) }
        </aside>
    }
}

/// For a clean run, the newest versions that have trouble. For a troubled one, the newest that have none.
fn elsewhere(page: &Page, timeline: &Timeline) -> Option<Html> {
    let track =
        timeline.tracks.iter().find(|track| track.stretches.iter().any(|stretch| stretch.is_current))?;
    let passes = |kind| kind == OutcomeKind::Passes;
    let is_clean = track.stretches.iter().any(|stretch| stretch.is_current && passes(stretch.outcome.kind));
    let other = track.stretches.iter().rfind(|stretch| {
        stretch.outcome.kind != OutcomeKind::NotComparable && passes(stretch.outcome.kind) != is_clean
    })?;
    Some(html! {
        <aside class="version-hint" aria-label="Other versions">
            <p>{ format!("{} on {} {}.", other.outcome.summary, track.subject, other.label) }</p>
            if !is_clean { { use_button(page, other) } }
            { compare_button(page, "link") }
        </aside>
    })
}
