use planscope_scenario::{Behaviour, Revision, Span, Terraform};
use planscope_syntax::{Diagnostic, Expr, ExprKind, ObjectItem, Traversal, did_you_mean};
use planscope_value::{EcoString, Marks, Refinement, Type, Value, convert};
use rustc_hash::FxHashSet;

use crate::limits::{Limit, MAX_VALUE_DEPTH, STEPS_PER_ERROR, allow_elements, allow_text};
use crate::{Environment, Phase, Scope};

/// Turns expressions into values. After an error it goes on with an unknown, to find further errors.
pub struct Evaluator<'a> {
    pub(crate) environment: &'a Environment<'a>,
    pub(crate) scope: Option<&'a dyn Scope>,
    pub(crate) setting: Setting,
    pub(crate) bindings: Vec<(EcoString, Value)>,
    /// Those that `try`, `can`, conditionals and logical operators may still withdraw.
    pub(crate) errors: Vec<Diagnostic>,
    /// Those that stand, and hide all others of the same expression.
    pub(crate) fatal_errors: Vec<Diagnostic>,
    /// Whether errors are likely to be withdrawn, so that suggestions are not worth their time.
    pub(crate) is_trying: bool,
    /// Whether a loop over a marked collection is under way. Its elements carry no marks, but messages
    /// must not quote them.
    pub(crate) is_secret: bool,
    /// The call that renders this template, whose own spans point into no file.
    pub(crate) enclosing_call: Option<Span>,
    /// The operand to blame if the expression under way turns out unknown.
    cause: Option<Value>,
}

/// Where an expression stands, which decides what it may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Module,
    Constant,
    TemplateFile,
    TemplateString,
}

/// Evaluates an expression that may use no variables and no functions, such as a variable's default.
pub fn evaluate_constant(expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Value {
    let no_files = Revision::default();
    let environment = Environment::new(Terraform::LATEST, &no_files, Phase::Plan, 0);
    let mut evaluator = Evaluator::in_setting(&environment, None, Setting::Constant);
    let value = evaluator.eval(&expr.without_json_templates());
    diagnostics.append(&mut evaluator.errors);
    value
}

impl<'a> Evaluator<'a> {
    pub fn new(environment: &'a Environment<'a>, scope: &'a dyn Scope) -> Self {
        Self::in_setting(environment, Some(scope), Setting::Module)
    }

    pub(crate) fn in_setting(
        environment: &'a Environment<'a>,
        scope: Option<&'a dyn Scope>,
        setting: Setting,
    ) -> Self {
        let (bindings, errors, fatal_errors) = Default::default();
        Self {
            environment,
            scope,
            setting,
            bindings,
            errors,
            fatal_errors,
            is_trying: false,
            is_secret: false,
            enclosing_call: None,
            cause: None,
        }
    }

    pub fn eval(&mut self, expr: &Expr) -> Value {
        let start = self.errors.len();
        if self.environment.phase == Phase::Validate {
            self.check_references(expr);
        }
        let value = self.value(expr);
        self.cause = None;
        if self.fatal_errors.is_empty() {
            return value;
        }
        self.errors.truncate(start);
        self.errors.append(&mut self.fatal_errors);
        Value::dynamic()
    }

    /// Gives a name a value, ahead of the scope, until the matching [`Evaluator::unbind`].
    pub fn bind(&mut self, name: impl Into<EcoString>, value: Value) {
        self.bindings.push((name.into(), value));
    }

    pub fn unbind(&mut self) {
        self.bindings.pop();
    }

    /// The errors so far. One that a loop met many times is given once.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let mut seen = FxHashSet::default();
        self.errors.drain(..).filter(|error| seen.insert(error.clone())).collect()
    }

    /// Every inner expression passes through here, for limits and origins.
    pub(crate) fn value(&mut self, expr: &Expr) -> Value {
        if let Err(limit) = self.environment.spend(1) {
            return self.refuse(limit, expr.span);
        }
        if self.is_stopped() {
            return Value::dynamic();
        }
        let outer_cause = self.cause.take();
        let mut value = self.compute(expr);
        let cause = std::mem::replace(&mut self.cause, outer_cause);
        if let Err(limit) = allow(&value) {
            return self.refuse(limit, expr.span);
        }
        if let Some(number) = value.as_number() {
            self.pay(number.cost(), expr.span);
        }
        if value.is_wholly_known() {
            return value;
        }
        if value.lacks_origin() {
            value = value.with_origin(cause.and_then(|cause| cause.origin()));
        }
        // An operand that is unknown as a whole is a likelier cause than one that holds an unknown.
        if self.cause.as_ref().is_none_or(|cause| cause.is_known() && !value.is_known())
            && !value.lacks_origin()
        {
            self.cause = Some(value.clone());
        }
        if self.has(Behaviour::RefinedUnknowns) {
            value
        } else {
            value.refined(|all| *all = Refinement::default())
        }
    }

    fn compute(&mut self, expr: &Expr) -> Value {
        match &*expr.kind {
            ExprKind::Literal(value) => value.clone(),
            ExprKind::BareKey(name) => Value::string(name.clone()),
            ExprKind::LoneInterpolation(inner) | ExprKind::Parentheses(inner) => self.value(inner),
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Variable(traversal) => self.variable(traversal),
            ExprKind::Access { base, accessors } => self.access(base, accessors),
            ExprKind::Call(call) => self.call(call, expr.span),
            ExprKind::Unary { operator, operand } => self.unary(*operator, operand, expr.span),
            ExprKind::Binary { .. } => self.binary_chain(expr),
            ExprKind::Conditional { condition, then, otherwise } => {
                let branches = [then, otherwise];
                self.conditional(condition, [then.span, otherwise.span], &|this, side| {
                    this.value(branches[side])
                })
            }
            ExprKind::Tuple(items) => Value::tuple(items.iter().map(|item| self.value(item))),
            ExprKind::Object(items) => self.object(items),
            ExprKind::For(each) => self.for_expression(each),
            ExprKind::JsonString(string) => match string.template() {
                Ok(template) => self.value(template),
                Err(errors) => {
                    self.errors.extend_from_slice(errors);
                    Value::dynamic()
                }
            },
        }
    }

    fn check_references(&mut self, expr: &Expr) {
        for traversal in expr.traversals() {
            if self.bound(&traversal.root).is_none()
                && let Some(Err(error)) = self.resolve(traversal)
            {
                self.fatal_errors.push(error);
            }
        }
    }

    fn bound(&self, name: &str) -> Option<&Value> {
        self.bindings.iter().rev().find(|(bound, _)| bound == name).map(|(_, value)| value)
    }

    fn resolve(&self, traversal: &Traversal) -> Option<Result<(Value, usize), Diagnostic>> {
        // These can be the argument of `convert`, so Terraform does not take them for references.
        let is_type =
            traversal.steps.is_empty() && matches!(&*traversal.root, "any" | "bool" | "number" | "string");
        let scope = self.scope.filter(|_| self.setting == Setting::Module && !is_type)?;
        Some(scope.resolve(traversal))
    }

    fn variable(&mut self, traversal: &Traversal) -> Value {
        let name = &traversal.root;
        let found = self.bound(name).map(|value| Ok((value.clone(), 0))).or_else(|| self.resolve(traversal));
        match found {
            Some(Ok((value, taken))) => {
                traversal.steps.iter().skip(taken).fold(value, |value, step| self.step(&value, step))
            }
            Some(Err(error)) => {
                let is_forgiven = self.scope.is_some_and(Scope::forgives_references);
                (if is_forgiven { &mut self.errors } else { &mut self.fatal_errors }).push(error);
                Value::dynamic()
            }
            None if self.setting == Setting::Constant && self.bindings.is_empty() => self.fail(
                "Variables not allowed",
                "Only a constant value can stand here.",
                traversal.root_span(),
            ),
            None => {
                let hint = did_you_mean(name, self.bindings.iter().map(|(name, _)| name.as_str()));
                let detail = format!("Nothing here is named {name:?}.{hint}");
                self.fail("Unknown variable", detail, traversal.root_span())
            }
        }
    }

    fn object(&mut self, items: &[ObjectItem]) -> Value {
        let (mut entries, mut marks) = (Vec::with_capacity(items.len()), Marks::empty());
        let mut json_keys = FxHashSet::default();
        let mut unknown = None;
        for item in items {
            let start = self.errors.len();
            let key = if let ExprKind::Variable(_) = *item.key.kind {
                let detail = "Put this key in parentheses if it is a reference, or in quotes if it is a name with dots.";
                self.fail("Ambiguous attribute key", detail, item.key.span)
            } else {
                self.value(&item.key)
            };
            let key = if self.failed_since(start) { Value::dynamic() } else { key };
            let value = self.value(&item.value);
            let key = self.object_key(&key, item);
            let Some(name) = key.as_string() else {
                unknown = unknown.or(Some(key));
                continue;
            };
            if matches!(*item.key.kind, ExprKind::JsonString(_)) && !json_keys.insert(name.clone()) {
                self.fail(
                    "Duplicate object attribute",
                    "An earlier property has the same name.",
                    item.key.span,
                );
                continue;
            }
            self.pay(name.len() / 32, item.key.span);
            marks |= key.marks();
            entries.push((name.clone(), value));
        }
        unknown.map_or_else(
            || Value::object(entries).marked(marks),
            |key| Value::dynamic().with_origin(key.origin()),
        )
    }

    fn object_key(&mut self, key: &Value, item: &ObjectItem) -> Value {
        if key.is_null() {
            return self.fail("Null value as key", "The key for this value is null.", item.value.span);
        }
        convert(key, &Type::String).unwrap_or_else(|error| {
            self.fail("Incorrect key type", format!("This can't be a key: {error}."), item.key.span)
        })
    }

    pub(crate) fn has(&self, behaviour: Behaviour) -> bool {
        self.environment.version.has(behaviour)
    }

    /// Reports an error, and returns the unknown to go on with.
    pub(crate) fn fail(&mut self, summary: &str, detail: impl Into<String>, span: Span) -> Value {
        self.pay(STEPS_PER_ERROR, span);
        self.errors.push(Diagnostic::error(summary, detail).at(span));
        // Errors take memory, so a loop must not make as many of them as it can make steps.
        match allow_elements(self.errors.len() * 10) {
            Ok(()) => Value::dynamic(),
            Err(_) => self.refuse(Limit::Steps, span),
        }
    }

    pub(crate) fn failed_since(&self, start: usize) -> bool {
        self.errors.len() > start
    }

    /// Counts the steps of work that grows with its operands.
    pub(crate) fn pay(&mut self, steps: usize, span: Span) {
        if let Err(limit) = self.environment.spend(steps) {
            self.refuse(limit, span);
        }
    }

    /// Gives up on the whole expression.
    pub(crate) fn refuse(&mut self, limit: Limit, span: Span) -> Value {
        if !self.is_stopped() {
            let detail = format!("{} That is past Planscope's limit; Terraform would try.", limit.describe());
            self.fatal_errors.push(Diagnostic::error("Too large to simulate", detail).at(span));
        }
        Value::dynamic()
    }

    pub(crate) fn is_stopped(&self) -> bool {
        !self.fatal_errors.is_empty()
    }
}

fn allow(value: &Value) -> Result<(), Limit> {
    if usize::from(value.depth()) > MAX_VALUE_DEPTH {
        return Err(Limit::Depth);
    }
    allow_text(value.as_str().map_or(0, str::len))?;
    allow_elements(value.weight() as usize)
}
