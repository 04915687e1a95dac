//! `planscope versions`: the outcome on every version.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use clap::Args;
use planscope_render::{Ink, Page};
use planscope_scenario::Scenario;
use planscope_scenario::report::{OutcomeKind, Reach, StepKind, Timeline, Track};
use planscope_timeline::Comparison;

use crate::arguments::{Common, Planning};
use crate::output;
use crate::simulation::Simulation;

#[derive(Debug, Args)]
pub struct Versions {
    #[command(flatten)]
    common: Common,
    /// Go on with the configuration in this folder
    #[arg(long = "edit", value_name = "DIR")]
    edits: Vec<PathBuf>,
    #[command(flatten)]
    planning: Planning,
}

impl Versions {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let simulation = Simulation::new(&self.common, &self.planning, &self.edits, StepKind::Replan)?;
        let mut runner =
            |scenario: &Scenario| simulation.run(scenario).map(|run| planscope_engine::report(&run));
        let timeline = Comparison::default().advance(
            &simulation.scenario,
            Reach::Everything,
            usize::MAX,
            &mut runner,
        )?;
        let printed = if self.common.json {
            output::write_json(&serde_json::json!({ "tracks": timeline.tracks }))
        } else {
            let colour = !self.common.no_color && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
            output::write(&mut io::stdout(), &text(&timeline, colour))
        };
        printed.context("cannot write the output")?;
        Ok(ExitCode::SUCCESS)
    }
}

fn text(timeline: &Timeline, colour: bool) -> String {
    let mut page = Page::new(colour);
    for (index, track) in timeline.tracks.iter().enumerate() {
        page.push(if index == 0 { "" } else { "\n" });
        write_track(&mut page, track);
    }
    page.finish()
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
