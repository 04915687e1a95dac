//! What every function call shares: finding the function, and null, unknown and marked arguments.

use std::borrow::Cow;
use std::rc::Rc;

use planscope_scenario::{Behaviour, Span};
use planscope_syntax::{self as syntax, Accessor, Expr, ExprKind, TemplatePart, did_you_mean};
use planscope_value::{Marks, Origin, Path, Type, Value, convert, eco_format};

use crate::access::accessor_span;
use crate::evaluator::Setting;
use crate::functions::{self, Call, Failure, Function, Trait};
use crate::{Evaluator, Phase, TypeConstraint};

/// In one expression. Nobody reads further.
const MAX_HINTED_ERRORS: usize = 100;

impl Evaluator<'_> {
    pub(crate) fn call(&mut self, call: &syntax::Call, span: Span) -> Value {
        if let Some(scope) = self.scope.filter(|scope| scope.has_function(&call.name)) {
            let arguments: Vec<_> = call.arguments.iter().map(|argument| self.value(argument)).collect();
            return scope.call(&call.name, &arguments);
        }
        let start = self.errors.len();
        let Some(function) = self.find_function(call, span) else { return Value::dynamic() };
        let exprs = match self.expand(call) {
            Ok(exprs) => exprs,
            Err(unknown) => return Value::dynamic().with_origin(unknown.origin()),
        };
        let (name, signature) = (&call.name, || function.signature());
        if exprs.len() < function.required() {
            let detail = format!(
                "{:?} is missing. The function is {}.",
                function.parameters[exprs.len()].name,
                signature()
            );
            return self.fail(
                "Not enough function arguments",
                detail,
                Span { start: span.end.saturating_sub(1), ..span },
            );
        }
        if let Some(extra) = exprs.get(function.required()).filter(|_| !function.is_variadic()) {
            return self.fail(
                "Too many function arguments",
                format!("The function is {}.", signature()),
                opening(extra),
            );
        }
        let arguments: Vec<_> =
            exprs.iter().enumerate().map(|(index, expr)| self.argument(function, index, expr)).collect();
        if self.failed_since(start) || self.is_stopped() {
            return Value::dynamic();
        }
        if let ("keys" | "values" | "sort", [collection]) = (function.name, &arguments[..]) {
            self.environment.remark(span, crate::RemarkKind::Sorted(collection.clone()));
        }
        match self.invoke(function, arguments, &exprs, span) {
            Ok(result) => result,
            Err(Failure::Argument(index, why)) => {
                self.invalid_argument(function, index, &why, exprs.get(index).map_or(span, opening))
            }
            Err(Failure::Call(why)) => {
                self.fail("Error in function call", format!("{name}() failed: {why}."), head(call))
            }
            Err(Failure::Limit(limit)) => self.refuse(limit, span),
        }
    }

    fn find_function(&mut self, call: &syntax::Call, span: Span) -> Option<&'static Function> {
        let name = call.name.as_str();
        if self.setting == Setting::Constant {
            self.fail("Function calls not allowed", "Only a constant value can stand here.", span);
            return None;
        }
        let (terraform, plain_name) = (self.environment.version, name.strip_prefix("core::").unwrap_or(name));
        // A release that knows no namespaces stops reading at the first colon.
        let lacking = if name.contains("::") && !self.has(Behaviour::ProviderFunctions) {
            Some(("Missing newline after argument", Behaviour::ProviderFunctions))
        } else {
            terraform.lacks_function(plain_name).map(|behaviour| ("Call to unknown function", behaviour))
        };
        if let Some((summary, behaviour)) = lacking {
            self.fail(summary, terraform.where_to_find(behaviour, &format!("{name}()")), call.name_span);
            return None;
        }
        if let Some(function) = functions::built_in(plain_name) {
            return Some(function);
        }
        let Some((namespace, short_name)) = name.rsplit_once("::") else {
            let is_worthwhile = !self.is_trying && self.errors.len() < MAX_HINTED_ERRORS;
            let names = functions::all().map(|function| function.name);
            let hint = if is_worthwhile { did_you_mean(name, names) } else { String::new() };
            self.fail(
                "Call to unknown function",
                format!("There is no function named {name:?}.{hint}"),
                call.name_span,
            );
            return None;
        };
        let local_name = namespace.strip_prefix("provider::");
        let detail = match local_name
            .map(|local| (local, self.scope.and_then(|scope| scope.provider_type(local))))
        {
            None => format!(
                "There is no function named {name:?}. A provider's functions are named provider::NAME::FUNCTION."
            ),
            Some((local, None)) => {
                format!("To call its functions, this module must name {local:?} in required_providers.")
            }
            Some((local, Some(provider))) => {
                let Some(offered) = functions::of_provider(&provider) else {
                    return Some(&functions::UNMODELLED);
                };
                if let Some(function) = offered.iter().find(|function| function.name == short_name) {
                    return Some(function);
                }
                let hint = did_you_mean(short_name, offered.iter().map(|function| function.name));
                format!("The provider {local:?} has no function named {short_name:?}.{hint}")
            }
        };
        self.fail("Unknown provider function", detail, call.name_span);
        None
    }

    /// The arguments, with a final `list...` spread out. Fails with what stands in the way.
    fn expand<'c>(&mut self, call: &'c syntax::Call) -> Result<Cow<'c, [Expr]>, Value> {
        let Some((expanded, leading)) = call.arguments.split_last().filter(|_| call.expands_last) else {
            return Ok(Cow::Borrowed(&call.arguments));
        };
        let start = self.errors.len();
        let list = self.value(expanded);
        let may_be_sequence =
            matches!(list.ty(), Type::Dynamic | Type::List(_) | Type::Set(_) | Type::Tuple(_));
        match list.as_items() {
            _ if self.failed_since(start) => Err(Value::dynamic()),
            Some(items) => {
                self.pay(items.len() * 4, expanded.span);
                let spread =
                    items.iter().map(|item| Expr::literal(item.clone().marked(list.marks()), expanded.span));
                Ok(leading.iter().cloned().chain(spread).collect())
            }
            None if may_be_sequence && !list.is_null() => Err(list),
            None => {
                let detail = "Only a list, set or tuple that is not null can be spread with \"...\".";
                Err(self.fail("Invalid expanding argument value", detail, expanded.span))
            }
        }
    }

    fn argument(&mut self, function: &Function, index: usize, expr: &Expr) -> Value {
        let parameter = function.parameter(index);
        if parameter.is_type() {
            TypeConstraint::parse(expr, &mut self.errors);
        }
        if parameter.is_unevaluated() {
            return Value::bool(true);
        }
        convert(&self.value(expr), &parameter.shape.ty())
            .unwrap_or_else(|error| self.invalid_argument(function, index, &error.to_string(), opening(expr)))
    }

    fn invalid_argument(&mut self, function: &Function, index: usize, why: &str, span: Span) -> Value {
        let detail =
            format!("{}() can't use this as {:?}: {why}.", function.name, function.parameter(index).name);
        self.fail("Invalid function argument", detail, span)
    }

    fn invoke(
        &mut self,
        function: &Function,
        mut arguments: Vec<Value>,
        exprs: &[Expr],
        span: Span,
    ) -> Result<Value, Failure> {
        if let Some(why) = function.refusal_in(self.setting) {
            return Err(why.into());
        }
        let span = self.enclosing_call.unwrap_or(span);
        let is_secret = self.is_secret || arguments.iter().any(|argument| !argument.deep_marks().is_empty());
        let (mut marks, mut is_unknown) = (Marks::empty(), false);
        for (index, argument) in arguments.iter_mut().enumerate() {
            let parameter = function.parameter(index);
            if is_secret && !parameter.takes_marks() {
                marks |= argument.deep_marks();
                *argument = argument.unmarked_deep();
            }
            is_unknown |= !argument.is_known() && !parameter.takes_unknown();
        }
        for (index, argument) in arguments.iter().enumerate() {
            if !function.parameter(index).admits(argument).map_err(|why| Failure::Argument(index, why))? {
                return Ok(Value::dynamic().marked(marks));
            }
        }
        self.environment.spend(arguments.iter().map(|argument| cost_of_reading(function, argument)).sum())?;

        let is_pending = function.has(Trait::IMPURE) && self.environment.phase != Phase::Apply;
        let mut call = Call {
            arguments: &arguments,
            exprs,
            span,
            ty: function.returns.ty(),
            is_secret,
            evaluator: self,
        };
        if let Some(result_type) = function.result_type {
            call.ty = result_type(&mut call)?;
        }
        let mut result = if is_unknown || is_pending {
            call.unknown()
        } else {
            functions::departure(function, &mut call).unwrap_or_else(|| (function.body)(&mut call))?
        };
        if !function.has(Trait::CONSTANT_TIME) && !function.is_lazy() {
            self.environment
                .spend(result.as_str().map_or(result.element_count() * 2, |text| text.len() / 4))?;
        }
        if !function.has(Trait::MAY_BE_NULL) {
            result = result.refined_not_null();
        }
        if result.lacks_origin() && arguments.iter().all(Value::is_wholly_known) && !function.is_lazy() {
            let subject = eco_format!("{}()", function.name);
            result = result.with_origin(Some(Rc::new(Origin {
                subject,
                path: Path::default(),
                span: Some(span),
                cause: None,
            })));
        }
        Ok(result.marked(marks))
    }
}

/// In evaluation steps.
fn cost_of_reading(function: &Function, argument: &Value) -> usize {
    match argument.as_str() {
        Some(text) => text.len() / 8,
        None if function.has(Trait::CONSTANT_TIME) => 0,
        None => argument.weight() as usize / 8,
    }
}

/// The name and the opening parenthesis.
fn head(call: &syntax::Call) -> Span {
    Span { end: call.name_span.end + 1, ..call.name_span }
}

/// The part of an argument that Terraform points at, which is short even if the argument is long.
fn opening(expr: &Expr) -> Span {
    let first_byte = |span: Span| Span { end: span.start + 1, ..span };
    match &*expr.kind {
        ExprKind::Call(call) => head(call),
        ExprKind::Binary { left: first, .. }
        | ExprKind::Conditional { condition: first, .. }
        | ExprKind::Parentheses(first) => opening(first),
        ExprKind::Template(parts) if let Some(TemplatePart::Interpolation(first)) = parts.first() => {
            opening(first)
        }
        ExprKind::Tuple(_) | ExprKind::Object(_) | ExprKind::For(_) | ExprKind::Unary { .. } => {
            first_byte(expr.span)
        }
        ExprKind::Access { accessors, .. } => match accessors.last() {
            Some(Accessor::Splat { span, .. }) => *span,
            Some(index @ Accessor::Index { .. }) => first_byte(accessor_span(index)),
            _ => expr.span,
        },
        _ => expr.span,
    }
}
