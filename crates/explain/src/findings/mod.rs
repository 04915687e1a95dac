//! What happened, why, and what to do. Each finding is derived from the values of the run.

mod apply;
mod diagnosis;
mod language;
mod legacy;
mod plan;
mod remedy;

use planscope_core::{Action, Run};
use planscope_scenario::report::{Finding, StepKind};
use rustc_hash::{FxHashMap, FxHashSet};

pub use diagnosis::Diagnosis;
pub use remedy::Remedy;

use crate::Viewer;
use crate::history::History;
use crate::leaves::Difference;
use crate::words::counted;

/// Of one check in one step. Nobody reads more, and each costs a search for its cause.
const MAX_FINDINGS: usize = 20;

/// Ranked, the one that matters most first.
pub fn findings(run: &Run) -> Vec<Finding> {
    diagnoses(run).into_iter().map(|diagnosis| diagnosis.finding).collect()
}

/// The same findings, each with what might put it right.
pub fn diagnoses(run: &Run) -> Vec<Diagnosis> {
    let mut all = vec![];
    for (index, step) in run.steps.iter().enumerate().filter(|(_, step)| step.kind != StepKind::Apply) {
        let viewer = Viewer { run, step };
        all.extend(language::find(viewer));
        all.extend(legacy::find(viewer));
        if step.kind == StepKind::Plan {
            all.extend(plan::find(viewer));
        }
        of_instances(History::all(run, index), &mut all);
    }
    all.sort_by_key(|Diagnosis { finding, .. }| (finding.kind, finding.step));
    let mut seen = FxHashSet::default();
    all.retain(|Diagnosis { finding, .. }| {
        seen.insert((run.steps[finding.step].revision, finding.address.clone(), finding.title.clone()))
    });
    all
}

/// The instances of one block usually share a problem, which is explained for the first only.
fn of_instances(histories: Vec<History>, all: &mut Vec<Diagnosis>) {
    let mut explained: FxHashMap<_, (usize, usize)> = FxHashMap::default();
    let mut blocks_found: FxHashMap<usize, usize> = FxHashMap::default();
    for history in histories {
        let Some(declaration) = &history.change.declaration else { continue };
        for (check, find) in checks(history).iter().enumerate() {
            let key = (std::rc::Rc::as_ptr(declaration), check);
            let is_enough = match explained.get(&key) {
                Some((_, others)) => *others >= MAX_FINDINGS,
                None => blocks_found.get(&check).is_some_and(|count| *count >= MAX_FINDINGS),
            };
            let found = if is_enough { vec![] } else { find(history) };
            match explained.get_mut(&key) {
                _ if found.is_empty() => {}
                Some((_, others)) => *others += 1,
                None => {
                    explained.insert(key, (all.len(), 0));
                    *blocks_found.entry(check).or_default() += 1;
                    all.extend(found);
                }
            }
        }
    }
    for (first, others) in explained.into_values().filter(|(_, others)| *others > 0) {
        let at_least = if others >= MAX_FINDINGS { "at least " } else { "" };
        all[first]
            .note(format!("The same block has {at_least}{} like this.", counted(others, "more instance")));
    }
}

/// With only the last name of a path that may be a dozen blocks long.
fn shortened(leaf: &Difference) -> Difference {
    Difference { path: leaf.path.rsplit("].").next().unwrap_or_default().to_owned(), ..leaf.clone() }
}

type Check = fn(History) -> Vec<Diagnosis>;

fn checks(history: History) -> &'static [Check] {
    match (history.viewer.step.kind, history.change.action) {
        (StepKind::Replan, _) => &[apply::returning_diff::find],
        (_, Action::Delete | Action::Forget | Action::Read) => &[],
        _ => &[
            apply::final_plan::find,
            plan::merged_elements::find,
            plan::tolerated_plan::find,
            plan::untouched_elements::find,
            plan::replacements::find,
            plan::removed_arguments::find,
            plan::reordered_json::find,
        ],
    }
}
