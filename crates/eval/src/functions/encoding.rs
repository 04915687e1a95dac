//! Base64, URLs, JSON and CSV.

use std::fmt::Write;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use planscope_value::{Type, Value};

use super::strings::{ONE, text};
use super::{Any, Call, Failure, Function, Outcome, Text, Trait, blame, fail, function, gzip};
use crate::limits::allow_elements;

/// Like Go's, which does not mind stray bits in the last symbol.
pub(super) const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub(super) const FUNCTIONS: &[Function] = &[
    function("base64encode", ONE, Text, "Encodes a string as Base64.", |call| {
        text(BASE64.encode(call.text(0)))
    }),
    function("base64decode", ONE, Text, "Decodes Base64 that holds UTF-8 text.", |call| {
        text(
            String::from_utf8(decode_base64(call.text(0))?)
                .or(Err("the decoded bytes are not UTF-8 text"))?,
        )
    }),
    function("base64gzip", ONE, Text, "Compresses a string with gzip, then encodes it as Base64.", |call| {
        call.evaluator.environment.spend(call.text(0).len())?;
        text(BASE64.encode(gzip::compress(call.text(0).as_bytes())))
    }),
    function("urlencode", ONE, Text, "Escapes a string for the query part of a URL.", |call| {
        let mut escaped = String::new();
        for byte in call.text(0).bytes() {
            match byte {
                b' ' => escaped.push('+'),
                _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => escaped.push(byte.into()),
                _ => drop(write!(escaped, "%{byte:02X}")),
            }
        }
        text(escaped)
    }),
    function("jsonencode", &[Any.named("val").or_absent()], Text, "Writes a value as JSON.", |call| {
        if call.is_wholly_known() {
            text(call.value(0).to_json_text()?)
        } else {
            Ok(unknown_encoding(call.value(0)))
        }
    }),
    function("jsondecode", ONE, Any, "Reads JSON as a value.", decode_json)
        .typed(|call| {
            let known = call
                .value(0)
                .as_unknown()
                .and_then(|unknown| unknown.refinement.prefix.trim().chars().next());
            match known {
                None | Some('{' | '[' | 'n') => Ok(Type::Dynamic),
                Some('"') => Ok(Type::String),
                Some('t' | 'f') => Ok(Type::Bool),
                Some('-' | '.' | '0'..='9') => Ok(Type::Number),
                Some(_) => blame(0, "no JSON document starts the way this string does"),
            }
        })
        .with(Trait::MAY_BE_NULL),
    function("csvdecode", ONE, Any, "Reads CSV with a header line as a list of objects.", decode_csv),
];

/// The text for a value that is not wholly known, whose type may still tell how it starts.
pub(super) fn unknown_encoding(value: &Value) -> Value {
    let opening = match value.ty() {
        _ if !value.is_never_null() => "",
        Type::String => "\"",
        Type::Map(_) | Type::Object(_) => "{",
        Type::List(_) | Type::Set(_) | Type::Tuple(_) => "[",
        _ => "",
    };
    Value::unknown(Type::String).refined(|known| known.prefix = opening.into())
}

fn decode_json(call: &mut Call) -> Outcome {
    let mut values = serde_json::Deserializer::from_str(call.text(0)).into_iter();
    let json = values
        .next()
        .ok_or("the string is empty")?
        .map_err(|error| format!("this is not valid JSON: {error}"))?;
    // Terraform does not look past a stray closing bracket.
    match call.text(0)[values.byte_offset()..].trim_start_matches([' ', '\t', '\r', '\n']).chars().next() {
        None | Some(']' | '}') => Ok(Value::from_plain_json(&json)?),
        Some(_) => fail("more text follows the JSON value"),
    }
}

pub(super) fn decode_base64(encoded: &str) -> Result<Vec<u8>, Failure> {
    Ok(BASE64.decode(encoded.replace(['\r', '\n'], "")).or(Err("this is not valid Base64"))?)
}

fn decode_csv(call: &mut Call) -> Outcome {
    let source = call.text(0).replace("\r\n", "\n");
    let mut rest = source.strip_suffix('\r').unwrap_or(&source);
    let mut next_row = || {
        rest = rest.trim_start_matches('\n');
        (!rest.is_empty()).then(|| csv_row(&mut rest))
    };
    let names = next_row().ok_or("there is no header line")??;
    let row_type = Type::object(names.iter().map(|name| (name, Type::String)));
    if !matches!(&row_type, Type::Object(columns) if columns.len() == names.len()) {
        return fail("two columns have the same name");
    }
    let mut rows = vec![];
    while let Some(cells) = next_row().transpose()? {
        if cells.len() != names.len() {
            return fail(format!(
                "row {} has {} fields, but the header has {}",
                rows.len() + 1,
                cells.len(),
                names.len()
            ));
        }
        allow_elements(rows.len() * names.len())?;
        rows.push(Value::object(names.iter().zip(cells.into_iter().map(Value::string))));
    }
    Ok(Value::list(row_type, rows))
}

/// Takes one row off the front of `rest`. Stray quotes are errors, as RFC 4180 has it.
fn csv_row(rest: &mut &str) -> Result<Vec<String>, Failure> {
    let mut cells = vec![];
    loop {
        let mut quoted_parts = vec![];
        while let Some(inside) = rest.strip_prefix('"') {
            let part;
            (part, *rest) = inside.split_once('"').ok_or("a quote is never closed")?;
            quoted_parts.push(part);
        }
        let (plain, after) = rest.split_at(rest.find([',', '\n']).unwrap_or(rest.len()));
        if plain.contains('"') || !(plain.is_empty() || quoted_parts.is_empty()) {
            return fail(
                "a field with a quote in it must be quoted as a whole, with the inner quote doubled",
            );
        }
        cells.push(quoted_parts.join("\"") + plain);
        *rest = after.strip_prefix(',').unwrap_or(after);
        if !after.starts_with(',') {
            return Ok(cells);
        }
    }
}
