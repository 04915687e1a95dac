//! The way in: a scenario goes in, and plain data to draw comes out.
//!
//! [`run`] is the whole cycle as one pure function:
//!
//! ```
//! use planscope_scenario::Scenario;
//! use planscope_scenario::report::Status;
//!
//! let scenario = Scenario::from_files([("main.tf", r#"resource "aws_sqs_queue" "jobs" {}"#)]);
//! let report = planscope_engine::run(&scenario, &planscope_packs::all()).expect("every pack is at hand");
//!
//! let [_validate, plan, _apply, next_plan] = &report.steps[..] else { panic!("a step failed") };
//! assert!(plan.text.contains("# aws_sqs_queue.jobs will be created"));
//! assert_eq!(next_plan.status, Status::Empty);
//! ```
//!
//! A [`Session`] opens only the packs that it needs, and answers further questions:
//!
//! ```
//! use planscope_engine::Session;
//! use planscope_scenario::report::{Request, Response};
//! use planscope_scenario::{Scenario, ShareRequest};
//!
//! let scenario = Scenario::from_files([("main.tf", r#"locals { password = "hunter22" }"#)]);
//! let base = "https://example.org/planscope/".to_owned();
//! let request = Request::Share(Box::new(ShareRequest { scenario, base, ..ShareRequest::default() }));
//!
//! let Response::Shared(shared) = Session::default().handle_with(&request, planscope_packs::bytes) else { panic!() };
//! assert!(shared.link.starts_with("https://example.org/planscope/#1."));
//! assert_eq!(shared.replaced[0].name, "password");
//! ```

mod assist;
mod editor;
mod json;
mod library;
mod offer;
mod paste;
mod report;
mod session;
mod sharing;
mod utf16;

use planscope_provider::pack::Packs;
use planscope_scenario::Scenario;
use planscope_scenario::report::{PackFile, Report};

pub use json::{assumptions, json, repeat_warnings_in_plan};
pub use library::{Library, cut_pack, read_schemas, with_schemas_cut};
pub use report::of as report;
pub use session::Session;

/// Runs the whole cycle for each revision. The error lists packs that the scenario needs and `packs` lacks.
pub fn run(scenario: &Scenario, packs: &Packs) -> Result<Report, Vec<PackFile>> {
    Ok(report::of(&Library::from(packs.clone()).run(scenario)?))
}
