//! The text of one run: its plans, its progress and its errors.

use planscope_scenario::report::Symptom;

use crate::cursor::shortened;
use crate::inconsistency::{self, Inconsistency};
use crate::mismatch::{self, Mismatch};
use crate::plan::{self, Plan, stream};
use crate::{MAX_FAILURES, diagnostics};

pub struct Log {
    label: String,
    pub text: String,
    streamed: Option<Plan<'static>>,
}

#[derive(Default)]
pub struct Errors {
    pub inconsistencies: Vec<Inconsistency>,
    pub mismatches: Vec<Mismatch>,
    /// The headlines of the rest.
    pub others: Vec<String>,
}

impl Log {
    pub fn new(label: String, text: String) -> Self {
        match stream::read(&text) {
            Some(stream) => Self { label, text: stream.text, streamed: stream.plan },
            None => Self { label, text, streamed: None },
        }
    }

    pub fn take_plans(&mut self) -> Vec<Plan<'static>> {
        let printed = || {
            let mut modern = plan::text::plans(&self.text);
            // The text of a value may look like the other form.
            let is_modern =
                modern.iter().flat_map(|plan| &plan.changes).any(|change| change.address != plan::NO_ADDRESS);
            let flat = if is_modern { vec![] } else { plan::flat::plans(&self.text) };
            if flat.is_empty() {
                return modern;
            }
            modern.retain(|plan| plan.stated.is_some() && plan.changes.is_empty());
            flat.into_iter().chain(modern).collect()
        };
        let plans: Vec<_> =
            if self.streamed.is_some() { self.streamed.take().into_iter().collect() } else { printed() };
        plans.into_iter().map(|plan| Plan { label: self.label.clone(), ..plan }).collect()
    }

    /// The data sources that were read after the apply had begun to change things.
    pub fn late_reads(&self) -> Vec<String> {
        let starts = [": Creating...", ": Modifying...", ": Destroying..."];
        let applying =
            starts.iter().filter_map(|start| self.text.find(start)).min().map_or("", |at| &self.text[at..]);
        let reads = applying.lines().filter_map(|line| {
            line.split_once(": Reading...").or_else(|| line.split_once(": Refreshing..."))
        });
        reads.take(MAX_FAILURES).map(|(address, _)| shortened(address.trim(), 200)).collect()
    }
}

impl Errors {
    pub fn of(logs: &[Log]) -> Self {
        let mut errors = Self::default();
        for message in logs.iter().flat_map(|log| diagnostics::messages(&log.text)) {
            let known = errors.inconsistencies.len() + errors.mismatches.len();
            errors.inconsistencies.extend(inconsistency::read(&message));
            errors.mismatches.extend(mismatch::read(&message.detail));
            let is_other = errors.inconsistencies.len() + errors.mismatches.len() == known
                && errors.others.len() < MAX_FAILURES;
            let headline = message.headline.filter(|_| is_other).map(|headline| shortened(&headline, 160));
            errors.others.extend(
                headline
                    .filter(|headline| !errors.others.contains(headline) && !is_about_the_process(headline)),
            );
        }
        errors.mismatches = mismatch::distinct(errors.mismatches);
        errors
    }

    pub fn symptoms(&self) -> Vec<Symptom> {
        // What follows a headline's last colon is the same for every resource.
        let other = |headline: &String| Symptom::Error {
            fragments: headline.trim_end_matches('…').rsplit(": ").take(1).map(str::to_owned).collect(),
        };
        let all = (inconsistency::telling(&self.inconsistencies)
            .into_iter()
            .filter(|error| !error.is_tolerated)
            .map(Inconsistency::symptom))
        .chain(self.mismatches.iter().map(Mismatch::symptom))
        .chain(self.others.iter().map(other));
        let mut symptoms = vec![];
        for symptom in all {
            if symptoms.len() < MAX_FAILURES && !symptoms.contains(&symptom) {
                symptoms.push(symptom);
            }
        }
        symptoms
    }
}

/// CI systems add an error of their own when Terraform fails.
fn is_about_the_process(headline: &str) -> bool {
    ["exit code", "exited with code", "exit status", "Failed to execute"]
        .iter()
        .any(|words| headline.contains(words))
}
