//! The whole cycle for each revision in turn: validate, plan, apply, plan again.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;

use planscope_provider::Cloud;
use planscope_provider::pack::catalogue::Listing;
use planscope_scenario::report::{Status, StepKind};
use planscope_scenario::{Assumption, AssumptionKind, Behaviour, Files, Revision, Scenario};
use planscope_syntax::Diagnostic;

use crate::config::Config;
use crate::graph::Graph;
use crate::providers::{PackSource, Providers, Request};
use crate::walk::{self, Setting, Trail};
use crate::{Run, State, Step, legacy, secrets};

const MAX_EARLIER_INSTANCES: usize = 100_000;
const MAX_EARLIER_WEIGHT: u64 = 10_000_000;

/// What a run needs from outside its scenario.
pub struct Host<'a> {
    pub packs: PackSource<'a>,
    /// The files of each revision, where they are not the revision's own.
    pub files: &'a [&'a dyn Files],
    /// Where each revision stops. `Replan` runs the whole cycle.
    pub last_step: StepKind,
}

/// Runs a scenario, or names the packs to fetch first.
///
/// A failed validation or plan ends the run. After a failed apply, the next revision starts from
/// the partial state.
pub fn run(scenario: &Scenario, host: &Host) -> Result<Run, Vec<Listing>> {
    run_with(scenario, host, None)
}

/// Like [`run`], with an engine for the revisions and state files that are older than Terraform 0.12.
pub fn run_with(
    scenario: &Scenario,
    host: &Host,
    older: Option<&dyn legacy::Engine>,
) -> Result<Run, Vec<Listing>> {
    let files_of = |index: usize| host.files.get(index).copied().unwrap_or(&scenario.revisions[index]);
    let text = match scenario.revisions.first() {
        Some(_) if host.last_step != StepKind::Validate => state_text(scenario, files_of(0)),
        _ => Ok(None),
    };
    let is_empty_file = matches!(&text, Ok(Some(text)) if text.trim_start_matches('\u{feff}').is_empty());
    let start = text.and_then(|text| {
        let text = text.unwrap_or_default();
        older.and_then(|older| older.read_state(&text)).unwrap_or_else(|| State::parse(&text))
    });
    let mut state = start.clone().unwrap_or_default();
    let mut run = Run { cloud: Cloud::new(state.serial), ..Run::default() };
    for (index, revision) in scenario.revisions.iter().enumerate() {
        if let Some(refusal) = past_limit(&run) {
            refuse(&mut run, index, revision, refusal);
            break;
        }
        if !revision.terraform.has(Behaviour::Hcl2) {
            let (files, state_error) = (files_of(index), start.as_ref().err());
            let Some(older) = older else {
                let detail = "This program leaves out the engine of Terraform 0.11 and older.";
                refuse(&mut run, index, revision, Diagnostic::error("Unsupported Terraform version", detail));
                break;
            };
            let turn = legacy::Turn { scenario, index, files, host, state, state_error, run: &mut run };
            let Some(next) = older.run(turn)? else { break };
            state = next;
            continue;
        }
        let config = Rc::new(Config::load(revision, files_of(index)));
        let request = Request {
            index,
            revision,
            config: &config,
            state: &state,
            tweaks: &scenario.tweaks,
            packs: host.packs,
        };
        let mut providers = Providers::choose(&request);
        if !providers.missing.is_empty() {
            return Err(providers.missing);
        }
        run.providers.append(&mut providers.choices);
        let graph = Rc::new(Graph::new(config, &providers, &state));
        let setting = Setting { scenario, revision, files: files_of(index), graph: &graph };
        let mut cycle = Cycle { index, setting, graph: &graph, run: &mut run, said: BTreeSet::new() };
        let next = cycle.validate(providers.assumptions).filter(|()| host.last_step != StepKind::Validate);
        match next.and_then(|()| cycle.plan_and_apply(start.as_ref().err(), state, host.last_step)) {
            Some(next) => state = next,
            None => break,
        }
    }
    if is_empty_file && let Some(plan) = run.steps.get_mut(1) {
        plan.assumptions.push(Assumption {
            kind: AssumptionKind::EmptyState,
            subject: "state".into(),
            message: "The state file is empty. Like Terraform, Planscope takes it that nothing exists yet."
                .into(),
            range: None,
        });
    }
    run.secrets = secrets::of(&run.steps);
    Ok(run)
}

/// `None` if there is no state file.
fn state_text<'a>(scenario: &'a Scenario, files: &dyn Files) -> Result<Option<Cow<'a, str>>, String> {
    if let Some(text) = &scenario.state {
        return Ok(Some(text.into()));
    }
    let path = match scenario.revisions[0].options.workspace.as_str() {
        "default" => "terraform.tfstate".to_owned(),
        other => format!("terraform.tfstate.d/{other}/terraform.tfstate"),
    };
    let text = files.read(&path).map(|bytes| String::from_utf8(bytes.into_owned()).map(Cow::Owned));
    text.transpose().map_err(|_| format!("{path} is not UTF-8 text. Save it as UTF-8."))
}

/// A run keeps every step, so many revisions that are each within the limits could still fill the memory.
fn past_limit(run: &Run) -> Option<Diagnostic> {
    let plans = run.steps.iter().filter(|step| step.kind == StepKind::Plan).flat_map(|step| &step.plan);
    let (instances, weight) =
        plans.flat_map(|plan| &plan.changes).fold((0, 0), |(instances, weight), change| {
            (instances + 1, weight + u64::from(change.before.weight().max(change.after.weight())))
        });
    (instances > MAX_EARLIER_INSTANCES || weight > MAX_EARLIER_WEIGHT).then(|| {
        let detail = format!(
            "The steps before this one planned more than {MAX_EARLIER_INSTANCES} instances or {MAX_EARLIER_WEIGHT} \
             elements in all, which is Planscope's limit. Take out a step."
        );
        Diagnostic::error("Too large to simulate", detail)
    })
}

fn refuse(run: &mut Run, index: usize, revision: &Revision, error: Diagnostic) {
    let graph = Rc::new(Graph::new(Rc::default(), &Providers::default(), &State::default()));
    run.steps.push_mut(Step::new(index, revision, StepKind::Validate, graph)).diagnostics.push(error);
}

struct Cycle<'a> {
    index: usize,
    setting: Setting<'a>,
    graph: &'a Rc<Graph>,
    run: &'a mut Run,
    /// The assumptions that an earlier step has already stated.
    said: BTreeSet<(AssumptionKind, String, String)>,
}

impl Cycle<'_> {
    fn validate(&mut self, about_providers: Vec<Assumption>) -> Option<()> {
        let config = &self.graph.config;
        let mut diagnostics = config.diagnostics.clone();
        if !diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.extend_from_slice(&self.graph.diagnostics);
        }
        let trail = (!diagnostics.iter().any(Diagnostic::is_error)).then(|| walk::validate(self.setting));
        let step = self.push(StepKind::Validate, diagnostics, trail);
        step.assumptions.splice(0..0, config.assumptions.iter().cloned().chain(about_providers));
        (step.status() != Status::Error).then_some(())
    }

    /// The state for the next revision, if there is to be one.
    fn plan_and_apply(
        &mut self,
        state_error: Option<&String>,
        state: State,
        last_step: StepKind,
    ) -> Option<State> {
        let revision: &Revision = self.setting.revision;
        let drift = revision.drift.iter().filter_map(|(address, drift)| {
            Some(Diagnostic::error("Invalid drift", self.run.cloud.drift(address, drift).err()?))
        });
        let errors: Vec<_> = state_error
            .map(|why| Diagnostic::error("Failed to load state", why))
            .into_iter()
            .chain(drift)
            .collect();
        if !errors.is_empty() {
            self.push(StepKind::Plan, errors, None);
            return None;
        }
        let round = u32::try_from(state.serial * 2).unwrap_or_default();
        let (plan, mut trail) =
            walk::plan(self.setting, round, state, &mut self.run.cloud, &revision.options.replace);
        let (plan, providers) = (Rc::new(plan), std::mem::take(&mut trail.providers));
        self.push(StepKind::Plan, vec![], Some(trail)).plan = Some(plan.clone());
        if plan.errored || last_step == StepKind::Plan {
            return None;
        }

        let (applied, trail) = walk::apply(self.setting, round, &plan, providers, &mut self.run.cloud);
        let state = applied.state.clone();
        let step = self.push(StepKind::Apply, vec![], Some(trail));
        (step.plan, step.applied) = (Some(plan), Some(applied));
        if step.status() != Status::Error && last_step == StepKind::Replan {
            let (plan, trail) = walk::plan(self.setting, round + 1, state.clone(), &mut self.run.cloud, &[]);
            self.push(StepKind::Replan, vec![], Some(trail)).plan = Some(Rc::new(plan));
        }
        Some(state)
    }

    fn push(&mut self, kind: StepKind, diagnostics: Vec<Diagnostic>, trail: Option<Trail>) -> &mut Step {
        let mut step = Step::new(self.index, self.setting.revision, kind, self.graph.clone());
        step.diagnostics = diagnostics;
        if let Some(Trail { diagnostics, mut assumptions, data, remarks, frames, .. }) = trail {
            assumptions.retain(|new| self.said.insert((new.kind, new.subject.clone(), new.message.clone())));
            step.diagnostics.extend(diagnostics);
            (step.assumptions, step.data, step.remarks, step.frames) =
                (assumptions, data, remarks, Some(frames));
        }
        self.run.steps.push_mut(step)
    }
}
