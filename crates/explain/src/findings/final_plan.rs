//! "Provider produced inconsistent final plan": the plan made again during apply broke the first one's promises.

use planscope_core::{Inconsistency, InconsistencyKind, UnknownBlock};
use planscope_scenario::report::{Finding, FindingKind};
use planscope_value::{Step, Value};

use super::{Draft, uncorrelated};
use crate::history::{History, Moment};
use crate::leaves::{described, differences};
use crate::place::Place;
use crate::unknowns::Cause;
use crate::words::{counted, listed};

pub const CHECK: &str =
    "During apply, Terraform plans each resource again and checks the result against the plan";

pub fn find(history: History) -> Vec<Finding> {
    let problems = history.final_plan.map_or(&[][..], |plan| &plan.inconsistencies);
    problems.chunk_by(|a, b| a.path == b.path).map(|problems| explain(history, problems).0).collect()
}

/// The problems are all at one path.
fn explain(history: History, problems: &[Inconsistency]) -> Draft {
    let place = Place::root(history).at(&problems[0].path);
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

fn dynamic_block(place: &Place, block: &UnknownBlock) -> Draft {
    let (viewer, name) = (place.history.viewer, place.name());
    let (planned, actual) =
        (place.elements(Moment::Planned).len(), place.elements(Moment::FinalPlanned).len());
    let cause = Cause::of(viewer, &block.for_each);
    let unknown = cause.as_ref().map_or_else(|| "an unknown".to_owned(), |cause| format!("`{}`", cause.name));
    let title = format!(
        "Apply fails: `{name}` was planned with {}, but turns out to have {actual}",
        counted(planned, "element")
    );
    let mut draft = Draft::about(place, FindingKind::SetGrew, title);
    draft
        .0
        .sources
        .push(viewer.source("this `for_each` is unknown in the plan".to_owned(), Some(block.span)));
    draft.blame(cause.as_ref());
    draft.why(format!(
        "The `for_each` of `dynamic \"{name}\"` depends on it, so Terraform cannot tell how many blocks there will be, \
         and plans one placeholder for them all."
    ));
    let made = (actual + 1).saturating_sub(planned);
    let rule =
        if made == 0 { "the placeholder then matches nothing" } else { "a set may shrink, but never grow" };
    draft.why(format!("{CHECK}. By then the block makes {}, and {rule}.", counted(made, "element")));
    draft.advise(format!(
        "Give `for_each` keys that are known in the plan, such as names or indexes, and use {unknown} only inside `content`."
    ));
    draft.advise(format!("Or move these elements out of `{name}` into resources of their own, if the provider has a type for them."));
    draft.advise_cure(cause.as_ref());
    draft
}

fn new_map_elements(place: &Place, keys: &[&str]) -> Draft {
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
    match &feed {
        Some(feed) => {
            draft.point_at(feed, format!("`{}` holds an unknown", feed.path));
            draft.blame(cause.as_ref());
            draft.why(format!(
                "One unknown makes all of `{}` unknown to the provider, which reads it as empty and plans `{name}` without its keys.",
                feed.path
            ));
        }
        None => draft.point_at(place, format!("the provider plans `{name}`")),
    }
    draft.why(format!(
        "{CHECK}. By then `{name}` has {gains} as well, and a map that was known may not gain keys."
    ));
    draft.advise(
        newer_provider(history)
            .unwrap_or_else(|| format!("Report it to the provider: it should plan `{name}` as unknown.")),
    );
    draft.advise_cure(cause.as_ref());
    draft
}

fn other(place: &Place, lengths: Option<(usize, usize)>) -> Draft {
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
    draft.point_at(place, format!("`{name}` changes between plan and apply"));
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
    let by_then = if changed.is_empty() { String::new() } else { format!("By then {}. ", listed(&changed)) };
    draft.why(format!("{CHECK}. {by_then}What the plan showed as known may not change."));
    draft.advise_cure(cause.as_ref());
    draft.advise(
        newer_provider(history).unwrap_or_else(|| {
            "Apply again: what the failed apply created is known from then on.".to_owned()
        }),
    );
    draft
}

fn newer_provider(history: History) -> Option<String> {
    let (viewer, name) = (history.viewer, &history.change.provider.name);
    let choice = viewer
        .run
        .providers
        .iter()
        .find(|choice| choice.revision == viewer.step.revision && choice.name == **name)?;
    let newest = choice.available.first().filter(|newest| Some(**newest) > choice.version)?;
    Some(format!(
        "The fault is the provider's, so try a newer one: pick {name} {newest} to see how it plans this."
    ))
}
