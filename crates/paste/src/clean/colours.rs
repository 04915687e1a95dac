//! Terminal control sequences, with or without their escape byte.

use std::borrow::Cow;

use crate::scan;

/// How logs and web pages write the escape byte when they do not drop it.
const ESCAPE_SPELLINGS: [&str; 9] =
    ["\\u001b", "\\u001B", "\\x1b", "\\033", "\\e", "^[", "\u{fffd}", "←", "␛"];

pub fn without_escapes(text: &str) -> Cow<'_, str> {
    if !scan::contains(text, "\x1b") {
        return text.into();
    }
    let mut pieces = scan::split(text, "\x1b");
    let mut plain = String::with_capacity(text.len());
    plain.extend(pieces.next());
    for piece in pieces {
        let is_parameter = |c: char| matches!(c, '0'..='?');
        plain.push_str(match piece.split_at_checked(1) {
            // Jenkins hides notes of its own in concealed text.
            _ if piece.starts_with("[8mha:") => "",
            Some(("[", rest)) => {
                let rest = rest.trim_start_matches(is_parameter);
                rest.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(rest)
            }
            // A title or a link runs to a bell, or to the next escape.
            Some(("]", rest)) => {
                rest.find(['\x07', '\n']).map_or("", |end| rest[end..].trim_start_matches('\x07'))
            }
            Some(("\\", rest)) => rest,
            _ => piece,
        });
    }
    plain.into()
}

/// Removes colour codes that have lost their escape byte. Terraform ends each colour with `[0m`.
pub fn without_bare_codes(text: &str) -> Cow<'_, str> {
    if !memchr::memmem::find_iter(text.as_bytes(), "[0m").any(|at| code_length(&text[at + 1..]).is_some()) {
        return text.into();
    }
    let (mut plain, mut done) = (String::with_capacity(text.len()), 0);
    for at in memchr::memchr_iter(b'[', text.as_bytes()) {
        if let Some(length) = code_length(&text[at + 1..]) {
            let before = &text[done..at];
            plain.push_str(
                ESCAPE_SPELLINGS.iter().find_map(|escape| before.strip_suffix(escape)).unwrap_or(before),
            );
            done = at + 1 + length;
        }
    }
    (plain + &text[done..]).into()
}

/// `text` follows a bracket. A duration, as in `rate(errors[5m])` or `[1m10s elapsed]`, is no code.
fn code_length(text: &str) -> Option<usize> {
    let length = text.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b';').count();
    let (parameters, rest) = text.split_at(length);
    if parameters == "0" && rest.starts_with('K') {
        return Some(2);
    }
    let after = rest.strip_prefix('m').filter(|_| length > 0)?;
    let unit = after.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_duration = after.starts_with(']')
        || (after.starts_with(':') && parameters != "0")
        || unit.starts_with("s]")
        || unit.starts_with("s elapsed");
    (!is_duration).then_some(length + 1)
}
