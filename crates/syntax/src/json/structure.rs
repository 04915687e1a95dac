//! Finds bodies and blocks in JSON values.

use ecow::EcoVec;
use planscope_scenario::Span;
use rustc_hash::FxHashSet;

use crate::{Attribute, Block, Body, Content, Diagnostic, Expr, ExprKind, Label};

/// A property of a body that holds a comment.
const COMMENT_KEY: &str = "//";

pub(crate) fn body(value: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Body {
    let mut attributes = properties(value, diagnostics);
    attributes.retain(|attribute| attribute.name != COMMENT_KEY);
    Body::new(Content { attributes, blocks: vec![] }, true, value.span)
}

/// The blocks that a property holds: one level of objects for each label, and then the bodies.
pub(crate) fn blocks(property: &Attribute, labels: &[&str], diagnostics: &mut Vec<Diagnostic>) -> Vec<Block> {
    let mut level = vec![(EcoVec::new(), property.expr.clone())];
    for label in labels {
        let mut next = vec![];
        for (labels, value) in level {
            let inner = properties(&value, diagnostics);
            if inner.is_empty() {
                let detail =
                    format!("Expected an object whose keys give the {label} of each {}.", property.name);
                diagnostics.push(Diagnostic::error("Missing block label", detail).at(opening(&value)));
            }
            for Attribute { name, name_span, expr } in inner {
                let mut labels = labels.clone();
                labels.push(Label { text: name, span: name_span });
                next.push((labels, expr));
            }
        }
        level = next;
    }
    let mut found = vec![];
    for (labels, value) in level {
        for item in one_or_many(&value, diagnostics) {
            found.push(Block {
                kind: property.name.clone(),
                kind_span: property.name_span,
                labels: labels.clone(),
                header: opening(&value),
                body: body(item, diagnostics),
            });
        }
    }
    found
}

/// JSON allows a key twice, but a body does not.
pub(crate) fn drop_repeats(
    attributes: &mut Vec<Attribute>,
    summary: &str,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut seen = FxHashSet::default();
    attributes.retain(|Attribute { name, name_span, .. }| {
        let is_first = seen.insert(name.clone());
        if !is_first {
            diagnostics
                .push(Diagnostic::error(summary, format!("{name:?} is already set above.")).at(*name_span));
        }
        is_first
    });
}

/// The properties of an object, or of each object in an array.
fn properties(value: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Vec<Attribute> {
    let mut found = vec![];
    for object in one_or_many(value, diagnostics) {
        let Some(items) = object.as_map() else {
            diagnostics.push(wrong_type(object));
            continue;
        };
        found.extend(items.iter().filter_map(|item| match &*item.key.kind {
            ExprKind::JsonString(key) => {
                Some(Attribute { name: key.text.clone(), name_span: item.key.span, expr: item.value.clone() })
            }
            _ => None,
        }));
    }
    found
}

fn one_or_many<'a>(value: &'a Expr, diagnostics: &mut Vec<Diagnostic>) -> &'a [Expr] {
    match &*value.kind {
        ExprKind::Object(_) => std::slice::from_ref(value),
        ExprKind::Tuple(items) => items,
        ExprKind::Literal(literal) if literal.is_null() => &[],
        _ => {
            diagnostics.push(wrong_type(value));
            &[]
        }
    }
}

fn wrong_type(value: &Expr) -> Diagnostic {
    Diagnostic::error("Incorrect JSON value type", "Blocks are written as an object, or an array of objects.")
        .at(opening(value))
}

fn opening(value: &Expr) -> Span {
    match &*value.kind {
        ExprKind::Object(_) | ExprKind::Tuple(_) => Span { end: value.span.start + 1, ..value.span },
        _ => value.span,
    }
}
