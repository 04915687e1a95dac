//! The values that plan JSON marks as sensitive. They are replaced as the JSON is read, so that nothing
//! after this point holds one.

use std::cell::RefCell;

use planscope_provider::schema::{Block, Member};
use planscope_value::{Marks, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

const STAND_IN: &str = "(sensitive value ";
/// A shorter text is an everyday word, and hidden only where it is marked.
const SHORTEST: usize = 4;
/// A text at least this long is also hidden inside other texts.
const START: usize = 8;
/// Bounds the work at one position of a text.
const LONGEST_MATCH: usize = 128;

#[derive(Default)]
pub struct Secrets {
    texts: FxHashSet<Vec<u8>>,
    /// The lengths of the texts, by how they start.
    lengths: FxHashMap<[u8; START], Vec<usize>>,
    /// Equal values get equal stand-ins, so a change stays a change.
    numbers: RefCell<FxHashMap<String, usize>>,
}

/// What plan text and plan JSON have in place of a sensitive value.
pub fn stand_in(number: usize) -> Value {
    Value::string(format!("{STAND_IN}{number})")).marked(Marks::SENSITIVE)
}

pub fn is_stand_in(text: &str) -> bool {
    text.starts_with(STAND_IN)
}

fn child(mask: &Json, key: impl serde_json::value::Index) -> &Json {
    mask.get(key).unwrap_or(&Json::Null)
}

pub fn holds_true(mask: &Json) -> bool {
    match mask {
        Json::Array(items) => items.iter().any(holds_true),
        Json::Object(entries) => entries.values().any(holds_true),
        _ => *mask == true,
    }
}

impl Secrets {
    /// Remembers what the mask marks, since providers copy such values to places without a mark.
    pub fn learn(&mut self, value: &Json, mask: &Json) {
        let inner = |inner| if *mask == true { mask } else { inner };
        match value {
            Json::String(text) if *mask == true && text.len() >= SHORTEST => {
                self.add(text);
                // In a log, a text with escapes is found by the stretches between them.
                for stretch in text.split(['\n', '"', '\\']).filter(|stretch| stretch.len() >= 2 * START) {
                    self.add(stretch);
                }
            }
            // One secret marks a whole set of blocks, and its other texts are everyday ones.
            Json::Array(items) if *mask == true && items.first().is_some_and(Json::is_object) => {}
            Json::Array(items) => {
                items
                    .iter()
                    .enumerate()
                    .for_each(|(index, item)| self.learn(item, inner(child(mask, index))));
            }
            Json::Object(entries) => {
                entries.iter().for_each(|(key, item)| self.learn(item, inner(child(mask, key))));
            }
            _ => {}
        }
    }

    fn add(&mut self, text: &str) {
        let text = &text.as_bytes()[..text.len().min(LONGEST_MATCH)];
        self.texts.insert(text.to_vec());
        if let Some(lengths) = text.first_chunk().map(|start| self.lengths.entry(*start).or_default()) {
            lengths.extend(Some(text.len()).filter(|length| !lengths.contains(length)));
        }
    }

    /// Terraform prints the copies of a secret that have lost their mark. Each goes, with all up to the
    /// quotes around it.
    pub fn mask(&self, log: &mut String) {
        if !self.texts.is_empty() {
            let masked = log.split_inclusive(['"', '\n']).flat_map(|piece| {
                let (text, end) = piece.split_at(piece.trim_end_matches(['"', '\n', '\\']).len());
                [if self.are_in(text) { "(sensitive)" } else { text }, end]
            });
            *log = masked.collect();
        }
    }

    fn are_in(&self, text: &str) -> bool {
        let text = text.as_bytes();
        let starts_here = |at: usize| {
            let lengths = text[at..].first_chunk().and_then(|start| self.lengths.get(start));
            lengths
                .into_iter()
                .flatten()
                .any(|length| text.get(at..at + length).is_some_and(|part| self.texts.contains(part)))
        };
        !self.texts.is_empty() && (self.texts.contains(text) || (0..text.len()).any(starts_here))
    }

    /// Replaces what either mask or the schema marks, and each copy of a secret.
    pub fn conceal(&self, value: &mut Json, masks: [&Json; 2], member: Option<Member>) {
        let is_marked = masks.iter().any(|mask| **mask == true)
            || matches!(member, Some(Member::Attribute(it)) if it.sensitive);
        let block = member.and_then(Member::inner).map(|(_, block)| block);
        match value {
            Json::Null => {}
            Json::String(text) if is_stand_in(text) => {}
            Json::String(text) if !is_marked && !self.are_in(text) => {}
            Json::Array(items) if !is_marked => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.conceal(item, [child(masks[0], index), child(masks[1], index)], member);
                }
            }
            Json::Object(entries) if !is_marked => {
                for (key, item) in entries {
                    self.conceal(
                        item,
                        masks.map(|mask| child(mask, key)),
                        block.and_then(|block| block.member(key)),
                    );
                }
            }
            Json::Bool(_) | Json::Number(_) if !is_marked => {}
            _ => {
                let mut numbers = self.numbers.borrow_mut();
                let next = numbers.len() + 1;
                *value = format!("{STAND_IN}{})", numbers.entry(value.to_string()).or_insert(next)).into();
            }
        }
    }

    /// The mask of unknowns names the keys inside a value, so it must end where that is concealed.
    pub fn conceal_unknowns(unknown: &mut Json, concealed: &Json) {
        match unknown {
            _ if concealed.as_str().is_some_and(is_stand_in) => *unknown = holds_true(unknown).into(),
            Json::Array(items) => items
                .iter_mut()
                .enumerate()
                .for_each(|(index, item)| Self::conceal_unknowns(item, child(concealed, index))),
            Json::Object(entries) => {
                entries
                    .iter_mut()
                    .for_each(|(key, item)| Self::conceal_unknowns(item, child(concealed, key)));
            }
            _ => {}
        }
    }

    /// A value from an error, which Terraform prints in full even if parts of it are sensitive.
    pub fn concealed(&self, value: &Value, block: Option<&Block>) -> Value {
        if value.as_str().is_some_and(|text| self.are_in(text)) {
            return stand_in(0);
        }
        value.map_children(&mut |step, child| {
            let member = step.name().zip(block).and_then(|(name, block)| block.member(name));
            match member {
                Some(Member::Attribute(attribute)) if attribute.sensitive && child.is_present() => {
                    stand_in(0)
                }
                Some(member) => self.concealed(child, member.inner().map(|(_, block)| &**block)),
                None => self.concealed(child, block.filter(|_| step.name().is_none())),
            }
        })
    }
}
