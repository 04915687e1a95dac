use std::hash::{Hash, Hasher};

use planscope_value::{Data, Type, Value, convert, unify};
use rustc_hash::{FxHashMap, FxHasher};

use super::{Any, Blame, Call, Failure, Function, Outcome, Parameter, Set, blame, fail, function};
use crate::conditional::settled_length;
use crate::limits::allow_elements;

const NO_COMMON_TYPE: &str = "the elements of the sets have no common type";
const SETS: &[Parameter] = &[Set(&Any).named("first_set"), Set(&Any).named("other_sets").repeated()];

pub(super) const FUNCTIONS: &[Function] = &[
    function("setunion", SETS, Set(&Any), "The elements that are in any of the sets.", |call| {
        Ok(Value::sequence(call.ty.clone(), operands(call)?.iter().flat_map(Value::items).cloned().collect()))
    })
    .typed(common_set_type),
    function("setintersection", SETS, Set(&Any), "The elements that are in all of the sets.", |call| {
        select(call, true)
    })
    .typed(common_set_type),
    function(
        "setsubtract",
        &[Set(&Any).named("a"), Set(&Any).named("b")],
        Set(&Any),
        "The elements of the first set that are not in the second.",
        |call| select(call, false),
    )
    .typed(common_set_type),
    function(
        "setproduct",
        &[Any.named("sets").or_unknown().with_marks().repeated()],
        Any,
        "Every way to take one element from each set or list.",
        product,
    )
    .typed(product_type),
];

/// Known values of one type, to look up in constant time.
#[derive(Default)]
pub(super) struct Members<'a>(FxHashMap<u64, Vec<&'a Value>>);

impl<'a> Members<'a> {
    pub fn contains(&self, value: &Value) -> bool {
        self.0.get(&fingerprint(value)).is_some_and(|alike| alike.iter().any(|member| member.is_equal(value)))
    }

    /// Whether the value is new.
    pub fn insert(&mut self, value: &'a Value) -> bool {
        let is_new = !value.is_wholly_known() || !self.contains(value);
        if is_new && value.is_wholly_known() {
            self.0.entry(fingerprint(value)).or_default().push(value);
        }
        is_new
    }
}

impl<'a> FromIterator<&'a Value> for Members<'a> {
    fn from_iter<I: IntoIterator<Item = &'a Value>>(values: I) -> Self {
        let mut members = Self::default();
        for value in values {
            members.insert(value);
        }
        members
    }
}

/// The same for equal values.
fn fingerprint(value: &Value) -> u64 {
    let mut hasher = FxHasher::default();
    match value.data() {
        Data::Bool(flag) => flag.hash(&mut hasher),
        Data::String(text) => text.hash(&mut hasher),
        Data::Number(number) => number.to_i64().ok_or_else(|| number.to_general(Some(10))).hash(&mut hasher),
        _ => value.values().for_each(|child| hasher.write_u64(fingerprint(child))),
    }
    value.entries().iter().for_each(|(key, _)| key.hash(&mut hasher));
    hasher.finish()
}

fn common_set_type(call: &mut Call) -> Result<Type, Failure> {
    let blank = Value::empty(Type::set(Type::Dynamic));
    let typed = call.arguments.iter().filter(|set| **set != blank);
    let elements: Vec<_> = typed.filter_map(|set| set.ty().element().cloned()).collect();
    let element = if elements.is_empty() { Some(Type::Dynamic) } else { unify(&elements) };
    Ok(Type::set(element.ok_or(NO_COMMON_TYPE)?))
}

fn operands(call: &Call) -> Result<Vec<Value>, Failure> {
    let sets = call.arguments.iter().enumerate().map(|(index, set)| convert(set, &call.ty).blaming(index));
    let sets = sets.collect::<Result<Vec<_>, _>>()?;
    // An untyped element makes the common type `any`, and then each set keeps its own.
    if sets.windows(2).all(|pair| pair[0].ty() == pair[1].ty()) { Ok(sets) } else { fail(NO_COMMON_TYPE) }
}

/// The elements of the first set that are, or are not, in each of the others.
fn select(call: &Call, wanted: bool) -> Outcome {
    if !call.is_wholly_known() {
        return Ok(call.unknown());
    }
    let sets = operands(call)?;
    let others: Vec<Members> = sets[1..].iter().map(|set| set.items().iter().collect()).collect();
    let kept =
        sets[0].items().iter().filter(|item| others.iter().all(|other| other.contains(item) == wanted));
    Ok(Value::sequence(call.ty.clone(), kept.cloned().collect()))
}

fn factor_types(call: &Call) -> Result<Vec<Type>, Failure> {
    let element = |(index, factor): (usize, &Value)| match factor.ty() {
        Type::List(element) | Type::Set(element) => Ok((*element).clone()),
        Type::Tuple(items) if items.is_empty() => Ok(Type::Dynamic),
        Type::Tuple(items) => unify(&items).ok_or("its elements have no common type").blaming(index),
        _ => blame(index, "a set or list is required"),
    };
    call.arguments.iter().enumerate().map(element).collect()
}

fn product_type(call: &mut Call) -> Result<Type, Failure> {
    if call.arguments.len() < 2 {
        return fail("it needs at least two sets or lists");
    }
    let row = Type::tuple(factor_types(call)?);
    let has_set = call.arguments.iter().any(|factor| matches!(factor.ty(), Type::Set(_)));
    Ok(if has_set { Type::set(row) } else { Type::list(row) })
}

fn product(call: &mut Call) -> Outcome {
    let lengths: Vec<_> = call.arguments.iter().map(|factor| settled_length(factor).1).collect();
    if lengths.contains(&None) || !call.arguments.iter().all(Value::is_known) {
        // Terraform works out a largest length only while the numbers are small.
        let most = lengths
            .iter()
            .try_fold(1, |most, length| Some(most * length.filter(|n| *n <= 1024)?).filter(|n| *n <= 2048));
        let unknown = call
            .unknown()
            .refined(|known| (known.min_length, known.max_length) = (most.unwrap_or(0).min(1), most));
        return Ok(unknown.marked(call.marks()));
    }
    let count = lengths.iter().flatten().fold(1, |count: usize, length| count.saturating_mul(*length));
    allow_elements(count.saturating_mul(lengths.len()))?;
    let mut rows = vec![vec![]; count];
    let mut run = count;
    for (factor, ty) in call.arguments.iter().zip(factor_types(call)?).filter(|_| count > 0) {
        let items = factor.items().iter().map(|item| convert(item, &ty)).collect::<Result<Vec<_>, _>>()?;
        run /= items.len();
        for (index, row) in rows.iter_mut().enumerate() {
            row.push(items[index / run % items.len()].clone());
        }
    }
    let rows: Vec<_> = rows.into_iter().map(Value::tuple).collect();
    if rows.windows(2).any(|pair| pair[0].ty() != pair[1].ty()) {
        return fail("the elements of an argument differ in type");
    }
    Ok(Value::sequence(call.ty.clone(), rows).marked(call.marks()))
}
