//! One scenario across versions.

use serde::{Deserialize, Serialize};

use super::Status;
use crate::{Scenario, Terraform, Version};

/// Which versions to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    Everything,
    /// The releases of Terraform that need nothing more than the scenario itself does.
    AtHand,
}

/// A version to run every revision with, in place of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    Terraform(Terraform),
    Provider(String, Version),
}

impl Choice {
    pub fn apply(&self, scenario: &mut Scenario) {
        for revision in &mut scenario.revisions {
            match self {
                Self::Terraform(terraform) => revision.terraform = *terraform,
                Self::Provider(name, version) => drop(revision.providers.insert(name.clone(), *version)),
            }
        }
    }

    pub fn version(&self) -> Version {
        match self {
            Self::Terraform(terraform) => terraform.version,
            Self::Provider(_, version) => *version,
        }
    }

    /// Such as `Terraform 1.3.9` or `aws 4.57.1`.
    pub fn title(&self) -> String {
        match self {
            Self::Terraform(terraform) => terraform.title(),
            Self::Provider(name, version) => format!("{name} {version}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// Those that are finished.
    pub tracks: Vec<Track>,
    /// How many versions have an outcome so far, of how many.
    pub settled: usize,
    pub total: usize,
    /// How many runs that took.
    pub runs: usize,
    pub is_complete: bool,
}

/// The versions of one product or provider, while all else stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// Such as `Terraform` or `aws`.
    pub subject: String,
    /// From the oldest to the newest.
    pub stretches: Vec<Stretch>,
}

/// Versions in a row that have the same outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    pub first: Choice,
    pub last: Choice,
    /// Such as `0.7.7 to 0.7.9`.
    pub label: String,
    /// The scenario's own version is among them.
    pub is_current: bool,
    pub outcome: Outcome,
    /// Why it differs from the stretch before, in sentences with code between backticks.
    pub causes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub kind: OutcomeKind,
    /// Such as `Apply fails`.
    pub summary: String,
    /// The first error's headline, or what is planned.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OutcomeKind {
    Passes,
    DiffReturns,
    Fails,
    /// The configuration is written for other versions, so the run says nothing about it.
    NotComparable,
}

/// Two runs, step by step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    pub steps: Vec<ContrastStep>,
    /// An index into `steps`: where the two part.
    pub parting: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContrastStep {
    /// Such as `Apply` or `Step 2: Plan again`.
    pub title: String,
    pub sides: [Side; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// `None` if this run did not get there.
    pub status: Option<Status>,
    /// What Terraform would print, each line with whether the other side lacks it.
    pub lines: Vec<(bool, String)>,
}

/// A release that suits a revision better than its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub revision: usize,
    pub terraform: Terraform,
    pub reason: String,
}
