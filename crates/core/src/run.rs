//! What each step of a scenario produced.

use std::rc::Rc;

use planscope_eval::{Environment, Evaluator, Phase};
use planscope_provider::Cloud;
use planscope_scenario::report::{ProviderChoice, Status, StepKind};
use planscope_scenario::{Assumption, PlanOptions, Revision, Terraform};
use planscope_syntax::{Diagnostic, Expr};
use planscope_value::Value;

use crate::config::{Config, ModuleId};
use crate::frames::{Frames, Place};
use crate::graph::Graph;
use crate::scope::FrameScope;
use crate::{Applied, DataRead, ModuleAddress, Plan};

#[derive(Default)]
pub struct Run {
    pub steps: Vec<Step>,
    pub providers: Vec<ProviderChoice>,
    /// The simulated remote objects at the end.
    pub cloud: Cloud,
}

pub struct Step {
    /// An index into the scenario's revisions.
    pub revision: usize,
    pub kind: StepKind,
    pub terraform: Terraform,
    pub options: PlanOptions,
    /// Its `sources` resolve every span of this step.
    pub config: Rc<Config>,
    pub diagnostics: Vec<Diagnostic>,
    /// What this step is the first of its revision to rest on.
    pub assumptions: Vec<Assumption>,
    /// The plan that was made, or for an apply, the one that it carried out.
    pub plan: Option<Rc<Plan>>,
    pub applied: Option<Applied>,
    pub data: Vec<DataRead>,
    /// What was evaluated, if anything was.
    pub(crate) values: Option<(Rc<Graph>, Frames)>,
}

impl Step {
    /// The value of an expression at the end of this step, in each instance of a module where it has
    /// one. File functions see no files.
    pub fn evaluate(&self, module: ModuleId, expr: &Expr) -> Vec<(ModuleAddress, Value)> {
        let Some((graph, frames)) = &self.values else { return vec![] };
        let phase = match self.kind {
            StepKind::Validate => Phase::Validate,
            StepKind::Plan | StepKind::Replan => Phase::Plan,
            StepKind::Apply => Phase::Apply,
        };
        let no_files = Revision::default();
        let environment = Environment::new(self.terraform, &no_files, phase, 0);
        let in_frame = |frame| {
            let (place, workspace) = (&Place::new(frame), &self.options.workspace);
            let scope = FrameScope { graph, frames, place, environment: &environment, workspace, node: None };
            let mut evaluator = Evaluator::new(&environment, &scope);
            let value = evaluator.eval(expr);
            evaluator.take_diagnostics().is_empty().then(|| (frames[frame].address.clone(), value))
        };
        frames.of_module(module).into_iter().filter_map(in_frame).collect()
    }

    pub fn status(&self) -> Status {
        match (self.kind, &self.plan) {
            _ if self.diagnostics.iter().any(Diagnostic::is_error) => Status::Error,
            (StepKind::Plan | StepKind::Replan, Some(plan)) if plan.has_changes() => Status::Changes,
            (StepKind::Plan | StepKind::Replan, _) => Status::Empty,
            (StepKind::Validate | StepKind::Apply, _) => Status::Ok,
        }
    }

    /// Such as `plan`, `edit-plan` or `edit2-plan`.
    pub fn name(&self) -> String {
        let kind = match self.kind {
            StepKind::Validate => "validate",
            StepKind::Plan => "plan",
            StepKind::Apply => "apply",
            StepKind::Replan => "replan",
        };
        match self.revision {
            0 => kind.to_owned(),
            1 => format!("edit-{kind}"),
            later => format!("edit{later}-{kind}"),
        }
    }
}
