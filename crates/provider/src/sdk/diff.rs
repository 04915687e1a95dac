//! The SDK's differ: from a state and a configuration to changes by flatmap key.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::ops::Bound;

use ecow::{EcoString, eco_format};
use planscope_value::{Type, Value};

use super::field::{Element, Field, Shape, fields};
use super::node::{Node, Source};
use super::{gate, text};
use crate::overlay::Context;
use crate::schema::{Block, Equivalence, Facts};

/// Changes by flatmap key, such as `ingress.2617001939.cidr_blocks.#`.
#[derive(Clone, Debug, Default)]
pub(super) struct Diff(BTreeMap<String, Change>);

#[derive(Clone, Debug, Default)]
pub(super) struct Change {
    pub old: EcoString,
    pub new: EcoString,
    /// The new value is computed. This says where the unknown comes from, if it has an origin.
    pub unknown: Option<Value>,
    pub removed: bool,
    pub forces_new: bool,
    /// The provider hides it, and it is kept only to rebuild its set.
    pub suppressed: bool,
}

impl Change {
    fn is_real(&self) -> bool {
        self.old != self.new || self.unknown.is_some()
    }
}

impl Diff {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_changes(self) -> BTreeMap<String, Change> {
        self.0
    }

    pub fn get(&self, key: &str) -> Option<&Change> {
        self.0.get(key)
    }

    pub fn insert(&mut self, key: String, change: Change) {
        self.0.insert(key, change);
    }

    /// The changes inside `key`, each with the rest of its key.
    pub fn below(&self, key: &str) -> impl Iterator<Item = (&str, &Change)> + use<'_> {
        let prefix = format!("{key}.");
        let from = self.0.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        from.map_while(move |(key, change)| Some((key.strip_prefix(&prefix)?, change)))
    }

    pub fn touches(&self, key: &str) -> bool {
        self.get(key).is_some() || self.below(key).next().is_some()
    }

    pub fn clear(&mut self, name: &str) {
        self.0.retain(|key, _| key.split('.').next() != Some(name));
    }

    pub fn keys_forcing_new(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, change)| change.forces_new).map(|(key, _)| key.as_str())
    }
}

/// Compares the fields of one resource.
pub(super) struct Differ<'a> {
    context: Context<'a>,
    /// Whether there is a prior object.
    exists: bool,
    /// The provider's own code has set the new value.
    customised: bool,
    key: String,
    changes: Vec<(String, Change)>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// Inside a set that has a diff, every field is written, changed or not.
    in_set: bool,
    /// Inside a set element that the configuration lacks, where no defaults apply.
    is_gone: bool,
}

impl<'a> Differ<'a> {
    pub fn new(context: Context<'a>, exists: bool) -> Self {
        Self { context, exists, customised: false, key: String::new(), changes: vec![] }
    }

    /// Adds the changes of one top-level field.
    pub fn compare(&mut self, diff: &mut Diff, field: Field, old: &Node, new: &Node) {
        self.key = field.name().into();
        self.member(field, old, new, Place::default());
        diff.0.extend(self.changes.drain(..));
    }

    /// Replaces the changes of a top-level field with those for a value that the provider has planned itself.
    pub fn customise(&mut self, diff: &mut Diff, field: Field, old: &Node, new: &Node) {
        diff.clear(field.name());
        self.customised = true;
        self.compare(diff, field, old, new);
    }

    /// Compares an attribute or block, and lets the provider's rules judge the changes.
    fn member(&mut self, field: Field, old: &Node, new: &Node, place: Place) {
        let first = self.changes.len();
        self.field(field, old, new, place);
        let facts = field.facts();
        if first == self.changes.len() || (facts.equivalences.is_empty() && facts.overlay.is_none()) {
            return;
        }
        let is_kept = facts.equivalences.contains(&Equivalence::Removal) && !place.is_gone;
        let forces_new = self.exists && self.asks_for_replacement(field, old, new);
        for (key, mut change) in self.changes.split_off(first) {
            let is_removal =
                if hides_only_count(field) { change.old == "1" && change.new == "0" } else { !new.exists() };
            let is_hidden = is_kept && is_removal;
            if self.customised || !(is_hidden || self.is_suppressed(facts, &key, &change)) {
                change.forces_new |=
                    forces_new && change.is_real() && is_own_key(field, &key[self.key.len()..]);
                self.changes.push((key, change));
            } else if place.in_set {
                // A set is rebuilt from its diff alone, so the old value has to be in it.
                self.changes.push((
                    key,
                    Change {
                        new: change.old.clone(),
                        old: change.old,
                        suppressed: true,
                        ..Change::default()
                    },
                ));
            }
        }
    }

    fn is_suppressed(&self, facts: &Facts, key: &str, change: &Change) -> bool {
        let Some(same) = facts.rule(|rules| &rules.same) else {
            return !key.ends_with(['#', '%']) && text::are_equivalent(facts, &change.old, &change.new);
        };
        let [old, new, key] = [&change.old, &change.new, key].map(Value::from);
        same.holds(self.context, &[("old", &old), ("new", &new), ("flat_key", &key)])
    }

    fn asks_for_replacement(&self, field: Field, old: &Node, new: &Node) -> bool {
        field.facts().rule(|rules| &rules.replace_if).is_some_and(|formula| {
            let new = if new.unknown().is_some() { &Node::Absent } else { new };
            formula.holds(self.context, &[("old", &old.to_argument(field)), ("new", &new.to_argument(field))])
        })
    }

    fn field(&mut self, field: Field, old: &Node, new: &Node, place: Place) {
        // What the provider has computed stays, as long as the configuration says nothing.
        if field.computed && old.exists() && !new.exists() {
            return;
        }
        match field.shape {
            Shape::Primitive(ty) => self.primitive(field, ty, old, new, place),
            Shape::List(_) => self.list(field, old, new, place),
            Shape::Set(_) => self.set(field, old, new, place),
            Shape::Map(_) => self.map(field, old, new, place),
            Shape::Object(block) => self.object(block, old, new, place),
            Shape::Opaque => {}
        }
    }

    fn object(&mut self, block: &Block, old: &Node, new: &Node, place: Place) {
        let is_heeded = |field| place.in_set || gate::is_open(block, field, |index| new.field(index));
        for (index, field) in fields(block).enumerate().filter(|(_, field)| is_heeded(*field)) {
            self.within(field.name(), |differ| {
                differ.member(field, old.field(index), new.field(index), place);
            });
        }
    }

    fn primitive(&mut self, field: Field, ty: &Type, old: &Node, new: &Node, place: Place) {
        let old_text = if old.exists() { old.text(ty) } else { "" };
        let new_text = match new {
            Node::Text(text) => text::stored(field.facts(), text),
            _ if old.exists() || new.exists() => new.text(ty).into(),
            _ => "".into(),
        };
        let awaits_value = field.computed && old_text.is_empty() && !self.exists;
        if old_text == new_text && !place.in_set && new.unknown().is_none() && !awaits_value {
            return;
        }
        let change = Change {
            old: old_text.into(),
            new: new_text.into(),
            unknown: new.unknown().cloned(),
            removed: old.exists() && !new.exists(),
            forces_new: false,
            suppressed: false,
        };
        self.finish(self.key.clone(), field, change);
    }

    fn list(&mut self, field: Field, old: &Node, new: &Node, place: Place) {
        if let Some(source) = new.unknown() {
            let (old, forces_new) = (eco_format!("{}", old.count()), field.facts().force_new);
            let change = Change { old, unknown: Some(source.clone()), forces_new, ..Change::default() };
            return self.changes.push((format!("{}.#", self.key), change));
        }
        if !place.in_set && new.exists() && are_identical(field, old, new) {
            return;
        }
        if field.computed && old.count() == 0 && new.count() == 0 {
            self.finish(format!("{}.#", self.key), field, Change::default());
        } else if old.count() != new.count() || place.in_set {
            self.count('#', field, old, new);
        }
        let element = field.element();
        let defaults = match element.shape {
            Shape::Object(_) if new.count() < old.count() && !place.is_gone => {
                Node::read(element, &Value::NULL, Source::Config { creating: false })
            }
            _ => Node::Absent,
        };
        for index in 0..old.count().max(new.count()) {
            let new = new.list().get(index).unwrap_or(&defaults);
            self.within(index, |differ| differ.field(element, old.index(index), new, place));
        }
    }

    fn set(&mut self, field: Field, old: &Node, new: &Node, place: Place) {
        if new.unknown().is_some() || (field.computed && !new.exists()) {
            // The old count shows through a set that is unknown as a whole. With a computed set, `finish` then
            // drops the change: an oddity behind some inconsistent final plans.
            let shows_old_count = old.count() > 0 && new.unknown().is_none_or(|source| !source.is_known());
            let old = if shows_old_count { eco_format!("{}", old.count()) } else { EcoString::new() };
            let unknown = Some(new.unknown().cloned().unwrap_or(Value::NULL));
            return self.finish(
                format!("{}.#", self.key),
                field,
                Change { old, unknown, ..Change::default() },
            );
        }
        if !place.in_set && new.exists() && old.set().keys().eq(new.set().keys()) {
            return;
        }
        if old.count() != new.count() || place.in_set {
            self.count('#', field, old, new);
        }
        let gone = old.set().keys().filter(|code| !new.set().contains_key(*code));
        for code in gone.chain(new.set().keys()) {
            let place = Place { in_set: true, is_gone: !new.set().contains_key(code) };
            self.within(code, |differ| {
                differ.field(field.element(), old.keyed(code), new.keyed(code), place);
            });
        }
    }

    fn map(&mut self, field: Field, old: &Node, new: &Node, place: Place) {
        let is_emptied = old.count() > 0 && new.count() == 0;
        if new.unknown().is_some() || (field.computed && !old.exists() && new.count() == 0) {
            let change = Change { unknown: new.unknown().cloned(), ..Change::default() };
            self.finish(format!("{}.%", self.key), Field { computed: true, ..field }, change);
        } else if old.count() != new.count() && !(is_emptied && field.computed) {
            self.count('%', field, old, new);
        }
        for (name, text) in new.entries() {
            let old = old.entries().get(name);
            if old != Some(text) || place.in_set {
                let change =
                    Change { old: old.cloned().unwrap_or_default(), new: text.clone(), ..Change::default() };
                self.finish(format!("{}.{name}", self.key), field, change);
            }
        }
        for (name, text) in old.entries().iter().filter(|(name, _)| !new.entries().contains_key(*name)) {
            let change = Change { old: text.clone(), removed: true, ..Change::default() };
            self.finish(format!("{}.{name}", self.key), field, change);
        }
    }

    fn count(&mut self, sign: char, field: Field, old: &Node, new: &Node) {
        let [old, new] = [old, new].map(|node| eco_format!("{}", node.count()));
        self.finish(format!("{}.{sign}", self.key), field, Change { old, new, ..Change::default() });
    }

    /// Applies the field's flags to a change, and records it.
    fn finish(&mut self, key: String, field: Field, mut change: Change) {
        if field.computed && !change.removed && change.new.is_empty() {
            if !self.customised && !change.old.is_empty() {
                return;
            }
            change.unknown.get_or_insert(Value::NULL);
        }
        change.forces_new = field.facts().force_new && change.is_real();
        self.changes.push((key, change));
    }

    fn within(&mut self, step: impl Display, compare: impl FnOnce(&mut Self)) {
        let length = self.key.len();
        let _ = write!(self.key, ".{step}");
        compare(self);
        self.key.truncate(length);
    }
}

/// Providers keep a left-out block of optional settings by hiding each change from 1 to 0 in it, which is meant
/// for its count. The settings still go to their defaults.
fn hides_only_count(field: Field) -> bool {
    matches!(field.shape, Shape::List(Element::Object(block)) if block.attributes.iter().all(|each| !each.required))
}

/// Whether a key, less the field's own part, is one that the field's force-new flag covers.
fn is_own_key(field: Field, rest: &str) -> bool {
    rest == ".#" || !matches!(field.element().shape, Shape::Object(_))
}

/// Go's deep equality, which lets the SDK skip a list. It never holds for a set, which contains a function.
fn are_identical(field: Field, old: &Node, new: &Node) -> bool {
    match field.shape {
        Shape::Primitive(ty) => old.text(ty) == new.text(ty),
        Shape::List(_) => {
            old.count() == new.count()
                && old
                    .elements()
                    .zip(new.elements())
                    .all(|(old, new)| are_identical(field.element(), old, new))
        }
        Shape::Set(_) => false,
        Shape::Map(_) => old.entries() == new.entries(),
        Shape::Object(_) if !old.exists() || !new.exists() => old.exists() == new.exists(),
        Shape::Object(block) => fields(block)
            .enumerate()
            .all(|(index, field)| are_identical(field, old.field(index), new.field(index))),
        Shape::Opaque => true,
    }
}
