//! Conditions of every kind, and `check` blocks.

use std::rc::Rc;

use planscope_syntax::{Block, Body, Content, Schema};

use super::Reader;
use super::overrides::Declaration;
use crate::Mode;
use crate::config::{Check, Condition, Resource, schemas};

impl Reader<'_> {
    /// The conditions of one kind inside `owner`. Any that an override file brings are refused.
    pub(super) fn conditions(&mut self, owner: &Block, content: &Content, kind: &str) -> Vec<Condition> {
        let mut conditions = vec![];
        for block in content.blocks_of(kind) {
            if block.header.file == owner.header.file {
                conditions.extend(self.condition(block));
            } else {
                let summary = format!("Can't override {kind} blocks");
                self.error(block.header, &summary, "An override file cannot add or change conditions.");
            }
        }
        conditions
    }

    fn condition(&mut self, block: &Block) -> Option<Condition> {
        let content = self.content(&block.body, &schemas::CONDITION);
        let condition = content.expr("condition")?.clone();
        if condition.traversals().is_empty() {
            let detail = "This condition refers to nothing, so its result can never change.";
            self.error(condition.span, &format!("Invalid {} expression", block.kind), detail);
        }
        let error_message = content.expr("error_message").unwrap_or(&condition).clone();
        Some(Condition { span: block.header, condition, error_message })
    }

    pub(super) fn check(&mut self, block: &Block) {
        let (name, span) = (block.labels[0].text.clone(), block.header);
        let content = self.content(&block.body, &schemas::CHECK);
        self.check_name(&block.labels[0], "Invalid check block name");
        if let Some(data) = self.single(&content, "data", "Multiple data resource blocks") {
            let data = Block { body: self.refuse_meta_arguments(&data.body), ..data.clone() };
            let resource = self.resource(&Declaration::new(data), Mode::Data);
            self.add_resource(Resource { check: Some(name.clone()), ..resource });
        }
        let mut assertions = vec![];
        for assertion in content.blocks_of("assert") {
            let before = self.diagnostics.len();
            assertions.extend(self.condition(assertion).filter(|_| self.diagnostics.len() == before));
        }
        if assertions.is_empty() {
            self.error(span, "Zero assert blocks", "A check needs at least one valid assert block.");
        }
        if self.claim("check", name.to_string(), span, &format!("Duplicate check {name:?} configuration")) {
            self.module.checks.insert(name.clone(), Rc::new(Check { name, span, assertions }));
        }
    }

    /// Returns the body of a check's data source without what only other data sources may have.
    fn refuse_meta_arguments(&mut self, body: &Body) -> Body {
        let refused =
            Schema { required: &[], optional: &["count", "for_each"], blocks: &[("lifecycle", &[])] };
        let (content, rest) = body.read_partly(&refused, self.diagnostics);
        for attribute in &content.attributes {
            let summary = format!("Invalid {:?} attribute", attribute.name);
            self.error(attribute.name_span, &summary, "A data source inside a check cannot be repeated.");
        }
        for lifecycle in content.blocks_of("lifecycle") {
            self.error(
                lifecycle.header,
                "Invalid lifecycle block",
                "A data source inside a check takes none.",
            );
        }
        rest
    }
}
