//! Tuples, objects and `for` expressions.

use super::Checker;
use crate::native::lexer::{Kind, Pair, Token};

const INVALID_FOR: &str = "Invalid 'for' expression";

/// The check lost its place, and must skip to the closing bracket.
pub(super) struct Derailed;

impl Checker<'_> {
    pub(super) fn collection(&mut self, pair: Pair) {
        let open = self.advance();
        let is_for = self.with_newlines_skipped(true, |checker| checker.at_keyword("for"));
        let outcome = self.with_newlines_skipped(is_for || pair == Pair::Bracket, |checker| match pair {
            _ if is_for => checker.for_expression(pair),
            Pair::Bracket => checker.tuple(open),
            _ => checker.object(open),
        });
        if outcome.is_err() {
            self.skip_to_close(pair);
        }
    }

    fn element(&mut self) -> Result<(), Derailed> {
        if self.derails(Self::expression) { Err(Derailed) } else { Ok(()) }
    }

    pub(super) fn refuse_next(&mut self, summary: &str, detail: &str) -> Derailed {
        self.report_first(self.peek(), summary, detail);
        Derailed
    }

    /// Blames the next token, or the opening bracket if the text has run out.
    fn refuse_in(&mut self, open: Token, summary: &str, detail: &str) -> Derailed {
        if !self.at(Kind::End) {
            return self.refuse_next(summary, detail);
        }
        let what = if open.kind == Kind::Open(Pair::Bracket) { "tuple" } else { "object" };
        let summary = format!("Unterminated {what} constructor expression");
        self.report_first(open, &summary, "The text ends before this is closed.");
        Derailed
    }

    fn tuple(&mut self, open: Token) -> Result<(), Derailed> {
        let close = Kind::Close(Pair::Bracket);
        while !self.eat(close) {
            self.element()?;
            if !self.at(close) && !self.eat(Kind::Comma) {
                let detail = "Expected a comma before this, or the ] that ends the list.";
                return Err(self.refuse_in(open, "Missing item separator", detail));
            }
        }
        Ok(())
    }

    fn object(&mut self, open: Token) -> Result<(), Derailed> {
        self.plain[open.start] = b'[';
        loop {
            while self.eat(Kind::Newline) {}
            if self.at(Kind::Close(Pair::Brace)) {
                self.advance_as(b']');
                return Ok(());
            }
            self.element()?;
            match self.peek().kind {
                Kind::Equals | Kind::Colon => self.advance_as(b','),
                Kind::Newline | Kind::Comma => {
                    return Err(self.refuse_next("Missing attribute value", "This key lacks its `= value`."));
                }
                _ => {
                    let detail = "Expected = after the key. A key with spaces needs quotes, and an object cannot \
                                  hold blocks. If a block was meant to start here, an earlier } is missing.";
                    return Err(self.refuse_in(open, "Missing key/value separator", detail));
                }
            }
            self.element()?;
            match self.peek().kind {
                Kind::Newline | Kind::Comma => self.advance_as(b','),
                Kind::Close(Pair::Brace) => {}
                _ => {
                    let detail = "Expected a comma or a new line before this, or the } that ends the object.";
                    return Err(self.refuse_in(open, "Missing attribute separator", detail));
                }
            }
        }
    }

    /// The names and the `in` that follow `for`.
    pub(super) fn for_names(&mut self, summary: &str) -> Result<(), Derailed> {
        if !self.eat(Kind::Name) || (self.eat(Kind::Comma) && !self.eat(Kind::Name)) || !self.at_keyword("in")
        {
            return Err(self.refuse_next(summary, "Write `for value in ...` or `for key, value in ...`."));
        }
        self.advance();
        Ok(())
    }

    fn for_expression(&mut self, pair: Pair) -> Result<(), Derailed> {
        self.advance();
        self.for_names(INVALID_FOR)?;
        self.element()?;
        if !self.eat(Kind::Colon) {
            return Err(
                self.refuse_next(INVALID_FOR, "Expected a colon between the collection and the result.")
            );
        }
        let start = self.peek();
        let mut is_derailed = self.derails(Self::expression);
        let first = Token { end: self.last.end.max(start.start), ..start };
        let has_key = self.eat(Kind::Arrow);
        is_derailed |= has_key && self.derails(Self::expression);
        if is_derailed {
            return Err(Derailed);
        }
        let ellipsis = self.at(Kind::Ellipsis).then(|| self.advance());
        if self.at_keyword("if") {
            self.advance();
            self.element()?;
        }
        let outcome = if self.eat(Kind::Close(pair)) {
            Ok(())
        } else {
            Err(self.refuse_next(INVALID_FOR, "Expected `if` or the closing bracket after the result."))
        };
        if pair == Pair::Brace && !has_key {
            self.report(first, INVALID_FOR, "In braces, the result is `key => value`. For a list, use [ ].");
        }
        if pair == Pair::Bracket && has_key {
            self.report(first, INVALID_FOR, "A list has no keys. For `key => value`, use braces.");
        }
        if let (Pair::Bracket, Some(ellipsis)) = (pair, ellipsis) {
            self.report(ellipsis, INVALID_FOR, "Grouping with ... needs braces and `key => value`.");
        }
        outcome
    }
}
