//! The commands `why`, `console` and `fill`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, ensure};
use planscope_core::Run;
use planscope_render::{Ink, Page};
use planscope_scenario::report::StepKind;
use serde_json::{Value as Json, json};

use crate::arguments::{Common, Planning};
use crate::findings::write_links;
use crate::output;
use crate::simulation::Simulation;

/// One step of a run.
#[derive(Debug, clap::Args)]
pub struct AtStep {
    /// Go on with the configuration in this folder
    #[arg(long = "edit", value_name = "DIR")]
    edits: Vec<PathBuf>,
    /// The step to ask about, such as apply or edit-replan [default: the last plan before an apply]
    #[arg(long, value_name = "NAME")]
    step: Option<String>,
    #[command(flatten)]
    planning: Planning,
}

#[derive(Debug, clap::Args)]
#[command(mut_arg("folder", |folder| folder.required(true).default_value(None).index(1)))]
pub struct Why {
    #[command(flatten)]
    common: Common,
    /// A resource instance, a block whose `count` or `for_each` fails, or output.NAME
    #[arg(index = 2)]
    address: String,
    #[command(flatten)]
    at: AtStep,
}

#[derive(Debug, clap::Args)]
#[command(mut_arg("folder", |folder| folder.required(true).default_value(None).index(1)))]
pub struct Console {
    #[command(flatten)]
    common: Common,
    /// Such as `local.name` or `length(var.zones)`
    #[arg(index = 2)]
    expression: String,
    /// The module instance or resource instance to evaluate it in [default: the root module]
    #[arg(long, value_name = "ADDRESS")]
    scope: Option<String>,
    #[command(flatten)]
    at: AtStep,
}

#[derive(Debug, clap::Args)]
pub struct Fill {
    #[command(flatten)]
    common: Common,
    /// Write the completed files to this new folder, rather than printing them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl AtStep {
    fn run(&self, common: &Common) -> anyhow::Result<(Simulation, Run, usize)> {
        let simulation = Simulation::new(common, &self.planning, &self.edits, StepKind::Replan)?;
        let run = simulation.run(&simulation.scenario)?;
        let names: Vec<_> = run.steps.iter().map(planscope_core::Step::name).collect();
        let index = match &self.step {
            Some(name) => names.iter().position(|other| other == name),
            None => {
                run.steps.iter().rposition(|step| matches!(step.kind, StepKind::Validate | StepKind::Plan))
            }
        };
        let index = index.with_context(|| format!("the run has only the steps {}", names.join(", ")))?;
        Ok((simulation, run, index))
    }
}

fn print(common: &Common, json: &Json, write: impl FnOnce(&mut Page)) -> anyhow::Result<()> {
    let written = if common.json {
        output::write_json(json)
    } else {
        let mut page = Page::new(!common.no_color && AutoStream::choice(&io::stdout()) != ColorChoice::Never);
        write(&mut page);
        output::write(&mut io::stdout(), &page.finish())
    };
    written.context("cannot write the output")
}

impl Why {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let (_, run, step) = self.at.run(&self.common)?;
        let chains = planscope_explain::chains::chains(&run, step, &self.address);
        ensure!(
            !chains.is_empty(),
            "{} has no change, unknown or failure for {}",
            run.steps[step].name(),
            self.address
        );
        print(&self.common, &json!({ "chains": chains }), |page| {
            page.paint(Ink::Bold, &self.address).push("\n");
            for chain in &chains {
                write_links(page, &chain.question, &chain.links);
            }
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Console {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let (simulation, run, step) = self.at.run(&self.common)?;
        let (step, scope) = (&run.steps[step], self.scope.as_deref().unwrap_or_default());
        let answer =
            planscope_assist::evaluate(&run, step, simulation.files(step.revision), scope, &self.expression);
        if let Some(headline) = answer.error.as_ref().filter(|_| !self.common.json) {
            anyhow::bail!("{headline}: {}", answer.text);
        }
        print(&self.common, &json!(answer), |page| {
            page.push(&answer.text).push("\n");
            answer.chain.iter().for_each(|chain| write_links(page, &chain.question, &chain.links));
        })?;
        Ok(ExitCode::from(u8::from(answer.error.is_some())))
    }
}

impl Fill {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let simulation = Simulation::new(&self.common, &Planning::default(), &[], StepKind::Plan)?;
        let filled =
            planscope_assist::fill_in(&|scenario| simulation.run(scenario), &simulation.scenario, 0)?;
        let mut files = filled.scenario.revisions[0].files.clone();
        if let Some(out) = &self.out {
            let sources = &simulation.run(&filled.scenario)?.steps[0].config.sources;
            for file in sources.files().filter(|file| !sources.name(*file).starts_with(['/', '.'])) {
                files.entry(sources.name(file).to_owned()).or_insert_with(|| sources.text(file).to_owned());
            }
            std::fs::create_dir(out)
                .with_context(|| format!("cannot make the new folder {}", out.display()))?;
            for (name, text) in &files {
                let path = out.join(name);
                let written = std::fs::create_dir_all(path.parent().unwrap_or(out))
                    .and_then(|()| std::fs::write(&path, text));
                written.with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        print(&self.common, &json!({ "filled": filled.notes, "files": files }), |page| {
            for (name, text) in files.iter().filter(|_| self.out.is_none()) {
                page.paint(Ink::BoldCyan, &format!("── {name} ──"))
                    .push("\n")
                    .push(text.trim_end())
                    .push("\n\n");
            }
            page.prose(
                "",
                &match &filled.notes[..] {
                    [] => "Nothing is missing that Planscope can fill in.".to_owned(),
                    notes => format!("Filled in {}.", notes.join(", ")),
                },
            );
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
