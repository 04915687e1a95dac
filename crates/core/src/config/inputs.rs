//! The values that variables files and the revision give the root module's variables.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_eval::evaluate_constant;
use planscope_scenario::{Files, Revision};
use planscope_syntax::{Body, Diagnostic, Span, did_you_mean, parse_expression};
use planscope_value::Value;

use super::{Config, Input, Module, Variable};

const UNDECLARED: &str = "Value for undeclared variable";

/// Terraform sums up any further ones.
const MAX_UNDECLARED_WARNINGS: usize = 2;

impl Config {
    /// A later source of a value replaces an earlier one.
    pub(super) fn read_inputs(&mut self, revision: &Revision, files: &dyn Files, root: &Module) {
        for (name, text) in &revision.environment_variables {
            if let Some(variable) = root.variables.get(name.as_str()) {
                self.read_argument(variable, text);
            }
        }
        for path in revision.variable_files.iter().filter(|path| files.read(path).is_none()) {
            let detail = format!("There is no file {path:?}.");
            self.diagnostics.push(Diagnostic::error("Failed to read variables file", detail));
        }
        let automatic = files.list(".").into_iter().filter(|entry| !entry.is_folder).map(|entry| entry.name);
        let automatic =
            automatic.filter(|name| name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json"));
        let mut undeclared = BTreeMap::new();
        let standard = ["terraform.tfvars", "terraform.tfvars.json"].map(str::to_owned);
        for path in standard.into_iter().chain(automatic).chain(revision.variable_files.iter().cloned()) {
            if let Some(file) = self.parse(files, &path).filter(|file| file.errors.is_empty()) {
                self.read_variables_file(&file.body, root, &mut undeclared);
            }
        }
        self.warn_of_undeclared(&undeclared, root);
        for (name, text) in &revision.variables {
            if let Some(variable) = root.variables.get(name.as_str()) {
                self.read_argument(variable, text);
            } else {
                self.input_diagnostics.push(Diagnostic::error(UNDECLARED, not_declared(name, root)));
            }
        }
        for variable in root.variables.values() {
            if variable.default.is_none() && !self.inputs.contains_key(&variable.name) {
                let detail = format!("Give var.{} a default, or a value in terraform.tfvars.", variable.name);
                let error = Diagnostic::error("No value for required variable", detail).at(variable.span);
                if variable.constant { &mut self.diagnostics } else { &mut self.input_diagnostics }
                    .push(error);
            }
        }
    }

    fn read_variables_file(
        &mut self,
        body: &Body,
        root: &Module,
        undeclared: &mut BTreeMap<EcoString, Span>,
    ) {
        let mut declarations = body.read_without_schema().blocks;
        declarations.retain(|block| block.kind == "variable" && block.labels.len() == 1);
        for block in &declarations {
            let detail =
                format!("Declare it in a .tf file. Here, write just `{} = value`.", block.labels[0].text);
            self.diagnostics
                .push(Diagnostic::error("Variable declaration in .tfvars file", detail).at(block.kind_span));
        }
        if !declarations.is_empty() {
            return;
        }
        let before = self.diagnostics.len();
        let attributes = body.read_attributes(&mut self.diagnostics);
        if self.has_errors_since(before) {
            return;
        }
        for attribute in attributes {
            let value = evaluate_constant(&attribute.expr, &mut self.diagnostics);
            if root.variables.contains_key(&attribute.name) {
                self.inputs.insert(attribute.name, Input { value, span: Some(attribute.expr.span) });
            } else {
                undeclared.insert(attribute.name, attribute.name_span);
            }
        }
    }

    fn warn_of_undeclared(&mut self, undeclared: &BTreeMap<EcoString, Span>, root: &Module) {
        for (name, span) in undeclared.iter().take(MAX_UNDECLARED_WARNINGS) {
            let detail = format!(
                "The value at {} is not used. {}",
                self.sources.place(*span),
                not_declared(name, root)
            );
            self.diagnostics.push(Diagnostic::warning(UNDECLARED, detail));
        }
        let others: Vec<_> = undeclared.keys().skip(MAX_UNDECLARED_WARNINGS).map(EcoString::as_str).collect();
        if !others.is_empty() {
            let detail = format!("These are also given a value but not declared: {}.", others.join(", "));
            self.diagnostics.push(Diagnostic::warning("Values for undeclared variables", detail));
        }
    }

    /// The text after `-var NAME=`.
    fn read_argument(&mut self, variable: &Variable, text: &str) {
        let value = self.parse_argument(variable, text);
        self.inputs.insert(variable.name.clone(), Input { value, span: None });
    }

    fn parse_argument(&mut self, variable: &Variable, text: &str) -> Value {
        if variable.takes_text {
            return Value::string(text);
        }
        let file = self.sources.add(format!("<value for var.{}>", variable.name), text);
        match parse_expression(text, Span { file, ..Span::default() }) {
            Ok(expr) => evaluate_constant(&expr, &mut self.input_diagnostics),
            Err(errors) => {
                self.input_diagnostics.extend(errors);
                Value::dynamic()
            }
        }
    }
}

fn not_declared(name: &str, root: &Module) -> String {
    let suggestion = did_you_mean(name, root.variables.keys().map(EcoString::as_str));
    format!("The root module declares no variable named {name:?}.{suggestion}")
}
