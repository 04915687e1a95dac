//! Shrinking a scenario while its failure stays the same.

use planscope_scenario::report::{FindingKind, PackFile, Report, StepKind};
use planscope_scenario::{Minimising, Scenario, Severity};
use planscope_share::{Minimiser, without_keys};

use crate::library::Library;
use crate::report;

/// A request ends after about this many bytes of configuration have been run, to let others through.
const BYTES_PER_TURN: usize = 100_000;
const MAX_TRIALS_PER_TURN: usize = 16;

/// What makes two failures the same one.
#[derive(Clone, PartialEq)]
pub struct Failure {
    /// The first error's step and headline.
    error: Option<(StepKind, String)>,
    finding: Option<FindingKind>,
    /// Its resource, without keys, or else the line that it points at.
    subject: String,
}

impl Failure {
    pub fn of(report: &Report) -> Option<Self> {
        let diagnostics =
            report.steps.iter().flat_map(|step| step.diagnostics.iter().map(move |each| (step, each)));
        let error = diagnostics.into_iter().find(|(_, diagnostic)| diagnostic.severity == Severity::Error);
        let finding = report.findings.first();
        let address =
            finding.map(|finding| &finding.address).or(error.and_then(|(_, error)| error.address.as_ref()));
        let subject = match (address, error) {
            (Some(address), _) => without_keys(address),
            (None, Some((step, error))) => {
                quoted_line(&step.text, error.range.as_ref().map(|range| range.start.line))
            }
            (None, None) => return None,
        };
        let error = error.map(|(step, error)| (step.kind, error.summary.clone()));
        Some(Self { error, finding: finding.map(|finding| finding.kind), subject })
    }

    /// What stays the same when values are replaced.
    pub fn kind(self) -> Option<FindingKind> {
        self.finding
    }
}

/// The source line with this number, as Terraform's text quotes it.
fn quoted_line(text: &str, line: Option<u32>) -> String {
    let start = line.map(|line| format!("{line}:")).unwrap_or_default();
    let quoted = text.lines().find_map(|printed| printed.trim_start_matches(['│', ' ']).strip_prefix(&start));
    quoted.filter(|_| line.is_some()).unwrap_or_default().trim().to_owned()
}

pub struct Minimisation {
    pub original: Scenario,
    failure: Option<Failure>,
    minimiser: Minimiser,
}

impl Minimisation {
    pub fn start(library: &Library, scenario: Scenario) -> Result<Self, Vec<PackFile>> {
        let failure = Failure::of(&report::of(&library.run(&scenario)?));
        Ok(Self { failure, minimiser: Minimiser::new(scenario.clone()), original: scenario })
    }

    pub fn advance(&mut self, library: &Library) -> Minimising {
        let mut still_fails = |scenario: &Scenario| {
            library.run(scenario).is_ok_and(|run| Failure::of(&report::of(&run)) == self.failure)
        };
        let size = |scenario: &Scenario, measure: fn(&str) -> usize| {
            let files = scenario.revisions.iter().flat_map(|revision| revision.files.values());
            files.map(|text| measure(text)).sum::<usize>()
        };
        let trials =
            (BYTES_PER_TURN / size(&self.minimiser.smallest, str::len).max(1)).clamp(1, MAX_TRIALS_PER_TURN);
        let goes_on =
            self.failure.is_some() && (0..trials).all(|_| self.minimiser.try_next(&mut still_fails));
        let Minimiser { smallest, trials, .. } = &self.minimiser;
        Minimising {
            trials: *trials,
            lines: size(smallest, |text| text.lines().count()),
            smallest: (!goes_on).then(|| smallest.clone()),
        }
    }
}
