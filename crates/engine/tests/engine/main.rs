//! Drives a session as the page does.

mod cases;
mod chains;
mod completion;
mod configurations;
mod findings;
mod fixes;
mod graph;
mod hover;
mod packs;
mod paste;
mod properties;
mod readable;
mod releases;
mod report;
mod secrets;
mod sharing;
mod stubs;
mod timeline;
mod traces;

use planscope_engine::Session;
use planscope_scenario::report::{Assist, Assistance, Cursor, Report, Request, Response};
use planscope_scenario::{Revision, Scenario};

/// Answers a request, adding the packs that it asks for.
fn ask(session: &mut Session, request: &Request) -> Response {
    session.handle_with(request, planscope_packs::bytes)
}

fn assist(session: &mut Session, request: Assist) -> Assistance {
    match ask(session, &Request::Assist(request)) {
        Response::Assistance(answer) => *answer,
        other => panic!("{other:?}"),
    }
}

/// One revision for each text of `main.tf`.
fn scenario(texts: &[&str]) -> Scenario {
    let revisions = texts.iter().map(|text| Revision::from_files([("main.tf", *text)])).collect();
    Scenario { revisions, ..Scenario::default() }
}

fn run(scenario: Scenario) -> (Session, Report) {
    let mut session = Session::default();
    match ask(&mut session, &Request::Run(scenario)) {
        Response::Report(report) => (session, report),
        other => panic!("{other:?}"),
    }
}

/// The cursor at the `¦` in `main.tf`.
fn cursor(marked: &str) -> Cursor {
    let (before, after) = marked.split_once('¦').unwrap();
    let offset = before.encode_utf16().count();
    Cursor { revision: 0, file: "main.tf".into(), text: [before, after].concat(), offset }
}
