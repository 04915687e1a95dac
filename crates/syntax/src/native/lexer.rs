//! Splits native syntax into tokens. Every text has tokens, however broken it is.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::sources::BYTE_ORDER_MARK;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    Open(Pair),
    Close(Pair),
    /// Literal text inside a template.
    Text,
    /// A line break, or a comment that ends in one.
    Newline,
    Equals,
    Comma,
    Dot,
    Ellipsis,
    Question,
    Colon,
    DoubleColon,
    Arrow,
    Star,
    Minus,
    Bang,
    /// A binary operator that is nothing else.
    Operator,
    /// Line breaks inside quotes.
    BrokenLine,
    /// A character that the language has no use for.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pair {
    Brace,
    Bracket,
    Parenthesis,
    Quote,
    Heredoc,
    /// `${ }` or `%{ }`, with any strip markers.
    Sequence,
}

/// What the text at some point is part of.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    /// With the number of braces that are open.
    Code(isize),
    Quoted,
    Heredoc {
        marker: &'a str,
    },
    TemplateFile,
}

/// The last token is always [`Kind::End`]. Spaces and `/* */` comments have no tokens.
pub fn tokens<'a>(text: &'a str, mode: Mode<'a>) -> Vec<Token> {
    let at = text.len() - text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).len();
    let mut lexer = Lexer {
        text,
        at,
        mode,
        outer: vec![],
        tokens: Vec::with_capacity(text.len() / 4),
        has_comment_end: true,
    };
    while lexer.at < text.len() {
        match lexer.mode {
            Mode::Code(braces) => lexer.code(braces),
            Mode::Quoted => lexer.quoted(),
            Mode::Heredoc { marker } => lexer.heredoc(marker),
            Mode::TemplateFile => lexer.template(|_| false),
        }
    }
    lexer.emit(Kind::End, 0);
    lexer.tokens
}

/// Whether the text could name an attribute, a variable or a resource.
pub fn is_identifier(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    mode: Mode<'a>,
    outer: Vec<Mode<'a>>,
    tokens: Vec<Token>,
    /// Cleared once a search for `*/` fails, so that it is not repeated.
    has_comment_end: bool,
}

impl<'a> Lexer<'a> {
    fn code(&mut self, braces: isize) {
        let rest = self.rest();
        let (kind, length) = match rest.as_bytes() {
            [b' ' | b'\t', ..] => {
                self.at += rest.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
                return;
            }
            [b'#', ..] | [b'/', b'/', ..] => {
                match rest.find('\n') {
                    Some(end) => self.emit(Kind::Newline, end + 1),
                    None => self.at = self.text.len(),
                }
                return;
            }
            [b'/', b'*', ..] if self.has_comment_end => {
                match rest[2..].find("*/") {
                    Some(end) => self.at += end + 4,
                    None => self.has_comment_end = false,
                }
                return;
            }
            [b'"', ..] => return self.enter(Pair::Quote, 1, Mode::Quoted),
            [b'<', b'<', ..] => match heredoc_opening(rest) {
                Some((marker, length)) => return self.enter(Pair::Heredoc, length, Mode::Heredoc { marker }),
                None => (Kind::Operator, 1),
            },
            [b'{', ..] => {
                self.mode = Mode::Code(braces + 1);
                (Kind::Open(Pair::Brace), 1)
            }
            [b'}', ..] => return self.close_brace(braces, Pair::Brace, 1),
            [b'~', b'}', ..] => return self.close_brace(braces, Pair::Sequence, 2),
            [b'0'..=b'9', ..] => (Kind::Number, number_length(rest.as_bytes())),
            bytes => punctuation(bytes).unwrap_or_else(|| match name_length(rest) {
                0 => (Kind::Stray, rest.ceil_char_boundary(1)),
                length => (Kind::Name, length),
            }),
        };
        self.emit(kind, length);
    }

    fn close_brace(&mut self, braces: isize, otherwise: Pair, length: usize) {
        if braces == 0 && !self.outer.is_empty() {
            self.leave(Pair::Sequence, length);
        } else {
            self.mode = Mode::Code(braces - 1);
            self.emit(Kind::Close(otherwise), length);
        }
    }

    fn quoted(&mut self) {
        let rest = self.rest().as_bytes();
        let is_break = |byte: &u8| matches!(byte, b'\r' | b'\n');
        match rest {
            [b'"', ..] => self.leave(Pair::Quote, 1),
            [b'\r' | b'\n', ..] => {
                self.emit(Kind::BrokenLine, rest.iter().take_while(|b| is_break(b)).count());
            }
            [b'\\'] | [b'\\', b'\r' | b'\n', ..] => self.emit(Kind::Stray, 1),
            _ => self.template(|rest| {
                matches!(rest, [b'"' | b'\r' | b'\n', ..] | [b'\\'] | [b'\\', b'\r' | b'\n', ..])
            }),
        }
    }

    fn heredoc(&mut self, marker: &str) {
        let rest = self.rest();
        if self.text[..self.at].ends_with('\n')
            && let Some((line, _)) = rest.split_once('\n')
            && line.trim() == marker
        {
            self.leave(Pair::Heredoc, line.strip_suffix('\r').unwrap_or(line).len());
        } else if rest.starts_with('\n') {
            self.emit(Kind::Text, 1);
        } else {
            self.template(|rest| rest[0] == b'\n');
        }
    }

    /// The start of a sequence, or else text up to one or to where `stops` says.
    fn template(&mut self, stops: fn(&[u8]) -> bool) {
        let rest = self.rest().as_bytes();
        let mut length = 0;
        while length < rest.len() && !stops(&rest[length..]) {
            length += match &rest[length..] {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
                [b'$' | b'%', b'{', ..] => break,
                [b'\\', ..] if matches!(self.mode, Mode::Quoted) => 2,
                _ => 1,
            };
        }
        match (length, rest.get(2)) {
            (0, Some(b'~')) => self.enter(Pair::Sequence, 3, Mode::Code(0)),
            (0, _) => self.enter(Pair::Sequence, 2, Mode::Code(0)),
            _ => self.emit(Kind::Text, length),
        }
    }

    fn enter(&mut self, pair: Pair, length: usize, mode: Mode<'a>) {
        self.outer.push(std::mem::replace(&mut self.mode, mode));
        self.emit(Kind::Open(pair), length);
    }

    fn leave(&mut self, pair: Pair, length: usize) {
        self.mode = self.outer.pop().unwrap_or(self.mode);
        self.emit(Kind::Close(pair), length);
    }

    fn emit(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token { kind, start: self.at, end: self.at + length });
        self.at += length;
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }
}

fn punctuation(bytes: &[u8]) -> Option<(Kind, usize)> {
    Some(match bytes {
        [b'\n', ..] => (Kind::Newline, 1),
        [b'\r', b'\n', ..] => (Kind::Newline, 2),
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => (Kind::Operator, 2),
        [b'=', b'>', ..] => (Kind::Arrow, 2),
        [b':', b':', ..] => (Kind::DoubleColon, 2),
        [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
        [b'<' | b'>' | b'+' | b'/' | b'%', ..] => (Kind::Operator, 1),
        [b'[', ..] => (Kind::Open(Pair::Bracket), 1),
        [b']', ..] => (Kind::Close(Pair::Bracket), 1),
        [b'(', ..] => (Kind::Open(Pair::Parenthesis), 1),
        [b')', ..] => (Kind::Close(Pair::Parenthesis), 1),
        [b'=', ..] => (Kind::Equals, 1),
        [b',', ..] => (Kind::Comma, 1),
        [b'.', ..] => (Kind::Dot, 1),
        [b'?', ..] => (Kind::Question, 1),
        [b':', ..] => (Kind::Colon, 1),
        [b'*', ..] => (Kind::Star, 1),
        [b'-', ..] => (Kind::Minus, 1),
        [b'!', ..] => (Kind::Bang, 1),
        _ => return None,
    })
}

fn name_length(text: &str) -> usize {
    if !text.starts_with(|first| first == '_' || is_xid_start(first)) {
        return 0;
    }
    text.find(|next| next != '-' && !is_xid_continue(next)).unwrap_or(text.len())
}

/// Takes all that looks like part of a number, so `1.2.3` is one token, but never ends on a dot.
fn number_length(bytes: &[u8]) -> usize {
    let (mut at, mut length) = (0, 0);
    loop {
        match &bytes[at..] {
            [b'.', ..] => {
                at += 1;
                continue;
            }
            [b'0'..=b'9', ..] => at += 1,
            [b'e' | b'E', b'0'..=b'9', ..] => at += 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => at += 3,
            _ => return length,
        }
        length = at;
    }
}

/// The marker of `<<EOT` or `<<-EOT`, and the length up to the next line.
fn heredoc_opening(text: &str) -> Option<(&str, usize)> {
    let named = text[2..].strip_prefix('-').unwrap_or(&text[2..]);
    let (marker, after) = named.split_at(name_length(named));
    let content = after.strip_prefix("\r\n").or_else(|| after.strip_prefix('\n'))?;
    (!marker.is_empty()).then_some((marker, text.len() - content.len()))
}
