//! Plans that succeed, and do something other than what was meant.

pub mod merged_elements;
mod moves;
mod protection;
pub mod removed_arguments;
pub mod reordered_json;
pub mod replacements;
pub mod tolerated_plan;
pub mod untouched_elements;

use super::Diagnosis;
use crate::Viewer;

/// The findings that take more than one instance to see.
pub fn find(viewer: Viewer) -> Vec<Diagnosis> {
    let Some(plan) = viewer.step.plan.as_deref().filter(|plan| !plan.is_destroy) else { return vec![] };
    let mut found = moves::shifted_lists(viewer, plan);
    found.extend(moves::changed_addresses(viewer, plan));
    found.extend(protection::find(viewer, plan));
    found
}
