//! Gathers all that is said of a paste.

use planscope_scenario::report::{BugReport, Explanation};

use crate::context::Context;
use crate::{MAX_FAILURES, bug_report, inconsistency, log, plan};

pub const NOT_UNDERSTOOD: &str = "\
Planscope found nothing here that it explains. It reads:
- the errors \"Provider produced inconsistent final plan\", \"inconsistent result after apply\" and \"invalid plan\"
- the old error \"diffs didn't match during apply\"
- a plan, as text from Terraform 0.6 on, or from `terraform show -json PLAN`
- the stream of `terraform plan -json` or `terraform apply -json`
- a bug report that holds a configuration";

pub fn of(context: &Context) -> Result<Explanation, String> {
    let errors = log::Errors::of(&context.texts);
    let mut failures = inconsistency::failures(&errors.inconsistencies, context);
    failures.extend(
        errors
            .mismatches
            .iter()
            .take(MAX_FAILURES + 1)
            .map(|mismatch| mismatch.failure(context.versions.terraform)),
    );
    if let Some([last, _, ..]) = failures.get_mut(MAX_FAILURES - 1..) {
        last.notes.push(format!("There are more failures. Only the first {MAX_FAILURES} are explained."));
    }
    failures.truncate(MAX_FAILURES);
    let mut plans: Vec<_> = context
        .plans
        .iter()
        .enumerate()
        .map(|(position, plan)| plan.reading(position, context.schemas))
        .collect();
    // An apply prints its plan again.
    plans.dedup_by(|a, b| (&a.label, &a.notes, &a.step) == (&b.label, &b.notes, &b.step));

    let is_legacy =
        !errors.mismatches.is_empty() || context.plans.iter().any(|plan| plan.form == plan::Form::Flat);
    let symptoms = || {
        let of_errors = Some(errors.symptoms()).filter(|symptoms| !symptoms.is_empty());
        of_errors.or_else(|| Some(context.plans.last()?.symptoms())).unwrap_or_default()
    };
    let bug_report = bug_report::read(&context.texts.concat(), context.versions, is_legacy)
        .map(|report| BugReport { symptoms: symptoms(), ..report });
    let other_errors = errors.others;
    if failures.is_empty() && plans.is_empty() && bug_report.is_none() {
        let own =
            other_errors.first().map(|headline| format!("The error \"{headline}\" needs no translating. "));
        return Err(own.unwrap_or_default() + NOT_UNDERSTOOD);
    }
    Ok(Explanation {
        terraform: context.versions.terraform,
        providers: context.versions.providers.clone(),
        failures,
        other_errors,
        plans,
        bug_report,
    })
}
