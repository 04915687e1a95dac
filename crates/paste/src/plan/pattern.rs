//! The text of a change, apart from what its values are.

use rustc_hash::FxHashMap;

use crate::cursor::Cursor;

/// Each string and number that is not blank becomes the place where it first stands. Whether a change is noise
/// depends only on which values are equal, so it is the same for two resources of one type and pattern.
#[derive(PartialEq, Eq, Hash)]
pub struct Pattern<'a> {
    resource_type: &'a str,
    between: Vec<&'a str>,
    values: Vec<usize>,
}

impl<'a> Pattern<'a> {
    pub fn of(resource_type: &'a str, mut text: &'a str) -> Self {
        let (mut between, mut values, mut places) = (vec![], vec![], FxHashMap::default());
        let mut from = 0;
        while let Some(start) =
            text.as_bytes()[from..].iter().position(|byte| matches!(byte, b'"' | b'1'..=b'9'))
        {
            let (before, rest) = text.split_at(from + start);
            let mut cursor = Cursor::new(rest);
            let value = cursor.quoted().unwrap_or_else(|| cursor.take_while(|c| c.is_ascii_digit()));
            // Digits are also part of names, and count what is hidden. A quote in a heredoc may have no end.
            if matches!(value, "" | "\"\"") || value.contains('\n') || !before.ends_with(' ') {
                from = before.len() + value.len().max(1);
                continue;
            }
            let place = *places.entry(value).or_insert(values.len());
            values.push(place);
            between.push(before);
            (text, from) = (cursor.rest, 0);
        }
        between.push(text);
        Self { resource_type, between, values }
    }
}
