//! Bodies, blocks and arguments. What is sound in a broken file is kept, as Terraform goes on to check it.

use ecow::EcoVec;
use planscope_scenario::Span;
use planscope_value::{Type, Value};
use rustc_hash::FxHashSet;

use super::Checker;
use crate::native::lexer::{Kind, Pair, Token};
use crate::{Attribute, Block, Body, Content, Expr, Label};

const ITEM_REQUIRED: &str = "Argument or block definition required";
const INVALID_BLOCK: &str = "Invalid block definition";
const INVALID_SINGLE_LINE: &str = "Invalid single-argument block definition";
const INVALID_LABEL: &str = "Invalid string literal";

impl Checker<'_> {
    pub fn file(&mut self) -> Body {
        Body::new(self.items(None), false, self.input.span(0..self.input.text.len()))
    }

    /// The items of a file, or of the block that `brace` opened.
    fn items(&mut self, brace: Option<Token>) -> Content {
        let mut content = Content::default();
        let mut names = FxHashSet::default();
        loop {
            let token = self.advance();
            match (token.kind, brace) {
                (Kind::End, None) | (Kind::Close(Pair::Brace), Some(_)) => return content,
                (Kind::Newline, _) => {}
                (Kind::Name, _) if self.at(Kind::Equals) => {
                    let attribute = self.attribute(token, true);
                    if names.insert(self.text(token)) {
                        content.attributes.push(attribute);
                    } else {
                        let detail =
                            format!("{:?} is already set above. Keep only one of the two.", attribute.name);
                        self.report(token, "Attribute redefined", &detail);
                    }
                }
                (Kind::Name, _) if self.at_block_header() => content.blocks.push(self.block(token)),
                (Kind::Name, _) => self.refuse_lone_name(token),
                _ => {
                    self.refuse_item_start(token, brace);
                    return content;
                }
            }
        }
    }

    fn at_block_header(&self) -> bool {
        matches!(self.peek().kind, Kind::Name | Kind::Open(Pair::Quote | Pair::Brace))
    }

    fn refuse_lone_name(&mut self, name: Token) {
        let detail =
            format!("Write `{0} = value` for an argument, or `{0} {{` to open a block.", self.text(name));
        self.report(name, ITEM_REQUIRED, &detail);
        self.skip_item();
    }

    fn refuse_item_start(&mut self, token: Token, brace: Option<Token>) {
        match (token.kind, brace) {
            (Kind::End, Some(brace)) => self.refuse_unclosed(brace),
            (Kind::Open(Pair::Quote), _) => self.report_first(
                token,
                "Invalid argument name",
                "An argument's name takes no quotes. For a map with quoted keys, put = before its opening brace.",
            ),
            (Kind::Close(_), _) => self.report_first(token, ITEM_REQUIRED, "Nothing is open for this to close."),
            (Kind::Question | Kind::Colon | Kind::Operator | Kind::Dot, _) => self.report_first(
                token,
                ITEM_REQUIRED,
                "An expression ends with its line. To continue it on the next, wrap all of it in parentheses.",
            ),
            _ => self.report_first(token, ITEM_REQUIRED, "Each line starts with the name of an argument or a block."),
        }
        if brace.is_some() {
            self.skip_to_close(Pair::Brace);
        }
    }

    fn refuse_unclosed(&mut self, brace: Token) {
        let detail =
            "The file ends before this brace is closed. The missing } may belong to something inside it.";
        self.report_first(brace, "Unclosed configuration block", detail);
    }

    fn attribute(&mut self, name: Token, ends_line: bool) -> Attribute {
        self.advance();
        let (first, faults) = (self.peek(), self.faults);
        let is_derailed = self.derails(Self::expression);
        let range = first.start..self.last.end.max(first.end);
        let lowered = if self.faults == faults { self.lower_expression(range.clone()) } else { None };
        if lowered.is_none() && self.last.start >= first.start {
            self.broken_values.push(self.input.span(range.clone()));
        }
        if is_derailed {
            self.skip_item();
        } else if ends_line && !self.eat(Kind::Newline) && !self.at(Kind::End) {
            let (summary, detail) = if self.at(Kind::Comma) {
                ("Unexpected comma after argument", "Arguments of a block take a line each, with no commas.")
            } else {
                ("Missing newline after argument", "The value ends before this, so the line should end too.")
            };
            self.report_first(self.peek(), summary, detail);
            self.skip_item();
        }
        let expr =
            lowered.unwrap_or_else(|| Expr::literal(Value::unknown(Type::Dynamic), self.input.span(range)));
        Attribute { name: self.text(name).into(), name_span: self.span(name), expr }
    }

    fn block(&mut self, kind: Token) -> Block {
        let mut labels = EcoVec::new();
        while !self.at(Kind::Open(Pair::Brace)) && self.at_block_header() {
            labels.push(self.label());
        }
        let kind_span = self.span(kind);
        let header = labels.last().map_or(kind_span, |label: &Label| kind_span.to(label.span));
        let body =
            if self.at(Kind::Open(Pair::Brace)) { self.block_body() } else { self.refuse_header(kind_span) };
        Block { kind: self.text(kind).into(), kind_span, labels, header, body }
    }

    fn refuse_header(&mut self, kind_span: Span) -> Body {
        let token = self.peek();
        match token.kind {
            Kind::Equals => {
                self.report(token, INVALID_BLOCK, "A block takes no equals sign, and an argument no label.");
            }
            Kind::Newline => {
                self.report(
                    token,
                    INVALID_BLOCK,
                    "A block's { belongs on this line. For an argument, add =.",
                );
            }
            _ => self.report_first(
                token,
                INVALID_BLOCK,
                "Expected a quoted label, or the { that opens the block.",
            ),
        }
        self.skip_item();
        Body::empty(kind_span)
    }

    fn block_body(&mut self) -> Body {
        let brace = self.advance();
        let mut content = Content::default();
        self.nested(|checker| {
            content = match checker.peek().kind {
                Kind::Newline | Kind::End | Kind::Close(Pair::Brace) => checker.items(Some(brace)),
                _ => checker.single_line(brace),
            };
        });
        let span = self.span(brace).to(self.span(self.last));
        if !self.eat(Kind::Newline) && !self.at(Kind::End) {
            let detail = "Nothing may follow a block's closing brace on its line.";
            self.report_first(self.peek(), "Missing newline after block definition", detail);
            self.skip_item();
        }
        Body::new(content, false, span)
    }

    /// The inside of `name { argument = value }`.
    fn single_line(&mut self, brace: Token) -> Content {
        let mut content = Content::default();
        let name = self.advance();
        if name.kind != Kind::Name {
            self.report(name, ITEM_REQUIRED, "Expected the name of an argument, or a new line.");
            self.skip_item();
        } else if self.at(Kind::Equals) {
            content.attributes.push(self.attribute(name, false));
        } else if self.at_block_header() {
            let header = Token { end: self.peek().end, ..name };
            self.report(header, "Argument definition required", "A nested block needs a line of its own.");
            self.skip_item();
        } else {
            self.refuse_lone_name(name);
        }
        if self.eat(Kind::Close(Pair::Brace)) {
            return content;
        }
        let token = self.peek();
        let detail = "A block that starts its content on the line of its { holds one argument, and ends on that \
                      line. Put each argument on a line of its own.";
        match token.kind {
            Kind::Comma | Kind::Newline => self.report(token, INVALID_SINGLE_LINE, detail),
            Kind::End => self.refuse_unclosed(brace),
            _ => self.report_first(token, INVALID_SINGLE_LINE, detail),
        }
        self.skip_to_close(Pair::Brace);
        content
    }

    fn label(&mut self) -> Label {
        let first = self.advance();
        if first.kind == Kind::Name {
            return Label { text: self.text(first).into(), span: self.span(first) };
        }
        let mut text = String::new();
        let last = loop {
            let token = self.advance();
            match token.kind {
                Kind::Text => text.push_str(&self.quoted_text(token)),
                Kind::Close(Pair::Quote) => break token,
                Kind::Open(Pair::Sequence) => {
                    self.report(token, INVALID_LABEL, "A label is fixed text: it cannot hold ${ } or %{ }.");
                    text.push_str("${ ... }");
                    self.skip_to_close(Pair::Sequence);
                }
                Kind::End => {
                    self.report(
                        token,
                        "Unterminated string literal",
                        "The file ends before this label's quote is closed.",
                    );
                    break token;
                }
                _ => {
                    self.report(token, INVALID_LABEL, "This label lacks its closing quote.");
                    self.skip_to_close(Pair::Quote);
                    break token;
                }
            }
        };
        Label { text: text.into(), span: self.span(first).to(self.span(last)) }
    }
}
