//! Variables, local values and outputs.

use std::rc::Rc;

use planscope_eval::{TypeConstraint, evaluate_constant};
use planscope_scenario::Behaviour;
use planscope_syntax::{Attribute, Block, BodySchema, Content, Expr, Label};
use planscope_value::{Type, Value};

use super::Reader;
use super::literals::is_quoted;
use super::overrides::{Declaration, NOTHING_TO_OVERRIDE};
use crate::config::{Local, Output, Variable, schemas};

impl Reader<'_> {
    pub(super) fn variable(&mut self, declaration: &Declaration) {
        let (label, span) = (&declaration.block.labels[0], declaration.block.header);
        let content = self.content_of("variable", &declaration.body(), &schemas::VARIABLE);
        self.check_name(label, "Invalid variable name");
        if schemas::MODULE.has_attribute(&label.text) || schemas::MODULE.block_labels(&label.text).is_some() {
            let detail =
                format!("{:?} has a meaning of its own in a module block. Choose another name.", label.text);
            self.error(label.span, "Invalid variable name", &detail);
        }
        let constraint = content.expr("type").map_or(TypeConstraint::ANY, |expr| self.variable_type(expr));
        let nullable = self.flag(&content, "nullable").unwrap_or(true);
        let variable = Variable {
            name: label.text.clone(),
            span,
            default: self.default(declaration, &content, &constraint, nullable),
            takes_text: content.expr("type").is_none() || constraint.ty.is_primitive(),
            constraint,
            description: self.text(&content, "description"),
            nullable,
            sensitive: self.flag(&content, "sensitive").unwrap_or(false),
            ephemeral: self.flag(&content, "ephemeral").unwrap_or(false),
            constant: self.flag(&content, "const").unwrap_or(false),
            deprecated: self.text(&content, "deprecated"),
            validations: self.conditions(&declaration.block, &content, "validation"),
        };
        self.check_variable(&variable);
        self.check_variable_for_release(&variable, &content);
        if self.claim("variable", label.text.to_string(), span, "Duplicate variable declaration") {
            self.module.variables.insert(label.text.clone(), Rc::new(variable));
        }
    }

    fn check_variable(&mut self, variable: &Variable) {
        for (is_set, word) in [(variable.sensitive, "sensitive"), (variable.ephemeral, "ephemeral")] {
            if is_set && variable.constant {
                let detail =
                    "A const variable can decide which modules are installed, so its value is not secret.";
                self.error(variable.span, &format!("Const variable cannot be {word}"), detail);
            }
        }
        for validation in &variable.validations {
            let traversals = validation.condition.traversals();
            if !traversals
                .iter()
                .any(|found| found.root == "var" && found.attribute(0) == Some(&variable.name))
            {
                let detail =
                    format!("The condition must use var.{}, the variable that it checks.", variable.name);
                self.error(validation.condition.span, "Invalid variable validation condition", &detail);
            }
        }
    }

    fn variable_type(&mut self, expr: &Expr) -> TypeConstraint {
        if is_quoted(expr) {
            let value = evaluate_constant(expr, self.diagnostics);
            let detail = "Since Terraform 0.12 a type takes no quotes: string, list(string) or map(string).";
            match value.as_str() {
                Some(name @ ("string" | "list" | "map")) if self.has(Behaviour::QuotedTypes) => {
                    if self.has(Behaviour::QuotedTypesWarn) {
                        self.warn(expr.span, "Quoted type constraints are deprecated", detail);
                    }
                    return bare_type(name).unwrap_or(TypeConstraint::ANY);
                }
                Some("string" | "list" | "map") => {
                    self.error(expr.span, "Invalid quoted type constraints", detail);
                }
                Some(_) => self.error(expr.span, "Invalid legacy variable type hint", detail),
                None => {}
            }
            return TypeConstraint::ANY;
        }
        let before = self.diagnostics.len();
        let bare = expr.as_keyword().and_then(|name| bare_type(&name));
        let constraint = bare.unwrap_or_else(|| TypeConstraint::parse(expr, self.diagnostics));
        if self.diagnostics.len() == before { constraint } else { TypeConstraint::ANY }
    }

    fn default(
        &mut self,
        declaration: &Declaration,
        content: &Content,
        constraint: &TypeConstraint,
        nullable: bool,
    ) -> Option<Value> {
        let expr = content.expr("default")?;
        let detail = match constraint.apply(&evaluate_constant(expr, self.diagnostics)) {
            Ok(value) if nullable || !value.is_null() => return Some(value),
            Ok(_) => "The default is null, but the variable has nullable = false.".to_owned(),
            Err(error) => {
                format!("It does not fit the variable's type: default{}: {}.", error.path, error.message)
            }
        };
        let span = declaration.overrides.last().map_or(expr.span, |block| block.header);
        self.error(span, "Invalid default value for variable", &detail);
        Some(Value::dynamic())
    }

    pub(super) fn locals(&mut self, block: &Block) {
        for attribute in block.body.read_attributes(self.diagnostics) {
            let label = Label { text: attribute.name.clone(), span: attribute.name_span };
            self.check_name(&label, "Invalid local value name");
            if self.claim(
                "local value",
                label.text.into(),
                attribute.span(),
                "Duplicate local value definition",
            ) {
                self.set_local(attribute);
            }
        }
    }

    pub(super) fn override_locals(&mut self, block: &Block) {
        for attribute in block.body.read_attributes(self.diagnostics) {
            if self.module.locals.contains_key(&attribute.name) {
                self.set_local(attribute);
            } else {
                self.error(
                    attribute.span(),
                    "Missing base local value definition to override",
                    NOTHING_TO_OVERRIDE,
                );
            }
        }
    }

    fn set_local(&mut self, attribute: Attribute) {
        let local = Local { span: attribute.span(), name: attribute.name, expr: attribute.expr };
        self.module.locals.insert(local.name.clone(), Rc::new(local));
    }

    pub(super) fn output(&mut self, declaration: &Declaration) {
        let (label, span) = (&declaration.block.labels[0], declaration.block.header);
        let content = self.content_of("output", &declaration.body(), &schemas::OUTPUT);
        self.check_name(label, "Invalid output name");
        self.text(&content, "description");
        for block in content.blocks_of("postcondition") {
            self.error(
                block.kind_span,
                "Postconditions are not allowed",
                "An output takes preconditions only.",
            );
        }
        if let Some(deprecated) = content.attribute("deprecated").filter(|_| self.is_root) {
            let detail = "A deprecation warns the module's callers, and the root module has none.";
            self.error(deprecated.span(), "Root module output deprecated", detail);
        }
        let output = Output {
            name: label.text.clone(),
            span,
            value: content.expr("value").cloned().unwrap_or_else(|| Expr::literal(Value::dynamic(), span)),
            constraint: content.expr("type").map(|expr| TypeConstraint::parse(expr, self.diagnostics)),
            sensitive: self.flag(&content, "sensitive").unwrap_or(false),
            ephemeral: self.flag(&content, "ephemeral").unwrap_or(false),
            deprecated: self.text(&content, "deprecated"),
            depends_on: self.depends_on(&content),
            preconditions: self.conditions(&declaration.block, &content, "precondition"),
        };
        if self.claim("output", label.text.to_string(), span, "Duplicate output definition") {
            self.module.outputs.insert(label.text.clone(), Rc::new(output));
        }
    }
}

/// The three types that Terraform 0.11 had.
fn bare_type(name: &str) -> Option<TypeConstraint> {
    let mut constraint = TypeConstraint::ANY;
    constraint.ty = match name {
        "string" => Type::String,
        "list" => Type::list(Type::Dynamic),
        "map" => Type::map(Type::Dynamic),
        _ => return None,
    };
    Some(constraint)
}
