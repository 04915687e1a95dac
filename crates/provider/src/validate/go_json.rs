//! Go's words for a JSON syntax error, which providers put in their headlines.

use serde::de::IgnoredAny;

/// The message and the offset after the offending byte, or `None` for valid JSON.
pub fn syntax_error(text: &str) -> Option<(String, usize)> {
    let error = serde_json::from_str::<IgnoredAny>(text).err()?;
    if error.is_eof() {
        return Some(("unexpected end of JSON input".into(), text.len()));
    }
    let cause = error.to_string();
    let in_string = cause.starts_with("control character");
    let line_start: usize = text.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
    let offset = line_start + error.column() + usize::from(in_string);
    let (before, &[byte, ..]) = text.as_bytes().split_at_checked(offset.checked_sub(1)?)? else {
        return None;
    };
    let context = match cause.split(" at line").next()? {
        "key must be a string" => "looking for beginning of object key string".into(),
        "expected `:`" => "after object key".into(),
        "expected `,` or `}`" => "after object key:value pair".into(),
        "expected `,` or `]`" => "after array element".into(),
        "trailing characters" => "after top-level value".into(),
        "invalid number" => "in numeric literal".into(),
        "invalid escape" => "in string escape code".into(),
        "expected ident" => literal_context(before)?,
        _ if in_string => "in string literal".into(),
        _ => "looking for beginning of value".into(),
    };
    let character = if byte == b'"' { "\"".into() } else { char::from(byte).escape_debug().to_string() };
    Some((format!("invalid character '{character}' {context}"), offset))
}

/// `before` ends in the start of a keyword.
fn literal_context(before: &[u8]) -> Option<String> {
    let typed = before.rsplit(|byte| !byte.is_ascii_lowercase()).next()?;
    let word = ["true", "false", "null"].into_iter().find(|word| word.as_bytes().starts_with(typed))?;
    Some(format!("in literal {word} (expecting '{}')", word.chars().nth(typed.len())?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_are_worded_and_placed_as_in_go() {
        for (text, message, offset) in [
            (
                r#"{ "Version": "2012-10-17", }"#,
                "invalid character '}' looking for beginning of object key string",
                28,
            ),
            ("[1,\n]", "invalid character ']' looking for beginning of value", 5),
            (r#"{"a": 1 "b": 2}"#, r#"invalid character '"' after object key:value pair"#, 9),
            ("{'a': 1}", r"invalid character '\'' looking for beginning of object key string", 2),
            ("\"a\nb\"", r"invalid character '\n' in string literal", 3),
            ("[tru]", "invalid character ']' in literal true (expecting 'e')", 5),
            ("{} x", "invalid character 'x' after top-level value", 4),
            ("{", "unexpected end of JSON input", 1),
        ] {
            assert_eq!(syntax_error(text), Some((message.into(), offset)), "{text}");
        }
        assert_eq!(syntax_error(r#"{"a": [1e400, "\ud800"]}"#), None);
    }
}
