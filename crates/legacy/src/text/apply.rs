use std::fmt::Write;

use planscope_core::{Action, Applied, Plan};
use planscope_provider::FlatDiff;
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::{Value, go_quote};

use super::{errors, padded, progress};
use crate::problem::Problem;
use crate::walk::Trail;

const NO_ROLLBACK: &str = "Terraform does not automatically rollback in the face of errors.
Instead, your Terraform state file has been partially updated with
any resources that successfully completed. Please address the error
above and apply again to incrementally change your infrastructure.";

const SAVED: &str = "The state of your infrastructure has been saved to the path
below. This state is required to modify and destroy your
infrastructure, so keep it safe. To inspect the complete state
use the `terraform show` command.

State path: terraform.tfstate";

pub fn text(plan: &Plan, applied: &Applied, trail: &Trail, terraform: Terraform) -> String {
    let mut text = progress(&trail.events, terraform);
    if trail.problems.iter().any(Problem::is_error) {
        let errors = errors::of_walk("Error applying plan:\n\n", &trail.problems, terraform);
        return format!("{text}{errors}\n{NO_ROLLBACK}\n");
    }
    let count = |action| applied.operations.iter().filter(|operation| operation.action == action).count();
    let [added, changed, destroyed] = [Action::Create, Action::Update, Action::Delete].map(count);
    let _ = if plan.is_destroy {
        writeln!(text, "\nDestroy complete! Resources: {destroyed} destroyed.")
    } else {
        writeln!(
            text,
            "\nApply complete! Resources: {added} added, {changed} changed, {destroyed} destroyed."
        )
    };
    if added + changed > 0 && !terraform.has(Behaviour::BracketedIndexes) {
        let _ = writeln!(text, "\n{SAVED}");
    }
    text += if applied.state.outputs.is_empty() { "" } else { "\nOutputs:\n\n" };
    for (name, value) in &applied.state.outputs {
        let _ = writeln!(text, "{name} = {}", output(value));
    }
    text
}

/// The lines under "Creating..." or "Modifying...".
pub fn changes(diff: &FlatDiff) -> String {
    let changes = || diff.changes.iter().filter(|(key, _)| *key != "id");
    let width = changes().map(|(key, _)| key.len()).max().unwrap_or_default();
    changes().fold(String::new(), |mut text, (key, change)| {
        let [old, new] = match (change.sensitive, change.computed) {
            (true, _) => ["<sensitive>"; 2],
            (false, true) => [&change.old, "<computed>"],
            (false, false) => [change.old.as_str(), &change.new],
        };
        let _ = writeln!(text, "  {} {} => {}", padded(key, width), go_quote(old), go_quote(new));
        text
    })
}

fn output(value: &Value) -> String {
    let entries = |value: &Value, indent: &str| {
        let lines = value.entries().iter().map(|(key, value)| format!("\n{indent}{key} = {}", inline(value)));
        lines.collect::<Vec<_>>()
    };
    let element = |item: &Value| match item.as_entries() {
        Some(_) => format!("\n    {{{}\n    }}", entries(item, "        ").join(",")),
        None => format!("\n    {}", inline(item)),
    };
    match (value.as_items(), value.as_entries()) {
        _ if value.is_sensitive() => "<sensitive>".to_owned(),
        (Some(items @ [_, ..]), _) => {
            format!("[{}\n]", items.iter().map(element).collect::<Vec<_>>().join(","))
        }
        (_, Some(all)) => {
            format!("{{{}{}}}", entries(value, "  ").concat(), if all.is_empty() { "" } else { "\n" })
        }
        _ => inline(value),
    }
}

/// As Go's `%v` writes it.
fn inline(value: &Value) -> String {
    let parts = value.children().map(|(step, child)| {
        step.name().map_or_else(|| inline(child), |key| format!("{key}:{}", inline(child)))
    });
    match (value.as_str(), value.as_items(), value.as_entries()) {
        (Some(text), ..) => text.to_owned(),
        (_, Some(_), _) => format!("[{}]", parts.collect::<Vec<_>>().join(" ")),
        (_, _, Some(_)) => format!("map[{}]", parts.collect::<Vec<_>>().join(" ")),
        _ => value.to_json().to_string(),
    }
}
