//! An explanation for a terminal, and for a pull request.

mod changes;
mod markdown;
mod terminal;

use planscope_explain::words::{counted, listed};
use planscope_scenario::report::{BugReport, Explanation, Failure, Reproduction};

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

fn contents(report: &BugReport) -> String {
    let revision = &report.scenario.revisions[0];
    let lines = revision.files.values().map(|text| text.lines().count()).sum();
    format!(
        "The paste holds a configuration of {}, for {}.",
        counted(lines, "line"),
        revision.terraform.title()
    )
}
