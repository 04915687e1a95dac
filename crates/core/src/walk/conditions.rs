//! Validations, preconditions, postconditions and `check` blocks.

use planscope_eval::Phase;
use planscope_syntax::{Diagnostic, Span};
use planscope_value::{Marks, Type, Value, convert};

use super::Walk;
use crate::config::{Check, Condition};
use crate::frames::Place;
use crate::graph::NodeKind;
use crate::{CheckInstance, CheckResult, CheckStatus, CheckSubject};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    Validation { given_at: Span },
    Precondition,
    Postcondition,
    Output,
    Assertion,
}

impl Rules {
    fn failure(self) -> &'static str {
        match self {
            Self::Validation { .. } => "Invalid value for variable",
            Self::Precondition => "Resource precondition failed",
            Self::Postcondition => "Resource postcondition failed",
            Self::Output => "Module output value precondition failed",
            Self::Assertion => "Check block assertion failed",
        }
    }
}

impl Walk<'_> {
    pub(super) fn check_block(&mut self, place: &Place, check: &Check) {
        self.check(place, &CheckSubject::Check(check.name.clone()), Rules::Assertion, &check.assertions);
    }

    /// Evaluates every condition, and records the outcome. `None` if one of them stops the subject.
    pub(super) fn check(
        &mut self,
        place: &Place,
        subject: &CheckSubject,
        rules: Rules,
        conditions: &[Condition],
    ) -> Option<()> {
        if conditions.is_empty()
            || (self.revision.options.destroy && !matches!(rules, Rules::Validation { .. }))
        {
            return Some(());
        }
        let errors = self.errors;
        let module = self.module_address(place).clone();
        let mut outcome =
            CheckInstance { module, key: place.key.clone(), status: CheckStatus::Pass, problems: vec![] };
        for condition in conditions {
            let status =
                self.condition(place, rules, condition, &mut outcome.problems).unwrap_or(CheckStatus::Error);
            outcome.status = outcome.status.max(status);
        }
        let instances = self.checks.entry((outcome.module.without_keys(), subject.clone())).or_default();
        match instances.last_mut().filter(|last| (&last.module, &last.key) == (&outcome.module, &outcome.key))
        {
            Some(preconditions) => {
                preconditions.status = preconditions.status.max(outcome.status);
                preconditions.problems.extend(outcome.problems);
            }
            None => instances.push(outcome),
        }
        (self.errors == errors).then_some(())
    }

    fn condition(
        &mut self,
        place: &Place,
        rules: Rules,
        rule: &Condition,
        problems: &mut Vec<String>,
    ) -> Option<CheckStatus> {
        let is_validation = matches!(rules, Rules::Validation { .. });
        // Validation only looks for mistakes in the rules of resources and checks.
        let is_judged = self.phase() != Phase::Validate || is_validation || rules == Rules::Output;
        let (result, message) = (self.eval(place, &rule.condition), self.eval(place, &rule.error_message));
        let message = message.filter(|_| is_judged).and_then(|message| {
            let text = convert(&message, &Type::String).ok().filter(|text| !text.is_null());
            text.or_else(|| {
                self.fail(
                    "Invalid error message",
                    "An error message must be a string.",
                    rule.error_message.span,
                )
            })
        });
        let (result, span) = (result?, rule.condition.span);
        if !result.is_known() || !is_judged {
            if rules == Rules::Assertion && self.phase() == Phase::Plan {
                let detail = "The condition depends on a value that is known only after apply.";
                self.report(Diagnostic::warning("Check block assertion known after apply", detail).at(span));
            }
            return Some(CheckStatus::Unknown);
        }
        let Some(holds) = convert(&result, &Type::Bool).ok().and_then(|result| result.as_bool()) else {
            let summary =
                if is_validation { "Invalid variable validation result" } else { "Invalid condition result" };
            let found = if result.is_null() {
                "null".to_owned()
            } else {
                format!("a {}", result.ty().friendly_name())
            };
            return self.fail(summary, format!("A condition must be true or false, not {found}."), span);
        };
        if holds {
            return Some(CheckStatus::Pass);
        }
        let message =
            message.and_then(|message| self.error_message(&message, is_validation, rule.error_message.span));
        let mut detail =
            message.unwrap_or_else(|| "The condition is false, and its message can't be shown.".to_owned());
        problems.push(detail.clone());
        let mut span = span;
        if let Rules::Validation { given_at } = rules {
            detail = format!("{detail}\n\nThe rule is at {}.", self.graph.config.sources.place(rule.span));
            span = given_at;
        }

        let diagnostic = if rules == Rules::Assertion { Diagnostic::warning } else { Diagnostic::error }(
            rules.failure(),
            detail,
        );
        self.report(diagnostic.at(span));
        Some(CheckStatus::Fail)
    }

    fn error_message(&mut self, message: &Value, is_validation: bool, span: Span) -> Option<String> {
        for (mark, word) in [(Marks::SENSITIVE, "sensitive"), (Marks::EPHEMERAL, "ephemeral")] {
            if message.marks().contains(mark) {
                let new = if is_validation { Diagnostic::error } else { Diagnostic::warning };
                let detail = format!("The message is made from something {word}, so it is not shown.");
                self.report(new(format!("Error message refers to {word} values"), detail).at(span));
                return None;
            }
        }
        if is_validation && !message.is_known() && self.phase() != Phase::Validate {
            return self.fail("Invalid error message", "The message is known only after apply.", span);
        }
        message.as_str().map(|text| text.trim().to_owned())
    }

    /// One result for each declaration with conditions, even if it has no instance or never ran.
    pub(super) fn check_results(&mut self) -> Vec<CheckResult> {
        let mut results = vec![];
        for (id, node) in self.graph.nodes.iter().enumerate() {
            let subject = match &node.kind {
                NodeKind::Validation(variable, _) => CheckSubject::Variable(variable.name.clone()),
                NodeKind::Output(output) if !output.preconditions.is_empty() => {
                    CheckSubject::Output(output.name.clone())
                }
                NodeKind::Resource(resource) if resource.declaration.has_conditions() => {
                    CheckSubject::Resource(resource.declaration.name.clone())
                }
                NodeKind::Check(check) => CheckSubject::Check(check.name.clone()),
                _ => continue,
            };
            let key = (self.graph.config.modules[node.module].address.clone(), subject);
            let instances = self.checks.remove(&key).unwrap_or_default();
            let without_instances = if self.done[id] { CheckStatus::Pass } else { CheckStatus::Unknown };
            let status = instances.iter().map(|instance| instance.status).max().unwrap_or(without_instances);
            results.push(CheckResult { module: key.0, subject: key.1, status, instances });
        }
        results.sort_by_cached_key(|result| result.module.qualify(&result.subject));
        results
    }
}

impl crate::config::Resource {
    pub(crate) fn has_conditions(&self) -> bool {
        !self.lifecycle.preconditions.is_empty() || !self.lifecycle.postconditions.is_empty()
    }
}
