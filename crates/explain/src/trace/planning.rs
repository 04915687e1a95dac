//! The steps of `terraform plan`. Each gives one sentence about this user's elements, or none if it never ran.

use planscope_scenario::report::SetStepKind as Kind;
use planscope_value::Value;

use super::scene::{Change, Judge, Scene, field_name};
use super::story::{At, Story};
use crate::history::Moment;
use crate::leaves::{Difference, leaves};
use crate::pairing::Group;
use crate::words::{agreeing, counted};

const CONFIGURATION: &str = "A set has no order and no keys: an element is known only by what it holds. \
    The letters are Planscope's, to follow each element from step to step.";
const STATE: &str = "The state is what the last apply stored. It often has `\"\"`, 0 or false where the \
    configuration says nothing.";
const REFRESH: &str = "Before it plans, Terraform has the provider read the real object back.";
const PROPOSAL: &str = "Terraform looks for a state element that fits each configured one, copies its \
    computed values over, and hands the result to the provider.";
const PLAN: &str = "Terraform never sees the codes. To it, two elements are the same only if they are \
    exactly equal, and `null` is not `\"\"`.";

impl Story<'_> {
    pub fn configuration(&self) -> Option<Scene> {
        let value = self.set.value(Moment::Config)?;
        let scene = self.scene(Kind::Configuration, Moment::Config, CONFIGURATION);
        let (name, total) = (self.set.name(), self.total(Moment::Config));
        let unknown = self.those(Moment::Config, |_, element| !element.is_wholly_known());
        Some(match (self.set.unknown_block(), unknown.first()) {
            (Some(block), first) => {
                let stand_in = match unknown.iter().find(|at| !self.has_known_leaf(**at)).or(first) {
                    Some(at) => format!("{} stands in for however many it will make", self.named(&[*at])),
                    None => "the whole set is unknown".to_owned(),
                };
                let waits = waiting(&block.for_each);
                let scene = Scene { subject: first.copied(), ..scene }.cause_if(self.fails);
                scene
                    .says(format!("The `dynamic \"{name}\"` block cannot be expanded{waits}, so {stand_in}."))
            }
            _ if !value.is_known() => scene
                .says(format!("The whole of `{name}` is unknown{}.", waiting(value)))
                .cause_if(self.fails),
            _ if value.is_null() => scene.says(format!("The configuration does not set `{name}`.")),
            (None, None) => {
                scene.says(format!("The configuration gives `{name}` {total}, with every value known."))
            }
            (None, Some(at)) => {
                let element = &self.elements(Moment::Config)[at.1];
                let leaf = leaves(element).into_iter().find(|(_, leaf)| !leaf.is_wholly_known());
                let field = field_name(&leaf.map(|(path, _)| path).unwrap_or_default());
                let (holder, waits) = (self.named(&[*at]), waiting(element));
                let sentence = format!("`{name}` has {total}, and in {holder}, {field} is unknown{waits}.");
                scene.says(sentence).about(*at).cause_if(self.fails)
            }
        })
    }

    pub fn state(&self) -> Option<Scene> {
        let moment = if self.has(Moment::Stored) { Moment::Stored } else { Moment::Prior };
        let scene = self.scene(Kind::State, moment, STATE);
        Some(match self.elements(moment) {
            [] if self.set.history.value(Moment::Prior).is_none() => {
                scene.quiet("The resource does not exist yet, so the state has nothing to compare with.")
            }
            [] => scene.quiet("The state has no elements here."),
            _ => scene.says(format!("The state holds {} from the last apply.", self.total(moment))),
        })
        .filter(|_| self.has(Moment::Config) || self.has(moment))
    }

    pub fn refresh(&self) -> Option<Scene> {
        self.set.value(Moment::Stored)?;
        let scene = self.pairs(Kind::Refresh, (Moment::Stored, Moment::Prior), Judge::Descent, REFRESH);
        if !self.set.history.viewer.step.options.refresh {
            return Some(
                scene.quiet("The refresh is switched off, so the plan starts from the stored state."),
            );
        }
        if scene.is_still() {
            return Some(scene.quiet("The refresh finds the set just as the state has it."));
        }
        let is_undone = self.fails && self.elements(Moment::Prior) != self.elements(Moment::FinalPrior);

        let (found, lost) =
            (scene.news(|group| group.olds.is_empty()), scene.olds(|group| group.news.is_empty()));
        let change = self.telling(&scene);
        let (at, sentence) = match (found.first(), lost.first(), change) {
            (Some(at), ..) => {
                (*at, format!("The refresh finds {}, which the state lacks.", self.named(&found)))
            }
            (_, Some(at), _) => (*at, format!("The refresh no longer finds {}.", self.named(&lost))),
            (_, _, change) => {
                let (at, Change { name, from, to }) = change?;
                let holder = self.named(&[at]);
                (at, format!("In {holder}, the refresh returns {to} for {name}, where the state has {from}."))
            }
        };
        Some(scene.says(sentence).about(at).cause_if(is_undone))
    }

    pub fn proposal(&self) -> Option<Scene> {
        self.set.value(Moment::Proposed).filter(|_| !self.set.history.is_legacy())?;
        let scene = self.pairs(Kind::Proposal, (Moment::Config, Moment::Proposed), Judge::Descent, PROPOSAL);
        Some(match scene.difference(|_| true) {
            Some((at, Change { name, .. })) => {
                let filled = scene.news(|group| !group.differences.is_empty());
                let (filled, such) = (self.named(&filled), format!("computed values such as {name}"));
                scene
                    .says(format!("Terraform finds {filled} in the state, and copies {such} from there."))
                    .about(at)
            }
            None if scene.is_still() => scene.quiet("Terraform has nothing to copy from the state."),
            None => scene
                .says("The configuration leaves the set to the provider, so Terraform proposes the state's."),
        })
    }

    pub fn plan(&self) -> Scene {
        if self.set.history.is_legacy() {
            return self.flat_plan();
        }
        let is_new = self.elements(Moment::Prior).is_empty();
        let scene = if is_new {
            self.scene(Kind::Plan, Moment::Planned, PLAN)
        } else {
            self.pairs(Kind::Plan, (Moment::Prior, Moment::Planned), Judge::Equality, PLAN)
        };
        if self.set.value(Moment::Planned).is_some_and(|value| !value.is_known()) {
            return scene.says("The plan leaves the whole set unknown, and promises nothing about it.");
        }
        if is_new {
            let promise = format!("The plan promises {}", self.total(Moment::Planned));
            let unknown = self.those(Moment::Planned, |_, element| !element.is_wholly_known());
            return match unknown.first() {
                Some(at) => scene
                    .says(format!("{promise}, and leaves part of {} open.", self.named(&unknown)))
                    .about(*at),
                None => scene.says(format!("{promise}, with every value known.")),
            };
        }
        let (added, removed) = (scene.news(|group| !group.is_match), scene.olds(|group| !group.is_match));
        let shows = match (removed.len(), added.len()) {
            (0, 0) => return scene.says("The plan keeps the set as the state has it."),
            (0, _) => format!("The plan adds {}", self.named(&added)),
            (_, 0) => format!("The plan removes {}", self.named(&removed)),
            (removed, added) => {
                format!("The plan shows {} removed and {added} added", counted(removed, "element"))
            }
        };
        let is_rewritten = |group: &Group| {
            !group.differences.is_empty()
                && group.differences.iter().all(Difference::is_blank)
                && self.set.history.is_sdk()
        };
        let rewritten = scene.news(is_rewritten);
        let broken = self.fails.then(|| self.compared().difference(|leaf| !leaf.is_resolution())).flatten();
        let leaf = scene.groups.iter().find(|group| is_rewritten(group)).map(|group| {
            let is_broken =
                |leaf: &&Difference| broken.as_ref().is_some_and(|(_, it)| it.name == field_name(&leaf.path));
            Change::of(group.differences.iter().find(is_broken).unwrap_or(&group.differences[0]))
        });
        match (leaf, scene.difference(|_| true)) {
            (Some(Change { name, from, to }), _) => {
                let (those, have) = (self.named(&rewritten), agreeing(rewritten.len(), "has", "have"));
                let sentence = format!(
                    "{shows}, but {those} {have} not really changed: rebuilding turned {name} from {from} to {to}."
                );
                scene.says(sentence).about(rewritten[0]).cause_if(self.fails)
            }
            (None, Some((at, Change { name, from, to }))) => scene
                .says(format!("{shows}; in {}, {name} goes from {from} to {to}.", self.named(&[at])))
                .about(at),
            (None, None) => Scene { subject: added.first().copied(), ..scene }.says(format!("{shows}.")),
        }
    }

    pub fn total(&self, moment: Moment) -> String {
        counted(self.elements(moment).len(), "element")
    }

    fn has_known_leaf(&self, (moment, position): At) -> bool {
        leaves(&self.elements(moment)[position]).iter().any(|(_, leaf)| leaf.is_present())
    }
}

fn waiting(value: &Value) -> String {
    value.origin().map(|origin| format!(" until `{}` is known", origin.root())).unwrap_or_default()
}
