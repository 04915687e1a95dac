//! Values as the user may see them. Every value that an explanation quotes passes through here.

use std::fmt::Write;

use planscope_core::{Run, Step};
use planscope_scenario::report::{Shown, ShownKind, Source};
use planscope_scenario::{Range, Span};
use planscope_value::{Data, Value, go_quote};

const SENSITIVE: &str = "(sensitive value)";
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
        let origin =
            value.as_unknown().and_then(|unknown| unknown.origin.as_deref()).map(|origin| origin.root());
        Shown {
            text: line(value, SHOWN_LENGTH),
            kind: kind(value),
            invented: self.is_invented(value),
            origin: origin.map(|origin| Box::new(self.source(origin.to_string(), origin.span))),
        }
    }

    /// Whether what is shown of the value holds something that the simulated API made up.
    pub fn is_invented(self, value: &Value) -> bool {
        !value.is_sensitive() && value.values().any(|child| self.is_invented(child))
    }

    pub fn range(self, span: Span) -> Range {
        self.step.config.sources.range(span)
    }

    pub fn source(self, label: String, span: Option<Span>) -> Source {
        Source { label, range: span.map(|span| self.range(span)) }
    }
}

fn kind(value: &Value) -> ShownKind {
    match value.data() {
        _ if value.is_sensitive() => ShownKind::Sensitive,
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
