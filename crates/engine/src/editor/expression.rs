//! What the tokens before a place in an expression say about it.

use planscope_syntax::lexer::{Kind, Pair, Token};

use super::outline::Outline;

/// One step of a reference as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    Name(&'a str),
    /// The text between brackets.
    Index(&'a str),
}

/// The brackets and quotes that are still open after the tokens, outermost first.
pub fn open_pairs(tokens: &[Token]) -> Vec<Pair> {
    let mut open = vec![];
    for token in tokens {
        match token.kind {
            Kind::Open(pair) => open.push(pair),
            Kind::Close(_) => drop(open.pop()),
            _ => {}
        }
    }
    open
}

/// The reference that the tokens end with, and the offset where it starts.
pub fn trailing_reference<'a>(outline: &Outline<'a>, mut tokens: &[Token]) -> Option<(usize, Vec<Part<'a>>)> {
    let mut parts = vec![];
    loop {
        let (last, before) = tokens.split_last()?;
        tokens = before;
        match last.kind {
            Kind::Name => parts.push(Part::Name(outline.source(last))),
            Kind::Number | Kind::Star => parts.push(Part::Index(outline.source(last))),
            Kind::Close(Pair::Bracket) => {
                let mut depth = 1;
                let opening = before.iter().rposition(|token| {
                    depth += i32::from(token.kind == last.kind)
                        - i32::from(token.kind == Kind::Open(Pair::Bracket));
                    depth == 0
                })?;
                parts.push(Part::Index(outline.text[before[opening].end..last.start].trim()));
                tokens = &before[..opening];
                continue;
            }
            _ => return None,
        }
        match tokens.split_last() {
            Some((dot, before)) if dot.kind == Kind::Dot => tokens = before,
            _ => {
                parts.reverse();
                return (last.kind == Kind::Name).then_some((last.start, parts));
            }
        }
    }
}

/// The names that the `for` expressions among the tokens bind.
pub fn bound_names<'a>(outline: &Outline<'a>, tokens: &[Token]) -> Vec<&'a str> {
    let clauses = tokens.split(|token| token.kind == Kind::Name && outline.source(token) == "for").skip(1);
    let names = clauses.flat_map(|clause| {
        let listed = clause.iter().take_while(|token| matches!(token.kind, Kind::Name | Kind::Comma));
        listed.map(|token| outline.source(token)).take_while(|text| *text != "in")
    });
    names.filter(|text| *text != ",").collect()
}

/// The offset where the function name that ends the tokens starts, namespace included.
pub fn function_start(tokens: &[Token]) -> Option<usize> {
    let mut start = tokens.last()?.start;
    let mut wanted = if tokens.last()?.kind == Kind::Name { Kind::DoubleColon } else { Kind::Name };
    for token in tokens.iter().rev().skip(1) {
        if token.kind != wanted || token.end != start {
            break;
        }
        start = token.start;
        wanted = if wanted == Kind::Name { Kind::DoubleColon } else { Kind::Name };
    }
    Some(start)
}
