//! Whether a simulated change is a fix.

use std::collections::BTreeSet;

use planscope_core::Run;
use planscope_explain::words::{agreeing, counted};
use planscope_explain::{Diagnosis, findings};
use planscope_scenario::report::{Finding, FindingLevel, Status, StepKind};

/// What the simulation showed, if the finding is gone and nothing else got worse.
pub fn outcome(before: &Run, diagnoses: &[Diagnosis], finding: &Finding, after: &Run) -> Option<String> {
    let from = before.steps[finding.step].revision;
    let (old_errors, new_errors) = (errors(before, from), errors(after, from));
    let (old_losses, new_losses) = (destroyed(before, from), destroyed(after, from));
    let is_error = finding.level == FindingLevel::Error;
    if !new_errors.is_subset(&old_errors)
        || (is_error && new_errors == old_errors)
        || !new_losses.is_subset(&old_losses)
    {
        return None;
    }
    let old: Vec<_> = diagnoses
        .iter()
        .map(|diagnosis| &diagnosis.finding)
        .filter(|old| before.steps[old.step].revision >= from)
        .collect();
    let new = findings(after);
    let alike = |one: &Finding, other: &Finding| {
        (one.kind, block(&one.address)) == (other.kind, block(&other.address))
    };
    let new: Vec<_> = new.iter().filter(|new| after.steps[new.step].revision >= from).collect();
    let count = |all: &[&Finding], like: &Finding| all.iter().filter(|other| alike(other, like)).count();
    let is_worse = |new: &&Finding| new.level != FindingLevel::Note && count(&old, new) == 0;
    if count(&new, finding) >= count(&old, finding) || new.iter().any(is_worse) {
        return None;
    }
    let last = after.steps.last()?;
    let result = match (last.kind, last.status()) {
        _ if !new_errors.is_empty() => format!(
            "this error is gone, and {} {}",
            counted(new_errors.len(), "other"),
            agreeing(new_errors.len(), "remains", "remain")
        ),
        (StepKind::Validate, _) => "the configuration is valid".to_owned(),
        (StepKind::Plan, _) => "the plan succeeds without this problem".to_owned(),
        (_, Status::Empty) => "it applies, and the next plan is empty".to_owned(),
        _ => "this problem is gone, but the next plan still has changes".to_owned(),
    };
    let spared = old_losses.len() - new_losses.len();
    Some(match spared {
        0 => format!("Simulated: {result}. Nothing new is destroyed."),
        _ => format!("Simulated: {result}. It spares {} from being destroyed.", counted(spared, "object")),
    })
}

/// An address without its last key, which a fix may change.
fn block(address: &str) -> &str {
    address.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).map_or(address, |(block, _)| block)
}

/// Each error's headline, with how many of that headline came before it.
fn errors(run: &Run, from: usize) -> BTreeSet<(&str, usize)> {
    let steps = run.steps.iter().filter(|step| step.revision >= from);
    let mut headlines: Vec<_> = steps
        .flat_map(|step| &step.diagnostics)
        .filter(|each| each.is_error())
        .map(|error| error.summary.as_str())
        .collect();
    headlines.sort_unstable();
    headlines.chunk_by(|a, b| a == b).flat_map(|same| same.iter().copied().zip(0..)).collect()
}

/// The objects that a plan destroys or replaces, each by the address that it had in the state.
fn destroyed(run: &Run, from: usize) -> BTreeSet<String> {
    let plans = run.steps.iter().filter(|step| step.revision >= from).filter_map(|step| step.plan.as_deref());
    let losses =
        plans.flat_map(|plan| &plan.changes).filter(|change| change.action.names().contains(&"delete"));
    losses.map(|change| change.previous_address.as_ref().unwrap_or(&change.address).to_string()).collect()
}
