//! When two IAM policies mean the same.

use planscope_value::Value;
use serde_json::{Map, Value as Json};

use crate::builtin::{Call, Outcome};
use crate::json;
use crate::overlay::Failure;

/// Order never matters, nor whether one value stands alone or in a list.
pub(super) fn are_equivalent(call: &Call) -> Outcome {
    let old = canonical(call.text(0)?);
    Ok((old.is_some() && old == canonical(call.text(1)?)).into())
}

/// Normalised, with the version first, where some services insist on it.
pub(super) fn legacy_json(call: &Call) -> Outcome {
    let mut policy: Map<String, Json> =
        serde_json::from_str(call.text(0)?).map_err(|_| Failure::Inapplicable)?;
    let version = policy.remove("Version");
    let rest = Json::Object(policy).to_string();
    let text = match version {
        Some(version) if rest == "{}" => format!("{{\"Version\":{version}}}"),
        Some(version) => format!("{{\"Version\":{version},{}", &rest[1..]),
        None => rest,
    };
    Ok(Value::string(json::escaped(&text)))
}

fn canonical(text: &str) -> Option<Json> {
    let mut policy: Map<String, Json> =
        if text.trim().is_empty() { Map::new() } else { serde_json::from_str(text).ok()? };
    if let Some(statements) = policy.get_mut("Statement") {
        let mut each: Vec<String> =
            listed(statements).iter().map(|each| canonical_statement(each).to_string()).collect();
        each.sort();
        *statements = each.into();
    }
    policy.retain(|_, value| !is_blank(value));
    Some(policy.into())
}

fn canonical_statement(statement: &Json) -> Json {
    map_entries(statement, &|key, value| match (key, value) {
        ("Effect", Json::String(effect)) => effect.to_lowercase().into(),
        ("Principal" | "NotPrincipal", Json::String(all)) if all == "*" => {
            serde_json::json!({ "AWS": ["*"] })
        }
        ("Principal" | "NotPrincipal", _) => {
            map_entries(value, &|_, identifiers| sorted(identifiers, account_of_root))
        }
        ("Condition", _) => map_entries(value, &|_, variables| {
            map_entries(variables, &|_, values| sorted(values, |text| text))
        }),
        ("Sid", _) => value.clone(),
        _ => sorted(value, |text| text),
    })
}

fn map_entries(object: &Json, change: &dyn Fn(&str, &Json) -> Json) -> Json {
    let Some(entries) = object.as_object() else { return object.clone() };
    let entries = entries.iter().map(|(key, value)| (key.clone(), change(key, value)));
    Json::Object(entries.filter(|(_, value)| !is_blank(value)).collect())
}

fn sorted(values: &Json, simplify: fn(&str) -> &str) -> Json {
    let text =
        |value: &Json| value.as_str().map_or_else(|| value.to_string(), |text| simplify(text).to_owned());
    let mut texts: Vec<String> = listed(values).iter().map(text).collect();
    texts.sort();
    texts.into()
}

/// IAM rewrites an account id as the ARN of that account's root.
fn account_of_root(principal: &str) -> &str {
    let account = principal.strip_suffix(":root").and_then(|rest| rest.rsplit_once(":iam::"));
    account.map_or(principal, |(_, account)| account)
}

pub(super) fn listed(value: &Json) -> &[Json] {
    match value {
        Json::Array(items) => items,
        Json::Null => &[],
        _ => std::slice::from_ref(value),
    }
}

pub(super) fn is_blank(value: &Json) -> bool {
    match value {
        Json::Null => true,
        Json::String(text) => text.is_empty(),
        Json::Array(items) => items.is_empty(),
        Json::Object(entries) => entries.is_empty(),
        Json::Bool(_) | Json::Number(_) => false,
    }
}
