use planscope_scenario::Span;
use planscope_syntax::{ForBinding, TemplatePart};
use planscope_value::{EcoString, Marks, Type, Value, convert};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{compose, is_combining_mark};
use unicode_segmentation::UnicodeSegmentation;

use crate::Evaluator;
use crate::limits::allow_text;

/// Terraform remembers no more than this of the text before an unknown.
const MAX_PREFIX_BYTES: usize = 128;

impl Evaluator<'_> {
    pub(crate) fn template(&mut self, parts: &[TemplatePart]) -> Value {
        let start = self.errors.len();
        let (mut text, mut marks, mut first_unknown) = (String::new(), Marks::empty(), None);
        for part in parts {
            let (value, span) = match part {
                TemplatePart::Text(literal) => {
                    if first_unknown.is_none() && !self.failed_since(start) {
                        text.push_str(literal);
                    }
                    continue;
                }
                TemplatePart::Interpolation(expr) => (self.value(expr), expr.span),
                TemplatePart::If { condition, then, otherwise, span } => {
                    let branches = [then, otherwise];
                    (
                        self.conditional(condition, [*span; 2], &|this, side| this.template(branches[side])),
                        *span,
                    )
                }
                TemplatePart::For { binding, body, span } => (self.repeat(binding, body, *span), *span),
            };
            if !value.is_null() {
                marks |= value.marks();
            }
            if !value.is_known() {
                first_unknown.get_or_insert(value);
            } else if let Some(piece) = self.interpolated(&value, span)
                && first_unknown.is_none()
                && !self.failed_since(start)
            {
                self.append(&mut text, &piece, span);
            }
        }
        let Some(unknown) = first_unknown else { return Value::string(text).marked(marks) };
        let known =
            if self.failed_since(start) { "" } else { &text[..text.floor_char_boundary(MAX_PREFIX_BYTES)] };
        text_starting_with(known).marked(marks).with_origin(unknown.origin())
    }

    fn interpolated(&mut self, value: &Value, span: Span) -> Option<EcoString> {
        let detail = match convert(value, &Type::String) {
            _ if value.is_null() => "This is null, and a null can't be part of a string.".to_owned(),
            Ok(text) => return text.as_string().cloned(),
            Err(_) => format!(
                "This is a {}, which can't be part of a string. Try join() or jsonencode().",
                value.ty().friendly_name()
            ),
        };
        self.fail("Invalid template interpolation value", detail, span);
        None
    }

    fn repeat(&mut self, binding: &ForBinding, body: &[TemplatePart], span: Span) -> Value {
        let (mut text, mut marks, mut first_unknown) = (String::new(), Marks::empty(), None);
        let progress = self.iterate(binding, None, false, &mut |this, _| {
            let piece = this.template(body);
            marks |= piece.marks();
            match piece.as_str() {
                Some(piece) => this.append(&mut text, piece, span),
                None => drop(first_unknown.get_or_insert(piece)),
            }
        });
        // Terraform loses more marks the less it knows here.
        match (progress.obstacle, first_unknown) {
            (Some(unknown), _) => Value::unknown(Type::String).with_origin(unknown.origin()),
            (_, Some(unknown)) => {
                Value::unknown(Type::String).with_origin(unknown.origin()).marked(progress.marks)
            }
            _ => Value::string(text).marked(marks | progress.marks),
        }
    }

    fn append(&mut self, text: &mut String, piece: &str, span: Span) {
        match allow_text(text.len() + piece.len()).and_then(|()| self.environment.spend(piece.len() / 32)) {
            Ok(()) => text.push_str(piece),
            Err(limit) => drop(self.refuse(limit, span)),
        }
    }
}

/// An unknown string that continues `start`. What follows could combine with the last character, so
/// that is not part of the known prefix unless it is a delimiter.
pub(crate) fn text_starting_with(start: &str) -> Value {
    const DELIMITERS: &str = "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'";
    let last = start.graphemes(true).next_back().filter(|last| last.len() > 1 || !DELIMITERS.contains(last));
    let takes_accent = |letter| {
        is_combining_mark(letter) || ('\u{300}'..'\u{346}').any(|accent| compose(letter, accent).is_some())
    };
    // Unless the text ends in a character that takes accents, Terraform reads only its first line.
    let first_break = start.grapheme_indices(true).find(|(_, cluster)| matches!(*cluster, "\n" | "\r"));
    let first_break = first_break.filter(|_| !start.nfd().last().is_some_and(takes_accent));
    let end = first_break.map_or(start.len() - last.map_or(0, str::len), |(offset, _)| offset);
    Value::unknown(Type::String).refined(|refinement| {
        refinement.not_null = true;
        refinement.prefix = start[..end].into();
    })
}
