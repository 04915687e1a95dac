//! One step before it is made ready to draw: the moments that it shows, how they pair, and what to say.

use planscope_core::elements_correlate;
use planscope_provider::schema::Member;
use planscope_scenario::report::{SetStepKind, Weight};

use super::story::{At, Story};
use crate::history::Moment;
use crate::leaves::{Difference, last_name};
use crate::pairing::{Group, Rule, groups};
use crate::sets::keys_correlate;
use crate::shown::brief;

pub struct Scene {
    pub kind: SetStepKind,
    pub from: Option<(Moment, Judge)>,
    pub to: Moment,
    /// In the order of the source.
    pub groups: Vec<Group>,
    pub weight: Weight,
    pub sentence: String,
    pub rule: &'static str,
    /// The element that the sentence is about.
    pub subject: Option<At>,
}

/// The rule by which two elements are the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Judge {
    /// They are equal and known, as when Terraform prints a plan.
    Equality,
    /// They have the same key in the SDK.
    Codes,
    /// Each known leaf of the earlier one is kept, as when Terraform checks an apply.
    Compatibility,
    /// They have the same key, or the earlier one's is provisional, as when Terraform 0.11 checks an apply.
    Keys,
    /// Nobody compares them: the later one is made from the earlier one.
    Descent,
}

impl Story<'_> {
    /// The elements of one moment, each alone.
    pub fn scene(&self, kind: SetStepKind, to: Moment, rule: &'static str) -> Scene {
        let alone = |(_, position): At| Group { news: vec![position], ..Group::default() };
        let groups = self.those(to, |_, _| true).into_iter().map(alone).collect();
        Scene {
            kind,
            from: None,
            to,
            groups,
            weight: Weight::Plain,
            sentence: String::new(),
            rule,
            subject: None,
        }
    }

    pub fn pairs(
        &self,
        kind: SetStepKind,
        (from, to): (Moment, Moment),
        judge: Judge,
        rule: &'static str,
    ) -> Scene {
        Scene {
            from: Some((from, judge)),
            groups: self.groups(from, to, judge),
            ..self.scene(kind, to, rule)
        }
    }

    /// The first difference in an element that the check fails over, or else in any.
    pub fn telling(&self, scene: &Scene) -> Option<(At, Change)> {
        let is_blamed =
            |group: &&Group| !group.differences.is_empty() && self.is_blamed((scene.to, group.news[0]));
        let blamed = scene.groups.iter().find(is_blamed);
        blamed
            .map(|group| ((scene.to, group.news[0]), Change::of(&group.differences[0])))
            .or_else(|| scene.difference(|_| true))
    }

    pub fn groups(&self, from: Moment, to: Moment, judge: Judge) -> Vec<Group> {
        let (olds, news) = (self.elements(from), self.elements(to));
        let keys = |moment| -> Vec<_> {
            let positions =
                (0..self.elements(moment).len()).filter(|_| matches!(judge, Judge::Codes | Judge::Keys));
            positions.map(|position| self.key((moment, position))).collect()
        };
        let (old_keys, new_keys) = (keys(from), keys(to));
        let block = self.set.block.filter(|_| matches!(self.set.member, Some(Member::Block(_))));
        let matches = |old: usize, new: usize| match judge {
            Judge::Equality => olds[old].is_equal(&news[new]),
            Judge::Codes => old_keys[old].is_some() && old_keys[old] == new_keys[new],
            Judge::Compatibility => elements_correlate(block, &olds[old], &news[new]),
            Judge::Keys => old_keys[old].zip(new_keys[new]).is_none_or(|(old, new)| keys_correlate(old, new)),
            Judge::Descent => true,
        };
        let rule = Rule { matches: &matches, is_open: !matches!(judge, Judge::Equality | Judge::Descent) };
        let mut groups = groups(olds, news, &self.set.counterparts(to, from), &rule);
        for group in &mut groups {
            group.olds.sort_by_key(|old| self.rank((from, *old)));
            group.news.sort_by_key(|new| self.rank((to, *new)));
        }
        groups.sort_by_key(|group| match group.news.first() {
            Some(new) => self.rank((to, *new)),
            None => self.rank((from, group.olds[0])),
        });
        groups
    }
}

impl Scene {
    pub fn says(self, sentence: impl Into<String>) -> Self {
        let mut sentence: String = sentence.into();
        if let Some(first) = sentence.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Self { sentence, ..self }
    }

    pub fn quiet(self, sentence: impl Into<String>) -> Self {
        Self { weight: Weight::Quiet, ..self.says(sentence) }
    }

    pub fn about(self, subject: At) -> Self {
        Self { subject: Some(subject), ..self }
    }

    pub fn cause_if(self, is_cause: bool) -> Self {
        Self { weight: if is_cause { Weight::Cause } else { self.weight }, ..self }
    }

    /// The later elements of the groups that pass the test.
    pub fn news(&self, test: impl Fn(&Group) -> bool) -> Vec<At> {
        let chosen = self.groups.iter().filter(|group| test(group));
        chosen.flat_map(|group| &group.news).map(|new| (self.to, *new)).collect()
    }

    /// The earlier elements of the groups that pass the test.
    pub fn olds(&self, test: impl Fn(&Group) -> bool) -> Vec<At> {
        let Some((from, _)) = self.from else { return vec![] };
        let chosen = self.groups.iter().filter(|group| test(group));
        chosen.flat_map(|group| &group.olds).map(|old| (from, *old)).collect()
    }

    /// The first difference that passes the test, with the later element that has it.
    pub fn difference(&self, test: impl Fn(&Difference) -> bool) -> Option<(At, Change)> {
        self.groups.iter().find_map(|group| {
            Some((
                (self.to, *group.news.first()?),
                Change::of(group.differences.iter().find(|leaf| test(leaf))?),
            ))
        })
    }

    pub fn is_still(&self) -> bool {
        self.groups.iter().all(|group| group.is_pair() && group.differences.is_empty())
    }
}

/// A difference, in the words that a sentence needs.
pub struct Change {
    pub name: String,
    pub from: String,
    pub to: String,
}

impl Change {
    pub fn of(leaf: &Difference) -> Self {
        let side = |value: &Option<planscope_value::Value>| match value {
            Some(value) if value.is_known() => format!("`{}`", brief(value)),
            Some(_) => "unknown".to_owned(),
            None => "absent".to_owned(),
        };
        Self { name: field_name(&leaf.path), from: side(&leaf.from), to: side(&leaf.to) }
    }
}

pub fn field_name(path: &str) -> String {
    match last_name(path) {
        "" => "the value".to_owned(),
        name => format!("`{name}`"),
    }
}
