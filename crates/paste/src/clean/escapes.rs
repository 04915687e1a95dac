//! What happens to characters on their way through logs, editors and web pages.

use std::borrow::Cow;

use crate::cursor::Cursor;
use crate::scan;

pub fn undone(paste: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(paste);
    replace(&mut text, "\u{feff}", "");
    // Terraform escapes a no-break space in a value, so a raw one came from a web page.
    replace(&mut text, "\u{a0}", " ");
    if scan::contains(&text, "\r") {
        // Alone, a carriage return ends a progress line that the next one overwrites.
        for ending in ["\r\r\n", "\r\n", "\r"] {
            replace(&mut text, ending, "\n");
        }
    }
    // Forums curl the quotes of text that is not fenced.
    let is_curled =
        |before: &str| ["rovider ", "StringVal(", "resource "].iter().any(|end| before.ends_with(end));
    if scan::split(&text, "“").any(is_curled) {
        replace(&mut text, "“", "\"");
        replace(&mut text, "”", "\"");
    }
    // A GitHub Actions annotation holds a whole message on one line.
    if scan::contains(&text, "::error::") {
        replace(&mut text, "%0A", "\n");
    }
    if scan::contains(&text, "#step:") {
        text = without_line_links(&text).into();
    }
    if scan::contains(&text, "\\nWhen ") || scan::contains(&text, "\\nProvider \\") {
        text = text.lines().map(|line| unquoted(line) + "\n").collect::<String>().into();
    }
    text
}

fn replace(text: &mut Cow<str>, from: &str, to: &str) {
    if scan::contains(text, from) {
        let mut replaced = String::with_capacity(text.len());
        scan::split(text, from).for_each(|piece| replaced.extend([piece, to]));
        replaced.truncate(replaced.len() - to.len());
        *text = replaced.into();
    }
}

/// Pasted into a GitHub comment, a log gets a link for each line number, in the middle of any text
/// that holds the same digits.
fn without_line_links(text: &str) -> String {
    let mut pieces = text.split("](https://");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let digits = plain.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        match piece
            .split_once(')')
            .filter(|(url, _)| url.contains("#step:") && plain[..digits].ends_with('['))
        {
            Some((_, rest)) => {
                plain.remove(digits - 1);
                plain.push_str(rest);
            }
            None => plain.extend(["](https://", piece]),
        }
    }
    plain
}

/// A log in JSON or Go syntax holds Terraform's output as a string.
fn unquoted(line: &str) -> String {
    let inner = line.find("\\nWhen ").or_else(|| line.find("\\nProvider \\")).and_then(|inside| {
        let opens = |(at, _): &(usize, &str)| !line[..*at].ends_with('\\');
        let start = line[..inside].rmatch_indices('"').find(opens).map_or(0, |(at, _)| at + 1);
        Cursor::new(&format!("\"{}\"", &line[start..])).string()
    });
    inner.map_or_else(|| line.to_owned(), String::from)
}
