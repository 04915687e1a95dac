//! Copies of sensitive values. Providers drop the mark when they copy an argument into a computed
//! attribute, such as `tags` into `tags_all` or a name into an ARN. Terraform then prints the copy, but
//! explanations do not.

use std::collections::BTreeSet;

use planscope_core::{Run, SHORTEST_SECRET};
use planscope_value::{Data, EcoString, Marks, Value, go_quote};

use crate::shown::{SENSITIVE, holds_any};

/// The value, marked as sensitive if it repeats a sensitive variable, or a text that is sensitive in `holder`.
pub fn concealed(run: &Run, value: &Value, holder: &Value) -> Value {
    let nearby = sensitive_texts(holder);
    let mut telling = BTreeSet::new();
    telling.extend(nearby.iter().filter(|text| text.len() >= SHORTEST_SECRET).cloned());
    let is_secret =
        |text: &str| nearby.contains(text) || holds_any(text, &telling) || holds_any(text, &run.secrets);
    let is_copy = !(nearby.is_empty() && run.secrets.is_empty()) && repeats(run, value, &is_secret);
    value.clone().marked(if is_copy { Marks::SENSITIVE } else { Marks::empty() })
}

/// Takes the sensitive variables out of a message.
pub fn blank_secrets(run: &Run, text: &mut String) {
    // Backwards, so that one that starts with another goes first.
    for secret in run.secrets.iter().rev() {
        let quoted = go_quote(secret);
        for form in [secret, &quoted[1..quoted.len() - 1]] {
            *text = text.replace(form, SENSITIVE);
        }
    }
}

/// The texts inside a value that are marked as sensitive, or lie in something that is.
pub fn sensitive_texts(value: &Value) -> BTreeSet<EcoString> {
    let mut texts = BTreeSet::new();
    add_texts(value, false, &mut texts);
    texts
}

fn add_texts(value: &Value, is_hidden: bool, texts: &mut BTreeSet<EcoString>) {
    let is_hidden = is_hidden || value.is_sensitive();
    match value.data() {
        Data::String(text) if is_hidden && !text.is_empty() => drop(texts.insert(text.clone())),
        // One secret marks a whole set, and its other texts are everyday ones.
        Data::Set(_) => {}
        _ if is_hidden || value.deep_marks().contains(Marks::SENSITIVE) => {
            value.values().for_each(|child| add_texts(child, is_hidden, texts));
        }
        _ => {}
    }
}

fn repeats(run: &Run, value: &Value, is_secret: &dyn Fn(&str) -> bool) -> bool {
    !value.is_sensitive()
        && (value.as_str().is_some_and(is_secret)
            || value.entries().iter().any(|(key, _)| run.secrets.contains(key))
            || value.values().any(|child| repeats(run, child, is_secret)))
}
