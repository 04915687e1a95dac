//! Functions that build lists and tuples.

use planscope_value::{Data, Marks, Number, Type, Value, convert, unify};

use super::sets::Members;
use super::strings::list_of_texts;
use super::{Any, Blame, Call, Failure, Function, List, Num, Outcome, Text, blame, fail, function};
use crate::conditional::settled_length;
use crate::limits::allow_elements;

/// Terraform's own limit.
const MAX_RANGE_LENGTH: usize = 1024;

pub(super) const FUNCTIONS: &[Function] = &[
    function(
        "concat",
        &[Any.named("seqs").with_marks().repeated()],
        Any,
        "Joins lists end to end.",
        |call| {
            allow_elements(call.arguments.iter().map(Value::element_count).sum())?;
            let mut items = vec![];
            for (index, list) in call.arguments.iter().enumerate() {
                items.extend_from_slice(convert(list, &call.ty).blaming(index)?.items());
            }
            Ok(Value::sequence(call.ty.clone(), items).marked(call.marks()))
        },
    )
    .typed(concatenated_type),
    function(
        "flatten",
        &[Any.named("list").with_marks()],
        Any,
        "Replaces nested lists with their elements.",
        |call| {
            if call.is_wholly_known() && call.value(0).as_items().is_none() {
                return fail("a list, set or tuple is required");
            }
            let (mut leaves, mut marks) = (vec![], Marks::empty());
            let obstacle = flatten(call.value(0), &mut leaves, &mut marks);
            Ok(obstacle
                .map_or_else(|| Value::tuple(leaves), |unknown| call.unknown().with_origin(unknown.origin()))
                .marked(marks))
        },
    ),
    function(
        "reverse",
        &[Any.named("list").with_marks()],
        Any,
        "The elements in the opposite order.",
        |call| {
            Ok(Value::sequence(call.ty.clone(), call.items(0).iter().rev().cloned().collect())
                .marked(call.marks()))
        },
    )
    .typed(|call| match call.value(0).ty() {
        Type::Tuple(items) => Ok(Type::tuple(items.iter().rev().cloned())),
        Type::List(element) | Type::Set(element) => Ok(Type::List(element)),
        _ => blame(0, "a list, set or tuple is required"),
    }),
    function(
        "slice",
        &[Any.named("list").with_marks(), Num.named("start_index"), Num.named("end_index")],
        Any,
        "The elements from the start index up to, but not including, the end index.",
        |call| {
            let items = &call.items(0)[slice_range(call)?.unwrap_or_default()];
            Ok(Value::sequence(call.ty.clone(), items.to_vec()).marked(call.marks()))
        },
    )
    .typed(|call| match call.value(0).ty() {
        list @ Type::List(_) => slice_range(call).and(Ok(list)),
        Type::Tuple(items) => {
            Ok(slice_range(call)?.map_or(Type::Dynamic, |range| Type::tuple(items[range].to_vec())))
        }
        _ => blame(0, "a list or tuple is required; a set has no positions until tolist() gives it some"),
    }),
    function(
        "chunklist",
        &[List(&Any).named("list").with_marks(), Num.named("size").with_marks()],
        List(&List(&Any)),
        "Cuts a list into lists of a given size.",
        |call| {
            let size = usize::try_from(call.integer(1)?).or(Err("the size can't be negative"))?;
            let ty = call.value(0).ty();
            let chunks = call.items(0).chunks(if size == 0 { usize::MAX } else { size });
            Ok(Value::list(ty.clone(), chunks.map(|chunk| Value::sequence(ty.clone(), chunk.to_vec())))
                .marked(call.marks()))
        },
    )
    .typed(|call| Ok(Type::list(call.value(0).ty()))),
    function(
        "compact",
        &[List(&Text).named("list")],
        List(&Text),
        "Drops empty strings and nulls.",
        |call| {
            let kept = call.items(0).iter().filter(|item| item.as_str().is_some_and(|text| !text.is_empty()));
            Ok(if call.is_wholly_known() { Value::list(Type::String, kept.cloned()) } else { call.unknown() })
        },
    ),
    function(
        "distinct",
        &[List(&Any).named("list")],
        List(&Any),
        "Keeps only the first of equal elements.",
        |call| {
            let mut seen = Members::default();
            let kept = call.items(0).iter().filter(|item| seen.insert(item));
            Ok(if call.is_wholly_known() {
                call.value(0).with_items(kept.cloned().collect())
            } else {
                call.unknown()
            })
        },
    )
    .typed(|call| Ok(call.value(0).ty())),
    function(
        "sort",
        &[List(&Text).named("list").or_unknown()],
        List(&Text),
        "Sorts strings by their bytes.",
        |call| {
            if !call.is_wholly_known() {
                let lengths = settled_length(call.value(0));
                return Ok(call.unknown().refined(|known| (known.min_length, known.max_length) = lengths));
            }
            let mut texts = call
                .items(0)
                .iter()
                .map(Value::as_str)
                .collect::<Option<Vec<_>>>()
                .ok_or("an element is null")?;
            texts.sort_unstable();
            Ok(list_of_texts(texts))
        },
    ),
    function(
        "range",
        &[Num.named("params").repeated()],
        List(&Num),
        "Counts up to a limit: range(limit), range(start, limit) or range(start, limit, step).",
        range,
    ),
    function(
        "matchkeys",
        &[List(&Any).named("values"), List(&Any).named("keys"), List(&Any).named("searchset")],
        List(&Any),
        "The values whose key, at the same position, is in the search set.",
        match_keys,
    )
    .typed(|call| key_type(call).and(Ok(call.value(0).ty()))),
];

fn concatenated_type(call: &mut Call) -> Result<Type, Failure> {
    if call.arguments.is_empty() {
        return fail("it needs at least one list");
    }
    let types: Vec<_> = call.arguments.iter().map(Value::ty).collect();
    if types.iter().all(|ty| matches!(ty, Type::List(_)))
        && let Some(list) = unify(&types)
    {
        return Ok(list);
    }
    let is_known = call.arguments.iter().all(Value::is_known);
    let mut items = vec![];
    for (index, (ty, argument)) in types.iter().zip(call.arguments).enumerate() {
        match ty {
            Type::List(_) | Type::Tuple(_) if is_known => {}
            Type::Tuple(types) => items.extend_from_slice(types),
            Type::List(element) if argument.is_known() => {
                items.extend(vec![(**element).clone(); argument.element_count()]);
            }
            Type::List(_) => return Ok(Type::Dynamic),
            _ => return blame(index, format!("a list or tuple is required, not {}", ty.friendly_name())),
        }
    }
    Ok(if is_known { Type::Dynamic } else { Type::tuple(items) })
}

/// Returns the first unknown that leaves the number of leaves open.
fn flatten<'a>(sequence: &'a Value, leaves: &mut Vec<Value>, marks: &mut Marks) -> Option<&'a Value> {
    *marks |= sequence.marks();
    if !sequence.is_known() || settled_length(sequence).1.is_none() {
        return Some(sequence);
    }
    let mut obstacle = None;
    for item in sequence.values() {
        let is_open = match item.data() {
            Data::Unknown(unknown) if unknown.ty == Type::Dynamic => item.marks().is_empty(),
            Data::Unknown(unknown) => matches!(unknown.ty, Type::List(_) | Type::Set(_) | Type::Tuple(_)),
            _ => item.as_items().is_some(),
        };
        if is_open {
            obstacle = obstacle.or(flatten(item, leaves, marks));
        } else {
            leaves.push(item.clone());
        }
    }
    obstacle
}

/// `None` while an index is unknown.
fn slice_range(call: &Call) -> Result<Option<std::ops::Range<usize>>, Failure> {
    let (least, most) = call.value(0).length_range();
    let position = |index: usize| {
        if !call.value(index).is_known() {
            return Ok(None);
        }
        match usize::try_from(call.integer(index).blaming(index)?) {
            Ok(position) if position > least && most == Some(least) => {
                blame(index, "it is past the end of the list")
            }
            Ok(position) => Ok(Some(position)),
            Err(_) => blame(index, "it can't be negative"),
        }
    };
    match position(1)?.zip(position(2)?) {
        Some((start, end)) if start > end => blame(1, "it is after the end index"),
        range => Ok(range.map(|(start, end)| start..end)),
    }
}

fn range(call: &mut Call) -> Outcome {
    let zero = Number::from_f64(0.0)?;
    let (start, end) = match call.arguments.len() {
        1 => (zero.clone(), call.number(0)),
        2 | 3 => (call.number(0), call.number(1)),
        _ => return fail("it takes one, two or three numbers"),
    };
    let step = if call.arguments.len() == 3 {
        call.number(2)
    } else {
        Number::from(if end < start { -1 } else { 1 })
    };
    let is_before = |a: &Number, b: &Number| if step < zero { a > b } else { a < b };
    if is_before(&end, &start) {
        return blame(1, "the step leads away from this limit");
    }
    let (mut numbers, mut next) = (vec![], start);
    while is_before(&next, &end) && next != end {
        if numbers.len() == MAX_RANGE_LENGTH {
            return fail(format!("a range can have at most {MAX_RANGE_LENGTH} numbers"));
        }
        numbers.push(Value::number(next.clone()));
        next = next.plus(&step)?;
    }
    Ok(Value::list(Type::Number, numbers))
}

fn key_type(call: &Call) -> Result<Type, Failure> {
    Ok(unify(&[call.value(1).ty(), call.value(2).ty()])
        .ok_or("the keys and the search set need a common type")?)
}

fn match_keys(call: &mut Call) -> Outcome {
    if call.items(0).len() != call.items(1).len() {
        return fail("there must be as many keys as values");
    }
    let ty = key_type(call)?;
    let (keys, wanted) = (convert(call.value(1), &ty)?, convert(call.value(2), &ty)?);
    if !wanted.items().is_empty() && (!call.value(0).is_wholly_known() || !keys.is_wholly_known()) {
        return Ok(call.unknown());
    }
    let first_unknown =
        wanted.items().iter().position(|item| !item.is_wholly_known()).unwrap_or(wanted.items().len());
    let (known, doubtful) = wanted.items().split_at(first_unknown);
    let known: Members = known.iter().collect();
    let mut matched = vec![];
    for (key, value) in keys.items().iter().zip(call.items(0)) {
        let answers = known
            .contains(key)
            .then_some(Some(true))
            .into_iter()
            .chain(doubtful.iter().map(|item| key.equals(item)));
        match answers.into_iter().find(|answer| *answer != Some(false)) {
            Some(Some(_)) => matched.push(value.clone()),
            // Terraform answers with an empty list here, where an unknown would be right.
            Some(None) => return Ok(Value::empty(call.ty.clone())),
            None => {}
        }
    }
    Ok(Value::sequence(call.ty.clone(), matched))
}
