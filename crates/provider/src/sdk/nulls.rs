//! The shim's repairs: a flatmap cannot tell null from empty, and Terraform can.

use planscope_value::{Data, Type, Value};

use crate::objects::map_objects;
use crate::schema::{Block, Member};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Also a refresh.
    Plan,
    Apply,
}

/// Restores in `result` the nulls, empties and unknowns that `given` had before it went through the SDK.
pub(super) fn restored(result: &Value, given: &Value, stage: Stage) -> Value {
    let applying = stage == Stage::Apply;
    if !given.is_known() {
        let lost = result.is_null() && !applying;
        return if lost { Value::unknown(result.ty()).with_origin(given.origin()) } else { result.clone() };
    }
    let is_empty =
        |value: &Value| value.is_present() && value.element_count() == 0 && value.ty().is_collection();
    if applying && ((given.is_null() && is_empty(result)) || (result.is_null() && is_empty(given))) {
        return given.clone();
    }
    match (result.data(), given.data()) {
        (Data::Map(_) | Data::Object(_), Data::Map(_) | Data::Object(_)) => {
            result.map_children(&mut |step, inner| {
                match given.child(&step) {
                    // A computed map gets an unknown in the place of each empty string.
                    Some(given)
                        if !inner.is_known()
                            && given.is_present()
                            && matches!(result.data(), Data::Map(_)) =>
                    {
                        given.clone()
                    }
                    Some(given) => restored(inner, given, stage),
                    None => inner.clone(),
                }
            })
        }
        // Elements cannot be paired up, so a set is taken to be applied as it was planned.
        (Data::Set(_) | Data::Null(_), Data::Set(_)) if applying && given.is_wholly_known() => given.clone(),
        (Data::List(items), Data::List(given_items)) if items.len() == given_items.len() => result
            .with_items(
                items
                    .iter()
                    .zip(given_items.iter())
                    .map(|(item, given)| restored(item, given, stage))
                    .collect(),
            ),
        (Data::Null(_), Data::List(items)) if !applying && !items.iter().any(Value::is_known) => {
            given.clone()
        }
        (Data::Null(_), Data::String(text)) if text.is_empty() => given.clone(),
        _ => result.clone(),
    }
}

/// Whether two values differ only in ways that the SDK cannot see.
pub(super) fn are_equivalent(a: &Value, b: &Value) -> bool {
    a.values().zip(b.values()).all(|(a, b)| a == b || fingerprint(a) == fingerprint(b))
}

/// The same for values that the SDK cannot tell apart. Empty for null and for every zero value.
pub(crate) fn fingerprint(value: &Value) -> String {
    match value.data() {
        Data::Unknown(_) => "?".into(),
        _ if value.is_null() || *value == zero(value.ty()) => String::new(),
        Data::Set(items) => {
            let mut prints: Vec<String> = items.iter().map(fingerprint).collect();
            prints.sort();
            prints.dedup();
            format!("{}{{{}}}", items.len(), prints.join(","))
        }
        Data::List(items) | Data::Tuple(items) => {
            format!("{}[{}]", items.len(), items.iter().map(fingerprint).collect::<Vec<_>>().join(","))
        }
        Data::Map(entries) | Data::Object(entries) => {
            let prints: Vec<String> =
                entries.iter().map(|(key, value)| format!("{key:?}{}", fingerprint(value))).collect();
            format!("({})", prints.join(","))
        }
        _ => value.to_json().to_string(),
    }
}

/// What Go makes of a value that is not set.
pub(crate) fn zero(ty: Type) -> Value {
    match ty {
        Type::Bool => Value::bool(false),
        Type::Number => Value::number(0),
        Type::String => "".into(),
        _ => Value::empty(ty),
    }
}

/// A value as a provider's own code reads it: a map has no null elements, and any other null is a zero value.
pub(crate) fn zeroed(value: &Value) -> Value {
    match value.data() {
        Data::Null(ty) => zero(ty.clone()),
        Data::Map(entries) => {
            value.with_entries(entries.iter().filter(|(_, inner)| !inner.is_null()).cloned().collect())
        }
        _ => value.map_children(&mut |_, inner| zeroed(inner)),
    }
}

/// In a new object, every computed attribute that has no value is unknown.
pub(super) fn with_computed_unknown(block: &Block, object: &Value) -> Value {
    crate::objects::map_members(block, object, &mut |member, value| match member {
        Member::Attribute(attribute) if attribute.computed && value.is_null() => {
            Value::unknown(attribute.ty.clone())
        }
        Member::Attribute(_) => value.clone(),
        Member::Block(nested) => {
            map_objects(nested.nesting, value, &mut |_, inner| with_computed_unknown(&nested.block, inner))
        }
    })
}
