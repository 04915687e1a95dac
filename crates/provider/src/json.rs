//! JSON text as Go's `encoding/json` writes it.

use serde_json::Value as Json;

/// Compact, with sorted keys. `None` if the text is not JSON.
pub(crate) fn normalised(text: &str) -> Option<String> {
    let mut json = serde_json::from_str(text).ok()?;
    round_numbers(&mut json);
    Some(escaped(&json.to_string()))
}

/// Go reads each number as a 64-bit float, and writes the shortest text for that.
fn round_numbers(json: &mut Json) {
    match json {
        Json::Number(number) => {
            if let Some(rounded) = number.as_f64().and_then(|float| float.to_string().parse().ok()) {
                *number = rounded;
            }
        }
        Json::Array(items) => items.iter_mut().for_each(round_numbers),
        Json::Object(entries) => entries.values_mut().for_each(round_numbers),
        _ => {}
    }
}

/// Go also escapes what is unsafe in HTML or JavaScript. In JSON these can only stand inside strings.
pub(crate) fn escaped(json: &str) -> String {
    ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(json.to_owned(), |json, unsafe_char| {
        json.replace(unsafe_char, &format!("\\u{:04x}", u32::from(unsafe_char)))
    })
}
