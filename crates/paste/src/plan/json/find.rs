//! Finds plan JSON in a log, and saves what it can of one that is damaged.

use serde::Deserialize;
use serde_json::Deserializer;

use super::{Document, Resource};
use crate::cursor::Cursor;
use crate::scan;

const FIRST_KEY: &str = "\"format_version\"";
const CHANGE_KEYS: [&str; 2] = ["\"after_unknown\"", "\"resource_changes\""];
/// The ends of keys that stand near values which may be sensitive.
const SECRET_KEYS: [&str; 7] = [
    "format_version",
    "terraform_version",
    "_sensitive",
    "sensitive_values",
    "sensitive_attributes",
    "after_unknown",
    "constant_value",
];

/// Whether the text may be part of a plan or state in JSON, where a mark can be far from its value.
pub fn may_hold_secrets(text: &str) -> bool {
    SECRET_KEYS.iter().any(|key| {
        text.match_indices(key)
            .any(|(at, _)| text[at + key.len()..].trim_start_matches('\\').starts_with('"'))
    })
}

/// The plan that a text consists of.
pub fn whole(text: &str) -> Option<Document<'_>> {
    serde_json::from_str(text).ok().filter(Document::is_plan)
}

/// The value that a text starts with, or else how far it could be read.
fn leading<'a, T: Deserialize<'a>>(text: &'a str) -> (Option<T>, usize) {
    let mut values = Deserializer::from_str(text).into_iter();
    match values.next() {
        Some(Ok(value)) => (Some(value), values.byte_offset()),
        Some(Err(error)) => (None, text.floor_char_boundary(error.column().saturating_sub(1))),
        None => (None, 0),
    }
}

/// Parts a log into the plans in it, each as whole JSON, and the rest. A state in JSON is dropped.
pub fn split(log: String) -> (Vec<String>, String) {
    let has_json = CHANGE_KEYS.iter().chain([&FIRST_KEY]).any(|key| scan::contains(&log, key));
    if has_json { parted(&log) } else { (vec![], log) }
}

fn parted(mut log: &str) -> (Vec<String>, String) {
    let (mut plans, mut rest) = (vec![], String::new());
    while let Some(start) = scan::find(log, FIRST_KEY).and_then(|key| log[..key].rfind('{')) {
        // The state inside a plan starts with the same key.
        if CHANGE_KEYS.iter().any(|key| log[..start].contains(key)) {
            break;
        }
        rest.push_str(&log[..start]);
        log = &log[start..];
        let (Some(document), length) = leading::<Document>(log) else {
            return with_damaged(plans, rest, log);
        };
        plans.extend(document.is_plan().then(|| log[..length].to_owned()));
        log = &log[length..];
    }
    let Some(first) = CHANGE_KEYS.iter().filter_map(|key| scan::find(log, key)).min() else {
        return (plans, rest + log);
    };
    let errors_end =
        ["╵", "issue tracker."].iter().find_map(|end| Some(log[..first].rfind(end)? + end.len()));
    let (errors, json) = log.split_at(errors_end.unwrap_or(0));
    with_damaged(plans, rest + errors, json)
}

/// Where damaged JSON ends is anyone's guess, so only the errors after it are kept.
fn with_damaged(mut plans: Vec<String>, mut rest: String, log: &str) -> (Vec<String>, String) {
    let last = SECRET_KEYS.iter().filter_map(|key| log.rfind(key)).max().unwrap_or(0);
    let error =
        ["\n╷", "\n│ Error: ", "\nError: "].iter().find_map(|start| Some(last + log[last..].find(start)?));
    let (json, errors) = log.split_at(error.unwrap_or(log.len()));
    // JSON needs no line breaks, so any inside a string are a terminal's.
    let json = json.replace('\n', "");
    plans.push(match leading::<Document>(&json) {
        (Some(document), length) if document.is_plan() => json[..length].to_owned(),
        _ => salvaged(&json),
    });
    rest.push_str(errors);
    (plans, rest)
}

/// A plan of the changes that are whole. Of any other, the marks of sensitive values may be lost.
fn salvaged(json: &str) -> String {
    let mut version = Cursor::new(json);
    let version = version.until("\"terraform_version\" :").and_then(|_| version.string());
    let drift = json.find("\"resource_drift\"").map(|start| {
        start..json.find("\"resource_changes\"").filter(|end| *end > start).unwrap_or(json.len())
    });
    let (mut changes, mut drifts, mut done) = (vec![], vec![], 0);
    for (start, _) in json.match_indices('{') {
        let opens = |key| Cursor::new(&json[start + 1..]).sees(key);
        if start < done || !(opens("\"address\"") || opens("\"action_reason\"")) {
            continue;
        }
        let (resource, length) = leading::<Resource>(&json[start..]);
        done = start + length;
        if resource.is_some() {
            if drift.as_ref().is_some_and(|drift| drift.contains(&start)) {
                &mut drifts
            } else {
                &mut changes
            }
            .push(&json[start..done]);
        }
    }
    format!(
        r#"{{"is_cut":true,"terraform_version":{},"resource_drift":[{}],"resource_changes":[{}]}}"#,
        serde_json::json!(version.as_deref()),
        drifts.join(","),
        changes.join(",")
    )
}
