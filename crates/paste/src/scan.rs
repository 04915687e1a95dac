//! Searching a whole paste, which may be many megabytes. `str` takes several times as long for each of these.

use memchr::{memchr, memmem};

pub fn find(text: &str, needle: &str) -> Option<usize> {
    memmem::find(text.as_bytes(), needle.as_bytes())
}

pub fn contains(text: &str, needle: &str) -> bool {
    find(text, needle).is_some()
}

/// The pieces between occurrences of the needle.
pub fn split<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = &'a str> {
    let mut start = 0;
    memmem::find_iter(text.as_bytes(), needle).chain([text.len()]).map(move |end| {
        let piece = &text[start..end];
        start = end + needle.len();
        piece
    })
}

/// Lines that end with `\n` alone.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    pub rest: &'a str,
}

pub fn lines(text: &str) -> Lines<'_> {
    Lines { rest: text }
}

impl<'a> Lines<'a> {
    /// Steps over blank lines, and gives the next without taking it.
    pub fn peek(&mut self) -> Option<&'a str> {
        loop {
            let mut ahead = *self;
            let line = ahead.next()?;
            if !line.trim_ascii_end().is_empty() {
                return Some(line);
            }
            *self = ahead;
        }
    }

    /// All that was taken since the lines were at `start`.
    pub fn since(self, start: Self) -> &'a str {
        &start.rest[..start.rest.len() - self.rest.len()]
    }
}

#[expect(clippy::copy_iterator, reason = "a copy looks ahead, as that of a cursor does")]
impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = Some(self.rest).filter(|rest| !rest.is_empty())?;
        let end = memchr(b'\n', text.as_bytes()).unwrap_or(text.len());
        self.rest = text.get(end + 1..).unwrap_or_default();
        Some(&text[..end])
    }
}
