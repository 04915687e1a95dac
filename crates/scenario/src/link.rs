//! A scenario on its way to someone else.

use serde::{Deserialize, Serialize};

use crate::report::{Report, Status};
use crate::{Scenario, Severity, Viewpoint};

/// What a link or a scenario file holds. Fields may be added with a default, but never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Link {
    pub scenario: Scenario,
    pub view: Viewpoint,
    /// What its author saw.
    pub outcome: Outcome,
}

impl Link {
    /// Opens on the last revision, and records no outcome.
    pub fn to(scenario: Scenario) -> Self {
        let view = Viewpoint { revision: scenario.revisions.len().saturating_sub(1), ..Viewpoint::default() };
        Self { scenario, view, outcome: Outcome::default() }
    }
}

/// How each step of a run ended, by the step's name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome(pub Vec<(String, Ending)>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Ok,
    Empty,
    /// How many to add, change and destroy.
    Changes([usize; 3]),
    /// The headline of the first error.
    Error(String),
}

impl Outcome {
    pub fn of(report: &Report) -> Self {
        let endings = report.steps.iter().map(|step| {
            let error = step.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
            let ending = match step.status {
                Status::Ok => Ending::Ok,
                Status::Empty => Ending::Empty,
                Status::Changes => {
                    Ending::Changes([step.counts.add, step.counts.change, step.counts.destroy])
                }
                Status::Error => Ending::Error(error.map(|error| error.summary.clone()).unwrap_or_default()),
            };
            (step.name.clone(), ending)
        });
        Self(endings.collect())
    }

    /// The first step that ended otherwise in `now`, in a sentence with code between backticks.
    pub fn difference(&self, now: &Self) -> Option<String> {
        let ((name, before), (_, after)) =
            self.0.iter().zip(&now.0).find(|(before, after)| before != after)?;
        Some(format!("`{name}` {}, and now it {}.", before.words(true), after.words(false)))
    }
}

impl Ending {
    fn words(&self, is_past: bool) -> String {
        let verb = |past, present| if is_past { past } else { present };
        match self {
            Self::Ok => verb("passed", "passes").to_owned(),
            Self::Empty => format!("{} no changes", verb("had", "has")),
            Self::Changes([add, change, destroy]) => {
                format!("{} {add} to add, {change} to change and {destroy} to destroy", verb("had", "has"))
            }
            Self::Error(headline) => format!("{} with “{headline}”", verb("failed", "fails")),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShareRequest {
    pub scenario: Scenario,
    /// The default is the last revision.
    pub view: Option<Viewpoint>,
    /// The address of the page that the link opens.
    pub base: String,
    pub keep_secrets: bool,
}

/// One scenario in each form that it can be passed on in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub link: String,
    /// The text of a scenario file.
    pub file: String,
    /// Markdown.
    pub bug_report: String,
    pub replaced: Vec<Replacement>,
    /// How the run differs with the stand-ins, if it does.
    pub difference: Option<String>,
    /// Something fails or is found, so there is something to minimise.
    pub has_failure: bool,
}

impl Shared {
    /// GitHub takes 65,536 characters in an issue, and a report needs room beside its link.
    pub const MAX_LINK: usize = 32_000;
}

/// A secret that was taken out. It never holds the secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replacement {
    pub kind: SecretKind,
    /// The variable or attribute, if it has one.
    pub name: String,
    pub stand_in: String,
    /// Such as `main.tf` or `the state`.
    pub places: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SecretKind {
    /// The configuration, the state or a provider says so.
    Sensitive,
    /// Its name says so.
    Credential,
    PrivateKey,
    Token,
    BinaryFile,
}

impl Replacement {
    /// Such as "the sensitive value of `var.password`".
    pub fn title(&self) -> String {
        match self.kind {
            SecretKind::Sensitive => format!("the sensitive value of `{}`", self.name),
            SecretKind::Credential => format!("the value of `{}`", self.name),
            SecretKind::PrivateKey => "a private key".to_owned(),
            SecretKind::Token => "text that looks like a token".to_owned(),
            SecretKind::BinaryFile => "a file that is not text".to_owned(),
        }
    }
}

/// How far minimising has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Minimising {
    pub trials: usize,
    /// Of the smallest scenario so far.
    pub lines: usize,
    /// Set once nothing more can go.
    pub smallest: Option<Scenario>,
}
