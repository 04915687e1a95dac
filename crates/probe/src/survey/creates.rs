//! What create plans show: defaults, computed blocks and state functions.

use planscope_provider::schema::{Member, Normalisation};
use planscope_value::{Type, Value};
use sha1::{Digest, Sha1};
use sha2::Sha256;

use super::Survey;
use super::slots::{Draft, Id};
use crate::plugin::PlanReply;
use crate::samples;
use crate::settings::Settings;

/// Each normalisation changes one of these in its own way.
const UNTIDY_TEXT: &str = " Alpha.Bravo.";
const UNTIDY_JSON: &str = r#"{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}"#;

impl Survey<'_> {
    /// Opens the groups one level at a time, with only what they require.
    pub(super) fn learn_defaults(&mut self, settings: &Settings) {
        self.note_absences(&self.base.clone(), settings);
        let mut open = |survey: &mut Self, groups: &[Id]| {
            let planned = survey.note_absences(&survey.draft(groups, 0), settings)?;
            let has_element = |id: &Id| {
                survey.slots[*id]
                    .children
                    .first()
                    .is_none_or(|&child| survey.slots.lookup(&planned, child).is_some())
            };
            groups.iter().all(has_element).then_some(())
        };
        let groups = self.arguments().into_iter().filter(|&id| self.slots[id].is_group()).collect();
        for level in self.by_depth(groups) {
            for part in self.by_context(&self.reachable(&level)) {
                for id in self.bisect(&part, &mut open) {
                    // The SDK drops some blocks that have nothing in them.
                    let mut leaves = self.slots[id].children.clone();
                    leaves.retain(|&child| self.slots[child].argument && !self.slots[child].required);
                    let mut fillers = leaves.clone();
                    fillers.truncate(2);
                    fillers.retain(|&child| open(self, &[id, child]).is_some());
                    // Some providers crash on such a block, so from here on it always holds something.
                    if let (Some(&child), Member::Block(_)) = (fillers.first(), self.slots[id].member) {
                        self.slots[child].required = open(self, &[id]).is_none() && self.crashed;
                    }
                    let opens = !fillers.is_empty()
                        || open(self, &[id]).is_some()
                        || self.find_context(id, &mut |survey| open(survey, &[id]).is_some());
                    self.refused.extend((!opens && !self.refusal.is_empty()).then_some(id));
                    if let ([only], true) = (&leaves[..], opens) {
                        self.slots[*only].facts.probed.create = true;
                    }
                }
            }
        }
        for id in
            self.slots.ids().filter(|&id| self.base.has(id) && !self.slots[id].required).collect::<Vec<_>>()
        {
            let mut without = self.base.clone();
            without.remove(id);
            // One that cannot be left out has no default that matters.
            let mended = self.mended(&without, Some(id), &mut |survey, draft| {
                survey.note_absences(draft, settings).is_some()
            });
            self.slots[id].facts.probed.create |= mended.is_none() && !self.refusal.is_empty();
        }
        self.drop_derived_defaults();
    }

    /// Those that are not inside a group that the provider refuses.
    pub(super) fn reachable(&self, ids: &[Id]) -> Vec<Id> {
        ids.iter()
            .copied()
            .filter(|&id| self.slots.lineage(id).all(|id| !self.refused.contains(&id)))
            .collect()
    }

    fn note_absences(&mut self, draft: &Draft, settings: &Settings) -> Option<Value> {
        let planned = self.create(draft)?.planned;
        for id in self.slots.ids() {
            let Some(value) = self.slots.lookup(&planned, id) else { continue };
            let in_draft = self.slots[id].parent.is_none_or(|parent| draft.has(parent));
            let slot = &mut self.slots[id];
            if !in_draft || slot.facts.probed.create || (draft.has(id) && !slot.required) {
                continue;
            }
            slot.facts.probed.create = true;
            slot.facts.probed.update |= !slot.argument && self.sdk;
            if draft.has(id) {
                continue;
            }
            slot.computed |= !value.is_known();
            // The SDK writes zero values into set elements and empty collections of its own accord.
            let is_filler = value.is_null()
                || value.as_str() == Some("")
                || (!slot.ty.is_primitive() && value.element_count() == 0);
            let counts = if slot.computed { !(self.sdk && value.is_null()) } else { !is_filler };
            if let Some(setting) = value.as_str().and_then(|text| settings.name_of(text)) {
                (slot.facts.default_setting, slot.from_setting) = (Some(setting.into()), Some(value.clone()));
            } else if counts && value.is_wholly_known() && matches!(slot.member, Member::Attribute(_)) {
                slot.facts.default = Some(value.clone());
                if let Some(text) = value.as_str().filter(|_| slot.samples_fail) {
                    slot.samples = [value.clone(), Value::string(samples::sibling(text))];
                }
            }
        }
        Some(planned)
    }

    /// A computed value that changes with the required arguments is made from them, and is no default.
    fn drop_derived_defaults(&mut self) {
        let suspects =
            self.slots.select(|slot| slot.parent.is_none() && slot.computed && slot.facts.default.is_some());
        let given: Vec<_> =
            self.slots.top.iter().copied().filter(|&id| self.base.value(id).is_some()).collect();
        let Some(reply) = (!suspects.is_empty()).then(|| self.create(&self.draft(&given, 1))).flatten()
        else {
            return;
        };
        for id in suspects {
            if self.slots.lookup(&reply.planned, id) != self.slots[id].facts.default.as_ref() {
                self.slots[id].facts.default = None;
            }
        }
    }

    /// Sorts the attributes into batches that the provider plans together. The last batches are single
    /// attributes that it refuses to create.
    pub(super) fn plannable_batches(&mut self) -> Vec<Vec<Id>> {
        let mut leaves = self.reachable(&self.arguments());
        leaves.retain(|&id| !self.slots[id].is_group() && !self.slots[id].write_only);
        let (mut batches, mut normalised) = (Vec::new(), Vec::new());
        let mut attempt = |survey: &mut Self, ids: &[Id]| {
            let reply = survey.create(&survey.draft(ids, 0))?;
            normalised.extend(survey.note_stored(ids, &reply));
            batches.push(ids.to_vec());
            Some(())
        };
        let mut refused: Vec<_> =
            self.by_context(&leaves).iter().flat_map(|part| self.bisect(part, &mut attempt)).collect();
        refused.retain(|&id| {
            self.slots[id].samples.reverse();
            if attempt(self, &[id]).is_some() {
                return false;
            }
            self.slots[id].samples.reverse();
            attempt(self, &[id]).is_none()
                && !self.find_context(id, &mut |survey| attempt(survey, &[id]).is_some())
        });
        for part in self.by_context(&batches.concat()) {
            if !batches.contains(&part) && self.create(&self.draft(&part, 0)).is_some() {
                batches.retain(|batch| !part.contains(&batch[0]));
                batches.push(part);
            }
        }
        self.learn_normalisations(&normalised);
        batches.extend(refused.into_iter().map(|id| vec![id]));
        batches
    }

    /// Gives the slots that have a state function: the SDK keeps their configured values in its private data.
    fn note_stored(&mut self, ids: &[Id], reply: &PlanReply) -> Vec<Id> {
        let keys = reply.private["_new_extra_shim"].as_object().into_iter().flat_map(|extra| extra.keys());
        let is_name = |part: &&str| part.trim_start_matches('~').parse::<u64>().is_err();
        let mut found: Vec<_> =
            keys.filter_map(|key| self.slots.find(key.split('.').filter(is_name))).collect();
        found.retain(|id| ids.contains(id) && *self.slots[*id].primitive() == Type::String);
        for &id in &found {
            self.slots[id].stored =
                self.slots.lookup(&reply.planned, id).filter(|value| value.is_wholly_known()).cloned();
        }
        found
    }

    fn learn_normalisations(&mut self, ids: &[Id]) {
        for &id in ids {
            self.slots[id].facts.normalisation = Some(Normalisation::Other);
        }
        for text in [UNTIDY_JSON, UNTIDY_TEXT] {
            let mut unclear = ids.to_vec();
            unclear.retain(|&id| self.slots[id].facts.normalisation == Some(Normalisation::Other));
            self.bisect(&unclear, &mut |survey, ids| {
                let mut draft = survey.draft(ids, 0);
                for &id in ids {
                    survey.slots.put(&mut draft, id, Some(survey.slots[id].holding(text.into())));
                }
                let planned = survey.create(&draft)?.planned;
                for &id in ids {
                    let stored =
                        survey.slots.lookup(&planned, id).map(|value| value.values().next().unwrap_or(value));
                    let found = stored.and_then(Value::as_str).and_then(|stored| normalisation(text, stored));
                    survey.slots[id].facts.normalisation = found.or(Some(Normalisation::Other));
                }
                Some(())
            });
        }
    }
}

fn normalisation(text: &str, stored: &str) -> Option<Normalisation> {
    let hex = |digest: &[u8]| digest.iter().fold(String::new(), |all, byte| all + &format!("{byte:02x}"));
    let outcomes = [
        (Normalisation::Json, samples::JSONS[0].to_owned()),
        (Normalisation::Lowercase, text.to_lowercase()),
        (Normalisation::Uppercase, text.to_uppercase()),
        (Normalisation::TrimSpace, text.trim().to_owned()),
        (Normalisation::TrimTrailingDot, text.trim_end_matches('.').to_owned()),
        (Normalisation::Sha1, hex(&Sha1::digest(text))),
        (Normalisation::Sha256, hex(&Sha256::digest(text))),
    ];
    outcomes
        .into_iter()
        .find(|(_, outcome)| outcome == stored && stored != text)
        .map(|(normalisation, _)| normalisation)
}
