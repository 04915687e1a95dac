//! The way in: a scenario goes in, and plain data to draw comes out.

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

use planscope_core::{Host, Run};
use planscope_provider::pack::Packs;
use planscope_provider::pack::catalogue::Listing;
use planscope_scenario::Scenario;
use planscope_scenario::report::{PackFile, Report};

pub use json::{assumptions, json, repeat_warnings_in_plan};
pub use library::{carried_packs, cut_pack, with_schemas_cut};
pub use report::of as report;
pub use session::Session;

/// Runs the whole cycle for each revision. The error lists packs that the scenario needs and `packs` lacks.
pub fn run(scenario: &Scenario, packs: &Packs) -> Result<Report, Vec<PackFile>> {
    Ok(report::of(&library::Library::from(packs.clone()).run(scenario)?))
}

/// Runs each revision with the engine of its version, or names the packs to fetch first.
pub fn simulate(scenario: &Scenario, host: &Host) -> Result<Run, Vec<Listing>> {
    #[cfg(feature = "legacy")]
    return planscope_core::run_with(scenario, host, Some(&planscope_legacy::Legacy));
    #[cfg(not(feature = "legacy"))]
    planscope_core::run(scenario, host)
}
