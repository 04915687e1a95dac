//! A JSON document in which a small change hides among elements that only moved.

use planscope_core::Action;
use planscope_scenario::report::FindingKind;
use planscope_value::{Step, Value};
use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use crate::findings::Diagnosis;
use crate::findings::diagnosis::Draft;
use crate::history::{History, Moment};
use crate::place::Place;
use crate::shown::brief;
use crate::words::listed;

pub fn find(history: History) -> Vec<Diagnosis> {
    let change = history.change;
    let texts = change.after.entries().iter().filter(|(name, after)| {
        change.action == Action::Update
            && after.as_str().is_some_and(|text| text.starts_with(['{', '[']))
            && change.before.get(name) != Some(after)
    });
    texts
        .filter_map(|(name, _)| explain(&Place::root(history).child(&Step::Attribute(name.clone()))))
        .collect()
}

fn explain(place: &Place) -> Option<Diagnosis> {
    let document = |moment| serde_json::from_str::<Json>(place.value(moment)?.as_str()?).ok();
    let (old, new) = (document(Moment::Prior)?, document(Moment::Planned).filter(|_| !place.is_sensitive())?);
    let (key, old, new) = reordered_list("", &old, &new)?;
    let only_in = |list: &[Json], other: &[Json], verb: &str| -> Vec<_> {
        let other: FxHashSet<_> = other.iter().collect();
        let alone = list
            .iter()
            .filter(|item| !other.contains(item))
            .filter_map(|item| Value::from_plain_json(item).ok());
        alone.map(|item| format!("`{}` is {verb}", brief(&item))).collect()
    };
    let edits = [only_in(old, new, "removed"), only_in(new, old, "added")].concat();
    let (name, key) = (place.name(), brief(&key.into()));
    let key = key.trim_matches('"');
    let title = format!("The diff of `{name}` shows elements as removed and added that only moved");
    let mut draft = Draft::about(place, FindingKind::ReorderedJson, title);
    if !edits.is_empty() {
        draft.why(format!("The real change in `{key}`: {}.", listed(&edits)));
    }
    draft.why(format!("The other elements of `{key}` are in a new order. Once `{name}` changes at all, Terraform compares its lists position by position."));
    draft.advise("For a shorter diff, keep the old order, or wrap the list in `sort`.");
    Some(draft.done())
}

/// The first list whose surviving elements are in another order, with the key that holds it.
fn reordered_list<'a>(
    key: &'a str,
    old: &'a Json,
    new: &'a Json,
) -> Option<(&'a str, &'a [Json], &'a [Json])> {
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => {
            old.iter().find_map(|(key, old)| reordered_list(key, old, new.get(key)?))
        }
        (Json::Array(old), Json::Array(new)) => {
            let shared = |list: &'a [Json], other: &'a [Json]| {
                let other: FxHashSet<_> = other.iter().collect();
                list.iter().filter(move |item| other.contains(item))
            };
            if shared(old, new).ne(shared(new, old)) {
                return Some((key, old, new));
            }
            old.iter().zip(new).find_map(|(old, new)| reordered_list(key, old, new))
        }
        _ => None,
    }
}
