//! What Planscope offers when asked: fixes, stubs and the console's answers.

use serde::{Deserialize, Serialize};

use super::Chain;
use crate::Scenario;

/// About the last run that gave a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Assist {
    /// Simulates one of a finding's remedies. Each is a request of its own, so that a run need not wait for all.
    Fix { finding: usize, remedy: usize },
    /// Completes the snippet in this revision.
    FillIn(usize),
    /// The stubs of this revision.
    Stubs(usize),
    /// Makes a known stub unknown, or an unknown one known.
    SwitchStub { revision: usize, name: String },
    /// `scope` is the address of a module instance or resource instance, or empty for the root module.
    Evaluate { step: usize, scope: String, expression: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Assistance {
    /// Nothing, if the remedy did not hold up.
    Fix(Option<Fix>),
    Filled(Filled),
    Stubs(Vec<Stub>),
    Evaluated(Evaluated),
}

/// A change that was simulated: its finding is gone, nothing new fails, and nothing new is destroyed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// What to do, such as ``Add 2 `moved` blocks``.
    pub title: String,
    /// What the simulation showed.
    pub outcome: String,
    pub patches: Vec<Patch>,
    /// The whole scenario, with the change made.
    pub scenario: Scenario,
}

/// Whole lines of a file, before and after.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    /// A key of [`Revision::files`](crate::Revision::files).
    pub file: String,
    /// Of the first line, before the change.
    pub line: usize,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

/// A scenario in which a snippet was completed, or one stub switched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filled {
    pub scenario: Scenario,
    /// One short phrase for each thing that was done. With none, nothing was missing.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stub {
    /// As the snippet refers to it, such as `var.region`.
    pub name: String,
    /// In the plan.
    pub is_known: bool,
}

/// What the console says of an expression.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evaluated {
    /// As `terraform console` writes it, or else the error's detail.
    pub text: String,
    /// The error's headline.
    pub error: Option<String>,
    pub type_name: String,
    /// Made up by the simulated API, in whole or in part.
    pub invented: bool,
    /// Why the value is unknown or sensitive.
    pub chain: Option<Chain>,
}
