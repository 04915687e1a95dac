//! Has hcl-rs parse a checked expression in its plain form, and turns the result into our tree.
//! Numbers and text are read from the original, at the same offsets.

mod template;

use std::ops::Range;

use hcl::edit::expr::{self as hcl_expr, Expression, TraversalOperator};
use hcl::edit::{Decorated, Span as _, parser};
use planscope_scenario::Span;
use planscope_value::{Number, Type, Value};

use super::{Input, too_deep};
use crate::{
    Accessor, BinaryOperator, Call, Diagnostic, Expr, ExprKind, ForBinding, ForExpr, ObjectItem, Step,
    StepKind, Traversal, UnaryOperator,
};

pub(super) struct Lowering<'a> {
    /// The part of the original that was parsed.
    input: Input<'a>,
    plain: &'a str,
}

impl<'a> Lowering<'a> {
    pub fn expression(input: Input<'a>, plain: &'a [u8], range: Range<usize>) -> Result<Expr, Diagnostic> {
        let lowering = Self::new(input, plain, range);
        Ok(lowering.expr(&parser::parse_expr(lowering.plain).map_err(|error| lowering.refuse(&error))?))
    }

    fn new(input: Input<'a>, plain: &'a [u8], range: Range<usize>) -> Self {
        let plain = str::from_utf8(&plain[range.clone()]).unwrap_or_default();
        Self { input: Input { text: &input.text[range.clone()], origin: input.span(range) }, plain }
    }

    /// The text passed the check, so hcl-rs can only have met one of its limits.
    fn refuse(&self, error: &parser::Error) -> Diagnostic {
        let at = error.location().offset();
        too_deep(self.input.span(at..at))
    }

    fn expr(&self, node: &Expression) -> Expr {
        let range = node.span().unwrap_or_default();
        let span = self.input.span(range.clone());
        let kind = match node {
            Expression::Null(_) => ExprKind::Literal(Value::null(Type::Dynamic)),
            Expression::Bool(value) => ExprKind::Literal(Value::bool(*value.value())),
            Expression::Number(_) => self.signed_number(range),
            Expression::String(_) => self.string(range, None),
            Expression::StringTemplate(elements) => self.string(range, Some(elements)),
            Expression::Variable(name) => {
                ExprKind::Variable(Traversal { root: name.as_str().into(), steps: vec![], span })
            }
            Expression::Array(items) if self.input.text[range].starts_with('{') => self.object(items),
            Expression::Array(items) => ExprKind::Tuple(items.iter().map(|item| self.expr(item)).collect()),
            Expression::Parenthesis(inner) => ExprKind::Parentheses(self.expr(inner.inner())),
            Expression::Conditional(conditional) => ExprKind::Conditional {
                condition: self.expr(&conditional.cond_expr),
                then: self.expr(&conditional.true_expr),
                otherwise: self.expr(&conditional.false_expr),
            },
            Expression::FuncCall(call) => self.call(call, span),
            Expression::Traversal(traversal) => self.traversal(traversal),
            Expression::UnaryOp(operation) => ExprKind::Unary {
                operator: match operation.operator.value() {
                    hcl_expr::UnaryOperator::Neg => UnaryOperator::Negate,
                    hcl_expr::UnaryOperator::Not => UnaryOperator::Not,
                },
                operand: self.expr(&operation.expr),
            },
            Expression::BinaryOp(operation) => ExprKind::Binary {
                operator: binary_operator(*operation.operator.value()),
                left: self.expr(&operation.lhs_expr),
                right: self.expr(&operation.rhs_expr),
            },
            Expression::ForExpr(each) => self.for_expression(each),
            Expression::Object(_) | Expression::HeredocTemplate(_) => unreachable!("the plain form has none"),
        };
        Expr::new(kind, span)
    }

    /// hcl-rs counts a minus sign as part of the number. For Terraform it is an operator.
    fn signed_number(&self, range: Range<usize>) -> ExprKind {
        let digits = range.end - self.plain[range.clone()].trim_start_matches(['-', ' ']).len()..range.end;
        let number = self.number(digits.clone());
        if digits == range {
            return ExprKind::Literal(number);
        }
        ExprKind::Unary {
            operator: UnaryOperator::Negate,
            operand: Expr::literal(number, self.input.span(digits)),
        }
    }

    fn number(&self, range: Range<usize>) -> Value {
        Number::parse(&self.input.text[range]).map_or_else(|_| Value::unknown(Type::Number), Value::number)
    }

    fn object(&self, keys_and_values: &hcl_expr::Array) -> ExprKind {
        let mut nodes = keys_and_values.iter();
        let mut items = Vec::with_capacity(keys_and_values.len() / 2);
        while let (Some(key), Some(value)) = (nodes.next(), nodes.next()) {
            let key = match key {
                Expression::Variable(_) | Expression::Null(_) | Expression::Bool(_) => {
                    let range = key.span().unwrap_or_default();
                    Expr::new(
                        ExprKind::BareKey(self.input.text[range.clone()].into()),
                        self.input.span(range),
                    )
                }
                _ => self.expr(key),
            };
            items.push(ObjectItem { key, value: self.expr(value) });
        }
        ExprKind::Object(items)
    }

    fn call(&self, call: &hcl_expr::FuncCall, span: Span) -> ExprKind {
        let parts = call.name.namespace.iter().chain([&call.name.name]);
        let name: Vec<&str> = parts.map(|part| part.as_str()).collect();
        ExprKind::Call(Call {
            name: name.join("::").into(),
            name_span: span.to(self.input.span(call.name.name.span().unwrap_or_default())),
            arguments: call.args.iter().map(|argument| self.expr(argument)).collect(),
            expands_last: call.args.expand_final(),
        })
    }

    fn for_expression(&self, each: &hcl_expr::ForExpr) -> ExprKind {
        ExprKind::For(Box::new(ForExpr {
            binding: ForBinding {
                key_name: each.intro.key_var.as_ref().map(|name| name.as_str().into()),
                value_name: each.intro.value_var.as_str().into(),
                collection: self.expr(&each.intro.collection_expr),
            },
            key: each.key_expr.as_ref().map(|key| self.expr(key)),
            value: self.expr(&each.value_expr),
            groups: each.grouping,
            condition: each.cond.as_ref().map(|condition| self.expr(&condition.expr)),
        }))
    }

    fn traversal(&self, node: &hcl_expr::Traversal) -> ExprKind {
        let base = self.expr(&node.expr);
        let mut accessors = self.accessors(&node.operators).into_iter().peekable();
        let ExprKind::Variable(variable) = &*base.kind else {
            return ExprKind::Access { base, accessors: accessors.collect() };
        };
        let mut variable = variable.clone();
        while let Some(Accessor::Step(step)) = accessors.next_if(|next| matches!(next, Accessor::Step(_))) {
            variable.span = variable.span.to(step.span);
            variable.steps.push(step);
        }
        let span = variable.span;
        if accessors.peek().is_none() {
            return ExprKind::Variable(variable);
        }
        ExprKind::Access {
            base: Expr::new(ExprKind::Variable(variable), span),
            accessors: accessors.collect(),
        }
    }

    fn accessors(&self, mut operators: &[Decorated<TraversalOperator>]) -> Vec<Accessor> {
        let mut accessors = vec![];
        while let Some(operator) = operators.split_off_first() {
            let range = operator.span().unwrap_or_default();
            let span = self.input.span(range.clone());
            let step = |kind| Accessor::Step(Step { kind, span });
            accessors.push(match operator.value() {
                TraversalOperator::GetAttr(name) => step(StepKind::Attribute(name.as_str().into())),
                TraversalOperator::LegacyIndex(_) => {
                    let digits = self.plain[range.clone()].trim_start_matches(['.', ' ']).len();
                    step(StepKind::Index(self.number(range.end - digits..range.end)))
                }
                TraversalOperator::Index(key) => {
                    let key = self.expr(key);
                    match &*key.kind {
                        ExprKind::Literal(value) => step(StepKind::Index(value.clone())),
                        _ => Accessor::Index { key, span },
                    }
                }
                TraversalOperator::FullSplat(_) => self.splat(std::mem::take(&mut operators), span),
                TraversalOperator::AttrSplat(_) => {
                    let is_dotted = |next: &&Decorated<TraversalOperator>| {
                        matches!(
                            next.value(),
                            TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_)
                        )
                    };
                    let dotted;
                    (dotted, operators) = operators.split_at(operators.iter().take_while(is_dotted).count());
                    self.splat(dotted, span)
                }
            });
        }
        accessors
    }

    fn splat(&self, each: &[Decorated<TraversalOperator>], span: Span) -> Accessor {
        Accessor::Splat { each: self.accessors(each), span }
    }
}

fn binary_operator(operator: hcl_expr::BinaryOperator) -> BinaryOperator {
    use hcl_expr::BinaryOperator as Hcl;
    match operator {
        Hcl::Or => BinaryOperator::Or,
        Hcl::And => BinaryOperator::And,
        Hcl::Eq => BinaryOperator::Equal,
        Hcl::NotEq => BinaryOperator::NotEqual,
        Hcl::Less => BinaryOperator::Less,
        Hcl::LessEq => BinaryOperator::LessOrEqual,
        Hcl::Greater => BinaryOperator::Greater,
        Hcl::GreaterEq => BinaryOperator::GreaterOrEqual,
        Hcl::Plus => BinaryOperator::Add,
        Hcl::Minus => BinaryOperator::Subtract,
        Hcl::Mul => BinaryOperator::Multiply,
        Hcl::Div => BinaryOperator::Divide,
        Hcl::Mod => BinaryOperator::Modulo,
    }
}
