//! The `planscope` command: arguments and files in, text or JSON out.

mod arguments;
mod assist;
mod cut;
mod disk;
mod docs;
mod explain;
mod findings;
mod gathering;
mod link;
mod output;
mod simulation;
mod trace;
mod versions;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use planscope_core::{Run, Step};
use planscope_render::Page;
use planscope_scenario::report::{Status, StepKind};

use arguments::{Command, Common, Cycle, Planning};
use output::Output;
use simulation::Simulation;

const CHANGES_PLANNED: u8 = 2;

fn main() -> ExitCode {
    let outcome = match Command::from_environment() {
        Ok(Command::Validate(common)) => {
            simulate(&common, &Planning::default(), &Cycle::default(), StepKind::Validate)
        }
        Ok(Command::Plan { common, planning }) => {
            simulate(&common, &planning, &Cycle::default(), StepKind::Plan)
        }
        Ok(Command::Run { common, planning, cycle }) => {
            simulate(&common, &planning, &cycle, StepKind::Replan)
        }
        Ok(Command::Explain(command)) => command.run(),
        Ok(Command::Versions(command)) => command.run(),
        Ok(Command::Why(command)) => command.run(),
        Ok(Command::Console(command)) => command.run(),
        Ok(Command::Fill(command)) => command.run(),
        Ok(Command::Trace(command)) => command.run().map(|()| ExitCode::SUCCESS),
        Ok(Command::Link(command)) => command.run().map(|()| ExitCode::SUCCESS),
        Ok(Command::Bundle(command)) => command.run().map(|()| ExitCode::SUCCESS),
        Ok(Command::Mdbook(command)) => command.run(),
        Ok(Command::Completions { shell }) => print_completions(shell),
        #[cfg(unix)]
        Ok(Command::Pack(command)) => command.run().map(|()| ExitCode::SUCCESS),
        Ok(Command::Cut(command)) => command.run().map(|()| ExitCode::SUCCESS),
        // Left to itself, clap would exit with the status that means "changes planned".
        Err(usage) => {
            drop(usage.print());
            Ok(ExitCode::from(u8::from(usage.use_stderr())))
        }
    };
    outcome.unwrap_or_else(|error| {
        let mut page = Page::default();
        page.push(&format!("error: {error:#}\n"));
        drop(output::write(&mut io::stderr(), &page.finish()));
        ExitCode::FAILURE
    })
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    let mut script = vec![];
    clap_complete::generate(
        shell,
        &mut <Command as clap::CommandFactory>::command(),
        "planscope",
        &mut script,
    );
    output::write(&mut io::stdout(), &String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}

fn simulate(common: &Common, planning: &Planning, cycle: &Cycle, goal: StepKind) -> anyhow::Result<ExitCode> {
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
    let printed = if common.json { output.print_json() } else { output.print_text(!common.no_color) };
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
