//! What the uses of a value ask of it, and a value that gives them that.

use std::collections::BTreeMap;

use planscope_provider::schema::{Attribute, Validator};
use planscope_value::{EcoString, Type, Value};

use super::samples::{PLAIN, plain, telling};

/// A list is never made longer than this, whatever index is asked for.
const MAX_LENGTH: usize = 32;

/// Of two uses, the later one here says more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    #[default]
    Any,
    /// Something that can be looped over.
    Collection,
    Set,
    List,
    Map,
}

#[derive(Clone, Default)]
pub struct Shape {
    pub kind: Kind,
    pub primitive: Option<Type>,
    pub sample: Option<Value>,
    /// The attributes of an object, or the keys that a map must have.
    pub fields: BTreeMap<EcoString, Shape>,
    pub element: Option<Box<Shape>>,
    pub length: usize,
    pub is_null: bool,
}

impl Shape {
    pub fn of(ty: &Type) -> Self {
        Self::checked("", ty, &[], &[])
    }

    pub fn exactly(sample: Value) -> Self {
        let shape = Self::of(&sample.ty());
        Self { sample: Some(sample), ..shape }
    }

    pub fn of_attribute(attribute: &Attribute) -> Self {
        let Some(nested) = &attribute.nested else {
            let facts = &attribute.facts;
            return Self::checked(
                &attribute.name,
                &attribute.ty,
                &facts.validators,
                &facts.element_validators,
            );
        };
        let required = nested.block.attributes.iter().filter(|inner| inner.required);
        let object = Self {
            fields: required.map(|inner| (inner.name.clone(), Self::of_attribute(inner))).collect(),
            ..Self::default()
        };
        if attribute.ty.is_collection() { object.inside(kind_of(&attribute.ty)) } else { object }
    }

    fn checked(name: &str, ty: &Type, validators: &[Validator], of_elements: &[Validator]) -> Self {
        match ty {
            Type::Dynamic | Type::Tuple(_) => Self::default(),
            Type::Bool | Type::Number | Type::String => {
                Self { primitive: Some(ty.clone()), sample: telling(name, ty, validators), ..Self::default() }
            }
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                Self::checked(name, element, of_elements, &[]).inside(kind_of(ty))
            }
            Type::Object(object) => {
                let required = object.iter().filter(|(name, _)| !object.is_optional(name));
                Self {
                    fields: required
                        .map(|(name, ty)| (name.clone(), Self::checked(name, ty, &[], &[])))
                        .collect(),
                    ..Self::default()
                }
            }
        }
    }

    /// A collection of such values.
    pub fn inside(self, kind: Kind) -> Self {
        Self { kind, element: Some(Box::new(self)), ..Self::default() }
    }

    /// An object that has such a value under this name.
    pub fn under(self, name: &EcoString) -> Self {
        Self { fields: BTreeMap::from([(name.clone(), self)]), ..Self::default() }
    }

    /// A list or map that has such a value at this key.
    pub fn at(self, key: &Value) -> Self {
        match (key.as_string(), key.as_number().and_then(planscope_value::Number::to_usize)) {
            (Some(key), _) => Self { kind: Kind::Map, ..self.under(key) },
            (_, index) => {
                Self { length: index.unwrap_or_default().min(MAX_LENGTH) + 1, ..self.inside(Kind::List) }
            }
        }
    }

    pub fn element(&self) -> Self {
        self.element.as_deref().cloned().unwrap_or_default()
    }

    pub fn field(&self, name: &str) -> Self {
        self.fields.get(name).cloned().unwrap_or_default().with(self.element())
    }

    pub fn is_empty(&self) -> bool {
        self.kind == Kind::Any && self.primitive.is_none() && self.fields.is_empty()
    }

    /// What suits both. A number or bool also serves as a string, so it wins over one.
    pub fn with(mut self, other: Self) -> Self {
        if other.primitive.is_some()
            && self
                .primitive
                .as_ref()
                .is_none_or(|ty| *ty == Type::String && other.primitive != self.primitive)
        {
            (self.primitive, self.sample) = (other.primitive.clone(), None);
        }
        if self.primitive == other.primitive
            && self.sample.as_ref().is_none_or(|sample| sample.as_str() == Some(PLAIN))
        {
            self.sample = other.sample.or(self.sample);
        }
        for (name, field) in other.fields {
            let ours = self.fields.entry(name).or_default();
            *ours = std::mem::take(ours).with(field);
        }
        if let Some(element) = other.element {
            self.element = Some(Box::new(self.element.take().unwrap_or_default().with(*element)));
        }
        Self {
            kind: self.kind.max(other.kind),
            length: self.length.max(other.length),
            is_null: self.is_null || other.is_null,
            ..self
        }
    }

    /// `name` is a hint at what a text should look like.
    pub fn value(&self, name: &str) -> Value {
        match self.kind {
            _ if self.is_null => Value::null(Self { is_null: false, ..self.clone() }.value(name).ty()),
            // A string has a length too.
            kind if self.fields.is_empty()
                && (kind == Kind::Any || (kind == Kind::Collection && self.primitive.is_some())) =>
            {
                let ty = self.primitive.as_ref().unwrap_or(&Type::String);
                self.sample.clone().or_else(|| telling(name, ty, &[])).unwrap_or_else(|| plain(ty))
            }
            Kind::Map if self.fields.is_empty() => {
                let element = self.element().value(name);
                Value::map(element.ty(), [(PLAIN, element)])
            }
            _ if !self.fields.is_empty() && self.kind != Kind::List => {
                let hint = |key| if self.kind == Kind::Map && self.element.is_some() { name } else { key };
                let entries: Vec<_> = self
                    .fields
                    .keys()
                    .map(|key| (key.clone(), self.field(key).value(hint(key.as_str()))))
                    .collect();
                let ty = entries[0].1.ty();
                let is_map = self.kind == Kind::Map && entries.iter().all(|(_, value)| value.ty() == ty);
                if is_map { Value::map(ty, entries) } else { Value::object(entries) }
            }
            kind => {
                let first = self.element().value(name);
                let numbered = |index: usize| match first.as_str() {
                    Some(PLAIN) if index > 0 => Value::string(format!("{PLAIN}-{}", index + 1)),
                    _ => first.clone(),
                };
                let items = (0..self.length.max(1)).map(numbered);
                if kind == Kind::Set { Value::set(first.ty(), items) } else { Value::list(first.ty(), items) }
            }
        }
    }
}

fn kind_of(ty: &Type) -> Kind {
    match ty {
        Type::Map(_) => Kind::Map,
        Type::Set(_) => Kind::Set,
        _ => Kind::List,
    }
}
