//! Errors for characters that can be part of no valid text.

use super::lexer::{Kind, Token};
use super::{Input, MAX_ERRORS};
use crate::Diagnostic;

pub(super) fn stray_errors(input: Input, tokens: &[Token]) -> Vec<Diagnostic> {
    let mut seen = Seen::default();
    let errors = tokens.iter().filter_map(|token| {
        let (summary, detail) = match token.kind {
            Kind::BrokenLine => (
                "Invalid multi-line string",
                "This line ends inside a quoted string. Close the quote, write \\n for a line break, or use a \
                 heredoc (<<EOT)."
                    .to_owned(),
            ),
            Kind::Stray => seen.describe(input.text[token.start..].chars().next()?)?,
            _ => return None,
        };
        Some(Diagnostic::error(summary, detail).at(input.span(token.start..token.end)))
    });
    errors.take(MAX_ERRORS).collect()
}

/// Terraform tires of each habit brought from another language, and counts quotes in pairs.
#[derive(Default)]
struct Seen {
    bitwise: usize,
    apostrophes: usize,
    backticks: usize,
    semicolons: usize,
}

impl Seen {
    fn describe(&mut self, character: char) -> Option<(&'static str, String)> {
        let count = |seen: &mut usize| {
            *seen += 1;
            *seen
        };
        let (is_reported, detail) = match character {
            '&' | '|' | '^' | '~' => {
                let detail =
                    format!("There is no {character} operator. The logical operators are &&, || and !.");
                return (count(&mut self.bitwise) <= 4).then_some(("Unsupported operator", detail));
            }
            '\'' => (
                matches!(count(&mut self.apostrophes), 1 | 3),
                "Strings take double quotes, not single ones.",
            ),
            '`' => (
                matches!(count(&mut self.backticks), 1 | 3),
                "Strings take double quotes or a heredoc (<<EOT), not backticks. If this is a Markdown fence, remove it.",
            ),
            ';' => (
                count(&mut self.semicolons) == 1,
                "Arguments end at the end of their line, with no semicolon.",
            ),
            '“' | '”' => {
                (true, "This is a curly quote, as documents and chats make them. Type a straight one (\").")
            }
            '\u{a0}' => (true, "This is a no-break space, as web pages hold them. Type an ordinary one."),
            '\u{1b}' => (true, "This starts a terminal's colour code. Copy the text from the file itself."),
            '\r' => (
                true,
                "This is a carriage return with no line feed. Save the file with LF or CRLF line endings.",
            ),
            '$' => (true, "Outside quotes, write a reference bare: var.name, not ${var.name}."),
            _ => {
                let code = u32::from(character);
                let detail =
                    format!("{character:?} (U+{code:04X}) may only appear inside a string or a comment.");
                return Some(("Invalid character", detail));
            }
        };
        is_reported.then(|| ("Invalid character", detail.to_owned()))
    }
}
