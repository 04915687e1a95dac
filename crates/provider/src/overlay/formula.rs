//! The expressions of an overlay.

use std::cell::RefCell;
use std::rc::Rc;

use ecow::EcoString;
use planscope_eval::{Environment, Evaluator, Phase, Scope};
use planscope_scenario::{Files, Revision, Terraform};
use planscope_syntax::{Diagnostic, Expr, Traversal};
use planscope_value::{Type, Value, convert};

use crate::builtin;
use crate::cloud::Dice;
use crate::schema::ResourceSchema;

/// A Terraform expression that may also call the functions in [`builtin`].
#[derive(Clone, Debug)]
pub(crate) struct Formula(pub(super) Expr);

/// What a formula can see.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub names: &'a dyn Fn(&str) -> Option<Value>,
    pub schema: Option<&'a ResourceSchema>,
    /// Only the API makes things up.
    pub dice: Option<&'a Dice>,
    /// Only data sources read files.
    pub files: Option<&'a dyn Files>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// The real provider would give this error.
    Refused(String),
    /// It names an attribute that this version lacks, or does not fit these values. The rule is skipped.
    Inapplicable,
}

impl Formula {
    /// `bindings` hide the context's names.
    pub fn evaluate(&self, context: Context, bindings: &[(&str, &Value)]) -> Result<Value, Failure> {
        let names = |name: &str| match bindings.iter().find(|(bound, _)| *bound == name) {
            Some((_, value)) => Some(Value::clone(value)),
            None => (context.names)(name),
        };
        let scope =
            FormulaScope { context: Context { names: &names, ..context }, failure: RefCell::default() };
        let no_files = Revision::default();
        let files = context.files.unwrap_or(&no_files);
        let environment = Environment::new(Terraform::LATEST, files, Phase::Plan, 0);
        let mut evaluator = Evaluator::new(&environment, &scope);
        let value = evaluator.eval(&self.0);
        match scope.failure.take() {
            Some(failure) => Err(failure),
            None if evaluator.take_diagnostics().is_empty() => Ok(value),
            None => Err(Failure::Inapplicable),
        }
    }

    /// The result as a `ty`, unless it is null or the formula fails.
    pub fn value(&self, context: Context, bindings: &[(&str, &Value)], ty: &Type) -> Option<Value> {
        fitted(&self.evaluate(context, bindings).ok()?, ty)
    }

    pub fn text(&self, context: Context, bindings: &[(&str, &Value)]) -> Option<EcoString> {
        self.value(context, bindings, &Type::String)?.as_string().cloned()
    }

    pub fn holds(&self, context: Context, bindings: &[(&str, &Value)]) -> bool {
        self.evaluate(context, bindings).is_ok_and(|value| value.as_bool() == Some(true))
    }

    /// The first name that it reads.
    pub fn subject(&self) -> &str {
        self.0.traversals().first().map_or("", |traversal| &traversal.root)
    }
}

/// A formula's result as a `ty`, unless it is null. Objects may leave out attributes, and name ones that
/// only other versions of the provider have.
pub(crate) fn fitted(value: &Value, ty: &Type) -> Option<Value> {
    match ty {
        _ if value.is_null() => None,
        Type::Object(attributes) if value.is_known() => {
            Some(Value::object(attributes.iter().map(|(name, ty)| {
                let inner = value.get(name).and_then(|inner| fitted(inner, ty));
                (name.clone(), inner.unwrap_or_else(|| Value::null(ty.clone())))
            })))
        }
        Type::List(element) | Type::Set(element) if value.as_items().is_some() => Some(Value::sequence(
            ty.clone(),
            value.items().iter().filter_map(|item| fitted(item, element)).collect(),
        )),
        _ => convert(value, ty).ok(),
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0.kind, &other.0.kind)
    }
}

impl<'a> Context<'a> {
    pub fn new(names: &'a dyn Fn(&str) -> Option<Value>) -> Self {
        Self { names, schema: None, dice: None, files: None }
    }

    /// Null if there is no such name.
    pub fn get(&self, name: &str) -> Value {
        (self.names)(name).unwrap_or(Value::NULL)
    }

    /// One of the values that the overlay derives from the `provider` block.
    pub fn local(&self, name: &str) -> Value {
        self.get("local").attribute(name)
    }
}

struct FormulaScope<'a> {
    context: Context<'a>,
    failure: RefCell<Option<Failure>>,
}

impl Scope for FormulaScope<'_> {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let value = (self.context.names)(&traversal.root);
        value
            .map(|value| (value, 0))
            .ok_or_else(|| Diagnostic::error("Unknown name", traversal.root.as_str()))
    }

    /// One formula may serve several types and versions, which have different attributes.
    fn forgives_references(&self) -> bool {
        true
    }

    fn has_function(&self, name: &str) -> bool {
        builtin::exists(name)
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Value {
        builtin::call(name, self.context, arguments).unwrap_or_else(|failure| {
            self.failure.borrow_mut().get_or_insert(failure);
            Value::dynamic()
        })
    }
}
