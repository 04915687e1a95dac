//! Functions that any provider's overlay may need.

use planscope_value::{Data, Value};

use super::{Call, Failure, Function, Outcome, plain_text};
use crate::json;
use crate::sdk::zeroed;

pub(super) const FUNCTIONS: &[Function] = &[
    ("as_read", |call| Ok(as_read(call.value(0)?))),
    ("changed", changed),
    ("crc32", |call| Ok(Value::number(i64::from(crc32fast::hash(call.text(0)?.as_bytes()))))),
    ("dashed", dashed),
    ("in_order", in_order),
    ("is_downgrade", is_downgrade),
    ("known", |call| Ok(call.value(0)?.is_wholly_known().into())),
    ("lowercased", |call| Ok(map_strings(call.value(0)?, str::to_lowercase))),
    ("normal_json", |call| Ok(Value::string(json::normalised(call.text(0)?).ok_or(Failure::Inapplicable)?))),
    ("unknown", |_| Ok(Value::dynamic())),
    ("uppercased", |call| Ok(map_strings(call.value(0)?, str::to_uppercase))),
    ("without_nulls", without_nulls),
];

/// A value as the SDK's own diff code reads it, with zero values for nulls and unknowns.
fn as_read(value: &Value) -> Value {
    zeroed(&value.unknown_as_null())
}

/// Whether the second version is lower than the first, in the numbers that both have.
fn is_downgrade(call: &Call) -> Outcome {
    let numbers = |text: &'_ str| text.split('.').map_while(|part| part.parse().ok()).collect::<Vec<u64>>();
    let mut pairs = numbers(call.text(0)?).into_iter().zip(numbers(call.text(1)?));
    Ok(pairs.find(|(old, new)| old != new).is_some_and(|(old, new)| new < old).into())
}

/// Whether this plan changes any of the named attributes of an existing object.
fn changed(call: &Call) -> Outcome {
    let changes = (call.context.names)("changes").ok_or(Failure::Inapplicable)?;
    let exists = !call.context.get("prior").is_null();
    Ok((exists && call.arguments.iter().any(|name| changes.items().contains(name))).into())
}

/// How most custom hashes write a value: with a dash after it, or after each of its elements in sorted order.
fn dashed(call: &Call) -> Outcome {
    let value = call.value(0)?;
    let mut texts: Vec<String> =
        value.as_items().unwrap_or(std::slice::from_ref(value)).iter().map(plain_text).collect();
    texts.sort();
    Ok(Value::string(texts.iter().flat_map(|text| [text, "-"]).collect::<String>()))
}

/// A list sorted: numbers by size, and anything else by its text.
fn in_order(call: &Call) -> Outcome {
    let list = call.value(0)?;
    let mut items = list.as_items().ok_or(Failure::Inapplicable)?.to_vec();
    items.sort_by_cached_key(|item| (item.as_number().cloned(), plain_text(item)));
    Ok(list.with_items(items))
}

/// A map without its null elements. A null map is an empty one.
fn without_nulls(call: &Call) -> Outcome {
    let map = call.value(0)?;
    let entries = map.entries().iter().filter(|(_, value)| !value.is_null());
    Ok(if map.is_known() { Value::object(entries.cloned()) } else { map.clone() })
}

fn map_strings(value: &Value, change: fn(&str) -> String) -> Value {
    match value.data() {
        Data::String(text) => Value::string(change(text)),
        _ => value.map_children(&mut |_, inner| map_strings(inner, change)),
    }
}
