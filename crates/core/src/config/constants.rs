//! Evaluation while modules are still being found: `const` variables, and local values made from them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_eval::{Environment, Evaluator, Scope};
use planscope_scenario::Behaviour;
use planscope_syntax::{Diagnostic, Expr, Traversal, did_you_mean};
use planscope_value::Value;

use super::{Input, Module, ModuleCall};

/// How many local values may lead from one to the next on the way to a module's source.
const MAX_LOCAL_CHAIN: usize = 16;

impl ModuleCall {
    /// Whether its source or its version refers to anything.
    pub(super) fn is_computed(&self) -> bool {
        self.version.iter().chain([&self.source]).any(|expr| !expr.traversals().is_empty())
    }
}

/// The scope of one module. All that is not constant is unknown.
pub(super) struct Constants<'a> {
    environment: &'a Environment<'a>,
    module: &'a Module,
    variables: BTreeMap<EcoString, Value>,
    locals: RefCell<BTreeMap<EcoString, Value>>,
    chain: Cell<usize>,
}

impl<'a> Constants<'a> {
    /// `inputs` are what the module's caller gives its `const` variables.
    pub fn new(
        environment: &'a Environment<'a>,
        module: &'a Module,
        inputs: &BTreeMap<EcoString, Input>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut variables = BTreeMap::new();
        let takes_every_variable = module.calls.values().any(|call| call.is_computed())
            && environment.version.has(Behaviour::EveryVariableIsConst);
        for variable in module.variables.values().filter(|variable| variable.constant || takes_every_variable)
        {
            let Some(input) =
                inputs.get(&variable.name).filter(|input| variable.nullable || !input.value.is_null())
            else {
                variables.extend(variable.default.clone().map(|value| (variable.name.clone(), value)));
                continue;
            };
            match variable.constraint.apply(&input.value) {
                Ok(value) => drop(variables.insert(variable.name.clone(), value)),
                Err(_) if !variable.constant => {}
                Err(error) => {
                    let detail =
                        format!("It does not fit var.{}{}: {}.", variable.name, error.path, error.message);
                    let span = input.span.unwrap_or(variable.span);
                    diagnostics.push(Diagnostic::error("Invalid value for input variable", detail).at(span));
                }
            }
        }
        Self { environment, module, variables, locals: RefCell::default(), chain: Cell::new(0) }
    }

    pub fn takes_every_variable(&self) -> bool {
        self.environment.version.has(Behaviour::EveryVariableIsConst)
    }

    pub fn evaluate(&self, expr: &Expr, diagnostics: &mut Vec<Diagnostic>) -> Value {
        let mut evaluator = Evaluator::new(self.environment, self);
        let value = evaluator.eval(expr);
        diagnostics.extend(evaluator.take_diagnostics());
        value
    }

    fn local(&self, name: &EcoString, expr: &Expr) -> Result<Value, Diagnostic> {
        if let Some(value) = self.locals.borrow().get(name) {
            return Ok(value.clone());
        }
        if self.chain.get() == MAX_LOCAL_CHAIN {
            let detail = format!(
                "A module's source rests on local values that form a circle, or a chain of more than {MAX_LOCAL_CHAIN}."
            );
            return Err(Diagnostic::error("Unknown module source", detail).at(expr.span));
        }
        let mut errors = vec![];
        self.chain.update(|length| length + 1);
        let value = self.evaluate(expr, &mut errors);
        self.chain.update(|length| length - 1);
        self.locals.borrow_mut().insert(name.clone(), value.clone());
        errors.into_iter().next().map_or(Ok(value), Err)
    }
}

impl Scope for Constants<'_> {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        let unknown = (Value::dynamic(), traversal.steps.len());
        let Some(name) = traversal.attribute(0) else { return Ok(unknown) };
        let undeclared = |what: &str, names: &mut dyn Iterator<Item = &EcoString>| {
            let detail = format!(
                "There is no {what} named {name:?}.{}",
                did_you_mean(name, names.map(EcoString::as_str))
            );
            Diagnostic::error(format!("Reference to undeclared {what}"), detail).at(traversal.span)
        };
        let Module { variables, locals, folder, .. } = self.module;
        let value = match (traversal.root.as_str(), name.as_str()) {
            ("var", _) if variables.contains_key(name) => self.variables.get(name).cloned(),
            ("var", _) => return Err(undeclared("input variable", &mut variables.keys())),
            ("local", _) => {
                let local = locals.get(name).ok_or_else(|| undeclared("local value", &mut locals.keys()))?;
                Some(self.local(name, &local.expr)?)
            }
            ("path", "module") => Some(Value::string(folder.as_str())),
            ("path", "root") => Some(Value::string(".")),
            _ => None,
        };
        Ok(value.map_or(unknown, |value| (value, 1)))
    }
}
