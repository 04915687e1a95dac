//! What the chosen release refuses, or warns of, that today's Terraform does not.

use planscope_eval::evaluate_constant;
use planscope_scenario::Behaviour;
use planscope_syntax::{Attribute, Block, Body, Content, Diagnostic, Expr, ExprKind, Schema, Span};

use super::Reader;
use super::overrides::Declaration;
use crate::config::Variable;

/// Each keyword, the releases where it turns a feature on, and the releases that have that feature anyway.
const EXPERIMENTS: [(&str, Behaviour, Behaviour); 2] = [
    ("variable_validation", Behaviour::ValidationExperiment, Behaviour::VariableValidation),
    (
        "module_variable_optional_attrs",
        Behaviour::OptionalAttributesExperiment,
        Behaviour::OptionalAttributes,
    ),
];

impl Reader<'_> {
    pub(super) fn has(&self, behaviour: Behaviour) -> bool {
        self.terraform.has(behaviour)
    }

    pub(super) fn warn(&mut self, span: Span, summary: &str, detail: &str) {
        self.diagnostics.push(Diagnostic::warning(summary, detail).at(span));
    }

    /// Reads a body of the language's own. `place` is how the table of behaviours names it; empty for a file.
    pub(super) fn content_of(&mut self, place: &str, body: &Body, schema: &Schema) -> Content {
        let mut content = self.content(body, schema);
        self.drop_unavailable(place, &mut content, ["Unsupported argument", "Unsupported block type"]);
        content
    }

    /// The summaries are for an argument and for a block.
    pub(super) fn drop_unavailable(&mut self, place: &str, content: &mut Content, summaries: [&str; 2]) {
        content.attributes.retain(|found| self.allows(place, &found.name, found.name_span, summaries[0]));
        content.blocks.retain(|found| self.allows(place, &found.kind, found.kind_span, summaries[1]));
    }

    /// Terraform looks at types only once all else has been read.
    pub(super) fn check_resource_types(&mut self, declarations: &[Declaration]) {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return;
        }
        for block in declarations.iter().map(|found| &found.block).filter(|block| block.labels.len() == 2) {
            let type_name = &block.labels[0];
            self.allows("type", &type_name.text, type_name.span, "Invalid resource type");
        }
    }

    fn allows(&mut self, place: &str, name: &str, span: Span, summary: &str) -> bool {
        let Some(behaviour) = self.terraform.lacks_syntax(place, name) else { return true };
        self.error(span, summary, &self.terraform.where_to_find(behaviour, &format!("{name:?}")));
        false
    }

    /// Whether the release, or an experiment of this module, has a feature. If not, it is an error.
    pub(super) fn requires(&mut self, behaviour: Behaviour, what: &str, span: Span, summary: &str) -> bool {
        let is_there = self.has(behaviour) || self.experiments.contains(&behaviour);
        if !is_there {
            self.error(span, summary, &self.terraform.where_to_find(behaviour, what));
        }
        is_there
    }

    /// For what only `OpenTofu` has, and a run cannot do without.
    pub(super) fn not_modelled(&mut self, argument: &Attribute, advice: &str) {
        let detail =
            format!("OpenTofu accepts {:?} here, but Planscope does not model it. {advice}", argument.name);
        self.error(argument.name_span, "Not modelled by Planscope", &detail);
    }

    /// Whether the release reads `experiments` at all. Today's refuses the argument whatever it holds.
    pub(super) fn experiments(&mut self, experiments: &Attribute) -> bool {
        let (keywords, is_open) =
            (experiments.expr.as_list().unwrap_or_default(), self.has(Behaviour::Experiments));
        let is_optional = |expr: &Expr| expr.as_keyword().is_some_and(|word| word == EXPERIMENTS[1].0);
        if !(is_open || keywords.iter().any(is_optional) && self.has(Behaviour::ConcludedExperimentIsNamed)) {
            return false;
        }
        for expr in keywords {
            match EXPERIMENTS.iter().find(|(name, ..)| expr.as_keyword().is_some_and(|word| word == *name)) {
                Some(&(name, experiment, feature)) if self.has(experiment) => {
                    let summary = format!("Experimental feature {name:?} is active");
                    self.warn(expr.span, &summary, "It may change in any later release.");
                    self.experiments.push(feature);
                }
                Some(&(.., feature)) if self.has(feature) => {
                    self.error(
                        expr.span,
                        "Experiment has concluded",
                        "It is part of the language now. Remove this.",
                    );
                }
                _ => self.error(
                    expr.span,
                    "Unknown experiment keyword",
                    "This version has no such experiment.",
                ),
            }
        }
        true
    }

    pub(super) fn check_variable_for_release(&mut self, variable: &Variable, content: &Content) {
        let ty = &variable.constraint.ty;
        if let Some(expr) = content.expr("type").filter(|_| *ty != ty.without_optional()) {
            let summary = if self.has(Behaviour::OptionalAttributesExperiment) {
                "Optional object type attributes are experimental"
            } else {
                "Invalid type specification"
            };
            self.requires(Behaviour::OptionalAttributes, "optional()", expr.span, summary);
        }
        for validation in &variable.validations {
            let summary = "Custom variable validation is experimental";
            self.requires(Behaviour::VariableValidation, "\"validation\"", validation.span, summary);
            for found in validation.condition.traversals() {
                if found.root != "var" || found.attribute(0) != Some(&variable.name) {
                    let (what, summary) =
                        ("Using more than the variable itself", "Invalid reference in variable validation");
                    self.requires(Behaviour::ValidationUsesOtherValues, what, found.span, summary);
                }
            }
            self.check_message(&validation.error_message);
        }
    }

    fn check_message(&mut self, message: &Expr) {
        let text = evaluate_constant(message, &mut vec![]);
        let is_sentence =
            |text: &str| !text.starts_with(char::is_lowercase) && text.trim_end().ends_with(['.', '?', '!']);
        if text.as_str().is_some_and(is_sentence) || self.has(Behaviour::FreeErrorMessages) {
            return;
        }
        if self.require_constant(message) {
            let detail =
                "Before Terraform 1.2, it must start with a capital letter and end with a full stop.";
            self.error(message.span, "Invalid validation error message", detail);
        }
    }

    /// For an argument that later releases evaluate. Tells whether it is a constant.
    pub(super) fn require_constant(&mut self, expr: &Expr) -> bool {
        let is_constant = evaluate_constant(expr, self.diagnostics).is_known();
        if !is_constant {
            self.error(expr.span, "Unsuitable value type", "In this version, this must be written out.");
        }
        is_constant
    }

    pub(super) fn warn_of_lone_interpolations(&mut self, block: &Block) {
        if !self.has(Behaviour::LoneInterpolationsWarn) {
            return;
        }
        let content = block.body.read_without_schema();
        for Attribute { expr, .. } in &content.attributes {
            if matches!(*expr.kind, ExprKind::LoneInterpolation(_)) {
                let detail = "Since Terraform 0.12, an expression needs no \"${ }\" around it.";
                self.warn(expr.span, "Interpolation-only expressions are deprecated", detail);
            }
        }
        for inner in &content.blocks {
            self.warn_of_lone_interpolations(inner);
        }
    }
}
