//! What each step of a scenario produced.

use std::collections::BTreeSet;
use std::rc::Rc;

use planscope_eval::Remark;
use planscope_provider::Cloud;
use planscope_scenario::report::{ProviderChoice, Status, StepKind};
use planscope_scenario::{Assumption, PlanOptions, Revision, Terraform};
use planscope_syntax::Diagnostic;
use planscope_value::EcoString;

use crate::config::Config;
use crate::frames::Frames;
use crate::graph::Graph;
use crate::legacy::LegacyStep;
use crate::{Applied, DataRead, Plan};

#[derive(Default)]
pub struct Run {
    pub steps: Vec<Step>,
    pub providers: Vec<ProviderChoice>,
    /// The simulated remote objects at the end.
    pub cloud: Cloud,
    /// What the sensitive variables hold, for explanations to leave out.
    pub secrets: BTreeSet<EcoString>,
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
    pub remarks: Vec<Remark>,
    pub graph: Rc<Graph>,
    /// Set on Terraform 0.11 and older.
    pub legacy: Option<LegacyStep>,
    /// What was evaluated, if anything was.
    pub(crate) frames: Option<Frames>,
}

impl Step {
    /// A step that has done nothing yet.
    pub fn new(index: usize, revision: &Revision, kind: StepKind, graph: Rc<Graph>) -> Self {
        Self {
            revision: index,
            kind,
            terraform: revision.terraform,
            options: revision.options.clone(),
            config: graph.config.clone(),
            diagnostics: vec![],
            assumptions: vec![],
            plan: None,
            applied: None,
            data: vec![],
            remarks: vec![],
            graph,
            legacy: None,
            frames: None,
        }
    }

    /// The text of the state file that an apply left.
    pub fn state_file(&self) -> Option<String> {
        let state = &self.applied.as_ref()?.state;
        Some(match self.legacy.as_ref().and_then(|legacy| legacy.values.as_ref()) {
            Some(values) => values.state_file(state),
            None => state.to_json(self.terraform),
        })
    }

    pub fn status(&self) -> Status {
        match (self.kind, &self.plan) {
            _ if self.diagnostics.iter().any(Diagnostic::is_error) => Status::Error,
            (StepKind::Plan | StepKind::Replan, Some(plan)) if plan.has_changes(self.terraform) => {
                Status::Changes
            }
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
