//! What a variable's type does to its value without a word.

use planscope_core::config::{ROOT, Variable};
use planscope_core::graph::{Item, NodeKind};
use planscope_scenario::report::FindingKind;
use planscope_syntax::{ExprKind, Span, closest_name};
use planscope_value::{Data, EcoString, Type, Value};

use crate::Viewer;
use crate::findings::diagnosis::Draft;
use crate::findings::{Diagnosis, Remedy};
use crate::locate::{Spot, expressions};
use crate::shown::brief;

/// An attribute that the type lacks, the one that was left out and is spelt nearly the same, and its value.
fn misspelling<'a>(given: &'a Value, result: &'a Value) -> Option<(&'a EcoString, &'a str, &'a Value)> {
    if given.is_sensitive() {
        return None;
    }
    let left_out =
        || result.entries().iter().map(|(name, _)| name.as_str()).filter(|name| given.get(name).is_none());
    let mut dropped = given
        .entries()
        .iter()
        .filter(|(name, _)| matches!(result.data(), Data::Object(_)) && result.get(name).is_none());
    let here = dropped.find_map(|(name, _)| {
        let meant = closest_name(name, left_out())?;
        Some((name, meant, result.get(meant)?))
    });
    here.or_else(|| {
        let inner = given.entries().iter().filter_map(|(name, child)| Some((child, result.get(name)?)));
        let inner = inner.chain(given.items().iter().zip(result.items()));
        inner
            .filter(|(child, _)| child.element_count() > 0)
            .find_map(|(given, result)| misspelling(given, result))
    })
}

pub fn dropped_attribute(viewer: Viewer, span: Span, given: &Value, result: &Value) -> Option<Diagnosis> {
    let (written, meant, value) = misspelling(given, result)?;
    let step = viewer.step;
    let (node, variable) = step.graph.nodes.iter().enumerate().find_map(|(id, node)| match &node.kind {
        NodeKind::Variable(variable, argument) => {
            let input = step
                .config
                .inputs
                .get(&variable.name)
                .filter(|_| node.module == ROOT)
                .and_then(|input| input.span);
            (argument.as_ref().map(|argument| argument.span).or(input).unwrap_or(variable.span) == span)
                .then_some((id, variable))
        }
        _ => None,
    })?;
    let key = key_span(viewer, span, written);
    let title = format!("`{written}` is dropped without a word: did you mean `{meant}`?");
    let mut draft = Draft::new(
        viewer,
        FindingKind::AttributeDropped,
        &crate::locate::node_name(step, node),
        title,
        key.or(Some(span)),
    );
    draft.why_at(variable.span, format!("The type of `var.{}` has no `{written}`, and converting to an object type discards what the type does not name.", variable.name));
    draft.why(format!(
        "`{meant}` is optional, so nothing is missed, and it gets `{}`.",
        brief(&value.clone().marked(result.marks()))
    ));
    draft.advise(format!("Write `{meant}`."));
    if let Some(key) = key {
        draft.suggest(Remedy::replace(format!("Rename it to `{meant}`"), key, meant));
    }
    Some(draft.done())
}

/// Where an object's key is written: in the value itself, or in a local of the same module.
fn key_span(viewer: Viewer, value: Span, key: &str) -> Option<Span> {
    let Some(spot) = Spot::find(viewer.step, value) else {
        // A variables file is not kept as a tree.
        let at = u32::try_from(viewer.step.config.sources.snippet(value).find(key)?).ok()?;
        return Some(Span {
            start: value.start + at,
            end: value.start + at + u32::try_from(key.len()).ok()?,
            ..value
        });
    };
    let nodes = &viewer.step.graph.nodes;
    let locals = nodes
        .iter()
        .filter(|node| node.module == nodes[spot.node].module && matches!(node.kind, NodeKind::Local(_)));
    let mut found = None;
    for held in [spot.held.clone()].into_iter().chain(locals.flat_map(|node| expressions(&node.kind))) {
        held.expr.walk(&mut |expr, _| {
            if matches!(&*expr.kind, ExprKind::BareKey(name) if name == key) {
                found.get_or_insert(expr.span);
            }
        });
    }
    found
}

/// An optional object of a root variable that is null though its attributes have defaults, and that
/// the module passes on without ever looking at it.
pub fn skipped_defaults(viewer: Viewer) -> Vec<Diagnosis> {
    let step = viewer.step;
    let Some(site) = step.sites(ROOT).pop() else { return vec![] };
    let explain = |variable: &Variable| {
        let id = step.graph.find(ROOT, Item::Variable(variable.name.clone()))?;
        let value = site.value_of(id).filter(|value| !value.is_sensitive())?;
        let omitted =
            value.entries().iter().filter(|(_, inner)| matches!(inner.data(), Data::Null(Type::Object(_))));
        let (name, (field, default)) = omitted.clone().find_map(|(name, _)| {
            let filled =
                variable.constraint.apply(&value.with_entry(name, Value::object::<&str>([]))).ok()?;
            let default = filled.get(name)?.entries().iter().find(|(_, inner)| !inner.is_null())?.clone();
            (!is_looked_at(viewer, name)).then_some((name, default))
        })?;
        let title = format!(
            "`var.{}.{name}` is null, so its default `{field} = {}` does not apply",
            variable.name,
            brief(&default)
        );
        let mut draft = Draft::new(
            viewer,
            FindingKind::DefaultsSkipped,
            &format!("var.{}", variable.name),
            title,
            Some(variable.span),
        );
        draft.why_at(variable.span, format!("Defaults inside an optional object apply only when the object itself is given, and `{name}` is left out."));
        draft.advise(
            "To have them always, give the object a default of its own: `optional(object({ … }), {})`.",
        );
        Some(draft.done())
    };
    site.module().variables.values().filter_map(|variable| explain(variable)).collect()
}

fn is_looked_at(viewer: Viewer, attribute: &str) -> bool {
    let mut references = viewer.step.graph.nodes.iter().flat_map(|node| &node.references);
    references.any(|(traversal, _)| {
        traversal.root == "var" && traversal.attribute(1).is_some_and(|name| name == attribute)
    })
}
