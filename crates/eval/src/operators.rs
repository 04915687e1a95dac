use planscope_scenario::{Behaviour, Span};
use planscope_syntax::{BinaryOperator, Expr, ExprKind, UnaryOperator};
use planscope_value::{Bound, Number, Type, Value, convert};

use crate::{Evaluator, RemarkKind};

const NULL_OPERAND: &str = "an operand is null";

impl Evaluator<'_> {
    pub(crate) fn unary(&mut self, operator: UnaryOperator, operand: &Expr, span: Span) -> Value {
        let ty = if operator == UnaryOperator::Not { Type::Bool } else { Type::Number };
        let start = self.errors.len();
        let value = self.value(operand);
        let Some(value) = self.operand(&value, &ty, operand.span).filter(|_| !self.failed_since(start))
        else {
            return Value::unknown(ty);
        };
        let result = match (value.as_bool(), value.as_number()) {
            (Some(flag), _) => Value::bool(!flag),
            (_, Some(number)) => Value::number(number.negated()),
            _ if value.is_null() => return self.operation_failed(NULL_OPERAND, ty, span),
            // Terraform drops the marks of an unknown that it negates.
            _ => return Value::unknown(ty).refined_not_null(),
        };
        result.marked(value.marks())
    }

    /// `a + b + c` nests to the left as deep as it is long, so this loops where others recurse.
    pub(crate) fn binary_chain(&mut self, expr: &Expr) -> Value {
        let (mut first, mut links) = (expr, vec![]);
        while let ExprKind::Binary { operator, left, right } = &*first.kind {
            links.push((*operator, left.span, right, first.span));
            first = left;
        }
        let start = self.errors.len();
        let mut value = self.value(first);
        for (operator, left_span, right, span) in links.into_iter().rev() {
            value = self.binary(operator, (&value, left_span, start), right, span);
        }
        value
    }

    /// `left` is the value of the left operand, its span, and where its errors begin.
    fn binary(
        &mut self,
        operator: BinaryOperator,
        left: (&Value, Span, usize),
        right: &Expr,
        span: Span,
    ) -> Value {
        let (left, left_span, left_start) = left;
        let right_start = self.errors.len();
        let right_value = self.value(right);
        let (operand_type, result_type) = types(operator);
        let operands = (
            self.operand(left, &operand_type, left_span),
            self.operand(&right_value, &operand_type, right.span),
        );
        let (Some(left), Some(right)) = operands else { return Value::unknown(result_type) };

        if self.has(Behaviour::ShortCircuitOperators)
            && let Some((result, side)) = short_circuit(operator, &left, &right, right_start > left_start)
        {
            let withdrawn = match side {
                Side::Left => right_start..self.errors.len(),
                Side::Right => left_start..right_start,
            };
            self.errors.drain(withdrawn);
            return truth(result).marked(left.marks() | right.marks());
        }
        if self.failed_since(left_start) {
            return Value::unknown(result_type).marked(left.marks() | right.marks());
        }
        self.pay(left.weight().min(right.weight()) as usize / 2, span);
        match operate(operator, &left, &right) {
            Ok(result) => {
                let result = result.marked(left.deep_marks() | right.deep_marks());
                let remark = match operator {
                    BinaryOperator::Equal | BinaryOperator::NotEqual => {
                        RemarkKind::of_comparison(&left, &right)
                    }
                    BinaryOperator::Divide | BinaryOperator::Modulo => None,
                    _ => result
                        .as_number()
                        .filter(|number| !number.is_integer())
                        .map(|_| RemarkKind::Fraction(result.clone())),
                };
                if let Some(remark) = remark {
                    self.environment.remark(span, remark);
                }
                result
            }
            Err(why) => self.operation_failed(&why, result_type, span),
        }
    }

    fn operand(&mut self, value: &Value, ty: &Type, span: Span) -> Option<Value> {
        let refuse = |error| {
            self.fail("Invalid operand", format!("This operand does not suit its operator: {error}."), span)
        };
        let operand = convert(value, ty).map_err(refuse).ok()?;
        self.pay(operand.as_number().map_or(0, Number::cost), span);
        Some(operand)
    }

    fn operation_failed(&mut self, why: &str, ty: Type, span: Span) -> Value {
        self.fail("Operation failed", format!("This has no result: {why}."), span);
        Value::unknown(ty)
    }
}

/// The type of the operands and that of the result.
fn types(operator: BinaryOperator) -> (Type, Type) {
    use BinaryOperator::{And, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual, Or};
    match operator {
        And | Or => (Type::Bool, Type::Bool),
        Equal | NotEqual => (Type::Dynamic, Type::Bool),
        Less | LessOrEqual | Greater | GreaterOrEqual => (Type::Number, Type::Bool),
        _ => (Type::Number, Type::Number),
    }
}

enum Side {
    Left,
    Right,
}

/// The result of `&&` or `||` and the side whose errors count, unless both sides matter.
fn short_circuit(
    operator: BinaryOperator,
    left: &Value,
    right: &Value,
    left_failed: bool,
) -> Option<(Option<bool>, Side)> {
    let decisive = match operator {
        BinaryOperator::And => false,
        BinaryOperator::Or => true,
        _ => return None,
    };
    // Here, and only here, Terraform takes null for false.
    let read = |value: &Value| value.is_known().then(|| value.as_bool() == Some(true));
    match (read(left), read(right)) {
        (Some(left), _) if left == decisive => Some((Some(decisive), Side::Left)),
        (_, Some(right)) if right == decisive => Some((Some(decisive), Side::Right)),
        (Some(_), Some(_)) => None,
        (None, None) if left_failed => None,
        (None, _) => Some((None, Side::Left)),
        (Some(_), None) => Some((None, Side::Right)),
    }
}

fn operate(operator: BinaryOperator, left: &Value, right: &Value) -> Result<Value, String> {
    let arithmetic = match operator {
        BinaryOperator::Equal => return Ok(truth(left.equals(right))),
        BinaryOperator::NotEqual => return Ok(truth(left.equals(right).map(|equal| !equal))),
        _ if left.is_null() || right.is_null() => return Err(NULL_OPERAND.into()),
        BinaryOperator::And => return Ok(truth(left.as_bool().zip(right.as_bool()).map(|(a, b)| a && b))),
        BinaryOperator::Or => return Ok(truth(left.as_bool().zip(right.as_bool()).map(|(a, b)| a || b))),
        BinaryOperator::Less => return Ok(truth(is_less(left, right))),
        BinaryOperator::Greater => return Ok(truth(is_less(right, left))),
        BinaryOperator::LessOrEqual => return Ok(truth(is_at_most(left, right))),
        BinaryOperator::GreaterOrEqual => return Ok(truth(is_at_most(right, left))),
        BinaryOperator::Add => Number::plus,
        BinaryOperator::Subtract => Number::minus,
        BinaryOperator::Multiply => Number::times,
        BinaryOperator::Divide => Number::divided_by,
        BinaryOperator::Modulo => Number::modulo,
    };
    match left.as_number().zip(right.as_number()) {
        Some((a, b)) => arithmetic(a, b).map(Value::number).map_err(|error| error.to_string()),
        None => Ok(Value::unknown(Type::Number).refined_not_null()),
    }
}

/// A bool, or an unknown one for `None`.
pub(crate) fn truth(answer: Option<bool>) -> Value {
    answer.map_or_else(|| Value::unknown(Type::Bool).refined_not_null(), Value::bool)
}

/// The lower and the upper bound of a number, which may be unknown or null.
pub(crate) fn bounds(value: &Value) -> [Option<Bound>; 2] {
    if let Some(unknown) = value.as_unknown() {
        return [&unknown.refinement.lower, &unknown.refinement.upper].map(|bound| bound.as_deref().cloned());
    }
    let exactly = value.as_number().map(|number| Bound { number: number.clone(), inclusive: true });
    [exactly.clone(), exactly]
}

fn is_less(a: &Value, b: &Value) -> Option<bool> {
    if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) {
        return Some(a < b);
    }
    // Bounds that only touch decide nothing, whether or not they are inclusive.
    let below = |upper: Option<Bound>, lower: Option<Bound>| {
        upper.zip(lower).is_some_and(|(u, l)| u.number < l.number)
    };
    let ([a_lower, a_upper], [b_lower, b_upper]) = (bounds(a), bounds(b));
    if below(a_upper, b_lower) { Some(true) } else { below(b_upper, a_lower).then_some(false) }
}

fn is_at_most(a: &Value, b: &Value) -> Option<bool> {
    match (is_less(a, b), a.equals(b)) {
        (Some(true), _) | (_, Some(true)) => Some(true),
        (less, equal) => less.and(equal),
    }
}
