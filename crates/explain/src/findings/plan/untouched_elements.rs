//! Elements that the plan shows as removed and added, though nothing in them changes.

use planscope_core::Action;
use planscope_scenario::report::FindingKind;
use planscope_value::Step;

use crate::findings::diagnosis::{Draft, span_of};
use crate::findings::{Diagnosis, shortened};
use crate::history::{History, Moment};
use crate::leaves::{described, differences, labels};
use crate::place::Place;
use crate::sets::{is_unchanged, rewritten_elements, sets_inside};
use crate::words::{agreeing, counted, listed};

pub fn find(history: History) -> Vec<Diagnosis> {
    let fails = history.final_plan.is_some_and(|plan| !plan.inconsistencies.is_empty());
    // Before 0.12 a plan prints every field of every element, and removes none that stays.
    if history.change.action != Action::Update || fails || history.viewer.step.legacy.is_some() {
        return vec![];
    }
    let sets = sets_inside(&Place::root(history)).into_iter();
    sets.filter(|set| !is_unchanged(set, Moment::Prior, Moment::Planned))
        .filter_map(|set| Some(explain(&set)?.done()))
        .collect()
}

fn explain<'a>(set: &Place<'a>) -> Option<Draft<'a>> {
    let rewritten = rewritten_elements(set);
    let (_, leaves) = rewritten.first()?;
    let (name, count) = (set.name(), rewritten.len());
    let title = format!(
        "The plan removes and adds {} of `{name}`, but {} not change",
        counted(count, "element"),
        agreeing(count, "it does", "they do")
    );
    let mut draft = Draft::about(set, FindingKind::UntouchedElements, title);
    let (prior, planned) = (set.elements(Moment::Prior), set.elements(Moment::Planned));
    let (old_labels, labels) = (labels(&prior), labels(&planned));

    let (mut edits, mut edited) = (vec![], None);
    for (new, old) in set.counterparts(Moment::Planned, Moment::Prior).into_iter().enumerate() {
        let edit = match old.map(|old| differences(&prior[old], &planned[new])) {
            None => Some(format!("`{}` is new", labels[new])),
            Some(leaves) => leaves
                .iter()
                .find(|leaf| !leaf.is_blank() && !leaf.is_recomputed())
                .or(leaves.iter().find(|leaf| !leaf.is_blank()))
                .map(|leaf| {
                    format!(
                        "in the one with `{}`, {}",
                        old.map_or("", |old| &old_labels[old]),
                        described(&shortened(leaf))
                    )
                }),
        };
        if edit.is_some() && edits.is_empty() {
            edited = span_of(&set.child(&Step::Index(set.threads(Moment::Planned)[new])));
        }
        edits.extend(edit);
    }
    let removed = set.counterparts(Moment::Prior, Moment::Planned).into_iter().zip(old_labels);
    edits.extend(removed.filter(|(new, _)| new.is_none()).map(|(_, label)| format!("`{label}` is removed")));
    draft.look_at(edited);
    if !edits.is_empty() {
        draft.why_at(edited, format!("The real change: {}.", listed(&edits)));
    }

    let untouched: Vec<_> =
        rewritten.iter().map(|(position, _)| format!("`{}`", labels[*position])).collect();
    let others = if leaves.len() > 1 {
        format!(", like {}", counted(leaves.len() - 1, "other field"))
    } else {
        String::new()
    };
    draft.why(format!(
        "Any change makes the provider rebuild the whole set. In {}, {}{others}: no change to the provider, but another element to Terraform.",
        listed(&untouched),
        described(&shortened(&leaves[0]))
    ));
    draft.advise(format!(
        "Nothing needs fixing: {} the same settings after the apply.",
        agreeing(count, "that element has", "those elements have")
    ));
    Some(draft)
}
