//! Binary operators. HIL writes `-x` as `0 - x`, and `!x` as `false == x`.

use std::cmp::Ordering;

use super::term::{Term, Type};

/// The type that both operands are converted to, and that of the result.
pub fn types(operator: &str, operands: [Type; 2]) -> Result<(Type, Type), String> {
    let numeric = if operands.contains(&Type::Float) { Type::Float } else { Type::Int };
    let (wanted, result) = match operator {
        "&&" | "||" => (Type::Bool, Type::Bool),
        "+" | "-" | "*" | "/" | "%" => (numeric, numeric),
        _ if matches!(operands[0], Type::List | Type::Map) => {
            return Err("comparison operators apply only to bool, float, int, and string".into());
        }
        // The left side decides, so `"1" == true` compares two strings.
        "==" | "!=" => (operands[0], Type::Bool),
        _ => (numeric, Type::Bool),
    };
    match operands.iter().position(|operand| !operand.converts_to(wanted)) {
        Some(at) if matches!(operator, "&&" | "||") => {
            Err(format!("logical operators require boolean operands, not {}", operands[at].constant()))
        }
        Some(at) => Err(format!(
            "operand {} should be {}, got {}",
            at + 1,
            wanted.constant(),
            operands[at].constant()
        )),
        None if operator == "%" && wanted == Type::Float => Err("modulo cannot be used with floats".into()),
        None => Ok((wanted, result)),
    }
}

/// Both operands have the same type.
pub fn apply(operator: &str, left: &Term, right: &Term) -> Result<Term, String> {
    let order = match (left, right) {
        (Term::Int(left), Term::Int(right)) => left.partial_cmp(right),
        (Term::Float(left), Term::Float(right)) => left.partial_cmp(right),
        (Term::Bool(left), Term::Bool(right)) => left.partial_cmp(right),
        _ => left.text().partial_cmp(right.text()),
    };
    let holds = |test: fn(Ordering) -> bool| Term::Bool(order.is_some_and(test));
    let compute = |whole: fn(i64, i64) -> i64, float: fn(f64, f64) -> f64| match left {
        Term::Int(left) => Term::Int(whole(*left, right.int())),
        _ => Term::Float(float(left.float(), right.float())),
    };
    Ok(match operator {
        "&&" => Term::Bool(left.is_true() && right.is_true()),
        "||" => Term::Bool(left.is_true() || right.is_true()),
        "==" => holds(Ordering::is_eq),
        "!=" => Term::Bool(order != Some(Ordering::Equal)),
        "<" => holds(Ordering::is_lt),
        "<=" => holds(Ordering::is_le),
        ">" => holds(Ordering::is_gt),
        ">=" => holds(Ordering::is_ge),
        "+" => compute(i64::wrapping_add, |left, right| left + right),
        "-" => compute(i64::wrapping_sub, |left, right| left - right),
        "*" => compute(i64::wrapping_mul, |left, right| left * right),
        _ if matches!(right, Term::Int(0)) => return Err("__builtin_IntMath: divide by zero".into()),
        "/" => compute(i64::wrapping_div, |left, right| left / right),
        _ => Term::Int(left.int().wrapping_rem(right.int())),
    })
}
