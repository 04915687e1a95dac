//! `provider` blocks, and references to them.

use std::rc::Rc;

use ecow::EcoString;
use planscope_scenario::Behaviour;
use planscope_syntax::{Diagnostic, Expr, Span, is_identifier};

use super::overrides::Declaration;
use super::{NAME_RULE, Reader};
use crate::config::{ProviderBlock, ProviderRef, schemas};

pub(in crate::config) const PROVIDER_NAME_RULE: &str =
    "A provider's name holds only lowercase letters and digits, with single dashes between them.";

/// In upper or lower case.
pub(in crate::config) fn is_provider_name(name: &str) -> bool {
    name.split('-').all(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric))
}

impl Reader<'_> {
    pub(super) fn provider(&mut self, declaration: &Declaration) {
        let span = declaration.block.header;
        let name = declaration.block.labels[0].text.clone();
        if !self.check_provider_name(&name, span) {
            return;
        }
        let (content, body) = self.split("provider", &declaration.body(), &schemas::PROVIDER, &[]);
        for attribute in
            content.attributes.iter().filter(|found| found.name != "alias" && found.name != "version")
        {
            if attribute.name == "for_each" && self.has(Behaviour::ProviderForEach) {
                self.not_modelled(attribute, "Write one block for each alias.");
                continue;
            }
            let detail = format!("A provider block cannot take {:?}.", attribute.name);
            self.error(attribute.name_span, "Reserved argument name in provider block", &detail);
        }
        self.warn_of_lone_interpolations(&declaration.block);
        let alias = self.text(&content, "alias");
        if content.expr("alias").is_some() && !alias.as_deref().is_some_and(is_identifier) {
            // Terraform gives this error no place.
            let detail =
                format!("See the alias of the provider at {}. {NAME_RULE}", self.sources.place(span));
            self.diagnostics.push(Diagnostic::error("Invalid provider configuration alias", detail));
        }
        let version = content.expr("version").and_then(|expr| {
            let summary = "Version constraints inside provider configuration blocks are deprecated";
            if self.has(Behaviour::ProviderVersionWarns) {
                self.warn(expr.span, summary, "Move it to required_providers.");
            }
            self.version_constraint(expr)
        });
        let reference = ProviderRef { name, alias: alias.map(EcoString::from) };
        if !self.claim("provider", reference.to_string(), span, "Duplicate provider configuration") {
            return;
        }
        if !self.is_root && body.is_empty() && version.is_none() {
            self.module.empty_providers.insert(reference, span);
        } else {
            self.module.providers.insert(reference, Rc::new(ProviderBlock { span, version, body }));
        }
    }

    pub(super) fn check_provider_name(&mut self, name: &str, span: Span) -> bool {
        let is_valid = is_provider_name(name) && name == name.to_lowercase();
        if !is_valid {
            self.error(span, "Invalid provider local name", PROVIDER_NAME_RULE);
        }
        is_valid
    }

    pub(super) fn provider_reference(&mut self, expr: &Expr) -> Option<ProviderRef> {
        let traversal = self.unquote(expr, "references")?.as_traversal();
        let Some(traversal) =
            traversal.filter(|found| found.steps.len() == usize::from(found.attribute(0).is_some()))
        else {
            let detail = "Write a provider's name, or its name and alias, such as aws.west. Terraform reads this \
                          before it evaluates anything, so it cannot be calculated.";
            self.error(expr.span, "Invalid provider configuration reference", detail);
            return None;
        };
        let alias = traversal.attribute(0).cloned();
        self.check_provider_name(&traversal.root, expr.span)
            .then_some(ProviderRef { name: traversal.root, alias })
    }
}
