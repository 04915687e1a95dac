//! The strings that the SDK hashed, and what is surprising in them.

use planscope_provider::{HashedElement, HashedSet, Side, UNKNOWN_MARKER, hash_set};
use planscope_scenario::report::{ElementHash, HashNote, HashPart, InnerHash};
use planscope_value::{EcoString, Step, Value};

use super::story::At;
use crate::history::Moment;
use crate::place::Place;
use crate::shown::brief;

/// How many elements of a nested set are shown under the part that they feed.
const INNER_ELEMENTS: usize = 4;

/// The SDK's keys for the set as it is at a proposal or in a state.
pub fn hashed(set: &Place, moment: Moment) -> Option<HashedSet> {
    let side = if matches!(moment, Moment::Proposed | Moment::FinalProposed) {
        Side::configuration(set.history.viewer.step.terraform)
    } else {
        Side::State
    };
    let names: Vec<_> = set.names.iter().map(EcoString::as_str).collect();
    hash_set(&set.history.change.schema, &names, &set.value(moment)?.unmarked_deep(), side)
}

/// The provider hashes the proposal only. The configuration and the plan go by that code.
pub fn hashed_moment(moment: Moment) -> Moment {
    match moment {
        Moment::Config | Moment::Planned => Moment::Proposed,
        Moment::FinalConfig | Moment::FinalPlanned => Moment::FinalProposed,
        _ => moment,
    }
}

pub fn element_hash(
    set: &Place,
    (moment, position): At,
    hashed: &HashedElement,
    with_parts: bool,
) -> ElementHash {
    if set.is_sensitive() {
        // Even the code would let a short secret be guessed.
        let text = set.value(moment).map(brief).filter(|_| with_parts);
        let parts = text.map(|text| HashPart { text, ..HashPart::default() });
        return ElementHash { parts: parts.into_iter().collect(), code: None };
    }
    let code = Some(hashed.key.to_string());
    if !with_parts {
        return ElementHash { parts: vec![], code };
    }
    let element = set.child(&Step::Index(set.threads(moment)[position]));
    let part = |part: &planscope_provider::HashPart| {
        let inner = inner_hashes(&element, moment, part);
        let digits = part.text.trim_matches(|letter: char| !letter.is_ascii_digit());
        let note = match &inner[..] {
            [] => note(&element, moment, part),
            [only] if only.hash.code.as_ref().is_some_and(|code| code.trim_start_matches('~') == digits) => {
                Some(HashNote::InnerCode)
            }
            _ => Some(HashNote::InnerCodes),
        };
        HashPart { text: part.text.clone(), field: part.field.to_string(), note, inner }
    };
    // An unknown collection may leave no trace in the string, which is worth saying.
    let fields = element.value(moment).map(Value::entries).unwrap_or_default().iter();
    let lost = fields.filter(|(name, field)| {
        !field.is_wholly_known() && hashed.parts.iter().all(|part| part.field != *name)
    });
    let lost = lost.map(|(name, _)| HashPart {
        field: name.to_string(),
        note: Some(HashNote::UnknownAsEmpty),
        ..HashPart::default()
    });
    ElementHash { parts: hashed.parts.iter().map(part).chain(lost).collect(), code }
}

fn note(element: &Place, moment: Moment, part: &planscope_provider::HashPart) -> Option<HashNote> {
    let field = element.value(moment)?.get(&part.field)?;
    let has_default =
        || element.block.and_then(|block| block.member(&part.field)?.facts().default.as_ref()).is_some();
    match field {
        _ if field.is_null() => Some(if has_default() { HashNote::Default } else { HashNote::Zero }),
        _ if field.is_wholly_known() => None,
        _ if part.text.to_ascii_uppercase().contains(UNKNOWN_MARKER) => Some(HashNote::Marker),
        _ if part.text.contains("${") => Some(HashNote::SourceText),
        _ => Some(HashNote::UnknownAsEmpty),
    }
}

/// The elements of the nested set that a part stands for, if the part is a code and not their text.
fn inner_hashes(element: &Place, moment: Moment, part: &planscope_provider::HashPart) -> Vec<InnerHash> {
    let is_code = part.text.trim_end_matches(['-', ';']).parse::<u32>().is_ok();
    let holds_blocks = |field: &Value| field.items().iter().any(|item| item.as_entries().is_some());
    if !is_code || !element.value(moment).and_then(|value| value.get(&part.field)).is_some_and(holds_blocks) {
        return vec![];
    }
    let set = element.child(&Step::Attribute(part.field.clone()));
    let elements = hashed(&set, moment).map(|hashed| hashed.elements).unwrap_or_default();
    let inner = |(position, hashed)| InnerHash {
        set: set.history.set_ref(set.path.clone()),
        hash: element_hash(&set, (moment, position), hashed, true),
    };
    elements.iter().enumerate().take(INNER_ELEMENTS).map(inner).collect()
}
