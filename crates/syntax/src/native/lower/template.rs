//! Templates. Strip markers and heredoc indentation work on lines without regard to how directives
//! nest, so a template is laid flat, trimmed, and nested again.

use std::borrow::Cow;
use std::ops::Range;

use ecow::EcoString;
use hcl::edit::template::{Directive, Element, StringTemplate, Strip};
use hcl::edit::{Span as _, parser};
use planscope_scenario::Span;
use planscope_value::Value;
use unicode_segmentation::UnicodeSegmentation;

use super::Lowering;
use crate::native::Input;
use crate::native::escapes::{unescape_markers, unescape_quoted};
use crate::{Diagnostic, Expr, ExprKind, ForBinding, TemplatePart};

enum Piece<'a> {
    /// No more than one line, unless it is quoted.
    Text(Cow<'a, str>),
    Interpolation(Expr),
    If(Expr, Span),
    For(ForBinding, Span),
    /// Ends the body of a directive, or the first branch of an `if`.
    End,
}

struct Flat<'a> {
    pieces: Vec<Piece<'a>>,
    /// Where the text is, without quotes or heredoc markers.
    content: Range<usize>,
    is_quoted: bool,
    strips_next: bool,
}

impl<'a> Lowering<'a> {
    pub fn template_file(input: Input<'a>, plain: &'a [u8], range: Range<usize>) -> Result<Expr, Diagnostic> {
        let lowering = Self::new(input, plain, range);
        let template = parser::parse_template(lowering.plain).map_err(|error| lowering.refuse(&error))?;
        let mut flat = Flat::new(0..lowering.plain.len(), false);
        lowering.flatten(&mut template.iter(), &mut flat);
        Ok(Expr::new(flat.into_expression(), lowering.input.origin))
    }

    /// A quoted string or a heredoc. It has `elements` unless it is all text.
    pub(super) fn string(&self, range: Range<usize>, elements: Option<&StringTemplate>) -> ExprKind {
        let source = &self.input.text[range.clone()];
        let is_quoted = source.starts_with('"');
        let line_start = |found: Option<usize>| range.start + found.map_or(0, |index| index + 1);
        let content = if is_quoted {
            range.start + 1..range.end - 1
        } else {
            line_start(source.find('\n'))..line_start(source.rfind('\n'))
        };
        let mut flat = Flat::new(content, is_quoted);
        match elements {
            Some(elements) => self.flatten(&mut elements.iter(), &mut flat),
            None => flat.push_text(self.input.text, range),
        }
        if source.starts_with("<<-") {
            flat.dedent();
        }
        flat.into_expression()
    }

    fn flatten(&self, elements: &mut dyn Iterator<Item = &Element>, flat: &mut Flat<'a>) {
        for element in elements {
            let range = element.span().unwrap_or_default();
            match element {
                Element::Literal(_) => flat.push_text(self.input.text, range),
                Element::Interpolation(inner) => {
                    flat.push(Piece::Interpolation(self.expr(&inner.expr)), inner.strip);
                }
                Element::Directive(directive) => {
                    self.flatten_directive(directive, self.input.span(range), flat);
                }
            }
        }
    }

    fn flatten_directive(&self, directive: &Directive, span: Span, flat: &mut Flat<'a>) {
        match directive {
            Directive::If(parts) => {
                flat.push(Piece::If(self.expr(&parts.if_expr.cond_expr), span), parts.if_expr.strip);
                self.flatten(&mut parts.if_expr.template.iter(), flat);
                if let Some(otherwise) = &parts.else_expr {
                    flat.push(Piece::End, otherwise.strip);
                    self.flatten(&mut otherwise.template.iter(), flat);
                }
                flat.push(Piece::End, parts.endif_expr.strip);
                if parts.else_expr.is_none() {
                    flat.pieces.push(Piece::End);
                }
            }
            Directive::For(parts) => {
                let opening = &parts.for_expr;
                let binding = ForBinding {
                    key_name: opening.key_var.as_ref().map(|name| name.as_str().into()),
                    value_name: opening.value_var.as_str().into(),
                    collection: self.expr(&opening.collection_expr),
                };
                flat.push(Piece::For(binding, span), opening.strip);
                self.flatten(&mut opening.template.iter(), flat);
                flat.push(Piece::End, parts.endfor_expr.strip);
            }
        }
    }
}

impl<'a> Flat<'a> {
    fn new(content: Range<usize>, is_quoted: bool) -> Self {
        Self { pieces: vec![], content, is_quoted, strips_next: false }
    }

    fn push_text(&mut self, source: &'a str, range: Range<usize>) {
        let inside = range.start.max(self.content.start)..range.end.min(self.content.end);
        let text = source.get(inside).unwrap_or_default();
        // A quoted string holds no line breaks until its escapes are decoded.
        for line in text.split_inclusive('\n') {
            let mut line =
                if self.is_quoted { unescape_quoted(line, &mut |_| {}) } else { unescape_markers(line) };
            if std::mem::take(&mut self.strips_next) {
                line = line.trim_start().to_owned().into();
            }
            self.pieces.push(Piece::Text(line));
        }
    }

    fn push(&mut self, piece: Piece<'a>, strip: Strip) {
        if let (true, Some(Piece::Text(before))) = (strip.strip_start(), self.pieces.last_mut()) {
            *before = before.trim_end().to_owned().into();
        }
        self.strips_next = strip.strip_end();
        self.pieces.push(piece);
    }

    /// Removes the indentation that all lines share. Blank lines neither count nor change.
    fn dedent(&mut self) {
        let mut shared = usize::MAX;
        let mut lines = vec![];
        let mut starts_line = true;
        for piece in &mut self.pieces {
            let ends_line = matches!(piece, Piece::Text(text) if text.ends_with('\n'));
            match piece {
                _ if !starts_line => {}
                Piece::Text(text) if ends_line && text.trim_start().is_empty() => {}
                Piece::Text(text) => {
                    shared = shared.min(text.chars().take_while(|next| next.is_whitespace()).count());
                    lines.push(text);
                }
                _ => return,
            }
            starts_line = ends_line;
        }
        for line in lines {
            let indent: usize = line.graphemes(true).take(shared).map(str::len).sum();
            line.to_mut().drain(..indent);
        }
    }

    fn into_expression(self) -> ExprKind {
        match self.pieces.as_slice() {
            [Piece::Interpolation(inner)] => return ExprKind::LoneInterpolation(inner.clone()),
            [Piece::Text(text)] => return ExprKind::Literal(Value::string(text.as_ref())),
            _ => {}
        }
        let parts = nest(&mut self.pieces.into_iter());
        match parts.as_slice() {
            [] => ExprKind::Literal(Value::string("")),
            [TemplatePart::Text(text)] => ExprKind::Literal(Value::string(text.clone())),
            _ => ExprKind::Template(parts),
        }
    }
}

/// The parts up to the next [`Piece::End`] that is not their own.
fn nest(pieces: &mut std::vec::IntoIter<Piece>) -> Vec<TemplatePart> {
    let mut parts = vec![];
    while let Some(piece) = pieces.next() {
        let part = match (piece, parts.last_mut()) {
            (Piece::Text(text), Some(TemplatePart::Text(before))) => {
                before.push_str(&text);
                continue;
            }
            (Piece::Text(text), _) => TemplatePart::Text(EcoString::from(text)),
            (Piece::Interpolation(expr), _) => TemplatePart::Interpolation(expr),
            (Piece::If(condition, span), _) => {
                TemplatePart::If { condition, then: nest(pieces), otherwise: nest(pieces), span }
            }
            (Piece::For(binding, span), _) => TemplatePart::For { binding, body: nest(pieces), span },
            (Piece::End, _) => break,
        };
        parts.push(part);
    }
    parts
}
