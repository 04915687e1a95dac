//! The commands `why` and `console`.

use std::process::ExitCode;

use anyhow::{Context, ensure};
use planscope_core::Run;
use planscope_render::Ink;
use planscope_scenario::report::StepKind;
use serde_json::json;

use crate::arguments::{Common, Steps};
use crate::findings::write_links;
use crate::output::print;
use crate::simulation::Simulation;

/// One step of a run.
#[derive(Debug, clap::Args)]
pub struct AtStep {
    /// The step to ask about, such as apply or edit-replan [default: the last plan before an apply]
    #[arg(long, value_name = "NAME")]
    step: Option<String>,
    #[command(flatten)]
    steps: Steps,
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

impl AtStep {
    fn run(&self, common: &Common) -> anyhow::Result<(Simulation, Run, usize)> {
        let simulation = Simulation::of_steps(common, &self.steps)?;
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
        print(
            &self.common,
            || json!({ "chains": chains }),
            |page| {
                page.paint(Ink::Bold, &self.address).push("\n");
                for chain in &chains {
                    write_links(page, &chain.question, &chain.links);
                }
            },
        )?;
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
        print(
            &self.common,
            || json!(answer),
            |page| {
                page.push(&answer.text).push("\n");
                answer.chain.iter().for_each(|chain| write_links(page, &chain.question, &chain.links));
            },
        )?;
        Ok(ExitCode::from(u8::from(answer.error.is_some())))
    }
}
