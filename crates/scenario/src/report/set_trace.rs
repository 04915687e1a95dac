//! The life of one set through a plan and its apply. In every sentence, code stands between backticks.

use serde::{Deserialize, Serialize};

use super::Comparison;
use crate::Range;

/// Names one set of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SetRef {
    /// An index into the report's steps: the plan that holds the set.
    pub step: usize,
    pub address: String,
    /// Such as `ingress` or `origin[1].custom_header`. An index into a set names one element in every step.
    pub path: String,
}

/// A set that can be opened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetLink {
    pub set: SetRef,
    /// How many elements it has; none if it is unknown.
    pub length: Option<usize>,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[default]
    Unchanged,
    Changed,
    /// Terraform's check during apply accepts it.
    Consistent,
    /// Terraform's check during apply refuses it.
    Inconsistent,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SetTrace {
    pub set: SetRef,
    /// The sets around this one, the outermost first.
    pub trail: Vec<OuterSet>,
    pub recipe: Recipe,
    /// Only those that ran, in order.
    pub steps: Vec<SetStep>,
    /// The step to show first: where it went wrong, or else the plan.
    pub focus: SetStepKind,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OuterSet {
    pub set: SetRef,
    /// Of the element that the way leads through.
    pub letter: String,
    pub label: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Recipe {
    /// The codes are the real provider's.
    Real,
    /// The provider's recipe is not known, so the codes are only illustrations.
    Assumed,
    /// The provider compares whole values, and no element has a code.
    #[default]
    NotHashed,
}

impl Recipe {
    /// How far the codes can be trusted.
    pub fn words(self) -> &'static str {
        match self {
            Self::Real => "These are the strings and codes of the real provider.",
            Self::Assumed => {
                "The provider's own recipe for this set is not known. These strings and codes show the \
                 principle, and the real ones may differ."
            }
            Self::NotHashed => "This provider gives elements no codes.",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SetStep {
    pub kind: SetStepKind,
    pub weight: Weight,
    /// What happened to this user's elements here.
    pub sentence: String,
    /// What happens at this step to any set.
    pub rule: String,
    /// The source of what the sentence is about.
    pub range: Option<Range>,
    pub elements: Comparison,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weight {
    /// Nothing happened, so the step may be folded away.
    Quiet,
    #[default]
    Plain,
    /// What happened here leads to the failure, or loses an element.
    Cause,
    Failure,
}

/// The steps of a trace, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SetStepKind {
    #[default]
    Configuration,
    State,
    Refresh,
    Proposal,
    Hashing,
    Diff,
    Plan,
    /// From here on, the steps are those of the apply.
    Reload,
    Resolution,
    Rehashing,
    FinalPlan,
    Check,
    Result,
}

impl SetStepKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Configuration => "Configuration",
            Self::State => "State",
            Self::Refresh => "Refresh",
            Self::Proposal => "Proposal",
            Self::Hashing => "Hashing",
            Self::Diff => "Diff",
            Self::Plan => "Plan",
            Self::Reload => "Reload",
            Self::Resolution => "Unknowns",
            Self::Rehashing => "Rehashing",
            Self::FinalPlan => "Final plan",
            Self::Check => "Check",
            Self::Result => "Result",
        }
    }

    pub fn is_during_apply(self) -> bool {
        self >= Self::Reload
    }
}
