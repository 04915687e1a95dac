use planscope_scenario::{Behaviour, Span};
use planscope_syntax::Expr;
use planscope_value::{Bound, Data, Type, Value, convert, unify};

use crate::operators::bounds;
use crate::{Evaluator, RemarkKind};

const INCONSISTENT: &str = "Inconsistent conditional result types";

impl Evaluator<'_> {
    /// `branch` evaluates the true result, given 0, or the false one, given 1. Both are always
    /// evaluated, for their types, but only the errors of the one that is chosen count.
    pub(crate) fn conditional(
        &mut self,
        condition: &Expr,
        spans: [Span; 2],
        branch: &dyn Fn(&mut Self, usize) -> Value,
    ) -> Value {
        let start = self.errors.len();
        let test = self.value(condition);
        let choice = convert(&test, &Type::Bool);
        let chosen = choice.as_ref().ok().and_then(Value::as_bool).map(|flag| usize::from(!flag));
        let results = [0, 1].map(|side| {
            let (start, was_trying) = (self.errors.len(), self.is_trying);
            self.is_trying |= chosen != Some(side);
            let result = branch(self, side);
            self.is_trying = was_trying;
            if chosen != Some(side) {
                self.errors.truncate(start);
            }
            result
        });

        let Some(ty) = result_type(&results) else {
            self.errors.truncate(start);
            let detail = format!(
                "The two results need a common type, but {}.",
                mismatch(&results[0].ty(), &results[1].ty())
            );
            return self.fail(INCONSISTENT, detail, spans[0].to(spans[1]));
        };
        for result in results.iter().filter(|result| ty != Type::Dynamic && result.ty() != ty) {
            self.pay(result.weight() as usize * 2, spans[0].to(spans[1]));
        }
        let marks = test.marks() | results[0].marks() | results[1].marks();
        let (summary, detail) = match chosen {
            Some(side) => {
                let converted = convert(&results[side], &ty).unwrap_or_else(|error| {
                    self.fail(
                        INCONSISTENT,
                        format!("This result can't take the type of both: {error}."),
                        spans[side],
                    );
                    Value::unknown(ty)
                });
                if results[side].as_entries().is_some() && converted != results[side] {
                    let (chosen, result) =
                        (results[side].clone().marked(marks), converted.clone().marked(marks));
                    self.environment
                        .remark(condition.span.to(spans[1]), RemarkKind::Unified { chosen, result });
                }
                return converted.marked(marks);
            }
            None if !test.is_known() => {
                let is_refined = self.has(Behaviour::RefinedUnknowns);
                let result = if is_refined { either(&results, ty) } else { Value::unknown(ty) };
                return result.marked(marks).with_origin(test.origin());
            }
            None if test.is_null() => ("Null condition", "The condition is null. It must be true or false."),
            None => ("Incorrect condition type", "The condition must be true or false."),
        };
        self.fail(summary, detail, condition.span);
        Value::unknown(ty)
    }
}

fn result_type(results: &[Value; 2]) -> Option<Type> {
    match [results[0].ty(), results[1].ty()] {
        [_, other] if results[0] == Value::NULL => Some(other),
        [other, _] if results[1] == Value::NULL => Some(other),
        [Type::Dynamic, _] | [_, Type::Dynamic] => Some(Type::Dynamic),
        types => unify(&types),
    }
}

/// What is certain about a value that will be one of the two.
fn either([a, b]: &[Value; 2], ty: Type) -> Value {
    if a.is_null() && b.is_null() {
        return Value::null(ty);
    }
    let shared = Some(a.ty()).filter(|ty| *ty == b.ty());
    Value::unknown(ty).refined(|refinement| {
        refinement.not_null = a.is_never_null() && b.is_never_null();
        if shared == Some(Type::Number) {
            let ([a_lower, a_upper], [b_lower, b_upper]) = (bounds(a), bounds(b));
            refinement.lower =
                a_lower.zip(b_lower).map(|(a, b)| wider(a, b, |a, b| a.number < b.number).into());
            refinement.upper =
                a_upper.zip(b_upper).map(|(a, b)| wider(a, b, |a, b| a.number > b.number).into());
        } else if shared.is_some_and(|ty| ty.is_collection()) {
            let ((a_least, a_most), (b_least, b_most)) = (settled_length(a), settled_length(b));
            refinement.min_length = a_least.min(b_least);
            refinement.max_length = a_most.zip(b_most).map(|(a, b)| a.max(b));
        }
    })
}

fn wider(a: Bound, b: Bound, is_beyond: fn(&Bound, &Bound) -> bool) -> Bound {
    if is_beyond(&a, &b) {
        a
    } else {
        Bound { inclusive: b.inclusive || (a.inclusive && a.number == b.number), ..b }
    }
}

/// Like [`Value::length_range`], but Terraform passes on nothing about a null, or about a set whose
/// unknown elements might turn out equal.
pub(crate) fn settled_length(collection: &Value) -> (usize, Option<usize>) {
    match (collection.data(), collection.length_range()) {
        (Data::Null(_), _) => (0, None),
        (Data::Set(_), (least, most)) if most != Some(least) => (0, None),
        (_, range) => range,
    }
}

/// The first place where the types of the true and the false result can't be reconciled.
fn mismatch(yes: &Type, no: &Type) -> String {
    let clashes = |a: &Type, b: &Type| unify(&[a.clone(), b.clone()]).is_none();
    let inner = match (yes, no) {
        (Type::Object(a), Type::Object(b)) => {
            let only = |one: &Type, name: &str, side: &str| {
                one.attribute(name)
                    .is_none()
                    .then(|| format!("only the {side} result has the attribute {name:?}"))
            };
            (a.iter().find_map(|(name, _)| only(no, name, "true")))
                .or_else(|| b.iter().find_map(|(name, _)| only(yes, name, "false")))
                .map(|what| format!("{what}, and the attributes differ too much to make a map"))
                .or_else(|| {
                    let ((name, a), (_, b)) = a.iter().zip(b.iter()).find(|(a, b)| clashes(&a.1, &b.1))?;
                    Some(format!("in the attribute {name:?}, {}", mismatch(a, b)))
                })
        }
        (Type::Tuple(a), Type::Tuple(b)) if a.len() != b.len() => Some(format!(
            "they are tuples of {} and {} elements, which differ too much to make a list",
            a.len(),
            b.len()
        )),
        (Type::Tuple(a), Type::Tuple(b)) => (0..a.len())
            .find(|&index| clashes(&a[index], &b[index]))
            .map(|index| format!("at index {index}, {}", mismatch(&a[index], &b[index]))),
        (Type::List(a), Type::List(b)) | (Type::Set(a), Type::Set(b)) | (Type::Map(a), Type::Map(b)) => {
            Some(format!("in their elements, {}", mismatch(a, b)))
        }
        _ => None,
    };
    inner.unwrap_or_else(|| {
        format!("true gives {} and false gives {}", yes.friendly_name(), no.friendly_name())
    })
}
