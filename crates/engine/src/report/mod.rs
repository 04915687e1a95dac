//! A run as plain data.

mod changes;
mod details;

use planscope_core::{DataRead, Run, Step};
use planscope_explain::{Viewer, blank_secrets, findings, set_links};
use planscope_render::step_text;
use planscope_scenario::report::{self, DataValue, Report, RootVariable, StepKind};
use planscope_value::Marks;

pub use changes::change_tree;
pub use details::{remote_object, schema_facts};

pub fn of(run: &Run) -> Report {
    let mut steps: Vec<report::Step> = vec![];
    for (index, step) in run.steps.iter().enumerate() {
        let sets = match steps.last() {
            Some(plan) if step.kind == StepKind::Apply => plan.sets.clone(),
            _ => set_links(run, index),
        };
        steps.push(report::Step { sets, ..self::step(Viewer { run, step }) });
    }
    let first_steps = run.steps.chunk_by(|a, b| a.revision == b.revision).map(|steps| &steps[0]);
    Report {
        steps,
        findings: findings(run),
        providers: run.providers.clone(),
        variables: first_steps.flat_map(|step| variables(Viewer { run, step })).collect(),
    }
}

fn step(viewer: Viewer) -> report::Step {
    let step: &Step = viewer.step;
    // A provider may quote a secret in its error. Only `text` keeps that, as Terraform prints it.
    let diagnostic = |raised| {
        let mut shown = step.config.sources.resolve(raised);
        for text in [&mut shown.summary, &mut shown.detail] {
            blank_secrets(viewer.run, text);
        }
        shown
    };
    report::Step {
        revision: step.revision,
        kind: step.kind,
        name: step.name(),
        status: step.status(),
        text: step_text(step),
        diagnostics: step.diagnostics.iter().map(diagnostic).collect(),
        assumptions: step.assumptions.clone(),
        counts: changes::counts(step),
        changes: changes::changes(viewer),
        drift: changes::drift(viewer),
        outputs: changes::outputs(viewer),
        sets: vec![],
        data: step.data.iter().map(|read| data_value(viewer.run, read)).collect(),
    }
}

fn data_value(run: &Run, read: &DataRead) -> DataValue {
    DataValue {
        address: read.address.to_string(),
        data_type: read.address.resource.type_name.to_string(),
        json: details::editable_json(run, &read.value),
        source: read.source,
    }
}

fn variables(viewer: Viewer) -> Vec<RootVariable> {
    let root = viewer.step.config.modules.iter().take(1);
    let variables = root.flat_map(|root| root.module.variables.values()).map(|variable| {
        let marks = if variable.sensitive || variable.ephemeral { Marks::SENSITIVE } else { Marks::empty() };
        RootVariable {
            revision: viewer.step.revision,
            name: variable.name.to_string(),
            type_name: variable.constraint.ty.to_string(),
            default: variable.default.as_ref().map(|default| viewer.shown(&default.clone().marked(marks))),
            description: variable.description.clone(),
            sensitive: variable.sensitive,
        }
    });
    variables.collect()
}
