//! Writes stand-ins in place of secrets: the same one for the same value, however it is spelt.

use std::collections::BTreeMap;
use std::fmt::Write;

use aho_corasick::{AhoCorasick, MatchKind};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use planscope_scenario::{Replacement, SecretKind};
use regex_lite::Captures;

use super::MAX_NESTING;
use super::found::{Found, Secret};
use super::scan::entries;
use super::shapes;
use crate::tokens::{Kind, is_json};

pub struct Rewriter {
    found: Found,
    /// Finds the spellings of the secrets that are too unusual to be anything else.
    searcher: AhoCorasick,
    /// For each spelling: the secret, and whether the spelling is its Base64.
    spellings: Vec<(String, bool)>,
    /// Stand-ins that the texts hold already have numbers up to this.
    taken: usize,
    indexes: BTreeMap<String, usize>,
    pub replacements: Vec<Replacement>,
    pub place: String,
}

impl Rewriter {
    pub fn new(found: Found, taken: usize) -> Self {
        let (mut patterns, mut spellings) = (vec![], vec![]);
        for secret in found.secrets.keys() {
            let is_name =
                found.names.contains(secret) && !secret.contains(|next: char| next.is_ascii_digit());
            if secret.len() >= 5 && !is_name {
                for spelling in spellings_of(secret) {
                    patterns.push(spelling);
                    spellings.push((secret.clone(), false));
                }
                patterns.push(BASE64_STANDARD.encode(secret));
                spellings.push((secret.clone(), true));
            }
        }
        let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(patterns);
        let searcher = searcher.expect("the secrets are no larger than the texts");
        let (indexes, replacements, place) = Default::default();
        Self { found, searcher, spellings, taken, indexes, replacements, place }
    }

    pub fn rewrite(&mut self, text: &str) -> String {
        self.value(text, 0)
    }

    /// Rewrites a value that may be a secret, Base64, or text with secrets in it.
    fn value(&mut self, text: &str, depth: usize) -> String {
        if let Some(secret) = self.found.secrets.get(text.trim()).cloned() {
            return text.replacen(text.trim(), &self.stand_in(text.trim(), &secret), 1);
        }
        if depth < MAX_NESTING
            && let Some(plain) = shapes::decoded(text)
        {
            let rewritten = self.value(&plain, depth + 1);
            if rewritten != plain {
                return BASE64_STANDARD.encode(rewritten);
            }
        }
        let has_literals = depth == 0 || (depth < MAX_NESTING && is_json(text));
        let text = if has_literals { self.literals(text, depth) } else { text.to_owned() };
        let text = self.private_keys(&text);
        self.prose(&text)
    }

    fn literals(&mut self, text: &str, depth: usize) -> String {
        let (mut rewritten, mut copied) = (String::new(), 0);
        for entry in entries(text) {
            // The `type` of a resource in the state, or of a variable, only happens to read like a secret.
            if entry.only_selects
                || matches!(entry.kind, Kind::Word | Kind::Comment)
                || entry.path.last() == Some(&"type")
            {
                continue;
            }
            let value = entry.value();
            let unescaped = value.replace("$${", "${").replace("%%{", "%{");
            let is_secret = self.found.secrets.contains_key(unescaped.trim());
            let old = match entry.kind {
                _ if is_secret => &unescaped,
                Kind::Quoted if !value.contains("${") => &value,
                _ => entry.text,
            };
            let new = self.value(old, depth + 1);
            if new != old {
                rewritten += &text[copied..entry.span.start];
                copied = entry.span.end;
                rewritten += &match entry.kind {
                    Kind::Quoted if old != entry.text => escaped(&new),
                    Kind::Heredoc if is_secret => new + "\n",
                    _ => new,
                };
            }
        }
        rewritten + &text[copied..]
    }

    fn private_keys(&mut self, text: &str) -> String {
        if !text.contains("PRIVATE KEY") {
            return text.to_owned();
        }
        let replace = |groups: &Captures| {
            let key = groups[2]
                .replace("\\n", "")
                .replace("\\r", "")
                .replace(|c: char| !c.is_ascii_alphanumeric(), "");
            if shapes::STAND_IN.is_match(&key) {
                return groups[0].to_owned();
            }
            let secret = Secret { kind: SecretKind::PrivateKey, name: String::new() };
            format!("{}{}{}", &groups[1], self.stand_in(&key, &secret), &groups[3])
        };
        shapes::PRIVATE_KEY.replace_all(text, replace).into_owned()
    }

    /// A secret that is too short or common to replace anywhere is replaced where it is assigned.
    fn prose(&mut self, text: &str) -> String {
        let replace = |groups: &Captures| {
            let (whole, value) = (groups.get(0).expect("it matched"), shapes::assigned(groups));
            let Some(secret) = self.found.secrets.get(value.as_str()).cloned() else {
                return groups[0].to_owned();
            };
            let (before, after) = (&text[whole.start()..value.start()], &text[value.end()..whole.end()]);
            format!("{before}{}{after}", self.stand_in(value.as_str(), &secret))
        };
        let text = shapes::ASSIGNMENT.replace_all(text, replace);
        self.anywhere(&text)
    }

    fn anywhere(&mut self, text: &str) -> String {
        let (mut rewritten, mut copied) = (String::new(), 0);
        for found in self.searcher.clone().find_iter(text) {
            let (value, is_base64) = self.spellings[found.pattern()].clone();
            let is_word_part = |next: char| next.is_alphanumeric() || next == '_';
            let is_in_word = text[..found.start()].ends_with(is_word_part)
                || text[found.end()..].starts_with(is_word_part);
            if is_in_word
                && (value.len() < 8
                    || value.bytes().all(|next| next.is_ascii_lowercase()) && value.len() < 12)
            {
                continue;
            }
            let stand_in = self.stand_in(&value, &self.found.secrets[&value].clone());
            rewritten += &text[copied..found.start()];
            rewritten += &if is_base64 { BASE64_STANDARD.encode(stand_in) } else { stand_in };
            copied = found.end();
        }
        rewritten + &text[copied..]
    }

    /// Keeps a number a number, and only the rough length of a text, which validations often check.
    pub fn stand_in(&mut self, value: &str, secret: &Secret) -> String {
        let index = *self.indexes.entry(value.to_owned()).or_insert(self.replacements.len());
        if index == self.replacements.len() {
            let number = self.taken + index + 1;
            let stand_in = if value.bytes().all(|next| next.is_ascii_digit() || next == b'.')
                && value.parse::<f64>().is_ok()
            {
                format!("1{number:0>width$}", width = value.len().clamp(4, 16) - 1)
            } else {
                format!(
                    "{:x<width$}",
                    format!("Secret{number}"),
                    width = value.len().next_multiple_of(16).min(32)
                )
            };
            self.replacements.push(Replacement {
                kind: secret.kind,
                name: secret.name.clone(),
                stand_in,
                places: vec![],
            });
        }
        let replacement = &mut self.replacements[index];
        if !replacement.places.contains(&self.place) {
            replacement.places.push(self.place.clone());
        }
        replacement.stand_in.clone()
    }
}

fn escaped(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// As it is, in a string of JSON, of Go's JSON and of HCL, and in a URL.
fn spellings_of(secret: &str) -> [String; 5] {
    let json = escaped(secret);
    let in_url = secret.bytes().fold(String::new(), |mut url, byte| {
        match byte {
            _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => url.push(byte.into()),
            _ => drop(write!(url, "%{byte:02X}")),
        }
        url
    });
    let go_json = json.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
    let hcl = json.replace("${", "$${").replace("%{", "%%{");
    [secret.to_owned(), json, go_json, hcl, in_url]
}
