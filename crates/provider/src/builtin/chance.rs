//! Functions that make values up.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use planscope_value::{Number, Value};

use super::{Call, Failure, Function, Outcome};
use crate::cloud::HEX_DIGITS;

/// The most characters that one call makes up.
const MAX_LENGTH: usize = 1 << 16;

pub(super) const FUNCTIONS: &[Function] = &[
    ("digits", |call| Ok(Value::string(text(call, "123456789", 0)?))),
    ("hex", |call| Ok(Value::string(text(call, HEX_DIGITS, 0)?))),
    ("hex_to_base64", hex_to_base64),
    ("invented", |call| call.dice().inspect(|dice| dice.note_invention()).and(call.value(0).cloned())),
    ("letters", |call| Ok(Value::string(text(call, "abcdefghijklmnopqrstuvwxyz0123456789", 0)?))),
    ("new_uuid", |call| Ok(Value::string(call.dice()?.uuid()))),
    ("pem", pem),
    ("shuffled", shuffled),
    ("text_from", |call| Ok(Value::string(text(call, call.text(0)?, 1)?))),
];

fn text(call: &Call, alphabet: &str, length_argument: usize) -> Result<String, Failure> {
    let length =
        call.value(length_argument)?.as_number().and_then(Number::to_usize).ok_or(Failure::Inapplicable)?;
    if length > MAX_LENGTH {
        return Err(Failure::Refused(format!(
            "Planscope makes up at most {MAX_LENGTH} random characters for one value"
        )));
    }
    Ok(call.dice()?.text(alphabet, length))
}

fn hex_to_base64(call: &Call) -> Outcome {
    let hex = call.text(0)?;
    let bytes =
        (0..hex.len()).step_by(2).map(|start| u8::from_str_radix(hex.get(start..start + 2)?, 16).ok());
    Ok(Value::string(
        BASE64_STANDARD.encode(bytes.collect::<Option<Vec<u8>>>().ok_or(Failure::Inapplicable)?),
    ))
}

/// A block in the form of PEM, with no key or certificate in it.
fn pem(call: &Call) -> Outcome {
    let (label, body) =
        (call.text(0)?, BASE64_STANDARD.encode(call.dice()?.bytes().take(48).collect::<Vec<u8>>()));
    Ok(Value::string(format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----\n")))
}

fn shuffled(call: &Call) -> Outcome {
    let (list, dice) = (call.value(0)?, call.dice()?);
    let mut items = list.items().to_vec();
    items.sort_by_cached_key(|_| dice.text(HEX_DIGITS, 8));
    Ok(Value::tuple(items))
}
