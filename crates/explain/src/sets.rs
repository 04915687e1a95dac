//! Finding the sets inside a resource.

use planscope_core::{Run, elements_correlate};
use planscope_provider::schema::{Block, Member};
use planscope_scenario::report::{SetLink, Verdict};
use planscope_value::{Data, Path, Step, Type, Value};

use crate::history::{History, Moment};
use crate::leaves::{Difference, differences};
use crate::place::Place;
use crate::trace::hashed;

/// The outermost sets of the plan at this step that hold something.
pub fn set_links(run: &Run, step: usize) -> Vec<SetLink> {
    let histories = History::all(run, step).into_iter().filter(|history| history.change.deposed.is_none());
    histories.flat_map(|history| sets_inside(&Place::root(history))).map(|set| link(&set)).collect()
}

/// The sets directly inside a place that hold something, or that the configuration leaves unknown.
pub fn sets_inside<'a>(place: &Place<'a>) -> Vec<Place<'a>> {
    let mut paths = vec![];
    for moment in [Moment::Config, Moment::Planned, Moment::Prior, Moment::FinalPlanned] {
        if let Some(value) = place.value(moment) {
            add_paths(value, moment == Moment::Config, &mut Path::default(), &mut paths);
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    paths.retain(|path| seen.insert(path.to_string()));
    paths
        .iter()
        .map(|path| path[1..].iter().fold(place.child(&path[0]), |place, step| place.child(step)))
        .collect()
}

fn add_paths(value: &Value, is_config: bool, path: &mut Path, found: &mut Vec<Path>) {
    // The keys of a sensitive map are secret too.
    if value.is_sensitive() || (value.depth() < 2 && value.is_wholly_known()) {
        return;
    }
    for (index, child) in value.values().enumerate() {
        let is_set = match child.data() {
            Data::Set(items) if !items.is_empty() => true,
            Data::Unknown(unknown) if is_config && matches!(unknown.ty, Type::Set(_)) => true,
            _ if child.element_count() > 0 => false,
            _ => continue,
        };
        path.push(match value.data() {
            Data::Object(entries) => Step::Attribute(entries[index].0.clone()),
            Data::Map(entries) => Step::Key(entries[index].0.clone()),
            _ => Step::Index(index),
        });
        if is_set {
            found.push(path.clone());
        } else {
            add_paths(child, is_config, path, found);
        }
        path.pop();
    }
}

pub fn link(set: &Place) -> SetLink {
    let value = set.value(Moment::Planned).or(set.value(Moment::Prior));
    let verdict = match check_verdict(set) {
        Some(Verdict::Inconsistent) => Verdict::Inconsistent,
        _ if is_unchanged(set, Moment::Prior, Moment::Planned) => Verdict::Unchanged,
        _ => Verdict::Changed,
    };
    SetLink {
        set: set.history.set_ref(set.path.clone()),
        length: value.filter(|value| value.is_known()).map(Value::element_count),
        verdict,
    }
}

pub fn is_unchanged(set: &Place, from: Moment, to: Moment) -> bool {
    match (set.value(from), set.value(to)) {
        (Some(from), Some(to)) if from.is_known() != to.is_known() => false,
        (from, to) => from.map_or(&[][..], Value::items) == to.map_or(&[][..], Value::items),
    }
}

/// What Terraform's check during apply says of this set, if it got that far.
pub fn check_verdict(set: &Place) -> Option<Verdict> {
    let (planned, actual) = (set.value(Moment::Planned)?, set.value(Moment::FinalPlanned)?);
    let failed = !set.history.final_plan?.inconsistencies.is_empty();
    let (planned, actual) = (planned.clone().unmarked(), actual.clone().unmarked());
    let passes = match set.member {
        _ if !failed => true,
        _ if set.history.is_legacy() => !has_mismatched_keys(set),
        Some(Member::Block(nested)) => {
            let holder = Block::new(vec![], vec![nested.clone()]);
            let held = |set: Value| Value::object([(nested.name.clone(), set)]);
            elements_correlate(Some(&holder), &held(planned), &held(actual))
        }
        _ => elements_correlate(None, &planned, &actual),
    };
    Some(if passes { Verdict::Consistent } else { Verdict::Inconsistent })
}

/// The reason that Terraform 0.11 or older gives, if the keys of its two diffs differ under the
/// attribute that this place is in.
pub fn mismatch<'a>(place: &Place<'a>) -> Option<&'a str> {
    let mut all = place.history.final_plan?.inconsistencies.iter();
    all.find(|found| found.path.first() == place.steps().first()).map(|found| found.message.as_str())
}

/// A planned key with a `~` stands for any other.
pub fn keys_correlate(planned: &str, actual: &str) -> bool {
    planned == actual || planned.starts_with('~')
}

/// The key that the error names may lie in an innocent nested set, so the codes decide for those.
fn has_mismatched_keys(set: &Place) -> bool {
    let Some(reason) = mismatch(set) else { return false };
    if set.outer_set.is_none() {
        return reason.contains(&format!("{}.", set.name()));
    }
    let keys = |moment| hashed(set, moment).into_iter().flat_map(|hashed| hashed.elements).map(|it| it.key);
    let actual: rustc_hash::FxHashSet<_> = keys(Moment::FinalProposed).collect();
    keys(Moment::Proposed).any(|planned| !planned.starts_with('~') && !actual.contains(&planned))
}

/// The planned elements that Terraform shows as removed and added though nothing in them changes,
/// each with the leaves in which one kind of blank became another.
pub fn rewritten_elements(set: &Place) -> Vec<(usize, Vec<Difference>)> {
    let (prior, planned) = (set.elements(Moment::Prior), set.elements(Moment::Planned));
    let pairs = set.counterparts(Moment::Planned, Moment::Prior).into_iter().enumerate();
    let compared = pairs.filter_map(|(new, old)| Some((new, differences(&prior[old?], &planned[new]))));
    compared.filter(|(_, leaves)| !leaves.is_empty() && leaves.iter().all(Difference::is_blank)).collect()
}
