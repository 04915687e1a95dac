//! A forgiving split of text into tokens. It serves HCL of any age, JSON and Terraform's own output,
//! broken or not, where a parser would give up.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name, with any `.names` that follow it.
    Word,
    Number,
    /// What stands between two quotes.
    Quoted,
    /// The lines between a heredoc's markers.
    Heredoc,
    Comment,
    Newline,
    /// A bracket, an operator or any other character.
    Mark,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Range<usize>,
}

impl Token<'_> {
    pub fn is(&self, mark: &str) -> bool {
        self.kind == Kind::Mark && self.text == mark
    }

    pub fn opens(&self) -> bool {
        self.is("{") || self.is("[") || self.is("(")
    }

    pub fn closes(&self) -> bool {
        self.is("}") || self.is("]") || self.is(")")
    }
}

pub fn is_json(text: &str) -> bool {
    text.trim_start_matches(|first: char| first.is_whitespace() || first == '\u{feff}')
        .starts_with(['{', '['])
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let has_templates = !is_json(text);
    let mut tokens = vec![];
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |is_end: fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
        let whole = |kind, length| (kind, 0..length, length);
        let (kind, inside, length) = match first {
            '\n' => whole(Kind::Newline, 1),
            _ if first.is_whitespace() => {
                at += first.len_utf8();
                continue;
            }
            '"' => quoted(rest, has_templates),
            _ if first == '#' || rest.starts_with("//") => whole(Kind::Comment, until(|next| next == '\n')),
            // Right after a name it is a pattern, such as `bucket/*`.
            '/' if rest.starts_with("/*") && !text[..at].ends_with(char::is_alphanumeric) => {
                whole(Kind::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4))
            }
            '<' if let Some(found) = heredoc(rest) => found,
            '0'..='9' => whole(Kind::Number, until(|next| !next.is_alphanumeric() && next != '.')),
            _ if first.is_alphabetic() || first == '_' => {
                whole(Kind::Word, until(|next| !next.is_alphanumeric() && !"_-.".contains(next)))
            }
            _ if ["==", "!=", "=>", "<=", ">="].iter().any(|pair| rest.starts_with(pair)) => {
                whole(Kind::Mark, 2)
            }
            _ => whole(Kind::Mark, first.len_utf8()),
        };
        tokens.push(Token { kind, text: &rest[inside.clone()], span: at + inside.start..at + inside.end });
        at += length;
    }
    tokens
}

/// A token's kind, its text within the input, and how much input it takes.
type Found = (Kind, Range<usize>, usize);

/// A string that is not closed ends with its line.
fn quoted(rest: &str, has_templates: bool) -> Found {
    let bytes = rest.as_bytes();
    let (mut at, mut depth) = (1, 0_usize);
    while at < bytes.len() {
        match bytes[at..] {
            [b'\\', b'"' | b'\\', ..] | [b'$', b'$', ..] => at += 1,
            [b'$' | b'%', b'{', ..] if has_templates && depth == 0 => (at, depth) = (at + 1, 1),
            [b'{', ..] if depth > 0 => depth += 1,
            [b'}', ..] => depth = depth.saturating_sub(1),
            [b'"', ..] if depth == 0 => return (Kind::Quoted, 1..at, at + 1),
            [b'\n', ..] => break,
            _ => {}
        }
        at += 1;
    }
    (Kind::Quoted, 1..at, at)
}

fn heredoc(rest: &str) -> Option<Found> {
    let after_arrows = rest.strip_prefix("<<")?.trim_start_matches('-');
    let after_marker =
        after_arrows.trim_start_matches(|next: char| next.is_alphanumeric() || "_-".contains(next));
    let marker = &after_arrows[..after_arrows.len() - after_marker.len()];
    let body = after_marker.trim_start_matches('\r').strip_prefix('\n').filter(|_| !marker.is_empty())?;
    let start = rest.len() - body.len();
    let mut end = start;
    for line in body.split_inclusive('\n') {
        if line.trim() == marker {
            return Some((Kind::Heredoc, start..end, end + line.trim_end().len()));
        }
        end += line.len();
    }
    Some((Kind::Heredoc, start..end, end))
}
