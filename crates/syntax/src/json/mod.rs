//! The JSON syntax: `.tf.json` and `.tfvars.json`.

mod parser;
mod structure;

pub(crate) use structure::{blocks, drop_repeats};

use crate::native::Input;
use crate::{Body, Diagnostic};

pub(crate) fn parse_body(input: Input, diagnostics: &mut Vec<Diagnostic>) -> Body {
    let root = parser::parse(input, diagnostics);
    if root.as_map().is_none() && root.as_list().is_none() {
        let detail = "The whole file must be one JSON object, or an array of objects.";
        diagnostics.push(Diagnostic::error("Root value must be object", detail).at(root.span));
        return Body::empty(root.span);
    }
    structure::body(&root, diagnostics)
}
