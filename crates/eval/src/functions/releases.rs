//! Where a function of another release departs from today's Terraform.

use std::collections::BTreeMap;

use planscope_scenario::Behaviour;
use planscope_syntax::{Expr, ExprKind};
use planscope_value::{Data, EcoString, Type, Value, convert, unify};

use super::conversion::attempt;
use super::encoding::decode_base64;
use super::strings::{ONE, text};
use super::{Blame, Call, Function, Outcome, Text, blame, fail, function};
use crate::limits::MAX_TEXT_BYTES;

/// With `cidrcontains`, those that only `OpenTofu` has.
pub(super) const FUNCTIONS: &[Function] = &[
    function("base64gunzip", ONE, Text, "Decodes Base64, then decompresses it with gzip.", |call| {
        let bytes = gunzip(&decode_base64(call.text(0))?).ok_or("this is not compressed with gzip")?;
        text(String::from_utf8_lossy(&bytes))
    }),
    function("urldecode", ONE, Text, "Undoes `urlencode`.", |call| {
        let spaced = call.text(0).replace('+', " ");
        let mut pieces = spaced.split('%');
        let mut bytes = Vec::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            let escape = piece.split_at_checked(2).filter(|(digits, _)| !digits.starts_with('+'));
            let (digits, rest) = escape.ok_or("a % needs two hexadecimal digits")?;
            bytes.push(u8::from_str_radix(digits, 16).or(Err("a % needs two hexadecimal digits"))?);
            bytes.extend(rest.bytes());
        }
        text(String::from_utf8_lossy(&bytes))
    }),
];

/// The header is ten bytes, and then the optional parts that its flags announce.
fn gunzip(bytes: &[u8]) -> Option<Vec<u8>> {
    let [0x1f, 0x8b, 8, flags, _, _, _, _, _, _, ref rest @ ..] = *bytes else { return None };
    let (mut rest, has) = (rest, |flag: u8| flags & flag != 0);
    if has(4) {
        rest = rest.get(2 + usize::from(u16::from_le_bytes(*rest.first_chunk()?))..)?;
    }
    for _ in [8, 16].into_iter().filter(|name_or_comment| has(*name_or_comment)) {
        rest = &rest[rest.iter().position(|byte| *byte == 0)? + 1..];
    }
    let deflated = rest.get(if has(2) { 2 } else { 0 }..)?;
    miniz_oxide::inflate::decompress_to_vec_with_limit(deflated, MAX_TEXT_BYTES).ok()
}

/// The outcome of a call, if the release gives another than the function's body would. A behaviour is asked
/// about last, so that only the calls that it bears on count as depending on it.
pub(crate) fn departure(function: &Function, call: &mut Call) -> Option<Outcome> {
    let lacks = |behaviour| !call.evaluator.has(behaviour);
    Some(match (function.name, call.arguments) {
        ("list", [_, ..]) if !lacks(Behaviour::ListAndMapFunctions) => list(call),
        ("map", [_, ..]) if !lacks(Behaviour::ListAndMapFunctions) => map(call),
        ("try" | "can", _) if lacks(Behaviour::TryLooksPastUnknowns) => return unknown_by_reference(call),
        ("element", [list, _])
            if call.integer(1).is_ok_and(i64::is_negative)
                && lacks(match list.data() {
                    Data::Tuple(_) => Behaviour::NegativeIndexesInTuples,
                    _ => Behaviour::NegativeIndexesInLists,
                }) =>
        {
            fail("the index can't be negative")
        }
        ("nonsensitive", [value])
            if value.is_known() && !value.is_sensitive() && lacks(Behaviour::NonsensitiveTakesAnyValue) =>
        {
            blame(0, "it is not sensitive, which this version refuses")
        }
        ("issensitive", [value]) if !value.is_known() && lacks(Behaviour::IssensitiveWaitsForUnknowns) => {
            Ok(value.is_sensitive().into())
        }
        ("merge", maps)
            if let Some(index) = maps.iter().position(Value::is_null)
                && lacks(Behaviour::MergeSkipsNull) =>
        {
            blame(index, "it can't be null")
        }
        ("sum", [numbers])
            if numbers.items().iter().any(|item| item.as_str().is_some())
                && lacks(Behaviour::SumConvertsStrings) =>
        {
            blame(0, "it holds a string")
        }
        ("substr", [string, offset, _])
            if call.integer(2).is_ok_and(|length| length == 0) && lacks(Behaviour::SubstrOfNoLength) =>
        {
            let arguments = &[string.clone(), offset.clone(), Value::number(-1)];
            let Call { exprs, span, is_secret, .. } = *call;
            let evaluator = &mut *call.evaluator;
            (function.body)(&mut Call { arguments, exprs, span, ty: Type::String, is_secret, evaluator })
        }
        _ => return None,
    })
}

/// An argument that so much as refers to something partly unknown was not tried at all.
fn unknown_by_reference(call: &mut Call) -> Option<Outcome> {
    for (index, expr) in call.exprs.iter().enumerate() {
        for traversal in expr.traversals() {
            let reference = Expr::new(ExprKind::Variable(traversal.clone()), traversal.span);
            if let Some(value) = attempt(call, &reference).ok().filter(|value| !value.is_wholly_known()) {
                let is_reached = call.exprs[..index].iter().all(|earlier| attempt(call, earlier).is_err());
                return is_reached.then(|| Ok(call.unknown().with_origin(value.origin())));
            }
        }
    }
    None
}

fn common_type<'a>(values: impl Iterator<Item = &'a Value>) -> Result<Type, &'static str> {
    unify(&values.map(Value::ty).collect::<Vec<_>>()).ok_or("all the values must be of one type")
}

fn list(call: &Call) -> Outcome {
    let ty = common_type(call.arguments.iter())?;
    Ok(convert(&Value::tuple(call.arguments.to_vec()), &Type::list(ty))?)
}

fn map(call: &Call) -> Outcome {
    let (pairs, []) = call.arguments.as_chunks::<2>() else { return fail("each key needs a value") };
    let ty = Type::map(common_type(pairs.iter().map(|[_, value]| value))?);
    let mut entries = BTreeMap::<EcoString, _>::new();
    for (index, [key, value]) in pairs.iter().enumerate() {
        let key = convert(key, &Type::String).blaming(index * 2)?;
        let Some(key) = key.as_str() else {
            return if key.is_null() { fail("a key is null") } else { Ok(Value::unknown(ty)) };
        };
        if entries.insert(key.into(), value.clone()).is_some() {
            return fail(format!("the key {} is given twice", call.quote(key)));
        }
    }
    Ok(convert(&Value::object(entries), &ty)?)
}
