//! `required_providers` blocks.

use planscope_eval::evaluate_constant;
use planscope_syntax::{Attribute, Block, Expr, ObjectItem, Span, did_you_mean};

use super::Reader;
use super::literals::quiet_text;
use super::providers::{PROVIDER_NAME_RULE, is_provider_name};
use crate::ProviderSource;
use crate::config::{ProviderRef, RequiredProvider};

const INVALID_OBJECT: &str = "Invalid required_providers object";
const KEYS: [&str; 3] = ["source", "version", "configuration_aliases"];

impl Reader<'_> {
    pub(super) fn required_providers(&mut self, block: &Block) {
        for attribute in block.body.read_attributes(self.diagnostics) {
            if let Some(required) = self.required_provider(&attribute) {
                self.module.required_providers.insert(attribute.name, required);
            }
        }
    }

    fn required_provider(&mut self, Attribute { name, expr, .. }: &Attribute) -> Option<RequiredProvider> {
        let source = ProviderSource::implied_by(&name.to_lowercase());
        let mut required = RequiredProvider { span: expr.span, source, version: None, aliases: vec![] };
        if evaluate_constant(expr, &mut vec![]).ty().is_primitive() {
            required.version = self.version_constraint(expr);
            if !is_provider_name(name) {
                self.error(expr.span, "Invalid provider name", PROVIDER_NAME_RULE);
            }
            return Some(required);
        }
        if !self.check_provider_name(name, expr.span) {
            return None;
        }
        let Some(items) = expr.as_map() else {
            self.error(
                expr.span,
                INVALID_OBJECT,
                "Write `{ source = \"namespace/name\", version = \"~> 1.0\" }`.",
            );
            return None;
        };
        for ObjectItem { key, value } in items {
            let key_value = evaluate_constant(key, self.diagnostics);
            match key_value.as_str() {
                Some("source") => required.source = self.provider_source(value).unwrap_or(required.source),
                Some("version") if quiet_text(value).is_some() => {
                    required.version = self.version_constraint(value);
                }
                Some("version") => {
                    self.error(value.span, "Invalid version constraint", "This must be a plain string.");
                }
                Some("configuration_aliases") => required.aliases = self.configuration_aliases(name, value),
                Some(other) => {
                    let detail = format!(
                        "A requirement has only source, version and configuration_aliases. Settings go in a \
                         provider block.{}",
                        did_you_mean(other, KEYS)
                    );
                    self.error(key.span, INVALID_OBJECT, &detail);
                    break;
                }
                None if key_value.is_known() => {
                    self.error(key.span, "Invalid Attribute", "A key here is a name.");
                }
                None => {}
            }
        }
        Some(required)
    }

    fn provider_source(&mut self, expr: &Expr) -> Option<ProviderSource> {
        let Some(text) = quiet_text(expr) else {
            self.error(
                expr.span,
                "Invalid source",
                "This must be a plain string, such as \"hashicorp/aws\".",
            );
            return None;
        };
        self.check_source(&text, expr.span).then(|| ProviderSource::parse(&text)).flatten()
    }

    fn check_source(&mut self, text: &str, span: Span) -> bool {
        let parts: Vec<_> = text.rsplit('/').collect();
        let is_host = |host: &&str| host.chars().all(|next| next.is_alphanumeric() || "-.:".contains(next));
        let (summary, detail) = if parts.len() > 3 || parts.contains(&"") {
            ("Invalid provider source string", "A source is namespace/name, or host/namespace/name.")
        } else if !is_provider_name(parts[0]) {
            ("Invalid provider type", PROVIDER_NAME_RULE)
        } else if parts.get(1).is_some_and(|namespace| *namespace != "-" && !is_provider_name(namespace)) {
            ("Invalid provider namespace", PROVIDER_NAME_RULE)
        } else if !parts.get(2).is_none_or(is_host) {
            (
                "Invalid provider source hostname",
                "The first of three parts must be the host name of a registry.",
            )
        } else if parts.len() > 1 && parts[0].starts_with("terraform-") {
            (
                "Invalid provider type",
                "Leave out the terraform-provider- that starts the name of its repository.",
            )
        } else {
            return true;
        };
        self.error(span, summary, detail);
        false
    }

    fn configuration_aliases(&mut self, name: &str, list: &Expr) -> Vec<ProviderRef> {
        let mut aliases = vec![];
        for item in self.list(Some(list)) {
            let Some(traversal) = self.traversal(item) else { continue };
            let alias = traversal.attribute(0).cloned();
            if traversal.root == name && (alias.is_some() || traversal.steps.is_empty()) {
                aliases.push(ProviderRef { name: traversal.root, alias });
            } else {
                self.error(
                    list.span,
                    "Invalid configuration_aliases value",
                    &format!("Write each as {name}.ALIAS."),
                );
            }
        }
        aliases
    }
}
