//! Reads JSON with the place of every key and value, repeated keys, and Terraform's errors.

use std::cell::OnceCell;
use std::ops::Range;

use planscope_scenario::Span;
use planscope_value::{Number, Type, Value};

use crate::native::{Input, MAX_ERRORS, MAX_NESTING, too_deep};
use crate::sources::BYTE_ORDER_MARK;
use crate::{Diagnostic, Expr, ExprKind, JsonString, ObjectItem};

const MISSING_COMMA: &str = "Missing attribute seperator comma";

/// The value of a whole text. One that could not be read is an unknown literal.
pub(super) fn parse(input: Input, diagnostics: &mut Vec<Diagnostic>) -> Expr {
    let mut parser = Parser { input, at: 0, depth: 0, is_abandoned: false, errors: vec![] };
    let value = parser.value();
    if parser.errors.is_empty() && parser.first_byte().is_some() {
        parser.refuse::<()>(
            parser.peek(),
            "Extraneous data after value",
            "The file must end after its last brace.",
        );
    }
    diagnostics.append(&mut parser.errors);
    value
}

struct Parser<'a> {
    input: Input<'a>,
    at: usize,
    depth: usize,
    is_abandoned: bool,
    errors: Vec<Diagnostic>,
}

impl Parser<'_> {
    fn value(&mut self) -> Expr {
        let token = self.peek();
        let kind = match self.first_byte() {
            Some(b'{' | b'[') if self.depth == MAX_NESTING => {
                self.push(too_deep(self.input.span(token.clone())));
                self.abandon();
                None
            }
            Some(open @ (b'{' | b'[')) => {
                self.depth += 1;
                let kind = if open == b'{' { self.object() } else { self.array() };
                self.depth -= 1;
                kind
            }
            Some(b'"') => self.string(),
            Some(b'-' | b'+' | b'.' | b'0'..=b'9') => self.number(),
            Some(b'a'..=b'z' | b'A'..=b'Z') => self.keyword(),
            _ => self.refuse_start(token.clone()),
        };
        match kind {
            Some(kind) => Expr::new(kind, self.input.span(token.start..self.at)),
            None => Expr::literal(Value::unknown(Type::Dynamic), self.input.span(token)),
        }
    }

    fn refuse_start(&mut self, token: Range<usize>) -> Option<ExprKind> {
        let summary = match self.first_byte() {
            Some(b'}') => "Missing JSON value",
            Some(b']') => "Missing array element value",
            Some(_) => "Invalid start of value",
            None => "Missing value",
        };
        let detail = match self.input.text[token.start..].chars().next() {
            Some(BYTE_ORDER_MARK) => {
                "Terraform cannot read JSON that starts with a byte order mark. Save the file as UTF-8 without one."
            }
            Some('/' | '#') => "JSON has no comments. Inside a block, a property named \"//\" can hold one.",
            Some('`') => "Backticks are not JSON. If this is a Markdown fence, remove it.",
            _ => "Expected an object, an array, a number, a string in double quotes, true, false or null.",
        };
        self.refuse(token, summary, detail)
    }

    fn object(&mut self) -> Option<ExprKind> {
        let open = self.advance();
        let mut items = vec![];
        while self.first_byte() != Some(b'}') {
            let key = self.value();
            if !matches!(*key.kind, ExprKind::JsonString(_)) {
                return self.refuse_at(
                    key.span,
                    "Invalid object property name",
                    "A key is a string in double quotes.",
                );
            }
            let (colon, found) = (self.peek(), self.first_byte());
            if found != Some(b':') {
                self.skip_past(b'{', b'}');
                let has_no_value = matches!(found, Some(b'}' | b','));
                let summary =
                    if has_no_value { "Missing object value" } else { "Missing property value colon" };
                return self.refuse(colon, summary, "In JSON, each key is followed by a colon and a value.");
            }
            self.advance();
            items.push(ObjectItem { key, value: self.value() });
            match self.first_byte() {
                Some(b',') => self.comma(b'}', "Trailing comma in object")?,
                Some(b'}') => {}
                Some(b']') => {
                    self.advance();
                    return self.refuse(
                        self.peek(),
                        "Mismatched braces",
                        "The object before this ends with ], not }.",
                    );
                }
                Some(_) => return self.refuse_after(b'{', b'}', MISSING_COMMA, "needs a comma after it"),
                None => {
                    return self.refuse(
                        open,
                        "Unclosed object",
                        "The file ends before this brace is closed.",
                    );
                }
            }
        }
        self.advance();
        Some(ExprKind::Object(items))
    }

    fn array(&mut self) -> Option<ExprKind> {
        let open = self.advance();
        let mut items = vec![];
        while self.first_byte() != Some(b']') {
            items.push(self.value());
            let (summary, fault) = match self.first_byte() {
                Some(b',') => {
                    self.comma(b']', "Trailing comma in array")?;
                    continue;
                }
                Some(b']') => continue,
                Some(b':') => ("Invalid array value", "is a key, but stands in [ ] rather than { }"),
                Some(b'}') => ("Mismatched brackets", "is followed by }, but its array needs ]"),
                Some(_) => (MISSING_COMMA, "needs a comma after it"),
                None => {
                    return self.refuse(
                        open,
                        "Unclosed object",
                        "The file ends before this bracket is closed.",
                    );
                }
            };
            return self.refuse_after(b'[', b']', summary, fault);
        }
        self.advance();
        Some(ExprKind::Tuple(items))
    }

    fn comma(&mut self, close: u8, summary: &str) -> Option<()> {
        let comma = self.advance();
        if self.first_byte() == Some(close) {
            return self.refuse(comma, summary, "JSON allows no comma after the last item.");
        }
        Some(())
    }

    fn string(&mut self) -> Option<ExprKind> {
        let token = self.advance();
        let Ok(text) = serde_json::from_str::<String>(&self.input.text[token.clone()]) else {
            let detail = "A JSON string ends on the line where it starts, and writes a backslash as two.";
            return self.refuse(token, "Invalid JSON string", detail);
        };
        let span = self.input.span(token);
        Some(ExprKind::JsonString(JsonString { text: text.into(), span, template: OnceCell::new() }))
    }

    fn number(&mut self) -> Option<ExprKind> {
        let token = self.advance();
        let text = &self.input.text[token.clone()];
        match text.parse::<serde_json::Number>().ok().and_then(|_| Number::parse(text).ok()) {
            Some(number) => Some(ExprKind::Literal(Value::number(number))),
            None => self.refuse(token, "Invalid JSON number", "This is not a number as JSON writes them."),
        }
    }

    fn keyword(&mut self) -> Option<ExprKind> {
        let token = self.advance();
        Some(ExprKind::Literal(match &self.input.text[token.clone()] {
            "true" => Value::bool(true),
            "false" => Value::bool(false),
            "null" => Value::null(Type::Dynamic),
            _ => {
                return self.refuse(
                    token,
                    "Invalid JSON keyword",
                    "Only true, false and null go without quotes.",
                );
            }
        }))
    }

    /// Terraform blames the place where it picks up again, so the detail names the line that is at fault.
    fn refuse_after<T>(&mut self, open: u8, close: u8, summary: &str, fault: &str) -> Option<T> {
        let detail =
            format!("The value that ends on line {} {fault}.", self.input.text[..self.at].lines().count());
        self.skip_past(open, close);
        self.refuse(self.peek(), summary, &detail)
    }

    /// Terraform's recovery, which stops at the first closing bracket that leaves at most one open.
    fn skip_past(&mut self, open: u8, close: u8) {
        let mut depth = 0;
        while let Some(byte) = self.first_byte() {
            self.advance();
            depth += i64::from(byte == open) - i64::from(byte == close);
            if byte == close && depth <= 0 {
                return;
            }
        }
    }

    fn start(&self) -> usize {
        self.input.text.len() - self.input.text[self.at..].trim_start_matches([' ', '\t', '\r', '\n']).len()
    }

    fn first_byte(&self) -> Option<u8> {
        self.input.text.as_bytes().get(self.start()).copied()
    }

    fn peek(&self) -> Range<usize> {
        let start = self.start();
        let rest = &self.input.text[start..];
        let run = |belongs: fn(&u8) -> bool| rest.bytes().take_while(belongs).count();
        let length = match rest.bytes().next() {
            Some(b'"') => string_length(rest.as_bytes()),
            Some(b'-' | b'+' | b'.' | b'0'..=b'9') => run(|byte| b"-+.eE0123456789".contains(byte)),
            Some(b'a'..=b'z' | b'A'..=b'Z') => run(|byte| byte.is_ascii_alphabetic() || *byte == b'_'),
            _ => rest.ceil_char_boundary(1),
        };
        start..start + length
    }

    /// Terraform reads nothing after a character that starts no token.
    fn advance(&mut self) -> Range<usize> {
        let token = self.peek();
        let is_token = self
            .first_byte()
            .is_some_and(|byte| byte.is_ascii_alphanumeric() || b"{}[],:=\"-+.".contains(&byte));
        self.at = token.end;
        if !is_token {
            self.input.text = &self.input.text[..token.end];
        }
        token
    }

    fn abandon(&mut self) {
        self.at = self.input.text.len();
        self.is_abandoned = true;
    }

    fn refuse<T>(&mut self, token: Range<usize>, summary: &str, detail: &str) -> Option<T> {
        self.refuse_at(self.input.span(token), summary, detail)
    }

    fn refuse_at<T>(&mut self, span: Span, summary: &str, detail: &str) -> Option<T> {
        self.push(Diagnostic::error(summary, detail).at(span));
        None
    }

    fn push(&mut self, error: Diagnostic) {
        if self.errors.len() == MAX_ERRORS {
            self.abandon();
        } else if !self.is_abandoned {
            self.errors.push(error);
        }
    }
}

/// Up to the closing quote, or to a control character if that comes first.
fn string_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    loop {
        at += match &bytes[at..] {
            [] | [0..32, ..] => return at,
            [b'"', ..] => return at + 1,
            [b'\\', b'"' | b'\\', ..] => 2,
            _ => 1,
        };
    }
}
