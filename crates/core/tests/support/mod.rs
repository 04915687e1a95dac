use planscope_core::{Host, Run};
use planscope_scenario::Scenario;
use planscope_scenario::report::StepKind;

/// The whole cycle, with only the built-in provider.
pub fn run(scenario: &Scenario) -> Run {
    let host = Host { packs: &|_, _| None, files: &[], last_step: StepKind::Replan };
    planscope_core::run(scenario, &host).expect("the scenario needs no pack")
}
