//! Errors in expressions whose message names the effect, and not the cause.

use planscope_core::{Reference, Site, Subject};
use planscope_scenario::Behaviour;
use planscope_scenario::report::FindingKind;
use planscope_syntax::{BinaryOperator, Expr, ExprKind, Span};
use planscope_value::{Type, Value, unify};

use crate::Viewer;
use crate::findings::diagnosis::Draft;
use crate::findings::{Diagnosis, Remedy};
use crate::locate::{Spot, encloses};
use crate::words::listed;

/// The source of an expression, on one line and short enough for a sentence.
pub fn quoted(viewer: Viewer, span: Span) -> String {
    const LENGTH: usize = 60;
    let words: Vec<_> = viewer.step.config.sources.snippet(span).split_whitespace().take(LENGTH).collect();
    let text = words.join(" ").replace('`', "'");
    let cut = text.floor_char_boundary(LENGTH);
    format!("`{}{}`", &text[..cut], if cut < text.len() { "…" } else { "" })
}

/// An error on the right of an `&&` or `||` whose left side had already decided it.
pub fn no_short_circuit(viewer: Viewer, spot: &Spot) -> Option<Diagnosis> {
    if viewer.step.terraform.has(Behaviour::ShortCircuitOperators) {
        return None;
    }
    let (sites, sources) = (spot.sites(), &viewer.step.config.sources);
    spot.nesting.iter().rev().find_map(|expr| {
        let ExprKind::Binary { operator: operator @ (BinaryOperator::And | BinaryOperator::Or), left, right } = &*expr.kind else {
            return None;
        };
        let decisive = *operator == BinaryOperator::Or;
        let is_decided = |site: &Site| site.value(left).and_then(|left| left.as_bool()) == Some(decisive) && site.value(right).is_none();
        if !encloses(right.span, spot.expr().span) || !sites.iter().any(is_decided) {
            return None;
        }
        let title = format!("`{operator}` evaluates its right side even after the left has decided");
        let mut draft = Draft::new(viewer, FindingKind::NoShortCircuit, &spot.address(), title, Some(expr.span));
        draft.why_at(left.span, format!("{} is `{decisive}`, which settles the result.", quoted(viewer, left.span)));
        draft.why_at(right.span, format!("{} evaluates {} all the same, and that fails.", viewer.step.terraform.title(), quoted(viewer, right.span)));
        draft.advise("Use a conditional, which ignores errors in the result that it does not choose.");
        let (guard, rest) = (sources.snippet(left.span), sources.snippet(right.span));
        let text = if decisive { format!("({guard} ? true : {rest})") } else { format!("({guard} ? {rest} : false)") };
        draft.suggest(Remedy::replace("Write it as a conditional", expr.span, text));
        draft.upgrade(Behaviour::ShortCircuitOperators);
        Some(draft.done())
    })
}

pub fn null_collection(viewer: Viewer, spot: &Spot) -> Option<Diagnosis> {
    let expr = spot.expr();
    let site = spot.sites().into_iter().find(|site| site.value(expr).is_some_and(|value| value.is_null()))?;
    let (inner, guard) = match &*expr.kind {
        ExprKind::Call(call) if call.name == "try" => {
            (call.arguments.iter().find(|argument| site.value(argument).is_some())?, Some(call))
        }
        ExprKind::Call(call) if call.name == "lookup" => (expr, Some(call)),
        _ => (expr, None),
    };
    let title = format!("{} is null, and a null cannot be looped over", quoted(viewer, inner.span));
    let mut draft = Draft::new(viewer, FindingKind::NullCollection, &spot.address(), title, Some(expr.span));
    if let Some((span, sentence)) = why_null(&site, inner) {
        draft.why_at(span, sentence);
    }
    match guard.map(|call| (call.name.as_str(), call.name_span)) {
        Some(("try", span)) => {
            draft.why_at(span, "`try` falls back only on an error, and a null is not an error.");
        }
        Some((_, span)) => draft.why_at(
            span,
            "`lookup` falls back only when the key is missing, and here it is present, with a null.",
        ),
        None => draft.why("To Terraform a null is not an empty collection."),
    }
    let empty = match site.value(expr)?.ty() {
        Type::Map(_) | Type::Object(_) => "{}",
        Type::Set(_) => "toset([])",
        _ if spot.is_repetition() => "{}",
        _ => "[]",
    };
    draft.advise(format!("Turn the null into `{empty}` with `coalesce`, or give it `{empty}` as a default."));
    let text = format!("coalesce({}, {empty})", viewer.step.config.sources.snippet(inner.span));
    draft.suggest(Remedy::replace(format!("Fall back to `{empty}` with `coalesce`"), expr.span, text));
    Some(draft.done())
}

fn why_null(site: &Site, expr: &Expr) -> Option<(Span, String)> {
    let traversal = expr.as_traversal()?;
    let Subject::Variable(name) = Reference::parse(&traversal).ok()?.subject else { return None };
    let variable = site.module().variables.get(&name)?;
    let sentence = match traversal.attribute(traversal.steps.len() - 1).filter(|_| traversal.steps.len() > 1)
    {
        Some(attribute) => {
            format!("`{attribute}` was left out or given as null, and its type has no default for it.")
        }
        None => format!("`var.{name}` was left at, or given, the value `null`."),
    };
    Some((variable.span, sentence))
}

/// Two lists that fail as "tuples of different length", when it is their elements that differ.
pub fn unlike_results(viewer: Viewer, spot: &Spot) -> Option<Diagnosis> {
    let expr = spot.expr();
    let ExprKind::Conditional { condition, then, otherwise } = &*expr.kind else { return None };
    let (yes, no) = spot.sites().iter().find_map(|site| site.value(then).zip(site.value(otherwise)))?;
    let is_tuples = yes.as_items().is_some() && no.as_items().is_some();
    let is_objects = yes.as_entries().is_some() && no.as_entries().is_some();
    if !(is_tuples || is_objects) || yes.is_sensitive() || no.is_sensitive() {
        return None;
    }
    let mut parts = yes.values().chain(no.values());
    let first = parts.next()?;
    let other = parts.find(|other| unify(&[first.ty(), other.ty()]).is_none())?;
    let (shape, collection, parts) =
        if is_tuples { ("length", "list", "elements") } else { ("keys", "map", "values") };
    if is_tuples && yes.element_count() == no.element_count() {
        return None;
    }
    let title = format!("The two results of this conditional hold {parts} of unlike types");
    let mut draft = Draft::new(viewer, FindingKind::UnlikeResults, &spot.address(), title, Some(expr.span));
    draft.why_at(then.span.to(otherwise.span), format!("Both results must have one type. They differ in {shape}, so Terraform tries to make each a {collection}."));
    draft.why(format!("The {parts} of a {collection} all have one type, but {}.", contrast(first, other)));
    draft.advise(format!("Give all the {parts} the same shape, or choose by index, which converts nothing: `[A, B][CONDITION ? 0 : 1]`."));
    let [condition, then, otherwise] =
        [condition, then, otherwise].map(|part| viewer.step.config.sources.snippet(part.span));
    draft.suggest(Remedy::replace(
        "Choose by index",
        expr.span,
        format!("[{then}, {otherwise}][{condition} ? 0 : 1]"),
    ));
    Some(draft.done())
}

fn contrast(one: &Value, other: &Value) -> String {
    let only_in = |one: &Value, other: &Value| -> Vec<_> {
        let alone = one.entries().iter().filter(|(name, _)| !one.is_sensitive() && other.get(name).is_none());
        alone.map(|(name, _)| format!("`{name}`")).collect()
    };
    match (only_in(one, other), only_in(other, one)) {
        _ if one.ty().friendly_name() != other.ty().friendly_name() => {
            format!(
                "one is of type {} and another of type {}",
                one.ty().friendly_name(),
                other.ty().friendly_name()
            )
        }
        (first, second) if first.is_empty() && second.is_empty() => "what is inside them differs".to_owned(),
        (first, second) if first.is_empty() || second.is_empty() => {
            format!("only one has {}", listed(&[first, second].concat()))
        }
        (first, second) => format!("one has {} where another has {}", listed(&first), listed(&second)),
    }
}
