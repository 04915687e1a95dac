//! `planscope explain`: output of a real run in, its explanation out.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use anyhow::{Context, anyhow, bail};
use clap::Args;
use planscope_engine::Session;
use planscope_paste::MAX_BYTES;
use planscope_scenario::report::{BugReport, Explanation, PlanVerdict, Reproduction, Request, Response};

use crate::{CHANGES_PLANNED, output};

#[derive(Debug, Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of the command")]
pub struct Explain {
    /// An error, a plan, a CI log or a bug report; - for standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Print JSON instead of text
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    /// Print Markdown, for a pull request
    #[arg(long)]
    markdown: bool,
    /// Print no colour, even on a terminal
    #[arg(long, alias = "no-colour")]
    no_color: bool,
    /// Exit with 0 if a plan has only noise, 2 if it has real changes, and 1 for an error or if part of it is missing
    #[arg(long)]
    detailed_exitcode: bool,
}

impl Explain {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let bytes = self.read().with_context(|| format!("cannot read {}", self.file.display()))?;
        let (paste, ..) = encoding_rs::UTF_8.decode(&bytes);
        let packs = |listing| Some(Rc::new(planscope_packs::open(listing)));
        let explanation = planscope_paste::explain(&paste, &packs).map_err(|problem| anyhow!(problem))?;
        // The process ends right after, and freeing a large plan takes a while.
        let explanation: &Explanation = Box::leak(Box::new(explanation));
        let reproduction = explanation.bug_report.as_ref().map(reproduction).transpose()?;
        let written = if self.json {
            output::write_json(&planscope_paste::to_json(explanation, reproduction.as_ref()))
        } else if self.markdown {
            output::write(&mut io::stdout(), &planscope_paste::markdown(explanation))
        } else {
            let mut page = output::page(&io::stdout(), self.no_color);
            planscope_paste::text(explanation, &mut page);
            if let Some(reproduction) = reproduction {
                page.prose("", &format!("{} {}", reproduction.title, reproduction.detail));
            }
            output::write(&mut io::stdout(), &page.finish())
        };
        written.context("cannot write the output")?;
        Ok(if self.detailed_exitcode { detailed_status(explanation) } else { ExitCode::SUCCESS })
    }

    fn read(&self) -> anyhow::Result<Vec<u8>> {
        let source: Box<dyn Read> = if self.file.as_os_str() == "-" {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(&self.file)?)
        };
        let mut bytes = vec![];
        if source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_BYTES {
            bail!("it is larger than {} MB", MAX_BYTES >> 20);
        }
        if bytes.starts_with(b"PK\x03\x04") {
            bail!(
                "it is a saved plan or a zip. For a plan, explain the output of `terraform show -json PLAN`"
            );
        }
        Ok(bytes)
    }
}

fn reproduction(report: &BugReport) -> anyhow::Result<Reproduction> {
    match Session::default().handle_with(&Request::Run(report.scenario.clone()), planscope_packs::bytes) {
        Response::Report(run) => Ok(Reproduction::of(&report.symptoms, &run)),
        _ => bail!("this build lacks a pack that the report's configuration needs"),
    }
}

fn detailed_status(explanation: &Explanation) -> ExitCode {
    let has_errors = !explanation.failures.is_empty() || !explanation.other_errors.is_empty();
    match explanation.plans.iter().map(|plan| plan.verdict).max() {
        _ if has_errors => ExitCode::FAILURE,
        None | Some(PlanVerdict::Incomplete) => ExitCode::FAILURE,
        Some(PlanVerdict::RealChanges) => CHANGES_PLANNED.into(),
        Some(PlanVerdict::NoChanges | PlanVerdict::OnlyNoise) => ExitCode::SUCCESS,
    }
}
