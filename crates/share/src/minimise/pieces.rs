//! The parts of a text that can be taken out with its brackets still balanced.

use std::ops::Range;

use crate::tokens::{Kind, Token, is_json, tokens};

/// The arguments, blocks, elements and comments at one depth of brackets, each with its separator.
/// `None` if the text is not that deep.
pub fn pieces(text: &str, depth: usize) -> Option<Vec<Range<usize>>> {
    let tokens = tokens(text);
    let (mut pieces, mut is_reached) = (vec![], depth == 0);
    let (mut level, mut start, mut has_content) = (0_usize, 0, false);
    // A last element takes the comma before it, since JSON allows none after.
    let mut comma = None;
    let ends_piece = |token: &Token| token.is(",") || (token.kind == Kind::Newline && !is_json(text));
    for (at, token) in tokens.iter().enumerate() {
        if level == depth && token.closes() {
            if has_content {
                pieces.push(comma.unwrap_or(start)..text[..token.span.start].trim_end().len());
            }
            has_content = false;
        } else if level == depth && ends_piece(token) {
            let line_end = tokens.get(at + 1).filter(|next| token.is(",") && ends_piece(next));
            let end = line_end.unwrap_or(token).span.end;
            if has_content {
                pieces.push(start..end);
            }
            comma = token.is(",").then_some(token.span.start);
            (start, has_content) = (end, false);
        } else if level == depth {
            has_content |= token.kind != Kind::Newline;
        }
        if token.opens() {
            level += 1;
            if level == depth {
                (start, comma, is_reached) = (token.span.end, None, true);
            }
        } else if token.closes() {
            level = level.saturating_sub(1);
        }
    }
    if has_content {
        pieces.push(start..text.len());
    }
    is_reached.then_some(pieces)
}

/// The ranges are in order, and may overlap.
pub fn without(text: &str, ranges: &[Range<usize>]) -> String {
    let (mut kept, mut copied) = (String::new(), 0);
    for range in ranges {
        kept += &text[copied..range.start.max(copied)];
        copied = range.end.max(copied);
    }
    kept + &text[copied..]
}

/// Without the blank lines that taking pieces out has left.
pub fn tidied(text: &str) -> String {
    let tokens = tokens(text);
    let blank_lines = tokens.iter().enumerate().filter(|(at, token)| {
        let mut earlier = tokens[..*at].iter().rev();
        let is_blank =
            token.kind == Kind::Newline && earlier.next().is_none_or(|last| last.kind == Kind::Newline);
        let follows_a_gap = earlier.next().is_none_or(|last| last.kind == Kind::Newline || last.opens());
        is_blank
            && (follows_a_gap
                || tokens[at + 1..].iter().find(|next| next.kind != Kind::Newline).is_none_or(Token::closes))
    });
    let line =
        |(at, token): (usize, &Token)| tokens[..at].last().map_or(0, |last| last.span.end)..token.span.end;
    without(text, &blank_lines.map(line).collect::<Vec<_>>())
}
