//! "Planned set element ... does not correlate with any element in actual", and its mirror image.

use planscope_scenario::Behaviour;
use planscope_scenario::report::FindingKind;
use planscope_value::{Step, Value};

use super::Draft;
use super::final_plan::CHECK;
use crate::history::Moment;
use crate::leaves::{Difference, described, differences, labels};
use crate::place::Place;
use crate::sets::is_unchanged;
use crate::unknowns::Cause;
use crate::words::listed;

/// `element` belongs to the set at `moment`, which is one of the two plans.
pub fn explain(set: &Place, moment: Moment, element: &Value) -> Draft {
    let (name, elements) = (set.name(), set.elements(moment));
    let position = elements.iter().position(|item| item.clone().unmarked() == *element).unwrap_or_default();
    let label = labels(&elements).into_iter().nth(position).unwrap_or_default();
    let versions = set.child(&Step::Index(set.threads(moment).get(position).copied().unwrap_or_default()));
    let pair = versions.value(Moment::Planned).zip(versions.value(Moment::FinalPlanned));
    let mut leaves = pair.map(|(planned, actual)| differences(planned, actual)).unwrap_or_default();
    leaves.retain(|leaf| !leaf.is_resolution());

    let title = format!("Apply fails: the `{name}` with `{label}` no longer matches its planned twin");
    let mut draft = Draft::about(set, FindingKind::ElementDoesNotCorrelate, title);
    let only_blanks = !leaves.is_empty() && leaves.iter().all(Difference::is_blank);
    let cause = set.value(Moment::Config).and_then(|config| Cause::of(set.history.viewer, config));
    let reread = set.value(Moment::Prior).zip(set.value(Moment::FinalPrior));
    let reread = reread.map(|(refreshed, loaded)| differences(refreshed, loaded)).unwrap_or_default();

    match (&cause, reread.first()) {
        (Some(cause), _) if only_blanks && is_unchanged(set, Moment::FinalPrior, Moment::FinalPlanned) => {
            unknown_turned_out_unchanged(&mut draft, set, cause);
        }
        (_, Some(leaf)) => state_read_twice(&mut draft, set, leaf),
        _ => {
            draft.blame(cause.as_ref());
            if cause.is_some() {
                draft.why(format!(
                    "The provider plans `{name}` one way with the unknown, and another way once it is known."
                ));
            }
            draft.advise_cure(cause.as_ref());
            draft.advise("Apply again: what the failed apply created is known from then on.");
        }
    }
    let changes: Vec<_> = leaves.iter().map(described).collect();
    draft.why(match (changes.is_empty(), only_blanks) {
        (true, _) => format!("{CHECK}, and finds no counterpart for this element."),
        (false, false) => format!("{CHECK}. In this element's nearest counterpart, {}.", listed(&changes)),
        (false, true) => format!(
            "{CHECK}. In this element, {}: the same to the provider, but another element to Terraform.",
            listed(&changes)
        ),
    });
    draft.point_at(&versions, "the element that the error names");
    draft
}

/// The first plan rebuilt the set and the second kept it.
fn unknown_turned_out_unchanged(draft: &mut Draft, set: &Place, cause: &Cause) {
    let configured = set.elements(Moment::Config);
    if let Some(position) = configured.iter().position(|element| !element.is_wholly_known()) {
        draft.point_at(
            &set.child(&Step::Index(set.threads(Moment::Config)[position])),
            "the element that holds the unknown",
        );
    }
    draft.blame(Some(cause));
    draft.why(format!(
        "An element that holds it gets a new hash code, so the provider plans the whole of `{}` afresh, and \
         empty values in its other elements come back as null.",
        set.name()
    ));
    draft.why("At apply the value is what it always was. The codes equal the state's, so the provider keeps the old elements.");
    draft.advise_cure(Some(cause));
    draft.advise("Or apply again: the value is known by then.");
}

/// The two plans started from states that differ.
fn state_read_twice(draft: &mut Draft, set: &Place, leaf: &Difference) {
    let brief =
        |value: &Option<Value>| value.as_ref().map_or_else(|| "nothing".to_owned(), crate::shown::brief);
    draft.why(format!(
        "The refresh returns `{}` for `{}{}`, and the plan starts from that. Apply loads the same state afresh, and reads it as `{}`.",
        brief(&leaf.from),
        set.path,
        leaf.path,
        brief(&leaf.to)
    ));
    draft.why(format!(
        "Any edit to `{}` makes the provider build all its elements again, and from these two states it builds this one differently.",
        set.name()
    ));
    let behaviour = Behaviour::RefreshNormalisesBlocks;
    if let Some(fixed) = behaviour.row().era.arrival_after(set.history.viewer.step.terraform) {
        draft.advise(format!("Use {} or later. {}", fixed.title(), behaviour.row().sentence));
    }
    draft.advise("Plan with `-refresh=false`, so that both plans start from the stored state.");
}
