//! Explains output pasted from a real run, with no configuration at hand.

mod address;
mod advice;
mod bug_report;
mod clean;
mod context;
mod cursor;
mod diagnostics;
mod explanation;
mod flatmap;
mod go_syntax;
mod hcl;
mod inconsistency;
mod log;
mod mismatch;
mod page;
mod plan;
mod scan;
mod scenario;
mod schemas;
mod secrets;
mod versions;
mod write;

use planscope_scenario::Scenario;
use planscope_scenario::report::{ChangeNode, Explanation, ReadPaste};

pub use schemas::OpenPack;
pub use write::{markdown, text, to_json};

use plan::tree::Tree;

/// The largest paste that is read.
pub const MAX_BYTES: usize = 128 << 20;
/// How deep values may nest. The deepest real schema needs about 60.
const MAX_DEPTH: usize = 100;
/// How many failures are explained.
const MAX_FAILURES: usize = 50;

/// The error says why there is nothing to explain.
pub fn explain(paste: &str, packs: OpenPack) -> Result<Explanation, String> {
    context::with(paste, packs, explanation::of)
}

/// An explanation for the page, and the paste as it may be kept.
pub fn read(paste: &str, packs: OpenPack) -> ReadPaste {
    let read = context::with(paste, packs, |context| {
        let mut explanation = explanation::of(context);
        explanation.iter_mut().for_each(page::fit);
        Ok(ReadPaste { explanation, kept: context.kept(paste) })
    });
    read.unwrap_or_else(|problem| ReadPaste { explanation: Err(problem), kept: None })
}

/// The attributes of a resource that [`read`] listed without them.
pub fn change(
    paste: &str,
    packs: OpenPack,
    position: usize,
    is_drift: bool,
    address: &str,
) -> Result<Vec<ChangeNode>, String> {
    context::with(paste, packs, |context| {
        let plan = context.plans.get(position).ok_or("The paste has no such plan.")?;
        let changes = if is_drift { &plan.drift } else { &plan.changes };
        let change =
            changes.iter().find(|it| it.address == address).ok_or("The plan has no such resource.")?;
        let mut nodes = Tree::of(change, plan.form, context.schemas).nodes;
        page::fit_tree(&mut nodes);
        Ok(nodes)
    })
}

/// The paste without the values that plan JSON marks as sensitive. It has the same explanation. None if
/// it is too large to keep, or is JSON in which the marks can't be found.
pub fn without_sensitive(paste: &str, packs: OpenPack) -> Option<String> {
    context::with(paste, packs, |context| Ok(context.kept(paste))).ok()?
}

/// A configuration and a state that give the first plan in pasted plan JSON.
pub fn scenario(paste: &str, packs: OpenPack) -> Result<Scenario, String> {
    context::with(paste, packs, |context| {
        let document = context.documents.first().ok_or("Only plan JSON has the values for a scenario.")?;
        scenario::build(document, context)
    })
}

/// The set elements that the errors in a paste quote, with their types.
pub fn quoted_values(paste: &str) -> Vec<planscope_value::Value> {
    let errors = context::with(paste, &|_| None, |context| Ok(log::Errors::of(&context.texts)));
    errors.unwrap_or_default().inconsistencies.iter().filter_map(|error| error.element().cloned()).collect()
}
