//! "Provider produced inconsistent final plan": the plan made again during apply broke the first one's promises.

use planscope_core::{Inconsistency, InconsistencyKind, UnknownBlock};
use planscope_scenario::report::FindingKind;
use planscope_value::{Step, Value};

use super::uncorrelated;
use crate::chains::Tracer;
use crate::findings::diagnosis::{Draft, span_of};
use crate::findings::{Diagnosis, Remedy, legacy};
use crate::history::{History, Moment};
use crate::leaves::{described, differences};
use crate::place::Place;
use crate::unknowns::Cause;
use crate::words::{counted, listed};

pub fn find(history: History) -> Vec<Diagnosis> {
    let problems = history.final_plan.map_or(&[][..], |plan| &plan.inconsistencies);
    problems.chunk_by(|a, b| a.path == b.path).map(|problems| explain(history, problems).done()).collect()
}

/// The problems are all at one path.
fn explain<'a>(history: History<'a>, problems: &[Inconsistency]) -> Draft<'a> {
    let place = Place::root(history).at(&problems[0].path);
    if let Some(draft) = legacy::mismatch(&place) {
        return draft;
    }
    let grew = problems.iter().find_map(|problem| match problem.kind {
        InconsistencyKind::LengthChanged { planned, actual } => Some((planned, actual)),
        _ => None,
    });
    let appeared = problems.iter().filter_map(|problem| match &problem.kind {
        InconsistencyKind::ElementAppeared(Step::Key(key)) => Some(key.as_str()),
        _ => None,
    });
    let appeared: Vec<_> = appeared.collect();
    // Of the elements that Terraform names, one that holds no unknown is the most puzzling.
    let is_innocent = |problem: &&Inconsistency| matches!(&problem.kind, InconsistencyKind::PlannedElementUnmatched(element) if element.is_wholly_known());
    match (place.unknown_block(), &problems.iter().find(is_innocent).unwrap_or(&problems[0]).kind) {
        (Some(block), _)
            if place.value(Moment::Planned).map(Value::element_count)
                != place.value(Moment::FinalPlanned).map(Value::element_count) =>
        {
            dynamic_block(&place, block)
        }
        (_, InconsistencyKind::PlannedElementUnmatched(element)) => {
            uncorrelated::explain(&place, Moment::Planned, element)
        }
        (_, InconsistencyKind::ActualElementUnmatched(element)) if grew.is_none() => {
            uncorrelated::explain(&place, Moment::FinalPlanned, element)
        }
        _ if !appeared.is_empty() => new_map_elements(&place, &appeared),
        _ => other(&place, grew),
    }
}

fn dynamic_block<'a>(place: &Place<'a>, block: &UnknownBlock) -> Draft<'a> {
    let (viewer, name) = (place.history.viewer, place.name());
    let (planned, actual) =
        (place.elements(Moment::Planned).len(), place.elements(Moment::FinalPlanned).len());
    let cause = Cause::of(viewer, &block.for_each);
    let title = format!(
        "Apply fails: `{name}` was planned with {}, but turns out to have {actual}",
        counted(planned, "element")
    );
    let mut draft = Draft::about(place, FindingKind::SetGrew, title);
    draft.look_at(Some(block.span));
    draft.blame(cause.as_ref());
    draft.why_at(block.span, format!("That makes the `for_each` of `dynamic \"{name}\"` unknown, so the plan has one placeholder for all its blocks."));
    let made = (actual + 1).saturating_sub(planned);
    let rule =
        if made == 0 { "the placeholder then matches nothing" } else { "a planned set may never grow" };
    draft.why(format!("At apply it makes {}, and {rule}.", counted(made, "block")));
    draft.chain(Tracer::of_span(viewer, block.span, &block.for_each));
    draft.advise(
        "Give `for_each` keys that are known in the plan, and use the unknown only inside `content`.",
    );
    draft.advise(format!("Or move these elements out of `{name}` into resources of their own, if the provider has a type for them."));
    draft.suggest(Remedy::KeyByPosition(block.span));
    draft.cure(cause.as_ref());
    draft
}

fn new_map_elements<'a>(place: &Place<'a>, keys: &[&str]) -> Draft<'a> {
    let (history, name) = (place.history, &place.path);
    let quoted: Vec<_> = keys.iter().map(|key| format!("`{key}`")).collect();
    let gains = if place.is_sensitive() { counted(keys.len(), "key") } else { listed(&quoted) };
    let title = format!("Apply fails: `{name}` was planned as complete, but gains {gains}");
    let mut draft = Draft::about(place, FindingKind::NewMapElement, title);

    // The provider fills this map from another one, which the configuration sets.
    let parent = place.parent();
    let siblings = parent.value(Moment::FinalConfig).map_or(&[][..], Value::entries).iter();
    let feeds = siblings.filter(|(_, value)| value.get(keys[0]).is_some());
    let mut feeds = feeds.map(|(sibling, _)| parent.child(&Step::Attribute(sibling.clone())));
    let feed = feeds.find(|feed| feed.value(Moment::Config).is_some_and(|value| !value.is_wholly_known()));
    let cause = feed.as_ref().and_then(|feed| Cause::of(history.viewer, feed.value(Moment::Config)?));
    if let Some(feed) = &feed {
        draft.look_at(span_of(feed));
        draft.blame(cause.as_ref());
        draft.why_at(span_of(feed), format!("With one unknown in it, this provider reads all of `{}` as empty, and plans `{name}` without its keys.", feed.path));
        draft.chain(Tracer::of_argument(history.viewer, history.change, feed.steps()));
    }
    draft.why(format!(
        "At apply `{name}` has {gains} as well, and a map that was planned as known may not gain keys."
    ));
    if !draft.upgrade_provider(&history.change.provider.name) {
        draft.advise(format!("Report it to the provider: it should plan `{name}` as unknown."));
    }
    draft.cure(cause.as_ref());
    draft
}

fn other<'a>(place: &Place<'a>, lengths: Option<(usize, usize)>) -> Draft<'a> {
    let (history, name) = (place.history, &place.path);
    let mut draft = match lengths {
        Some((planned, actual)) => Draft::about(
            place,
            if place.is_set() { FindingKind::SetGrew } else { FindingKind::InconsistentPlan },
            format!(
                "Apply fails: `{name}` was planned with {}, but turns out to have {actual}",
                counted(planned, "element")
            ),
        ),
        None => Draft::about(
            place,
            FindingKind::InconsistentPlan,
            format!("Apply fails: `{name}` is no longer as planned"),
        ),
    };
    let unknown =
        [place, &Place::root(history)].map(|place| Cause::of(history.viewer, place.value(Moment::Config)?));
    let cause = unknown.into_iter().flatten().next();
    draft.blame(cause.as_ref());
    if let Some(cause) = &cause {
        draft.why(format!("The provider plans a definite `{name}` without waiting for `{}`.", cause.name));
    }
    let pair = place.value(Moment::Planned).zip(place.value(Moment::FinalPlanned));
    let changed = pair.map(|(planned, actual)| differences(planned, actual)).unwrap_or_default();
    let changed: Vec<_> = changed.iter().filter(|leaf| !leaf.is_resolution()).map(described).collect();
    let by_then = if changed.is_empty() { String::new() } else { format!(", and then {}", listed(&changed)) };
    draft.why(format!(
        "Terraform plans again during apply{by_then}. What the plan showed as known may not change."
    ));
    if !draft.upgrade_provider(&history.change.provider.name) {
        draft.advise("Apply again: what the failed apply created is known from then on.");
    }
    draft.cure(cause.as_ref());
    draft
}
