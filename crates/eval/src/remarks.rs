//! Places where the language may have done something that nobody asked for. Evaluation only notes
//! them; an explanation judges whether they mattered.

use std::mem::discriminant;

use planscope_scenario::Span;
use planscope_value::Value;

use crate::{Environment, Phase};

#[derive(Clone, Debug)]
pub struct Remark {
    pub span: Span,
    pub kind: RemarkKind,
}

#[derive(Clone, Debug)]
pub enum RemarkKind {
    /// A conditional converted the object that it chose, to suit the other result.
    Unified { chosen: Value, result: Value },
    /// `==` or `!=` met two values of different types.
    UnlikeOperands(Value, Value),
    /// A sum, difference or product that is not a whole number.
    Fraction(Value),
    /// A function put these keys or elements in order.
    Sorted(Value),
    /// A variable's type converted a collection that it was given.
    Constrained { given: Value, result: Value },
}

impl RemarkKind {
    pub(crate) fn of_comparison(left: &Value, right: &Value) -> Option<Self> {
        let is_empty = |value: &Value| value.as_items().is_some() && value.element_count() == 0;
        let is_unlike = discriminant(left.data()) != discriminant(right.data())
            || (is_empty(left) && is_empty(right) && left.ty() != right.ty());
        (left.is_present() && right.is_present() && is_unlike)
            .then(|| Self::UnlikeOperands(left.clone(), right.clone()))
    }
}

impl Environment<'_> {
    /// Only a plan keeps remarks, and only the first at each place.
    pub fn remark(&self, span: Span, kind: RemarkKind) {
        if self.phase == Phase::Plan {
            self.remarks.borrow_mut().entry(span).or_insert(kind);
        }
    }

    /// In source order.
    pub fn take_remarks(&self) -> Vec<Remark> {
        self.remarks.take().into_iter().map(|(span, kind)| Remark { span, kind }).collect()
    }
}
