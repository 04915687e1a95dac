//! What the fuzz targets share.

use std::cell::RefCell;

use planscope_engine::Session;
use planscope_scenario::report::{Request, Response};
use planscope_scenario::{Revision, Scenario};

thread_local! {
    /// Kept between inputs, as opening a pack takes longer than a run.
    static SESSION: RefCell<Session> = RefCell::default();
}

pub fn ask(request: &Request) -> Response {
    SESSION.with_borrow_mut(|session| session.handle_with(request, planscope_packs::bytes))
}

/// Runs a scenario, and opens the first of each kind of detail in each step.
pub fn explore(scenario: Scenario) {
    let Response::Report(report) = ask(&Request::Run(scenario)) else { return };
    for (step, shown) in report.steps.iter().enumerate() {
        ask(&Request::State(step));
        if let Some(change) = shown.changes.first() {
            ask(&Request::Change { step, address: change.address.clone() });
        }
        if let Some(link) = shown.sets.first() {
            ask(&Request::Trace(link.set.clone()));
        }
    }
}

/// The first byte picks a version. A line `...` starts a revision, and a line `--- NAME` a file.
pub fn scenario(text: &str, versions: &[&str]) -> Option<Scenario> {
    let (choice, text) = text.split_at_checked(1)?;
    let terraform = versions[usize::from(choice.as_bytes()[0]) % versions.len()].parse().ok()?;
    let revision = |text| {
        let text = format!("main.tf\n{text}\n");
        let files = text.split("\n--- ").filter_map(|file| file.split_once('\n'));
        Revision { terraform, ..Revision::from_files(files) }
    };
    Some(Scenario { revisions: text.split("\n...\n").take(3).map(revision).collect(), ..Scenario::default() })
}
