//! What is folded away under the verdict: further findings, warnings and assumptions.

use std::ptr;

use planscope_scenario::report::{Source, Step};
use planscope_scenario::{Assumption, AssumptionKind, Severity};
use yew::prelude::*;

use super::verdict::{diagnostic, finding_card, leading_finding};
use crate::state::{Page, State};
use crate::ui::parts::{count, hint, prose, source_link, span};

const MAX_ITEMS: usize = 50;

pub fn notes(state: &State, page: &Page) -> Html {
    let Some(run) = &state.results.latest else { return Html::default() };
    let revision = state.view.revision;
    let steps: Vec<&Step> = run.steps(revision).map(|(_, step)| step).collect();

    let leading = leading_finding(state, run);
    let findings = run.report.findings.iter().filter(|finding| {
        run.report.steps[finding.step].revision == revision
            && !leading.is_some_and(|top| ptr::eq(top, *finding))
    });
    // The plan repeats the warnings of validation, and the next plan those of the first.
    let warnings = steps.iter().map(|step| {
        step.diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity == Severity::Warning)
            .collect::<Vec<_>>()
    });
    let warnings = warnings.max_by_key(Vec::len).unwrap_or_default();
    let assumptions: Vec<_> = steps.iter().flat_map(|step| &step.assumptions).collect();
    html! {
        <div class="notes">
            { fold("other finding", &findings.collect::<Vec<_>>(), |finding| html! { <li>{ finding_card(state, page, run, finding, false) }</li> }) }
            { fold("warning", &warnings, |warning| diagnostic(page, revision, warning)) }
            { fold("assumption", &assumptions, |item| assumption(page, revision, item)) }
        </div>
    }
}

fn fold<T>(noun: &str, items: &[&T], draw: impl Fn(&T) -> Html) -> Html {
    fold_drawn(noun, items.len(), items.iter().take(MAX_ITEMS).map(|item| draw(item)).collect())
}

fn fold_drawn(noun: &str, total: usize, items: Html) -> Html {
    html! {
        if total > 0 {
            <details>
                <summary>{ count(total, noun) }</summary>
                <ul class="diagnostics">{ items }</ul>
                if total > MAX_ITEMS { { hint(&format!("And {} more.", total - MAX_ITEMS)) } }
            </details>
        }
    }
}

fn assumption(page: &Page, revision: usize, assumption: &Assumption) -> Html {
    let subject = Source { label: format!("`{}`", assumption.subject), range: assumption.range.clone() };
    html! {
        <li>
            { source_link(page, revision, &subject) }
            { span("tag", assumption_label(assumption.kind)) }
            <p>{ prose(&assumption.message) }</p>
        </li>
    }
}

pub fn assumption_label(kind: AssumptionKind) -> &'static str {
    match kind {
        AssumptionKind::StandInData => "stand-in values",
        AssumptionKind::MissingModule => "missing module",
        AssumptionKind::MissingSchema => "no schema",
        AssumptionKind::NearestVersion => "nearest version",
        AssumptionKind::Unprobed => "unprobed",
        AssumptionKind::NotRun => "not run",
        AssumptionKind::NotModelled => "not modelled",
        AssumptionKind::EmptyState => "empty state",
    }
}
