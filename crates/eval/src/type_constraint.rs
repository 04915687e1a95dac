use std::collections::BTreeMap;

use planscope_scenario::Span;
use planscope_syntax::{Diagnostic, Expr, ObjectItem, did_you_mean};
use planscope_value::{Data, EcoString, Step, Type, Value, ValueError, convert, unify};

use crate::evaluate_constant;

/// The `type` of a variable, with the defaults of its optional attributes.
#[derive(Clone, Debug)]
pub struct TypeConstraint {
    pub ty: Type,
    defaults: Defaults,
}

/// Follows the shape of the type as far as there are defaults inside it.
#[derive(Clone, Debug)]
enum Defaults {
    None,
    Collection(Box<Defaults>),
    Tuple(Vec<Defaults>),
    Object(BTreeMap<EcoString, (Option<Value>, Defaults)>),
}

impl From<Type> for TypeConstraint {
    fn from(ty: Type) -> Self {
        Self { ty, defaults: Defaults::None }
    }
}

impl TypeConstraint {
    pub const ANY: Self = Self { ty: Type::Dynamic, defaults: Defaults::None };

    /// Where the expression is wrong, the constraint says `any`.
    pub fn parse(expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Self {
        Self::read(expr, diagnostics).unwrap_or_else(|(detail, span)| {
            diagnostics.push(invalid(detail, span));
            Self::ANY
        })
    }

    /// Fills in defaults, then converts.
    pub fn apply(&self, value: &Value) -> Result<Value, ValueError> {
        convert(&self.defaults.fill(value), &self.ty)
    }

    fn read(expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Result<Self, (String, Span)> {
        let (name, arguments) = match (expr.as_keyword(), expr.as_call()) {
            (Some(keyword), _) => (keyword, None),
            (_, Some((name, arguments))) => (name, Some(arguments)),
            _ => {
                return Err((
                    "A type is a keyword such as string, or a call such as list(string).".into(),
                    expr.span,
                ));
            }
        };
        let usage = |example: &str| (format!("Write this type like {example}."), expr.span);
        match (name.as_str(), arguments.as_deref()) {
            ("any", None) => Ok(Self::ANY),
            ("bool", None) => Ok(Type::Bool.into()),
            ("number", None) => Ok(Type::Number.into()),
            ("string", None) => Ok(Type::String.into()),
            ("any" | "bool" | "number" | "string", _) => {
                Err((format!("The type {name} takes no arguments."), expr.span))
            }
            ("list", Some([element])) => Ok(Self::collection(Type::list, element, diagnostics)),
            ("set", Some([element])) => Ok(Self::collection(Type::set, element, diagnostics)),
            ("map", Some([element])) => Ok(Self::collection(Type::map, element, diagnostics)),
            ("list" | "set" | "map", _) => Err(usage(&format!("{name}(string)"))),
            ("tuple", Some([items])) if let Some(items) = items.as_list() => {
                Ok(Self::tuple(items, diagnostics))
            }
            ("tuple", _) => Err(usage("tuple([string, number])")),
            ("object", Some([items])) if let Some(items) = items.as_map() => {
                Ok(Self::object(items, diagnostics))
            }
            ("object", _) => Err(usage("object({ name = string })")),
            ("optional", Some(_)) => {
                Err(("Only an attribute of an object type can be optional.".into(), expr.span))
            }
            _ => {
                let hint = did_you_mean(
                    &name,
                    ["any", "bool", "number", "string", "list", "set", "map", "tuple", "object"],
                );
                Err((format!("There is no type named {name:?}.{hint}"), expr.span))
            }
        }
    }

    fn collection(of: fn(Type) -> Type, element: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let Self { ty, defaults } = Self::parse(element, diagnostics);
        Self {
            ty: of(ty),
            defaults: if defaults.is_none() { defaults } else { Defaults::Collection(defaults.into()) },
        }
    }

    fn tuple(items: &[Expr], diagnostics: &mut Vec<Diagnostic>) -> Self {
        let items = items.iter().map(|item| Self::parse(item, diagnostics));
        let (types, defaults): (Vec<_>, Vec<_>) = items.map(|item| (item.ty, item.defaults)).unzip();
        let defaults =
            if defaults.iter().all(Defaults::is_none) { Defaults::None } else { Defaults::Tuple(defaults) };
        Self { ty: Type::tuple(types), defaults }
    }

    fn object(items: &[ObjectItem], diagnostics: &mut Vec<Diagnostic>) -> Self {
        let (mut types, mut optional, mut defaults) = (BTreeMap::new(), vec![], BTreeMap::new());
        for ObjectItem { key, value } in items {
            let Some(name) = key.as_keyword().filter(|name| !types.contains_key(name)) else {
                diagnostics
                    .push(invalid("Each attribute needs a name of its own, without quotes.", key.span));
                continue;
            };
            let modifier =
                value.as_call().filter(|(name, _)| name == "optional").map(|(_, arguments)| arguments);
            let (ty, default) = match modifier.as_deref() {
                None => (value, None),
                Some([ty]) => (ty, None),
                Some([ty, default]) => (ty, Some(default)),
                Some(_) => {
                    diagnostics.push(invalid("Write optional(TYPE) or optional(TYPE, DEFAULT).", value.span));
                    continue;
                }
            };
            let attribute = Self::parse(ty, diagnostics);
            let default = default.and_then(|default| attribute.default_value(default, diagnostics));
            if default.is_some() || !attribute.defaults.is_none() {
                defaults.insert(name.clone(), (default, attribute.defaults));
            }
            optional.extend(modifier.map(|_| name.clone()));
            types.insert(name, attribute.ty);
        }
        let defaults = if defaults.is_empty() { Defaults::None } else { Defaults::Object(defaults) };
        Self { ty: Type::object_with_optional(types.into_iter().collect(), optional), defaults }
    }

    fn default_value(&self, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Option<Value> {
        let start = diagnostics.len();
        match convert(&evaluate_constant(expr, diagnostics), &self.ty) {
            _ if diagnostics.len() > start => None,
            Ok(default) => Some(self.defaults.fill(&default)),
            Err(error) => {
                let detail = format!("This default does not fit the attribute's type: {error}.");
                diagnostics.push(
                    Diagnostic::error("Invalid default value for optional attribute", detail).at(expr.span),
                );
                None
            }
        }
    }
}

fn invalid(detail: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error("Invalid type specification", detail).at(span)
}

impl Defaults {
    fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// The value need not have the right shape: conversion judges that afterwards.
    fn fill(&self, value: &Value) -> Value {
        if self.is_none() || (value.as_items().is_none() && value.as_entries().is_none()) {
            return value.clone();
        }
        let filled =
            value.children().enumerate().map(|(index, (step, child))| self.inside(index, &step).fill(child));
        let Some(entries) = value.as_entries() else { return rebuilt(value, None, filled.collect()) };

        let mut entries: BTreeMap<_, _> = entries.iter().map(|(key, _)| key.clone()).zip(filled).collect();
        if let Self::Object(attributes) = self {
            for (name, default) in
                attributes.iter().filter_map(|(name, (default, _))| Some((name, default.as_ref()?)))
            {
                let given = entries.entry(name.clone()).or_insert(Value::NULL);
                if given.is_null() {
                    *given = default.clone();
                } else if !default.is_null() {
                    *given = given.clone().refined_not_null();
                }
            }
        }
        let (keys, values) = entries.into_iter().unzip();
        rebuilt(value, Some(keys), values)
    }

    fn inside(&self, index: usize, step: &Step) -> &Self {
        let found = match (self, step.name()) {
            (Self::Collection(element), _) => Some(&**element),
            (Self::Tuple(items), None) => items.get(index),
            (Self::Object(attributes), Some(name)) => attributes.get(name).map(|(_, inner)| inner),
            _ => None,
        };
        found.unwrap_or(&Self::None)
    }
}

/// A container like `original` with other children. A collection whose elements no longer share a
/// type becomes a tuple or an object.
fn rebuilt(original: &Value, keys: Option<Vec<EcoString>>, children: Vec<Value>) -> Value {
    if children.is_empty() {
        return original.clone();
    }
    let as_collection = || {
        let element = unify(&children.iter().map(Value::ty).collect::<Vec<_>>())?;
        let converted = children.iter().map(|child| convert(child, &element).ok()).collect::<Option<_>>()?;
        Some((original.ty().with_element(element), converted))
    };
    let collection =
        matches!(original.data(), Data::List(_) | Data::Set(_) | Data::Map(_)).then(as_collection);
    let (ty, children) = collection.flatten().unwrap_or((Type::Dynamic, children));
    let container = match keys {
        Some(keys) => Value::mapping(ty, keys.into_iter().zip(children).collect()),
        None => Value::sequence(ty, children),
    };
    container.marked(original.marks())
}
