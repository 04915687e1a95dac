//! Values as the user may see them. Every value that an explanation quotes passes through here.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Bound::{Included, Unbounded};

use planscope_core::{Run, Step};
use planscope_scenario::report::{Shown, ShownKind, Source};
use planscope_scenario::{Range, Span};
use planscope_value::{Data, EcoString, Origin, Value, go_quote};

pub const SENSITIVE: &str = "(sensitive value)";
/// Starts with a noncharacter, which Unicode keeps for a program's own use.
const HIDDEN_PREFIX: &str = "\u{fdd0}hidden ";
pub const UNKNOWN: &str = "(known after apply)";

/// How many characters of one value a sentence quotes.
const QUOTED_LENGTH: usize = 60;

/// How many characters of one value a view shows.
const SHOWN_LENGTH: usize = 4000;

/// Turns the values and spans of one step into what the page draws.
#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    pub run: &'a Run,
    pub step: &'a Step,
}

impl Viewer<'_> {
    pub fn shown(self, value: &Value) -> Shown {
        let origin = value.as_unknown().and_then(|unknown| unknown.origin.as_deref()).map(Origin::root);
        Shown {
            invented: self.is_invented(value),
            origin: origin.map(|origin| Box::new(self.source(origin.to_string(), origin.span))),
            ..shown(value)
        }
    }

    /// Whether what is shown of the value holds something that the simulated API made up.
    pub fn is_invented(self, value: &Value) -> bool {
        match value.as_str() {
            _ if value.is_sensitive() => false,
            Some(text) => holds_any(text, self.run.cloud.invented()),
            None => value.values().any(|child| self.is_invented(child)),
        }
    }

    pub fn range(self, span: Span) -> Range {
        self.step.config.sources.range(span)
    }

    pub fn source(self, label: String, span: Option<Span>) -> Source {
        Source { label, range: span.map(|span| self.range(span)) }
    }
}

/// A value from outside a run.
pub fn shown(value: &Value) -> Shown {
    Shown { text: line(value, SHOWN_LENGTH), kind: kind(value), ..Shown::default() }
}

pub fn shown_by(viewer: Option<Viewer>, value: &Value) -> Shown {
    viewer.map_or_else(|| shown(value), |viewer| viewer.shown(value))
}

/// Stands for a value that pasted text leaves out. Two with one `id` are taken to be equal.
pub fn hidden(id: usize) -> Value {
    Value::string(format!("{HIDDEN_PREFIX}{id}"))
}

pub fn is_hidden(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.starts_with(HIDDEN_PREFIX))
}

/// Whether one of the `pieces` stands in the text as whole words.
pub fn holds_any(text: &str, pieces: &BTreeSet<EcoString>) -> bool {
    let is_edge = |at: usize| {
        !(text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric))
    };
    let starts_piece = |start: usize| {
        let mut rest = &text[start..];
        // Any piece that `rest` starts with is also the start of the last piece that sorts before it.
        while let Some(piece) = pieces.range::<str, _>((Unbounded, Included(rest))).next_back() {
            let shared = piece.bytes().zip(rest.bytes()).take_while(|(a, b)| a == b).count();
            if shared == 0 || (shared == piece.len() && is_edge(start + shared)) {
                return shared > 0;
            }
            rest = &rest[..rest.floor_char_boundary(shared.min(piece.len() - 1))];
        }
        false
    };
    !pieces.is_empty() && text.char_indices().any(|(start, _)| is_edge(start) && starts_piece(start))
}

fn kind(value: &Value) -> ShownKind {
    match value.data() {
        _ if value.is_sensitive() || is_hidden(value) => ShownKind::Sensitive,
        Data::Null(_) => ShownKind::Null,
        Data::Unknown(_) => ShownKind::Unknown,
        Data::Bool(_) => ShownKind::Bool,
        Data::Number(_) => ShownKind::Number,
        Data::String(_) => ShownKind::String,
        _ => ShownKind::Collection,
    }
}

/// The value on one line, cut after about `limit` bytes.
fn line(value: &Value, limit: usize) -> String {
    let mut text = String::new();
    write_value(&mut text, value, limit);
    if text.len() > limit {
        text.truncate(text.floor_char_boundary(limit));
        text.push('…');
    }
    text
}

/// The value for use in a sentence, without a backtick that would end its code span.
pub fn brief(value: &Value) -> String {
    line(value, QUOTED_LENGTH).replace('`', "'")
}

fn write_value(text: &mut String, value: &Value, limit: usize) {
    let (open, close) = match value.data() {
        _ if value.is_sensitive() => return text.push_str(SENSITIVE),
        _ if is_hidden(value) => return text.push_str("(not shown)"),
        Data::Null(_) => return text.push_str("null"),
        Data::Unknown(_) => return text.push_str(UNKNOWN),
        Data::Bool(value) => return text.push_str(if *value { "true" } else { "false" }),
        Data::Number(number) => return text.push_str(&number.to_string()),
        Data::String(string) => return text.push_str(&go_quote(&string[..string.ceil_char_boundary(limit)])),
        Data::List(_) | Data::Set(_) | Data::Tuple(_) => ("[", "]"),
        _ if value.element_count() == 0 => ("{", "}"),
        _ => ("{ ", " }"),
    };
    text.push_str(open);
    for (index, (step, child)) in value.children().enumerate() {
        if text.len() > limit {
            return;
        }
        text.push_str(if index == 0 { "" } else { ", " });
        if let Some(name) = step.name() {
            let _ = write!(text, "{name} = ");
        }
        write_value(text, child, limit);
    }
    text.push_str(close);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_invented_text_inside_other_text() {
        let pieces = ["vpc-1", "vpc-1/a", "10.0.0.1"].map(EcoString::from).into();
        for (text, expected) in [
            ("vpc-1", true),
            ("é vpc-1/b", true),
            ("10.0.0.1/32", true),
            ("10.0.0.10", false),
            ("xvpc-1", false),
            ("", false),
        ] {
            assert_eq!(holds_any(text, &pieces), expected, "{text}");
        }
    }
}
