//! `validate`, `plan` and `run`. Standard output gets what Terraform would print; Planscope's own words go
//! to standard error.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use planscope_core::{Run, Step};
use planscope_render::{Ink, Page};
use planscope_scenario::report::{Finding, Fix, Status, StepKind};
use serde_json::json;

use crate::CHANGES_PLANNED;
use crate::arguments::{Common, Cycle, Planning};
use crate::findings::{self, write_finding};
use crate::output::{page, write, write_json};
use crate::simulation::Simulation;

pub fn simulate(
    common: &Common,
    planning: &Planning,
    cycle: &Cycle,
    goal: StepKind,
) -> anyhow::Result<ExitCode> {
    if let Some(path) = &cycle.state_out {
        ensure!(
            cycle.overwrite || !path.exists(),
            "{} exists. A simulated state holds invented ids and must not replace a real one: choose another \
             name, or add --overwrite",
            path.display()
        );
    }
    let simulation = Simulation::new(common, planning, &cycle.edits, goal)?;
    // The process ends right after, and freeing a large run takes a while.
    let run = Box::leak(Box::new(simulation.run(&simulation.scenario)?));
    if goal == StepKind::Plan {
        planscope_engine::repeat_warnings_in_plan(run);
    }
    let diagnoses = planscope_explain::diagnoses(run);
    let fixes = if common.no_fixes { vec![] } else { findings::fixes(&simulation, run, &diagnoses)? };
    let findings: Vec<_> = diagnoses.into_iter().map(|diagnosis| diagnosis.finding).collect();
    let output = Output { run, findings: &findings, fixes: &fixes, goal };
    let printed = if common.json { output.print_json() } else { output.print_text(common.no_color) };
    printed.context("cannot write the output")?;
    if let Some(path) = &cycle.state_out {
        save_state(run, path, cycle.overwrite)
            .with_context(|| format!("cannot save the state to {}", path.display()))?;
    }
    Ok(match run.steps.last().map(Step::status) {
        _ if run.steps.iter().any(|step| step.status() == Status::Error) => ExitCode::FAILURE,
        Some(Status::Changes) if planning.detailed_exitcode => CHANGES_PLANNED.into(),
        _ => ExitCode::SUCCESS,
    })
}

/// Saves what the last apply left, even if it failed.
fn save_state(run: &Run, path: &Path, overwrite: bool) -> anyhow::Result<()> {
    let text = run.steps.iter().rev().find_map(Step::state_file);
    let text = text.context("the run stopped before any apply")?;
    // The file appears whole or not at all, and only its owner can read the secrets in it.
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(text.as_bytes())?;
    if overwrite { file.persist(path) } else { file.persist_noclobber(path) }?;
    Ok(())
}

struct Output<'a> {
    run: &'a Run,
    findings: &'a [Finding],
    /// Those of each of the first findings.
    fixes: &'a [Vec<Fix>],
    /// The step that the command ends with if nothing fails.
    goal: StepKind,
}

impl Output<'_> {
    fn print_json(&self) -> io::Result<()> {
        let mut json = planscope_engine::json(self.run, self.findings, self.goal);
        for (index, fixes) in self.fixes.iter().enumerate() {
            let plain =
                |fix: &Fix| json!({ "title": fix.title, "outcome": fix.outcome, "patches": fix.patches });
            json["findings"][index]["fixes"] = fixes.iter().map(plain).collect();
        }
        write_json(&json)
    }

    fn print_text(&self, no_color: bool) -> io::Result<()> {
        let (mut out, mut notes) = (page(&io::stdout(), no_color), page(&io::stderr(), no_color));
        match (self.goal, self.run.steps.last()) {
            (StepKind::Validate | StepKind::Plan, Some(step)) => {
                out.outcome(step);
                notes.diagnostics(step);
            }
            _ => {
                for (index, step) in self.run.steps.iter().enumerate() {
                    let title = format!(
                        "── {}: {} ──",
                        step.name(),
                        json!(step.status()).as_str().unwrap_or_default()
                    );
                    out.push(if index == 0 { "" } else { "\n" }).paint(Ink::BoldCyan, &title).push("\n");
                    out.step(step);
                }
            }
        }
        self.write_assumptions(&mut notes);
        for (index, finding) in self.findings.iter().enumerate() {
            write_finding(&mut notes, finding, self.fixes.get(index).map_or(&[], Vec::as_slice));
        }
        let (out, notes) = (out.finish(), notes.finish());
        // `validate` refers to the warnings "above".
        if self.goal == StepKind::Validate && !notes.is_empty() {
            write(&mut io::stderr(), &(notes + "\n"))?;
            return write(&mut io::stdout(), &out);
        }
        write(&mut io::stdout(), &out)?;
        write(&mut io::stderr(), &notes)
    }

    fn write_assumptions(&self, page: &mut Page) {
        for (index, assumption) in planscope_engine::assumptions(self.run).enumerate() {
            if index == 0 {
                page.push("\n").paint(Ink::BoldCyan, "Planscope assumed:").push("\n");
            }
            page.push("  ")
                .paint(Ink::Bold, &assumption.subject)
                .push("\n")
                .prose("    ", &assumption.message);
        }
    }
}
