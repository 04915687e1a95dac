//! One pass over the graph. A node that fails stops the nodes that need it, and no others.

mod apply;
mod data;
mod limits;
mod plan;
mod refresh;
mod resource;
mod validate;
mod values;

use std::rc::Rc;

use planscope_core::graph::{Graph, NodeId, NodeKind};
use planscope_core::legacy::{LegacyStep, SortedSplat};
use planscope_core::{AddressPattern, DataRead, State};
use planscope_eval::Environment;
use planscope_provider::schema::ResourceSchema;
use planscope_provider::{Cloud, Configured};
use planscope_scenario::{Assumption, AssumptionKind, Files, Revision, Scenario};
use planscope_syntax::Span;
use planscope_value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::{Braces, Program, Raw};
use crate::problem::{Origin, Problem};
use crate::providers;
use crate::scope::{self, Place, Scope, Stage};
use crate::text::Event;
pub use apply::apply;
pub use plan::plan;
use resource::Site;
pub use validate::validate;
pub use values::provider_block;

/// What all the walks of one revision share.
pub struct Setting<'a> {
    pub scenario: &'a Scenario,
    pub revision: &'a Revision,
    pub files: &'a dyn Files,
    pub program: Rc<Program>,
    pub graph: Rc<Graph>,
    /// Of each resource whose provider has one.
    schemas: FxHashMap<NodeId, Rc<ResourceSchema>>,
    targets: Vec<AddressPattern>,
}

/// What a walk leaves behind, besides its result.
#[derive(Default)]
pub struct Trail {
    pub problems: Vec<Problem>,
    pub events: Vec<Event>,
    pub assumptions: Vec<Assumption>,
    pub data: Vec<DataRead>,
    pub legacy: LegacyStep,
    pub scope: Option<Scope>,
}

struct Walk<'a> {
    setting: &'a Setting<'a>,
    environment: Environment<'a>,
    cloud: &'a mut Cloud,
    scope: Scope,
    state: State,
    providers: FxHashMap<NodeId, Configured>,
    trail: Trail,
    usage: limits::Usage,
    /// Of each resource that has been stored.
    dependencies: FxHashMap<NodeId, Rc<[String]>>,
    /// The splats that the trail has already.
    noted: FxHashSet<(String, Span)>,
}

impl<'a> Setting<'a> {
    pub fn new(
        scenario: &'a Scenario,
        revision: &'a Revision,
        files: &'a dyn Files,
        program: Rc<Program>,
        graph: Rc<Graph>,
    ) -> Self {
        let schema = |id| {
            let (schema, _) =
                graph.resource(id).filter(|resource| !resource.is_schemaless)?.typed.as_ref()?;
            Some((id, providers::as_sdk(schema)))
        };
        let schemas = (0..graph.nodes.len()).filter_map(schema).collect();
        let targets =
            revision.options.target.iter().filter_map(|target| AddressPattern::parse(target).ok()).collect();
        Self { scenario, revision, files, program, graph, schemas, targets }
    }
}

impl<'a> Walk<'a> {
    fn new(setting: &'a Setting<'a>, during: Stage, round: u32, state: State, cloud: &'a mut Cloud) -> Self {
        let scope = Scope {
            graph: setting.graph.clone(),
            terraform: setting.revision.terraform,
            stage: during,
            workspace: setting.revision.options.workspace.clone(),
            values: FxHashMap::default(),
            resources: FxHashMap::default(),
            sorted_splats: std::cell::RefCell::default(),
        };
        let environment = scope::environment(setting.files, round);
        let (providers, trail, usage, dependencies, noted) = Default::default();
        Self { setting, environment, cloud, scope, state, providers, trail, usage, dependencies, noted }
    }

    fn visit(&mut self, mut resource: impl FnMut(&mut Self, Site<'a>) -> Option<()>) {
        let setting = self.setting;
        let targets = if self.scope.stage == Stage::Validate { &[][..] } else { &setting.targets };
        let selected = setting.graph.selected_by(targets);
        let mut failed = vec![false; selected.len()];
        for &id in &setting.graph.order {
            let node = &setting.graph.nodes[id];
            failed[id] = node.needs.iter().any(|need| failed[*need])
                || match &node.kind {
                    NodeKind::Provider(provider) => self.provider(id, provider),
                    _ if !selected[id] => Some(()),
                    NodeKind::Variable(variable, _) => self.variable(id, &variable.name),
                    NodeKind::Local(local) => self.local(id, &local.name),
                    NodeKind::Output(output) => self.output(id, &output.name),
                    NodeKind::Resource(node) => resource(self, Site::new(setting, id, node)),
                    _ => Some(()),
                }
                .is_none();
        }
    }

    /// `reader` names what is being evaluated.
    fn evaluate(
        &mut self,
        raw: &Raw,
        braces: Braces,
        place: Place,
        reader: &dyn std::fmt::Display,
    ) -> Result<Value, Problem> {
        self.usage.check()?;
        let value = self.scope.evaluate(raw, braces, place, &self.environment);
        for (reference, order) in self.scope.sorted_splats.take() {
            let reader = reader.to_string();
            if self.noted.insert((reader.clone(), reference.span)) {
                let splat =
                    SortedSplat { reader, splat: reference.name.to_string(), span: reference.span, order };
                self.trail.legacy.sorted_splats.push(splat);
            }
        }
        if let Err(message) = self.environment.work(0) {
            self.usage.refuse(message, raw.span);
        }
        self.usage.add_value(value.as_ref().unwrap_or(&Value::NULL), raw.span)?;
        value
    }

    fn fail<T>(&mut self, problem: Problem, origin: Origin) -> Option<T> {
        self.trail.problems.push(problem.raised_by(origin));
        None
    }

    fn has_errors(&self) -> bool {
        self.usage.refusal.is_some() || self.trail.problems.iter().any(Problem::is_error)
    }

    fn assume(&mut self, kind: AssumptionKind, subject: &dyn std::fmt::Display, message: &str, span: Span) {
        let range = Some(self.setting.graph.config.sources.range(span));
        self.trail.assumptions.push(Assumption {
            kind,
            subject: subject.to_string(),
            message: message.to_owned(),
            range,
        });
    }

    fn finish(self) -> (State, Trail) {
        let mut trail = Trail { scope: Some(self.scope), ..self.trail };
        if let Some(refusal) = self.usage.refusal {
            trail.problems = vec![refusal];
        }
        (self.state, trail)
    }
}
