//! One scenario across the releases of Terraform and the packs of its providers. It knows no engine:
//! the caller makes each run, and gets a [`Timeline`] back.

mod contrast;
mod providers;
mod releases;
mod sample;
mod search;

use planscope_scenario::report::{Choice, Reach, Report, Timeline};
use planscope_scenario::{Product, Scenario};

pub use contrast::contrast;
use search::{Memory, Pause, Search};

/// Makes one run. Its error says what must be fetched first.
pub type Runner<'a, E> = &'a mut dyn FnMut(&Scenario) -> Result<Report, E>;

/// Remembers the runs of the last scenario, so that a timeline can be made a few runs at a time.
#[derive(Default)]
pub struct Comparison {
    scenario: Scenario,
    memory: Memory,
}

impl Comparison {
    /// Makes at most `budget` new runs. Call it again until the timeline is complete.
    pub fn advance<E>(
        &mut self,
        scenario: &Scenario,
        reach: Reach,
        budget: usize,
        runner: Runner<E>,
    ) -> Result<Timeline, E> {
        if self.scenario != *scenario {
            *self = Self { scenario: scenario.clone(), ..Self::default() };
        }
        let mut search = Search::new(scenario, reach, budget, runner, &mut self.memory);
        let is_complete = match draw(&mut search) {
            Ok(()) => true,
            Err(Pause::OutOfBudget) => false,
            Err(Pause::Needs(missing)) => return Err(missing),
        };
        Ok(Timeline { is_complete, ..search.finish() })
    }
}

fn draw<E>(search: &mut Search<E>) -> Result<(), Pause<E>> {
    let own = search.own()?;
    let products =
        [Product::Terraform, Product::OpenTofu].map(|product| releases::points(product, search.home));
    let packs = if search.reach == Reach::Everything { providers::points(&own) } else { vec![] };
    search.timeline.total = products.iter().map(Vec::len).chain(packs.iter().map(Vec::len)).sum();
    for points in &products {
        releases::track(search, points)?;
    }
    packs.iter().try_for_each(|points| providers::track(search, &own, points))
}

/// The scenario as an experiment on `choice`: its `required_version` is set aside.
fn experiment(scenario: &Scenario, choice: &Choice) -> Scenario {
    let mut scenario = scenario.clone();
    choice.apply(&mut scenario);
    for revision in &mut scenario.revisions {
        revision.terraform.is_trial = true;
    }
    scenario
}
