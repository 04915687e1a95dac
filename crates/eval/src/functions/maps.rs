//! Functions on maps and objects.

use std::collections::BTreeMap;

use planscope_value::{Data, EcoString, Marks, Type, Value, convert};

use super::strings::list_of_texts;
use super::{Any, Call, Failure, Function, List, Map, Outcome, Text, Trait, blame, fail, function};

const MAP_REQUIRED: &str = "a map or object is required";

pub(super) const FUNCTIONS: &[Function] = &[
    function(
        "keys",
        &[Any.named("map").or_unknown().with_marks()],
        Any,
        "The keys of a map, sorted.",
        |call| {
            let map = call.value(0);
            let keys = match map.ty() {
                Type::Object(attributes) => {
                    Value::tuple(attributes.iter().map(|(name, _)| Value::string(name.clone())))
                }
                Type::Map(_) if map.is_known() => {
                    list_of_texts(map.entries().iter().map(|(key, _)| key.as_str()))
                }
                Type::Map(_) => Value::unknown(Type::list(Type::String)),
                _ => return blame(0, MAP_REQUIRED),
            };
            Ok(keys.marked(call.marks()))
        },
    ),
    function(
        "values",
        &[Any.named("map").with_marks()],
        Any,
        "The values of a map, in the order of their keys.",
        |call| {
            Ok(Value::sequence(call.ty.clone(), call.value(0).values().cloned().collect())
                .marked(call.marks()))
        },
    )
    .typed(|call| match call.value(0).ty() {
        Type::Map(element) => Ok(Type::List(element)),
        Type::Object(attributes) => Ok(Type::tuple(attributes.iter().map(|(_, ty)| ty.clone()))),
        _ => fail(MAP_REQUIRED),
    }),
    function(
        "lookup",
        &[
            Any.named("map").or_unknown().with_marks(),
            Text.named("key").or_unknown().with_marks(),
            Any.named("default").or_absent().with_marks().repeated(),
        ],
        Any,
        "The value for a key, or else the default.",
        lookup,
    )
    .typed(looked_up_type)
    .with(Trait::MAY_BE_NULL.union(Trait::CONSTANT_TIME)),
    function(
        "merge",
        &[Any.named("maps").or_null().or_untyped().with_marks().repeated()],
        Any,
        "Combines maps or objects. Where keys clash, the last one wins.",
        merge,
    )
    .typed(merged_type),
    function(
        "zipmap",
        &[List(&Text).named("keys").with_marks(), Any.named("values").with_marks()],
        Any,
        "Makes a map from a list of keys and a list of values.",
        |call| {
            if !call.value(0).is_wholly_known() {
                return Ok(call.unknown().marked(call.marks()));
            }
            let entries = zip_keys(call, call.items(1))?;
            Ok(Value::mapping(call.ty.clone(), entries).marked(call.marks() | call.value(0).deep_marks()))
        },
    )
    .typed(|call| match call.value(1).ty() {
        Type::List(element) => Ok(Type::Map(element)),
        Type::Tuple(items) if call.value(0).is_wholly_known() => Ok(Type::object(zip_keys(call, &items)?)),
        Type::Tuple(_) => Ok(Type::Dynamic),
        _ => fail("the values must be a list or tuple"),
    }),
    function(
        "transpose",
        &[Map(&List(&Text)).named("values")],
        Map(&List(&Text)),
        "Swaps the keys and the values of a map of lists of strings.",
        transpose,
    ),
];

fn looked_up_type(call: &mut Call) -> Result<Type, Failure> {
    let default = match call.arguments {
        [_, _] => None,
        [_, _, default] => Some(default),
        _ => return fail("it takes a map, a key and at most one default"),
    };
    match call.value(0).ty() {
        Type::Object(_) if !call.value(1).is_known() => Ok(Type::Dynamic),
        Type::Object(attributes) => {
            match attributes.get(call.text(1)).cloned().or_else(|| default.map(Value::ty)) {
                Some(ty) => Ok(ty),
                None => blame(
                    0,
                    format!("it has no attribute {}, and no default is given", call.quote(call.text(1))),
                ),
            }
        }
        Type::Map(element) => match default.map(|default| convert(default, &element)) {
            Some(Err(error)) => blame(2, format!("it must suit the map's elements: {error}")),
            _ => Ok((*element).clone()),
        },
        _ => blame(0, MAP_REQUIRED),
    }
}

fn lookup(call: &mut Call) -> Outcome {
    let (map, key) = (call.value(0), call.value(1));
    let found = match (map.get(call.text(1)), call.arguments.get(2)) {
        _ if !map.is_known() || !key.is_known() => call.unknown(),
        (Some(found), _) => found.clone(),
        (_, Some(default)) => convert(default, &call.ty)?,
        _ => {
            return fail(format!("the map has no key {}, and no default is given", call.quote(call.text(1))));
        }
    };
    Ok(found.marked(map.marks() | key.marks()))
}

fn merged_type(call: &mut Call) -> Result<Type, Failure> {
    for argument in call.arguments.iter().filter(|argument| argument.as_entries().is_none()) {
        match argument.ty() {
            // Terraform checks no further.
            Type::Dynamic => return Ok(Type::Dynamic),
            Type::Map(_) | Type::Object(_) => {}
            other => {
                return fail(format!(
                    "every argument must be a map or object, not {}",
                    other.friendly_name()
                ));
            }
        }
    }
    if call.arguments.iter().all(Value::is_known)
        && call.arguments.iter().any(|map| matches!(map.data(), Data::Object(_)))
    {
        return Ok(Type::Dynamic);
    }
    let types: Vec<_> = call.arguments.iter().map(Value::ty).collect();
    if let Some(first) = types.first().filter(|first| types.iter().all(|ty| ty == *first)) {
        return Ok(first.clone());
    }
    let mut attributes = vec![];
    for (argument, ty) in call.arguments.iter().zip(types).filter(|(argument, _)| !argument.is_null()) {
        match ty {
            Type::Object(object) => attributes.extend_from_slice(&object),
            Type::Map(element) if argument.is_known() => {
                attributes
                    .extend(argument.entries().iter().map(|(key, _)| (key.clone(), (*element).clone())));
            }
            _ => return Ok(Type::Dynamic),
        }
    }
    Ok(Type::object(attributes))
}

fn merge(call: &mut Call) -> Outcome {
    let (mut entries, mut marks) = (vec![], Marks::empty());
    for map in call.arguments.iter().filter(|map| !map.is_null()) {
        marks |= map.marks();
        match map.data() {
            Data::Map(more) | Data::Object(more) => entries.extend_from_slice(more),
            // These get past the check only after an untyped null.
            Data::List(items) | Data::Tuple(items) if items.is_empty() => {}
            Data::Set(items) if items.iter().all(|item| item.as_str().is_some()) => {
                entries
                    .extend(items.iter().filter_map(|item| Some((item.as_string()?.clone(), item.clone()))));
            }
            _ => return fail("every argument must be a map or object"),
        }
    }
    if entries.is_empty() && matches!(&call.ty, Type::Object(attributes) if !attributes.is_empty()) {
        return fail("Terraform can't merge objects of one type that are all null; add {} as an argument");
    }
    Ok(Value::mapping(call.ty.clone(), entries).marked(marks))
}

fn zip_keys<T: Clone>(call: &Call, values: &[T]) -> Result<Vec<(EcoString, T)>, Failure> {
    let keys = call.items(0);
    if keys.len() != values.len() {
        return fail(format!("there are {} keys but {} values", keys.len(), values.len()));
    }
    let entries = keys.iter().zip(values).map(|(key, value)| Some((key.as_string()?.clone(), value.clone())));
    Ok(entries.collect::<Option<_>>().ok_or("a key is null")?)
}

fn transpose(call: &mut Call) -> Outcome {
    if !call.is_wholly_known() {
        return Ok(call.unknown());
    }
    let mut keys_by_value = BTreeMap::<EcoString, Vec<Value>>::new();
    for (key, list) in call.value(0).entries() {
        for item in list.as_items().ok_or("one of the lists is null")? {
            let value = item.as_string().ok_or("one of the strings is null")?;
            keys_by_value.entry(value.clone()).or_default().push(Value::string(key.clone()));
        }
    }
    let entries = keys_by_value.into_iter().map(|(value, keys)| (value, Value::list(Type::String, keys)));
    Ok(Value::mapping(call.ty.clone(), entries.collect()))
}
