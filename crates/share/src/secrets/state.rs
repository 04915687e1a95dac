//! The values that a state file itself lists as sensitive.

use planscope_scenario::SecretKind;
use serde_json::Value as Json;

use super::found::{Found, Secret};

pub fn add_marked(state: &Json, found: &mut Found) {
    let items = |json: &'_ Json| json.as_array().cloned().unwrap_or_default();
    for instance in items(&state["resources"]).iter().flat_map(|resource| items(&resource["instances"])) {
        for path in items(&instance["sensitive_attributes"]) {
            let value = items(&path).iter().fold(&instance["attributes"], |value, step| {
                let key = step["value"].get("value").unwrap_or(&step["value"]);
                let index = key.as_u64().and_then(|index| usize::try_from(index).ok());
                // A step into a set names an element and not a place, so the whole set stays marked.
                index.map_or_else(|| value.get(key.as_str()?), |index| value.get(index)).unwrap_or(value)
            });
            let name = path[0]["value"].as_str().unwrap_or_default().to_owned();
            let secret = Secret { kind: SecretKind::Sensitive, name };
            match value {
                Json::String(text) => found.add(text, &secret, 0),
                // One secret marks its whole set, whose other values are everyday ones.
                Json::Array(_) if holds_known(value, found) => {}
                _ => found.add(&value.to_string(), &secret, 0),
            }
        }
    }
}

fn holds_known(value: &Json, found: &Found) -> bool {
    match value {
        Json::String(text) => found.secrets.contains_key(text),
        Json::Array(items) => items.iter().any(|item| holds_known(item, found)),
        Json::Object(fields) => fields.values().any(|field| holds_known(field, found)),
        _ => false,
    }
}
