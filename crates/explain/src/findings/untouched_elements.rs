//! Elements that the plan shows as removed and added, though nothing in them changes.

use planscope_core::Action;
use planscope_scenario::report::{Finding, FindingKind};
use planscope_value::Step;

use super::Draft;
use crate::history::{History, Moment};
use crate::leaves::{described, differences, labels};
use crate::place::Place;
use crate::sets::{is_unchanged, rewritten_elements, sets_inside};
use crate::words::{agreeing, counted, listed};

pub fn find(history: History) -> Vec<Finding> {
    let fails = history.final_plan.is_some_and(|plan| !plan.inconsistencies.is_empty());
    if history.change.action != Action::Update || fails {
        return vec![];
    }
    let sets = sets_inside(&Place::root(history)).into_iter();
    sets.filter(|set| !is_unchanged(set, Moment::Prior, Moment::Planned))
        .filter_map(|set| Some(explain(&set)?.0))
        .collect()
}

fn explain(set: &Place) -> Option<Draft> {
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

    let mut edits = vec![];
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
                        described(leaf)
                    )
                }),
        };
        if edit.is_some() && edits.is_empty() {
            draft.point_at(
                &set.child(&Step::Index(set.threads(Moment::Planned)[new])),
                "the element that really changes",
            );
        }
        edits.extend(edit);
    }
    let removed = set.counterparts(Moment::Prior, Moment::Planned).into_iter().zip(old_labels);
    edits.extend(removed.filter(|(new, _)| new.is_none()).map(|(_, label)| format!("`{label}` is removed")));
    if edits.is_empty() {
        draft.point_at(set, format!("`{name}` is built again"));
    } else {
        draft.why(format!("The real change: {}.", listed(&edits)));
    }

    let untouched: Vec<_> =
        rewritten.iter().map(|(position, _)| format!("`{}`", labels[*position])).collect();
    let changes: Vec<_> = leaves.iter().map(described).collect();
    draft.why(format!(
        "Any change to a set makes the provider build all its elements again, even {}. On the way, {}.",
        listed(&untouched),
        listed(&changes)
    ));
    draft.why("To the provider that is no change, but Terraform knows an element only by its whole content, so it prints another.");
    draft.advise(format!(
        "Nothing needs fixing: {} the same settings after the apply.",
        agreeing(count, "that element has", "those elements have")
    ));
    Some(draft)
}
