//! Terraform's automatic type conversion.

use crate::{Data, Number, ObjectType, Step, Type, Unknown, Value, ValueError, unify};

/// Converts a value to meet a type constraint. Marks stay where they were.
pub fn convert(value: &Value, target: &Type) -> Result<Value, ValueError> {
    if *target == Type::Dynamic {
        return Ok(value.clone());
    }
    check(&value.ty(), target).and_then(|()| convert_checked(value, target)).map_err(|mut error| {
        // The keys inside a marked value are as secret as the rest of it.
        let is_marked =
            |depth: &usize| value.at(&error.path[..*depth]).is_some_and(|part| !part.marks().is_empty());
        let shown = (0..error.path.len()).find(is_marked).unwrap_or(error.path.len());
        error.path.truncate(shown);
        error
    })
}

/// Whether some values of the type `source` convert to `target`.
pub fn is_convertible(source: &Type, target: &Type) -> bool {
    check(source, target).is_ok()
}

/// Types decide first, so that an empty list of the wrong type is refused too.
fn check(source: &Type, target: &Type) -> Result<(), ValueError> {
    match (source, target) {
        _ if source == target => Ok(()),
        (Type::Dynamic, _)
        | (_, Type::Dynamic)
        | (Type::Bool | Type::Number, Type::String)
        | (Type::String, Type::Bool | Type::Number) => Ok(()),
        (Type::List(from) | Type::Set(from), Type::List(to) | Type::Set(to))
        | (Type::Map(from), Type::Map(to)) => {
            check(from, to).map_err(|error| ValueError::new(format!("its elements do not fit: {error}")))
        }
        (Type::Tuple(items), Type::List(_) | Type::Set(_)) => {
            let to = element_target(source, target)?;
            items
                .iter()
                .enumerate()
                .try_for_each(|(i, from)| check(from, &to).map_err(|e| e.within(Step::Index(i))))
        }
        (Type::Object(attributes), Type::Map(_)) => {
            let to = element_target(source, target)?;
            attributes
                .iter()
                .try_for_each(|(key, from)| check(from, &to).map_err(|e| e.within(Step::Key(key.clone()))))
        }
        (Type::Tuple(from), Type::Tuple(to)) if from.len() == to.len() => (0..to.len())
            .try_for_each(|i| check(&from[i], &to[i]).map_err(|error| error.within(Step::Index(i)))),
        (Type::Tuple(from), Type::Tuple(to)) => {
            Err(ValueError::new(format!("a tuple of {} elements is required, not {}", to.len(), from.len())))
        }
        (Type::Object(from), Type::Object(to)) => {
            require_attributes(to, |name| from.get(name).is_some())?;
            to.iter().filter_map(|(name, to)| Some((name, from.get(name)?, to))).try_for_each(
                |(name, from, to)| {
                    check(from, to).map_err(|error| error.within(Step::Attribute(name.clone())))
                },
            )
        }
        (Type::Map(from), Type::Object(to)) => {
            to.iter().filter(|(name, _)| !to.is_optional(name)).try_for_each(|(name, to)| {
                check(from, to).map_err(|error| error.within(Step::Key(name.clone())))
            })
        }
        _ => Err(ValueError::new(format!(
            "{} required, but have {}",
            target.friendly_name(),
            source.friendly_name()
        ))),
    }
}

fn require_attributes(object: &ObjectType, is_given: impl Fn(&str) -> bool) -> Result<(), ValueError> {
    let missing = object.iter().filter(|(name, _)| !is_given(name) && !object.is_optional(name));
    match &missing.map(|(name, _)| format!("\"{name}\"")).collect::<Vec<_>>()[..] {
        [] => Ok(()),
        [one] => Err(ValueError::new(format!("attribute {one} is required"))),
        [most @ .., last] => {
            Err(ValueError::new(format!("attributes {} and {last} are required", most.join(", "))))
        }
    }
}

/// The type that the parts of `source` must take to become elements of `target`.
fn element_target(source: &Type, target: &Type) -> Result<Type, ValueError> {
    let element = target.element().cloned().unwrap_or(Type::Dynamic);
    if element != Type::Dynamic {
        return Ok(element);
    }
    let parts = source.parts();
    match unify(&parts) {
        None if parts.is_empty() => Ok(Type::Dynamic),
        Some(Type::Dynamic)
            if matches!(source, Type::Tuple(_)) && parts.iter().any(|ty| *ty != Type::Dynamic) =>
        {
            Err(no_common_type())
        }
        common => common.ok_or_else(no_common_type),
    }
}

fn no_common_type() -> ValueError {
    ValueError::new("all elements must have the same type")
}

fn convert_checked(value: &Value, target: &Type) -> Result<Value, ValueError> {
    let source = value.ty();
    if *target == Type::Dynamic || source == *target {
        return Ok(value.clone());
    }
    let converted = match (value.data(), target) {
        (Data::Null(_), _) => Value::null(resolved(&source, &target.without_optional())),
        (Data::Unknown(unknown), _) => convert_unknown(value, unknown, &target.without_optional()),
        (Data::Bool(flag), _) => Value::string(if *flag { "true" } else { "false" }),
        (Data::Number(number), _) => Value::string(number.to_string()),
        (Data::String(text), Type::Bool) => match text.as_str() {
            "true" | "1" => Value::bool(true),
            "false" | "0" => Value::bool(false),
            _ => return Err(ValueError::new("a bool is required: write true or false, in lower case")),
        },
        (Data::String(text), _) => {
            Value::number(Number::parse(text).map_err(|e| ValueError::new(e.to_string()))?)
        }
        (Data::Set(items), Type::List(_)) if items.len() > 1 && !value.is_wholly_known() => {
            // Neither the length nor the order is settled. Terraform keeps the old element type here.
            Value::unknown(Type::List(source.parts().remove(0).into())).with_origin(value.origin())
        }
        (_, Type::Tuple(types)) => {
            let items =
                value.children().zip(types.iter()).map(|((step, item), ty)| convert_child(step, item, ty));
            Value::tuple(items.collect::<Result<Vec<_>, _>>()?)
        }
        (_, Type::Object(object)) => convert_to_object(value, object)?,
        _ => convert_to_collection(value, &source, target)?,
    };
    Ok(converted.marked(value.marks()))
}

fn convert_child(step: Step, child: &Value, target: &Type) -> Result<Value, ValueError> {
    convert_checked(child, target).map_err(|error| error.within(step))
}

fn convert_to_object(value: &Value, object: &ObjectType) -> Result<Value, ValueError> {
    require_attributes(object, |name| value.get(name).is_some())?;
    let attributes = object.iter().map(|(name, ty)| {
        let attribute = match value.get(name) {
            // A map's type was not checked against the optional attributes.
            Some(given) if matches!(value.data(), Data::Map(_)) => convert(given, ty),
            Some(given) => convert_checked(given, ty),
            None => Ok(Value::null(ty.without_optional())),
        };
        Ok((name.clone(), attribute.map_err(|error| error.within(Step::Attribute(name.clone())))?))
    });
    Ok(Value::object(attributes.collect::<Result<Vec<_>, ValueError>>()?))
}

fn convert_to_collection(value: &Value, source: &Type, target: &Type) -> Result<Value, ValueError> {
    let element = element_target(source, target)?;
    let children = value.children().map(|(step, child)| convert_child(step, child, &element));
    let mut children = children.collect::<Result<Vec<_>, _>>()?;

    // With `any` inside the element type, or after a set that kept its own, the elements can still differ.
    let mut element = element.without_optional();
    if children
        .iter()
        .any(|child| element.has_dynamic() || (!child.is_wholly_known() && child.ty() != element))
    {
        let unifies_again = match target {
            Type::List(_) => matches!(source, Type::Tuple(_)),
            Type::Map(_) => element.is_collection() || matches!(element, Type::Object(_)),
            _ => false,
        };
        if unifies_again {
            let common =
                unify(&children.iter().map(Value::ty).collect::<Vec<_>>()).ok_or_else(no_common_type)?;
            children =
                children.iter().map(|child| convert_checked(child, &common)).collect::<Result<_, _>>()?;
        }
        let mut types = children.iter().map(Value::ty).filter(|ty| *ty != Type::Dynamic);
        if let Some(first) = types.next() {
            if types.any(|ty| ty != first) {
                return Err(no_common_type());
            }
            children =
                children.iter().map(|child| convert_checked(child, &first)).collect::<Result<_, _>>()?;
            element = first;
        }
    }
    let ty = if target.element() == Some(&element) { target.clone() } else { target.with_element(element) };
    Ok(match value.as_entries() {
        Some(entries) => {
            Value::mapping(ty, entries.iter().map(|(key, _)| key.clone()).zip(children).collect())
        }
        None => Value::sequence(ty, children),
    })
}

fn convert_unknown(value: &Value, unknown: &Unknown, target: &Type) -> Value {
    let (least, most) = value.length_range();
    let converted = Value::unknown(resolved(&unknown.ty, target)).with_origin(unknown.origin.clone());
    converted.refined(|refinement| {
        refinement.not_null = unknown.refinement.not_null;
        if target.is_collection() {
            refinement.min_length = if matches!(target, Type::Set(_)) { least.min(1) } else { least };
            refinement.max_length = most;
        }
    })
}

/// `target`, with each `any` replaced by what `source` has in that place.
fn resolved(source: &Type, target: &Type) -> Type {
    match (source, target) {
        (_, Type::Dynamic) => source.clone(),
        _ if *source == Type::Dynamic || !target.has_dynamic() => target.clone(),
        (_, Type::List(element) | Type::Set(element) | Type::Map(element)) => {
            target.with_element(resolved(&unify(&source.parts()).unwrap_or(Type::Dynamic), element))
        }
        (_, Type::Object(attributes)) => Type::object(attributes.iter().map(|(name, ty)| {
            (
                name.clone(),
                resolved(source.attribute(name).or(source.element()).unwrap_or(&Type::Dynamic), ty),
            )
        })),
        _ => Type::tuple(source.parts().iter().zip(&target.parts()).map(|(from, to)| resolved(from, to))),
    }
}
