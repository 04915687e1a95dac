//! The changes of a plan.

use planscope_core::{OutputChange, Plan, ResourceChange};
use planscope_value::{Path, Step};
use serde_json::{Value as Json, json};

use super::masks::{known_part, sensitive_mask, unknown_mask};
use super::{Field, checks, filled, object, values};

pub fn fields(plan: &Plan, terraform: &str) -> [Field; 8] {
    let variables =
        plan.variables.iter().map(|(name, value)| (name.as_str(), json!({ "value": value.to_json() })));
    let outputs = plan.outputs.iter().map(|output| (output.name.as_str(), output_change(output)));
    let relevant = plan.relevant_attributes.iter();
    let relevant =
        relevant.map(|(address, path)| json!({ "resource": address.to_string(), "attribute": steps(path) }));
    [
        ("variables", filled(variables.collect())),
        ("planned_values", Some(values::planned(plan))),
        ("resource_drift", filled(plan.drift.iter().map(resource_change).collect())),
        ("resource_changes", filled(plan.changes.iter().map(resource_change).collect())),
        ("output_changes", filled(outputs.collect())),
        ("prior_state", values::state(&plan.prior_state, terraform)),
        ("relevant_attributes", filled(relevant.collect())),
        ("checks", filled(plan.checks.iter().map(checks::result).collect())),
    ]
}

fn resource_change(change: &ResourceChange) -> Json {
    let is_known = change.after.is_wholly_known();
    let details = object([
        ("actions", Some(change.action.names().into())),
        ("before", known_part(&change.before)),
        ("after", known_part(&change.after)),
        ("after_unknown", Some(if is_known { json!({}) } else { unknown_mask(&change.after) })),
        ("before_sensitive", Some(sensitive_mask(&change.before))),
        ("after_sensitive", Some(sensitive_mask(&change.after))),
        ("replace_paths", filled(change.replace_paths.iter().map(steps).collect())),
        ("importing", change.importing.as_ref().map(|id| json!({ "id": id.as_str() }))),
    ]);
    let module = &change.address.module;
    object(values::identity(&change.address, &change.provider).into_iter().chain([
        ("module_address", (!module.is_root()).then(|| module.to_string().into())),
        ("previous_address", change.previous_address.as_ref().map(|address| address.to_string().into())),
        ("deposed", change.deposed.as_deref().map(Json::from)),
        ("change", Some(details)),
        ("action_reason", change.reason.map(|reason| reason.name().into())),
    ]))
}

fn output_change(output: &OutputChange) -> Json {
    let is_known = output.after.is_wholly_known();
    object([
        ("actions", Some(output.action.names().into())),
        ("before", known_part(&output.before)),
        ("after", known_part(&output.after)),
        ("after_unknown", Some(if is_known { false.into() } else { unknown_mask(&output.after) })),
        ("before_sensitive", Some(output.sensitive.into())),
        ("after_sensitive", Some(output.sensitive.into())),
    ])
}

fn steps(path: &Path) -> Json {
    let step = |step: &Step| match step {
        Step::Attribute(name) | Step::Key(name) => name.as_str().into(),
        Step::Index(index) => Json::from(*index),
        Step::Element(element) => element.to_json(),
    };
    path.iter().map(step).collect()
}
