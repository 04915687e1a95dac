//! The native syntax: split into tokens, checked, then parsed by hcl-rs and lowered.

mod check;
mod escapes;
pub mod lexer;
mod lower;
mod strays;

use std::ops::Range;

use planscope_scenario::Span;

use self::check::Checker;
use self::lexer::Mode;
use crate::sources::offset;
use crate::{Diagnostic, Expr, ParsedFile};

/// How deep blocks, brackets and conditionals may nest. hcl-rs goes no deeper.
pub(crate) const MAX_NESTING: usize = 64;

/// How many errors one text may have before the rest of it is left unread.
pub(crate) const MAX_ERRORS: usize = 1000;

/// A text, and where it starts in its file.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub text: &'a str,
    pub origin: Span,
}

impl Input<'_> {
    pub fn span(&self, range: Range<usize>) -> Span {
        let place = |index| self.origin.start.saturating_add(offset(index));
        Span { start: place(range.start), end: place(range.end), ..self.origin }
    }
}

/// Parses a lone expression. Spans count from the start of `origin`; `Span::default()` suits a text
/// whose places are never shown.
pub fn parse_expression(text: &str, origin: Span) -> Result<Expr, Vec<Diagnostic>> {
    let mut checker = Checker::new(Input { text, origin }, Mode::Code(0));
    checker.lone_expression().ok_or(checker.errors)
}

/// Parses the text of a template file. Spans count from the start of `origin`.
pub fn parse_template(text: &str, origin: Span) -> Result<Expr, Vec<Diagnostic>> {
    let mut checker = Checker::new(Input { text, origin }, Mode::TemplateFile);
    checker.template_file().ok_or(checker.errors)
}

pub(crate) fn parse_body(input: Input) -> ParsedFile {
    let mut checker = Checker::new(input, Mode::Code(0));
    ParsedFile { body: checker.file(), errors: checker.errors, broken_values: checker.broken_values }
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    let detail = format!(
        "Planscope reads up to {MAX_NESTING} levels of blocks, brackets and conditionals, and up to 128 \
         operators in a row. Terraform has no such limit. Move a part into a local value."
    );
    Diagnostic::error("Nested too deeply", detail).at(span)
}
