//! The codes that the SDK gave the elements.

use planscope_provider::{HashedElement, HashedSet, Side, UNKNOWN_MARKER, hash_set};
use planscope_scenario::report::{ElementHash, HashPart, Recipe};
use planscope_value::{EcoString, Value};

use crate::history::Moment;
use crate::place::Place;

/// The SDK's keys for the set as it is at a proposal or in a state.
pub fn hashed(set: &Place, moment: Moment) -> Option<HashedSet> {
    let side = if matches!(moment, Moment::Proposed | Moment::FinalProposed) {
        Side::Configuration
    } else {
        Side::State
    };
    let names: Vec<_> = set.names.iter().map(EcoString::as_str).collect();
    hash_set(&set.history.change.schema, &names, &set.value(moment)?.unmarked_deep(), side)
}

pub fn recipe(set: &Place) -> (Recipe, String) {
    let all: Vec<_> = [Moment::Prior, Moment::Proposed, Moment::FinalProposed, Moment::Applied]
        .into_iter()
        .filter_map(|moment| hashed(set, moment))
        .collect();
    let (recipe, note) = if all.is_empty() {
        (Recipe::NotHashed, "The provider gives these elements no codes: it compares them as whole values.")
    } else if all.iter().all(|hashed| hashed.is_real) {
        (
            Recipe::Real,
            "The provider joins each element's fields into a string and knows the element by that string's CRC-32. \
             These are the real provider's codes.",
        )
    } else {
        (
            Recipe::Assumed,
            "The provider knows each element by the CRC-32 of a string made from its fields. Its recipe for this \
             set is not known, so these codes show the principle and may not be the real ones.",
        )
    };
    (recipe, note.to_owned())
}

/// For each element, its hash, and the element that it merges into.
pub fn element_hashes(set: &Place, moment: Moment) -> Vec<(Option<ElementHash>, Option<usize>)> {
    // The provider hashes the proposal only. The configuration and the plan go by that code.
    let source = match moment {
        Moment::Config | Moment::Planned => Moment::Proposed,
        Moment::FinalConfig | Moment::FinalPlanned => Moment::FinalProposed,
        _ => moment,
    };
    let Some(hashed) = hashed(set, source) else { return vec![] };
    let values = set.elements(source);
    let hash = |position: Option<usize>| {
        let Some((element, value)) = position.and_then(|at| hashed.elements.get(at).zip(values.get(at)))
        else {
            return (None, None);
        };
        let merged_into =
            element.merged_into.filter(|_| !matches!(moment, Moment::Planned | Moment::FinalPlanned));
        let merged_into = merged_into.and_then(|kept| set.position(moment, set.threads(source)[kept]));
        (Some(element_hash(set, element, value)), merged_into)
    };
    set.counterparts(moment, source).into_iter().map(hash).collect()
}

fn element_hash(set: &Place, hashed: &HashedElement, element: &Value) -> ElementHash {
    if element.is_sensitive() {
        // Even the code would let a short secret be guessed.
        let text = set.history.viewer.shown(element).text;
        return ElementHash { parts: vec![HashPart { text, ..HashPart::default() }], code: None };
    }
    let part = |part: &planscope_provider::HashPart| {
        let field = element.get(&part.field);
        let default = set.block.and_then(|block| block.member(&part.field)?.facts().default.as_ref());
        let note = match (field, default) {
            _ if part.text.to_ascii_uppercase().contains(UNKNOWN_MARKER) => {
                Some("a fixed marker stands in for the unknown")
            }
            (Some(field), _) if !field.is_wholly_known() => Some("what is unknown is hashed as empty"),
            (Some(field), Some(_)) if field.is_null() => Some("not set, so hashed as its default"),
            (Some(field), None) if field.is_null() => Some("not set, so hashed as its zero value"),
            _ => None,
        };
        HashPart { text: part.text.clone(), field: part.field.to_string(), note: note.map(str::to_owned) }
    };
    ElementHash { parts: hashed.parts.iter().map(part).collect(), code: Some(hashed.key.to_string()) }
}
