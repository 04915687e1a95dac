//! Asks for plans, and finds the configurations that the provider is willing to plan.

use planscope_provider::schema::RelationKind;
use planscope_value::{Type, Value};

use super::Survey;
use super::contexts::Context;
use super::slots::{Draft, Id, Slot};
use crate::plugin::{PlanReply, PlanRequest};

impl Survey<'_> {
    /// `None` if the provider refuses.
    pub(super) fn create(&mut self, draft: &Draft) -> Option<PlanReply> {
        self.plan(&Value::null(self.schema.block.implied_type().clone()), draft)
    }

    /// Plans `draft` over the object that `before` would have made. Also gives that object.
    pub(super) fn update(&mut self, before: &Draft, draft: &Draft) -> Option<(Value, PlanReply)> {
        let prior = self.slots.build(before, None, &|id, value| self.stored(id, value));
        self.plan(&prior, draft).map(|reply| (prior, reply))
    }

    fn plan(&mut self, prior: &Value, draft: &Draft) -> Option<PlanReply> {
        self.calls_left = self.calls_left.checked_sub(1)?;
        // The framework looks for what to keep only when the proposal differs from the prior state.
        let carried = |id: Id| self.slots[id].computed && self.slots[id].outer_set.is_none() && self.sdk;
        let proposed = self.slots.build(draft, None, &|id, value| match value {
            None if carried(id) && !self.slots[id].is_group() => self.slots.lookup(prior, id).cloned(),
            _ => value.filter(|_| !self.slots[id].write_only).cloned(),
        });
        let reply = self
            .subject
            .plan(self.schema, PlanRequest { prior, proposed: &proposed, config: &self.slots.config(draft) });
        self.crashed = reply.is_none();
        let reply = reply?;
        let errors = reply.problems.iter().filter(|problem| problem.is_error());
        self.refusal =
            errors.map(|error| format!("{} {} ", error.summary, error.detail)).collect::<Vec<_>>().concat();
        (self.refusal.is_empty() && reply.planned.is_present()).then_some(reply)
    }

    /// What the state holds for a slot that was configured with `value`.
    fn stored(&self, id: Id, value: Option<&Value>) -> Option<Value> {
        let slot = &self.slots[id];
        // A computed value would change the hash of an SDK set's element.
        let is_filled =
            slot.computed && (self.fills || slot.names == ["id"]) && !(self.sdk && slot.outer_set.is_some());
        let filler = || match slot.ty {
            // Unlike any number that the provider might work out from the samples.
            Type::Number if !self.sdk && !slot.argument => Value::number(97),
            Type::Number | Type::Bool | Type::String => slot.samples[0].clone(),
            _ => Value::empty(slot.ty.clone()),
        };
        match value {
            _ if slot.write_only => None,
            Some(value) if value.is_known() && *value != slot.samples[0] => Some(value.clone()),
            Some(_) => slot.stored.clone().or(Some(slot.samples[0].clone())),
            None => slot.default().cloned().or_else(|| is_filled.then(filler)),
        }
    }

    /// Tries the required arguments with more and more help, until the provider plans them.
    pub(super) fn find_base(&mut self, covers: &[Draft]) -> bool {
        let mut required = self.arguments();
        required.retain(|&id| self.slots[id].required && self.slots[id].parent.is_none());
        let mut with_choices = required.clone();
        for (&(id, kind), peers) in &self.relations {
            let is_choice = matches!(kind, RelationKind::ExactlyOneOf | RelationKind::AtLeastOneOf)
                && self.slots[id].parent.is_none();
            if is_choice && !peers.iter().chain([&id]).any(|peer| with_choices.contains(peer)) {
                with_choices.push(id);
            }
        }
        let (least, chosen) = (self.draft(&required, 0), self.draft(&with_choices, 0));
        let mut unknown = chosen.clone();
        for &id in with_choices.iter().filter(|&&id| !self.slots[id].is_group()) {
            self.slots.put(&mut unknown, id, Some(Value::unknown(self.slots[id].ty.clone())));
        }
        let fallbacks = [self.draft(&with_choices, 1), unknown, Draft::default()]
            .into_iter()
            .chain(covers.iter().take(2).cloned());
        let base = self
            .mended(&least, None, &mut |survey, draft| survey.create(draft).is_some())
            .or_else(|| self.mended(&chosen, None, &mut |survey, draft| survey.create(draft).is_some()))
            .or_else(|| fallbacks.into_iter().find(|attempt| self.create(attempt).is_some()));
        base.map(|base| self.set_base(base)).is_some()
    }

    /// Whether the provider plans for an existing object at all. Some ask their API first.
    pub(super) fn plans_updates(&mut self) -> bool {
        let base = [true, false].into_iter().find_map(|fills| {
            self.fills = fills;
            self.mended(&self.base.clone(), None, &mut |survey, draft| survey.update(draft, draft).is_some())
        });
        base.map(|base| self.set_base(base)).is_some()
    }

    /// The draft if it works, or else with a context in which it does. That leaves `focus` alone.
    pub(super) fn mended(
        &mut self,
        draft: &Draft,
        focus: Option<Id>,
        works: &mut dyn FnMut(&mut Self, &Draft) -> bool,
    ) -> Option<Draft> {
        let mut mended = draft.clone();
        if !works(self, draft) {
            self.search(draft, focus, &mut |survey, context| {
                mended = draft.clone();
                survey.apply(&mut mended, context);
                works(survey, &mended)
            })?;
        }
        Some(mended)
    }

    /// The base's values become the first samples, so that adding a slot never undoes them.
    fn set_base(&mut self, base: Draft) {
        for id in self.slots.ids() {
            let samples = &mut self.slots[id].samples;
            if let Some(value) = base.value(id).filter(|value| value.is_known() && **value != samples[0]) {
                let second =
                    value.as_str().filter(|_| *value != samples[1]).and_then(crate::samples::listed_sibling);
                *samples = [value.clone(), second.map_or_else(|| samples[0].clone(), Value::from)];
            }
        }
        self.base = base;
    }

    /// The base, with these slots added.
    pub(super) fn draft(&self, ids: &[Id], variant: usize) -> Draft {
        let mut draft = self.base.clone();
        for &id in ids {
            self.apply(&mut draft, &self.context(id));
        }
        for &id in ids {
            self.slots.include(&mut draft, id, variant);
        }
        draft
    }

    /// The contexts of the groups around a slot, and then its own.
    pub(super) fn context(&self, id: Id) -> Context {
        let lineage: Vec<_> = self.slots.lineage(id).collect();
        lineage.into_iter().rev().flat_map(|id| self.slots[id].context.clone()).collect()
    }

    /// Slots with different contexts are not tested together.
    pub(super) fn by_context(&self, ids: &[Id]) -> Vec<Vec<Id>> {
        let mut parts: Vec<Vec<Id>> = Vec::new();
        for &id in ids {
            match parts.iter_mut().find(|part| self.context(part[0]) == self.context(id)) {
                Some(part) => part.push(id),
                None => parts.push(vec![id]),
            }
        }
        parts
    }

    /// The groups, by depth and then by context.
    pub(super) fn group_batches(&self, wanted: impl Fn(&Slot) -> bool) -> Vec<Vec<Id>> {
        let groups = self
            .reachable(&self.arguments())
            .into_iter()
            .filter(|&id| self.slots[id].is_group() && wanted(&self.slots[id]));
        self.by_depth(groups.collect()).iter().flat_map(|level| self.by_context(level)).collect()
    }

    /// Runs `test` on all of `ids`, and on each half of any part for which it gives `None`.
    /// Gives the slots for which it does so alone.
    pub(super) fn bisect(
        &mut self,
        ids: &[Id],
        test: &mut dyn FnMut(&mut Self, &[Id]) -> Option<()>,
    ) -> Vec<Id> {
        if ids.is_empty() || self.calls_left == 0 || test(self, ids).is_some() {
            return vec![];
        }
        if let [id] = ids {
            return vec![*id];
        }
        // Sorted by name, the members of one block stay together.
        let mut ids = ids.to_vec();
        ids.sort_by(|&a, &b| self.slots[a].names.cmp(&self.slots[b].names));
        let (left, right) = ids.split_at(ids.len() / 2);
        [self.bisect(left, test), self.bisect(right, test)].concat()
    }

    /// Whether the plan changes this slot.
    pub(super) fn shows(&self, prior: &Value, reply: &PlanReply, id: Id) -> bool {
        self.slots.lookup(&reply.planned, id) != self.slots.lookup(prior, id)
    }

    /// Whether the reply blames this slot for a replacement.
    pub(super) fn replaces(&self, reply: &PlanReply, id: Id) -> bool {
        reply.requires_replace.iter().any(|path| self.slots.at(path) == Some(id))
    }
}
