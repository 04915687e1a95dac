//! The native syntax. It stops at the first error, as Terraform does.

use planscope_syntax::{FileId, Sources, Span};
use planscope_value::{Number, Value};

use super::scanner::{self, Kind as Lexeme, Token};
use super::{Item, Key, Kind, Node, position, span, strings};
use crate::go;
use crate::problem::Problem;

const MAX_DEPTH: usize = 64;

const NEEDS_QUOTES: &str = "Before Terraform 0.12, every reference and expression stands inside \"${ }\".";

struct Parser<'a> {
    sources: &'a Sources,
    file: FileId,
    text: &'a str,
    token: Token,
    depth: usize,
}

pub fn parse(sources: &Sources, file: FileId) -> Result<Vec<Item>, Problem> {
    let token = Token { kind: Lexeme::End, start: 0, end: 0 };
    let mut parser = Parser { sources, file, text: sources.text(file), token, depth: 0 };
    parser.advance()?;
    parser.items(Lexeme::End)
}

impl Parser<'_> {
    /// Moves on, and returns the token that it leaves.
    fn advance(&mut self) -> Result<Token, Problem> {
        let next = scanner::next(self.text, self.token.end).map_err(|(at, why)| {
            let advice = match self.text[at..].chars().next() {
                Some('\u{feff}') => "The file starts with a byte order mark. Save it as UTF-8 without one.",
                Some(':') => {
                    "Before Terraform 0.12, a key and its value are joined by `=`, never by a colon."
                }
                Some('(' | '?' | '*' | '!' | '$') if why == "illegal char" => NEEDS_QUOTES,
                _ => "",
            };
            self.error_at(span(self.file, at, at), why).advising(advice)
        })?;
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn items(&mut self, end: Lexeme) -> Result<Vec<Item>, Problem> {
        let mut items = vec![];
        while self.token.kind != end {
            if self.token.kind == Lexeme::End {
                let problem = Problem::new("object expected closing RBRACE got: EOF", self.span());
                return Err(problem.advising("A `{` is never closed."));
            }
            items.push(self.item()?);
            if self.token.kind == Lexeme::Symbol(',') {
                self.advance()?;
            }
        }
        Ok(items)
    }

    fn item(&mut self) -> Result<Item, Problem> {
        let mut keys = vec![];
        while let Lexeme::Name | Lexeme::Quoted = self.token.kind {
            let text = match self.token.kind {
                Lexeme::Name => self.source().into(),
                _ => strings::unquote(self.source()).into(),
            };
            keys.push(Key { text, span: self.span() });
            self.advance()?;
        }
        match (self.token.kind, keys.as_slice()) {
            (Lexeme::Symbol('='), [_]) => drop(self.advance()?),
            (Lexeme::Symbol('='), []) => return Err(self.error("no object keys found!")),
            (Lexeme::Symbol('='), _) => return Err(self.error("nested object expected: LBRACE got: ASSIGN")),
            (Lexeme::Symbol('{'), []) => return Err(self.error("expected: IDENT | STRING got: LBRACE")),
            (Lexeme::Symbol('{'), _) => {}
            (Lexeme::End | Lexeme::Symbol('}'), [first, ..]) => {
                let written: Vec<_> = keys.iter().map(|key| self.sources.snippet(key.span)).collect();
                let message = format!(
                    "key '{}' expected start of object ('{{') or assignment ('=')",
                    written.join(" ")
                );
                return Err(Problem::new(message, first.span));
            }
            (other, _) => {
                return Err(self.error(&format!("expected: IDENT | STRING | ASSIGN | LBRACE got: {other}")));
            }
        }
        // Each label is a level too.
        self.depth += keys.len() - 1;
        let value = self.value()?;
        self.depth -= keys.len() - 1;
        let value = value.ok_or_else(|| {
            let token =
                format!("{} {} {}", position(self.sources, self.span()), self.token.kind, self.source());
            let advice =
                if self.token.kind == Lexeme::Name { NEEDS_QUOTES } else { "A value is missing here." };
            self.error(&format!("Unknown token: {token}")).advising(advice)
        })?;
        Ok(Item { keys, value })
    }

    /// `None` if no value starts here.
    fn value(&mut self) -> Result<Option<Node>, Problem> {
        let (start, source) = (self.span(), self.source());
        let number = |number: Option<Number>| {
            number
                .map(|number| Kind::Literal(Value::number(number)))
                .ok_or_else(|| self.error("illegal number"))
        };
        let kind = match self.token.kind {
            Lexeme::Bool => Kind::Literal(Value::bool(source == "true")),
            Lexeme::Integer => number(go::parse_int(source).ok().map(Number::from))?,
            Lexeme::Float => {
                number(go::parse_float(source).ok().and_then(|float| Number::parse(&float.to_string()).ok()))?
            }
            Lexeme::Quoted => Kind::Text(strings::unquote(source).into()),
            Lexeme::Heredoc => Kind::Text(strings::heredoc_text(source).into()),
            Lexeme::Symbol('{' | '[') if self.depth >= MAX_DEPTH => {
                return Err(
                    self.error(&format!("Planscope reads values that nest up to {MAX_DEPTH} levels deep"))
                );
            }
            Lexeme::Symbol(opening @ ('{' | '[')) => {
                self.advance()?;
                self.depth += 1;
                let kind = match opening {
                    '{' => Kind::Object(self.items(Lexeme::Symbol('}'))?),
                    _ => Kind::List(self.elements()?),
                };
                self.depth -= 1;
                kind
            }
            _ => return Ok(None),
        };
        let span = start.to(self.span());
        self.advance()?;
        Ok(Some(Node { span, kind }))
    }

    fn elements(&mut self) -> Result<Vec<Node>, Problem> {
        let (mut nodes, mut needs_comma) = (vec![], false);
        loop {
            match self.token.kind {
                Lexeme::Symbol(']') => return Ok(nodes),
                Lexeme::Symbol(',') => {
                    self.advance()?;
                    needs_comma = false;
                }
                other if needs_comma => {
                    return Err(
                        self.error(&format!("error parsing list, expected comma or list end, got: {other}"))
                    );
                }
                other => {
                    nodes.push(self.value()?.ok_or_else(|| {
                        let advice = if other == Lexeme::Name { NEEDS_QUOTES } else { "" };
                        self.error(&format!("unexpected token while parsing list: {other}")).advising(advice)
                    })?);
                    needs_comma = other != Lexeme::Symbol('[');
                }
            }
        }
    }

    fn source(&self) -> &str {
        &self.text[self.token.start..self.token.end]
    }

    fn span(&self) -> Span {
        span(self.file, self.token.start, self.token.end)
    }

    fn error(&self, why: &str) -> Problem {
        self.error_at(self.span(), why)
    }

    fn error_at(&self, span: Span, why: &str) -> Problem {
        Problem::new(format!("At {}: {why}", position(self.sources, span)), span)
    }
}
