//! A `count` or `for_each` that Terraform refuses.

use planscope_core::UnknownRepetition;
use planscope_scenario::report::FindingKind;
use planscope_syntax::{Expr, ExprKind};
use planscope_value::{Data, Type, Value};

use crate::Viewer;
use crate::chains::Tracer;
use crate::findings::diagnosis::Draft;
use crate::findings::{Diagnosis, MAX_FINDINGS, Remedy};
use crate::locate::Spot;
use crate::unknowns::Cause;

pub fn unknown(viewer: Viewer) -> Vec<Diagnosis> {
    let refused = viewer.step.plan.iter().flat_map(|plan| &plan.unknown_repetitions);
    let mut seen = rustc_hash::FxHashSet::default();
    let distinct = refused.filter(|refused| seen.insert(refused.span)).take(MAX_FINDINGS);
    distinct.map(|refused| explain_unknown(viewer, refused)).collect()
}

fn explain_unknown(viewer: Viewer, refused: &UnknownRepetition) -> Diagnosis {
    let UnknownRepetition { address, argument, span, value } = refused;
    let cause = Cause::of(viewer, value);
    let title = format!("Plan fails: the `{argument}` of `{address}` is not known until apply");
    let mut draft = Draft::new(viewer, FindingKind::UnknownInstances, address, title, Some(*span));
    let tracer = Tracer::of_span(viewer, *span, value);
    draft.blame(cause.as_ref());
    let tests_for_null =
        Spot::find(viewer.step, *span).is_some_and(|spot| compares_with_null(&spot.held.expr));
    match &tracer.spreader {
        _ if tests_for_null => draft.why_at(*span, "An unknown may yet turn out null, so even a test for `null` has no answer."),
        Some((expr, sentence)) => draft.why_at(expr.span, sentence),
        None if value.is_known() => draft.why_at(*span, "In a set each element is its own key, so an unknown element is an unknown key, though their number is plain."),
        None => draft.why_at(*span, format!("`{argument}` is worked out from it.")),
    }
    draft.why("A plan lists every instance by its address, so Terraform cannot leave that for later.");
    match tracer.spreader.as_ref().map(|(expr, _)| (expr, &*expr.kind)) {
        Some((expr, ExprKind::Call(call))) if call.name == "try" => {
            let inner = viewer.step.config.sources.snippet(call.arguments[0].span);
            draft.advise("Take the `try` away, or move it inside, around the one value that may fail.");
            draft.suggest(Remedy::replace("Remove the `try`", expr.span, inner));
        }
        _ if *argument == "count" => {
            draft.advise("Decide `count` from something known in the plan, such as a `bool` variable beside the value.");
        }
        _ => {
            draft.advise("Use keys that are known in the plan, such as names or positions, and keep the unknown in the values.");
            draft.suggest(Remedy::KeyByPosition(*span));
        }
    }
    draft.cure(cause.as_ref());
    draft.chain(tracer);
    draft.done()
}

fn compares_with_null(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |inner, _| {
        found |= matches!(&*inner.kind, ExprKind::Binary { right, .. } if right.as_keyword().is_some_and(|word| word == "null"));
    });
    found
}

/// A `for_each` that is sensitive, or a list.
pub fn refused(viewer: Viewer, spot: &Spot) -> Option<Diagnosis> {
    let expr = &spot.held.expr;
    let text = viewer.step.config.sources.snippet(expr.span);
    spot.sites().iter().find_map(|site| {
        let value = site.value(expr)?;
        let draft = |kind, what: &str| {
            let title = format!("The `for_each` of `{}` is {what}", spot.address());
            Draft::new(viewer, kind, &spot.address(), title, Some(expr.span))
        };
        if value.is_sensitive() {
            let mut draft = draft(FindingKind::SensitiveInstances, "sensitive, and keys are shown in every plan");
            let tracer = Tracer::of_value(viewer, site, &spot.held, &value);
            draft.why_all(tracer.links.last().cloned().into_iter().collect());
            draft.why_at(expr.span, "All that is worked out from a sensitive value is sensitive too, even a map's keys.");
            draft.advise("If the keys are no secret, wrap them in `nonsensitive`, and look the values up by `each.key`.");
            if takes_only_keys(expr) {
                draft.suggest(Remedy::replace("Show the keys with `nonsensitive`", expr.span, format!("nonsensitive({text})")));
            }
            draft.chain(tracer);
            return Some(draft.done());
        }
        let is_list = matches!(value.ty(), Type::List(_) | Type::Tuple(_)) && !value.is_null();
        let mut draft = is_list.then(|| draft(FindingKind::ListForInstances, "a list, not a map or a set"))?;
        if let ExprKind::Call(call) = &*expr.kind {
            draft.why_at(call.name_span, format!("`{}` returns a list, whatever it is given.", call.name));
        }
        draft.why("`for_each` takes no list, since positions would make poor keys: they shift when an element is removed.");
        if holds_objects(&value) {
            draft.advise("Make a map from the list, keyed by a field that tells the elements apart: `{ for x in LIST : x.name => x }`.");
        } else {
            draft.advise("Wrap it in `toset`. Instances have no order, so sorting has no effect on them.");
            draft.suggest(Remedy::replace("Wrap it in `toset`", expr.span, format!("toset({text})")));
        }
        Some(draft.done())
    })
}

fn holds_objects(list: &Value) -> bool {
    list.values().any(|item| matches!(item.data(), Data::Object(_) | Data::Map(_)))
        || list.ty().element().is_some_and(|element| matches!(element, Type::Object(_) | Type::Map(_)))
}

/// Whether the result is made of a map's keys and nothing else, so that showing it shows no value.
fn takes_only_keys(expr: &Expr) -> bool {
    match &*expr.kind {
        ExprKind::Call(call) if call.name == "toset" => call.arguments.iter().all(takes_only_keys),
        ExprKind::Call(call) => call.name == "keys",
        ExprKind::For(each) => {
            each.key.is_none()
                && each.binding.key_name.is_some()
                && each.value.as_keyword() == each.binding.key_name
        }
        _ => false,
    }
}
