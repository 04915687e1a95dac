use serde::{Deserialize, Serialize};

use crate::report::{SetRef, SetStepKind, StepKind};

/// The part of a run that is on screen. Links store this shape, so fields may be added but never
/// renamed. Where an option is empty, or the run has no such thing, the page chooses.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Viewpoint {
    /// An index into the scenario's revisions.
    pub revision: usize,
    /// The step of the pipeline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<StepKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<Tab>,
    /// Changed elements of sets show as removed and added, as Terraform prints them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub as_terraform: bool,
    /// The set in the stepper, at any depth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<SetRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_step: Option<SetStepKind>,
    /// The address of the declaration that the graph is narrowed to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tab {
    Changes,
    Output,
    Sets,
    Graph,
    Versions,
}
