//! Finds the members that an SDK provider ignores unless a sibling switches them on.

use std::collections::{BTreeMap, BTreeSet};

use planscope_provider::schema::Gate;
use planscope_value::{Type, Value};

use super::Survey;
use super::slots::{Draft, Id};

/// A sibling with more values than this is not tried as a switch.
const MAX_SETTINGS: usize = 12;

/// A value of a switch, or its absence.
type Setting = Option<Value>;

/// Whether one member showed in the plan, for each switch and each of its settings.
type Sightings = BTreeMap<Id, Vec<(Setting, bool)>>;

impl Survey<'_> {
    pub(super) fn learn_gates(&mut self, batches: &[Vec<Id>]) {
        let mut found = self.slots.select(|slot| !slot.context.is_empty() && slot.outer_set.is_none());
        for draft in batches.iter().flat_map(|batch| self.mixtures(batch)).collect::<Vec<_>>() {
            found.extend(self.dropped(&draft).unwrap_or_default());
        }
        let mut suspects: BTreeMap<Option<Id>, BTreeSet<Id>> = BTreeMap::new();
        for id in found {
            suspects.entry(self.slots[id].parent).or_default().insert(id);
        }
        for (parent, members) in suspects {
            let mut sightings = BTreeMap::new();
            let members: Vec<_> = members.into_iter().collect();
            self.bisect(&members, &mut |survey, ids| survey.try_switches(parent, ids, &mut sightings));
            for (id, seen) in sightings {
                self.note_gate(id, &seen);
            }
        }
    }

    /// The batch with each of its samples, and with its switches left out.
    fn mixtures(&self, batch: &[Id]) -> Vec<Draft> {
        let mut drafts = vec![self.draft(batch, 0), self.draft(batch, 1)];
        for ty in [Type::Bool, Type::String] {
            let mut draft = self.draft(batch, 0);
            for &id in batch.iter().filter(|&&id| self.slots[id].ty == ty && self.can_go(id)) {
                draft.remove(id);
            }
            if !drafts.contains(&draft) {
                drafts.push(draft);
            }
        }
        drafts
    }

    fn can_go(&self, id: Id) -> bool {
        !self.slots[id].required && !self.base.has(id)
    }

    /// The outermost members that the draft has and its create plan lacks.
    fn dropped(&mut self, draft: &Draft) -> Option<Vec<Id>> {
        let planned = self.create(draft)?.planned;
        let is_dropped = |&id: &Id| {
            let slot = &self.slots[id];
            let was_given = draft.has(id) && draft.value(id).is_none_or(Value::is_known);
            let is_blank = |value: &Value| {
                !value.is_present()
                    || !value.is_known()
                    || *value == "".into()
                    || (slot.ty.is_collection() && value.element_count() == 0)
            };
            was_given && slot.outer_set.is_none() && self.slots.lookup(&planned, id).is_some_and(is_blank)
        };
        Some(self.slots.ids().filter(is_dropped).collect())
    }

    /// The members alone, without the contexts that made the provider heed them.
    fn alone(&self, ids: &[Id]) -> Draft {
        let parent = ids.first().and_then(|&id| self.slots[id].parent);
        let mut draft = self.draft(parent.as_slice(), 0);
        for &id in ids {
            self.slots.include(&mut draft, id, 0);
            // The SDK drops some blocks that have nothing in them.
            let leaf = self.slots[id]
                .children
                .iter()
                .find(|&&child| self.slots[child].argument && !self.slots[child].is_group());
            if let Some(&leaf) = leaf {
                self.slots.include(&mut draft, leaf, 0);
            }
        }
        draft
    }

    fn try_switches(
        &mut self,
        parent: Option<Id>,
        ids: &[Id],
        sightings: &mut BTreeMap<Id, Sightings>,
    ) -> Option<()> {
        let draft = self.alone(ids);
        self.create(&draft)?;
        let mut switches = self.slots.children(parent).to_vec();
        switches.retain(|id| self.slots[*id].argument && !self.slots[*id].write_only);
        // Free text is the least likely switch, so it is what a shortage of calls leaves untried.
        switches.sort_by_key(|&id| self.choices(id).is_empty());
        for switch in switches {
            for setting in self.settings(switch) {
                let Some(dropped) = self.dropped(&self.switched(&draft, switch, setting.as_ref())) else {
                    continue;
                };
                for &id in ids.iter().filter(|&&id| id != switch) {
                    let seen = sightings.entry(id).or_default().entry(switch).or_default();
                    seen.push((setting.clone(), !dropped.contains(&id)));
                }
            }
        }
        Some(())
    }

    fn settings(&self, switch: Id) -> Vec<Setting> {
        let slot = &self.slots[switch];
        let mut values = self.choices(switch);
        if !matches!(slot.ty, Type::Bool | Type::String) || values.len() > MAX_SETTINGS {
            return vec![];
        }
        if values.is_empty() {
            values.push(slot.samples[0].clone());
        }
        let can_be_empty = slot.ty == Type::String && !slot.required && slot.facts.default.is_none();
        let settings: Vec<_> = values.into_iter().map(Some).chain(can_be_empty.then_some(None)).collect();
        if settings.len() > 1 { settings } else { vec![] }
    }

    fn switched(&self, draft: &Draft, switch: Id, setting: Option<&Value>) -> Draft {
        let mut draft = draft.clone();
        match setting {
            Some(value) => self.slots.put(&mut draft, switch, Some(value.clone())),
            None => draft.remove(switch),
        }
        draft
    }

    /// Several switches may combine in any way, so only a lone one is recorded. It must hold for updates too.
    fn note_gate(&mut self, id: Id, sightings: &Sightings) -> Option<()> {
        let mut deciding =
            sightings.iter().filter(|(_, seen)| seen.iter().any(|(_, shows)| *shows != seen[0].1));
        let (&switch, seen) = deciding.next().filter(|_| deciding.next().is_none())?;
        let settings =
            |shows: bool| seen.iter().filter(move |each| each.1 == shows).map(|(setting, _)| setting);
        let before = self.switched(&self.alone(&[id]), switch, settings(false).next()?.as_ref());
        let mut after = before.clone();
        if self.slots[id].is_group() {
            after.remove(id);
        } else {
            self.slots.include(&mut after, id, 1);
        }
        let (prior, reply) = self.update(&before, &after)?;
        let is_removed = self.slots.lookup(&reply.planned, id).is_none_or(|value| value.element_count() == 0);
        let shows = if self.slots[id].is_group() { is_removed } else { self.shows(&prior, &reply, id) };
        if shows {
            return None;
        }
        let is_open_at_listed = self.choices(switch).is_empty() && settings(true).any(Option::is_none);
        let values = settings(is_open_at_listed).map(|setting| match setting {
            Some(value) => {
                value.as_str().map_or_else(|| value.to_json().to_string(), str::to_lowercase).into()
            }
            None => "".into(),
        });
        let gate =
            Gate { switch: self.slots[switch].name().clone(), values: values.collect(), is_open_at_listed };
        self.slots[id].facts.gate = Some(Box::new(gate));
        if let Some(open) = settings(true).flatten().next().filter(|_| !self.slots[id].facts.probed.update) {
            self.slots[id].context = vec![(switch, Some(open.clone()))];
            self.learn_update_of(id);
        }
        Some(())
    }
}
