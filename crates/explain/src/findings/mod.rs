//! What happened, why, and what to do. Each finding is derived from the values of the run.

mod final_plan;
mod merged_elements;
mod returning_diff;
mod tolerated_plan;
mod uncorrelated;
mod unknown_instances;
mod untouched_elements;

use planscope_core::{Action, Run};
use planscope_scenario::report::{Finding, FindingKind, FindingLevel, StepKind};
use rustc_hash::FxHashMap;

use crate::Viewer;
use crate::history::History;
use crate::place::Place;
use crate::unknowns::Cause;
use crate::words::counted;

/// Ranked, the one that matters most first.
pub fn findings(run: &Run) -> Vec<Finding> {
    let mut all = vec![];
    for (index, step) in run.steps.iter().enumerate().filter(|(_, step)| step.kind != StepKind::Apply) {
        all.extend(unknown_instances::find(Viewer { run, step }, index));
        // The instances of one block usually share a problem, which is explained for the first only.
        let mut explained: FxHashMap<_, (usize, usize)> = FxHashMap::default();
        for history in History::all(run, index) {
            let Some(declaration) = &history.change.declaration else { continue };
            for (check, find) in checks(history).iter().enumerate() {
                let key = (std::rc::Rc::as_ptr(declaration), check);
                let found = find(history);
                match explained.get_mut(&key) {
                    _ if found.is_empty() => {}
                    Some((_, others)) => *others += 1,
                    None => {
                        explained.insert(key, (all.len(), 0));
                        all.extend(found);
                    }
                }
            }
        }
        for (first, others) in explained.into_values().filter(|(_, others)| *others > 0) {
            all[first]
                .why
                .push(format!("The same block has {} with this problem.", counted(others, "more instance")));
        }
    }
    all.sort_by_key(|finding| (finding.level, finding.kind, finding.step));
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|finding| seen.insert((finding.address.clone(), finding.title.clone())));
    all
}

type Check = fn(History) -> Vec<Finding>;

fn checks(history: History) -> &'static [Check] {
    match (history.viewer.step.kind, history.change.action) {
        (StepKind::Replan, _) => &[returning_diff::find],
        (_, Action::Delete | Action::Forget | Action::Read) => &[],
        _ => &[final_plan::find, merged_elements::find, tolerated_plan::find, untouched_elements::find],
    }
}

/// A finding that is being written.
struct Draft(Finding);

impl Draft {
    /// About one place in a resource, which becomes its first source and, if it is a set, its link.
    fn about(place: &Place, kind: FindingKind, title: String) -> Self {
        let history = place.history;
        let (level, in_apply) = match kind {
            FindingKind::UntouchedElements => (FindingLevel::Note, false),
            FindingKind::ElementsMerge | FindingKind::DiffReturns | FindingKind::InvalidPlanTolerated => {
                (FindingLevel::Warning, false)
            }
            _ => (FindingLevel::Error, true),
        };
        Self(Finding {
            kind,
            level,
            step: history.step + usize::from(in_apply),
            address: history.change.address.to_string(),
            title,
            why: vec![],
            advice: vec![],
            sources: vec![],
            set: (if place.is_set() { Some(place.path.clone()) } else { place.outer_set.clone() })
                .map(|path| history.set_ref(path)),
        })
    }

    fn why(&mut self, sentence: impl Into<String>) {
        self.0.why.push(sentence.into());
    }

    fn advise(&mut self, sentence: impl Into<String>) {
        self.0.advice.push(sentence.into());
    }

    fn point_at(&mut self, place: &Place, label: impl Into<String>) {
        let span = place.written().map(|written| written.span);
        self.0.sources.push(place.history.viewer.source(label.into(), span));
    }

    /// Says where an unknown starts, and points there.
    fn blame(&mut self, cause: Option<&Cause>) {
        if let Some(cause) = cause {
            self.why(&cause.sentence);
            self.0.sources.extend(cause.sources.iter().cloned());
        }
    }

    fn advise_cure(&mut self, cause: Option<&Cause>) {
        self.0.advice.extend(cause.and_then(Cause::cure));
    }
}
