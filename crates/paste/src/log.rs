//! The text of one run: its plans, its progress and its errors.

use std::cell::Cell;

use planscope_scenario::report::Symptom;

use crate::cursor::shortened;
use crate::inconsistency::{self, Inconsistency};
use crate::mismatch::{self, Mismatch};
use crate::plan::{Plan, Printed, stream};
use crate::{MAX_FAILURES, diagnostics, scan};

pub struct Log {
    label: String,
    pub text: String,
    streamed: Cell<Option<Plan<'static>>>,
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
            Some(stream) => Self { label, text: stream.text, streamed: stream.plan.into() },
            None => Self { label, text, streamed: None.into() },
        }
    }

    /// The plan of a stream is given only once.
    pub fn take_plans(&self) -> Printed<'_> {
        let mut printed = match self.streamed.take() {
            Some(plan) => Printed { plans: vec![plan], rest: self.text.clone() },
            None => Printed::of(&self.text),
        };
        printed.plans.iter_mut().for_each(|plan| plan.label.clone_from(&self.label));
        printed
    }
}

/// The data sources that were read after the apply had begun to change things.
pub fn late_reads(text: &str) -> Vec<String> {
    let starts = [": Creating...", ": Modifying...", ": Destroying..."];
    let applying =
        starts.iter().filter_map(|start| scan::find(text, start)).min().map_or("", |at| &text[at..]);
    let reads = scan::lines(applying)
        .filter(|line| line.contains(": Re"))
        .filter_map(|line| line.split_once(": Reading...").or_else(|| line.split_once(": Refreshing...")));
    reads.take(MAX_FAILURES).map(|(address, _)| shortened(address.trim(), 200)).collect()
}

impl Errors {
    pub fn of(texts: &[String]) -> Self {
        let mut errors = Self::default();
        for message in texts.iter().flat_map(|text| diagnostics::messages(text)) {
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
