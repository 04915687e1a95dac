//! `planscope versions`: the outcome on every version.

use std::process::ExitCode;

use clap::Args;
use planscope_render::{Ink, Page};
use planscope_scenario::Scenario;
use planscope_scenario::report::{OutcomeKind, Reach, Track};
use planscope_timeline::Comparison;

use crate::arguments::{Common, Steps};
use crate::output;
use crate::simulation::Simulation;

#[derive(Debug, Args)]
pub struct Versions {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    steps: Steps,
}

impl Versions {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let simulation = Simulation::of_steps(&self.common, &self.steps)?;
        let mut runner =
            |scenario: &Scenario| simulation.run(scenario).map(|run| planscope_engine::report(&run));
        let timeline = Comparison::default().advance(
            &simulation.scenario,
            Reach::Everything,
            usize::MAX,
            &mut runner,
        )?;
        output::print(
            &self.common,
            || serde_json::json!({ "tracks": timeline.tracks }),
            |page| {
                for (index, track) in timeline.tracks.iter().enumerate() {
                    write_track(page.push(if index == 0 { "" } else { "\n" }), track);
                }
            },
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

fn write_track(page: &mut Page, track: &Track) {
    page.paint(Ink::Bold, &track.subject).push("\n");
    for stretch in &track.stretches {
        let (ink, mark) = match stretch.outcome.kind {
            OutcomeKind::Passes => (Ink::BoldGreen, "✓"),
            OutcomeKind::DiffReturns => (Ink::BoldYellow, "~"),
            OutcomeKind::Fails => (Ink::BoldRed, "✗"),
            OutcomeKind::NotComparable => (Ink::Grey, "-"),
        };
        for cause in &stretch.causes {
            page.prose("  │   ", cause);
        }
        page.push("  ").paint(ink, &format!("{mark} {}: {}", stretch.label, stretch.outcome.summary));
        page.push(if stretch.is_current { " (the chosen version)\n" } else { "\n" });
        page.prose("    ", &stretch.outcome.detail);
    }
}
