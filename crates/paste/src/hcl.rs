//! A value as a few lines of HCL, with what is empty left out.

use planscope_syntax::is_identifier;
use planscope_value::{Data, Value, go_quote};

use crate::cursor::shortened;
use crate::go_syntax::CUT;

const MOST_LINES: usize = 80;
const LONGEST_LINE: usize = 400;

/// An object as a block, and anything else as an argument. Null arguments are named in a comment,
/// since the difference between null and `""` is so often the cause.
pub fn excerpt(name: &str, value: &Value) -> String {
    let mut lines = vec![];
    member(&mut lines, "", name, value, name.len());
    if lines.len() > MOST_LINES {
        let more = lines.len() - MOST_LINES;
        lines.truncate(MOST_LINES);
        lines.push(format!("# and {more} more lines"));
    }
    lines.join("\n")
}

pub fn key(name: &str) -> String {
    if is_identifier(name) { name.to_owned() } else { go_quote(name) }
}

/// The objects that a value holds, if it reads best as blocks.
fn blocks(value: &Value) -> Option<&[Value]> {
    let is_object = |value: &Value| matches!(value.data(), Data::Object(_)) && !value.is_sensitive();
    let items = if is_object(value) { std::slice::from_ref(value) } else { value.items() };
    (!value.is_sensitive() && items.first().is_some_and(is_object)).then_some(items)
}

fn member(lines: &mut Vec<String>, indent: &str, name: &str, value: &Value, width: usize) {
    let Some(blocks) = blocks(value) else {
        return lines.push(format!("{indent}{name:width$} = {}", inline(value)));
    };
    for block in blocks {
        let start = lines.len();
        lines.push(format!("{indent}{name} {{"));
        body(lines, &format!("{indent}  "), block);
        if lines.len() == start + 1 {
            lines[start].push('}');
        } else {
            lines.push(format!("{indent}}}"));
        }
    }
}

fn body(lines: &mut Vec<String>, indent: &str, object: &Value) {
    if object.as_entries().is_none() {
        return lines.push(format!("{indent}{}", inline(object)));
    }
    let is_empty = |value: &Value| {
        matches!(value.data(), Data::List(_) | Data::Set(_) | Data::Map(_)) && value.element_count() == 0
    };
    let shown =
        object.entries().iter().filter(|(name, value)| name != CUT && !value.is_null() && !is_empty(value));
    let (nested, plain): (Vec<_>, Vec<_>) = shown.partition(|(_, value)| blocks(value).is_some());
    let width = plain.iter().map(|(name, _)| key(name).len()).max().unwrap_or(0).min(LONGEST_LINE);
    for (name, value) in plain {
        member(lines, indent, &key(name), value, width);
    }
    let nulls = object.entries().iter().filter(|(_, value)| value.is_null());
    let nulls: Vec<_> = nulls.map(|(name, _)| name.as_str()).collect();
    if !nulls.is_empty() {
        lines.push(format!("{indent}# null: {}", shortened(&nulls.join(", "), LONGEST_LINE)));
    }
    for (name, value) in nested {
        member(lines, indent, &key(name), value, width);
    }
    if let Some(strays) = object.get(CUT) {
        let start = lines.len();
        body(lines, &format!("{indent}  "), strays);
        if lines.len() > start {
            lines.insert(start, format!("{indent}# from inside blocks whose names were cut off:"));
        }
    }
}

/// The value on one line.
pub fn inline(value: &Value) -> String {
    let mut text = String::new();
    write_inline(&mut text, value);
    if text.len() > LONGEST_LINE {
        text.truncate(text.floor_char_boundary(LONGEST_LINE));
        text.push('…');
    }
    text
}

/// The value between backticks, short enough for a sentence.
pub fn quoted(value: &Value) -> String {
    format!("`{}`", shortened(&inline(value), 60))
}

fn write_inline(text: &mut String, value: &Value) {
    let (open, close) = match value.data() {
        _ if value.is_sensitive() => return text.push_str("(sensitive value)"),
        Data::Null(_) => return text.push_str("null"),
        Data::Unknown(_) => return text.push_str("(known after apply)"),
        Data::Bool(flag) => return text.push_str(&flag.to_string()),
        Data::Number(number) => return text.push_str(&number.to_string()),
        Data::String(string) if string == CUT => return text.push_str("(cut off)"),
        Data::String(string) => {
            return text.push_str(&go_quote(&string[..string.ceil_char_boundary(LONGEST_LINE)]));
        }
        Data::List(_) | Data::Set(_) | Data::Tuple(_) => ("[", "]"),
        _ if value.element_count() == 0 => ("{", "}"),
        _ => ("{ ", " }"),
    };
    text.push_str(open);
    for (index, (step, child)) in value.children().enumerate() {
        if text.len() > LONGEST_LINE {
            return;
        }
        text.push_str(if index == 0 { "" } else { ", " });
        if let Some(name) = step.name() {
            text.extend([&key(name), " = "]);
        }
        write_inline(text, child);
    }
    text.push_str(close);
}
