//! Variables, locals and outputs.

use planscope_eval::{Phase, RemarkKind};
use planscope_scenario::Behaviour;
use planscope_syntax::{Diagnostic, Expr};
use planscope_value::{Marks, Type, Value};

use super::Walk;
use super::conditions::Rules;
use crate::CheckSubject;
use crate::config::{Local, Output, Variable};
use crate::frames::Place;
use crate::graph::NodeId;

impl Variable {
    pub(crate) fn marks(&self) -> Marks {
        marks(self.sensitive, self.ephemeral)
    }
}

fn marks(sensitive: bool, ephemeral: bool) -> Marks {
    let mut marks = Marks::empty();
    marks.set(Marks::SENSITIVE, sensitive);
    marks.set(Marks::EPHEMERAL, ephemeral);
    marks
}

impl Walk<'_> {
    pub(super) fn variable(
        &mut self,
        place: &Place,
        variable: &Variable,
        argument: Option<&Expr>,
    ) -> Option<Value> {
        let name = self.module_address(place).qualify(format_args!("var.{}", variable.name));
        let (given, span) = match (self.trail.frames[place.frame].caller.clone(), argument) {
            (Some(caller), Some(argument)) => (Some(self.eval(&caller, argument)?), Some(argument.span)),
            (Some(_), None) => (None, None),
            (None, _) if self.phase() == Phase::Validate => {
                return Some(
                    Value::unknown(variable.constraint.ty.without_optional()).marked(variable.marks()),
                );
            }
            (None, _) => {
                let input = self.graph.config.inputs.get(&variable.name);
                (input.map(|input| input.value.clone()), input.and_then(|input| input.span))
            }
        };
        let span = span.unwrap_or(variable.span);
        if let (Some(message), Some(false)) = (&variable.deprecated, given.as_ref().map(Value::is_null)) {
            self.report(Diagnostic::warning("Deprecated variable got a value", message).at(span));
        }
        let Some(given) = given.filter(|value| variable.nullable || !value.is_null()) else {
            let Some(default) = &variable.default else {
                let detail = format!(
                    "{name} has no default and is not nullable, so it needs a value other than null."
                );
                return self.fail("Required variable not set", detail, span);
            };
            return Some(default.clone().marked(variable.marks()));
        };
        if !variable.ephemeral && given.deep_marks().contains(Marks::EPHEMERAL) {
            let detail =
                format!("The value is ephemeral, so {name} must be declared with `ephemeral = true`.");
            return self.fail("Ephemeral value not allowed", detail, span);
        }
        if variable.constraint.ty != Type::Dynamic && given.ty() != variable.constraint.ty {
            self.spend_on(&given, span)?;
        }
        match variable.constraint.apply(&given) {
            Ok(value) => {
                let result = value.marked(variable.marks());
                if given.element_count() > 0 {
                    self.environment.remark(span, RemarkKind::Constrained { given, result: result.clone() });
                }
                Some(result)
            }
            Err(error) => {
                // A path can show the keys of a map.
                let is_secret = variable.sensitive || given.deep_marks().contains(Marks::SENSITIVE);
                let inside = if is_secret { String::new() } else { error.path.to_string() };
                let declared = self.graph.config.sources.place(variable.span);
                let detail = format!(
                    "The value does not fit {name}{inside}, declared at {declared}: {}.",
                    error.message
                );
                // The source line would show the secret.
                self.fail(
                    "Invalid value for input variable",
                    detail,
                    if variable.sensitive { variable.span } else { span },
                )
            }
        }
    }

    pub(super) fn validate_variable(&mut self, place: &Place, variable: &Variable, argument: Option<&Expr>) {
        let is_root = self.module_address(place).is_root();
        let input =
            self.graph.config.inputs.get(&variable.name).filter(|_| is_root).and_then(|input| input.span);
        let given_at = argument.map(|argument| argument.span).or(input).unwrap_or(variable.span);
        let subject = CheckSubject::Variable(variable.name.clone());
        self.check(place, &subject, Rules::Validation { given_at }, &variable.validations);
    }

    pub(super) fn local(&mut self, id: NodeId, place: &Place, local: &Local) -> Option<Value> {
        if let Some((traversal, _)) = self.graph.nodes[id].references.iter().find(|(_, target)| *target == id)
        {
            let detail = format!("local.{} can't be worked out from itself.", local.name);
            return self.fail("Self-referencing local value", detail, traversal.span_through(1));
        }
        self.eval(place, &local.expr)
    }

    pub(super) fn output(&mut self, place: &Place, output: &Output) -> Option<Value> {
        self.check(place, &CheckSubject::Output(output.name.clone()), Rules::Output, &output.preconditions)?;
        let mut value = self.eval(place, &output.value)?;
        if output.constraint.is_some() || self.module_address(place).is_root() {
            self.spend_on(&value, output.span)?;
        }
        if let Some(constraint) = &output.constraint {
            value = constraint
                .apply(&value)
                .map_err(|error| {
                    let detail =
                        format!("The value does not fit the type of output {:?}: {error}.", output.name);
                    self.report(Diagnostic::error("Invalid output value", detail).at(output.value.span));
                })
                .ok()?;
        }
        if output.ephemeral && self.module_address(place).is_root() {
            let detail = "The root module's outputs are stored in the state, so they can't be ephemeral.";
            return self.fail("Ephemeral output not allowed", detail, output.span);
        }
        let held = value.deep_marks();
        if held.contains(Marks::SENSITIVE) && !output.sensitive && self.module_address(place).is_root() {
            // The real release prints the value. Planscope keeps it hidden.
            if !self.revision.terraform.has(Behaviour::SensitiveOutputsMustSaySo) {
                return Some(value.marked(Marks::SENSITIVE));
            }
            let detail = "The value holds something sensitive. Add `sensitive = true` to the output, or wrap the \
                          part that is safe to show in `nonsensitive(...)`.";
            return self.fail("Output refers to sensitive values", detail, output.span);
        }
        if held.contains(Marks::EPHEMERAL) && !output.ephemeral {
            let detail = "The value holds something ephemeral, which only an output with `ephemeral = true` may return.";
            return self.fail("Ephemeral value not allowed", detail, output.value.span);
        }
        Some(value.marked(marks(output.sensitive, output.ephemeral)))
    }
}
