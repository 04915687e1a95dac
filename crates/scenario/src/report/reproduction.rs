//! Whether a run shows what a bug report says.

use serde::{Deserialize, Serialize};

use super::{ChangeAction, Report, Status, Step, StepKind};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reproduction {
    pub is_reproduced: bool,
    pub title: String,
    /// Code stands between backticks.
    pub detail: String,
}

impl Reproduction {
    pub fn of(symptoms: &[Symptom], run: &Report) -> Self {
        let shown: Vec<_> =
            symptoms.iter().filter_map(|symptom| Some((symptom, symptom.shown_by(run)?))).collect();
        let missing = symptoms.iter().find(|symptom| shown.iter().all(|(seen, _)| seen != symptom));
        let failed = run.steps.iter().find(|step| step.status == Status::Error);
        let outcome = failed.map_or_else(
            || "No step of the run fails.".to_owned(),
            |step| {
                let mut errors =
                    step.diagnostics.iter().filter(|each| each.severity == crate::Severity::Error);
                let headline = errors.find_map(|error| error.summary.lines().next()).unwrap_or_default();
                format!("Its {} fails with `{}`.", step.name, headline.replace('`', "'"))
            },
        );
        let (title, detail) = match (shown.first(), missing) {
            (None, None) => ("The report has no output to compare the run with.", outcome),
            (Some((symptom, step)), None) => (
                "The run reproduces the report.",
                format!("Its {} shows {}.", step.name, symptom.description()),
            ),
            (Some(_), Some(missing)) => (
                "The run reproduces part of the report.",
                format!("It does not show {}.", missing.description()),
            ),
            (None, Some(missing)) => (
                "The run does not reproduce the report.",
                format!("It does not show {}. {outcome}", missing.description()),
            ),
        };
        Self { is_reproduced: !shown.is_empty() && missing.is_none(), title: title.to_owned(), detail }
    }
}

/// Something in a report's output that a run of its configuration should show too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Symptom {
    /// Each fragment stands in the output of one step, whatever its line breaks and hash codes.
    Error { fragments: Vec<String> },
    /// A plan does this to the resource, and names each of these attributes.
    Change { address: String, action: ChangeAction, attributes: Vec<String> },
}

impl Symptom {
    /// The first step of a run that shows it.
    fn shown_by<'a>(&self, report: &'a Report) -> Option<&'a Step> {
        report.steps.iter().find(|step| match self {
            Self::Error { fragments } => {
                let text = if step.diagnostics.is_empty() { String::new() } else { gist(&step.text) };
                fragments.iter().all(|fragment| text.contains(&gist(fragment)))
            }
            Self::Change { address, action, attributes } => {
                step.kind != StepKind::Apply
                    && step.changes.iter().any(|change| {
                        let is_same =
                            address == &change.address || address.ends_with(&format!(".{}", change.address));
                        is_same && change.action == *action
                    })
                    && attributes.iter().all(|name| step.text.contains(name))
            }
        })
    }

    fn description(&self) -> String {
        match self {
            Self::Error { fragments } => format!("`{}`", fragments.join(" … ").replace('`', "'")),
            Self::Change { address, .. } => format!("the planned change to `{address}`"),
        }
    }
}

/// Without white space and numbers, since a report's names, and so its hash codes, are often masked.
fn gist(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && !c.is_ascii_digit()).collect()
}
