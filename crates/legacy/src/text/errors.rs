//! Errors, in the lists and under the headings of each version.

use std::collections::BTreeMap;

use planscope_core::InstanceAddress;
use planscope_core::legacy::MismatchReason;
use planscope_provider::FlatDiff;
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::go_quote;

use crate::problem::{Origin, Problem};

const FIX_THESE: &str =
    "There are warnings and/or errors related to your configuration. Please\nfix these before continuing.";

pub fn of_validation(problems: &[Problem], terraform: Terraform) -> String {
    let (errors, warnings): (Vec<_>, Vec<_>) = problems.iter().partition(|problem| problem.is_error());
    let is_reading = errors.first().is_some_and(|problem| problem.origin == Origin::Reading);
    let is_checking = errors.first().is_some_and(|problem| problem.origin == Origin::Checking);
    let (errors, warnings) = (lines(&errors, terraform), lines(&warnings, terraform));
    if terraform.has(Behaviour::ErrorHeadings) {
        let all =
            warnings.iter().map(|line| ("Warning", line)).chain(errors.iter().map(|line| ("Error", line)));
        return all.map(|(heading, line)| ["\n", heading, ": ", line, "\n\n\n"].concat()).collect();
    }
    let section = |heading: &str, lines: &[String]| {
        if lines.is_empty() {
            String::new()
        } else {
            format!("\n{heading}:\n\n  * {}\n", lines.join("\n  * "))
        }
    };
    match errors.first() {
        Some(first) if is_reading => format!("Error loading config: {first}\n"),
        Some(_) if is_checking => format!("Error validating: {}\n", list(&errors, terraform)),
        None if warnings.is_empty() => String::new(),
        _ => format!("{FIX_THESE}\n{}{}", section("Warnings", &warnings), section("Errors", &errors)),
    }
}

pub fn of_walk(heading: &str, problems: &[Problem], terraform: Terraform) -> String {
    let list = list(&lines(&problems.iter().collect::<Vec<_>>(), terraform), terraform);
    if terraform.has(Behaviour::ErrorHeadings) {
        format!("\nError: {heading}{list}\n\n\n")
    } else {
        format!("{heading}{list}\n")
    }
}

/// Sorted, with those of one resource's instances in a list of their own.
fn lines(problems: &[&Problem], terraform: Terraform) -> Vec<String> {
    let (mut lines, mut groups) = (vec![], BTreeMap::<_, Vec<_>>::new());
    for problem in problems {
        match &problem.origin {
            Origin::Instance { resource, .. } | Origin::Comparison { resource, .. }
                if terraform.has(Behaviour::IdsAndGroupedErrors) =>
            {
                groups.entry(resource).or_default().push(problem.line());
            }
            _ => lines.push(problem.line()),
        }
    }
    lines.extend(groups.iter().map(|(resource, group)| format!("{resource}: {}", list(group, terraform))));
    lines.sort();
    lines
}

fn list(lines: &[String], terraform: Terraform) -> String {
    match (lines.len(), terraform.has(Behaviour::IndentedErrorLists)) {
        (count, true) => format!(
            "{count} error{} occurred:\n\t* {}\n\n",
            if count == 1 { "" } else { "s" },
            lines.join("\n\t* ")
        ),
        (count, false) => format!("{count} error(s) occurred:\n\n* {}", lines.join("\n* ")),
    }
}

pub fn mismatch(
    address: &InstanceAddress,
    reason: &MismatchReason,
    diffs: [&FlatDiff; 2],
    terraform: Terraform,
) -> String {
    let [planned, actual] = diffs.map(|diff| dump(diff, terraform));
    format!(
        "diffs didn't match during apply. This is a bug with Terraform and should be reported as a GitHub Issue.

Please include the following information in your report:

    Terraform Version: {}
    Resource ID: {}
    Mismatch reason: {reason}
    Diff One (usually from plan): {planned}
    Diff Two (usually from apply): {actual}

Also include as much context as you can about your config, state, and the steps you performed to trigger this error.
",
        terraform.version,
        crate::state::key(address)
    )
}

/// As Go's `%#v` writes it, but in a fixed order and without secrets.
fn dump(diff: &FlatDiff, terraform: Terraform) -> String {
    let is_first = !terraform.has(Behaviour::NewValuesAlone);
    let entries = diff.changes.iter().filter(|(key, _)| *key != "id").map(|(key, change)| {
        let [old, new] = [&change.old, &change.new].map(|text| go_quote(if change.sensitive { "<sensitive>" } else { text }));
        let sensitive = if is_first { String::new() } else { format!("Sensitive:{}, ", change.sensitive) };
        format!(
            "{}:*terraform.ResourceAttrDiff{{Old:{old}, New:{new}, NewComputed:{}, NewRemoved:{}, NewExtra:interface {{}}(nil), \
             RequiresNew:{}, {sensitive}Type:0x0}}",
            go_quote(key),
            change.computed,
            change.removed,
            change.forces_new
        )
    });
    format!(
        "*terraform.InstanceDiff{{{}Attributes:map[string]*terraform.ResourceAttrDiff{{{}}}, Destroy:false, DestroyTainted:false}}",
        if is_first { "" } else { "mu:sync.Mutex{state:0, sema:0x0}, " },
        entries.collect::<Vec<_>>().join(", ")
    )
}
