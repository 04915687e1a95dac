//! Applies a diff to the prior flatmap, as the shim does to get a planned value.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_value::{Path, Step, Type, Value};

use super::diff::{Change, Diff};
use super::field::{Element, Field, Shape, fields};
use super::node::{Node, parse_text};
use crate::schema::{Block, Member};

/// How much of the schema the shim consults, which decides what becomes of empty strings.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    /// Among the attributes and blocks that Terraform knows of.
    Block,
    /// Directly in an attribute's collection, or in an object of an attribute that is a set.
    Attribute,
    /// Deeper in an attribute, where keys are copied without regard to their types.
    Keys,
}

impl Diff {
    pub(super) fn apply(&self, block: &Block, prior: &Node) -> Value {
        self.object(block, "", prior, Level::Block)
    }

    fn object(&self, block: &Block, prefix: &str, old: &Node, level: Level) -> Value {
        Value::object(fields(block).enumerate().map(|(index, field)| {
            let key = [prefix, field.name()].concat();
            (field.member.name().clone(), self.value(field, &key, old.field(index), level))
        }))
    }

    fn value(&self, field: Field, key: &str, old: &Node, level: Level) -> Value {
        let count_key = match field.shape {
            Shape::Primitive(ty) => return primitive(field, ty, self.get(key), old, level),
            Shape::Object(block) => return self.object(block, &format!("{key}."), old, level),
            Shape::Opaque => return field.null(),
            Shape::Map(_) => format!("{key}.%"),
            Shape::List(_) | Shape::Set(_) => format!("{key}.#"),
        };
        let count = self.get(&count_key);
        if let Some(source) = count.and_then(|count| count.unknown.as_ref()) {
            return Value::unknown(field.ty()).with_origin(source.origin());
        }
        let count = count.map(|count| count.new.parse().unwrap_or_default());
        let is_object_set = matches!(field.shape, Shape::Set(Element::Object(_))) && level != Level::Keys;
        let is_never_null = field.is_block() || is_object_set;
        if count == Some(0) || (is_never_null && !old.exists() && !self.touches(key)) {
            return Value::empty(field.ty());
        }
        if !old.exists() && !self.touches(key) {
            return field.null();
        }
        let inner = match (level, field.element().shape) {
            (Level::Block, _) if field.is_block() => Level::Block,
            (Level::Keys, _) => Level::Keys,
            (_, Shape::Object(_)) if is_object_set => Level::Attribute,
            (_, Shape::Primitive(_)) => Level::Attribute,
            _ => Level::Keys,
        };
        match field.shape {
            Shape::Map(ty) => self.map(ty, key, old, level),
            Shape::Set(_) if is_object_set => self.object_set(field, key, old, count, inner),
            Shape::Set(_) => self.plain_set(field, key, old, inner),
            _ => self.list(field, key, old, count.unwrap_or(old.count()), inner),
        }
    }

    fn list(&self, field: Field, key: &str, old: &Node, count: usize, level: Level) -> Value {
        let element = field.element();
        let items = (0..count).map(|index| {
            let (key, old) = (format!("{key}.{index}"), old.index(index));
            match element.shape {
                Shape::Object(_) if !old.exists() && self.below(&key).all(|(_, change)| change.removed) => {
                    Node::Absent.to_value(element)
                }
                Shape::Primitive(Type::String) if level != Level::Keys => {
                    Some(self.value(element, &key, old, level))
                        .filter(|item| !item.is_null())
                        .unwrap_or("".into())
                }
                _ => self.value(element, &key, old, level),
            }
        });
        Value::sequence(field.ty(), items.collect())
    }

    /// The keys of a set's elements change with their content, so only the diff says which elements there are.
    fn object_set(&self, field: Field, key: &str, old: &Node, count: Option<usize>, level: Level) -> Value {
        let is_kept = |(rest, change): &(&str, &Change)| {
            !(change.removed || (rest.ends_with(['#', '%']) && change.new == "0"))
        };
        let codes: BTreeSet<&str> =
            self.below(key).filter(is_kept).filter_map(|(rest, _)| Some(rest.split_once('.')?.0)).collect();
        let element = field.element();
        let rebuilt = |code: &&str| self.value(element, &format!("{key}.{code}"), old.keyed(code), level);
        let mut items: Vec<Value> = if codes.is_empty() {
            old.elements().map(|node| node.to_value(element)).collect()
        } else {
            codes.iter().map(rebuilt).collect()
        };
        items.retain(has_keys);
        if items.is_empty() && count.unwrap_or(old.count()) == 1 {
            items.push(Node::Absent.to_value(element));
        }
        Value::sequence(field.ty(), items)
    }

    fn plain_set(&self, field: Field, key: &str, old: &Node, level: Level) -> Value {
        let changed =
            self.below(key).filter_map(|(rest, _)| rest.split('.').next()).filter(|code| *code != "#");
        let codes: BTreeSet<&str> = changed.chain(old.set().keys().map(EcoString::as_str)).collect();
        let is_gone = |key: &str| {
            self.below(key).next().is_some()
                && self
                    .below(key)
                    .all(|(rest, change)| change.removed || (rest.ends_with(['#', '%']) && change.new == "0"))
        };
        let keyed = codes.into_iter().map(|code| (format!("{key}.{code}"), old.keyed(code)));
        let items = keyed
            .filter(|(key, _)| !is_gone(key))
            .map(|(key, old)| self.value(field.element(), &key, old, level));
        Value::sequence(field.ty(), items.filter(has_keys).collect())
    }

    fn map(&self, ty: &Type, key: &str, old: &Node, level: Level) -> Value {
        let mut entries: BTreeMap<&str, Value> =
            old.entries().iter().map(|(name, text)| (name.as_str(), parse_text(text, ty))).collect();
        for (name, change) in self.below(key).filter(|(name, _)| *name != "%") {
            match changed(ty, change, level) {
                value if value.is_null() => entries.remove(name),
                value => entries.insert(name, value),
            };
        }
        Value::map(ty.clone(), entries)
    }

    /// The attributes behind the keys that force a new object. Nothing inside a set or a map has a path.
    pub(super) fn replacement_paths(&self, block: &Block) -> Vec<Path> {
        let keys: BTreeSet<Vec<&str>> =
            self.keys_forcing_new().map(|key| addressable_steps(block, key)).collect();
        let step = |(index, step): (usize, &str)| match step.parse() {
            Ok(position) if index % 2 == 1 => Step::Index(position),
            _ => Step::Attribute(step.into()),
        };
        keys.into_iter().map(|steps| Path(steps.into_iter().enumerate().map(step).collect())).collect()
    }
}

/// Names with list indexes between them.
fn addressable_steps<'a>(mut block: &Block, key: &'a str) -> Vec<&'a str> {
    let mut steps: Vec<&str> = key.split('.').collect();
    let mut last = 0;
    while last + 2 < steps.len()
        && let Some(Shape::List(Element::Object(inner))) =
            block.member(steps[last]).map(|member| Field::new(member).shape)
    {
        (block, last) = (inner, last + 2);
    }
    steps.truncate(last + 1);
    steps
}

fn primitive(field: Field, ty: &Type, change: Option<&Change>, old: &Node, level: Level) -> Value {
    let is_required = matches!(field.member, Member::Attribute(attribute) if attribute.required);
    match change {
        Some(change) => changed(ty, change, level),
        None if !old.exists() && is_required && level == Level::Block && *ty == Type::String => "".into(),
        None => old.to_value(field),
    }
}

fn changed(ty: &Type, change: &Change, level: Level) -> Value {
    let is_blank = change.new.is_empty() && change.old.is_empty();
    match &change.unknown {
        Some(source) => Value::unknown(ty.clone()).with_origin(source.origin()),
        None if change.removed || (is_blank && (*ty != Type::String || level == Level::Keys)) => {
            Value::null(ty.clone())
        }
        None => parse_text(&change.new, ty),
    }
}

/// Whether a set element leaves any trace in a flatmap.
fn has_keys(element: &Value) -> bool {
    match element.ty() {
        Type::Object(_) => element.values().any(|value| !value.is_null()),
        _ => !element.is_null(),
    }
}
