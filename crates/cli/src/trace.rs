//! The `trace` command.

use anyhow::bail;
use planscope_core::{Run, Step};
use planscope_explain::words::listed;
use planscope_explain::{set_links, write_trace};
use planscope_scenario::report::{SetLink, SetRef, SetTrace, Status, StepKind, Verdict, Weight};

use crate::arguments::{Common, Steps};
use crate::output;
use crate::simulation::Simulation;

#[derive(Debug, clap::Args)]
#[command(mut_arg("folder", |folder| folder.index(1).required(true).default_value(None)))]
pub struct Trace {
    #[command(flatten)]
    common: Common,
    /// The resource instance, such as `aws_security_group.web`
    #[arg(index = 2)]
    address: String,
    /// The set inside it, such as `ingress` or `origin[0].custom_header`
    #[arg(index = 3)]
    path: String,
    /// The plan to trace, such as replan or edit-plan [default: where the set goes wrong, else the last one that changes it]
    #[arg(long, value_name = "NAME")]
    step: Option<String>,
    #[command(flatten)]
    steps: Steps,
}

impl Trace {
    pub fn run(&self) -> anyhow::Result<()> {
        let simulation = Simulation::of_steps(&self.common, &self.steps)?;
        let run = simulation.run(&simulation.scenario)?;
        let trace = self.trace(&run)?;
        let name = run.steps[trace.set.step].name();
        let json = || {
            let mut json = serde_json::json!(trace);
            json["plan"] = name.as_str().into();
            json
        };
        output::print(&self.common, json, |page| write_trace(page.push(&format!("{name}: ")), &trace))
    }

    fn trace(&self, run: &Run) -> anyhow::Result<SetTrace> {
        let is_plan = |step: &Step| matches!(step.kind, StepKind::Plan | StepKind::Replan);
        let is_wanted =
            |step: &Step| is_plan(step) && self.step.as_ref().is_none_or(|name| *name == step.name());
        let plans: Vec<_> = (0..run.steps.len()).filter(|index| is_wanted(&run.steps[*index])).collect();
        let traces = plans.iter().filter_map(|step| {
            let set = SetRef { step: *step, address: self.address.clone(), path: self.path.clone() };
            planscope_explain::trace(run, &set, usize::MAX)
        });
        let interest = |trace: &SetTrace| {
            let is_changed = |link: &SetLink| {
                link.set.address == self.address
                    && self.path.starts_with(&link.set.path)
                    && link.verdict != Verdict::Unchanged
            };
            let fails = trace.steps.iter().any(|step| step.weight == Weight::Failure);
            (fails, set_links(run, trace.set.step).iter().any(is_changed))
        };
        if let Some(trace) = traces.max_by_key(interest) {
            return Ok(trace);
        }
        let failed =
            run.steps.iter().find(|step| step.status() == Status::Error && step.kind != StepKind::Apply);
        let links: Vec<_> =
            plans.iter().flat_map(|step| set_links(run, *step)).map(|link| link.set).collect();
        let own = links.iter().filter(|set| set.address == self.address).map(|set| set.path.clone());
        let (paths, addresses) = (distinct(own), distinct(links.iter().map(|set| set.address.clone())));
        match (failed, &self.step) {
            _ if !paths.is_empty() => {
                bail!("{} has no set at {}; it has {}", self.address, self.path, paths.join(", "))
            }
            (Some(step), _) => {
                bail!("{} fails before it gets to this set; `planscope run` shows why", step.name())
            }
            (_, Some(name)) if plans.is_empty() => {
                let names: Vec<_> = run.steps.iter().filter(|step| is_plan(step)).map(Step::name).collect();
                bail!("the run has no plan named {name}; it has {}", names.join(", "))
            }
            _ if addresses.is_empty() => bail!("no resource in the plan holds a set"),
            _ => bail!("{} is not among the resources that hold sets: {}", self.address, listed(&addresses)),
        }
    }
}

fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    texts.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
