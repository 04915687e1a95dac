//! The steps of `terraform apply`, which plans everything again and holds the result against the first plan.

use std::cmp::Ordering;

use planscope_scenario::report::{SetStepKind as Kind, Weight};
use planscope_value::Value;

use super::scene::{Change, Judge, Scene};
use super::story::Story;
use crate::history::Moment;
use crate::leaves::Difference;
use crate::pairing::Group;
use crate::sets::is_unchanged;

const RELOAD: &str = "Apply does not refresh. It loads the state that the plan saved, and on the way the \
    provider turns each null list of blocks into an empty one.";
const RESOLUTION: &str = "When its turn comes, Terraform evaluates the resource again. All that it refers \
    to exists by now.";
const FINAL_PLAN: &str = "Apply does not replay the plan. It asks the provider for a new one, and will \
    carry that out.";
const CHECK: &str = "The final plan must keep the first plan's promises. Each element of one needs a match \
    in the other that has the same known values, and the set may shrink but never grow.";
const RESULT: &str = "The provider makes the change, and Terraform stores what it returns.";

impl Story<'_> {
    pub fn reload(&self) -> Option<Scene> {
        self.set.value(Moment::FinalPrior).filter(|_| !self.set.history.is_legacy())?;
        let scene = self.pairs(Kind::Reload, (Moment::Prior, Moment::FinalPrior), Judge::Descent, RELOAD);
        let Some((at, Change { name, from, to })) = self.telling(&scene) else {
            return Some(scene.quiet("Apply starts from the same state as the plan did."));
        };
        let holder = self.named(&[at]);
        let sentence = format!(
            "Apply reads the state again, and in {holder}, {name} is {to} where the plan saw {from}."
        );
        Some(scene.says(sentence).about(at).cause_if(self.fails))
    }

    pub fn resolution(&self) -> Option<Scene> {
        self.set.value(Moment::FinalConfig)?;
        let moments = (Moment::Config, Moment::FinalConfig);
        let scene = self.pairs(Kind::Resolution, moments, Judge::Compatibility, RESOLUTION);
        let config = self.set.value(Moment::Config);
        if config.is_none_or(Value::is_wholly_known) {
            return Some(
                scene.quiet("Nothing was unknown, so the configuration gives the same elements again."),
            );
        }
        let (before, total) = (self.elements(Moment::Config).len(), self.total(Moment::FinalConfig));
        let several = scene.news(|group| group.news.len() > 1);
        let found = scene.difference(Difference::is_resolution);
        let scene = Scene { subject: several.first().or(found.as_ref().map(|(at, _)| at)).copied(), ..scene };
        let sentence = match (before.cmp(&self.elements(Moment::FinalConfig).len()), found) {
            _ if config.is_some_and(|value| !value.is_known()) => {
                format!("The set turns out to have {total}.")
            }
            (Ordering::Greater, _) if self.set.unknown_block().is_none() => {
                format!("Some elements turn out equal, so the set has {total} where it had {before}.")
            }
            (Ordering::Less | Ordering::Greater, _) => {
                format!("With the values known, the configuration gives {total} where it gave {before}.")
            }
            (Ordering::Equal, Some((at, Change { name, to, .. }))) => {
                let is_as_before = !self.elements(Moment::FinalPrior).is_empty() && self.keeps_state();
                let ending = if is_as_before { ", just what the state already holds" } else { "" };
                format!("In {}, {name} turns out to be {to}{ending}.", self.named(&[at]))
            }
            (Ordering::Equal, None) => {
                format!("With the values known, the configuration still gives {total}.")
            }
        };
        Some(scene.says(sentence).cause_if(self.fails))
    }

    pub fn final_plan(&self) -> Option<Scene> {
        self.set.value(Moment::FinalPlanned)?;
        if self.set.history.is_legacy() {
            return Some(self.second_diff());
        }
        let mut scene = match self.elements(Moment::FinalPrior) {
            [] => self.scene(Kind::FinalPlan, Moment::FinalPlanned, FINAL_PLAN),
            _ => self.pairs(
                Kind::FinalPlan,
                (Moment::FinalPrior, Moment::FinalPlanned),
                Judge::Equality,
                FINAL_PLAN,
            ),
        };
        if is_unchanged(self.set, Moment::Planned, Moment::FinalPlanned) {
            return Some(scene.quiet("The provider plans the same set again."));
        }
        let start = if self.keeps_state() && self.hashed(Moment::FinalProposed).is_some() {
            "Now all codes equal the state's, so the provider keeps the old elements as they are"
        } else {
            "The provider plans the set again"
        };
        let check = self.compared();
        let broken = check.difference(|leaf| !leaf.is_resolution()).filter(|_| self.fails);
        if self.fails {
            show_kept_leaves(&mut scene, &check);
        }
        Some(match broken {
            Some((at, Change { name, from, to })) => {
                let holder = self.named(&[at]);
                scene
                    .says(format!("{start}: in {holder}, {name} is {to}, not the planned {from}."))
                    .about(at)
                    .cause_if(true)
            }
            None if self.keeps_state() => scene.says(format!("{start}.")),
            None => scene.says(format!("{start}, and gets {}.", self.total(Moment::FinalPlanned))),
        })
    }

    pub fn check(&self) -> Option<Scene> {
        let (planned, _) = self.set.value(Moment::Planned).zip(self.set.value(Moment::FinalPlanned))?;
        if self.set.history.is_legacy() {
            return Some(self.key_check());
        }
        let scene = self.compared();
        let (promised, found) =
            (self.elements(Moment::Planned).len(), self.elements(Moment::FinalPlanned).len());
        if !self.fails {
            return Some(match found.cmp(&promised) {
                _ if !planned.is_known() => {
                    scene.says("The plan promised nothing about this set, so the check passes.")
                }
                Ordering::Less => {
                    scene.says(format!("The set shrinks from {promised} to {found}, which is allowed."))
                }
                _ if scene.is_still() => scene.quiet("The two plans agree, so the check passes."),
                _ => scene.says("The final plan keeps every value that the plan knew, so the check passes."),
            });
        }
        let (lost, extra) = (scene.olds(|group| !group.is_match), scene.news(|group| !group.is_match));
        let broken = scene.groups.iter().find(|group| !group.is_match && !group.olds.is_empty());
        let broken = broken.and_then(|group| group.differences.iter().find(|leaf| !leaf.is_resolution()));
        let because = broken.map_or_else(String::new, |leaf| {
            let Change { name, from, to } = Change::of(leaf);
            format!(": its {name} was promised as {from} and is now {to}")
        });
        let several = scene.olds(|group| group.news.len() > 1);
        let sentence = match (lost.first(), extra.first()) {
            (Some(at), _) => {
                format!(
                    "The apply fails, because nothing in the final plan matches {}{because}.",
                    self.named(&[*at])
                )
            }
            (None, Some(_)) => {
                format!("The apply fails, because nothing in the plan matches {}.", self.named(&extra))
            }
            (None, None) => format!(
                "The apply fails, because the plan promised {}, the final plan has {found}, and a set may never grow.",
                self.total(Moment::Planned)
            ),
        };
        let subject = lost.first().or(extra.first()).or(several.first()).copied();
        Some(Scene { weight: Weight::Failure, subject, ..scene }.says(sentence))
    }

    pub fn result(&self) -> Option<Scene> {
        self.set.value(Moment::Applied)?;
        let scene = self.pairs(Kind::Result, (Moment::FinalPlanned, Moment::Applied), Judge::Descent, RESULT);
        let total = self.total(Moment::Applied);
        Some(match scene.difference(|leaf| !leaf.is_blank() && !leaf.is_resolution()) {
            Some((at, Change { name, from, to })) => {
                let holder = self.named(&[at]);
                scene
                    .says(format!(
                        "In {holder}, the provider returns {to} for {name}, not the planned {from}."
                    ))
                    .about(at)
            }
            None if scene.groups.iter().all(Group::is_pair) => {
                scene.quiet(format!("The state now holds {total}, as planned."))
            }
            None => {
                scene.says(format!("The provider returns {total}, and Terraform stores what it returns."))
            }
        })
    }

    /// The plan against the final plan, as Terraform checks them.
    pub fn compared(&self) -> Scene {
        if self.set.history.is_legacy() {
            return self.compared_keys();
        }
        self.pairs(Kind::Check, (Moment::Planned, Moment::FinalPlanned), Judge::Compatibility, CHECK)
    }

    /// Whether the check fails over these elements.
    pub fn is_refused(&self, group: &Group) -> bool {
        let grows = self.elements(Moment::FinalPlanned).len() > self.elements(Moment::Planned).len();
        self.fails && (!group.is_match || (grows && group.news.len() > group.olds.len()))
    }

    pub fn keeps_state(&self) -> bool {
        self.has(Moment::FinalPrior) && is_unchanged(self.set, Moment::FinalPrior, Moment::FinalPlanned)
    }
}

/// The leaves that break the plan's promise may be ones that stay as the state has them. They are shown too.
fn show_kept_leaves(final_plan: &mut Scene, check: &Scene) {
    let broken = check.groups.iter().filter(|group| !group.is_match && group.is_pair());
    let broken: rustc_hash::FxHashMap<_, _> =
        broken.map(|group| (group.news[0], &group.differences)).collect();
    for group in final_plan.groups.iter_mut().filter(|group| group.is_pair()) {
        let leaves = broken.get(&group.news[0]).into_iter().copied().flatten();
        let kept = leaves
            .filter(|leaf| !leaf.is_resolution() && group.differences.iter().all(|it| it.path != leaf.path));
        let kept: Vec<_> = kept.map(|leaf| Difference { from: leaf.to.clone(), ..leaf.clone() }).collect();
        group.differences.splice(..0, kept);
    }
}
