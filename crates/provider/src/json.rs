//! JSON text as Go's `encoding/json` writes it.

use serde_json::Value as Json;

/// Compact, with sorted keys. `None` if the text is not JSON.
pub(crate) fn normalised(text: &str) -> Option<String> {
    Some(escaped(&serde_json::from_str::<Json>(text).ok()?.to_string()))
}

/// Go also escapes what is unsafe in HTML or JavaScript. In JSON these can only stand inside strings.
pub(crate) fn escaped(json: &str) -> String {
    ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(json.to_owned(), |json, unsafe_char| {
        json.replace(unsafe_char, &format!("\\u{:04x}", u32::from(unsafe_char)))
    })
}
