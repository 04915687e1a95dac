//! One revision: validate, plan, apply, plan again.

use std::collections::BTreeSet;
use std::rc::Rc;

use planscope_core::graph::{Graph, NodeKind};
use planscope_core::legacy::Turn;
use planscope_core::{Applied, Plan, Run, State, Step};
use planscope_provider::pack::catalogue::Listing;
use planscope_scenario::report::StepKind;
use planscope_scenario::{Assumption, AssumptionKind, Behaviour};

use crate::config::{Program, traversal};
use crate::problem::{Origin, Problem};
use crate::walk::{self, Setting, Trail};
use crate::{providers, text};

struct Cycle<'a> {
    index: usize,
    setting: &'a Setting<'a>,
    run: &'a mut Run,
    /// The assumptions that an earlier step has already stated.
    said: BTreeSet<(AssumptionKind, String)>,
}

pub fn run(turn: Turn) -> Result<Option<State>, Vec<Listing>> {
    let revision = &turn.scenario.revisions[turn.index];
    let program = Rc::new(Program::load(revision, turn.files));
    let mut providers = providers::choose(&turn, &program.lowered);
    if !providers.missing.is_empty() {
        return Err(providers.missing);
    }
    turn.run.providers.append(&mut providers.choices);
    let graph = Rc::new(connected(&program, Graph::new(program.lowered.clone(), &providers, &turn.state)));
    let setting = &Setting::new(turn.scenario, revision, turn.files, program, graph);
    let mut cycle = Cycle { index: turn.index, setting, run: turn.run, said: BTreeSet::new() };
    let later = cycle.validate(providers.assumptions).filter(|_| turn.host.last_step != StepKind::Validate);
    Ok(later.and_then(|mut problems| {
        let unreadable =
            |why: &String| Problem::new("Error loading state", None).advising(why).raised_by(Origin::Reading);
        problems.extend(turn.state_error.map(unreadable));
        cycle.plan_and_apply(problems, turn.state, turn.host.last_step)
    }))
}

/// The graph finds a block's references through its schema, which HCL 1 need not follow.
fn connected(program: &Program, mut graph: Graph) -> Graph {
    let written = graph.nodes.iter().enumerate().filter_map(|(id, node)| {
        let module = &program.modules[node.module];
        let raws = match &node.kind {
            NodeKind::Resource(resource) => {
                let resource = &module.resources[&resource.declaration.name];
                [&resource.body, &resource.provisioning].into_iter().chain(&resource.count).collect()
            }
            NodeKind::Provider(provider) => vec![&walk::provider_block(module, &provider.address)?.body],
            _ => return None,
        };
        let references = raws.into_iter().flat_map(crate::config::Raw::references);
        Some((id, references.map(|reference| traversal(&reference.name, reference.span)).collect()))
    });
    graph.replace_references(written.collect());
    graph
}

impl Cycle<'_> {
    /// `None` if it fails. Otherwise, what this version leaves for the plan to report.
    fn validate(&mut self, about_providers: Vec<Assumption>) -> Option<Vec<Problem>> {
        let Setting { program, graph, revision, .. } = self.setting;
        let is_sound = |problems: &[Problem]| !problems.iter().any(Problem::is_error);
        let mut trail = Trail::default();
        if is_sound(&program.problems) {
            trail.problems.clone_from(&program.input_problems);
            trail.problems.extend(graph.diagnostics.iter().map(|error| {
                Problem::new(error.summary.replace(" (expand)", ""), error.span).advising(&error.detail)
            }));
        }
        if is_sound(&program.problems) && is_sound(&trail.problems) {
            trail = walk::validate(self.setting, &mut self.run.cloud);
        }
        let is_left_to_plan =
            !is_sound(&trail.problems) && !revision.terraform.has(Behaviour::ValidateUsesProviders);
        let later = if is_left_to_plan { std::mem::take(&mut trail.problems) } else { vec![] };
        trail.problems.splice(0..0, program.problems.iter().cloned());
        trail.assumptions.splice(0..0, program.lowered.assumptions.iter().cloned().chain(about_providers));
        let passes = is_sound(&trail.problems);
        self.push(StepKind::Validate, trail, None, None);
        passes.then_some(later)
    }

    /// The state for the next revision, if there is to be one.
    fn plan_and_apply(
        &mut self,
        mut problems: Vec<Problem>,
        state: State,
        last_step: StepKind,
    ) -> Option<State> {
        let revision = self.setting.revision;
        let refused =
            revision.drift.iter().filter_map(|(address, drift)| self.run.cloud.drift(address, drift).err());
        problems.extend(
            refused.map(|why| Problem::new("Invalid drift", None).advising(why).raised_by(Origin::Reading)),
        );
        if !problems.is_empty() {
            let mut trail = Trail { problems, ..Trail::default() };
            let validated = self.run.steps.last_mut().and_then(|step| step.legacy.as_mut());
            trail.legacy.unknown_blocks =
                validated.map(|step| std::mem::take(&mut step.unknown_blocks)).unwrap_or_default();
            self.push(StepKind::Plan, trail, None, None);
            return None;
        }
        let round = u32::try_from(state.serial * 3).unwrap_or_default();
        let (planned, trail) =
            walk::plan(self.setting, round, state, &mut self.run.cloud, &revision.options.replace);
        self.push(StepKind::Plan, trail, Some(planned.plan.clone()), None);
        if planned.plan.errored || last_step == StepKind::Plan {
            return None;
        }
        let plan = planned.plan.clone();
        let (applied, trail) = walk::apply(self.setting, round + 1, planned, &mut self.run.cloud);
        let (state, passes) = (applied.state.clone(), !trail.problems.iter().any(Problem::is_error));
        self.push(StepKind::Apply, trail, Some(plan), Some(applied));
        if passes && last_step == StepKind::Replan {
            let (planned, trail) =
                walk::plan(self.setting, round + 2, state.clone(), &mut self.run.cloud, &[]);
            self.push(StepKind::Replan, trail, Some(planned.plan), None);
        }
        Some(state)
    }

    fn push(&mut self, kind: StepKind, mut trail: Trail, plan: Option<Rc<Plan>>, applied: Option<Applied>) {
        let mut step = Step::new(self.index, self.setting.revision, kind, self.setting.graph.clone());
        (step.plan, step.applied) = (plan, applied);
        step.diagnostics = trail.problems.iter().map(Problem::to_diagnostic).collect();
        trail.legacy.text = text::step(&step, &trail);
        trail.assumptions.retain(|new| self.said.insert((new.kind, new.subject.clone())));
        (step.assumptions, step.data) = (trail.assumptions, trail.data);
        if let Some(scope) = trail.scope {
            step.keep_values(scope.node_values());
            trail.legacy.values = Some(Rc::new(scope));
        }
        step.legacy = Some(trail.legacy);
        self.run.steps.push(step);
    }
}
