//! Checks tokens against the grammar, with Terraform's errors and its way of carrying on after one.
//!
//! hcl-rs stops at the first error, words it differently, accepts some invalid text and refuses some
//! valid text. So each expression is checked here first, and rewritten on the way into a *plain* form
//! that hcl-rs reads rightly. Every byte keeps its offset, so that spans hold for the original:
//!
//! | original | plain | because hcl-rs |
//! | --- | --- | --- |
//! | comments, line breaks | spaces | refuses them in some places where they are allowed |
//! | `1e400` | `00000` | holds numbers in 64 bits |
//! | `"a\n${b}"`, heredocs | `"xxx${b}"` | ends, dedents and unescapes them differently |
//! | `{a = 1}` | `[a , 1]` | refuses a repeated key, by a search that takes quadratic time |

mod collection;
mod expression;
mod structure;
mod template;

use planscope_scenario::Span;

use super::lexer::{Kind, Mode, Pair, Token, tokens};
use super::strays::stray_errors;
use super::{Input, MAX_ERRORS, MAX_NESTING, too_deep};
use crate::Diagnostic;

pub(super) struct Checker<'a> {
    input: Input<'a>,
    tokens: Vec<Token>,
    next: usize,
    /// The token that was last moved past.
    last: Token,
    plain: Vec<u8>,
    /// Inside most brackets, a line break is only space.
    skips_newlines: bool,
    depth: usize,
    /// Once tokens have been skipped to get past an error, most later ones are its echoes.
    is_recovering: bool,
    /// A limit was reached, and the rest of the text was skipped.
    is_abandoned: bool,
    /// Errors found, reported or not.
    faults: usize,
    pub errors: Vec<Diagnostic>,
    pub broken_values: Vec<Span>,
}

impl<'a> Checker<'a> {
    pub fn new(input: Input<'a>, mode: Mode<'a>) -> Self {
        let tokens = tokens(input.text, mode);
        Self {
            input,
            errors: stray_errors(input, &tokens),
            last: tokens[0],
            tokens,
            next: 0,
            plain: vec![b' '; input.text.len()],
            skips_newlines: false,
            depth: 0,
            is_recovering: false,
            is_abandoned: false,
            faults: 0,
            broken_values: vec![],
        }
    }

    fn next_index(&self) -> usize {
        let is_skipped = |token: &&Token| self.skips_newlines && token.kind == Kind::Newline;
        self.next + self.tokens[self.next..].iter().take_while(is_skipped).count()
    }

    fn peek(&self) -> Token {
        self.tokens[self.next_index()]
    }

    fn at(&self, kind: Kind) -> bool {
        self.peek().kind == kind
    }

    fn at_keyword(&self, keyword: &str) -> bool {
        self.at(Kind::Name) && self.text(self.peek()) == keyword
    }

    /// Moves past the next token, and writes its plain form.
    fn advance(&mut self) -> Token {
        let index = self.next_index();
        let token = self.tokens[index];
        self.next = (index + 1).min(self.tokens.len() - 1);
        self.last = token;
        let plain = &mut self.plain[token.start..token.end];
        match token.kind {
            Kind::Newline => {}
            Kind::Number => plain.fill(b'0'),
            Kind::Text => plain.fill(b'x'),
            Kind::Open(Pair::Heredoc) => {
                plain.fill(b'x');
                plain[0] = b'"';
            }
            Kind::Close(Pair::Heredoc) => {
                plain.fill(b'x');
                plain[plain.len() - 1] = b'"';
            }
            _ => plain.copy_from_slice(&self.input.text.as_bytes()[token.start..token.end]),
        }
        token
    }

    /// Moves past the next token, and writes one byte in its place.
    fn advance_as(&mut self, byte: u8) {
        let token = self.advance();
        self.plain[token.start] = byte;
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    fn text(&self, token: Token) -> &'a str {
        &self.input.text[token.start..token.end]
    }

    fn span(&self, token: Token) -> Span {
        self.input.span(token.start..token.end)
    }

    fn with_newlines_skipped<T>(&mut self, skips: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.skips_newlines, skips);
        let result = check(self);
        self.skips_newlines = outer;
        result
    }

    /// Goes one level down, unless that is too deep.
    fn nested(&mut self, check: impl FnOnce(&mut Self)) {
        if self.depth > MAX_NESTING {
            self.push(too_deep(self.span(self.peek())));
            return self.abandon();
        }
        self.depth += 1;
        check(self);
        self.depth -= 1;
    }

    fn abandon(&mut self) {
        self.next = self.tokens.len() - 1;
        self.is_abandoned = true;
        self.is_recovering = true;
    }

    fn push(&mut self, error: Diagnostic) {
        self.faults += 1;
        if self.errors.len() >= MAX_ERRORS {
            self.abandon();
        } else if !self.is_abandoned {
            self.errors.push(error);
        }
    }

    /// Reports an error that stands whatever came before.
    fn report(&mut self, token: Token, summary: &str, detail: &str) {
        self.push(Diagnostic::error(summary, detail).at(self.span(token)));
    }

    /// Reports an error unless it may be the echo of an earlier one.
    fn report_first(&mut self, token: Token, summary: &str, detail: &str) {
        if self.is_recovering {
            self.faults += 1;
        } else {
            self.report(token, summary, detail);
        }
    }

    /// Runs a check, and tells whether it reported an error and lost its place.
    fn derails(&mut self, check: fn(&mut Self)) -> bool {
        let before = self.errors.len();
        check(self);
        self.is_abandoned || (self.is_recovering && self.errors.len() > before)
    }

    /// Skips to just after the closing half of a pair that is open.
    fn skip_to_close(&mut self, pair: Pair) {
        self.is_recovering = true;
        self.faults += 1;
        let mut open = 1;
        while open > 0 {
            match self.advance().kind {
                Kind::End => return,
                Kind::Open(found) if found == pair => open += 1,
                Kind::Close(found) if found == pair => open -= 1,
                _ => {}
            }
        }
    }

    /// Skips to the next line that is not inside brackets opened on the way.
    fn skip_item(&mut self) {
        self.is_recovering = true;
        let mut open = vec![];
        loop {
            match self.advance().kind {
                Kind::End => return,
                Kind::Newline if open.is_empty() => return,
                Kind::Open(pair) => open.push(pair),
                Kind::Close(pair) => {
                    open.truncate(open.iter().rposition(|found| *found == pair).unwrap_or(0));
                }
                _ => {}
            }
        }
    }
}
