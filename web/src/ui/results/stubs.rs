//! "Fill in what's missing", and the switches of the stubs that it wrote.

use planscope_scenario::report::{Assist, Assistance, Request, Response, Step, Stub};
use planscope_scenario::{Diagnostic, Severity};
use yew::prelude::*;

use crate::engine::Run;
use crate::same::Same;
use crate::state::{Page, State};
use crate::ui::answer::use_answer;
use crate::ui::parts::{button, count, hint, toggle};

/// Parts of the errors that a snippet gives for being incomplete.
const SIGNS: [&str; 19] = [
    "Reference to",
    "each.value cannot",
    "Missing required",
    "Missing expression",
    "Missing attribute value",
    "Insufficient",
    "No value for required",
    "Argument or block definition required",
    "Invalid expression",
    "Invalid character",
    "Invalid combination",
    "Invalid function argument",
    "Invalid provider configuration",
    "Invalid single-argument block",
    "Unclosed configuration block",
    "Provider configuration not present",
    "unknown variable",
    "unknown resource",
    "required field is not set",
];

/// A name that is out of place, and is no misspelling, may be a piece of a resource.
fn may_be_stray(error: &Diagnostic) -> bool {
    matches!(&*error.summary, "Unsupported block type" | "Unsupported argument")
        && error.detail.ends_with("here.")
}

pub fn fill_button(page: &Page, run: &Same<Run>, step: &Step) -> Html {
    let mut errors = step.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    html! {
        if errors.any(|error| SIGNS.iter().any(|sign| error.summary.contains(sign)) || may_be_stray(error)) {
            { button("button primary", "Fill in what’s missing", page.fill(run, "Filled in ", Assist::FillIn(step.revision))) }
        }
    }
}

pub fn stubs(state: &State, page: &Page) -> Html {
    let has_stubs = state
        .revision()
        .files
        .keys()
        .any(|path| path.ends_with("stubs.tf") || path.ends_with("stubs_override.tf"));
    let Some(run) = state.results.latest.clone().filter(|_| has_stubs) else { return Html::default() };
    html! { <Stubs page={page.clone()} {run} revision={state.view.revision} /> }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    run: Same<Run>,
    revision: usize,
}

#[component]
fn Stubs(Props { page, run, revision }: &Props) -> Html {
    let answer = use_answer(page, run, Some(Request::Assist(Assist::Stubs(*revision))));
    let Some(Response::Assistance(answer)) = answer.as_deref() else { return Html::default() };
    let Assistance::Stubs(stubs) = &**answer else { return Html::default() };
    let switch = |Stub { name, is_known }: &Stub| {
        let onclick = page.fill(run, "", Assist::SwitchStub { revision: *revision, name: name.clone() });
        let face = html! { <><code>{ name }</code>{ " " }<span class="faint">{ if *is_known { "known" } else { "unknown" } }</span></> };
        toggle("switch", *is_known, face, onclick)
    };
    html! {
        if !stubs.is_empty() {
            <details class="folded stubs" open=true>
                <summary>{ count(stubs.len(), "stub") }</summary>
                { hint("Their values are made up. Many failures need an unknown, so switch each to what it was in the real plan.") }
                <div class="chips" role="group" aria-label="Stubs">{ for stubs.iter().map(switch) }</div>
            </details>
        }
    }
}
