//! Changes of spelling that an SDK provider does not count as changes.

use planscope_provider::schema::Equivalence;
use planscope_value::{Type, Value};

use super::Survey;
use super::slots::Id;
use super::validators::other_case;

/// The text spelled otherwise, if this kind of equivalence can apply to it.
fn respelled(equivalence: Equivalence, text: &str) -> Option<String> {
    let other = match (equivalence, text.starts_with('{')) {
        (Equivalence::Json, true) => text.replace(',', ", "),
        (Equivalence::Case, false) => other_case(text),
        (Equivalence::SurroundingSpace, false) => format!("{text}\n"),
        (Equivalence::TrailingDot, false) => format!("{text}."),
        _ => return None,
    };
    (other != text).then_some(other)
}

impl Survey<'_> {
    /// Inside a set, the hash decides what counts as a change.
    pub(super) fn learn_equivalences(&mut self, batches: &[Vec<Id>]) {
        for equivalence in
            [Equivalence::Json, Equivalence::Case, Equivalence::SurroundingSpace, Equivalence::TrailingDot]
        {
            for batch in batches {
                let mut ids = batch.clone();
                ids.retain(|&id| self.respelled_sample(equivalence, id).is_some());
                let mut equal = Vec::new();
                self.bisect(&ids, &mut |survey, ids| {
                    survey.unchanged_by(equivalence, ids).map(|found| equal.extend(found))
                });
                // Beside some other values, the provider ignores any change at all.
                equal.retain(|&id| {
                    self.shows_a_change(id)
                        && self.unchanged_by(equivalence, &[id]).is_some_and(|found| found == [id])
                });
                for id in equal {
                    self.slots[id].facts.equivalences.push(equivalence);
                }
            }
        }
    }

    fn respelled_sample(&self, equivalence: Equivalence, id: Id) -> Option<Value> {
        let slot = &self.slots[id];
        let counts = slot.facts.probed.update
            && slot.outer_set.is_none()
            && matches!(slot.ty, Type::String | Type::List(_));
        let sample = slot.samples[0].values().next().unwrap_or(&slot.samples[0]);
        let text = respelled(equivalence, sample.as_str().filter(|_| counts)?)?;
        Some(slot.holding(Value::string(text)))
    }

    fn unchanged_by(&mut self, equivalence: Equivalence, ids: &[Id]) -> Option<Vec<Id>> {
        let before = self.draft(ids, 0);
        let mut after = before.clone();
        for &id in ids {
            self.slots.put(&mut after, id, self.respelled_sample(equivalence, id));
        }
        let (prior, reply) = self.update(&before, &after)?;
        Some(ids.iter().copied().filter(|&id| !self.shows(&prior, &reply, id)).collect())
    }

    fn shows_a_change(&mut self, id: Id) -> bool {
        self.update(&self.draft(&[id], 0), &self.draft(&[id], 1))
            .is_some_and(|(prior, reply)| self.shows(&prior, &reply, id))
    }
}
