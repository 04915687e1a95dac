//! An explanation as Markdown. Whatever came from the paste stays text: it can't link, mention or format.

use std::fmt::Write;

use planscope_render::Page;
use planscope_render::markdown::{fenced, prose};
use planscope_scenario::report::{ChangeAction, Explanation, Failure, PastedPlan, ResourceDiff};

use super::changes::{self, Line};

pub fn markdown(explanation: &Explanation) -> String {
    let mut blocks: Vec<String> = explanation.failures.iter().flat_map(failure).collect();
    if !explanation.other_errors.is_empty() {
        blocks.extend(["### Other errors".to_owned(), fenced("text", &explanation.other_errors.join("\n"))]);
    }
    blocks.extend(explanation.plans.iter().flat_map(plan));
    blocks.extend(explanation.bug_report.iter().map(|report| prose(&super::contents(report))));
    let versions = explanation.versions();
    blocks.push(format!(
        "<sub>Explained by Planscope{}</sub>\n",
        if versions.is_empty() { versions } else { format!(" · {}", prose(&versions)) }
    ));
    // It may be printed to a terminal.
    let mut page = Page::default();
    page.push(&blocks.join("\n\n"));
    page.finish()
}

fn failure(failure: &Failure) -> Vec<String> {
    let mut blocks = vec![
        format!("### {}", prose(&failure.title)),
        format!("*{}* in {}", prose(&failure.headline), prose(&super::place(failure))),
    ];
    for excerpt in &failure.excerpts {
        blocks.extend([format!("{}:", prose(&excerpt.caption)), fenced("hcl", &excerpt.code)]);
    }
    blocks.extend(failure.notes.iter().map(|note| prose(note)));
    for (index, cause) in failure.causes.iter().enumerate() {
        let (title, why, next_step) = (prose(&cause.title), prose(&cause.why), prose(&cause.next_step));
        blocks.push(format!(
            "{}. **{title}** ({}). {why}\n\n   **Next:** {next_step}",
            index + 1,
            cause.likelihood.label()
        ));
    }
    blocks
}

fn plan(plan: &PastedPlan) -> Vec<String> {
    let label = if plan.label.is_empty() { String::new() } else { format!("`{}`: ", plan.label) };
    let mut blocks = vec![format!("### {}", prose(&(label + &plan.summary)))];
    blocks.extend(super::notes(plan).iter().map(|note| format!("> {}", prose(note))));
    if !plan.step.changes.is_empty() {
        blocks.push(resources(&plan.step.changes));
    }
    if !plan.step.outputs.is_empty() {
        blocks
            .extend(["Outputs:".to_owned(), fenced("diff", &lines(&changes::of_nodes(&plan.step.outputs)))]);
    }
    if !plan.step.drift.is_empty() {
        blocks.extend([
            "<details><summary>Changed outside Terraform</summary>".to_owned(),
            resources(&plan.step.drift),
            "</details>".to_owned(),
        ]);
    }
    blocks
}

/// A diff is coloured by the first character of each line.
fn symbol(action: ChangeAction) -> &'static str {
    if action == ChangeAction::Update { "!" } else { changes::symbol(action) }
}

fn resources(diffs: &[ResourceDiff]) -> String {
    let mut text = String::new();
    for diff in diffs {
        let lines = lines(&changes::of_resource(diff));
        let _ = write!(
            text,
            "{} {} {}\n{lines}{}",
            symbol(diff.action),
            diff.address,
            changes::heading(diff),
            if lines.is_empty() { "" } else { "\n" }
        );
    }
    fenced("diff", &text)
}

fn lines(lines: &[Line]) -> String {
    lines
        .iter()
        .flat_map(|line| {
            [symbol(line.action).to_owned(), " ".repeat(3 + line.indent), line.text.clone(), "\n".to_owned()]
        })
        .collect()
}
