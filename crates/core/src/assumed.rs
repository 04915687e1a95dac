//! Values that real Terraform would know and Planscope can't, such as the outputs of a module that
//! is not among the files. They are unknown in a first plan, invented in the apply, and after
//! that taken to be unchanged.

use std::rc::Rc;

use planscope_syntax::Span;
use planscope_value::{Data, Origin, Path, Type, Value};

/// Ends the subject of such an unknown's origin, where users read it too.
const LABEL: &str = " (not known to Planscope)";

pub fn origin(subject: impl std::fmt::Display, span: Span) -> Rc<Origin> {
    Rc::new(Origin {
        subject: format!("{subject}{LABEL}").into(),
        path: Path::default(),
        span: Some(span),
        cause: None,
    })
}

pub fn unknown(subject: impl std::fmt::Display, span: Span) -> Value {
    Value::dynamic().with_new_origin(origin(subject, span))
}

/// What the first such unknown inside the value stands for.
pub fn subject(value: &Value) -> Option<String> {
    match value.as_unknown() {
        Some(unknown) => unknown.origin.as_ref()?.root().subject.strip_suffix(LABEL).map(str::to_owned),
        None if value.is_wholly_known() => None,
        None => value.values().find_map(subject),
    }
}

/// The value with what `prior` has in the place of each such unknown.
pub fn unchanged_from(prior: &Value, value: &Value) -> Value {
    match value.data() {
        _ if prior.is_null() || subject(value).is_none() => value.clone(),
        Data::Unknown(_) | Data::Set(_) => prior.clone().marked(value.marks()),
        _ => value.map_children(&mut |step, child| match prior.child(&step) {
            Some(prior) if child.is_known() || subject(child).is_none() => unchanged_from(prior, child),
            Some(prior) => prior.clone().marked(child.marks()),
            None => child.clone(),
        }),
    }
}

/// The value with something of the right type in the place of each unknown.
pub fn invented(value: &Value) -> Value {
    let Some(unknown) = value.as_unknown() else {
        return if value.is_wholly_known() {
            value.clone()
        } else {
            value.map_children(&mut |_, child| invented(child))
        };
    };
    let text = || Value::string(format!("{}(invented)", unknown.refinement.prefix));
    let made_up = match &unknown.ty {
        Type::Dynamic | Type::String => text(),
        Type::Bool => Value::bool(false),
        Type::Number => {
            Value::number(unknown.refinement.lower.as_ref().map_or(0.into(), |bound| bound.number.clone()))
        }
        Type::Tuple(items) => Value::tuple(items.iter().map(|ty| invented(&Value::unknown(ty.clone())))),
        Type::Object(attributes) => Value::object(
            attributes.iter().map(|(name, ty)| (name.clone(), invented(&Value::unknown(ty.clone())))),
        ),
        collection => Value::empty(collection.clone()),
    };
    made_up.marked(value.marks())
}
