//! One resource instance through one plan and its apply.

use planscope_core::{Action, FinalPlan, Operation, ResourceChange, Run, Stages, UnknownBlock};
use planscope_scenario::report::{SetRef, StepKind};
use planscope_value::Value;

use crate::Viewer;

/// A point at which the run kept the instance's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Config,
    Proposed,
    Planned,
    Prior,
    /// The prior state before the refresh.
    Stored,
    /// The next four are the same for the plan made again during apply.
    FinalConfig,
    FinalProposed,
    FinalPlanned,
    FinalPrior,
    Applied,
}

impl Moment {
    /// In the order in which elements are followed: each moment resembles one shortly before it.
    pub const ALL: [Self; 10] = [
        Self::Config,
        Self::Proposed,
        Self::Planned,
        Self::Prior,
        Self::Stored,
        Self::FinalConfig,
        Self::FinalProposed,
        Self::FinalPlanned,
        Self::FinalPrior,
        Self::Applied,
    ];
}

#[derive(Clone, Copy)]
pub struct History<'a> {
    /// Of the plan's step.
    pub viewer: Viewer<'a>,
    /// The index of the plan's step.
    pub step: usize,
    pub change: &'a ResourceChange,
    pub final_plan: Option<&'a FinalPlan>,
    applied: Option<&'a Value>,
}

impl<'a> History<'a> {
    /// One for each change of the plan at this step, in the plan's order.
    pub fn all(run: &'a Run, index: usize) -> Vec<Self> {
        let Some(step) = run.steps.get(index).filter(|step| step.kind != StepKind::Apply) else {
            return vec![];
        };
        let Some(plan) = step.plan.as_deref() else { return vec![] };
        let applied = run.steps.get(index + 1).and_then(|next| next.applied.as_ref());
        let history = |(position, change)| Self {
            viewer: Viewer { run, step },
            step: index,
            change,
            final_plan: applied.and_then(|applied| applied.final_plans.get(&position)),
            applied: None,
        };
        let mut histories: Vec<_> = plan.changes.iter().enumerate().map(history).collect();
        for Operation { change, action, after, .. } in applied.iter().flat_map(|applied| &applied.operations)
        {
            if matches!(action, Action::Create | Action::Update) {
                histories[*change].applied = Some(after);
            }
        }
        histories
    }

    /// None if the run never got there, or the object did not exist.
    pub fn value(self, moment: Moment) -> Option<&'a Value> {
        let last = self.final_plan.map(|plan| &*plan.stages);
        let value = match moment {
            Moment::Config => &self.stages()?.config,
            Moment::Proposed => &self.stages()?.proposed,
            Moment::Planned => &self.change.after,
            Moment::Prior => &self.change.before,
            Moment::Stored => &self.change.stored,
            Moment::FinalConfig => &last?.config,
            Moment::FinalProposed => &last?.proposed,
            Moment::FinalPlanned => &last?.planned,
            Moment::FinalPrior => &last?.prior,
            Moment::Applied => self.applied?,
        };
        (!value.is_null()).then_some(value)
    }

    pub fn stages(self) -> Option<&'a Stages> {
        self.change.stages.as_deref()
    }

    pub fn unknown_blocks(self) -> &'a [UnknownBlock] {
        self.stages().map_or(&[], |stages| &stages.unknown_blocks)
    }

    pub fn is_sdk(self) -> bool {
        self.change.schema.plugin == planscope_provider::schema::Plugin::Sdk
    }

    /// Terraform 0.11 or older.
    pub fn is_legacy(self) -> bool {
        self.viewer.step.legacy.is_some()
    }

    pub fn set_ref(self, path: String) -> SetRef {
        SetRef { step: self.step, address: self.change.address.to_string(), path }
    }
}
