use planscope_scenario::{FileId, Span};

use crate::native::Input;
use crate::{Body, Diagnostic, Sources, json, native};

#[derive(Clone, Debug)]
pub struct ParsedFile {
    /// What could be read around any errors. A value that could not is an unknown literal.
    pub body: Body,
    pub errors: Vec<Diagnostic>,
    /// The values that have a syntax error inside. Any further complaint about one is only an echo.
    pub broken_values: Vec<Span>,
}

impl ParsedFile {
    /// Parses a configuration or variables file, as JSON if its name ends in `.json`.
    pub fn new(sources: &Sources, file: FileId) -> Self {
        let input = Input { text: sources.text(file), origin: Span { file, start: 0, end: 0 } };
        if sources.name(file).strip_suffix(".json").is_none() {
            return native::parse_body(input);
        }
        let mut errors = vec![];
        Self { body: json::parse_body(input, &mut errors), errors, broken_values: vec![] }
    }
}

/// The body of a [`ParsedFile`], with its errors added to `diagnostics`.
pub fn parse_file(sources: &Sources, file: FileId, diagnostics: &mut Vec<Diagnostic>) -> Body {
    let ParsedFile { body, errors, .. } = ParsedFile::new(sources, file);
    diagnostics.extend(errors);
    body
}
