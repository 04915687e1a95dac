//! The values written in a text, each with the names that lead to it.

use std::ops::Range;

use crate::tokens::{Kind, Token, tokens};

/// Names deeper than this are not kept, so that a path stays cheap to copy.
const MAX_PATH: usize = 48;

/// A literal, a reference or a comment.
#[derive(Clone)]
pub struct Entry<'a> {
    /// Block types, labels and keys: the same in HCL and in its JSON form.
    pub path: Vec<&'a str>,
    pub kind: Kind,
    pub text: &'a str,
    pub span: Range<usize>,
    /// The keys that a reference is indexed by.
    pub keys: Vec<&'a str>,
    /// It is an argument of `sensitive`.
    pub is_marked: bool,
    /// It is compared or used as a key, so it does not become the value.
    pub only_selects: bool,
}

struct Frame {
    /// The length of the path before and inside this frame.
    outside: usize,
    inside: usize,
    holds_keys: bool,
    has_key: bool,
    is_marked: bool,
}

impl Entry<'_> {
    /// What a literal stands for.
    pub fn value(&self) -> String {
        match self.kind {
            Kind::Quoted => {
                serde_json::from_str(&format!("\"{}\"", self.text)).unwrap_or_else(|_| self.text.into())
            }
            Kind::Heredoc => {
                let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
                let shared = self.text.lines().filter(|line| !line.trim().is_empty()).map(indent).min();
                let lines = self.text.lines().map(|line| line.get(shared.unwrap_or(0)..).unwrap_or_default());
                lines.collect::<Vec<_>>().join("\n")
            }
            _ => self.text.into(),
        }
    }
}

pub fn entries(text: &str) -> Vec<Entry<'_>> {
    let tokens = tokens(text);
    let mut frames =
        vec![Frame { outside: 0, inside: 0, holds_keys: true, has_key: false, is_marked: false }];
    let (mut path, mut entries) = (vec![], vec![]);
    // Where the block's type and labels, if that is what the last entries are, begin.
    let mut header = 0;
    for (at, token) in tokens.iter().enumerate() {
        let before = |back: usize| at.checked_sub(back).map(|earlier| &tokens[earlier]);
        let is_outermost = frames.len() == 1;
        let frame = frames.last_mut().expect("the outermost frame stays");
        let wants_key = frame.holds_keys && !frame.has_key;
        match token.kind {
            Kind::Word | Kind::Quoted if wants_key && tokens.get(at + 1).is_some_and(is_assignment) => {
                frame.has_key = true;
                path.push(token.text);
            }
            Kind::Newline | Kind::Mark => {
                if token.opens() {
                    let outside = path.len();
                    if wants_key && token.is("{") {
                        path.extend(entries.drain(header..).map(|label: Entry| label.text));
                    }
                    let is_marked = frame.is_marked || before(1).is_some_and(|name| name.text == "sensitive");
                    let inside = path.len();
                    frames.push(Frame {
                        outside,
                        inside,
                        holds_keys: token.is("{"),
                        has_key: false,
                        is_marked,
                    });
                } else if token.closes() && !is_outermost {
                    path.truncate(frame.outside);
                    frames.pop();
                } else if token.is(",")
                    || (token.kind == Kind::Newline && !before(1).is_some_and(is_assignment))
                {
                    frame.has_key = false;
                    path.truncate(frame.inside);
                }
                header = entries.len();
            }
            _ => entries.push(Entry {
                path: path[..path.len().min(MAX_PATH)].to_vec(),
                kind: token.kind,
                text: token.text,
                span: token.span.clone(),
                keys: keys_after(&tokens, at),
                is_marked: frame.is_marked,
                only_selects: only_selects(&tokens, at),
            }),
        }
    }
    entries
}

fn is_assignment(token: &Token) -> bool {
    token.is("=") || token.is(":")
}

/// The `key` of `name["key"]` or `lookup(name, "key")`.
fn keys_after<'a>(tokens: &[Token<'a>], at: usize) -> Vec<&'a str> {
    let key = tokens.get(at + 2).filter(|key| key.kind == Kind::Quoted && is_key(tokens, at + 2));
    key.map(|key| key.text).into_iter().collect()
}

fn is_key(tokens: &[Token], at: usize) -> bool {
    match &tokens[..at] {
        [.., function, _, _, comma] if function.text == "lookup" && comma.is(",") => true,
        [.., indexed, bracket] => {
            bracket.is("[")
                && indexed.span.end == bracket.span.start
                && (indexed.kind == Kind::Word || indexed.closes())
        }
        _ => false,
    }
}

fn only_selects(tokens: &[Token], at: usize) -> bool {
    let compares = |token: &Token| token.is("==") || token.is("!=");
    is_key(tokens, at)
        || tokens[..at].last().is_some_and(compares)
        || tokens.get(at + 1).is_some_and(|next| compares(next) || next.is("?"))
}
