//! The trace of one set: its elements at each stage, their codes, and how they paired.

mod hashing;
mod pairing;
mod sentences;

use planscope_core::Run;
use planscope_scenario::report::{Leaf, SetElement, SetRef, SetStage, SetTrace, StageKind, Verdict};
use planscope_value::{Step, Value};

pub use hashing::hashed;

use crate::history::{History, Moment};
use crate::leaves::{labels, leaves};
use crate::place::Place;
use crate::sets::{is_unchanged, link, sets_inside};

const STAGES: [(StageKind, Moment, &str); 8] = [
    (StageKind::Configuration, Moment::Config, "Configuration"),
    (StageKind::Stored, Moment::Stored, "State before refresh"),
    (StageKind::Prior, Moment::Prior, "State"),
    (StageKind::Proposed, Moment::Proposed, "Proposed"),
    (StageKind::Planned, Moment::Planned, "Planned"),
    (StageKind::FinalConfiguration, Moment::FinalConfig, "Configuration at apply"),
    (StageKind::FinalPlan, Moment::FinalPlanned, "Final plan"),
    (StageKind::Applied, Moment::Applied, "Applied"),
];

/// None if the run has no such set.
pub fn trace(run: &Run, set: &SetRef) -> Option<SetTrace> {
    let mut histories = History::all(run, set.step).into_iter();
    let history = histories.find(|history| history.change.address.to_string() == set.address)?;
    let place = Place::find(history, &set.path).filter(Place::is_set)?;

    let shown: Vec<_> = STAGES.into_iter().filter(|(_, moment, _)| is_shown(&place, *moment)).collect();
    let moments: Vec<_> = shown.iter().map(|(_, moment, _)| *moment).collect();
    let threads = Threads::of(&place, &moments);
    let stage = |(kind, moment, title): (StageKind, Moment, &str)| {
        let from =
            pairing::earlier(&place, moment).and_then(|from| moments.iter().position(|shown| *shown == from));
        let pairing = from.map(|from| pairing::pair(&place, (from, moments[from]), moment));
        let elements = elements(&place, moment, &threads);
        let (sentence, quiet) = sentences::describe(&place, moment, &elements, pairing.as_ref());
        let whole =
            place.value(moment).filter(|value| !value.is_present()).map(|value| history.viewer.shown(value));
        SetStage { kind, title: title.to_owned(), sentence, quiet, whole, elements, pairing }
    };
    let stages: Vec<_> = shown.into_iter().map(stage).collect();

    let fails = |stage: &SetStage| {
        stage.pairing.as_ref().is_some_and(|pairing| pairing.verdict == Verdict::Inconsistent)
    };
    let merges = |stage: &SetStage| stage.elements.iter().any(|element| element.merged_into.is_some());
    let focus = (stages.iter().position(fails))
        .or_else(|| stages.iter().position(|stage| stage.kind > StageKind::Prior && merges(stage)))
        .or_else(|| stages.iter().position(|stage| stage.kind == StageKind::Planned));
    let (recipe, recipe_note) = hashing::recipe(&place);
    Some(SetTrace {
        set: set.clone(),
        parent: place.outer_set.clone().map(|path| history.set_ref(path)),
        recipe,
        recipe_note,
        stages,
        focus: focus.unwrap_or_default(),
    })
}

fn is_shown(set: &Place, moment: Moment) -> bool {
    match moment {
        Moment::Planned => true,
        Moment::Stored => set.value(moment).is_some() && !is_unchanged(set, moment, Moment::Prior),
        _ => set.value(moment).is_some(),
    }
}

/// What an element has in common with its versions at other stages, by thread.
struct Threads(Vec<SetElement>);

impl Threads {
    fn of(set: &Place, moments: &[Moment]) -> Self {
        let count = moments.iter().flat_map(|moment| set.threads(*moment)).max().map_or(0, |last| last + 1);
        let inner = |thread| {
            let holds_objects = set.block.is_some() || set.member.is_none();
            let sets = if holds_objects { sets_inside(&set.child(&Step::Index(thread))) } else { vec![] };
            SetElement { thread, sets: sets.iter().map(link).collect(), ..SetElement::default() }
        };
        let mut threads: Vec<_> = (0..count).map(inner).collect();
        if let Some(written) = set.written() {
            for moment in [Moment::FinalConfig, Moment::Config] {
                for (source, thread) in
                    written.elements(&set.elements(moment), false).iter().zip(set.threads(moment))
                {
                    if let (Some(source), Some(element)) = (source, threads.get_mut(*thread)) {
                        element.range = Some(set.history.viewer.range(source.span));
                    }
                }
            }
        }
        Self(threads)
    }
}

fn elements(set: &Place, moment: Moment, threads: &Threads) -> Vec<SetElement> {
    let values = set.elements(moment);
    let mut hashes = hashing::element_hashes(set, moment).into_iter();
    let element = |((value, label), thread): ((&Value, String), &usize)| {
        // Deep schemas have thousands of nested blocks that nobody wrote.
        let is_unwritten =
            |path: &str, leaf: &Value| path.contains('.') && leaf.as_items().is_some_and(<[_]>::is_empty);
        let leaves = leaves(value).into_iter().filter(|(path, leaf)| !is_unwritten(path, leaf));
        let (hash, merged_into) = hashes.next().unwrap_or_default();
        SetElement {
            label,
            leaves: leaves.map(|(path, leaf)| Leaf { path, value: set.history.viewer.shown(leaf) }).collect(),
            hash,
            merged_into,
            ..threads.0[*thread].clone()
        }
    };
    values.iter().zip(labels(&values)).zip(set.threads(moment)).map(element).collect()
}
