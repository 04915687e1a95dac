//! Runs small scenarios, and compares diagnostics, changes and the final state with what real Terraform
//! did. `scripts/record_steps.py` describes the files and records them.

mod support;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use planscope_core::{Plan, Step};
use planscope_scenario::report::StepKind;
use planscope_scenario::{PlanOptions, Revision, Scenario};

/// The scenario, and the lines recorded for each of its revisions.
fn parse(text: &str) -> (Scenario, Vec<BTreeSet<String>>) {
    let (mut scenario, mut recorded) = (Scenario::default(), vec![]);
    let text = if text.starts_with("...") { format!("\n{text}") } else { format!("\n...\n{text}") };
    for step in text.split("\n...").skip(1) {
        let (flags, body) = step.split_once('\n').unwrap();
        let (mut revision, mut lines, mut file) = (Revision::default(), BTreeSet::new(), "main.tf");
        for line in body.lines() {
            match line.split_at_checked(4) {
                Some(("--- ", name)) => file = name,
                Some((">>> ", line)) => drop(lines.insert(line.to_owned())),
                _ => writeln!(revision.files.entry(file.into()).or_default(), "{line}").unwrap(),
            }
        }
        let earlier = scenario.revisions.last().map(|last| last.files.clone()).unwrap_or_default();
        revision.files = earlier.into_iter().chain(revision.files).collect();
        let values =
            |flag| flags.split(' ').filter_map(|word| word.strip_prefix(flag)).map(str::to_owned).collect();
        let destroy = flags.contains("-destroy");
        revision.options = PlanOptions {
            destroy,
            target: values("-target="),
            replace: values("-replace="),
            ..PlanOptions::default()
        };
        scenario.revisions.push(revision);
        recorded.push(lines);
    }
    (scenario, recorded)
}

fn describe(step: &Step) -> Vec<String> {
    let kind = format!("{:?}", step.kind).to_lowercase();
    let diagnostics =
        step.diagnostics.iter().filter(|found| found.is_error() || step.kind != StepKind::Apply);
    let mut lines: Vec<_> = diagnostics
        .map(|found| step.config.sources.resolve(found))
        .map(|found| {
            let place =
                found.range.map_or("-".into(), |range| format!("{}:{}", range.filename, range.start.line));
            // The key of a deposed object is random.
            let mut parts = found.summary.split("(destroy deposed ");
            let start = parts.next().unwrap().to_owned();
            let summary = parts.fold(start, |text, rest| text + "(destroy deposed" + &rest[8..]);
            format!("{kind} {} {place} {summary}", format!("{:?}", found.severity).to_lowercase())
        })
        .collect();
    match (&step.applied, &step.plan) {
        (Some(applied), _) => {
            lines.extend(applied.state.objects.keys().map(|key| format!("state {}", key.address)));
        }
        (None, Some(plan)) if !plan.errored => lines.extend(describe_plan(plan)),
        _ => {}
    }
    lines
}

fn describe_plan(plan: &Plan) -> impl Iterator<Item = String> {
    let changes = plan.changes.iter().map(|change| {
        let notes = [
            change.reason.map(|reason| format!(" {}", reason.name())),
            change.deposed.as_ref().map(|_| " deposed".to_owned()),
            change.importing.as_ref().map(|_| " imported".to_owned()),
            change.previous_address.as_ref().map(|address| format!(" from {address}")),
        ];
        format!(
            "plan {} {}{}",
            change.action.names().join(","),
            change.address,
            notes.into_iter().flatten().collect::<String>()
        )
    });
    let outputs = plan.outputs.iter().map(|output| {
        let value = if output.after.is_wholly_known() {
            output.after.to_json().to_string()
        } else {
            "unknown".into()
        };
        format!("plan {} output.{} {value}", output.action.names()[0], output.name)
    });
    let checks = plan
        .checks
        .iter()
        .map(|check| format!("plan check {} {}", check.module.qualify(&check.subject), check.status.name()));
    changes.chain(outputs).chain(checks)
}

#[test]
fn does_what_terraform_does() {
    let (mut count, mut failures) = (0, vec![]);
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/steps")).unwrap() {
        let text = format!("\n{}", fs::read_to_string(entry.unwrap().path()).unwrap());
        for (title, case) in text.split("\n=== ").skip(1).filter_map(|case| case.split_once('\n')) {
            let (scenario, recorded) = parse(case);
            let run = support::run(&scenario);
            for (revision, recorded) in recorded.iter().enumerate() {
                count += 1;
                let steps = run
                    .steps
                    .iter()
                    .filter(|step| step.revision == revision && step.kind != StepKind::Replan);
                let ours: BTreeSet<_> = steps.flat_map(describe).collect();
                if ours != *recorded {
                    let (missing, extra) = (recorded - &ours, &ours - recorded);
                    failures.push(format!(
                        "{title}, step {}\n  missing {missing:?}\n  extra {extra:?}",
                        revision + 1
                    ));
                }
            }
        }
    }
    assert!(count > 0);
    assert!(failures.is_empty(), "{} of {count} differ:\n{}", failures.len(), failures.join("\n"));
}
