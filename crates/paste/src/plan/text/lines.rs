//! The lines that start and end a resource.

use planscope_scenario::report::ChangeAction;

use crate::clean::is_box_corner;
use crate::cursor::Cursor;
use crate::plan::{stated_counts, symbol};

pub const OUTPUTS: &str = "Changes to Outputs:";
/// What follows the address in a heading.
const VERBS: [&str; 7] = [
    "will be ",
    "must be ",
    "is tainted, so ",
    "has moved to ",
    "has changed",
    "has been ",
    "will no longer ",
];

/// The address and the headline in `# a.b will be created`.
pub fn heading(line: &str) -> Option<(&str, &str)> {
    let words = line.trim_ascii().trim_start_matches('`').strip_prefix("# ")?;
    let first_word = Cursor::new(words).take_while(|c| !matches!(c, ' ' | '['));
    (first_word.contains('.') && !first_word.ends_with('.')).then_some(())?;
    let mut cursor = Cursor::new(&words[first_word.len()..]);
    loop {
        cursor.take_while(|c| !matches!(c, ' ' | '"'));
        let address = &words[..words.len() - cursor.rest.len()];
        match cursor.rest.strip_prefix(' ') {
            Some(rest) if VERBS.iter().any(|verb| rest.starts_with(verb)) => {
                // Where line breaks were lost, the next line follows, with its indentation.
                let end = rest.as_bytes().windows(2).position(|pair| pair == b"  ");
                return Some((address, &rest[..end.unwrap_or(rest.len())]));
            }
            Some(rest) => cursor.rest = rest,
            // A key may hold any words.
            None => drop(cursor.quoted()?),
        }
    }
}

/// Such as `~ resource "a" "b" {`.
pub struct Opening<'a> {
    pub action: ChangeAction,
    words: [&'a str; 3],
    pub has_body: bool,
}

impl<'a> Opening<'a> {
    pub fn of(line: &'a str) -> Option<Self> {
        let (action, rest) = symbol(line);
        let (mode, labels) = ["resource ", "data ", "ephemeral "]
            .into_iter()
            .find_map(|mode| Some((mode.trim_ascii_end(), rest.strip_prefix(mode)?)))?;
        let mut cursor = Cursor::new(labels);
        let words = [mode, cursor.quoted()?, cursor.quoted()?];
        cursor.eat("{").then(|| Self { action, words, has_body: !cursor.sees("}") })
    }

    /// It lacks the module and the key, which only the heading has.
    pub fn address(&self) -> String {
        self.words[usize::from(self.words[0] == "resource")..].join(".").replace('"', "")
    }
}

/// Whether no resource goes on past a line with this symbol and these words.
pub fn ends_resource(action: ChangeAction, words: &str) -> bool {
    let is_foreign = || {
        heading(words).is_some()
            || stated_counts(words).is_some()
            || is_box_corner(words)
            || ["```", OUTPUTS, "Error: "].iter().any(|start| words.starts_with(start))
    };
    words.ends_with(['{', '}']) && Opening::of(words).is_some()
        || (action == ChangeAction::NoOp && is_foreign())
}
