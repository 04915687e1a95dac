//! Evaluating expressions after a step has ended, in the scope that the step left.

use ecow::EcoString;
use planscope_eval::{Environment, Evaluator, Phase};
use planscope_scenario::report::StepKind;
use planscope_scenario::{Files, Revision};
use planscope_syntax::{Diagnostic, Expr};
use planscope_value::Value;

use crate::config::{Module, ModuleId, Repetition};
use crate::frames::{Frames, Place};
use crate::graph::{Graph, NodeId};
use crate::scope::FrameScope;
use crate::{InstanceKey, ModuleAddress, Step};

/// One instance of a module, and what `count`, `each` and loop names mean at some place in it.
#[derive(Clone)]
pub struct Site<'a> {
    pub step: &'a Step,
    pub graph: &'a Graph,
    frames: &'a Frames,
    place: Place,
    bindings: Vec<(EcoString, Value)>,
}

impl Step {
    /// One for each instance of the module that this step reached.
    pub fn sites(&self, module: ModuleId) -> Vec<Site<'_>> {
        let Some(frames) = &self.frames else { return vec![] };
        let site = |frame| Site {
            step: self,
            graph: &self.graph,
            frames,
            place: Place::new(frame),
            bindings: vec![],
        };
        frames.of_module(module).into_iter().map(site).collect()
    }

    pub fn site(&self, address: &ModuleAddress) -> Option<Site<'_>> {
        let frames = self.frames.as_ref()?;
        let place = Place::new(frames.id_at(address)?);
        Some(Site { step: self, graph: &self.graph, frames, place, bindings: vec![] })
    }

    /// The value of an expression at the end of this step, in each instance of a module where it has one.
    pub fn evaluate(&self, module: ModuleId, expr: &Expr) -> Vec<(ModuleAddress, Value)> {
        self.sites(module)
            .iter()
            .filter_map(|site| Some((site.address().clone(), site.value(expr)?)))
            .collect()
    }
}

impl<'a> Site<'a> {
    pub fn address(&self) -> &'a ModuleAddress {
        &self.frames[self.place.frame].address
    }

    pub fn module_id(&self) -> ModuleId {
        self.frames[self.place.frame].module
    }

    pub fn module(&self) -> &'a Module {
        &self.graph.config.modules[self.module_id()].module
    }

    /// The value of a variable, local, output or whole resource.
    pub fn value_of(&self, node: NodeId) -> Option<&'a Value> {
        self.frames[self.place.frame].values.get(&node)
    }

    /// The instance keys of a resource or module call, if they were known.
    pub fn keys_of(&self, node: NodeId) -> &'a [InstanceKey] {
        self.frames[self.place.frame].keys.get(&node).map_or(&[], Vec::as_slice)
    }

    /// Where the arguments of this module's call are evaluated.
    pub fn caller(&self) -> Option<Self> {
        Some(Self { place: self.frames[self.place.frame].caller.clone()?, bindings: vec![], ..*self })
    }

    /// Inside one instance of a block of this module.
    pub fn instance(&self, repetition: &Repetition, key: &InstanceKey) -> Self {
        let mut site = self.clone();
        match repetition {
            Repetition::Single => {}
            Repetition::Count(_) => {
                site.place.count_index = Some(key.to_value().unwrap_or_else(Value::dynamic));
            }
            Repetition::ForEach(expr) => {
                let (key, all) = (key.to_value().unwrap_or_else(Value::dynamic), self.value(expr));
                let value = key.as_str().and_then(|name| all.as_ref()?.get(name)).unwrap_or(&key).clone();
                site.place.each = Some((key, value));
            }
        }
        site
    }

    /// With a loop's name bound.
    pub fn with(mut self, name: EcoString, value: Value) -> Self {
        self.bindings.push((name, value));
        self
    }

    /// `None` after an error. File functions see no files.
    pub fn value(&self, expr: &Expr) -> Option<Value> {
        self.evaluate(expr, &Revision::default()).ok()
    }

    pub fn evaluate(&self, expr: &Expr, files: &dyn Files) -> Result<Value, Vec<Diagnostic>> {
        let phase = match self.step.kind {
            StepKind::Validate => Phase::Validate,
            StepKind::Plan | StepKind::Replan => Phase::Plan,
            StepKind::Apply => Phase::Apply,
        };
        let environment = &Environment::new(self.step.terraform, files, phase, 0);
        let (graph, frames, workspace) = (self.graph, self.frames, &self.step.options.workspace);
        let scope = FrameScope { graph, frames, place: &self.place, environment, workspace, node: None };
        let mut evaluator = Evaluator::new(environment, &scope);
        for (name, value) in &self.bindings {
            evaluator.bind(name.clone(), value.clone());
        }
        let value = evaluator.eval(expr);
        let errors = evaluator.take_diagnostics();
        if errors.is_empty() { Ok(value) } else { Err(errors) }
    }
}
