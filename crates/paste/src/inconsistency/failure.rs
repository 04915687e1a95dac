//! Gathers the errors that have one cause.

use planscope_explain::compare_elements;
use planscope_scenario::report::Failure;
use planscope_value::{Step, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Evidence;
use super::problem::Problem;
use super::wording::{excerpts, notes, path_text, title};
use super::{Check, Inconsistency, causes};
use crate::context::Context;

/// Drops the errors that are too cut off to add anything, and the warnings if there are errors.
pub fn telling(all: &[Inconsistency]) -> Vec<&Inconsistency> {
    let whole = || all.iter().filter(|error| error.problem != Problem::CutOff && !error.is_tolerated);
    let (addresses, has_whole): (FxHashSet<&str>, _) =
        (whole().map(|error| error.address.as_str()).collect(), whole().next().is_some());
    let is_telling = |error: &&Inconsistency| match error.problem {
        _ if error.is_tolerated => !has_whole,
        Problem::CutOff => {
            !(addresses.contains(error.address.as_str()) || (has_whole && error.address.is_empty()))
        }
        _ => true,
    };
    all.iter().filter(is_telling).collect()
}

/// Instances of one resource, and indexes of one list, fail together.
pub fn failures(errors: &[Inconsistency], context: &Context) -> Vec<Failure> {
    let (mut groups, mut positions) = (Vec::<Vec<&Inconsistency>>::new(), FxHashMap::default());
    for error in telling(errors) {
        let names: Vec<_> = error
            .path
            .iter()
            .take_while(|step| !matches!(step, Step::Key(_)))
            .filter_map(Step::name)
            .collect();
        let key = (error.check, crate::address::without_keys(&error.address), names);
        let position = *positions.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(error);
    }
    groups.into_iter().take(crate::MAX_FAILURES + 1).map(|group| failure(group, errors, context)).collect()
}

fn failure(group: Vec<&Inconsistency>, all: &[Inconsistency], context: &Context) -> Failure {
    let first = group[0];
    let (mut errors, others): (Vec<_>, Vec<_>) =
        group.into_iter().partition(|error| error.address == first.address);
    // A log may hold the same error twice.
    let mut seen = FxHashSet::default();
    errors.retain(|error| seen.insert(format!("{}{}", error.path, fingerprint(&error.problem))));
    let mut also: Vec<String> = others.iter().map(|error| error.address.clone()).collect();
    also.sort();
    also.dedup();
    let broke_plan = |other: &&Inconsistency| {
        other.is_tolerated && other.check == Some(Check::Result) && other.address != first.address
    };
    let tolerated =
        all.iter().filter(broke_plan).filter(|other| other.problem.shares_value_with(&first.problem));
    let evidence = Evidence {
        tolerated: tolerated.map(|other| format!("`{}.{}`", other.address, path_text(&other.path))).collect(),
        errors,
        terraform: context.versions.terraform,
        provider_version: context.versions.providers.get(&first.provider).copied(),
        schema: context.schemas.of(&first.address, &first.provider),
        late_reads: &context.late_reads,
        plan: context
            .change(&first.address)
            .map(|change| (change.values)())
            .map(|values| (values.before, values.after)),
    };
    let conceal = |value: &Value| context.secrets.concealed(value, evidence.element_schema());
    let planned = evidence.elements().next().and_then(|(_, element)| evidence.planned(&element.value));
    let mut causes = causes::of(&evidence, planned.as_ref());
    causes.sort_by_key(|cause| std::cmp::Reverse(cause.likelihood));
    Failure {
        headline: first.check.map_or("A provider's value is inconsistent", Check::headline).to_owned(),
        address: first.address.clone(),
        also,
        path: path_text(&first.path),
        title: title(&evidence, &conceal),
        excerpts: excerpts(&evidence, &conceal),
        notes: notes(&evidence, planned.is_some()),
        comparison: planned.map(|set| compare_elements(["State", "Plan"], &set.before, &set.after)),
        causes,
    }
}

fn fingerprint(problem: &Problem) -> String {
    match problem {
        Problem::Unmatched { element, .. } => element.value.to_json().to_string(),
        Problem::Changed { .. } | Problem::NotComputed(_) => String::new(),
        other => format!("{other:?}"),
    }
}
