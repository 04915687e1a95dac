//! The functions of the built-in provider, which turn values into source text and back.

use std::fmt::Write;

use planscope_syntax::{Sources, is_identifier, parse_file};
use planscope_value::{Data, Value, is_printable};

use super::encoding::unknown_encoding;
use super::strings::{count_characters, text};
use super::templates::inside;
use super::{Any, Call, Function, Outcome, Text, fail, function};
use crate::Evaluator;
use crate::evaluator::Setting;

pub(super) const FUNCTIONS: &[Function] = &[
    function(
        "encode_expr",
        &[Any.named("value").or_untyped().or_unknown()],
        Text,
        "Writes a value as an expression.",
        |call| {
            let mut lines = vec![Line::default()];
            write_value(&mut lines, call.value(0));
            if call.is_wholly_known() {
                text(lay_out(&lines).trim_end())
            } else {
                Ok(unknown_encoding(call.value(0)))
            }
        },
    ),
    function(
        "encode_tfvars",
        &[Any.named("value").or_untyped()],
        Text,
        "Writes an object as the text of a .tfvars file.",
        |call| {
            if !call.is_wholly_known() {
                return Ok(call.unknown());
            }
            let mut lines = vec![];
            for (name, value) in call.value(0).as_entries().ok_or("an object is required")?.iter() {
                if !is_identifier(name) {
                    return fail(format!("{} can't be the name of a variable", call.quote(name)));
                }
                write_attribute(&mut lines, name, value);
            }
            text(lay_out(&lines))
        },
    ),
    function(
        "decode_tfvars",
        &[Text.named("src")],
        Any,
        "Reads the text of a .tfvars file as an object.",
        decode,
    ),
];

fn decode(call: &mut Call) -> Outcome {
    let mut evaluator = Evaluator::in_setting(call.evaluator.environment, None, Setting::Constant);
    let mut sources = Sources::default();
    let file = sources.add("<decode_tfvars>", call.text(0));
    let attributes = parse_file(&sources, file, &mut evaluator.errors).read_attributes(&mut evaluator.errors);
    let object = Value::object(
        attributes.into_iter().map(|attribute| (attribute.name, evaluator.eval(&attribute.expr))),
    );
    evaluator.errors.first().map_or(Ok(object), |error| Err(inside(call, call.text(0), error)))
}

#[derive(Default)]
struct Line {
    key: Option<String>,
    text: String,
    /// Brackets opened, less those closed.
    opened: i32,
}

fn write(lines: &mut [Line], text: &str, opened: i32) {
    if let Some(line) = lines.last_mut() {
        line.text += text;
        line.opened += opened;
    }
}

fn write_attribute(lines: &mut Vec<Line>, name: &str, value: &Value) {
    lines.push(Line {
        key: Some(if is_identifier(name) { name.into() } else { quoted(name) }),
        ..Line::default()
    });
    write_value(lines, value);
}

fn write_value(lines: &mut Vec<Line>, value: &Value) {
    match value.data() {
        Data::String(text) => write(lines, &quoted(text), 0),
        Data::Number(number) => write(lines, &number.to_string(), 0),
        Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
            write(lines, "[", 1);
            for (index, item) in items.iter().enumerate() {
                write(lines, if index == 0 { "" } else { ", " }, 0);
                write_value(lines, item);
            }
            write(lines, "]", -1);
        }
        Data::Map(entries) | Data::Object(entries) if !entries.is_empty() => {
            write(lines, "{", 1);
            entries.iter().for_each(|(name, value)| write_attribute(lines, name, value));
            lines.push(Line { key: None, text: "}".into(), opened: -1 });
        }
        _ => write(lines, &value.to_json().to_string(), 0),
    }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.replace("${", "$${").replace("%{", "%%{").chars() {
        match character {
            '\n' | '\r' | '\t' | '"' | '\\' => quoted.extend(character.escape_default()),
            ' '..='~' => quoted.push(character),
            _ if is_printable(character) => quoted.push(character),
            ..='\u{ffff}' => drop(write!(quoted, "\\u{:04x}", u32::from(character))),
            _ => drop(write!(quoted, "\\U{:08x}", u32::from(character))),
        }
    }
    quoted + "\""
}

/// As `terraform fmt` would: a level for each line that leaves brackets open, and `=` signs lined up
/// across neighbouring attributes of one line each.
fn lay_out(lines: &[Line]) -> String {
    let is_aligned = |line: &Line| line.key.is_some() && line.opened == 0;
    let key_width = |line: &Line| line.key.as_deref().map_or(0, count_characters);
    let (mut result, mut levels) = (String::new(), Vec::<i32>::new());
    for run in lines.chunk_by(|a, b| is_aligned(a) && is_aligned(b)) {
        let width = run.iter().map(key_width).max().unwrap_or(0);
        for line in run {
            for _ in line.opened..0 {
                levels.pop_if(|still_open| {
                    *still_open -= 1;
                    *still_open == 0
                });
            }
            result += &"  ".repeat(levels.len());
            if let Some(key) = &line.key {
                result.extend([key, &" ".repeat(width - key_width(line)), " = "]);
            }
            result.extend([&line.text, "\n"]);
            levels.extend(Some(line.opened).filter(|opened| *opened > 0));
        }
    }
    result
}
