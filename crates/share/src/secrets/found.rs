//! The secrets found so far, and those that a single value gives away by its name or its look.

use std::collections::{BTreeMap, BTreeSet};

use planscope_scenario::SecretKind;
use serde_json::Value as Json;

use super::MAX_NESTING;
use super::scan::{Entry, entries};
use super::shapes::{self, REFERENCE, is_secret_name};
use crate::tokens::{Kind, is_json};

#[derive(Clone)]
pub struct Secret {
    pub kind: SecretKind,
    /// The variable or attribute, if it has one.
    pub name: String,
}

#[derive(Default)]
pub struct Found {
    pub secrets: BTreeMap<String, Secret>,
    /// The names that the texts are built of. Replacing one of these everywhere would break them.
    pub names: BTreeSet<String>,
}

/// A flatmap's `tags.%` or `rules.#`.
pub fn is_size(entry: &Entry) -> bool {
    entry.path.last().is_some_and(|key| key.ends_with(['#', '%']))
}

/// The secret that an entry is by its name, or by the name in the entry before it.
pub fn named_secret(entry: &Entry, previous: Option<&Entry>) -> Option<Secret> {
    if entry.is_marked {
        return Some(Secret { kind: SecretKind::Sensitive, name: (*entry.path.last()?).to_owned() });
    }
    let is_wrapper = |key: &&&str| matches!(**key, "default" | "value" | "Value" | "Old" | "New");
    let mut keys = entry.path.iter().rev().skip_while(is_wrapper).copied();
    let key = keys.next()?;
    let is_pair = |label: &&Entry| {
        let is =
            |entry: &Entry, key: &str| entry.path.last().is_some_and(|last| last.eq_ignore_ascii_case(key));
        is(entry, "value") && (is(label, "name") || is(label, "key")) && is_secret_name(label.text)
    };
    let name = match previous.filter(is_pair) {
        Some(label) => label.text,
        None if is_secret_name(key) => key,
        None if shapes::is_public_name(key) || entry.path.len() > 2 && entry.path[0] == "resources" => {
            return None;
        }
        None => [key]
            .into_iter()
            .chain(keys.find(|key| *key != "default"))
            .find(|key| shapes::holds_secrets(key))?,
    };
    let is_reference = entry.text.starts_with("arn:") || entry.text.starts_with('<');
    (!is_reference && !is_size(entry)).then(|| Secret { kind: SecretKind::Credential, name: name.to_owned() })
}

impl Found {
    /// Of JSON, it takes the values, so that a document stays one, and stays equal to its `jsonencode`.
    pub fn add(&mut self, value: &str, secret: &Secret, depth: usize) {
        let value = value.trim();
        if depth < MAX_NESTING && is_json(value) && serde_json::from_str::<Json>(value).is_ok() {
            for entry in entries(value).iter().filter(|entry| entry.kind != Kind::Word) {
                self.add(&entry.value(), secret, depth + 1);
            }
        } else if let Some(text) = shapes::decoded(value).filter(|_| depth < MAX_NESTING) {
            self.add(&text, secret, depth + 1);
        } else if !is_harmless(value) {
            self.secrets.entry(value.to_owned()).or_insert_with(|| secret.clone());
        }
    }

    /// Searches a value that is not secret by its name for parts that are.
    pub fn look_inside(&mut self, entry: &Entry, depth: usize) {
        let words = entry.path.iter().chain((entry.kind == Kind::Word).then_some(&entry.text));
        for name in words.flat_map(|word| word.split('.')) {
            if !self.names.contains(name) {
                self.names.insert(name.to_owned());
            }
        }
        if entry.text.len() < 8 || matches!(entry.kind, Kind::Word | Kind::Number) {
            return;
        }
        let value = entry.value();
        let value = shapes::decoded(&value).unwrap_or(value);
        if is_json(&value) && depth < MAX_NESTING {
            let inner = entries(&value);
            for (at, entry) in inner.iter().enumerate() {
                let secret = named_secret(entry, inner[..at].last());
                if let Some(secret) =
                    secret.filter(|_| entry.kind != Kind::Word && !entry.text.contains("${"))
                {
                    self.add(&entry.value(), &secret, depth + 1);
                }
                self.look_inside(entry, depth + 1);
            }
            return;
        }
        self.search_prose(&value);
        let is_public = entry.path.last().is_some_and(|key| shapes::is_public_name(key));
        if !is_public
            && !value.contains("-----BEGIN")
            && !value.starts_with("arn:")
            && !value.starts_with("ssh-")
        {
            for run in shapes::random_runs(&value) {
                self.add_token(run);
            }
        }
    }

    pub fn search_prose(&mut self, text: &str) {
        for token in shapes::TOKEN.captures_iter(text).filter_map(|groups| groups.iter().flatten().nth(1)) {
            self.add_token(token.as_str());
        }
        for groups in shapes::ASSIGNMENT.captures_iter(text) {
            let (whole, value) = (&groups[0], shapes::assigned(&groups).as_str());
            let is_code = value.starts_with('$') || value.contains("${") || REFERENCE.is_match(value);
            if !is_code && !text.starts_with("arn:") && !value.starts_with("arn:") {
                let name = whole.split(['=', ':', ' ', '"', '\'']).next().unwrap_or_default();
                self.add(value, &Secret { kind: SecretKind::Credential, name: name.to_owned() }, 0);
            }
        }
    }

    fn add_token(&mut self, token: &str) {
        if !is_harmless(token) {
            self.secrets
                .entry(token.to_owned())
                .or_insert(Secret { kind: SecretKind::Token, name: String::new() });
        }
    }
}

/// Values that tell nothing, that are replaced already, or that are replaced by their shape.
fn is_harmless(value: &str) -> bool {
    matches!(value, "" | "true" | "false" | "null")
        || (value.len() < 4 && value.parse::<f64>().is_ok())
        || shapes::STAND_IN.find(value).is_some_and(|found| found.len() == value.len())
        || (value.starts_with("-----BEGIN") && value.ends_with("-----") && value.contains("PRIVATE KEY"))
}
