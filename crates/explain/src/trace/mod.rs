//! The trace of one set: each step that it goes through, with its elements, their codes and how they pair.

mod applying;
mod codes;
mod hashing;
mod legacy;
mod planning;
mod scene;
mod story;
mod text;
mod view;

use planscope_core::Run;
use planscope_scenario::report::{OuterSet, SetRef, SetStep, SetStepKind, SetTrace, Weight};
use planscope_value::Step;

pub use hashing::hashed;
pub use text::{write_comparison, write_trace};

use crate::history::History;
use crate::place::Place;
use story::Story;

/// None if the run has no such set. Each step is given at most `most_rows` rows.
pub fn trace(run: &Run, set: &SetRef, most_rows: usize) -> Option<SetTrace> {
    let mut histories = History::all(run, set.step).into_iter();
    let history = histories.find(|history| history.change.address.to_string() == set.address)?;
    let place = Place::find(history, &set.path).filter(Place::is_set)?;

    let story = Story::of(&place);
    let scenes = [
        story.configuration(),
        story.state(),
        story.refresh(),
        story.proposal(),
        story.hashing(),
        story.diff(),
        Some(story.plan()),
        story.reload(),
        story.resolution(),
        story.rehashing(),
        story.final_plan(),
        story.check(),
        story.result(),
    ];
    let steps: Vec<_> = scenes.into_iter().flatten().map(|scene| story.step(scene, most_rows)).collect();
    let first = |weight| steps.iter().find(|step| step.weight == weight).map(|step: &SetStep| step.kind);
    let focus = first(Weight::Failure).or(first(Weight::Cause)).unwrap_or(SetStepKind::Plan);
    Some(SetTrace { set: set.clone(), trail: trail(&place), recipe: story.recipe(), steps, focus })
}

fn trail(set: &Place) -> Vec<OuterSet> {
    let (mut place, mut trail) = (Place::root(set.history), vec![]);
    for step in set.steps() {
        if let (Step::Index(thread), true) = (step, place.is_set()) {
            let (letter, label) = Story::of(&place).name_of(*thread);
            trail.push(OuterSet { set: set.history.set_ref(place.path.clone()), letter, label });
        }
        place = place.child(step);
    }
    trail
}
