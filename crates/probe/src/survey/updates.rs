//! What update plans show: replacements, kept values, and changes that count for nothing.

use planscope_provider::schema::Equivalence;
use planscope_value::Value;

use super::Survey;
use super::slots::{Draft, Id};
use crate::plugin::PlanReply;

impl Survey<'_> {
    pub(super) fn learn_updates(&mut self, batches: &[Vec<Id>]) {
        let mut flagged_sets = Vec::new();
        for batch in batches {
            self.bisect(batch, &mut |survey, ids| survey.note_changes(ids, &mut flagged_sets));
        }
        for groups in self.group_batches(|group| group.outer_set.is_none()) {
            let mut added = Vec::new();
            let refused = self.bisect(&groups, &mut |survey, groups| {
                survey.note_additions(groups, &mut flagged_sets).map(|shown| added.extend(shown))
            });
            // The provider allows no object without such a group, so it can be neither added nor removed.
            for id in refused {
                self.slots[id].facts.probed.update = self.slots[id].required;
            }
            added.retain(|&id| self.sdk && !self.slots[id].required && !self.slots[id].computed);
            self.bisect(&added, &mut Self::note_group_removals);
        }
        for id in self.group_batches(|group| group.outer_set.is_some()).concat() {
            self.slots[id].facts.probed.update =
                self.slots[id].outer_set.is_some_and(|set| self.slots[set].facts.probed.update);
        }
        for set in self.slots.ids().filter(|set| flagged_sets.contains(set)) {
            self.learn_inside_set(set);
        }
        self.note_removals(&[]);
        for batch in batches {
            self.bisect(batch, &mut Self::note_removals);
        }
        self.learn_unknowns_on_change(batches);
        self.retry_unanswered(&batches.concat());
    }

    /// Changes every slot one way and then back. A replacement in one direction only has a condition.
    fn note_changes(&mut self, ids: &[Id], flagged_sets: &mut Vec<Id>) -> Option<()> {
        let drafts = [self.draft(ids, 0), self.draft(ids, 1)];
        let (prior, forth) = self.update(&drafts[0], &drafts[1])?;
        let back = if forth.requires_replace.is_empty() { None } else { self.update(&drafts[1], &drafts[0]) };
        // The provider's own code may carry a change over to a computed attribute, and blame that.
        for id in self.slots.select(|slot| {
            self.sdk && slot.parent.is_none() && slot.computed && !slot.argument && slot.name() != "id"
        }) {
            self.slots[id].facts.force_new |= self.replaces(&forth, id);
        }
        for &id in ids {
            if let Some(set) = self.slots[id].outer_set {
                flagged_sets.extend(self.replaces(&forth, set).then_some(set));
                self.slots[id].facts.probed.update = true;
                continue;
            }
            let replaces = self.replaces(&forth, id);
            let agrees = back.as_ref().is_none_or(|(_, back)| self.replaces(back, id) == replaces);
            let changed = self.shows(&prior, &forth, id);
            let facts = &mut self.slots[id].facts;
            (facts.force_new, facts.probed.update) = (replaces && agrees, agrees && (changed || replaces));
        }
        Some(())
    }

    pub(super) fn learn_update_of(&mut self, id: Id) {
        if !self.slots[id].is_group() {
            self.note_changes(&[id], &mut vec![]);
        }
    }

    /// A computed attribute that is taken out of the configuration keeps its value, unless the provider's own
    /// code plans the default again.
    pub(super) fn learn_reverting(&mut self) {
        let defaulted = self.slots.select(|slot| {
            slot.parent.is_none() && slot.argument && slot.computed && slot.default().is_some()
        });
        for id in defaulted {
            let (slot, (mut before, after)) = (&self.slots[id], self.with_and_without(&[id]));
            let other = slot.samples.iter().find(|sample| Some(*sample) != slot.default());
            let Some(other) = other.cloned() else { continue };
            self.slots.put(&mut before, id, Some(other));
            let Some((prior, reply)) = self.update(&before, &after) else { continue };
            self.slots[id].facts.reverts = self.shows(&prior, &reply, id)
                && self.slots.lookup(&reply.planned, id) == self.slots[id].default();
        }
    }

    /// Where the provider refused or ignored a change, tries it alone, in other contexts, and as an unknown value.
    fn retry_unanswered(&mut self, leaves: &[Id]) {
        let mut unanswered = leaves.to_vec();
        unanswered.retain(|&id| !self.slots[id].facts.probed.update && self.slots[id].outer_set.is_none());
        let answers = |survey: &mut Self, id| {
            survey.note_changes(&[id], &mut vec![]).is_some() && survey.slots[id].facts.probed.update
        };
        for id in unanswered {
            let can_change = self.slots[id].samples[0] != self.slots[id].samples[1];
            if can_change && (answers(self, id) || self.find_context(id, &mut |survey| answers(survey, id))) {
                continue;
            }
            // A provider may read two documents that it does not understand as the same empty one.
            if self.sdk && self.slots[id].samples[0].as_str().is_some_and(|text| text.starts_with('{')) {
                self.slots[id].samples[1] = "[0]".into();
                if answers(self, id) {
                    continue;
                }
            }
            let before = self.draft(&[id], 0);
            let mut after = before.clone();
            self.slots.put(&mut after, id, Some(Value::unknown(self.slots[id].ty.clone())));
            let Some((_, reply)) = self.update(&before, &after) else { continue };
            // A replacement here may still have a condition, which an unknown value meets.
            let settled = !self.replaces(&reply, id)
                || !can_change
                || self.update(&before, &self.draft(&[id], 1)).is_none();
            if settled && self.slots.lookup(&reply.planned, id).is_some_and(|value| !value.is_known()) {
                self.slots[id].facts.force_new = self.replaces(&reply, id);
                self.slots[id].facts.probed.update = true;
            }
        }
    }

    fn with_and_without(&self, ids: &[Id]) -> (Draft, Draft) {
        let with = self.draft(ids, 0);
        let mut without = with.clone();
        for &id in ids {
            without.remove(id);
        }
        (with, without)
    }

    /// Gives the groups whose addition shows in the plan.
    fn note_additions(&mut self, groups: &[Id], flagged_sets: &mut Vec<Id>) -> Option<Vec<Id>> {
        let (with, without) = self.with_and_without(groups);
        let (prior, reply) = self.update(&without, &with)?;
        for &id in groups {
            let replaces = self.replaces(&reply, id);
            flagged_sets.extend(replaces.then_some(id));
            let facts = &mut self.slots[id].facts;
            (facts.force_new, facts.probed.update) = (replaces, true);
        }
        Some(groups.iter().copied().filter(|&id| self.shows(&prior, &reply, id)).collect())
    }

    fn note_group_removals(&mut self, groups: &[Id]) -> Option<()> {
        let (with, without) = self.with_and_without(groups);
        let (prior, reply) = self.update(&with, &without)?;
        for &id in groups {
            if !self.shows(&prior, &reply, id) {
                self.slots[id].facts.equivalences.push(Equivalence::Removal);
            }
        }
        Some(())
    }

    /// A reply blames only the outermost set, so its members are told apart by halves. A changed element is
    /// removed and added, so if a required member forces a replacement, a change to any member does.
    fn learn_inside_set(&mut self, set: Id) {
        let mut members = self.arguments();
        members.retain(|&id| self.slots[id].outer_set == Some(set) && !self.slots[id].write_only);
        let before = self.draft(&[set], 0);
        let replaces = |survey: &mut Self, ids: &[Id]| {
            let (_, reply) = survey.update(&before, &survey.draft(&[&[set], ids].concat(), 1))?;
            Some(survey.replaces(&reply, set))
        };
        let required: Vec<_> = members.iter().copied().filter(|&id| before.value(id).is_some()).collect();
        if required.is_empty() || replaces(self, &required) != Some(true) {
            members =
                self.bisect(&members, &mut |survey, ids| (replaces(survey, ids) != Some(true)).then_some(()));
        }
        for id in members {
            self.slots[id].facts.force_new = true;
        }
    }

    /// Takes the optional attributes out of the configuration, and keeps the groups around them.
    fn note_removals(&mut self, ids: &[Id]) -> Option<()> {
        let optional: Vec<_> =
            ids.iter().copied().filter(|&id| !self.slots[id].required && !self.base.has(id)).collect();
        let (mut with, mut without) = self.with_and_without(&optional);
        for group in ids.iter().filter_map(|&id| self.slots[id].parent) {
            self.slots.include(&mut with, group, 0);
            self.slots.include(&mut without, group, 0);
        }
        if self.sdk && optional.is_empty() {
            return Some(());
        }
        let (prior, reply) = self.update(&with, &without)?;
        for id in self.slots.ids().filter(|&id| !without.has(id)) {
            if self.slots[id].parent.is_none_or(|parent| without.has(parent)) {
                self.note_removal(id, with.has(id), &prior, &reply);
            }
        }
        Some(())
    }

    fn note_removal(&mut self, id: Id, was_set: bool, prior: &Value, reply: &PlanReply) {
        let (Some(before), Some(after)) =
            (self.slots.lookup(prior, id), self.slots.lookup(&reply.planned, id))
        else {
            return;
        };
        let replaces = self.replaces(reply, self.slots[id].outer_set.unwrap_or(id));
        let slot = &mut self.slots[id];
        let kept = before == after
            && slot.facts.default.as_ref() != Some(after)
            && slot.facts.default_setting.is_none();
        if !self.sdk {
            slot.facts.keeps_prior =
                slot.computed && kept && (slot.facts.default.is_none() || slot.facts.keeps_prior);
            slot.facts.probed.update |= !slot.argument;
            slot.facts.force_new_only_if_configured |=
                was_set && slot.facts.force_new && before != after && !replaces;
        } else if was_set && !slot.computed && slot.outer_set.is_none() {
            if kept && slot.facts.probed.update {
                // Taking out another attribute may have caused it.
                let (with, without) = self.with_and_without(&[id]);
                let changes = self
                    .update(&with, &self.draft(&[id], 1))
                    .is_some_and(|(prior, reply)| self.shows(&prior, &reply, id));
                if changes
                    && self
                        .update(&with, &without)
                        .is_some_and(|(prior, reply)| !self.shows(&prior, &reply, id))
                {
                    self.slots[id].facts.equivalences.push(Equivalence::Removal);
                }
            } else if after.as_str() == Some("") && slot.facts.default.is_none() {
                // A create plan shows no difference between this default and none.
                slot.facts.default = Some(after.clone());
            }
        }
    }

    fn learn_unknowns_on_change(&mut self, batches: &[Vec<Id>]) {
        let watched = self
            .slots
            .select(|slot| slot.parent.is_none() && slot.computed && (self.sdk || slot.facts.keeps_prior));
        let mut triggers = Vec::new();
        let unknowns = |survey: &mut Self, ids: &[Id]| {
            let before = survey.draft(ids, 0);
            let after = survey.draft(ids, 1);
            let planned = survey.update(&before, &after).map(|(_, reply)| reply.planned);
            let is_unknown = |id: &Id| {
                planned
                    .as_ref()
                    .and_then(|all| survey.slots.lookup(all, *id))
                    .is_some_and(|value| !value.is_known())
            };
            watched.iter().copied().filter(|&id| !after.has(id)).filter(is_unknown).collect::<Vec<_>>()
        };
        for batch in batches {
            // Left out, an optional computed attribute can be watched too, and that is how people write it.
            let in_place = batch
                .iter()
                .copied()
                .filter(|&id| self.slots[id].facts.probed.update && !self.slots[id].facts.force_new);
            let (computed, plain): (Vec<_>, Vec<_>) = in_place.partition(|id| watched.contains(id));
            for ids in [computed, plain] {
                triggers.extend(
                    self.bisect(&ids, &mut |survey, ids| unknowns(survey, ids).is_empty().then_some(())),
                );
            }
        }
        let always = if triggers.is_empty() { vec![] } else { unknowns(self, &[]) };
        for id in triggers {
            let top = self.slots.lineage(id).last().unwrap_or(id);
            if self.slots[top].facts.unknown_on_change.is_empty() {
                let affected = unknowns(self, &[id]).into_iter().filter(|other| !always.contains(other));
                self.slots[top].facts.unknown_on_change =
                    affected.map(|other| self.slots[other].name().clone()).collect();
            }
        }
    }
}
