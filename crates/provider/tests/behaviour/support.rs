use std::rc::Rc;

use planscope_core::{Action, Host, Run};
use planscope_provider::pack::Pack;
use planscope_provider::pack::catalogue::CATALOGUE;
use planscope_scenario::report::StepKind;
use planscope_scenario::{Revision, Scenario, Version};

pub fn pack(provider: &str, version: Option<Version>) -> Option<Rc<Pack>> {
    let listing =
        CATALOGUE.iter().find(|listing| listing.provider == provider && Some(listing.version) == version)?;
    Some(Rc::new(planscope_packs::open(*listing)))
}

/// One revision for each text.
pub fn scenario(texts: &[&str]) -> Scenario {
    let revisions = texts.iter().map(|text| Revision::from_files([("main.tf", *text)])).collect();
    Scenario { revisions, ..Scenario::default() }
}

pub fn run(scenario: &Scenario) -> Run {
    planscope_core::run(scenario, &Host { packs: &pack, files: &[], last_step: StepKind::Replan }).unwrap()
}

/// Asserts on every error, and on every change that is planned after the first plan.
#[track_caller]
pub fn check(scenario: &Scenario, expected: &[&str]) {
    let mut lines = vec![];
    for step in run(scenario).steps {
        let errors = step.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        lines.extend(errors.map(|error| format!("{}: {}", step.name(), error.summary)));
        let plan = step.plan.as_ref().filter(|_| step.kind != StepKind::Apply && step.name() != "plan");
        for change in
            plan.iter().flat_map(|plan| &plan.changes).filter(|change| change.action != Action::NoOp)
        {
            let differs =
                |(name, after): &&(_, _)| change.before.get(AsRef::<str>::as_ref(name)) != Some(after);
            let details: Vec<String> = match change.action {
                Action::Update => change
                    .after
                    .entries()
                    .iter()
                    .filter(differs)
                    .map(|(name, _)| format!(" {name}"))
                    .collect(),
                _ => change.replace_paths.iter().map(|path| format!(" {path}")).collect(),
            };
            lines.push(format!(
                "{}: {} {}{}",
                step.name(),
                change.action.names().join("-"),
                change.address,
                details.concat()
            ));
        }
    }
    assert_eq!(lines, expected);
}

/// The JSON of the output `it`, once the last revision is applied.
#[track_caller]
pub fn output(scenario: &Scenario) -> serde_json::Value {
    let run = run(scenario);
    let last = run.steps.last().unwrap();
    assert!(
        last.kind == StepKind::Replan && last.diagnostics.iter().all(|each| !each.is_error()),
        "{:?}",
        last.diagnostics
    );
    last.plan.as_ref().unwrap().outputs.iter().find(|output| output.name == "it").unwrap().after.to_json()
}
