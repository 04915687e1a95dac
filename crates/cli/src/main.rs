//! The `planscope` command: arguments and files in, text or JSON out.

mod arguments;
mod assist;
mod cut;
mod cycle;
mod disk;
mod docs;
mod explain;
mod fill;
mod findings;
mod gathering;
mod link;
mod output;
mod simulation;
mod trace;
mod versions;

use std::io;
use std::process::ExitCode;

use planscope_scenario::report::StepKind;

use arguments::{Command, Cycle, Planning};
use cycle::simulate;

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
        drop(output::write_line(&mut io::stderr(), &format!("error: {error:#}")));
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
