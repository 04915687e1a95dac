use num_bigint::BigInt;
use planscope_value::{Number, Type, Value};

use super::{Any, Blame, Call, Failure, Function, Num, Outcome, Parameter, blame, fail, function};

const ONE: &[Parameter] = &[Num.named("num")];
const MANY: &[Parameter] = &[Num.named("numbers").repeated()];
const NO_NUMBERS: &str = "it needs at least one number";

pub(super) const FUNCTIONS: &[Function] = &[
    function("abs", &[Num.named("num").with_marks()], Num, "The number without its sign.", |call| {
        let number = call.number(0);
        Ok(Value::number(if number.is_sign_negative() { number.negated() } else { number })
            .marked(call.marks()))
    }),
    function("ceil", ONE, Num, "Rounds up to a whole number.", |call| {
        Ok(Value::number(call.number(0).to_whole(true)))
    }),
    function("floor", ONE, Num, "Rounds down to a whole number.", |call| {
        Ok(Value::number(call.number(0).to_whole(false)))
    }),
    function("signum", ONE, Num, "-1, 0 or 1, by the sign of a whole number.", |call| {
        Ok(Value::number(call.integer(0)?.signum()))
    }),
    function("min", MANY, Num, "The smallest of the numbers.", |call| {
        Ok(Value::number(numbers(call).min().ok_or(NO_NUMBERS)?))
    }),
    function("max", MANY, Num, "The largest of the numbers.", |call| {
        Ok(Value::number(numbers(call).rev().max().ok_or(NO_NUMBERS)?))
    }),
    function(
        "log",
        &[Num.named("num"), Num.named("base")],
        Num,
        "The logarithm of a number to a base.",
        |call| {
            Ok(Value::number(Number::from_f64(libm::log(double(call, 0)?) / libm::log(double(call, 1)?))?))
        },
    ),
    function("pow", &[Num.named("num"), Num.named("power")], Num, "A number raised to a power.", |call| {
        Ok(Value::number(Number::from_f64(power(double(call, 0)?, double(call, 1)?))?))
    }),
    function(
        "parseint",
        &[Any.named("number"), Num.named("base")],
        Num,
        "Reads a whole number written in a base from 2 to 62.",
        parse_integer,
    )
    .typed(|call| {
        if call.value(0).ty() == Type::String { Ok(Type::Number) } else { blame(0, "a string is required") }
    }),
    function("sum", &[Any.named("list")], Num, "The sum of a list or set of numbers.", sum),
];

fn numbers<'c>(call: &Call<'c, '_>) -> impl DoubleEndedIterator<Item = Number> + use<'c> {
    call.arguments.iter().filter_map(Value::as_number).cloned()
}

fn double(call: &Call, index: usize) -> Result<f64, Failure> {
    let number = call.number(index);
    let double = number.to_f64();
    if double.is_infinite() && !number.is_infinite() {
        fail("the number is too large for a 64-bit float")
    } else {
        Ok(double)
    }
}

/// By repeated squaring, whose rounding errors show in Terraform's results.
fn power(base: f64, exponent: f64) -> f64 {
    let (mut whole, mut fraction) = (exponent.abs().trunc(), exponent.abs().fract());
    let expected = libm::pow(base, exponent);
    if !expected.is_normal() || !exponent.is_finite() {
        return expected;
    }
    if exponent.abs().total_cmp(&0.5).is_eq() {
        return if exponent < 0.0 { base.sqrt().recip() } else { base.sqrt() };
    }
    if fraction > 0.5 {
        (whole, fraction) = (whole + 1.0, fraction - 1.0);
    }
    let mut product = if fraction == 0.0 { 1.0 } else { libm::exp(fraction * libm::log(base)) };
    let mut square = base;
    while whole >= 1.0 {
        if whole % 2.0 >= 1.0 {
            product *= square;
        }
        (square, whole) = (square * square, (whole / 2.0).trunc());
    }
    if exponent < 0.0 { product.recip() } else { product }
}

fn parse_integer(call: &mut Call) -> Outcome {
    /// More than a number can hold in any base.
    const MAX_DIGITS: usize = 40_000;
    let text = call.text(0);
    let Ok(base @ 2..=62) = u32::try_from(call.integer(1).blaming(1)?) else {
        return blame(1, "the base must be from 2 to 62");
    };
    // Up to base 36 the case of a letter does not matter. After that, capitals come after z.
    let digit = |character: char| {
        let value =
            character.to_digit(36)? + if base > 36 && character.is_ascii_uppercase() { 26 } else { 0 };
        u8::try_from(value).ok().filter(|_| value < base)
    };
    let digits: Option<Vec<_>> = text.strip_prefix(['+', '-']).unwrap_or(text).chars().map(digit).collect();
    let Some(digits) = digits.filter(|digits| (1..MAX_DIGITS).contains(&digits.len())) else {
        return blame(0, format!("{} is not a whole number in this base", call.quote(text)));
    };
    let size = digits.into_iter().fold(BigInt::ZERO, |size, digit| size * base + digit);
    Ok(Value::number(Number::from_integer(if text.starts_with('-') { -size } else { size })?))
}

fn sum(call: &mut Call) -> Outcome {
    let [first, rest @ ..] = call.items(0) else {
        return blame(0, "a list, set or tuple with at least one number is required");
    };
    if !call.is_wholly_known() {
        return Ok(call.unknown());
    }
    let number = |item| {
        let converted = planscope_value::convert(item, &Type::Number).ok();
        converted
            .and_then(|value| value.as_number().cloned())
            .ok_or("every element must be a number")
            .blaming(0)
    };
    rest.iter().try_fold(number(first)?, |total, item| Ok(total.plus(&number(item)?)?)).map(Value::number)
}
