//! `count` or `for_each` over an unknown.

use planscope_core::UnknownRepetition;
use planscope_scenario::report::{Finding, FindingKind, FindingLevel};

use super::Draft;
use crate::Viewer;
use crate::unknowns::Cause;

pub fn find(viewer: Viewer, step: usize) -> Vec<Finding> {
    let refused = viewer.step.plan.iter().flat_map(|plan| &plan.unknown_repetitions);
    let mut seen = rustc_hash::FxHashSet::default();
    refused
        .filter(|refused| seen.insert(refused.span))
        .map(|refused| explain(viewer, step, refused))
        .collect()
}

fn explain(viewer: Viewer, step: usize, refused: &UnknownRepetition) -> Finding {
    let UnknownRepetition { address, argument, span, value } = refused;
    let cause = Cause::of(viewer, value);
    let unknown = cause.as_ref().map_or_else(|| "an unknown".to_owned(), |cause| format!("`{}`", cause.name));
    let mut draft = Draft(Finding {
        kind: FindingKind::UnknownInstances,
        level: FindingLevel::Error,
        step,
        address: address.clone(),
        title: format!("Plan fails: the `{argument}` of `{address}` depends on {unknown}"),
        why: vec![],
        advice: vec![],
        sources: vec![viewer.source(format!("this `{argument}` must be known in the plan"), Some(*span))],
        set: None,
    });
    draft.blame(cause.as_ref());
    if *argument == "count" {
        draft
            .why("That makes the number unknown too, even if it only tests the value for null or emptiness.");
        draft.advise("Decide `count` from something known in the plan, such as a `bool` variable or the length of the list that made the resources.");
    } else {
        draft.why(if value.is_known() {
            "In a set, each element is its own key, so one unknown element is an unknown key, though the number of elements is plain."
        } else {
            "That makes the whole collection unknown, keys included: a key, a filter or a function such as `try` depends on it."
        });
        draft.advise(
            "Use a map whose keys are written in the configuration, and keep the unknown in its values.",
        );
    }
    draft.why(
        "The plan lists every instance by its address, so Terraform cannot leave the addresses for later.",
    );
    draft.advise_cure(cause.as_ref());
    draft.0
}
