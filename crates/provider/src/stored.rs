//! Objects that come as JSON: from a state file, or typed by the user.

use ecow::EcoString;
use planscope_value::{Type, Value};
use serde_json::Value as Json;

use crate::objects::{as_stored, without_write_only};
use crate::schema::{Plugin, ResourceSchema};

/// An object of a state file, which an older or newer schema may have shaped.
pub(crate) fn read(schema: &ResourceSchema, json: &Json) -> Value {
    let ty = schema.block.implied_type();
    let value = Value::from_json(json, ty).unwrap_or_else(|_| carried_over(json, ty));
    match schema.plugin {
        Plugin::Sdk => as_stored(&schema.block, &value),
        Plugin::Framework => without_write_only(&schema.block, &value),
    }
}

/// The top-level members of `json` that [`read`] could make nothing of, given what it returned.
pub(crate) fn lost(schema: &ResourceSchema, json: &Json, object: &Value) -> Vec<EcoString> {
    let is_lost = |name: &str| {
        let (given, ty) = (json.get(name)?, schema.block.implied_type().attribute(name)?);
        Some(Value::from_json(given, ty).is_err() && carried_over(given, ty).is_null())
    };
    let blank = object.entries().iter().filter(|(_, value)| value.is_null() || value.as_items() == Some(&[]));
    blank.map(|(name, _)| name).filter(|name| is_lost(name) == Some(true)).cloned().collect()
}

/// Keeps what fits the type, and leaves the rest null.
fn carried_over(json: &Json, ty: &Type) -> Value {
    match (json, ty) {
        (Json::Object(entries), Type::Object(attributes)) => {
            Value::object(attributes.iter().map(|(name, ty)| {
                (name.clone(), carried_over(entries.get(name.as_str()).unwrap_or(&Json::Null), ty))
            }))
        }
        (Json::Array(items), Type::List(element) | Type::Set(element)) => {
            let items = items.iter().map(|item| carried_over(item, element));
            Value::sequence(ty.clone(), items.filter(|item| !item.is_null()).collect())
        }
        // A block of at most one element and a single object are the two usual forms of the same thing.
        (Json::Array(items), Type::Object(_)) if items.len() == 1 => carried_over(&items[0], ty),
        (Json::Object(_), Type::List(element) | Type::Set(element))
            if matches!(**element, Type::Object(_)) =>
        {
            Value::sequence(ty.clone(), vec![carried_over(json, element)])
        }
        _ => Value::from_json(json, ty).unwrap_or_else(|_| Value::null(ty.clone())),
    }
}

/// The object with the values that `json` gives for some of its top-level attributes or blocks.
pub(crate) fn overlaid(schema: &ResourceSchema, object: &Value, json: &Json) -> Value {
    let given = read(schema, json);
    object.map_children(&mut |step, value| match step.name().filter(|name| json.get(name).is_some()) {
        Some(name) => given.attribute(name),
        None => value.clone(),
    })
}

/// Why a value that the user gave for a top-level attribute or block is of no use, if one is.
pub(crate) fn misfit(schema: &ResourceSchema, json: &Json) -> Option<String> {
    json.as_object()?.iter().find_map(|(name, given)| {
        let ty = schema.block.member(name)?.ty();
        let is_lost = !given.is_null() && !ty.has_dynamic() && carried_over(given, &ty).is_null();
        is_lost.then(|| format!("`{name}` must be of the type {ty}"))
    })
}
