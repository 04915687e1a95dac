//! What comes out of a run, ready to draw. A sensitive value appears only in [`Response::State`].

mod assistance;
mod change;
mod comparison;
mod editor;
mod finding;
mod graph;
mod paste;
mod protocol;
mod reproduction;
mod set_trace;
mod timeline;

pub use assistance::{Assist, Assistance, Evaluated, Filled, Fix, Patch, Stub};
pub use change::{
    ChangeAction, ChangeNode, NodeKind, Reading, ResourceDiff, SchemaFacts, Shown, ShownKind, Source,
};
pub use comparison::{
    Column, Comparison, Difference, ElementHash, HashNote, HashPart, InnerHash, Joint, Leaf, Row, SetElement,
};
pub use editor::{Completion, CompletionKind, Completions, Cursor, Fact, Hover};
pub use finding::{Chain, Finding, FindingKind, FindingLevel};
pub use graph::{DependencyGraph, Flow, GraphEdge, GraphNode, GraphQuery};
pub use paste::{
    BugReport, Excerpt, Explanation, Failure, Likelihood, LikelyCause, PasteProduct, PastedPlan, PlanVerdict,
    ReadPaste,
};
pub use protocol::{Envelope, PackFile, Request, Response};
pub use reproduction::{Reproduction, Symptom};
pub use set_trace::{OuterSet, Recipe, SetLink, SetRef, SetStep, SetStepKind, SetTrace, Verdict, Weight};
pub use timeline::{
    Choice, Contrast, ContrastStep, Offer, Outcome, OutcomeKind, Reach, Side, Stretch, Timeline, Track,
};

use serde::{Deserialize, Serialize};

use crate::{Assumption, Diagnostic, Version};

/// The result of running a [`Scenario`](crate::Scenario).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The steps that ran, in order.
    pub steps: Vec<Step>,
    /// Ranked: the one that matters most comes first.
    pub findings: Vec<Finding>,
    pub providers: Vec<ProviderChoice>,
    pub variables: Vec<RootVariable>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    /// An index into the scenario's revisions. The step's ranges point into that revision's files.
    pub revision: usize,
    pub kind: StepKind,
    /// Such as `plan` or `edit-apply`.
    pub name: String,
    pub status: Status,
    /// What Terraform would print, without colour.
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
    /// What this step is the first of its revision to rest on.
    pub assumptions: Vec<Assumption>,
    pub counts: Counts,
    /// For a plan, what would change. For an apply, what was done.
    pub changes: Vec<ResourceDiff>,
    /// What the refresh found changed outside Terraform.
    pub drift: Vec<ResourceDiff>,
    pub outputs: Vec<ChangeNode>,
    /// The outermost sets that hold something. An apply lists those of its plan.
    pub sets: Vec<SetLink>,
    pub data: Vec<DataValue>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StepKind {
    #[default]
    Validate,
    Plan,
    Apply,
    Replan,
}

impl StepKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Validate => "Validate",
            Self::Plan => "Plan",
            Self::Apply => "Apply",
            Self::Replan => "Plan again",
        }
    }
}

/// A plan ends as `Changes`, `Empty` or `Error`; any other step as `Ok` or `Error`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Ok,
    Error,
    Changes,
    Empty,
}

/// The numbers in Terraform's last line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub import: usize,
    pub add: usize,
    pub change: usize,
    pub destroy: usize,
}

/// What a data source returned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DataValue {
    /// The key to use in [`Scenario::data`](crate::Scenario::data).
    pub address: String,
    /// Such as `aws_region`.
    pub data_type: String,
    /// The JSON text of an object, without its sensitive attributes.
    pub json: String,
    pub source: DataSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DataSource {
    /// Worked out as the real provider does.
    Computed,
    /// Made up by Planscope.
    StandIn,
    /// Taken from the scenario.
    Given,
}

/// A provider that one revision uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProviderChoice {
    pub revision: usize,
    /// The key to use in [`Revision::providers`](crate::Revision::providers), such as `aws`.
    pub name: String,
    /// The version of the pack in use, if there is one.
    pub version: Option<Version>,
    /// The versions that have a pack, newest first.
    pub available: Vec<Version>,
    /// How many of the pack's resource types the probe reached, and how many there are.
    pub coverage: Option<(usize, usize)>,
}

/// A variable that one revision's root module declares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RootVariable {
    pub revision: usize,
    pub name: String,
    /// The type constraint as written, such as `list(string)`.
    pub type_name: String,
    pub default: Option<Shown>,
    pub description: Option<String>,
    pub sensitive: bool,
}
