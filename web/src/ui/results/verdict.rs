//! The card on top: the one thing that the user most needs to know.

use planscope_scenario::report::{Finding, FindingLevel, Source, Status, Step, StepKind};
use planscope_scenario::{Diagnostic, Severity};
use yew::prelude::*;

use super::fixes::Fixes;
use super::stubs::fill_button;
use super::why::{links, place};
use crate::engine::Run;
use crate::same::Same;
use crate::state::{Page, State, Tab};
use crate::ui::parts::{button, count, hint, icon, prose, source_link};

const MAX_ERRORS: usize = 4;
/// The rest of a longer detail is in Terraform's output.
const MAX_DETAIL_CHARS: usize = 420;

pub fn verdict(state: &State, page: &Page) -> Html {
    if let Some(failure) = &state.results.failure {
        let retry = button("button", "Try again", page.click(|state| state.edit(|_| ())));
        let body = html! { <>{ hint(&format!("{failure} Your text is safe.")) }<div class="actions">{ retry }</div></> };
        return card("error", "Planscope could not finish this run", body);
    }
    let Some(run) = &state.results.latest else {
        return html! { <p class="hint pending">{ "Planning…" }</p> };
    };
    match (stopped_at(state, run), leading_finding(state, run)) {
        (_, Some(finding)) => finding_card(state, page, run, finding, true),
        (Some(step), None) => error_card(state, page, run, step),
        (None, None) => card("ok", "No problem found", Html::default()),
    }
}

/// The step that fails in the open revision, or that keeps it from running, or else any that fails.
fn stopped_at<'a>(state: &State, run: &'a Run) -> Option<&'a Step> {
    let last = run.report.steps.last().filter(|step| step.status == Status::Error);
    run.failed_step(state.view.revision).or(last)
}

/// The finding for the card. An error outranks every finding but the one that explains it.
pub fn leading_finding<'a>(state: &State, run: &'a Run) -> Option<&'a Finding> {
    let Some(stop) = stopped_at(state, run) else {
        let findings = run.report.findings.iter();
        // A failed apply that a later step has put right is history, unless its step is open.
        let current = findings.filter(|finding| finding.level != FindingLevel::Error);
        return current.min_by_key(|finding| run.report.steps[finding.step].revision != state.view.revision);
    };
    run.report.findings.iter().find(|finding| {
        finding.level == FindingLevel::Error && run.report.steps[finding.step].revision == stop.revision
    })
}

pub fn card(tone: &'static str, title: &str, body: Html) -> Html {
    let symbol = match tone {
        "error" => "cross",
        "ok" => "check",
        other => other,
    };
    html! {
        <article class={classes!("card", tone)} aria-label="Verdict">
            <h2 aria-live="polite"><span class="card-mark">{ icon(symbol) }</span><span>{ prose(title) }</span></h2>
            { body }
        </article>
    }
}

/// Says which step something is about, when that is not the open one.
fn in_step(state: &State, step: &Step, title: &str) -> String {
    if step.revision == state.view.revision {
        title.to_owned()
    } else {
        format!("Step {}: {title}", step.revision + 1)
    }
}

/// The fixes of the leading finding are looked for at once.
pub fn finding_card(
    state: &State,
    page: &Page,
    run: &Same<Run>,
    finding: &Finding,
    is_leading: bool,
) -> Html {
    let step = &run.report.steps[finding.step];
    let tone = match finding.level {
        FindingLevel::Error => "error",
        FindingLevel::Warning => "warning",
        FindingLevel::Note => "note",
    };
    let (shown, revision, kind) = (finding.clone(), step.revision, step.kind);
    let show = page.click(move |state| state.show_finding(&shown, revision, kind));
    let index = run.report.findings.iter().position(|other| std::ptr::eq(other, finding)).unwrap_or_default();
    let body = html! {
        <>
            <p class="subject">{ &finding.address }{ " " }{ place(page, revision, finding.range.as_ref()) }</p>
            <dl class="finding">
                <dt>{ "Why" }</dt>
                <dd>
                    { links(page, revision, &finding.why) }
                    if finding.chain.len() > 1 {
                        <details class="folded">
                            <summary>{ format!("Trace it back, in {}", count(finding.chain.len(), "step")) }</summary>
                            <div class="chains">{ links(page, revision, &finding.chain) }</div>
                        </details>
                    }
                </dd>
                <dt>{ "What to do" }</dt>
                <dd><Fixes page={page.clone()} run={run.clone()} finding={index} is_stale={state.is_running()} is_eager={is_leading} /></dd>
            </dl>
            <div class="actions">
                { button("button", "Show me", show) }
                if step.status == Status::Error { { failure_actions(state, page, step) }{ fill_button(page, run, step) } }
            </div>
        </>
    };
    card(tone, &in_step(state, step, &finding.title), body)
}

fn error_card(state: &State, page: &Page, run: &Same<Run>, step: &Step) -> Html {
    let errors: Vec<_> =
        step.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).collect();
    let title = format!("{} fails with {}", step.kind.title(), count(errors.len(), "error"));
    let body = html! {
        <>
            <ul class="diagnostics">
                { for errors.iter().take(MAX_ERRORS).map(|error| diagnostic(page, step.revision, error)) }
            </ul>
            <div class="actions">
                { fill_button(page, run, step) }
                if errors.len() > MAX_ERRORS || step.kind == StepKind::Apply { { failure_actions(state, page, step) } }
            </div>
        </>
    };
    card("error", &in_step(state, step, &title), body)
}

fn failure_actions(state: &State, page: &Page, step: &Step) -> Html {
    let (revision, kind) = (step.revision, step.kind);
    let read = page.click(move |state| {
        state.show_stage(revision, kind);
        state.view.tab = Some(Tab::Output);
    });
    let can_repeat = kind == StepKind::Apply && revision + 1 == state.scenario().revisions.len();
    html! {
        <>
            { button("button", "Read Terraform’s error", read) }
            if can_repeat { { button("button", "Apply again", page.click(State::apply_again)) } }
        </>
    }
}

pub fn diagnostic(page: &Page, revision: usize, diagnostic: &Diagnostic) -> Html {
    let place = diagnostic.range.as_ref().map(|range| {
        let label = format!("{}:{}", range.filename, range.start.line);
        source_link(page, revision, &Source { label, range: Some(range.clone()) })
    });
    let detail = match diagnostic.detail.char_indices().nth(MAX_DETAIL_CHARS) {
        Some((cut, _)) => format!("{}…", &diagnostic.detail[..cut]),
        None => diagnostic.detail.clone(),
    };
    html! { <li><strong>{ &diagnostic.summary }</strong>{ " " }{ place }<p>{ detail }</p></li> }
}
