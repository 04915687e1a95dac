//! Planscope's own explanations, kept apart from what Terraform prints.

use serde::{Deserialize, Serialize};

use super::{SetRef, Source};

/// What happened, why, and what to do. In every text, code stands between backticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub level: FindingLevel,
    /// An index into the report's steps: the step where it shows.
    pub step: usize,
    /// The resource instance or block that it is about.
    pub address: String,
    /// What happened, in one line.
    pub title: String,
    /// Why, from the first cause to the effect.
    pub why: Vec<String>,
    /// What to do, best first.
    pub advice: Vec<String>,
    /// The places involved, the one to look at first.
    pub sources: Vec<Source>,
    pub set: Option<SetRef>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingLevel {
    /// A step fails.
    Error,
    /// Terraform succeeds, but does not do what the configuration says.
    Warning,
    /// Confusing, but harmless.
    Note,
}

/// In order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    UnknownInstances,
    SetGrew,
    ElementDoesNotCorrelate,
    NewMapElement,
    /// Any other disagreement between the plan and the plan made during apply.
    InconsistentPlan,
    ElementsMerge,
    DiffReturns,
    InvalidPlanTolerated,
    UntouchedElements,
}
