//! Elements that differ only in what the provider's hash ignores, so that it keeps one of them.

use planscope_scenario::report::FindingKind;
use planscope_value::{Data, Step, Value};

use crate::findings::Diagnosis;
use crate::findings::diagnosis::{Draft, span_of};
use crate::history::{History, Moment};
use crate::leaves::{differences, labels};
use crate::place::Place;
use crate::sets::sets_inside;
use crate::trace::hashed;
use crate::words::listed;

pub fn find(history: History) -> Vec<Diagnosis> {
    let mut found = vec![];
    // The last plan knows the most.
    let moment = if history.final_plan.is_some() { Moment::FinalProposed } else { Moment::Proposed };
    if history.is_sdk() && history.value(moment).is_some_and(holds_crowded_set) {
        search(&Place::root(history), moment, &mut found);
    }
    found
}

fn holds_crowded_set(value: &Value) -> bool {
    matches!(value.data(), Data::Set(items) if items.len() > 1) || value.values().any(holds_crowded_set)
}

fn search(place: &Place, moment: Moment, found: &mut Vec<Diagnosis>) {
    for set in sets_inside(place) {
        let Some(value) = set.value(moment).filter(|value| holds_crowded_set(value)) else { continue };
        found.extend(explain(&set, moment).map(Draft::done));
        for (position, _) in value.values().enumerate().filter(|(_, element)| holds_crowded_set(element)) {
            search(&set.child(&Step::Index(set.threads(moment)[position])), moment, found);
        }
    }
}

fn explain<'a>(set: &Place<'a>, moment: Moment) -> Option<Draft<'a>> {
    let planned = if moment == Moment::Proposed { Moment::Planned } else { Moment::FinalPlanned };
    if set.value(planned).filter(|value| value.is_known())?.element_count()
        >= set.value(moment)?.element_count()
    {
        return None;
    }
    let (hashed, elements) = (hashed(set, moment)?, set.elements(moment));
    let merges =
        hashed.elements.iter().enumerate().filter_map(|(lost, element)| Some((element.merged_into?, lost)));
    let mut compared = merges.map(|(kept, lost)| (kept, lost, differences(&elements[kept], &elements[lost])));
    let (kept, lost, leaves) = compared.find(|(_, _, leaves)| leaves.iter().any(|leaf| !leaf.is_blank()))?;

    let (name, labels) = (set.name(), labels(&elements));
    let title = format!("Two elements of `{name}` count as one, and `{}` is dropped", labels[lost]);
    let mut draft = Draft::about(set, FindingKind::ElementsMerge, title);
    let span = |position: usize| span_of(&set.child(&Step::Index(set.threads(moment)[position])));
    draft.look_at(span(lost));
    let fields: Vec<_> =
        leaves.iter().filter(|leaf| !leaf.path.is_empty()).map(|leaf| format!("`{}`", leaf.path)).collect();
    let code = if hashed.is_real && !set.is_sensitive() {
        format!(", {}", hashed.elements[kept].key)
    } else {
        String::new()
    };
    draft.why_at(
        span(lost),
        if fields.is_empty() {
            format!("The provider's hash does not tell `{}` from `{}`.", labels[kept], labels[lost])
        } else {
            format!(
                "The two differ only in {}, and the provider's hash does not see that difference.",
                listed(&fields)
            )
        },
    );
    draft.why_at(span(kept), format!("Both get the same code{code}. The provider keeps one element for each code, and Terraform reports no error."));
    draft.advise("Write the two as one element, or make them differ in a field that the hash takes; the set view shows which those are.");
    Some(draft)
}
