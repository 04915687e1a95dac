//! Explains output pasted from a real run, with no configuration at hand.

mod address;
mod advice;
mod bug_report;
mod clean;
mod cursor;
mod diagnostics;
mod flatmap;
mod go_syntax;
mod hcl;
mod inconsistency;
mod log;
mod mismatch;
mod plan;
mod scenario;
mod schemas;
mod secrets;
mod versions;
mod write;

use std::borrow::Cow;

use planscope_scenario::Scenario;
use planscope_scenario::report::{Explanation, ReadPaste};

pub use schemas::OpenPack;
pub use write::{markdown, text, to_json};

use log::Log;
use plan::json::{self, Document};
use plan::{Change, Plan};
use schemas::Schemas;
use secrets::Secrets;
use versions::Versions;

/// The largest paste that is read.
pub const MAX_BYTES: usize = 128 << 20;
/// The largest paste that a draft or a link keeps.
const MAX_KEPT_BYTES: usize = 1 << 20;
/// How deep values may nest. The deepest real schema needs about 60.
const MAX_DEPTH: usize = 100;
/// How many failures are explained.
const MAX_FAILURES: usize = 50;

const NOT_UNDERSTOOD: &str = "\
Planscope found nothing here that it explains. It reads:
- the errors \"Provider produced inconsistent final plan\", \"inconsistent result after apply\" and \"invalid plan\"
- the old error \"diffs didn't match during apply\"
- a plan, as text from Terraform 0.6 on, or from `terraform show -json PLAN`
- the stream of `terraform plan -json` or `terraform apply -json`
- a bug report that holds a configuration";

/// How much of a plan an explanation holds.
#[derive(Clone, Copy)]
pub struct Detail {
    resources: usize,
    /// How many real changes get their attributes compared.
    trees: usize,
    /// Also for what is only created or destroyed.
    has_all_trees: bool,
}

impl Detail {
    /// As much as a page can draw at once.
    pub const PAGE: Self = Self { resources: 200, trees: 200, has_all_trees: true };
    /// Every resource, with the trees that [`text`] and [`markdown`] need.
    pub const TEXT: Self = Self { resources: usize::MAX, trees: 1000, has_all_trees: false };
}

/// The error says why there is nothing to explain.
pub fn explain(paste: &str, packs: OpenPack, detail: Detail) -> Result<Explanation, String> {
    Parts::of(paste)?.with_context(packs, |context| context.explanation(detail))
}

/// An explanation for the page, and the paste as it may be kept.
pub fn read(paste: &str, packs: OpenPack) -> ReadPaste {
    match Parts::of(paste) {
        Ok(parts) => parts.with_context(packs, |context| ReadPaste {
            explanation: context.explanation(Detail::PAGE),
            kept: context.kept(paste),
        }),
        Err(problem) => ReadPaste { explanation: Err(problem), kept: None },
    }
}

/// The paste without the values that plan JSON marks as sensitive. It has the same explanation. None if
/// it is too large to keep, or is JSON in which the marks can't be found.
pub fn without_sensitive(paste: &str, packs: OpenPack) -> Option<String> {
    Parts::of(paste).ok()?.with_context(packs, |context| context.kept(paste))
}

/// A configuration and a state that give the first plan in pasted plan JSON.
pub fn scenario(paste: &str, packs: OpenPack) -> Result<Scenario, String> {
    Parts::of(paste)?.with_context(packs, |context| {
        scenario::build(
            context.documents.first().ok_or("Only plan JSON has the values for a scenario.")?,
            context,
        )
    })
}

/// The set elements that the errors in a paste quote, with their types.
pub fn quoted_values(paste: &str) -> Vec<planscope_value::Value> {
    let errors = log::Errors::of(&Parts::of(paste).map(|parts| parts.logs).unwrap_or_default());
    errors.inconsistencies.iter().filter_map(|error| error.element().cloned()).collect()
}

/// A paste, cleaned and parted into plan JSON and text.
struct Parts<'a> {
    /// The paste is plan JSON and nothing else, so it needs no cleaning.
    whole: Option<Document<'a>>,
    json: Vec<String>,
    logs: Vec<Log>,
}

/// What the parts of a paste know of one another.
struct Context<'a> {
    documents: &'a [Document<'a>],
    logs: &'a [Log],
    plans: Vec<Plan<'a>>,
    versions: &'a Versions,
    schemas: &'a Schemas<'a>,
    secrets: &'a Secrets,
    late_reads: Vec<String>,
}

impl<'a> Parts<'a> {
    fn of(paste: &'a str) -> Result<Self, String> {
        if paste.len() > MAX_BYTES {
            return Err(format!("The paste is larger than {} MB, which is the limit.", MAX_BYTES >> 20));
        }
        if paste.trim().is_empty() {
            return Err(format!("The paste is empty. {NOT_UNDERSTOOD}"));
        }
        let mut parts =
            Self { whole: json::whole(paste.trim_start_matches('\u{feff}')), json: vec![], logs: vec![] };
        if parts.whole.is_none() {
            for output in clean::outputs(paste) {
                let (json, text) = json::split(&output.text);
                parts.json.extend(json);
                parts.logs.push(Log::new(output.label, text));
            }
        }
        Ok(parts)
    }

    fn with_context<T>(self, packs: OpenPack, answer: impl FnOnce(&Context) -> T) -> T {
        let Self { whole, json, mut logs } = self;
        let documents: Vec<_> =
            whole.into_iter().chain(json.iter().filter_map(|json| json::whole(json))).collect();
        let (mut versions, mut secrets) = (Versions::default(), Secrets::default());
        for log in &logs {
            versions.learn(&log.text);
        }
        for document in &documents {
            document.learn_secrets(&mut secrets);
            versions.terraform =
                versions.terraform.or_else(|| document.terraform_version.as_ref()?.parse().ok());
        }
        let schemas = Schemas::new(packs, versions.providers.clone());
        let mut plans: Vec<Plan> =
            documents.iter().map(|document| document.plan(&secrets, &schemas)).collect();
        for log in &mut logs {
            secrets.mask(&mut log.text);
            plans.extend(log.take_plans());
        }
        let late_reads = logs.iter().flat_map(Log::late_reads).collect();
        answer(&Context {
            documents: &documents,
            logs: &logs,
            plans,
            versions: &versions,
            schemas: &schemas,
            secrets: &secrets,
            late_reads,
        })
    }
}

impl Context<'_> {
    /// The change to a resource, from the plan that tells the most.
    fn change(&self, address: &str) -> Option<&Change<'_>> {
        let with_values = self.plans.iter().filter(|plan| plan.form != plan::Form::Stream);
        with_values.flat_map(|plan| &plan.changes).find(|change| change.address == address)
    }

    fn explanation(&self, detail: Detail) -> Result<Explanation, String> {
        let errors = log::Errors::of(self.logs);
        let mut failures = inconsistency::failures(&errors.inconsistencies, self);
        failures.extend(
            errors
                .mismatches
                .iter()
                .take(MAX_FAILURES + 1)
                .map(|mismatch| mismatch.failure(self.versions.terraform)),
        );
        if let Some([last, _, ..]) = failures.get_mut(MAX_FAILURES - 1..) {
            last.notes.push(format!("There are more failures. Only the first {MAX_FAILURES} are explained."));
        }
        failures.truncate(MAX_FAILURES);
        let mut plans: Vec<_> = self.plans.iter().map(|plan| plan.reading(self.schemas, detail)).collect();
        // An apply prints its plan again.
        plans.dedup();

        let is_legacy =
            !errors.mismatches.is_empty() || self.plans.iter().any(|plan| plan.form == plan::Form::Flat);
        let symptoms = Some(errors.symptoms()).filter(|symptoms| !symptoms.is_empty());
        let symptoms = symptoms.or_else(|| Some(self.plans.last()?.symptoms())).unwrap_or_default();
        let text: Cow<str> = match self.logs {
            [only] => only.text.as_str().into(),
            logs => logs.iter().map(|log| log.text.as_str()).collect::<String>().into(),
        };
        let bug_report = bug_report::read(&text, self.versions, is_legacy, symptoms);
        let other_errors = errors.others;
        if failures.is_empty() && plans.is_empty() && bug_report.is_none() {
            let own = other_errors
                .first()
                .map(|headline| format!("The error \"{headline}\" needs no translating. "));
            return Err(own.unwrap_or_default() + NOT_UNDERSTOOD);
        }
        Ok(Explanation {
            terraform: self.versions.terraform,
            providers: self.versions.providers.clone(),
            failures,
            other_errors,
            plans,
            bug_report,
        })
    }

    fn kept(&self, paste: &str) -> Option<String> {
        if self.documents.is_empty() {
            return (paste.len() <= MAX_KEPT_BYTES && !json::may_hold_secrets(paste))
                .then(|| paste.to_owned());
        }
        let mut kept = String::new();
        for document in self.documents {
            kept.extend([&document.redacted(self.secrets, self.schemas, MAX_KEPT_BYTES)?, "\n"]);
        }
        for line in self.logs.iter().flat_map(|log| log.text.lines()) {
            kept.extend([if json::may_hold_secrets(line) { "..." } else { line }, "\n"]);
        }
        (kept.len() <= MAX_KEPT_BYTES).then_some(kept)
    }
}
