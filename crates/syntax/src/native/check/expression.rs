//! Operators, terms, traversals and calls.

use std::ops::Range;

use planscope_value::{Number, NumberError};

use super::Checker;
use crate::Expr;
use crate::native::lexer::{Kind, Pair, Token};
use crate::native::lower::Lowering;

impl Checker<'_> {
    /// A text that is one expression.
    pub fn lone_expression(&mut self) -> Option<Expr> {
        self.skips_newlines = true;
        let start = self.peek().start;
        self.expression();
        if !self.at(Kind::End) {
            let detail = "The expression ends before this.";
            self.report_first(self.peek(), "Extra characters after expression", detail);
        }
        if self.faults == 0 { self.lower_expression(start..self.last.end) } else { None }
    }

    pub(super) fn lower_expression(&mut self, range: Range<usize>) -> Option<Expr> {
        Lowering::expression(self.input, &self.plain, range).map_err(|error| self.push(error)).ok()
    }

    pub(super) fn expression(&mut self) {
        self.nested(|checker| {
            if checker.derails(Self::operations) || !checker.eat(Kind::Question) || checker.derails(Self::expression) {
                return;
            }
            if checker.eat(Kind::Colon) {
                checker.expression();
            } else {
                let detail = "A conditional has both results: condition ? this : that. To span lines, wrap it in \
                              parentheses.";
                checker.report(checker.peek(), "Missing false expression in conditional", detail);
            }
        });
    }

    fn operations(&mut self) {
        while !self.derails(Self::operand)
            && matches!(self.peek().kind, Kind::Operator | Kind::Minus | Kind::Star)
        {
            self.advance();
        }
    }

    fn operand(&mut self) {
        self.term();
        self.accessors();
    }

    fn term(&mut self) {
        let token = self.peek();
        match token.kind {
            Kind::Number => self.number(),
            Kind::Name => {
                self.advance();
                if matches!(self.peek().kind, Kind::Open(Pair::Parenthesis) | Kind::DoubleColon) {
                    self.call(token);
                }
            }
            Kind::Minus | Kind::Bang => {
                self.advance();
                self.nested(Self::operand);
            }
            Kind::Open(Pair::Parenthesis) => self.with_newlines_skipped(true, Self::parentheses),
            Kind::Open(pair @ (Pair::Bracket | Pair::Brace)) => self.collection(pair),
            Kind::Open(pair @ (Pair::Quote | Pair::Heredoc)) => {
                self.advance();
                self.template(Some(pair));
            }
            _ => self.refuse_term(token),
        }
    }

    fn refuse_term(&mut self, token: Token) {
        let (summary, detail) = match token.kind {
            Kind::End => ("Missing expression", "The text ends where a value should start."),
            Kind::Newline => (
                "Invalid expression",
                "The line ends where a value should start. To span lines, wrap the expression in parentheses.",
            ),
            _ => ("Invalid expression", "A value should start here: a string, number, name, list or object."),
        };
        self.report_first(token, summary, detail);
        self.is_recovering = true;
    }

    fn number(&mut self) {
        let token = self.advance();
        let detail = match Number::parse(self.text(token)) {
            Ok(_) => return,
            Err(NumberError::OutOfRange) => "This is past Planscope's limit of about 12,000 digits.",
            Err(_) => "This is not a number. An address or a version needs quotes.",
        };
        self.report(token, "Invalid number literal", detail);
    }

    fn parentheses(&mut self) {
        self.advance();
        let before = self.errors.len();
        self.expression();
        if self.errors.len() > before {
            return self.skip_to_close(Pair::Parenthesis);
        }
        let token = self.advance();
        if token.kind != Kind::Close(Pair::Parenthesis) {
            self.report(token, "Unbalanced parentheses", "Expected the ) that closes an earlier (.");
            self.is_recovering = true;
        }
    }

    fn accessors(&mut self) {
        loop {
            if self.eat(Kind::Dot) {
                let star = self.peek();
                if self.eat(Kind::Star) {
                    self.attribute_splat(star);
                } else if !self.dotted_step() {
                    self.report(self.peek(), "Invalid attribute name", "A name must follow the dot.");
                    self.is_recovering = true;
                }
            } else if !self.eat(Kind::Open(Pair::Bracket)) {
                return;
            } else if self.eat(Kind::Star) {
                self.close_index(
                    "Missing close bracket on splat index",
                    "A [* before this is not followed by ].",
                );
                self.nested(Self::accessors);
            } else {
                self.with_newlines_skipped(true, Self::index);
            }
        }
    }

    /// A name or a legacy index, if one follows the dot.
    fn dotted_step(&mut self) -> bool {
        let token = self.peek();
        if token.kind != Kind::Number {
            return self.eat(Kind::Name);
        }
        if self.text(token).contains('.') {
            self.advance();
            self.report(
                token,
                "Invalid legacy index syntax",
                "Write two indexes in a row with brackets: [0][1].",
            );
        } else {
            self.number();
            // hcl-rs takes no leading zeros in an index.
            self.plain[token.start] = b'1';
        }
        true
    }

    fn attribute_splat(&mut self, star: Token) {
        while self.eat(Kind::Dot) {
            if self.dotted_step() {
                continue;
            }
            if self.at(Kind::Star) {
                let detail = "One .* cannot follow another. Write both as [*].";
                self.report_first(self.peek(), "Nested splat expression not allowed", detail);
            } else {
                self.report_first(star, "Invalid attribute name", "A name must follow the dot.");
            }
            self.is_recovering = true;
            return;
        }
    }

    fn index(&mut self) {
        if self.derails(Self::expression) {
            self.skip_to_close(Pair::Bracket);
        } else {
            self.close_index(
                "Missing close bracket on index",
                "A [ before this starts an index, which is one value and then ].",
            );
        }
    }

    fn close_index(&mut self, summary: &str, detail: &str) {
        if self.advance().kind == Kind::Close(Pair::Bracket) {
            return;
        }
        if self.is_recovering {
            self.faults += 1;
        } else {
            // Terraform blames the place where it found its feet again.
            self.skip_to_close(Pair::Bracket);
            self.report(self.last, summary, detail);
        }
    }

    fn call(&mut self, name: Token) {
        let detail = "A provider's function is called like so: provider::name::function(...).";
        loop {
            let token = self.advance();
            match token.kind {
                Kind::Open(Pair::Parenthesis) => {
                    let opening = Token { end: token.end, ..name };
                    return self.with_newlines_skipped(true, |checker| checker.arguments(opening));
                }
                Kind::DoubleColon if self.eat(Kind::Name) => continue,
                Kind::DoubleColon => {
                    let found = self.advance();
                    self.report(found, "Missing function name", detail);
                }
                _ => self.report(token, "Missing open parenthesis", detail),
            }
            while !matches!(self.advance().kind, Kind::Open(Pair::Parenthesis) | Kind::End) {}
            return self.skip_to_close(Pair::Parenthesis);
        }
    }

    fn arguments(&mut self, opening: Token) {
        let close = Kind::Close(Pair::Parenthesis);
        loop {
            if self.eat(close) {
                return;
            }
            if self.derails(Self::expression) {
                break;
            }
            let token = self.advance();
            match token.kind {
                Kind::Comma => continue,
                Kind::Close(Pair::Parenthesis) => return,
                Kind::Ellipsis if self.eat(close) => return,
                Kind::Ellipsis => {
                    let detail = "Only the last argument can be expanded, so ) must follow the three dots.";
                    self.report_first(token, "Missing closing parenthesis", detail);
                }
                Kind::End => {
                    self.report(opening, "Unterminated function call", "The text ends before this call's ).");
                }
                _ => self.report(
                    token,
                    "Missing argument separator",
                    "Expected a comma, or the ) that ends the call.",
                ),
            }
            break;
        }
        self.skip_to_close(Pair::Parenthesis);
    }
}
