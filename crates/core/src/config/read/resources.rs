//! `resource`, `data` and `ephemeral` blocks.

use std::rc::Rc;

use super::Reader;
use super::overrides::Declaration;
use crate::config::{ProviderRef, Resource, schemas};
use crate::{Mode, ResourceName};

impl Reader<'_> {
    pub(super) fn top_level_resource(&mut self, declaration: &Declaration, mode: Mode) {
        let resource = self.resource(declaration, mode);
        self.add_resource(resource);
    }

    pub(super) fn resource(&mut self, declaration: &Declaration, mode: Mode) -> Resource {
        let block = &declaration.block;
        let (schema, summaries) = match mode {
            Mode::Managed => (&schemas::RESOURCE, ["Invalid resource type name", "Invalid resource name"]),
            Mode::Data => (&schemas::DATA, ["Invalid data source name", "Invalid data resource name"]),
            Mode::Ephemeral => {
                (&schemas::DATA, ["Invalid ephemeral resource type", "Invalid ephemeral resource name"])
            }
        };
        for (label, summary) in block.labels.iter().zip(summaries) {
            self.check_name(label, summary);
        }
        self.warn_of_lone_interpolations(block);
        let name = ResourceName {
            mode,
            type_name: block.labels[0].text.clone(),
            name: block.labels[1].text.clone(),
        };
        let (content, body) =
            self.split(&block.kind, &declaration.body(), schema, &["lifecycle", "connection", "provisioner"]);
        let provider = content.expr("provider").and_then(|expr| self.provider_reference(expr));
        let (provisioners, connection) = self.provisioners(&name.to_string(), &content);
        Resource {
            span: block.header,
            type_span: block.labels[0].span,
            body,
            repetition: self.repetition(&content),
            names_provider: provider.is_some(),
            provider: provider.unwrap_or_else(|| ProviderRef::implied_by(&name.type_name)),
            depends_on: self.depends_on(&content),
            lifecycle: self.lifecycle(declaration, &name),
            provisioners,
            connection,
            check: None,
            name,
        }
    }

    pub(super) fn add_resource(&mut self, resource: Resource) {
        let name = resource.name.clone();
        let word = if name.mode == Mode::Managed { "resource".to_owned() } else { name.mode.to_string() };
        let summary = format!("Duplicate {word} {:?} configuration", name.type_name);
        if self.claim("resource", name.to_string(), resource.span, &summary) {
            self.module.resources.insert(name, Rc::new(resource));
        }
    }
}
