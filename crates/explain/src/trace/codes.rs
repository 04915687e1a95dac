//! The steps in which the provider gives elements their codes and compares them.

use planscope_scenario::report::SetStepKind as Kind;
use planscope_value::Value;

use super::scene::{Change, Judge, Scene, field_name};
use super::story::{At, Story};
use crate::history::Moment;
use crate::leaves::{Difference, differences};
use crate::pairing::Group;

const HASHING: &str = "The provider needs a key for each element. It joins the element's fields into a \
    string, and takes that string's CRC-32 checksum as its code.";
const DIFF: &str = "The provider compares sets by their codes alone. If any code differs, it builds every \
    element of the set again.";
const REHASHING: &str = "The provider remembers nothing of the plan, so it hashes every element again.";

impl Story<'_> {
    pub fn hashing(&self) -> Option<Scene> {
        self.set.value(Moment::Proposed)?;
        let mut scene = self.scene(Kind::Hashing, Moment::Proposed, HASHING);
        let Some(hashed) = self.hashed(Moment::Proposed) else {
            return Some(
                scene.quiet("This provider gives elements no codes: it compares them as whole values."),
            );
        };
        let Some(first) = scene.news(|_| true).first().copied().filter(|_| !hashed.elements.is_empty())
        else {
            return Some(scene.quiet("There is no known element to hash."));
        };
        self.merge(&mut scene);
        if let Some((at, sentence)) = self.merger(&scene) {
            return Some(scene.says(sentence).about(at).cause_if(true));
        }
        let unknown = self.those(Moment::Proposed, |_, element| !element.is_wholly_known());
        let unmarked = unknown.iter().find(|at| !self.is_provisional(**at));
        let at = *unmarked.or(unknown.first()).unwrap_or(&first);
        let (element, code) = (self.named(&[at]), self.code(at));
        let sentence = match (unmarked, unknown.len()) {
            (Some(_), _) => format!(
                "{element} holds an unknown in a nested block, so its code {code} is only provisional, but it \
                 does not get the `~` that would say so."
            ),
            (None, 0) => {
                format!("The provider turns {element} into a string, and that into the code {code}.")
            }
            (None, _) => {
                format!("{element} holds an unknown, so its code {code} is provisional: the `~` says so.")
            }
        };
        let matters = unmarked.is_some() || !(unknown.is_empty() || self.elements(Moment::Prior).is_empty());
        Some(scene.says(sentence).about(at).cause_if(self.fails && matters))
    }

    /// Puts each element that the provider drops in the group of the one that it keeps.
    fn merge(&self, scene: &mut Scene) {
        let (Some(hashed), elements) = (self.hashed(scene.to), self.elements(scene.to)) else { return };
        let kept = |position: usize| hashed.elements.get(position).and_then(|element| element.merged_into);
        let mut dropped = vec![vec![]; elements.len()];
        for position in 0..elements.len() {
            if let Some(kept) = kept(position) {
                dropped[kept].push(position);
            }
        }
        scene.groups.retain(|group| kept(group.news[0]).is_none());
        for group in &mut scene.groups {
            group.news.append(&mut dropped[group.news[0]]);
            if let [first, second, ..] = group.news[..] {
                group.differences = differences(&elements[first], &elements[second]);
            }
        }
    }

    /// The first element that is dropped, and why.
    fn merger(&self, scene: &Scene) -> Option<(At, String)> {
        let group = scene.groups.iter().find(|group| group.news.len() > 1)?;
        let [kept, dropped] = [0, 1].map(|index| (scene.to, group.news[index]));
        let hashed = &self.hashed(scene.to)?.elements;
        let because = match group.differences.first() {
            _ if hashed[kept.1].parts != hashed[dropped.1].parts => {
                "give different strings with one checksum".into()
            }
            Some(leaf) => format!("differ in {}, but give the same string", field_name(&leaf.path)),
            None => "give the same string".to_owned(),
        };
        let (both, code, lost) = (self.named(&[kept, dropped]), self.code(kept), self.named(&[dropped]));
        Some((dropped, format!("{both} {because}, so both get {code} and the provider drops {lost}.")))
    }

    pub fn diff(&self) -> Option<Scene> {
        self.hashed(Moment::Proposed).filter(|hashed| !hashed.elements.is_empty())?;
        let is_updated = self.set.history.stages().is_some_and(|stages| !stages.prior.is_null());
        if !is_updated || self.elements(Moment::Prior).is_empty() {
            let scene = self.scene(Kind::Diff, Moment::Proposed, DIFF);
            return Some(scene.quiet("There are no old codes to compare with, so every element is new."));
        }
        let mut scene = self.pairs(Kind::Diff, (Moment::Prior, Moment::Proposed), Judge::Codes, DIFF);
        self.keep_real_differences(&mut scene);
        let (new, gone) = (scene.news(|group| !group.is_match), scene.olds(|group| !group.is_match));
        let (at, cause) = match (new.first(), gone.first()) {
            (Some(at), _) if new.len() == 1 => {
                (*at, format!("{} has a code that the state lacks", self.named(&new)))
            }
            (Some(at), _) => (*at, format!("{} have codes that the state lacks", self.named(&new))),
            (None, Some(at)) => (*at, format!("no code stands for {} any more", self.named(&gone))),
            (None, None) if self.set.outer_set.is_some() => {
                return Some(
                    scene.says("The codes are those of the state, so this set adds no change of its own."),
                );
            }
            (None, None) => {
                let start = "The codes are those of the state, so the provider sees no change";
                return Some(match scene.difference(|_| true) {
                    Some((at, Change { name, .. })) => scene
                        .says(format!("{start}, although {name} differs in {}.", self.named(&[at])))
                        .about(at),
                    None => scene.says(format!("{start}.")),
                });
            }
        };
        let untouched = scene.news(|group| group.is_match);
        let even = if untouched.is_empty() {
            String::new()
        } else {
            format!(", even the untouched {}", self.named(&untouched))
        };
        let sentence = format!("{cause}, so the provider builds the whole set again{even}.");
        Some(
            scene
                .says(sentence)
                .about(at)
                .cause_if(self.fails && !untouched.is_empty() && !self.set.history.is_legacy()),
        )
    }

    /// The proposal leaves unset what the provider then fills in with a default or a zero value.
    fn keep_real_differences(&self, scene: &mut Scene) {
        let planned = self.set.counterparts(Moment::Proposed, Moment::Planned);
        for group in scene.groups.iter_mut().filter(|group| !group.differences.is_empty()) {
            let prior = &self.elements(Moment::Prior)[group.olds[0]];
            let planned =
                planned[group.news[0]].map(|at| differences(prior, &self.elements(Moment::Planned)[at]));
            let is_planned = |leaf: &Difference| {
                planned.iter().flatten().any(|it| {
                    it.path == leaf.path && !it.is_blank() && it.to.as_ref().is_none_or(Value::is_known)
                })
            };
            let is_unset = |leaf: &Difference| leaf.to.as_ref().is_some_and(Value::is_null);
            group.differences.retain(|leaf| !leaf.is_blank() && (!is_unset(leaf) || is_planned(leaf)));
        }
    }

    pub fn rehashing(&self) -> Option<Scene> {
        self.hashed(Moment::FinalProposed).filter(|hashed| !hashed.elements.is_empty())?;
        let mut alone = self.scene(Kind::Rehashing, Moment::FinalProposed, REHASHING);
        self.merge(&mut alone);
        let was_merged = |at: At| {
            let earlier = self.set.position(Moment::Proposed, self.thread(at));
            earlier.and_then(|at| self.hashed(Moment::Proposed)?.elements.get(at)?.merged_into).is_some()
        };
        if let Some((at, sentence)) = self.merger(&alone).filter(|(at, _)| !was_merged(*at)) {
            return Some(alone.says(sentence).about(at).cause_if(true));
        }
        let moments = (Moment::Proposed, Moment::FinalProposed);
        let scene = self.pairs(Kind::Rehashing, moments, Judge::Descent, REHASHING);
        let keys = |group: &Group| {
            let old = group.olds.first().map(|old| (moments.0, *old));
            let new = (moments.1, *group.news.first()?);
            (old.and_then(|old| self.key(old)) != self.key(new)).then_some((old, new))
        };
        let is_unmarked =
            |old: Option<At>| old.is_some_and(|old| self.key(old).is_some() && !self.is_provisional(old));
        let changed = || scene.groups.iter().filter_map(keys);
        let Some((old, new)) = changed().find(|(old, _)| is_unmarked(*old)).or(changed().next()) else {
            return Some(scene.quiet("Every element gets the code that it had in the plan."));
        };
        let (element, code) = (self.named(&[new]), self.code(new));
        let sentence = match old.filter(|old| self.key(*old).is_some()).map(|old| self.code(old)) {
            Some(was) if is_unmarked(old) => {
                format!(
                    "The code of {element} changes from {was} to {code}, though no `~` warned that it might."
                )
            }
            Some(was) if self.keeps_state() => {
                format!("The code of {element} changes from {was} to {code}, which is its code in the state.")
            }
            Some(was) => format!("The provisional code of {element}, {was}, gives way to {code}."),
            None => format!("{element} is hashed for the first time, and gets {code}."),
        };
        Some(scene.says(sentence).about(new).cause_if(self.fails && (is_unmarked(old) || self.keeps_state())))
    }
}
