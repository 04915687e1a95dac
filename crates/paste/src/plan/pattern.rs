//! The text of a change, apart from what its values are.

use rustc_hash::FxHashMap;

use crate::cursor::Cursor;

/// Each string and number that is not blank becomes the place where it first stands. Whether a change is noise
/// depends only on which values are equal, so it is the same for two resources of one type and pattern.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Pattern<'a> {
    resource_type: &'a str,
    between: Vec<&'a str>,
    values: Vec<usize>,
}

impl<'a> Pattern<'a> {
    pub fn of(resource_type: &'a str, texts: &[&'a str]) -> Self {
        let (mut pattern, mut places) = (Self { resource_type, ..Self::default() }, FxHashMap::default());
        for mut text in texts.iter().copied() {
            while let Some((before, value, after)) = next_value(text) {
                pattern.between.push(before);
                pattern.values.push(*places.entry(value).or_insert(pattern.between.len()));
                text = after;
            }
            // No value stands between two texts.
            pattern.between.push(text);
            pattern.values.push(0);
        }
        pattern
    }
}

/// The first string or number that is not blank, with what stands before and after it.
fn next_value(text: &str) -> Option<(&str, &str, &str)> {
    let mut at = 0;
    loop {
        at += text.as_bytes()[at..].iter().position(|byte| matches!(byte, b'"' | b'1'..=b'9'))?;
        let (before, mut cursor) = (&text[..at], Cursor::new(&text[at..]));
        let word = cursor.quoted().unwrap_or_else(|| cursor.take_while(|c| c.is_ascii_digit()));
        // Digits are also part of names, and count what is hidden. A quote in a heredoc may have no end.
        let stands_alone = before.ends_with([' ', ':', ',', '[']) && !cursor.sees(":");
        if stands_alone && !matches!(word, "" | "\"\"") && !word.contains('\n') {
            return Some((before, word, cursor.rest));
        }
        at += word.len().max(1);
    }
}
