//! The life of one set through a plan and its apply. In every sentence, code stands between backticks.

use serde::{Deserialize, Serialize};

use super::Shown;
use crate::Range;

/// Names one set of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SetRef {
    /// An index into the report's steps: the plan that holds the set.
    pub step: usize,
    pub address: String,
    /// Such as `ingress` or `origin[1].custom_header`. An index into a set is a [`SetElement::thread`].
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
    /// The set that holds this one.
    pub parent: Option<SetRef>,
    pub recipe: Recipe,
    /// One sentence on how elements get their codes, and how far those can be trusted.
    pub recipe_note: String,
    /// Only the stages that ran, in order.
    pub stages: Vec<SetStage>,
    /// The stage to show first: where it went wrong, or else the plan.
    pub focus: usize,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SetStage {
    pub kind: StageKind,
    /// A column heading, such as `Planned`.
    pub title: String,
    /// What happened to this user's elements here.
    pub sentence: String,
    /// Nothing happened, so the stage may be folded away.
    pub quiet: bool,
    /// Stands in place of the elements when the set is null, unknown or sensitive as a whole.
    pub whole: Option<Shown>,
    pub elements: Vec<SetElement>,
    /// How these elements relate to those of an earlier stage.
    pub pairing: Option<Pairing>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StageKind {
    #[default]
    Configuration,
    /// The state before a refresh that changed the set.
    Stored,
    /// The state, after any refresh.
    Prior,
    Proposed,
    Planned,
    /// The configuration again, with the values that the apply made known.
    FinalConfiguration,
    /// The plan made again during apply, which Terraform checks against the first.
    FinalPlan,
    Applied,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SetElement {
    /// The same number marks the same element, or our best guess at it, in every stage.
    pub thread: usize,
    /// The few fields that tell it from the others, such as `from_port = 443`.
    pub label: String,
    pub leaves: Vec<Leaf>,
    pub hash: Option<ElementHash>,
    /// The element of this stage that has the same code, and that the provider keeps instead.
    pub merged_into: Option<usize>,
    /// The block or argument that wrote it.
    pub range: Option<Range>,
    /// The sets directly inside it.
    pub sets: Vec<SetLink>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Leaf {
    /// From the element down, such as `custom_origin_config[0].http_port`; empty in a set of strings.
    pub path: String,
    pub value: Shown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ElementHash {
    /// Joined, their texts are the string that is hashed.
    pub parts: Vec<HashPart>,
    /// The CRC-32 code as it keys the element, with `~` before it if the element holds an unknown.
    /// None if it was made from a sensitive value.
    pub code: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HashPart {
    pub text: String,
    /// The field that it came from; empty for punctuation.
    pub field: String,
    /// What is surprising about it, such as `stands in for an unknown`.
    pub note: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    /// An index into the trace's stages: the left-hand column.
    pub from: usize,
    pub verdict: Verdict,
    /// Every element of both stages is in at least one pair.
    pub pairs: Vec<Pair>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// An index into the elements of the earlier stage.
    pub from: Option<usize>,
    /// An index into the elements of this stage.
    pub to: Option<usize>,
    pub kind: PairKind,
    pub differences: Vec<Difference>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PairKind {
    /// Terraform takes the two for the same element.
    #[default]
    Matched,
    /// Terraform sees two unrelated elements; they are only Planscope's nearest match.
    Nearest,
    /// One side has no counterpart.
    Alone,
}

/// A leaf that differs between two elements. A side that lacks it has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub path: String,
    pub from: Option<Shown>,
    pub to: Option<Shown>,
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
