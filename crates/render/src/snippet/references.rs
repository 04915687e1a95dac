//! What the references in a faulty expression stood for.

use std::collections::BTreeMap;
use std::rc::Rc;

use planscope_core::Step;
use planscope_scenario::join_path;
use planscope_syntax::{Body, Expr, ExprKind, Span, Traversal};
use planscope_value::{Data, Marks, Type, Value, go_quote};

/// Each reference that touches the span, with a phrase such as `is "a"`. One whose value differs between
/// the instances of its module is left out, since the diagnostic does not say which it is about.
pub fn described(step: &Step, body: &Body, span: Span) -> BTreeMap<String, String> {
    let Some(expr) = expression_at(body, span) else { return BTreeMap::new() };
    let config = &step.config;
    let folder = join_path(config.sources.name(span.file), "..");
    let modules =
        (0..config.modules.len()).filter(|id| join_path(&config.modules[*id].module.folder, ".") == folder);
    let modules: Vec<_> = modules.collect();
    // A reference that fails is shown as far as it gets.
    let describe = |whole: &Traversal| {
        let (span, values) = (1..=whole.steps.len()).rev().find_map(|count| {
            let span = whole.span_through(count);
            let start = Traversal { root: whole.root.clone(), steps: whole.steps[..count].to_vec(), span };
            let expr = Expr { span, kind: Rc::new(ExprKind::Variable(start)) };
            let values: Vec<_> = modules.iter().flat_map(|module| step.evaluate(*module, &expr)).collect();
            (!values.is_empty()).then_some((span, values))
        })?;
        let value = &values.iter().all(|(_, value)| *value == values[0].1).then(|| &values[0])?.1;
        Some((config.sources.snippet(span).to_owned(), statement(value)?))
    };
    let touches = |traversal: &&Traversal| traversal.span.start < span.end && span.start < traversal.span.end;
    expr.traversals().into_iter().filter(touches).filter_map(describe).collect()
}

fn expression_at(body: &Body, span: Span) -> Option<Expr> {
    let holds = |outer: Span| outer.start <= span.start && span.end <= outer.end;
    let content = body.read_without_schema();
    let own = content.attributes.into_iter().map(|attribute| attribute.expr).find(|expr| holds(expr.span));
    own.or_else(|| expression_at(&content.blocks.iter().find(|block| holds(block.body.span))?.body, span))
}

fn statement(value: &Value) -> Option<String> {
    let kind = value.ty().friendly_name();
    Some(match (value.data(), value.element_count()) {
        _ if value.is_sensitive() => "has a sensitive value".to_owned(),
        _ if value.marks().contains(Marks::EPHEMERAL) => "has an ephemeral value".to_owned(),
        (Data::Unknown(unknown), _) if unknown.ty == Type::Dynamic => return None,
        (Data::Unknown(_), _) => format!("is a {kind}"),
        (Data::Null(_), _) => "is null".to_owned(),
        (Data::Bool(flag), _) => format!("is {flag}"),
        (Data::Number(number), _) => format!("is {}", number.to_general(Some(10))),
        (Data::String(text), _) => format!("is {}", go_quote(text)),
        (Data::Object(_), 0) => "is object with no attributes".to_owned(),
        (Data::Object(entries), 1) => format!("is object with 1 attribute {}", go_quote(&entries[0].0)),
        (Data::Object(_), count) => format!("is object with {count} attributes"),
        (_, 0) => format!("is empty {kind}"),
        (_, 1) => format!("is {kind} with 1 element"),
        (_, count) => format!("is {kind} with {count} elements"),
    })
}
