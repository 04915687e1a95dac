//! Values as the SDK reads them: primitives are text, and set elements go by their hash codes.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_scenario::Terraform;
use planscope_value::{Data, Number, Type, Value};

use super::field::{Field, Shape, fields};
use super::hash;
use crate::schema::Block;

/// What the SDK puts in the place of an unknown string.
pub const UNKNOWN_MARKER: &str = "74D93920-ED26-11E3-AC10-0800200C9A66";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    /// No flatmap key. Reads as the zero value, or as `nil` for an element of a list.
    Absent,
    /// An unknown, or a collection that directly holds one.
    Unknown(Value),
    Text(EcoString),
    List(Vec<Node>),
    Set(BTreeMap<EcoString, Node>),
    Map(BTreeMap<EcoString, EcoString>),
    /// In the order of [`fields`].
    Object(Vec<Node>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// Defaults are filled in, and a block that is not written is absent.
    Config { creating: bool },
    /// The same from a Terraform before the shim, where an empty list of blocks is not an absent one.
    Interpolated { creating: bool, terraform: Terraform },
    /// Whatever a nested object lacks is its zero value.
    State,
    /// Like `State`, but a provider writes nothing for a nested object that the API returns empty.
    Api,
}

impl Node {
    pub fn read(field: Field, value: &Value, source: Source) -> Self {
        if let Shape::Object(block) = field.shape {
            return Self::read_element(block, value, source);
        }
        if matches!(field.shape, Shape::Opaque) || value.is_null() {
            return Self::Absent;
        }
        if !value.is_known() || value.values().any(|inner| !inner.is_known()) {
            return Self::Unknown(value.clone());
        }
        let is_config = matches!(source, Source::Config { .. } | Source::Interpolated { .. });
        if matches!(source, Source::Config { .. }) && field.is_block() && value.element_count() == 0 {
            return Self::Absent;
        }
        let element = field.element();
        let elements = value.items().iter().map(|item| (item, Self::read(element, item, source)));
        match field.shape {
            Shape::List(_) if is_config => Self::List(elements.map(|(_, node)| node).collect()),
            Shape::List(_) => Self::List(elements.map(|(_, node)| node.or_zero(element)).collect()),
            Shape::Set(_) => {
                let mut set = hash::Keys::default();
                for (item, node) in elements.filter(|(_, node)| source != Source::State || node.exists()) {
                    set.insert(hash::code(field, &node), hash::Mark::of(field, item, &node, source), node);
                }
                Self::Set(set.into_inner())
            }
            Shape::Map(_) => {
                let entries = value.entries().iter().filter(|(_, value)| !value.is_null());
                Self::Map(entries.map(|(key, value)| (key.clone(), text_of(field, value))).collect())
            }
            _ => Self::Text(text_of(field, value)),
        }
    }

    /// The fields of an object, each as it is: a resource's own absent fields stay absent.
    pub fn read_fields(block: &Block, object: &Value, source: Source) -> Vec<Self> {
        let read = |field: Field| {
            let value = object.get(field.name()).filter(|value| !value.is_null());
            let default = match source {
                // A computed field has no default of the SDK's: the provider plans one for a new object.
                Source::Config { creating } | Source::Interpolated { creating, .. }
                    if creating || !field.computed =>
                {
                    field.facts().default.as_ref()
                }
                _ => None,
            };
            value.or(default).map_or(Self::Absent, |value| Self::read(field, value, source))
        };
        fields(block).map(read).collect()
    }

    fn read_element(block: &Block, object: &Value, source: Source) -> Self {
        let nodes = Self::read_fields(block, object, source);
        if !nodes.iter().any(|node| node.exists() && !(source == Source::Api && node.is_empty_collection())) {
            return Self::Absent;
        }
        match source {
            Source::Config { .. } | Source::Interpolated { .. } => Self::Object(nodes),
            _ => Self::Object(
                nodes.into_iter().zip(fields(block)).map(|(node, field)| node.or_zero(field)).collect(),
            ),
        }
    }

    fn or_zero(self, field: Field) -> Self {
        match field.shape {
            _ if self.exists() => self,
            Shape::Primitive(ty) => Self::Text(zero_text(ty).into()),
            Shape::List(_) => Self::List(vec![]),
            Shape::Set(_) => Self::Set(BTreeMap::new()),
            Shape::Map(_) => Self::Map(BTreeMap::new()),
            Shape::Object(_) | Shape::Opaque => Self::Absent,
        }
    }

    /// The value that the shim makes of this part of a flatmap.
    pub fn to_value(&self, field: Field) -> Value {
        match (self, field.shape) {
            (_, Shape::Object(block)) => self.to_object(block, Self::to_value),
            (Self::Unknown(source), _) => Value::unknown(field.ty()).with_origin(source.origin()),
            _ if self.exists() => self.to_known(field, Self::to_value),
            _ => field.null(),
        }
    }

    /// The value that a provider's own code gets: never null or unknown.
    pub fn to_argument(&self, field: Field) -> Value {
        match field.shape {
            Shape::Object(block) => self.to_object(block, Self::to_argument),
            _ => self.to_known(field, Self::to_argument),
        }
    }

    fn to_object(&self, block: &Block, convert: fn(&Self, Field) -> Value) -> Value {
        let entries = fields(block).enumerate();
        Value::object(
            entries.map(|(index, field)| (field.member.name().clone(), convert(self.field(index), field))),
        )
    }

    fn to_known(&self, field: Field, convert: fn(&Self, Field) -> Value) -> Value {
        match field.shape {
            Shape::Primitive(ty) => parse_text(self.text(ty), ty),
            Shape::List(_) | Shape::Set(_) => Value::sequence(
                field.ty(),
                self.elements().map(|node| convert(node, field.element())).collect(),
            ),
            Shape::Map(ty) => {
                Value::map(ty.clone(), self.entries().iter().map(|(k, v)| (k.clone(), parse_text(v, ty))))
            }
            Shape::Object(_) | Shape::Opaque => field.null(),
        }
    }

    pub fn exists(&self) -> bool {
        !matches!(self, Self::Absent)
    }

    fn is_empty_collection(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Map(_)) && self.count() == 0
    }

    pub fn unknown(&self) -> Option<&Value> {
        match self {
            Self::Unknown(source) => Some(source),
            _ => None,
        }
    }

    /// A primitive of the type `ty`. An unknown number or boolean reads as zero.
    pub fn text(&self, ty: &Type) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Unknown(value) if *ty == Type::String => {
                let source_text = value.as_unknown().map(|unknown| unknown.refinement.source_text.as_str());
                source_text.filter(|text| !text.is_empty()).unwrap_or(UNKNOWN_MARKER)
            }
            _ => zero_text(ty),
        }
    }

    pub fn count(&self) -> usize {
        self.list().len() + self.set().len() + self.entries().len()
    }

    /// Of a list, or of a set in the text order of its keys.
    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.list().iter().chain(self.set().values())
    }

    pub fn list(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    pub fn set(&self) -> &BTreeMap<EcoString, Self> {
        match self {
            Self::Set(set) => set,
            _ => const { &BTreeMap::new() },
        }
    }

    pub fn entries(&self) -> &BTreeMap<EcoString, EcoString> {
        match self {
            Self::Map(entries) => entries,
            _ => const { &BTreeMap::new() },
        }
    }

    pub fn field(&self, index: usize) -> &Self {
        match self {
            Self::Object(nodes) => &nodes[index],
            _ => &Self::Absent,
        }
    }

    pub fn index(&self, index: usize) -> &Self {
        self.list().get(index).unwrap_or(&Self::Absent)
    }

    pub fn keyed(&self, key: &str) -> &Self {
        self.set().get(key).unwrap_or(&Self::Absent)
    }
}

fn zero_text(ty: &Type) -> &'static str {
    match ty {
        Type::Bool => "false",
        Type::Number => "0",
        _ => "",
    }
}

fn text_of(field: Field, value: &Value) -> EcoString {
    match value.data() {
        Data::Bool(flag) => eco_format!("{flag}"),
        Data::Number(number) => {
            let whole = number.truncated().filter(|_| field.facts().integer);
            whole.map_or_else(|| eco_format!("{number}"), |whole| eco_format!("{whole}"))
        }
        _ => value.as_string().cloned().unwrap_or_default(),
    }
}

pub(super) fn parse_text(text: &str, ty: &Type) -> Value {
    match ty {
        Type::Bool => Value::bool(text == "true"),
        Type::Number => Number::parse(text).map_or_else(|_| Value::number(0), Value::number),
        _ => Value::string(text),
    }
}
