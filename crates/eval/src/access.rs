//! Attributes, indexes and splats.

use planscope_scenario::Span;
use planscope_syntax::{Accessor, Expr, Step, StepKind, did_you_mean};
use planscope_value::{Data, Marks, Number, Type, Value, convert};

use crate::Evaluator;

impl Evaluator<'_> {
    pub(crate) fn access(&mut self, base: &Expr, accessors: &[Accessor]) -> Value {
        let start = self.errors.len();
        let value = self.value(base);
        self.follow(value, accessors, base.span, start)
    }

    /// `source` covers `value`, whose errors begin at `start`.
    fn follow(&mut self, mut value: Value, accessors: &[Accessor], mut source: Span, start: usize) -> Value {
        for accessor in accessors {
            value = match accessor {
                Accessor::Step(step) => self.step(&value, step),
                Accessor::Index { key, span } => {
                    let key = self.value(key);
                    self.index(&value, &key, *span)
                }
                Accessor::Splat { .. } if self.failed_since(start) => Value::dynamic(),
                Accessor::Splat { each, span } => self.splat(&value, each, source, *span),
            };
            source = source.to(accessor_span(accessor));
        }
        value
    }

    pub(crate) fn step(&mut self, value: &Value, step: &Step) -> Value {
        match &step.kind {
            StepKind::Attribute(name) => self.attribute(value, name, step.span),
            StepKind::Index(key) => self.index(value, key, step.span),
        }
    }

    fn attribute(&mut self, value: &Value, name: &str, span: Span) -> Value {
        if let Some(found) = value.get(name) {
            return found.clone().marked(value.marks());
        }
        if value.is_null() {
            let detail = format!("The value before .{name} is null, so it has no attributes.");
            return self.fail("Attempt to get attribute from null value", detail, span);
        }
        let ty = value.ty();
        let detail = match &ty {
            Type::Dynamic => return unknown_part(value, Type::Dynamic),
            Type::Map(element) if !value.is_known() => return unknown_part(value, (**element).clone()),
            Type::Map(_) => {
                let detail = format!("This map has no key {name:?}.{}", self.suggest_key(value, name));
                return self.fail("Missing map element", detail, span);
            }
            Type::Object(attributes) => match attributes.get(name) {
                Some(ty) => return unknown_part(value, ty.clone()),
                None => format!("This object has no attribute {name:?}.{}", self.suggest_key(value, name)),
            },
            Type::List(_) | Type::Tuple(_) => format!(
                "This is a {}. Pick one element, as in [0].{name}, or take all with [*].{name}.",
                ty.friendly_name()
            ),
            Type::Set(_) => {
                format!("This is a set. To read {name:?} from all its elements, write [*].{name}.")
            }
            _ => format!("This is a {ty}, which has no attributes."),
        };
        self.fail("Unsupported attribute", detail, span)
    }

    fn suggest_key(&self, container: &Value, name: &str) -> String {
        match container.ty() {
            _ if self.is_trying || self.is_secret || !container.marks().is_empty() => String::new(),
            Type::Object(attributes) => did_you_mean(name, attributes.iter().map(|(name, _)| name.as_str())),
            _ => did_you_mean(name, container.entries().iter().map(|(name, _)| name.as_str())),
        }
    }

    fn index(&mut self, collection: &Value, key: &Value, span: Span) -> Value {
        if collection.is_null() {
            return self.fail(
                "Attempt to index null value",
                "This value is null, so it has no elements.",
                span,
            );
        }
        let ty = collection.ty();
        let found = match &ty {
            _ if key.is_null() => Err("The index is null.".to_owned()),
            _ if ty == Type::Dynamic || key.ty() == Type::Dynamic => {
                Ok(unknown_part(collection, Type::Dynamic).with_origin(key.origin()))
            }
            Type::List(_) | Type::Tuple(_) => {
                index_key(key, &Type::Number).and_then(|key| by_position(collection, &key, self.is_secret))
            }
            Type::Map(_) | Type::Object(_) => {
                index_key(key, &Type::String).and_then(|key| self.by_name(collection, &key))
            }
            Type::Set(_) => {
                Err("A set has no positions or keys. Loop over it, or convert it with tolist().".into())
            }
            _ => Err(format!("This is a {ty}, which has no elements.")),
        };
        found.unwrap_or_else(|detail| self.fail("Invalid index", detail, span))
    }

    fn by_name(&self, collection: &Value, key: &Value) -> Result<Value, String> {
        let ty = collection.ty();
        let Some(name) = key.as_str() else { return Ok(unknown_element(collection, key)) };
        // Terraform keeps the marks of a map's key, but not those of an object's.
        let key_marks = if ty.is_collection() { key.marks() } else { Marks::empty() };
        match (collection.get(name), ty.attribute(name)) {
            (Some(found), _) => Ok(found.clone().marked(collection.marks() | key_marks)),
            (None, Some(attribute)) => Ok(unknown_part(collection, attribute.clone())),
            _ if ty.is_collection() && !collection.is_known() => Ok(unknown_element(collection, key)),
            _ if self.is_secret || !key.marks().is_empty() => {
                Err("There is no element with this key.".into())
            }
            _ => Err(format!(
                "There is no element with the key {name:?}.{}",
                self.suggest_key(collection, name)
            )),
        }
    }

    fn splat(&mut self, source: &Value, each: &[Accessor], source_span: Span, marker: Span) -> Value {
        let ty = source.ty();
        let is_sequence = matches!(ty, Type::List(_) | Type::Set(_) | Type::Tuple(_));
        let start = self.errors.len();
        let result = match source.data() {
            Data::Null(_) if is_sequence => {
                let detail =
                    "A splat turns other nulls into an empty list, but not a null list, set or tuple.";
                return self.fail("Splat of null value", detail, source_span);
            }
            Data::Null(_) => Value::tuple([]),
            _ if ty == Type::Dynamic => Value::dynamic(),
            _ if !is_sequence => {
                let only = self.splat_items(&Value::tuple([source.clone()]), each, marker);
                // An unknown that turns out null would give no element at all.
                if source.is_never_null() { only } else { Value::dynamic() }
            }
            Data::Unknown(_) => {
                let (min_length, max_length) = source.length_range();
                Value::unknown(self.splat_type(&ty, each, marker)).refined(|refinement| {
                    refinement.not_null = true;
                    if ty.is_collection() {
                        (refinement.min_length, refinement.max_length) = (min_length, max_length);
                    }
                })
            }
            _ => self.splat_items(source, each, marker),
        };
        let marks = if result.ty() == Type::Dynamic && self.failed_since(start) {
            Marks::empty()
        } else {
            source.marks()
        };
        result.marked(marks).with_origin(source.as_unknown().and_then(|unknown| unknown.origin.clone()))
    }

    fn splat_items(&mut self, source: &Value, each: &[Accessor], marker: Span) -> Value {
        if let Err(limit) = self.environment.spend(source.element_count() * 2) {
            return self.refuse(limit, marker);
        }
        let (ty, start) = (source.ty(), self.errors.len());
        let items: Vec<_> =
            source.items().iter().map(|item| self.splat_item(item.clone(), each, marker)).collect();
        if self.failed_since(start) {
            let reported = self.errors.len();
            let result = Value::unknown(self.splat_type(&ty, each, marker));
            self.errors.truncate(reported);
            return result;
        }
        if !ty.is_collection() {
            return Value::tuple(items);
        }
        if items.is_empty() {
            return Value::empty(self.splat_type(&ty, each, marker));
        }
        let mut types = items.iter().map(Value::ty).filter(|ty| *ty != Type::Dynamic);
        let element = types.next().unwrap_or(Type::Dynamic);
        if types.any(|ty| ty != element) {
            let detail = "The inner splat gives elements of different types, which make no list. Use a for expression.";
            let span = each.last().map_or(marker, |last| marker.to(accessor_span(last)));
            return self.fail("Invalid nested splat expressions", detail, span);
        }
        Value::list(element, items)
    }

    fn splat_item(&mut self, item: Value, each: &[Accessor], marker: Span) -> Value {
        self.follow(item, each, marker, self.errors.len())
    }

    /// The type of a splat over any sequence of the type `source`.
    fn splat_type(&mut self, source: &Type, each: &[Accessor], marker: Span) -> Type {
        let mut result = |item: &Type| self.splat_item(Value::unknown(item.clone()), each, marker).ty();
        match source {
            Type::Tuple(items) => Type::tuple(items.iter().map(result)),
            _ => Type::list(source.element().map_or(Type::Dynamic, &mut result)),
        }
    }
}

pub(crate) fn accessor_span(accessor: &Accessor) -> Span {
    match accessor {
        Accessor::Step(Step { span, .. }) | Accessor::Index { span, .. } => *span,
        Accessor::Splat { each, span } => each.last().map_or(*span, |last| span.to(accessor_span(last))),
    }
}

fn index_key(key: &Value, ty: &Type) -> Result<Value, String> {
    convert(key, ty).map_err(|error| format!("The index does not suit this collection: {error}."))
}

fn by_position(sequence: &Value, key: &Value, is_secret: bool) -> Result<Value, String> {
    let position = key.as_number().map(Number::to_usize);
    let found = match (sequence.ty(), position) {
        (_, Some(position)) if sequence.is_known() => {
            position.and_then(|at| sequence.items().get(at).cloned())
        }
        (Type::Tuple(items), Some(position)) => {
            position.and_then(|at| Some(unknown_part(sequence, items.get(at)?.clone())))
        }
        _ => return Ok(unknown_element(sequence, key)),
    };
    let marks = sequence.marks() | key.marks();
    found.map(|found| found.marked(marks)).ok_or_else(|| {
        match (position.flatten(), sequence.length_range().0) {
            _ if is_secret || !marks.is_empty() => "There is no element at this index.".to_owned(),
            (None, _) => "An index must be a whole number, from 0 up.".to_owned(),
            (_, 0) => "This collection has no elements.".to_owned(),
            (Some(at), length) => {
                format!("There is no element at index {at}: the last is at {}.", length - 1)
            }
        }
    })
}

fn unknown_element(collection: &Value, key: &Value) -> Value {
    let ty = collection.ty().element().cloned().unwrap_or(Type::Dynamic);
    unknown_part(collection, ty).with_origin(key.origin())
}

fn unknown_part(whole: &Value, ty: Type) -> Value {
    let origin = whole.as_unknown().and_then(|unknown| unknown.origin.clone());
    Value::unknown(ty).marked(whole.marks()).with_origin(origin)
}
