//! Functions that ask something about a collection, or pick from one.

use planscope_value::{Bound, Number, Type, Value, convert, unify};

use super::strings::count_characters;
use super::{
    Any, Bool, Call, Failure, Function, List, Num, Outcome, Parameter, Trait, blame, fail, function,
};

const FLAGS: &[Parameter] = &[List(&Bool).named("list")];
const CANDIDATES: &[Parameter] = &[Any.named("vals").or_absent().repeated()];
const SEARCH: &[Parameter] = &[Any.named("list"), Any.named("value")];
const AT_MOST_ONE: &str = "a list, set or tuple with at most one element is required";

pub(super) const FUNCTIONS: &[Function] = &[
    function(
        "length",
        &[Any.named("value").or_unknown().or_untyped().with_marks()],
        Num,
        "The number of elements of a collection, or of characters of a string.",
        length,
    )
    .with(Trait::CONSTANT_TIME),
    function("alltrue", FLAGS, Bool, "Whether every element is true.", |call| {
        Ok(match call.items(0).iter().find(|item| item.as_bool() != Some(true)) {
            Some(item) if !item.is_known() => call.unknown(),
            exception => exception.is_none().into(),
        })
    }),
    function("anytrue", FLAGS, Bool, "Whether some element is true.", |call| {
        let found = call.items(0).iter().any(|item| item.as_bool() == Some(true));
        Ok(if found || call.is_wholly_known() { found.into() } else { call.unknown() })
    }),
    function("contains", SEARCH, Bool, "Whether a list or set holds a value.", |call| {
        let mut answer = Value::bool(false);
        for item in call.value(0).as_items().ok_or("a list, set or tuple is required")? {
            match call.value(1).equals(item) {
                Some(true) => return Ok(true.into()),
                Some(false) => {}
                None => answer = call.unknown(),
            }
        }
        Ok(answer)
    }),
    function("index", SEARCH, Num, "The position of the first element that equals a value.", |call| {
        if !matches!(call.value(0).ty(), Type::List(_) | Type::Tuple(_)) {
            return fail("a list or tuple is required");
        }
        let mut answers = call.items(0).iter().map(|item| item.equals(call.value(1))).enumerate();
        let (position, answer) =
            answers.find(|(_, answer)| *answer != Some(false)).ok_or("the value is not in the list")?;
        Ok(if answer.is_some() { Value::number(position) } else { call.unknown() })
    }),
    function(
        "element",
        &[Any.named("list").with_marks(), Num.named("index")],
        Any,
        "The element at an index, which wraps around at both ends.",
        |call| Ok(call.items(0)[wrapped_index(call, call.items(0).len())?].clone().marked(call.marks())),
    )
    .typed(|call| match call.value(0).ty() {
        Type::List(element) => Ok((*element).clone()),
        Type::Tuple(items) if call.value(1).is_known() => {
            Ok(items[wrapped_index(call, items.len())?].clone())
        }
        Type::Tuple(_) => Ok(Type::Dynamic),
        other => fail(format!("a list or tuple is required, not {}", other.friendly_name())),
    })
    .with(Trait::MAY_BE_NULL.union(Trait::CONSTANT_TIME)),
    function(
        "one",
        &[Any.named("list")],
        Any,
        "The only element of a list or set, or null if it is empty.",
        |call| match (call.items(0), call.value(0).length_range()) {
            ([], _) => Ok(Value::null(call.ty.clone())),
            ([only], _) => Ok(only.clone()),
            (_, (1, _)) => Ok(call.unknown()),
            _ => blame(0, AT_MOST_ONE),
        },
    )
    .typed(|call| match call.value(0).ty() {
        Type::List(element) | Type::Set(element) => Ok((*element).clone()),
        Type::Tuple(items) if items.len() < 2 => Ok(items.first().cloned().unwrap_or(Type::Dynamic)),
        _ => blame(0, AT_MOST_ONE),
    })
    .with(Trait::MAY_BE_NULL),
    function(
        "coalesce",
        CANDIDATES,
        Any,
        "The first argument that is neither null nor an empty string.",
        |call| {
            let mut candidates =
                call.arguments.iter().filter_map(|argument| convert(argument, &call.ty).ok());
            let is_blank =
                |value: &Value| value.is_null() || (call.ty == Type::String && value.as_str() == Some(""));
            let found = candidates
                .find(|value| !is_blank(value))
                .ok_or("every argument is null or an empty string")?;
            Ok(if found.is_known() { found } else { call.unknown().with_origin(found.origin()) })
        },
    )
    .typed(|call| {
        Ok(unify(&call.arguments.iter().map(Value::ty).collect::<Vec<_>>())
            .ok_or("the arguments have no common type")?)
    }),
    function("coalescelist", CANDIDATES, Any, "The first list that is not empty.", |call| {
        let found = call.arguments.iter().find(|list| !list.is_known() || list.element_count() > 0);
        let found = found.ok_or("every list is empty or null")?;
        Ok(if found.is_known() { found.clone() } else { call.unknown().with_origin(found.origin()) })
    })
    .typed(|call| {
        let mut known = call.arguments.iter().take_while(|list| list.is_known());
        if call.arguments.is_empty() || !known.all(|list| matches!(list.ty(), Type::List(_) | Type::Tuple(_)))
        {
            return fail("it takes one or more lists or tuples");
        }
        Ok(Type::Dynamic)
    }),
];

fn length(call: &mut Call) -> Outcome {
    let value = call.value(0);
    let (least, most) = match (value.ty(), value.as_unknown()) {
        (Type::Bool | Type::Number, _) => return fail("a string or a collection is required"),
        (Type::Dynamic, _) => return Ok(call.unknown().marked(call.marks())),
        (Type::String, Some(unknown)) => (count_characters(&unknown.refinement.prefix), None),
        (Type::String, None) => return Ok(Value::number(count_characters(call.text(0))).marked(call.marks())),
        _ => value.length_range(),
    };
    if most == Some(least) {
        return Ok(Value::number(least).marked(call.marks()));
    }
    let bound = |number: Number| Bound { number, inclusive: true }.into();
    let most = most.map(Number::from).or_else(|| value.ty().is_collection().then(|| i64::MAX.into()));
    let length = call
        .unknown()
        .refined(|known| (known.lower, known.upper) = (Some(bound(least.into())), most.map(bound)));
    Ok(length.marked(call.marks()))
}

fn wrapped_index(call: &Call, length: usize) -> Result<usize, Failure> {
    let wrapped = call.integer(1)?.checked_rem_euclid(i64::try_from(length).unwrap_or(i64::MAX));
    Ok(wrapped.and_then(|index| index.try_into().ok()).ok_or("the list is empty")?)
}
