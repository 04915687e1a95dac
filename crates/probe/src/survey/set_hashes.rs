//! Tells whether an SDK set uses the default hash, from which elements merge.
//!
//! Two elements are made whose default strings differ in length and have one CRC-32. Whether such strings
//! collide depends on all the text before them, so another recipe almost surely keeps the two apart.

use std::fmt::Write;

use planscope_provider::schema::{Nesting, SetHash};
use planscope_value::{Data, Type, Value};

use super::Survey;
use super::slots::{Draft, Id};

impl Survey<'_> {
    pub(super) fn learn_set_hashes(&mut self) {
        for set in self.group_batches(|group| group.nesting == Some(Nesting::Set)).concat() {
            self.slots[set].facts.set_hash = self.set_hash(set).unwrap_or_default();
        }
    }

    /// When a set is rebuilt, an untouched element's `""` becomes null unless it is the default.
    pub(super) fn learn_empty_defaults(&mut self) {
        for set in self
            .group_batches(|group| group.nesting == Some(Nesting::Set) && group.outer_set.is_none())
            .concat()
        {
            self.note_empty_defaults(set);
        }
    }

    fn set_hash(&mut self, set: Id) -> Option<SetHash> {
        let (mut element, mut prefix) = (self.draft(&[set], 0), String::new());
        let field = self.open_up_to_a_string(set, &mut element, &mut prefix)?;
        let texts = ["alpha".to_owned(), colliding(&prefix, "alpha"), "bravo".to_owned()];
        let elements =
            texts.map(|text| self.with(&element, field, self.slots[field].holding(Value::string(text))));
        if self.planned_count(set, &elements)? == 2 {
            return Some(SetHash::Default);
        }
        let mut full = self.draft(&[set], 0);
        let leaves: Vec<_> =
            self.hashed_fields(set).into_iter().filter(|&id| !self.slots[id].is_group()).collect();
        for &id in &leaves {
            self.slots.include(&mut full, id, 0);
        }
        let ignored = self.bisect(&leaves, &mut |survey, ids| {
            let changed = ids.iter().map(|&id| survey.with(&full, id, survey.slots[id].samples[1].clone()));
            let elements: Vec<_> = changed.chain([full.clone()]).collect();
            survey.planned_count(set, &elements).is_none_or(|count| count == elements.len()).then_some(())
        });
        Some(SetHash::Custom {
            ignored: ignored.into_iter().map(|id| self.slots[id].name().clone()).collect(),
        })
    }

    /// In the order of the default hash, which sorts attributes and blocks together.
    fn hashed_fields(&self, group: Id) -> Vec<Id> {
        let mut fields = self.slots[group].children.clone();
        fields.retain(|&id| self.slots[id].argument);
        fields.sort_by_key(|&id| self.slots[id].name());
        fields
    }

    /// The field that is a string to collide on, or else the first that holds one at some depth.
    fn way_to_a_string(&self, group: Id) -> Option<Id> {
        let fields = self.hashed_fields(group);
        let is_plain = |id: &&Id| {
            let slot = &self.slots[**id];
            *slot.primitive() == Type::String && slot.facts.normalisation.is_none() && !slot.write_only
        };
        let strings = || fields.iter().filter(is_plain);
        let string = strings().find(|&&id| self.slots[id].ty == Type::String).or_else(|| strings().next());
        string.or_else(|| fields.iter().find(|&&id| self.way_to_a_string(id).is_some())).copied()
    }

    /// Adds that string to the element, and to `prefix` all that the default hash writes before it.
    fn open_up_to_a_string(&self, group: Id, element: &mut Draft, prefix: &mut String) -> Option<Id> {
        let field = self.way_to_a_string(group)?;
        for id in self.hashed_fields(group).into_iter().take_while(|&id| id != field) {
            // Without a value, a collection has a known text too.
            if !self.slots[id].ty.is_primitive() {
                element.remove(id);
            }
            let value = element.value(id).or(self.slots[id].facts.default.as_ref());
            write!(prefix, "{}:{};", self.slots[id].name(), default_text(&self.slots[id].ty, value)).ok()?;
        }
        let opening = match self.slots[field].ty {
            Type::List(_) => "(",
            Type::Set(_) => "{",
            Type::Map(_) => "[key:",
            _ => "",
        };
        prefix.extend([self.slots[field].name(), ":", opening]);
        self.slots.include(element, field, 0);
        if !self.slots[field].is_group() {
            return Some(field);
        }
        prefix.push('<');
        self.open_up_to_a_string(field, element, prefix)
    }

    fn note_empty_defaults(&mut self, set: Id) -> Option<()> {
        let mut strings = self.reachable(&self.arguments());
        strings.retain(|&id| {
            let slot = &self.slots[id];
            let nearest_set =
                self.slots.lineage(id).find(|&group| self.slots[group].nesting == Some(Nesting::Set));
            nearest_set == Some(set)
                && slot.ty == Type::String
                && !(slot.required || slot.computed || slot.facts.default.is_some())
        });
        let mut element = self.draft(&strings, 0);
        // An element with nothing in it matches none in the state, so one string stays set.
        if !self.slots[set].children.iter().any(|&id| self.slots[id].required && !self.slots[id].is_group()) {
            strings.pop();
        }
        let mut before = element.clone();
        for &id in &strings {
            element.remove(id);
            self.slots.put(&mut before, id, Some("".into()));
        }
        let leaves: Vec<_> =
            self.slots[set].children.iter().copied().filter(|&id| before.value(id).is_some()).collect();
        let other = self.draft(&[&strings[..], &leaves].concat(), 1);
        let first = *strings.first()?;
        let (_, reply) = self.update(&before, &self.with_elements(set, &[element, other.clone()]))?;
        let elements = self.slots.lookup(&reply.planned, set)?.items();
        let untouched = elements
            .iter()
            .find(|element| self.slots.lookup_within(element, Some(set), first) != other.value(first))?;
        let planned = |id: Id| self.slots.lookup_within(untouched, Some(set), id);
        // What fails to match its stored twin is new, and has `""` throughout. A null beside it rules that out.
        let has_null_sibling = |id: Id| {
            let mut siblings =
                strings.iter().filter(|&&other| self.slots[other].parent == self.slots[id].parent);
            siblings.any(|&other| planned(other).is_some_and(Value::is_null))
        };
        let mut empty = strings.clone();
        empty.retain(|&id| {
            elements.len() == 2 && planned(id).and_then(Value::as_str) == Some("") && has_null_sibling(id)
        });
        for id in empty {
            self.slots[id].facts.default = Some("".into());
        }
        Some(())
    }

    fn with(&self, draft: &Draft, id: Id, value: Value) -> Draft {
        let mut draft = draft.clone();
        self.slots.put(&mut draft, id, Some(value));
        draft
    }

    fn with_elements(&self, set: Id, elements: &[Draft]) -> Draft {
        let elements =
            elements.iter().map(|draft| self.slots.build(draft, Some(set), &|_, value| value.cloned()));
        self.with(&self.draft(&[set], 0), set, self.slots.wrap(set, elements.collect()))
    }

    fn planned_count(&mut self, set: Id, elements: &[Draft]) -> Option<usize> {
        let planned = self.create(&self.with_elements(set, elements))?.planned;
        Some(self.slots.lookup(&planned, set)?.element_count())
    }
}

/// The default hash's text for a primitive, or for a collection that is not set.
fn default_text(ty: &Type, value: Option<&Value>) -> String {
    match (ty, value.map(Value::data)) {
        (_, Some(Data::Bool(truth))) => u8::from(*truth).to_string(),
        (_, Some(Data::Number(number))) => number.to_f64().to_string(),
        (_, Some(Data::String(text))) => text.to_string(),
        (Type::Bool | Type::Number, _) => "0".into(),
        (Type::List(_), _) => "()".into(),
        (Type::Set(_), _) => "{}".into(),
        (Type::Map(_), _) => "[]".into(),
        _ => String::new(),
    }
}

/// A longer text of letters and digits that gives the same CRC-32 as `text` does after `prefix`.
pub fn colliding(prefix: &str, text: &str) -> String {
    const POLYNOMIAL: u32 = 0xedb8_8320;
    let register = |text: &str| !crc32fast::hash([prefix, text].concat().as_bytes());
    // Running the register backwards gives the four bytes that lead to it from any other.
    let unshifted = |bits: u32, _| if bits >> 31 == 1 { (bits ^ POLYNOMIAL) << 1 | 1 } else { bits << 1 };
    let target = (0..32).fold(register(text), unshifted);
    let candidates = (0_u64..)
        .map(|attempt| format!("{text}{attempt}"))
        .map(|start| ((target ^ register(&start)).to_le_bytes(), start));
    let mut found = candidates.filter(|(end, _)| end.iter().all(u8::is_ascii_alphanumeric));
    found.next().map(|(end, start)| start + &String::from_utf8_lossy(&end)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_collision_holds_after_its_own_prefix_only() {
        let other = colliding("name:", "alpha");
        let collides = |prefix: &str| {
            [&other, "alpha"]
                .map(|text| crc32fast::hash(format!("{prefix}{text};rest").as_bytes()))
                .windows(2)
                .all(|pair| pair[0] == pair[1])
        };
        assert_ne!(other, "alpha");
        assert!(collides("name:"));
        assert!(!collides(""));
    }
}
