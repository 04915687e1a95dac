//! Decodes the literal text of templates.

use std::borrow::Cow;
use std::ops::Range;

/// Replaces `$${` and `%%{`, which are escapes in every kind of template.
pub(super) fn unescape_markers(text: &str) -> Cow<'_, str> {
    if text.contains('{') { text.replace("$${", "${").replace("%%{", "%{").into() } else { text.into() }
}

/// Decodes text between quotes. `refuse` is given the place of each bad escape, which is kept as written.
pub(super) fn unescape_quoted<'a>(text: &'a str, refuse: &mut dyn FnMut(Range<usize>)) -> Cow<'a, str> {
    if !text.contains('\\') {
        return unescape_markers(text);
    }
    let mut decoded = String::with_capacity(text.len());
    let mut at = 0;
    while let Some(plain) = text[at..].find('\\') {
        decoded.push_str(&unescape_markers(&text[at..at + plain]));
        let start = at + plain;
        let (character, length) = escape(&text[start + 1..]);
        at = start + 1 + length;
        if let Some(character) = character {
            decoded.push(character);
        } else {
            refuse(start..at);
            decoded.push_str(&text[start..at]);
        }
    }
    decoded.push_str(&unescape_markers(&text[at..]));
    decoded.into()
}

/// The character that the text after a backslash stands for, and how much of the text that takes.
fn escape(text: &str) -> (Option<char>, usize) {
    let digits = match text.chars().next() {
        Some('n') => return (Some('\n'), 1),
        Some('r') => return (Some('\r'), 1),
        Some('t') => return (Some('\t'), 1),
        Some(same @ ('"' | '\\')) => return (Some(same), 1),
        Some('u') => 4,
        Some('U') => 8,
        other => return (None, other.map_or(0, char::len_utf8)),
    };
    let found = text[1..].bytes().take(digits).take_while(u8::is_ascii_hexdigit).count();
    let code = u32::from_str_radix(&text[1..=found], 16).ok().filter(|_| found == digits);
    (code.and_then(char::from_u32), 1 + found)
}
