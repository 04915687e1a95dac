//! Errors and surprises that come from the language, whatever the provider.

mod expressions;
mod forms;
mod heredocs;
mod instances;
mod remarks;
mod variables;

use planscope_scenario::report::{FindingKind, StepKind};
use planscope_syntax::Diagnostic;

use super::diagnosis::Draft;
use super::{Diagnosis, MAX_FINDINGS};
use crate::Viewer;
use crate::chains::{Cycle, cycles};
use crate::locate::Spot;
use crate::words::listed;

pub fn find(viewer: Viewer) -> Vec<Diagnosis> {
    let mut found: Vec<_> = cycles(viewer).into_iter().map(|found| cycle(viewer, found)).collect();
    found.extend(instances::unknown(viewer));
    let errors = viewer.step.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    found.extend(errors.take(MAX_FINDINGS).filter_map(|error| behind(viewer, error)));
    if viewer.step.kind == StepKind::Plan {
        found.extend(remarks::find(viewer));
        found.extend(variables::skipped_defaults(viewer));
        found.extend(heredocs::find(viewer));
    }
    found
}

/// The cause of an error, where Terraform's message does not give it.
fn behind(viewer: Viewer, error: &Diagnostic) -> Option<Diagnosis> {
    let in_expression = || {
        Spot::all(viewer.step, error.span?).take(MAX_FINDINGS).find_map(|spot| match error.summary.as_str() {
            "Invalid for_each argument" => {
                instances::refused(viewer, &spot).or_else(|| expressions::null_collection(viewer, &spot))
            }
            "Invalid dynamic for_each value" | "Iteration over null value" => {
                expressions::null_collection(viewer, &spot)
            }
            "Inconsistent conditional result types" => expressions::unlike_results(viewer, &spot),
            "Incorrect attribute value type" => forms::blocks_as_attribute(viewer, &spot),
            _ => expressions::no_short_circuit(viewer, &spot),
        })
    };
    match error.summary.as_str() {
        "Unsupported argument" => forms::assigned_block(viewer, error.span?),
        "Instance cannot be destroyed" => forms::destroy_prevented(viewer, error),
        _ => in_expression().or_else(|| forms::clash_with_provider(viewer, error)),
    }
}

fn cycle(viewer: Viewer, Cycle { members, group_size, links, blocks }: Cycle) -> Diagnosis {
    let quoted: Vec<_> = members.iter().map(|name| format!("`{name}`")).collect();
    let title = format!("{} wait for one another, so none can go first", listed(&quoted));
    let mut draft = Draft::new(viewer, FindingKind::Cycle, &members[0], title, None);
    let range = links.iter().find_map(|link| link.range.clone());
    let others = group_size.saturating_sub(links.len().max(members.len()));
    draft.why_all(links);
    if others > 1 {
        draft.why(format!("That is the shortest loop among the {group_size} names that Terraform lists."));
    }
    if let Some(block) = blocks.first() {
        draft.advise(format!("Move the `{block}` block that holds the reference into a resource of its own, if the provider has a type for it. Both objects can then exist first."));
    }
    draft.advise("Break one link: work the value out from a variable or local that both sides use.");
    let mut diagnosis = draft.done();
    diagnosis.finding.range = range;
    diagnosis
}
