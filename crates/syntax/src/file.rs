use planscope_scenario::{FileId, Span};

use crate::native::Input;
use crate::{Body, Diagnostic, Sources, json, native};

/// Parses a configuration or variables file, as JSON if its name ends in `.json`. The body holds what
/// could be read around any errors.
pub fn parse_file(sources: &Sources, file: FileId, diagnostics: &mut Vec<Diagnostic>) -> Body {
    let input = Input { text: sources.text(file), origin: Span { file, start: 0, end: 0 } };
    if sources.name(file).strip_suffix(".json").is_some() {
        json::parse_body(input, diagnostics)
    } else {
        native::parse_body(input, diagnostics)
    }
}

/// Parses a body of the native syntax that is not a file. Spans count from the start of `origin`.
pub fn parse_body(text: &str, origin: Span, diagnostics: &mut Vec<Diagnostic>) -> Body {
    native::parse_body(Input { text, origin }, diagnostics)
}
