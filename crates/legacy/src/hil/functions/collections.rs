//! Functions on lists and maps. Most take only strings as elements, where today's take anything.

use std::collections::BTreeMap;

use planscope_value::{Value, go_quote};
use rustc_hash::FxHashSet;

use super::{Call, Outcome, joined};
use crate::hil::term::{Term, Type};

pub fn chunklist(call: &Call) -> Outcome {
    match usize::try_from(call[1].int()).map_err(|_| "The size argument must be positive")? {
        0 => Ok([call[0].data().clone()].into_iter().collect()),
        size => Ok(call[0].items().chunks(size).map(|chunk| Value::tuple(chunk.to_vec())).collect()),
    }
}

pub fn coalesce(call: &Call) -> Outcome {
    if call.arguments.len() < 2 {
        return Err("must provide at least two arguments".into());
    }
    let filled = call.arguments.iter().find(|term| !term.text().is_empty() || !term.items().is_empty());
    Ok(filled.unwrap_or(&call[0]).clone())
}

pub fn compact(call: &Call) -> Outcome {
    let texts = flat(call[0].items(), "compact() may only be used with flat lists")?;
    Ok(texts.into_iter().filter(|text| !text.is_empty()).map(Value::from).collect())
}

pub fn concat(call: &Call) -> Outcome {
    let items: Vec<_> = call.arguments.iter().flat_map(Term::items).cloned().collect();
    match odd_one(&items) {
        Some(at) => Err(format!("unexpected {} in list of {}", Type::of(&items[at]), Type::of(&items[0]))),
        None => Ok(items.into_iter().collect()),
    }
}

pub fn distinct(call: &Call) -> Outcome {
    let [list] = call.arguments else { return Err("accepts only one argument.".into()) };
    let mut seen = FxHashSet::default();
    let texts = flat(list.items(), "only works for flat lists")?;
    Ok(texts.into_iter().filter(|text| seen.insert(*text)).map(Value::from).collect())
}

pub fn element(call: &Call) -> Outcome {
    let items = call[0].items();
    if items.is_empty() {
        return Err("element() may not be used with an empty list".into());
    }
    let at: usize =
        call[1].text().parse().map_err(|_| format!("invalid number for index, got {}", call[1].text()))?;
    let item = &items[at % items.len()];
    flat(std::slice::from_ref(item), "element() may only be used with flat lists")?;
    Ok(Term::Data(item.clone()))
}

pub fn index(call: &Call) -> Outcome {
    let found = call[0].items().iter().position(|item| item == call[1].data());
    found
        .map(Term::count)
        .ok_or_else(|| format!("Could not find '{}' in '{}'", call[1].text(), super::format::plain(&call[0])))
}

pub fn join(call: &Call) -> Outcome {
    if call.arguments.len() < 2 {
        return Err("not enough arguments to join()".into());
    }
    let lists = call.arguments[1..].iter().map(|list| flat(list.items(), "only works on flat lists"));
    joined(lists.collect::<Result<Vec<_>, _>>()?.into_iter().flatten(), call[0].text())
}

pub fn length(call: &Call) -> Outcome {
    match &call[0] {
        Term::Data(value) => Ok(Term::count(call[0].text().len() + value.element_count())),
        _ => Err("arguments to length() must be a string, list, or map".into()),
    }
}

pub fn list(call: &Call) -> Outcome {
    if let Some(at) = call.arguments.iter().position(|term| !matches!(term, Term::Data(_))) {
        return Err(format!("unexpected type {} for argument {at} in list", call[at].go_type()));
    }
    let items: Vec<_> = call.arguments.iter().map(Term::to_value).collect();
    match odd_one(&items) {
        Some(at) => Err(format!("unexpected type {} for argument {at} in list", call[at].ty().constant())),
        None => Ok(items.into_iter().collect()),
    }
}

pub fn lookup(call: &Call) -> Outcome {
    match (call[0].data().get(call[1].text()), &call.arguments[2..]) {
        (_, [_, _, ..]) => Err("lookup() takes no more than three arguments".into()),
        (Some(found), _) if found.as_str().is_some() => Ok(Term::Data(found.clone())),
        (Some(found), _) => Err(format!(
            "lookup() may only be used with flat maps, this map contains elements of {}",
            Type::of(found)
        )),
        (None, [default]) => Ok(default.clone()),
        (None, []) => Err(format!("lookup failed to find '{}'", call[1].text())),
    }
}

pub fn map(call: &Call) -> Outcome {
    let (pairs, []) = call.arguments.as_chunks::<2>() else {
        return Err(format!("requires an even number of arguments, got {}", call.arguments.len()));
    };
    let (mut entries, mut first) = (BTreeMap::new(), None);
    for (at, [key, value]) in pairs.iter().enumerate() {
        let number = at * 2 + 1;
        let key = key
            .data()
            .as_str()
            .ok_or_else(|| format!("argument {number} represents a key, so it must be a string"))?;
        // Terraform's conversion takes an empty list for an empty map.
        let is_empty = value.data().as_items().is_some_and(<[_]>::is_empty);
        let value =
            if is_empty { Value::object::<&str>([]) } else { crate::config::as_text(&value.to_value()) };
        let (ty, first) = (Type::of(&value), *first.get_or_insert(Type::of(&value)));
        if ty != first {
            return Err(format!("all map values must have the same type, got {first} then {ty}"));
        }
        if entries.insert(key, value).is_some() {
            return Err(format!("argument {number} is a duplicate key: {}", go_quote(key)));
        }
    }
    Ok(Term::Data(Value::object(entries)))
}

pub fn matchkeys(call: &Call) -> Outcome {
    let (values, keys, wanted) = (call[0].items(), call[1].items(), call[2].items());
    if values.len() != keys.len() {
        return Err("length of keys and values should be equal".into());
    }
    match keys.first().map(Type::of).zip(wanted.first().map(Type::of)) {
        Some((key, other)) if key != other => {
            return Err(format!("won't compare items of different types {key} and {other}"));
        }
        Some((key, _)) if key != Type::String => return Err(format!("can't compare items of type {key}")),
        _ => {}
    }
    let wanted: FxHashSet<_> = wanted.iter().map(Value::as_str).collect();
    Ok(values
        .iter()
        .zip(keys)
        .filter(|(_, key)| wanted.contains(&key.as_str()))
        .map(|(value, _)| value.clone())
        .collect())
}

pub fn slice(call: &Call) -> Outcome {
    let from = usize::try_from(call[1].int()).map_err(|_| "from index must be >= 0")?;
    if call[2].int() > Term::count(call[0].items().len()).int() {
        return Err("to index must be <= length of the input list".into());
    }
    let items = usize::try_from(call[2].int()).ok().and_then(|to| call[0].items().get(from..to));
    Ok(items.ok_or("from index must be <= to index")?.iter().cloned().collect())
}

pub fn sort(call: &Call) -> Outcome {
    let mut items = call[0].items().to_vec();
    if let Some(at) = items.iter().position(|item| item.as_str().is_none()) {
        let ty = Type::of(&items[at]).constant();
        return Err(format!("sort() may only be used with lists of strings - {ty} at index {at}"));
    }
    items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    Ok(items.into_iter().collect())
}

pub fn values(call: &Call) -> Outcome {
    match call[0].data().entries().iter().find(|(_, value)| value.as_str().is_none()) {
        Some((key, value)) => Err(format!(
            "values(): {} has element with bad type {}",
            go_quote(key),
            Type::of(value).constant()
        )),
        None => Ok(call[0].data().values().cloned().collect()),
    }
}

pub fn zipmap(call: &Call) -> Outcome {
    let (keys, values) = (call[0].items(), call[1].items());
    if keys.len() != values.len() {
        return Err(format!(
            "count of keys ({}) does not match count of values ({})",
            keys.len(),
            values.len()
        ));
    }
    if let Some(at) = keys.iter().position(|key| key.as_str().is_none()) {
        return Err(format!("keys must be strings. value at position {at} is {}", Type::of(&keys[at])));
    }
    Ok(Term::Data(Value::object(keys.iter().filter_map(Value::as_str).zip(values.iter().cloned()))))
}

fn flat<'a>(items: &'a [Value], refusal: &str) -> Result<Vec<&'a str>, String> {
    let text = |item: &'a Value| {
        item.as_str().ok_or_else(|| format!("{refusal}, this list contains elements of {}", Type::of(item)))
    };
    items.iter().map(text).collect()
}

/// The first element whose type is not that of the first.
fn odd_one(items: &[Value]) -> Option<usize> {
    items.iter().position(|item| Type::of(item) != Type::of(&items[0]))
}
