//! `module` blocks.

use std::collections::BTreeMap;
use std::rc::Rc;

use planscope_scenario::Behaviour;
use planscope_syntax::{Expr, ObjectItem, Span};
use planscope_value::Value;

use super::Reader;
use super::overrides::Declaration;
use crate::config::{ModuleCall, ProviderRef, schemas};

impl Reader<'_> {
    pub(super) fn call(&mut self, declaration: &Declaration) {
        let (label, span) = (&declaration.block.labels[0], declaration.block.header);
        self.check_name(label, "Invalid module instance name");
        let (content, body) = self.split("module", &declaration.body(), &schemas::MODULE, &[]);
        let mut provider_spans = BTreeMap::new();
        let call = ModuleCall {
            name: label.text.clone(),
            span,
            source: content.expr("source").cloned().unwrap_or_else(|| Expr::literal(Value::dynamic(), span)),
            version: content.expr("version").cloned(),
            body,
            repetition: self.repetition(&content),
            depends_on: self.depends_on(&content),
            providers: self.passed_providers(content.expr("providers"), &mut provider_spans),
            provider_spans,
            ignores_nested_deprecations: self.flag(&content, "ignore_nested_deprecations").unwrap_or(false),
        };
        if call.is_computed() && !self.has(Behaviour::ComputedModuleSources) {
            for expr in call.version.iter().chain([&call.source]) {
                self.require_constant(expr);
            }
        }
        if self.claim("module", label.text.to_string(), span, "Duplicate module call") {
            self.module.calls.insert(label.text.clone(), Rc::new(call));
        }
    }

    fn passed_providers(
        &mut self,
        map: Option<&Expr>,
        spans: &mut BTreeMap<ProviderRef, Span>,
    ) -> BTreeMap<ProviderRef, ProviderRef> {
        let mut passed = BTreeMap::new();
        if let Some(other) = map.filter(|map| map.as_map().is_none()) {
            self.error(
                other.span,
                "Invalid expression",
                "Write the providers out as a map: { aws = aws.west }.",
            );
        }
        for ObjectItem { key, value } in map.and_then(Expr::as_map).unwrap_or_default() {
            let (Some(inside), Some(outside)) =
                (self.provider_reference(key), self.provider_reference(value))
            else {
                continue;
            };
            if passed.insert(inside.clone(), outside).is_some() {
                self.error(
                    value.span,
                    "Duplicate provider address",
                    &format!("{inside} is already passed above."),
                );
            }
            spans.insert(inside, key.span.to(value.span));
        }
        passed
    }
}
