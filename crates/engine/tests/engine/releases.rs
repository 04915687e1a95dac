//! Compares each release with what its real binary did. `scripts/record_releases.py` describes the files and
//! records them.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use planscope_engine::Session;
use planscope_scenario::report::{ChangeAction, Report, Request, Response, Status, Step, StepKind};
use planscope_scenario::{RELEASES, Revision, Scenario, Terraform};

use crate::{ask, run};

fn scenario(case: &str, terraform: Terraform) -> Scenario {
    let mut revisions: Vec<Revision> = vec![];
    for body in format!("{case}\n").split("...\n") {
        let (mut revision, mut file) = (Revision { terraform, ..Revision::default() }, "main.tf");
        for line in body.lines() {
            match line.strip_prefix("--- ") {
                Some(name) => file = name,
                None => writeln!(revision.files.entry(file.into()).or_default(), "{line}").unwrap(),
            }
        }
        let earlier = revisions.last().map(|last| last.files.clone()).unwrap_or_default();
        revision.files = earlier.into_iter().chain(revision.files).collect();
        revisions.push(revision);
    }
    Scenario { revisions, ..Scenario::default() }
}

/// Of warnings with one headline, Terraform prints only the first.
fn diagnostics(step: &Step) -> BTreeSet<String> {
    let mut warned = BTreeSet::new();
    let lines = step.diagnostics.iter().filter_map(|found| {
        let severity = format!("{:?}", found.severity).to_lowercase();
        let place =
            found.range.as_ref().map_or(":".into(), |at| format!("{}:{}", at.filename, at.start.line));
        (severity == "error" || warned.insert(&found.summary))
            .then(|| format!("{severity} {place} {}", found.summary))
    });
    lines.collect()
}

fn facts(session: &mut Session, report: &Report, index: usize) -> Vec<String> {
    let step = &report.steps[index];
    match (step.kind, step.status) {
        (StepKind::Validate, _) => diagnostics(step).iter().map(|line| format!("validate {line}")).collect(),
        (StepKind::Plan, status) => {
            let new = &diagnostics(step) - &diagnostics(&report.steps[index - 1]);
            let changes =
                step.changes.iter().filter(|change| change.action != ChangeAction::NoOp).map(|change| {
                    let action = serde_json::to_string(&change.action).unwrap();
                    format!("{} {}", action.trim_matches('"').replace("-then-", ","), change.address)
                });
            let outcome =
                [format!("{status:?}").to_lowercase()].into_iter().chain(changes.collect::<BTreeSet<_>>());
            new.into_iter()
                .chain(outcome.filter(|_| status != Status::Error))
                .map(|line| format!("plan {line}"))
                .collect()
        }
        (StepKind::Apply, Status::Error) => vec!["apply fails".into()],
        (StepKind::Apply, _) => {
            let Response::State(state) = ask(session, &Request::State(index)) else { panic!("no state") };
            let state: serde_json::Value = serde_json::from_str(&state).unwrap();
            let outputs = state["outputs"].as_object().unwrap();
            outputs.iter().map(|(name, output)| format!("output {name} {}", output["value"])).collect()
        }
        (StepKind::Replan, _) => vec![],
    }
}

/// Masked and cut as the recordings are.
fn printed(step: &Step) -> Vec<String> {
    let text = match (step.kind, step.status) {
        (StepKind::Plan, _) | (StepKind::Validate, Status::Error) => &step.text,
        (StepKind::Apply, _) => &step.text[step.text.find("Apply complete!").unwrap_or_default()..],
        _ => "",
    };
    let end = text.find("\n  on ").and_then(|place| Some(place + text[place..].find("\n\n")?));
    let masked = |line: &str| {
        let ids = line.split(|next: char| !next.is_ascii_digit()).filter(|digits| digits.len() >= 12);
        ids.fold(line.trim_end().to_owned(), |line, id| line.replace(id, "ID"))
    };
    text[..end.unwrap_or(text.len())].trim_matches('\n').lines().map(masked).collect()
}

fn differences(title: &str, case: &str, names: &str, recorded: &[&str]) -> Vec<String> {
    let differs = |name: &str| {
        let (mut session, report) = run(scenario(case, name.parse().unwrap()));
        let mut ours = vec![];
        for (index, step) in report.steps.iter().enumerate() {
            ours.extend((index > 0 && step.kind == StepKind::Validate).then(|| "...".to_owned()));
            ours.extend(if title.ends_with("(text)") {
                printed(step)
            } else {
                facts(&mut session, &report, index)
            });
        }
        // A scenario ends at a failed plan, while the recording goes on to the next step.
        let steps = 1 + ours.iter().filter(|line| *line == "...").count();
        let recorded = recorded.split(|line| *line == "...").take(steps).collect::<Vec<_>>().join(&"...");
        let at = (0..ours.len().max(recorded.len()))
            .find(|index| ours.get(*index).map(String::as_str) != recorded.get(*index).copied())?;
        Some(format!(
            "{title}, on {name}, line {at}\n  real {:?}\n  ours {:?}",
            recorded.get(at),
            ours.get(at)
        ))
    };
    names.split(' ').filter_map(differs).collect()
}

#[test]
fn each_release_does_what_its_binary_did() {
    let (mut seen, mut failures) = (BTreeSet::new(), vec![]);
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/releases")).unwrap() {
        let text = format!("\n{}", fs::read_to_string(entry.unwrap().path()).unwrap());
        for (title, rest) in text.split("\n=== ").skip(1).filter_map(|case| case.split_once('\n')) {
            let mut parts = rest.split("\n>>> ");
            let case = parts.next().unwrap();
            for mut lines in parts.map(str::lines) {
                let names = lines.next().unwrap();
                let recorded: Vec<_> = lines.map(|line| line.get(2..).unwrap_or_default()).collect();
                failures.extend(differences(title, case, names, &recorded));
                seen.extend(names.split(' ').map(|name| name.parse::<Terraform>().unwrap()));
            }
        }
    }
    assert!(failures.is_empty(), "{} differ:\n{}", failures.len(), failures.join("\n"));
    // The older releases, and 1.9.2, have whole recorded cases instead.
    let claimed = RELEASES.iter().filter(|release| release.is_checked).map(|release| release.terraform);
    let claimed = claimed
        .filter(|terraform| *terraform >= Terraform::new(0, 12, 0) && *terraform != Terraform::new(1, 9, 2));
    assert_eq!(seen, claimed.collect());
}
