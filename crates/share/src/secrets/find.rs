//! Finds the secrets of a scenario: by name, by schema, and by following references from those.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use planscope_scenario::SecretKind;
use regex_lite::Regex;
use serde_json::Value as Json;

use super::found::{Found, Secret, is_size, named_secret};
use super::scan::{Entry, entries};
use super::shapes::{self, REFERENCE};
use super::texts::{Role, Text};
use super::{Knowledge, MAX_NESTING, state};
use crate::tokens::{Kind, is_json};

static INTERPOLATION: LazyLock<Regex> = LazyLock::new(|| shapes::regex(r"(?:^|[^$%])[$%]\{"));

/// A value that a variable, local or output is given, under a path such as `var.db.password`.
struct Binding<'a> {
    path: Vec<&'a str>,
    entry: Entry<'a>,
    has_templates: bool,
}

struct Finder<'a> {
    found: Found,
    texts: &'a [Text<'a>],
    bindings: BTreeMap<(&'a str, &'a str), Vec<Binding<'a>>>,
    /// Paths such as `var.db.password` whose values are secret, and are yet to be followed.
    pending: Vec<(Vec<&'a str>, Secret)>,
}

pub fn find<'a>(texts: &'a [Text<'a>], knowledge: &Knowledge) -> Found {
    let mut finder = Finder { found: Found::default(), texts, bindings: BTreeMap::new(), pending: vec![] };
    for text in texts {
        finder.read(text, knowledge);
    }
    finder.follow_references();
    let mut found = finder.found;
    for (name, value) in &knowledge.sensitive_values {
        found.add(value, &Secret { kind: SecretKind::Sensitive, name: name.clone() }, 0);
    }
    for text in texts.iter().filter(|text| text.role == Role::State) {
        if let Ok(json) = serde_json::from_str::<Json>(text.content.trim_start_matches('\u{feff}')) {
            state::add_marked(&json, &mut found);
        }
    }
    found
}

impl<'a> Finder<'a> {
    fn read(&mut self, text: &'a Text<'a>, knowledge: &Knowledge) {
        let content: &'a str = text.content;
        let has_templates = text.role == Role::Configuration;
        let mut entries = entries(content);
        match &text.role {
            Role::Variable(name) => {
                if !is_json(content) {
                    let (kind, span) = (Kind::Heredoc, 0..content.len());
                    let (path, keys, is_marked, only_selects) = Default::default();
                    entries = vec![Entry { path, kind, text: content, span, keys, is_marked, only_selects }];
                }
                for entry in &mut entries {
                    entry.path.insert(0, name);
                }
            }
            Role::Other if !is_json(content) => self.found.search_prose(content),
            _ => {}
        }
        let mut resource_type = if let Role::Object(name) = &text.role { name.as_str() } else { "" };
        let mut previous: Option<Entry> = None;
        for entry in entries {
            match entry.path[..] {
                ["resource" | "data" | "ephemeral" | "provider", name, ..] => resource_type = name,
                _ if has_templates => resource_type = "",
                ["resources", "type"] | ["modules", "resources", _, "type"] => resource_type = entry.text,
                _ => {}
            }
            let is_sensitive = |name: &&str| (knowledge.is_sensitive)(resource_type, name);
            let by_schema = entry.path.iter().flat_map(|key| key.split('.')).find(is_sensitive);
            let secret = match by_schema {
                Some(name) if !is_size(&entry) => {
                    Some(Secret { kind: SecretKind::Sensitive, name: name.into() })
                }
                _ => named_secret(&entry, previous.as_ref()),
            };
            self.found.look_inside(&entry, 0);
            if let Some(secret) = secret {
                self.take(&entry, has_templates, &[], &secret);
            }
            self.bind(&text.role, &entry);
            previous = Some(entry);
        }
    }

    fn bind(&mut self, role: &Role, entry: &Entry<'a>) {
        let (space, name, rest) = match (role, &entry.path[..]) {
            (Role::VariablesFile | Role::Variable(_), [name, rest @ ..])
            | (_, ["variable", name, "default", rest @ ..] | ["module", _, name, rest @ ..]) => {
                ("var", *name, rest)
            }
            (_, ["locals", name, rest @ ..]) => ("local", *name, rest),
            (
                _,
                ["output" | "outputs", name, "value", rest @ ..]
                | ["modules", "outputs", name, "value", rest @ ..],
            ) => ("output", *name, rest),
            (_, [.., block, name, "sensitive" | "ephemeral"]) if entry.text == "true" => {
                let space = if *block == "variable" { "var" } else { "output" };
                let secret = Secret { kind: SecretKind::Sensitive, name: format!("{space}.{name}") };
                return self.pending.push((vec![space, name], secret));
            }
            _ => return,
        };
        let has_templates = *role == Role::Configuration;
        let binding = Binding { path: rest.to_vec(), entry: entry.clone(), has_templates };
        self.bindings.entry((space, name)).or_default().push(binding);
    }

    /// Modules are not told apart: a name that is secret in one is secret in all.
    fn follow_references(&mut self) {
        let bindings = std::mem::take(&mut self.bindings);
        let mut followed = BTreeSet::new();
        // The declarations that say "sensitive" come first, since they name a secret best.
        self.pending.sort_by_key(|(_, secret)| secret.kind == SecretKind::Sensitive);
        while let Some((path, secret)) = self.pending.pop() {
            let [space, name, wanted @ ..] = &path[..] else { continue };
            if !followed.insert(path.clone()) {
                continue;
            }
            for binding in bindings.get(&(*space, *name)).into_iter().flatten() {
                if binding.path.iter().zip(wanted).all(|(written, wanted)| written == wanted) {
                    let further = wanted.get(binding.path.len()..).unwrap_or_default();
                    self.take(&binding.entry, binding.has_templates, further, &secret);
                }
            }
        }
    }

    /// Takes a literal as secret, or else what it refers to, down to the `further` names.
    fn take(&mut self, entry: &Entry<'a>, has_templates: bool, further: &[&'a str], secret: &Secret) {
        if entry.only_selects || entry.kind == Kind::Comment {
            return;
        }
        let is_template = has_templates && INTERPOLATION.is_match(entry.text);
        if entry.kind == Kind::Word || is_template {
            for reference in REFERENCE.find_iter(entry.text) {
                let names = reference.as_str().split('.').chain(entry.keys.iter().chain(further).copied());
                let names = names.filter(|name| name.parse::<usize>().is_err());
                self.pending.push((names.take(MAX_NESTING).collect(), secret.clone()));
            }
        }
        if is_template {
            for word in fixed_words(entry.text) {
                self.found.add(word, secret, 0);
            }
        } else if entry.kind != Kind::Word {
            let value = entry.value();
            let value = if has_templates { value.replace("$${", "${").replace("%%{", "%{") } else { value };
            self.found.add(self.file_named(&value).unwrap_or(&value), secret, 0);
        }
        if is_template && let Some(content) = self.file_named(entry.text) {
            self.found.add(content, secret, 0);
        }
    }

    /// The content of the file that a path such as `${path.module}/key.txt` leads to.
    fn file_named(&self, path: &str) -> Option<&'a str> {
        let name =
            |path: &str| path.trim_end_matches(['"', ')', '}']).rsplit(['/', '"']).next().map(str::to_owned);
        let wanted = name(path);
        let mut files = self.texts.iter().filter(|text| text.role == Role::Other);
        files.find(|file| name(&file.place) == wanted).map(|file| file.content.as_str())
    }
}

/// The parts of a template that could be a password: those that are written out and hold a digit.
fn fixed_words(template: &str) -> impl Iterator<Item = &str> {
    let words = template.split(|next: char| next.is_whitespace() || "\"'{}$:@/=;,\\()".contains(next));
    words.filter(|word| {
        word.len() >= 6 && !word.contains('.') && word.contains(|next: char| next.is_ascii_digit())
    })
}
