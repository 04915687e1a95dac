//! What Planscope makes of output pasted from a real run. In every text, code stands between backticks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Comparison, Step, Symptom};
use crate::{Scenario, Terraform, Version};

/// What to make of a paste.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PasteProduct {
    Explanation,
    Markdown,
    /// What `planscope explain --json` prints.
    Json,
    /// A configuration and a state that give the plan in pasted plan JSON.
    Scenario,
    /// The attributes that an explanation left out: the [`PastedPlan::position`], whether it is drift, and the address.
    Change(usize, bool, String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Explanation {
    pub terraform: Option<Terraform>,
    /// By provider type.
    pub providers: BTreeMap<String, Version>,
    pub failures: Vec<Failure>,
    /// The headlines of errors that need no translation.
    pub other_errors: Vec<String>,
    pub plans: Vec<PastedPlan>,
    pub bug_report: Option<BugReport>,
}

impl Explanation {
    /// Such as `Terraform 1.5.7, aws 4.57.1`.
    pub fn versions(&self) -> String {
        let providers = self.providers.iter().map(|(name, version)| format!("{name} {version}"));
        self.terraform
            .iter()
            .map(|terraform| terraform.title())
            .chain(providers)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// One or more errors with one cause, at one place of a resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// Terraform's own, such as `Provider produced inconsistent final plan`.
    pub headline: String,
    /// Empty if it was cut off.
    pub address: String,
    /// Other instances that fail in the same way.
    pub also: Vec<String>,
    /// Such as `access_control_policy[0].grant`.
    pub path: String,
    /// What happened, in one line.
    pub title: String,
    pub excerpts: Vec<Excerpt>,
    /// The element beside its counterpart, where the paste holds both.
    pub comparison: Option<Comparison>,
    /// What the paste shows, and what it lacks.
    pub notes: Vec<String>,
    /// The most likely first.
    pub causes: Vec<LikelyCause>,
}

/// A few lines of code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub caption: String,
    pub code: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LikelyCause {
    pub likelihood: Likelihood,
    pub title: String,
    /// How it leads to the error, and what in the paste points to it.
    pub why: String,
    pub next_step: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Likelihood {
    Possible,
    Likely,
    /// The paste holds each link of the chain.
    Shown,
}

impl Likelihood {
    pub const fn label(self) -> &'static str {
        match self {
            Self::Possible => "possible",
            Self::Likely => "likely",
            Self::Shown => "shown by the paste",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PastedPlan {
    /// Among the plans in the paste, of which repeats are left out.
    pub position: usize,
    /// The unit or folder that a log names, if any.
    pub label: String,
    pub verdict: PlanVerdict,
    /// One sentence that counts the real changes and the noise.
    pub summary: String,
    /// Its changes, drift, outputs and counts.
    pub step: Step,
    /// What the paste lacks.
    pub notes: Vec<String>,
    /// Whether [`PasteProduct::Scenario`] has values to work from.
    pub has_values: bool,
}

/// From the least to the most alarming.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlanVerdict {
    #[default]
    NoChanges,
    OnlyNoise,
    /// No real change is in sight, but part of the plan is missing.
    Incomplete,
    RealChanges,
}

/// A paste that holds a configuration.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BugReport {
    /// With the versions that the report names.
    pub scenario: Scenario,
    pub notes: Vec<String>,
    pub symptoms: Vec<Symptom>,
}

/// The page's answer to a paste.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadPaste {
    /// Or why there is none.
    pub explanation: Result<Explanation, String>,
    /// The paste without its sensitive values: all that may be shown, stored or shared. None if it is too large.
    pub kept: Option<String>,
}
