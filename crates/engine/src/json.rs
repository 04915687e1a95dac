//! The JSON of the command line and of the JavaScript API: Terraform's own shapes, with findings beside them.

use std::collections::{BTreeSet, HashSet};

use planscope_core::{Run, Step};
use planscope_render::{diagnostics_json, plan_json, step_text, validation_json};
use planscope_scenario::Assumption;
use planscope_scenario::report::{Finding, StepKind};
use serde_json::{Value as Json, json};

/// `goal` is the step that the run ends with if nothing fails.
pub fn json(run: &Run, findings: &[Finding], goal: StepKind) -> Json {
    let mut json = match (goal, run.steps.last()) {
        (StepKind::Validate, Some(step)) => validation_json(step),
        (StepKind::Plan, Some(step)) => plan_json(step),
        _ => json!({ "steps": run.steps.iter().map(step_json).collect::<Json>() }),
    };
    json["findings"] = json!(findings);
    json["assumptions"] = assumptions(run).map(|assumption| json!(assumption)).collect();
    json
}

fn step_json(step: &Step) -> Json {
    let mut json = match step.kind {
        StepKind::Plan | StepKind::Replan => plan_json(step),
        StepKind::Validate | StepKind::Apply => json!({ "diagnostics": diagnostics_json(step) }),
    };
    json["step"] = step.name().into();
    json["status"] = json!(step.status());
    json["text"] = step_text(step).into();
    json
}

/// Each once, though several revisions rest on it.
pub fn assumptions(run: &Run) -> impl Iterator<Item = &Assumption> {
    let mut seen = BTreeSet::new();
    let all = run.steps.iter().flat_map(|step| &step.assumptions);
    all.filter(move |assumption| seen.insert((&assumption.subject, &assumption.message)))
}

/// For a run that ends with its first plan: `terraform plan` prints the warnings of its validation too.
pub fn repeat_warnings_in_plan(run: &mut Run) {
    if let [validation, plan] = &mut run.steps[..] {
        let said: HashSet<_> =
            plan.diagnostics.iter().map(|each| (each.summary.clone(), each.span)).collect();
        let unsaid =
            validation.diagnostics.iter().filter(|each| !said.contains(&(each.summary.clone(), each.span)));
        plan.diagnostics.splice(0..0, unsaid.cloned());
    }
}
