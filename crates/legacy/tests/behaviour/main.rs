//! The engine as users see it: configuration text in, steps out.

mod failures;
mod interpolations;
mod language;
mod limits;
mod revisions;

use std::rc::Rc;

use planscope_core::{Host, Run, Step};
use planscope_legacy::Legacy;
use planscope_provider::pack::catalogue;
use planscope_scenario::report::StepKind;
use planscope_scenario::{Revision, Scenario, Version};

fn revision(terraform: &str, text: &str) -> Revision {
    Revision { terraform: terraform.parse().unwrap(), ..Revision::from_files([("main.tf", text)]) }
}

fn scenario(terraform: &str, texts: &[&str]) -> Scenario {
    Scenario {
        revisions: texts.iter().map(|text| revision(terraform, text)).collect(),
        ..Scenario::default()
    }
}

fn run(scenario: &Scenario) -> Run {
    let packs = |provider: &str, version: Option<Version>| {
        let listing = catalogue::versions(provider).find(|listing| Some(listing.version) == version)?;
        Some(Rc::new(planscope_packs::open(listing)))
    };
    let host = Host { packs: &packs, files: &[], last_step: StepKind::Replan };
    planscope_core::run_with(scenario, &host, Some(&Legacy)).unwrap()
}

fn run_one(terraform: &str, text: &str) -> Run {
    run(&scenario(terraform, &[text]))
}

const CLEAN: &str = "Ok Changes Ok Empty";

#[track_caller]
fn assert_statuses(run: &Run, expected: &str) {
    let statuses: Vec<_> = run.steps.iter().map(|step| format!("{:?}", step.status())).collect();
    assert_eq!(statuses.join(" "), expected, "{:#?}", run.steps.iter().map(text).collect::<Vec<_>>());
}

/// With each run of white space as one space.
fn text(step: &Step) -> String {
    let printed = step.legacy.as_ref().map_or("", |legacy| &legacy.text);
    printed.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_prints(step: &Step, expected: &str) {
    assert!(text(step).contains(expected), "{expected:?} is not in {}", text(step));
}
