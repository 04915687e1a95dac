//! An explanation for a terminal, and for a pull request.

mod changes;
mod markdown;
mod terminal;

use planscope_explain::words::{counted, listed};
use planscope_scenario::report::{BugReport, Explanation, Failure, PastedPlan, Reproduction, ResourceDiff};

use crate::plan::listing::MAX_TREES;

pub use markdown::markdown;
pub use terminal::text;

/// `reproduction` is for a bug report.
pub fn to_json(explanation: &Explanation, reproduction: Option<&Reproduction>) -> serde_json::Value {
    let mut json = serde_json::json!(explanation);
    json["reproduction"] = serde_json::json!(reproduction);
    json
}

/// Such as `` `a.b` at `rule`, and also `a.c` ``.
fn place(failure: &Failure) -> String {
    let code = |text: &String| format!("`{}`", text.replace('`', "'"));
    let mut text =
        if failure.address.is_empty() { "an unnamed resource".to_owned() } else { code(&failure.address) };
    if !failure.path.is_empty() {
        text.extend([" at ", &code(&failure.path)]);
    }
    if !failure.also.is_empty() {
        text.extend([", and likewise ", &listed(&failure.also.iter().map(code).collect::<Vec<_>>())]);
    }
    text
}

/// What the paste lacks, and what the explanation does.
fn notes(plan: &PastedPlan) -> Vec<String> {
    let is_bare = |diff: &ResourceDiff| diff.has_both_sides() && diff.attributes.is_none();
    let limit = plan.step.changes.iter().chain(&plan.step.drift).any(is_bare).then(|| {
        format!("Past the first {MAX_TREES} changes of a kind, the rest are listed without their attributes.")
    });
    plan.notes.iter().cloned().chain(limit).collect()
}

fn contents(report: &BugReport) -> String {
    let revision = &report.scenario.revisions[0];
    let lines = revision.files.values().map(|text| text.lines().count()).sum();
    format!(
        "The paste holds a configuration of {}, for {}.",
        counted(lines, "line"),
        revision.terraform.title()
    )
}
