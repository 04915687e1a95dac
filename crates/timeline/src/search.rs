//! Makes runs on demand, and never the same one twice.

use std::rc::Rc;

use planscope_scenario::report::{Choice, Reach, Timeline};
use planscope_scenario::{Behaviour, Scenario, Terraform, Tweak};

use crate::sample::Sample;
use crate::{Runner, experiment};

pub enum Pause<E> {
    OutOfBudget,
    Needs(E),
}

/// A version, and what-if switches on top of the scenario's own.
type Trial = (Choice, Vec<Tweak>);

#[derive(Default)]
pub struct Memory(Vec<(Trial, Rc<Sample>)>);

pub struct Search<'a, E> {
    pub reach: Reach,
    /// The release that the scenario ends on.
    pub home: Terraform,
    pub timeline: Timeline,
    scenario: &'a Scenario,
    budget: usize,
    runner: Runner<'a, E>,
    memory: &'a mut Memory,
}

impl<'a, E> Search<'a, E> {
    pub fn new(
        scenario: &'a Scenario,
        reach: Reach,
        budget: usize,
        runner: Runner<'a, E>,
        memory: &'a mut Memory,
    ) -> Self {
        let home = scenario.revisions.last().map(|revision| revision.terraform).unwrap_or_default();
        Self { reach, home, timeline: Timeline::default(), scenario, budget, runner, memory }
    }

    pub fn finish(self) -> Timeline {
        Timeline { runs: self.memory.0.len(), ..self.timeline }
    }

    /// Whether every revision has this release already. A scenario that upgrades on its way is on none.
    pub fn is_chosen(&self, terraform: Terraform) -> bool {
        self.scenario.revisions.iter().all(|revision| revision.terraform == terraform)
    }

    /// The run on the scenario's own release.
    pub fn own(&mut self) -> Result<Rc<Sample>, Pause<E>> {
        self.release(self.home)
    }

    /// A run goes the same way on any release that gives the same answers to what it asked.
    pub fn release(&mut self, terraform: Terraform) -> Result<Rc<Sample>, Pause<E>> {
        let agrees = |((choice, _), sample): &&(Trial, Rc<Sample>)| {
            let Choice::Terraform(earlier) = choice else { return false };
            let same = |behaviour: &Behaviour| earlier.has(*behaviour) == terraform.has(*behaviour);
            // The old engine picks its providers by the release series.
            let same_providers =
                terraform.has(Behaviour::Hcl2) || earlier.version.minor == terraform.version.minor;
            same(&Behaviour::Hcl2) && same_providers && sample.consulted.iter().all(same)
        };
        match self.memory.0.iter().find(agrees) {
            Some((_, sample)) => Ok(Rc::clone(sample)),
            None => self.run(&Choice::Terraform(terraform), &[]),
        }
    }

    pub fn run(&mut self, choice: &Choice, tweaks: &[Tweak]) -> Result<Rc<Sample>, Pause<E>> {
        let trial = (choice.clone(), tweaks.to_vec());
        if let Some((_, sample)) = self.memory.0.iter().find(|(earlier, _)| *earlier == trial) {
            return Ok(Rc::clone(sample));
        }
        let budget = self.budget.checked_sub(1).ok_or(Pause::OutOfBudget)?;
        let mut scenario = experiment(self.scenario, choice);
        scenario.tweaks.extend_from_slice(tweaks);
        let (report, consulted) = Behaviour::consulted_by(|| (self.runner)(&scenario));
        let sample = Rc::new(Sample::new(&report.map_err(Pause::Needs)?, consulted));
        self.budget = budget;
        self.memory.0.push((trial, Rc::clone(&sample)));
        Ok(sample)
    }
}
