//! The outcome on each version, and why it changes where it does.

use planscope_scenario::report::{Choice, Reach, Stretch, Timeline, Track};
use planscope_scenario::{Product, RELEASES, Scenario};
use yew::prelude::*;

use super::comparing::use_comparing;
use super::contrast::SideBySide;
use super::{look, use_button};
use crate::same::Same;
use crate::state::{Page, State};
use crate::ui::parts::{button, flag, hint, icon, prose, span};

/// Long enough to sit out the gaps between keystrokes.
const WAIT_MS: u32 = 250;

pub fn timeline(state: &State, page: &Page) -> Html {
    html! { <Comparison key={state.openings} page={page.clone()} scenario={state.draft.scenario.clone()} /> }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    scenario: Same<Scenario>,
}

#[component]
fn Comparison(Props { page, scenario }: &Props) -> Html {
    let is_cancelled = use_state_eq(|| false);
    let comparing = use_comparing((!*is_cancelled).then(|| scenario.clone()), Reach::Everything, WAIT_MS);
    let current = comparing.latest.as_ref().filter(|latest| latest.scenario == *scenario);
    let progress = current.and_then(|current| current.result.as_ref().ok());
    let is_done = comparing.finished.as_ref().is_some_and(|finished| finished.scenario == *scenario);
    let (flip, cancels) = (is_cancelled.setter(), !*is_cancelled);
    let flip = Callback::from(move |_| flip.set(cancels));
    let shown = comparing.finished.as_ref().or(current);
    let tracks = shown.map(|shown| match &shown.result {
        Ok(timeline) => timeline.tracks.iter().map(|each| track(page, &shown.scenario, each)).collect(),
        Err(problem) => html! { <p class="hint error">{ format!("The comparison stopped. {problem}") }</p> },
    });
    let is_stale = shown.is_some_and(|shown| shown.scenario != *scenario);
    html! {
        <div class="timeline" aria-busy={flag(!is_done && !*is_cancelled)}>
            if !is_done {
                <div class="timeline-progress pending">
                    { progress_bar(progress, *is_cancelled) }
                    { button("button", if *is_cancelled { "Resume" } else { "Cancel" }, flip) }
                </div>
            }
            <div class={classes!("tracks", is_stale.then_some("stale"))}>{ tracks }</div>
            { method() }
        </div>
    }
}

fn progress_bar(timeline: Option<&Timeline>, is_cancelled: bool) -> Html {
    let (settled, total) = timeline.map_or((0, 0), |timeline| (timeline.settled, timeline.total));
    html! {
        <label>
            { if is_cancelled { "Cancelled" } else { "Comparing versions" } }
            <progress value={settled.to_string()} max={total.max(1).to_string()} />
        </label>
    }
}

fn track(page: &Page, scenario: &Same<Scenario>, track: &Track) -> Html {
    let rows = track.stretches.iter().enumerate().map(|(index, stretch)| {
        let turn = track.stretches[..index].last().map(|before| {
            let choices = [before.last.clone(), stretch.first.clone()];
            html! { <Turn scenario={scenario.clone()} {choices} causes={stretch.causes.clone()} /> }
        });
        html! { <>{ turn }{ row(page, stretch) }</> }
    });
    html! {
        <section class="track" aria-label={format!("{} versions", track.subject)}>
            <h3>{ &track.subject }</h3>
            <div class="band" aria-hidden="true">{ for track.stretches.iter().map(segment) }</div>
            <ol>{ for rows }</ol>
        </section>
    }
}

/// As wide as the number of listed releases that it covers.
fn segment(stretch: &Stretch) -> Html {
    let (tone, symbol) = look(stretch.outcome.kind);
    let width = match (&stretch.first, &stretch.last) {
        (Choice::Terraform(first), Choice::Terraform(last)) => {
            first.product.releases().filter(|release| (first..=last).contains(&release)).count().max(1)
        }
        (first, last) => 1 + usize::from(first != last),
    };
    html! {
        <span class={classes!("segment", tone, stretch.is_current.then_some("current"))} style={format!("flex-grow:{width}")}>
            { icon(symbol) }{ span("", &stretch.label) }
        </span>
    }
}

fn row(page: &Page, stretch: &Stretch) -> Html {
    let (tone, symbol) = look(stretch.outcome.kind);
    html! {
        <li class={classes!("stretch", tone)}>
            <span class="stretch-mark">{ icon(symbol) }</span>
            <strong class="stretch-versions">{ &stretch.label }</strong>{ " " }
            <div>
                <strong>{ &stretch.outcome.summary }</strong>{ " " }
                if stretch.is_current { { span("tag accent", "chosen") } }
                { hint(&stretch.outcome.detail) }
            </div>
            if !stretch.is_current { { use_button(page, stretch) } }
        </li>
    }
}

#[derive(Properties, PartialEq)]
struct TurnProps {
    scenario: Same<Scenario>,
    choices: [Choice; 2],
    causes: Vec<String>,
}

#[component]
fn Turn(TurnProps { scenario, choices, causes }: &TurnProps) -> Html {
    let is_open = use_state_eq(|| false);
    let (set_open, opens) = (is_open.setter(), !*is_open);
    let [before, after] = choices.each_ref().map(Choice::version);
    html! {
        <li class="turn" aria-label={format!("Change at {after}")}>
            { for causes.iter().map(|cause| html! { <p>{ prose(cause) }</p> }) }
            <button class="link" aria-expanded={flag(*is_open)} onclick={move |_| set_open.set(opens)}>
                { format!("{before} and {after} side by side") }
            </button>
            if *is_open { <SideBySide scenario={scenario.clone()} choices={choices.clone()} /> }
        </li>
    }
}

fn method() -> Html {
    let checked = |product: Product| {
        let releases =
            RELEASES.iter().filter(|release| release.is_checked && release.terraform.product == product);
        let versions: Vec<_> = releases.map(|release| release.terraform.version.to_string()).collect();
        format!("{} {}", product.name(), versions.join(", "))
    };
    let (terraform, tofu) = (checked(Product::Terraform), checked(Product::OpenTofu));
    html! {
        <details class="hint">
            <summary>{ "How versions are compared" }</summary>
            { hint("Every step runs on the same version, with `required_version` set aside. The cause of a change is \
                    found by switching one behaviour at a time. Only the differences that Planscope models can show.") }
            { hint(&format!("Checked against the real binary: {terraform}; {tofu}. Other versions are inferred from \
                             their source and their neighbours.")) }
        </details>
    }
}
