//! One pass over the graph: to validate, to plan or to apply. A node that fails stops those that
//! need it, and no others.

mod apply;
mod change;
mod conditions;
mod data;
mod imports;
pub(crate) mod limits;
mod orphans;
mod plan;
mod refactoring;
mod refresh;
mod repetition;
mod resource;
mod triggers;
mod unprobed;
mod validate;
mod values;

use std::collections::BTreeMap;
use std::rc::Rc;

use planscope_eval::{Environment, Evaluator, Phase, Remark};
use planscope_provider::{Cloud, Configured, Problem};
use planscope_scenario::{Assumption, AssumptionKind, Files, Revision, Scenario};
use planscope_syntax::{Diagnostic, Expr, Span};
use planscope_value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

pub use apply::apply;
pub use plan::plan;
pub use validate::validate;

use crate::form::{Form, decode};
use crate::frames::{Frames, Place};
use crate::graph::{Graph, NodeId, NodeKind, ProviderNode};
use crate::scope::FrameScope;
use crate::{
    AddressPattern, CheckInstance, CheckSubject, DataRead, InstanceAddress, ModuleAddress, ObjectKey,
    ResourceChange, State, UnknownBlock, UnknownRepetition,
};

/// What the walks of one revision share.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub scenario: &'a Scenario,
    pub revision: &'a Revision,
    pub files: &'a dyn Files,
    pub graph: &'a Graph,
}

/// What a walk leaves behind besides its plan or its new state.
pub struct Trail {
    pub diagnostics: Vec<Diagnostic>,
    pub assumptions: Vec<Assumption>,
    pub data: Vec<DataRead>,
    pub remarks: Vec<Remark>,
    pub frames: Frames,
    pub providers: FxHashMap<NodeId, Configured>,
}

struct Walk<'a> {
    scenario: &'a Scenario,
    revision: &'a Revision,
    files: &'a dyn Files,
    graph: &'a Graph,
    environment: Environment<'a>,
    cloud: &'a mut Cloud,
    trail: Trail,
    /// The node being evaluated.
    node: Option<NodeId>,
    /// For each node, whether it has run without an error.
    done: Vec<bool>,
    errors: usize,
    reported: FxHashSet<Diagnostic>,
    usage: limits::Usage,
    /// The addresses of the resources behind each list of needs, which many resources share.
    dependencies: FxHashMap<&'a [NodeId], Rc<[String]>>,
    targets: Vec<AddressPattern>,
    /// Refreshed by a plan, changed by an apply.
    state: State,
    checks: BTreeMap<(ModuleAddress, CheckSubject), Vec<CheckInstance>>,
    planning: Planning,
    applying: Option<apply::Applying<'a>>,
}

/// What a plan collects on its way.
#[derive(Default)]
struct Planning {
    replace: Vec<InstanceAddress>,
    /// The earlier address of each instance that moved.
    previous: BTreeMap<InstanceAddress, InstanceAddress>,
    changes: BTreeMap<ObjectKey, ResourceChange>,
    drift: Vec<ResourceChange>,
    /// For each resource, the instances of its module in which it has changes.
    pending: FxHashMap<NodeId, FxHashSet<ModuleAddress>>,
    /// The objects that the configuration accounts for.
    claimed: FxHashSet<InstanceAddress>,
    unknown_repetitions: Vec<UnknownRepetition>,
}

impl<'a> Walk<'a> {
    fn new(setting: Setting<'a>, phase: Phase, round: u32, state: State, cloud: &'a mut Cloud) -> Self {
        let Setting { scenario, revision, files, graph } = setting;
        let providers = FxHashMap::default();
        Self {
            scenario,
            revision,
            graph,
            files,
            environment: Environment::new(revision.terraform, files, phase, round),
            cloud,
            trail: Trail {
                diagnostics: vec![],
                assumptions: vec![],
                data: vec![],
                remarks: vec![],
                frames: Frames::new(),
                providers,
            },
            node: None,
            done: vec![false; graph.nodes.len()],
            errors: 0,
            reported: FxHashSet::default(),
            usage: limits::Usage::default(),
            dependencies: FxHashMap::default(),
            targets: vec![],
            state,
            checks: BTreeMap::new(),
            planning: Planning::default(),
            applying: None,
        }
    }

    fn phase(&self) -> Phase {
        self.environment.phase
    }

    /// Runs the nodes that are `selected`.
    fn run(&mut self, selected: &[bool]) {
        let graph = self.graph;
        for &id in &graph.order {
            let node = &graph.nodes[id];
            if !selected[id] || !node.needs.iter().all(|need| self.done[*need]) {
                continue;
            }
            let errors = self.errors;
            self.node = Some(id);
            self.check_depends_on(&node.kind, node.module);
            for frame in self.trail.frames.of_module(node.module) {
                if !self.is_refused() {
                    self.visit(id, &Place::new(frame));
                }
            }
            if self.is_refused() {
                break;
            }
            self.done[id] = self.errors == errors;
        }
        self.node = None;
        for (span, why) in self.environment.take_approximations() {
            self.assume(AssumptionKind::NotModelled, graph.config.sources.snippet(span), why, Some(span));
        }
    }

    fn visit(&mut self, id: NodeId, place: &Place) {
        let value = match &self.graph.nodes[id].kind {
            NodeKind::Variable(variable, argument) => self.variable(place, variable, argument.as_ref()),
            NodeKind::Validation(variable, argument) => {
                return self.validate_variable(place, variable, argument.as_ref());
            }
            NodeKind::Local(local) => self.local(id, place, local),
            NodeKind::Output(output) => self.output(place, output),
            NodeKind::Expand(call) => return self.expand_module(id, place, call),
            NodeKind::Close(call) => Some(self.scope(place).whole_module(call)),
            NodeKind::Provider(provider) => return self.configure_provider(id, place, provider),
            NodeKind::Resource(resource) => self.resource(id, place, resource),
            NodeKind::Check(check) => return self.check_block(place, check),
        };
        self.trail.frames[place.frame].values.extend(value.map(|value| (id, value)));
    }

    fn configure_provider(&mut self, id: NodeId, place: &Place, node: &ProviderNode) {
        let mut config = Value::NULL;
        // Validation leaves an empty configuration alone, since another module might complete it.
        if let Some(form) = node.form.as_ref().filter(|_| node.is_written || self.phase() != Phase::Validate)
        {
            let first = self.trail.diagnostics.len();
            let Some((value, _)) = self.decode(place, form) else {
                if !node.is_written {
                    self.trail.diagnostics.truncate(first);
                    let detail = format!(
                        "{} has required settings, so it needs a `provider` block.",
                        node.address.source
                    );
                    self.report(Diagnostic::error("Invalid provider configuration", detail));
                }
                return;
            };
            config = value.unmarked_deep();
        }
        if self.phase() != Phase::Validate {
            self.trail.providers.insert(id, node.provider.configure(&config));
        }
    }

    fn scope<'s>(&'s self, place: &'s Place) -> FrameScope<'s> {
        let (graph, workspace) = (self.graph, self.revision.options.workspace.as_str());
        FrameScope {
            graph,
            frames: &self.trail.frames,
            place,
            environment: &self.environment,
            workspace,
            node: self.node,
        }
    }

    fn module_address(&self, place: &Place) -> &ModuleAddress {
        &self.trail.frames[place.frame].address
    }

    /// Here and throughout the walk, `None` means that an error has been reported.
    fn eval(&mut self, place: &Place, expr: &Expr) -> Option<Value> {
        let scope = self.scope(place);
        let mut evaluator = Evaluator::new(&self.environment, &scope);
        let value = evaluator.eval(expr);
        let diagnostics = evaluator.take_diagnostics();
        self.report_all(diagnostics).map(|()| value)
    }

    fn decode(&mut self, place: &Place, form: &Form) -> Option<(Value, Vec<UnknownBlock>)> {
        let scope = self.scope(place);
        let mut evaluator = Evaluator::new(&self.environment, &scope);
        let decoded = decode(form, &mut evaluator);
        let diagnostics = evaluator.take_diagnostics();
        self.report_all(decoded.diagnostics.into_iter().chain(diagnostics))?;
        Some((decoded.value, decoded.unknown_blocks))
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        // A block's instances often share a mistake, and each is given once.
        if !self.usage.is_silenced && self.reported.insert(diagnostic.clone()) {
            let is_error = diagnostic.is_error();
            self.trail.diagnostics.push(diagnostic);
            self.spend(limits::Limit::Errors, is_error.into(), None);
        }
    }

    fn report_all(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Option<()> {
        let errors = self.errors;
        diagnostics.into_iter().for_each(|diagnostic| self.report(diagnostic));
        (self.errors == errors).then_some(())
    }

    fn fail<T>(&mut self, summary: impl Into<String>, detail: impl Into<String>, span: Span) -> Option<T> {
        self.report(Diagnostic::error(summary, detail).at(span));
        None
    }

    /// Reports a provider's problems, each at its place in the form.
    fn report_problems(
        &mut self,
        address: &InstanceAddress,
        form: Option<&Form>,
        problems: impl IntoIterator<Item = Problem>,
    ) -> Option<()> {
        self.report_all(problems.into_iter().map(|Problem { severity, summary, detail, path }| {
            let span = form.map(|form| form.locate(&path));
            Diagnostic { severity, summary, detail, span, address: Some(address.to_string()) }
        }))
    }

    fn assume(
        &mut self,
        kind: AssumptionKind,
        subject: impl std::fmt::Display,
        message: String,
        span: Option<Span>,
    ) {
        let range = span.map(|span| self.graph.config.sources.range(span));
        self.trail.assumptions.push(Assumption { kind, subject: subject.to_string(), message, range });
    }

    fn finish(self) -> Trail {
        Trail { remarks: self.environment.take_remarks(), ..self.trail }
    }
}
