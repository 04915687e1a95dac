//! What Terraform itself does with a diff: `ignore_changes`, and the check of the apply's diff against the
//! plan's. Only keys are compared, never values.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Included, Unbounded};

use planscope_core::legacy::MismatchReason;
use planscope_provider::{FlatChange, FlatDiff};
use planscope_scenario::{Behaviour, Terraform};

use crate::hcl::Key;

type Changes = BTreeMap<String, FlatChange>;

/// The diffs of an instance that is `tainted`, or that the apply finds to `exist`, carry those flags too.
#[derive(Clone, Copy)]
pub struct Flags {
    pub tainted: bool,
    pub exists: bool,
}

pub fn mismatch(
    planned: &FlatDiff,
    actual: &FlatDiff,
    flags: Flags,
    terraform: Terraform,
) -> Option<MismatchReason> {
    let (planned, actual) = (&planned.changes, &actual.changes);
    let replaces = |changes: &Changes| {
        flags.tainted || changes.iter().any(|(key, change)| key != "id" && change.forces_new)
    };
    let was_replaced = replaces(planned);
    match (was_replaced, replaces(actual)) {
        (false, true) if flags.exists && !terraform.has(Behaviour::ReplacementMayLapse) => {
            return Some(MismatchReason::Destroy);
        }
        (true, false) if may_lapse(planned) && terraform.has(Behaviour::ReplacementMayLapse) => {}
        (planned, actual) if planned != actual => return Some(MismatchReason::Replacement { planned }),
        _ => {}
    }
    let mut unmatched: BTreeSet<&str> =
        actual.keys().map(String::as_str).filter(|key| *key != "id").collect();
    let mut excused = None::<&str>;
    for (key, change) in planned.iter().filter(|(key, _)| *key != "id") {
        if excused.is_some_and(|prefix| key.starts_with(prefix)) {
            continue;
        }
        unmatched.remove(key.as_str());
        let collection = key.strip_suffix(['#', '%']).filter(|prefix| prefix.ends_with('.'));
        if !actual.contains_key(key) && !change.removed {
            let is_matched = tick_provisional(key, change, &mut unmatched, terraform);
            let is_excused = (collection.is_some() && (change.computed || was_replaced))
                || (change.computed && terraform.has(Behaviour::UnknownStringsAreComputed));
            if !is_matched && !is_excused {
                return Some(MismatchReason::Missing(key.clone()));
            }
        }
        if let Some(prefix) = collection.filter(|_| change.computed) {
            tick_all(&mut unmatched, prefix, |_| true);
            excused = Some(prefix);
        }
    }
    (!unmatched.is_empty()).then(|| MismatchReason::Extra(unmatched.into_iter().map(str::to_owned).collect()))
}

/// Whether all that forces the replacement is unknown, or inside a collection that is being emptied.
fn may_lapse(planned: &Changes) -> bool {
    let is_emptied = |prefix: &str| {
        let count = planned.get(&format!("{prefix}.#")).or_else(|| planned.get(&format!("{prefix}.%")));
        count.is_some_and(|count| !count.computed && count.new == "0")
    };
    let is_firm = |(key, change): (&String, &FlatChange)| {
        change.forces_new && !change.computed && !key.match_indices('.').any(|(at, _)| is_emptied(&key[..at]))
    };
    !planned.iter().any(is_firm)
}

/// Ticks off what a planned key with a `~` code may have become, and says whether that accounts for it.
fn tick_provisional(
    key: &str,
    change: &FlatChange,
    unmatched: &mut BTreeSet<&str>,
    terraform: Terraform,
) -> bool {
    let is_code = |step: &str| !step.is_empty() && step.bytes().all(|byte| byte.is_ascii_digit());
    let Some(prefix) = key.find(".~").map(|at| &key[..=at]) else { return false };
    if terraform.has(Behaviour::ProvisionalKeysMatchByPrefix) {
        tick_all(unmatched, prefix, |rest| rest.starts_with(|first: char| first.is_ascii_digit()));
        return true;
    }
    let fits = |other: &&str| {
        let is_alike =
            |(ours, theirs): (&str, &str)| ours == theirs || (ours.starts_with('~') && is_code(theirs));
        key.split('.').count() == other.split('.').count()
            && key.split('.').zip(other.split('.')).all(is_alike)
    };
    let Some(found) = starting_with(unmatched, prefix).find(fits) else { return false };
    unmatched.remove(found);
    if let Some(collection) = found.strip_suffix('#').filter(|_| change.computed) {
        tick_all(unmatched, collection, |_| true);
    }
    true
}

fn starting_with<'k>(keys: &BTreeSet<&'k str>, prefix: &str) -> impl Iterator<Item = &'k str> {
    keys.range::<str, _>((Included(prefix), Unbounded))
        .copied()
        .take_while(move |key| key.starts_with(prefix))
}

fn tick_all(unmatched: &mut BTreeSet<&str>, prefix: &str, accepts: fn(&str) -> bool) {
    let found: Vec<_> =
        starting_with(unmatched, prefix).filter(|key| accepts(&key[prefix.len()..])).collect();
    for key in found {
        unmatched.remove(key);
    }
}

/// For an object that exists. An entry is only how keys start, so `name` also ignores `name_prefix`.
pub fn ignore_changes(diff: &mut FlatDiff, ignored: &[Key]) {
    let is_ignored =
        |key: &str| ignored.iter().any(|entry| entry.text == "*" || key.starts_with(entry.text.as_str()));
    let is_real = |change: &FlatChange| !change.computed && (change.old != change.new || change.removed);
    if ignored.is_empty() {
        return;
    }
    if !diff.requires_new() {
        return diff.changes.retain(|key, _| !is_ignored(key));
    }
    let real = || diff.changes.iter().filter(|(key, change)| is_real(change) && !is_ignored(key));
    if real().any(|(_, change)| change.forces_new) {
        return;
    }
    // The replacement is off, and so is all that its diff from nothing has added. A collection stays whole.
    let kept: BTreeSet<_> = real().filter_map(|(key, _)| Some(key.split_once('.')?.0.to_owned())).collect();
    diff.changes.retain(|key, change| {
        key.split_once('.').is_some_and(|(name, _)| kept.contains(name))
            || (is_real(change) && !is_ignored(key))
    });
}
