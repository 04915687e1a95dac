//! Types, marks and errors.

use planscope_syntax::{Diagnostic, Expr};
use planscope_value::{Marks, Type, Value, convert, is_convertible};

use super::{
    Any, Blame, Bool, Call, Function, List, Map, Num, Outcome, Parameter, Set, Text, Trait, fail, function,
};
use crate::TypeConstraint;
use crate::functions::definition::Shape;

const ANYTHING: &[Parameter] = &[Any.named("value").or_absent().with_marks()];

pub(super) const FUNCTIONS: &[Function] = &[
    to("tobool", Bool, "Converts a value to a bool."),
    to("tonumber", Num, "Converts a value to a number."),
    to("tostring", Text, "Converts a value to a string."),
    to("tolist", List(&Any), "Converts a set or tuple to a list, whose elements share one type."),
    to("toset", Set(&Any), "Converts a list or tuple to a set, which drops duplicates and order."),
    to("tomap", Map(&Any), "Converts an object to a map, whose elements share one type."),
    function(
        "convert",
        &[Any.named("value").or_null().or_untyped(), Any.named("type").written_as_type()],
        Any,
        "Converts a value to a type, written as in a variable block.",
        convert_to_constraint,
    )
    .typed(|call| Ok(constraint(call).ty.without_optional()))
    .with(Trait::MAY_BE_NULL),
    function("sensitive", ANYTHING, Any, "Marks a value as sensitive, so that plans hide it.", |call| {
        Ok(call.value(0).clone().marked(Marks::SENSITIVE))
    })
    .with(Trait::MAY_BE_NULL),
    function(
        "nonsensitive",
        ANYTHING,
        Any,
        "Removes the sensitive mark of a value, but not those inside it.",
        |call| Ok(call.value(0).clone().unmarked().marked(call.marks() - Marks::SENSITIVE)),
    )
    .with(Trait::MAY_BE_NULL),
    function("issensitive", ANYTHING, Bool, "Whether a value itself is marked as sensitive.", |call| {
        let value = call.value(0);
        Ok(if value.is_known() || value.is_sensitive() {
            value.is_sensitive().into()
        } else {
            call.unknown()
        })
    })
    .with(Trait::MAY_BE_NULL),
    function(
        "ephemeralasnull",
        ANYTHING,
        Any,
        "Replaces the ephemeral parts of a value with null.",
        |call| Ok(ephemeral_as_null(call.value(0))),
    )
    .with(Trait::MAY_BE_NULL),
    function(
        "try",
        &[Any.named("expressions").unevaluated().repeated()],
        Any,
        "The value of the first expression that gives no error.",
        first_that_works,
    )
    .with(Trait::MAY_BE_NULL),
    function(
        "can",
        &[Any.named("expression").unevaluated()],
        Bool,
        "Whether an expression gives no error.",
        |call| {
            Ok(match attempt(call, &call.exprs[0]) {
                Ok(value) if !value.is_wholly_known() => call.unknown().with_origin(value.origin()),
                outcome => outcome.is_ok().into(),
            })
        },
    )
    .with(Trait::MAY_BE_NULL),
    removed("list", |_| fail("it was removed in Terraform 0.15; write tolist([a, b])")),
    removed("map", |_| fail("it was removed in Terraform 0.15; write tomap({ key = value })")),
];

const fn to(name: &'static str, shape: Shape, help: &'static str) -> Function {
    function(name, ANYTHING, shape, help, |call| {
        let value = call.value(0);
        // An unknown loses its refinements here, and a collection the type of its elements.
        if value.is_known() {
            convert(value, &call.ty).blaming(0)
        } else {
            Ok(call.unknown().marked(value.marks()))
        }
    })
    .typed(|call| match call.value(0).ty() {
        from if is_convertible(&from, &call.ty) => Ok(call.ty.clone()),
        _ => convert(call.value(0), &call.ty).map(|converted| converted.ty()).blaming(0),
    })
    .with(Trait::MAY_BE_NULL)
}

const fn removed(name: &'static str, body: fn(&mut Call) -> Outcome) -> Function {
    const VALUES: &[Parameter] = &[Any.named("values").or_absent().repeated()];
    function(name, VALUES, Any, "", body).with(Trait::REMOVED)
}

fn constraint(call: &Call) -> TypeConstraint {
    TypeConstraint::parse(&call.exprs[1], &mut vec![])
}

fn convert_to_constraint(call: &mut Call) -> Outcome {
    let constraint = constraint(call);
    // Unlike a variable's value, this one must fit before its defaults are filled in too.
    let marks = if call.is_secret { Marks::SENSITIVE } else { Marks::empty() };
    let without_defaults = convert(&call.value(0).clone().marked(marks), &constraint.ty).blaming(0)?;
    let converted = constraint.apply(call.value(0)).blaming(0)?;
    if without_defaults.ty().conforms_to(&call.ty) && converted.ty().conforms_to(&call.ty) {
        Ok(converted)
    } else {
        fail("Terraform can't change the element type of a set that holds unknowns while making it a list")
    }
}

fn ephemeral_as_null(value: &Value) -> Value {
    if value.marks().contains(Marks::EPHEMERAL) {
        let blank = if value.is_known() { Value::null(value.ty()) } else { Value::unknown(value.ty()) };
        return blank.marked(value.marks() - Marks::EPHEMERAL);
    }
    if value.deep_marks().contains(Marks::EPHEMERAL) {
        value.map_children(&mut |_, child| ephemeral_as_null(child))
    } else {
        value.clone()
    }
}

/// The value of an expression, or its first error, which is not reported.
pub(super) fn attempt(call: &mut Call, expr: &Expr) -> Result<Value, Diagnostic> {
    let evaluator = &mut *call.evaluator;
    let (start, was_trying) = (evaluator.errors.len(), std::mem::replace(&mut evaluator.is_trying, true));
    let value = evaluator.value(expr);
    evaluator.is_trying = was_trying;
    evaluator.errors.drain(start..).next().map_or(Ok(value), Err)
}

fn first_that_works(call: &mut Call) -> Outcome {
    let mut errors = vec![];
    for expr in call.exprs {
        match attempt(call, expr) {
            Ok(value) if value.is_wholly_known() => return Ok(value),
            // Whatever is unknown might yet cause an error, and then a later argument would win.
            Ok(value) => return Ok(Value::unknown(Type::Dynamic).with_origin(value.origin())),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() {
        return fail("it needs at least one argument");
    }
    let reasons =
        errors.iter().map(|error| format!("\n- {}: {}", error.summary, error.detail.trim_end_matches('.')));
    fail(format!("every argument has an error:{}", reasons.collect::<String>()))
}
