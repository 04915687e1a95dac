//! Planscope's own explanations, kept apart from what Terraform prints. In every text, code stands
//! between backticks.

use serde::{Deserialize, Serialize};

use super::{SetRef, Source};
use crate::Range;

/// What happened, why, and what to do.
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
    /// The place to look at first.
    pub range: Option<Range>,
    /// A few sentences, from the first cause to the effect.
    pub why: Vec<Source>,
    /// Every step from the effect back to the first cause, where there are more than `why` tells.
    pub chain: Vec<Source>,
    /// What to do, best first.
    pub advice: Vec<String>,
    /// How many fixes there are to try with [`Assist::Fix`](super::Assist::Fix).
    pub remedies: usize,
    pub set: Option<SetRef>,
}

/// The answer to one "why", from the effect back to what started it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    pub question: String,
    pub links: Vec<Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingLevel {
    /// A step fails.
    Error,
    /// Terraform succeeds, but does not do what the configuration says.
    Warning,
    /// Confusing, but perhaps meant.
    Note,
}

/// In order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    Cycle,
    NewerLanguage,
    TextForBlock,
    SchemaErrors,
    UnknownInstances,
    SensitiveInstances,
    ListForInstances,
    NullCollection,
    NoShortCircuit,
    UnlikeResults,
    WrongForm,
    ClashesWithProvider,
    DestroyPrevented,
    DiffsDoNotMatch,
    SetGrew,
    ElementDoesNotCorrelate,
    NewMapElement,
    /// Any other disagreement between the plan and the plan made during apply.
    InconsistentPlan,

    SplatOrder,
    ProtectionGone,
    ImportReplaced,
    ListShifts,
    AddressChanged,
    NeedlessReplacement,
    ElementsMerge,
    DiffReturns,
    BlocksKept,
    AttributeDropped,
    NeverEqual,
    TurnedIntoStrings,
    IgnoredValueTaken,
    InvalidPlanTolerated,
    LongFraction,

    TriggeredByUpdate,
    CreatedFirst,
    ArgumentKept,
    UntouchedElements,
    ReorderedJson,
    DefaultsSkipped,
    SortedAsText,
    IndentKept,
}

impl FindingKind {
    pub fn level(self) -> FindingLevel {
        match self {
            _ if self < Self::SplatOrder => FindingLevel::Error,
            _ if self < Self::TriggeredByUpdate => FindingLevel::Warning,
            _ => FindingLevel::Note,
        }
    }
}
