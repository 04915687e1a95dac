//! Which run, stage and set are on screen.

use planscope_scenario::report::{Finding, ProviderChoice, Report, RootVariable, SetRef, Step, StepKind};

use super::{State, Tab};
use crate::engine::Run;
use crate::same::Same;

/// The step whose changes and sets are on screen.
#[derive(Clone, PartialEq)]
pub struct ShownStep {
    pub run: Same<Run>,
    pub index: usize,
    /// It is the last good result, since the scenario as it is now has no plan.
    pub is_stale: bool,
}

impl ShownStep {
    pub fn step(&self) -> &Step {
        &self.run.report.steps[self.index]
    }
}

impl State {
    pub fn receive(&mut self, result: Result<Run, String>) {
        match result {
            Ok(run) if run.scenario == self.draft.scenario => {
                let run = Same::new(run);
                if run.has_plan(self.view.revision) {
                    self.results.good = Some(run.clone());
                }
                let is_about_a_set = run.report.findings.first().is_some_and(|finding| finding.set.is_some());
                self.view.tab.get_or_insert(if is_about_a_set { Tab::Sets } else { Tab::Changes });
                self.results.latest = Some(run);
                self.results.failure = None;
            }
            Ok(_) => {}
            Err(message) => {
                self.results.latest = None;
                self.results.failure = Some(message);
            }
        }
    }

    pub fn is_running(&self) -> bool {
        let Some(latest) = &self.results.latest else { return self.results.failure.is_none() };
        latest.scenario != self.draft.scenario
    }

    /// The last run that planned the open revision, or else the last run. It outlives a half-typed line.
    pub fn settled_run(&self) -> Option<&Same<Run>> {
        let (latest, good) = (&self.results.latest, &self.results.good);
        [latest, good].into_iter().flatten().find(|run| run.has_plan(self.view.revision)).or(latest.as_ref())
    }

    pub fn providers(&self) -> impl Iterator<Item = &ProviderChoice> {
        self.newest(|report| &report.providers, |provider| provider.revision)
    }

    pub fn variables(&self) -> impl Iterator<Item = &RootVariable> {
        self.newest(|report| &report.variables, |variable| variable.revision)
    }

    /// The open revision's items in the last run, unless that stopped before it knew any.
    fn newest<T: 'static>(
        &self,
        list: fn(&Report) -> &[T],
        revision: fn(&T) -> usize,
    ) -> impl Iterator<Item = &T> {
        let is_open = move |item: &&T| revision(item) == self.view.revision;
        let runs = self.results.latest.iter().chain(self.settled_run());
        let items = runs.map(|run| list(&run.report)).find(|items| items.iter().any(|item| is_open(&item)));
        items.unwrap_or_default().iter().filter(is_open)
    }

    pub fn stage(&self) -> StepKind {
        self.view.stage.unwrap_or(StepKind::Plan)
    }

    pub fn shown(&self) -> Option<ShownStep> {
        let (run, revision) = (self.settled_run()?, self.view.revision);
        // Validation has no changes of its own, and a stage that never ran has none either.
        let kind = Some(self.stage()).filter(|kind| *kind != StepKind::Validate);
        let (index, _) =
            kind.and_then(|kind| run.step(revision, kind)).or(run.step(revision, StepKind::Plan))?;
        Some(ShownStep { run: run.clone(), index, is_stale: Some(run) != self.results.latest.as_ref() })
    }

    /// The set that the user chose while the step still has it, or else the one that matters most.
    pub fn open_set(&self, shown: &ShownStep) -> Option<SetRef> {
        let links = &shown.step().sets;
        let wanted =
            self.view.set.iter().chain(shown.run.report.findings.iter().flat_map(|finding| &finding.set));
        let mut listed = wanted.filter(|set| links.iter().any(|link| holds(&link.set, set)));
        let worst = || links.iter().rev().max_by_key(|link| link.verdict).map(|link| &link.set);
        listed.next().or_else(worst).cloned()
    }

    pub fn show_stage(&mut self, revision: usize, kind: StepKind) {
        self.select_revision(revision);
        self.view.stage = Some(kind);
        self.view.jump_to_stage = Some(Same::new(()));
    }

    pub fn show_set(&mut self, set: SetRef) {
        self.view.set = Some(set);
        self.view.set_step = None;
        self.view.tab = Some(Tab::Sets);
        self.view.jump_to_views = Some(Same::new(()));
    }

    pub fn show_finding(&mut self, finding: &Finding, revision: usize, kind: StepKind) {
        let plan = if kind == StepKind::Replan { StepKind::Replan } else { StepKind::Plan };
        self.show_stage(revision, plan);
        let range = finding.range.as_ref();
        if let Some(range) = range {
            self.reveal(revision, range);
        }
        if let Some(set) = &finding.set {
            self.show_set(set.clone());
        } else {
            self.view.tab = Some(Tab::Changes);
            self.view.line = range.map(|range| range.start.line);
        }
    }
}

/// Whether `inner` is that set, or one inside its elements.
pub fn holds(outer: &SetRef, inner: &SetRef) -> bool {
    let rest = inner.path.strip_prefix(&outer.path);
    (outer.step, &outer.address) == (inner.step, &inner.address)
        && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
}
