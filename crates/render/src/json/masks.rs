//! A value as plan JSON splits it: what is known, where it is unknown, and where it is sensitive.

use planscope_value::{Data, Type, Value};
use serde_json::Value as Json;

/// An unknown attribute is left out, and an unknown element is null. `None` if all of it is unknown.
pub fn known_part(value: &Value) -> Option<Json> {
    Some(match value.data() {
        Data::Unknown(_) => return None,
        Data::Number(number) => Value::number(number.as_saved()).to_json(),
        Data::Null(_) | Data::Bool(_) | Data::String(_) => value.to_json(),
        Data::Map(entries) | Data::Object(entries) => {
            entries.iter().filter_map(|(key, value)| Some((key.as_str(), known_part(value)?))).collect()
        }
        _ => value.items().iter().map(|item| known_part(item).unwrap_or_default()).collect(),
    })
}

pub fn unknown_mask(value: &Value) -> Json {
    if value.is_known() { mask_inside(value, unknown_mask) } else { true.into() }
}

pub fn sensitive_mask(value: &Value) -> Json {
    match value.as_unknown().map(|unknown| &unknown.ty) {
        _ if value.is_sensitive() => true.into(),
        Some(Type::List(_) | Type::Set(_) | Type::Tuple(_)) => Json::Array(vec![]),
        Some(Type::Map(_) | Type::Object(_)) => Json::Object(serde_json::Map::new()),
        _ => mask_inside(value, sensitive_mask),
    }
}

/// Arrays keep every element's mask; objects drop those that are `false`.
fn mask_inside(value: &Value, mask: fn(&Value) -> Json) -> Json {
    if let Some(items) = value.as_items() {
        return items.iter().map(mask).collect();
    }
    let Some(entries) = value.as_entries() else { return false.into() };
    entries
        .iter()
        .map(|(key, value)| (key.as_str(), mask(value)))
        .filter(|(_, mask)| *mask != false)
        .collect()
}
