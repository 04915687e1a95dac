//! The tokens of HCL 1. Line breaks mean nothing outside comments, strings and heredocs.

use super::strings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Bool,
    Integer,
    Float,
    Quoted,
    Heredoc,
    Symbol(char),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

/// Where the text stops making sense, and HCL's words for why.
pub type Fault = (usize, &'static str);

/// As HCL's messages name it.
impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::Name => "IDENT",
            Self::Bool => "BOOL",
            Self::Integer => "NUMBER",
            Self::Float => "FLOAT",
            Self::Quoted => "STRING",
            Self::Heredoc => "HEREDOC",
            Self::End => "EOF",
            Self::Symbol('[') => "LBRACK",
            Self::Symbol(']') => "RBRACK",
            Self::Symbol('{') => "LBRACE",
            Self::Symbol('}') => "RBRACE",
            Self::Symbol(',') => "COMMA",
            Self::Symbol('.') => "PERIOD",
            Self::Symbol('=') => "ASSIGN",
            Self::Symbol('+') => "ADD",
            Self::Symbol(_) => "SUB",
        })
    }
}

/// The first token at or after `from`.
pub fn next(text: &str, from: usize) -> Result<Token, Fault> {
    let start = after_blanks(text, from)?;
    let rest = &text[start..];
    let shifted = |(offset, why): Fault| (start + offset, why);
    let (kind, length) = match rest.as_bytes() {
        [] => (Kind::End, 0),
        [b'"', ..] => (Kind::Quoted, strings::quoted_length(rest).map_err(shifted)?),
        [b'<', ..] => (Kind::Heredoc, strings::heredoc_length(rest).map_err(shifted)?),
        [b'0'..=b'9', ..] | [b'-' | b'.', b'0'..=b'9', ..] => number(rest),
        [symbol @ (b'[' | b']' | b'{' | b'}' | b',' | b'.' | b'=' | b'+' | b'-'), ..] => {
            (Kind::Symbol(char::from(*symbol)), 1)
        }
        _ if rest.starts_with(|first: char| first.is_alphabetic() || first == '_') => {
            let name = rest.split(|next: char| !next.is_alphanumeric() && !"_-.".contains(next)).next();
            let name = name.unwrap_or_default();
            (if matches!(name, "true" | "false") { Kind::Bool } else { Kind::Name }, name.len())
        }
        _ => return Err((start, "illegal char")),
    };
    Ok(Token { kind, start, end: start + length })
}

fn after_blanks(text: &str, mut at: usize) -> Result<usize, Fault> {
    loop {
        let rest = &text[at..];
        at += match rest.as_bytes() {
            [b' ' | b'\t' | b'\n' | b'\r', ..] => 1,
            [b'#', ..] | [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").ok_or((text.len(), "comment not terminated"))? + 4,
            [b'/', ..] => return Err((at, "expected '/' for comment")),
            _ => return Ok(at),
        };
    }
}

fn number(text: &str) -> (Kind, usize) {
    let digits =
        |from: usize, radix| from + text[from..].chars().take_while(|next| next.is_digit(radix)).count();
    let sign = usize::from(text.starts_with('-'));
    if let [b'0', b'x' | b'X', ..] = &text.as_bytes()[sign..] {
        return (Kind::Integer, digits(sign + 2, 16));
    }
    let whole = digits(sign, 10);
    let mut end = if text[whole..].starts_with('.') { digits(whole + 1, 10) } else { whole };
    if text[end..].starts_with(['e', 'E']) {
        end = digits(end + 1 + usize::from(text[end + 1..].starts_with(['-', '+'])), 10);
    }
    (if end == whole { Kind::Integer } else { Kind::Float }, end)
}
