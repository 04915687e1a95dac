//! `moved`, `removed` and `import` blocks.

use std::rc::Rc;

use planscope_scenario::Behaviour;
use planscope_syntax::{Accessor, Block, Content, Expr, ExprKind, Span, StepKind, Traversal};

use super::Reader;
use super::lifecycle::RESERVED_ROOTS;
use crate::config::{Import, Moved, ProviderRef, Removed, schemas};
use crate::{AddressPattern, InstanceKey, Mode};

impl Reader<'_> {
    pub(super) fn moved(&mut self, block: &Block) {
        let before = self.diagnostics.len();
        let content = self.content(&block.body, &schemas::MOVED);
        let (Some(from), Some(to)) = (self.address(&content, "from"), self.address(&content, "to")) else {
            return;
        };
        if self.diagnostics.len() == before && from.resource.is_some() != to.resource.is_some() {
            let detail = "A resource moves to a resource, and a module to a module. Here one is each.";
            self.error(block.header, "Invalid \"moved\" addresses", detail);
        }
        self.module.moved.push(Moved { span: block.header, from, to });
    }

    pub(super) fn removed(&mut self, block: &Block) {
        let content = self.content_of("removed", &block.body, &schemas::REMOVED);
        let mut destroy = !self.has(Behaviour::RemovedForgetsByDefault);
        if content.blocks_of("lifecycle").next().is_none()
            && self.has(Behaviour::RemovedWithoutLifecycleWarns)
        {
            let detail = "Without `lifecycle { destroy = true }`, the object is only dropped from the state.";
            self.warn(block.header, "Missing lifecycle from the removed block", detail);
        }
        for lifecycle in content.blocks_of("lifecycle") {
            let content = self.content(&lifecycle.body, &schemas::REMOVED_LIFECYCLE);
            destroy = self.flag(&content, "destroy").unwrap_or(destroy);
        }
        let from = self.address(&content, "from");
        self.removal_provisioners(&content, from.as_ref().filter(|from| from.resource.is_some()));
        let (Some(from), Some(expr)) = (from, content.expr("from")) else { return };
        let every_instance = "A removed block stands for every instance, so its address takes no keys.";
        match &from.resource {
            _ if from.module != from.module.without_keys() => {
                self.error(expr.span, "Module instance keys not allowed", every_instance);
            }
            Some((resource, _)) if resource.mode == Mode::Data => {
                self.error(
                    expr.span,
                    "Data source address not allowed",
                    "To remove a data source, just delete its block.",
                );
            }
            Some((_, key)) if !key.is_none() => {
                self.error(expr.span, "Resource instance keys not allowed", every_instance);
            }
            _ => {}
        }
        self.module.removed.push(Removed { span: block.header, from, destroy });
    }

    fn removal_provisioners(&mut self, content: &Content, resource: Option<&AddressPattern>) {
        let Some(resource) = resource else {
            for inner in content.blocks.iter().filter(|inner| inner.kind != "lifecycle") {
                let summary = format!("Invalid {} block", inner.kind);
                self.error(inner.header, &summary, "This needs `from` to be the address of a resource.");
            }
            return;
        };
        let (provisioners, _) = self.provisioners(&resource.to_string(), content);
        for provisioner in provisioners.iter().filter(|provisioner| !provisioner.on_destroy) {
            self.error(
                provisioner.span,
                "Invalid provisioner block",
                "Here a provisioner needs when = destroy.",
            );
        }
    }

    pub(super) fn import(&mut self, block: &Block) {
        let before = self.diagnostics.len();
        let content = self.content_of("import", &block.body, &schemas::IMPORT);
        if let Some(id) = content.expr("id").filter(|_| !self.has(Behaviour::ComputedImportIds)) {
            self.require_constant(id);
        }
        if let Some(to) = content.expr("to").filter(|to| to.as_traversal().is_none()) {
            self.requires(Behaviour::ComputedImportKeys, "A computed key", to.span, "Invalid expression");
        }
        if content.expr("to").is_some() && self.diagnostics.len() > before {
            return;
        }
        let [id, identity, for_each] = ["id", "identity", "for_each"].map(|name| content.expr(name).cloned());
        if id.is_some() == identity.is_some() {
            self.error(block.header, "Invalid import block", "Name the object by either id or identity.");
        }
        let Some(written) = content.expr("to") else { return };
        let to = written.as_native().unwrap_or_else(|| written.clone());
        let Some(to_resource) = self.import_target(&to) else {
            let detail = "Write the address of a resource block, without quotes, such as aws_instance.web.";
            return self.error(written.span, "Invalid import address", detail);
        };
        let provider = self.import_provider(&content, &to_resource);
        if let Some(address) = to.as_traversal().and_then(|found| AddressPattern::from_traversal(&found).ok())
        {
            let summary = format!("Duplicate import configuration for {:?}", address.to_string());
            self.claim("import to", address.to_string(), written.span, &summary);
        }
        self.module.imports.push(Rc::new(Import {
            span: block.header,
            to,
            to_resource,
            id,
            identity,
            for_each,
            provider,
        }));
    }

    /// The resource block that an address lies in, whatever its keys come to.
    fn import_target(&mut self, to: &Expr) -> Option<AddressPattern> {
        let Some(traversal) = without_calculated_keys(to) else {
            self.refuse_traversal(to.span);
            return None;
        };
        let address = self.parse_address(&traversal)?;
        let Some((resource, _)) = address.resource else {
            self.error(to.span, "Invalid address", "This names a module. Add the resource inside it.");
            return None;
        };
        let module = address.module.without_keys();
        (resource.mode == Mode::Managed)
            .then_some(AddressPattern { module, resource: Some((resource, InstanceKey::None)) })
    }

    fn import_provider(&mut self, content: &Content, target: &AddressPattern) -> Option<(ProviderRef, Span)> {
        let attribute = content.attribute("provider")?;
        if !target.module.is_root() {
            let detail =
                "A resource inside a module gets its provider from the module call. Remove this argument.";
            self.error(attribute.span(), "Invalid import provider argument", detail);
        }
        Some((self.provider_reference(&attribute.expr)?, attribute.span()))
    }

    fn address(&mut self, content: &Content, name: &str) -> Option<AddressPattern> {
        let traversal = self.traversal(content.expr(name)?)?;
        self.parse_address(&traversal)
    }

    fn parse_address(&mut self, traversal: &Traversal) -> Option<AddressPattern> {
        let (summary, detail) = match AddressPattern::from_traversal(traversal) {
            _ if has_broken_module_step(traversal) => (
                "Invalid address operator",
                "Write module.NAME, then at most a string or whole number as key.".to_owned(),
            ),
            Ok(_) if traversal.root != "module" && RESERVED_ROOTS.contains(&traversal.root.as_str()) => (
                "Invalid address",
                format!("{} does not start the address of a resource or a module.", traversal.root),
            ),
            Ok(address) => return Some(address),
            Err(detail) => ("Invalid address", detail),
        };
        self.error(traversal.span, summary, &detail);
        None
    }
}

fn without_calculated_keys(expr: &Expr) -> Option<Traversal> {
    let ExprKind::Access { base, accessors } = &*expr.kind else { return expr.as_traversal() };
    let mut traversal = base.as_traversal()?;
    for accessor in accessors {
        match accessor {
            Accessor::Step(step) => traversal.steps.push(step.clone()),
            Accessor::Index { .. } => {}
            Accessor::Splat { .. } => return None,
        }
    }
    Some(traversal)
}

fn has_broken_module_step(traversal: &Traversal) -> bool {
    let (mut word, mut at) = (Some(&traversal.root), 0);
    while word.is_some_and(|word| word == "module") {
        if traversal.attribute(at).is_none() {
            return true;
        }
        at += 1;
        if let Some(StepKind::Index(key)) = traversal.steps.get(at).map(|step| &step.kind) {
            if InstanceKey::from_value(key).is_none() {
                return true;
            }
            at += 1;
        }
        word = traversal.attribute(at);
        at += 1;
    }
    false
}
