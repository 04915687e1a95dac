//! State files of formats 1 to 3, and the flatmaps in them.

mod read;
mod write;

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};

use planscope_core::{InstanceAddress, InstanceKey};
use planscope_value::Value;

pub use read::parse;
pub use write::to_json;

/// A flatmap whose values are strings, or unknowns in a plan.
pub type Attributes = BTreeMap<String, Value>;

/// The string, list or map at a key. No schema is needed, as the count keys give the structure.
pub fn expand(attributes: &Attributes, key: &str) -> Option<Value> {
    if let Some(value) = attributes.get(key) {
        return Some(value.clone());
    }
    let prefix = format!("{key}.");
    let below = attributes.range::<str, _>((Included(prefix.as_str()), Unbounded));
    let below: Vec<_> = below.map_while(|(key, value)| Some((key.strip_prefix(&prefix)?, value))).collect();
    below.iter().any(|(key, _)| matches!(*key, "#" | "%")).then(|| structure(&below, 0))
}

/// `entries` are sorted, and their keys are what follows the value's own.
pub fn structure(entries: &[(&str, &Value)], depth: usize) -> Value {
    const MAX_DEPTH: usize = 64;
    let count = entries.iter().find(|(key, _)| matches!(*key, "#" | "%"));
    let inner = || entries.iter().filter(|(key, _)| !matches!(*key, "#" | "%"));
    let is_index = |key: &str| {
        key.trim_start_matches('~').split('.').next().is_some_and(|step| step.parse::<u64>().is_ok())
    };
    match count {
        Some((_, count)) if !count.is_known() => return (*count).clone(),
        Some(("#", count)) if count.as_str() == Some("0") => return Value::tuple([]),
        Some(("#", _)) if inner().all(|(key, _)| is_index(key)) && depth < MAX_DEPTH => {}
        None if depth < MAX_DEPTH => {}
        // Terraform 0.6 counts a map with `#` too. A dot in a map's key is not a step.
        _ => return Value::object(inner().map(|(key, value)| (*key, (*value).clone()))),
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (key, value) in inner() {
        let (step, rest) = key.split_once('.').unwrap_or((key, ""));
        groups
            .entry((step.trim_start_matches('~').parse::<u64>().ok(), step))
            .or_default()
            .push((rest, *value));
    }
    let children = groups.into_iter().map(|((_, step), group)| match group.as_slice() {
        [("", value), ..] => (step, (*value).clone()),
        _ => (step, structure(&group, depth + 1)),
    });
    if count.is_some() { Value::tuple(children.map(|(_, child)| child)) } else { Value::object(children) }
}

/// An instance's key in its module's part of the state: `aws_instance.web.2`.
pub fn key(address: &InstanceAddress) -> String {
    match address.key {
        InstanceKey::Index(index) => format!("{}.{index}", address.resource),
        _ => address.resource.to_string(),
    }
}
