//! The steps that differ on Terraform 0.11 and older, where a plan is a list of keys with the codes in them.

use planscope_scenario::report::{SetStepKind as Kind, Weight};

use super::scene::{Judge, Scene};
use super::story::Story;
use crate::history::Moment;
use crate::sets::mismatch;

const PLAN: &str = "This version's plan is a flat list of keys, such as `ingress.2617001939.from_port`. \
    Each element's code is part of its keys.";
const FINAL_PLAN: &str = "Apply does not replay the plan. It asks the provider for the diff again, and will \
    carry that out.";
const CHECK: &str = "This version compares only the keys of the two diffs, never their values. A planned \
    key must come back unchanged, unless a `~` marks its code as provisional.";

impl Story<'_> {
    pub fn flat_plan(&self) -> Scene {
        let scene = match self.elements(Moment::Prior) {
            [] => self.scene(Kind::Plan, Moment::Planned, PLAN),
            _ => self.pairs(Kind::Plan, (Moment::Prior, Moment::Planned), Judge::Codes, PLAN),
        };
        if self.set.value(Moment::Planned).is_some_and(|value| !value.is_known()) {
            return scene.says("The plan shows only that the number of elements is `<computed>`.");
        }
        let (added, removed) = (scene.news(|group| !group.is_match), scene.olds(|group| !group.is_match));
        let unknown = added.iter().find(|at| !self.elements(at.0)[at.1].is_wholly_known());
        match (unknown.or(added.first()), removed.first()) {
            (Some(at), _) => {
                let (element, code) = (self.named(&[*at]), self.code(*at));
                let is_firm = unknown.is_some() && !self.is_provisional(*at);
                let ending = if is_firm { ", as if that code were final" } else { "" };
                scene.says(format!("The plan lists the fields of {element} under {code}{ending}.")).about(*at)
            }
            (None, Some(at)) => {
                scene.says(format!("The plan empties every field of {}.", self.named(&removed))).about(*at)
            }
            (None, None) => scene.says("The plan has no key for this set."),
        }
    }

    pub fn second_diff(&self) -> Scene {
        let scene = self.scene(Kind::FinalPlan, Moment::FinalPlanned, FINAL_PLAN);
        match self.compared().news(|group| !group.is_match).first().filter(|_| self.fails) {
            Some(at) => {
                let (element, code) = (self.named(&[*at]), self.code(*at));
                scene.says(format!("The second diff lists the fields of {element} under {code}.")).about(*at)
            }
            None => scene.quiet("The second diff has the keys that the plan led Terraform to expect."),
        }
    }

    pub fn compared_keys(&self) -> Scene {
        self.pairs(Kind::Check, (Moment::Planned, Moment::FinalPlanned), Judge::Keys, CHECK)
    }

    pub fn key_check(&self) -> Scene {
        let scene = self.compared_keys();
        let Some(reason) = mismatch(self.set).filter(|_| self.fails) else {
            let provisional =
                scene.olds(|group| group.olds.iter().any(|old| self.is_provisional((Moment::Planned, *old))));
            return match provisional.first() {
                Some(at) => {
                    let excused = self.named(&provisional);
                    scene
                        .says(format!("The `~` excuses the changed keys of {excused}, so this set passes."))
                        .about(*at)
                }
                None => scene.quiet("Both diffs have the same codes here, so this set passes."),
            };
        };
        // The key holds the code, which would let a short secret be guessed.
        let key = reason.split_once(": ").and_then(|(_, keys)| keys.split(", ").next());
        let key = key.filter(|_| !self.set.is_sensitive());
        let named =
            key.map(|key| format!("; the error just names the first such key, `{key}`")).unwrap_or_default();
        let (lost, extra) = (scene.olds(|group| !group.is_match), scene.news(|group| !group.is_match));
        let cause = match (lost.first(), extra.first()) {
            (Some(at), _) => {
                format!("the planned keys under {} are gone from the second diff", self.code(*at))
            }
            (None, Some(at)) => {
                format!("the second diff has keys under {} that the plan lacks", self.code(*at))
            }
            (None, None) => "the two diffs have different keys for this set".to_owned(),
        };
        let subject = lost.first().or(extra.first()).copied();
        Scene { weight: Weight::Failure, subject, ..scene }
            .says(format!("The apply fails, because {cause}{named}."))
    }
}
