//! Loading an object from the state, and reading it again from the simulated API.

use std::rc::Rc;

use planscope_provider::schema::ResourceSchema;
use planscope_scenario::{AssumptionKind, Behaviour};
use planscope_syntax::Diagnostic;
use planscope_value::Value;

use super::Walk;
use crate::graph::NodeId;
use crate::schema_paths::{with_empty_blocks, with_schema_marks};
use crate::state::with_sensitive;
use crate::{Action, Attributes, ObjectKey, ResourceChange};

/// An object's value in the state, and after the refresh. Null where there is none.
pub struct Prior {
    pub stored: Value,
    pub refreshed: Value,
}

impl Walk<'_> {
    pub(super) fn prior(
        &mut self,
        key: &ObjectKey,
        provider: NodeId,
        schema: &Rc<ResourceSchema>,
    ) -> Option<Prior> {
        let stored = self.load(key, provider, schema)?;
        if stored.is_null() {
            return Some(Prior { refreshed: stored.clone(), stored });
        }
        let mut refreshed = stored.clone();
        if self.revision.options.refresh && key.deposed.is_none() {
            let problem = self.cloud.drift_problem(schema, &key.address.to_string());
            self.report_problems(&key.address, None, problem)?;
            let configured = self.trail.providers.get(&provider)?;
            let mut read =
                configured.read(schema, &key.address.to_string(), &stored.unmarked_deep(), self.cloud);
            if self.revision.terraform.has(Behaviour::RefreshNormalisesBlocks) {
                read = with_empty_blocks(&schema.block, &read);
            }
            refreshed = with_schema_marks(&schema.block, read.marked_like(&stored)).shared_with(&[&stored]);
        }
        let object = self.state.objects.get_mut(key)?;
        object.attributes = Attributes::Decoded { value: refreshed.clone(), schema: schema.clone() };
        if !refreshed.is_equal(&stored) {
            let action = if refreshed.is_null() { Action::Delete } else { Action::Update };
            let (address, source) = (key.address.clone(), object.provider.source.clone());
            let drift = ResourceChange::new(
                address,
                source,
                schema.clone(),
                action,
                stored.clone(),
                refreshed.clone(),
            );
            self.planning.drift.push(drift);
        }
        if refreshed.is_null() {
            self.state.objects.remove(key);
        }
        Some(Prior { stored, refreshed })
    }

    /// The stored object in the shape of today's schema, as the provider hands it back.
    pub(super) fn load(
        &mut self,
        key: &ObjectKey,
        provider: NodeId,
        schema: &Rc<ResourceSchema>,
    ) -> Option<Value> {
        let Some(object) = self.state.objects.get(key) else {
            return Some(Value::null(schema.block.implied_type().clone()));
        };
        if let Attributes::Decoded { value, schema: old } = &object.attributes
            && (Rc::ptr_eq(old, schema)
                || (old.version == schema.version && old.block.implied_type() == schema.block.implied_type()))
        {
            return Some(with_empty_blocks(&schema.block, value));
        }
        let (json, version, sensitive) = object.attributes.stored();
        let (address, provider) = (&key.address, &self.graph.provider(provider)?.provider);
        let old_type = self.planning.previous.get(address).map(|previous| &previous.resource.type_name);
        let value = if let Some(old_type) = old_type.filter(|old_type| **old_type != schema.name) {
            let Some(moved) = provider.move_state(old_type, &json, schema) else {
                let detail = format!(
                    "Planscope knows of no way for the provider to turn a {old_type} into {address}."
                );
                self.report(Diagnostic::error("Unsupported `moved` across resource types", detail));
                return None;
            };
            moved
        } else {
            let upgraded = match provider.upgrade_state(schema, &json, version) {
                Ok(upgraded) => upgraded,
                Err(problem) => return self.report_problems(address, None, [problem]).and(None),
            };
            if upgraded.migrated {
                let message = format!(
                    "The real provider migrates this object from version {version} of its schema to version {}. \
                     Planscope only carries over the attributes that still fit.",
                    schema.version
                );
                self.assume(AssumptionKind::NotModelled, address, message, None);
            } else if !upgraded.lost.is_empty() {
                let message = format!(
                    "What the state holds for `{}` does not fit the provider's schema, so Planscope takes it as not \
                     set. The file may be damaged, or from another version of the provider. Terraform may refuse it.",
                    upgraded.lost.join("`, `")
                );
                self.assume(AssumptionKind::NotModelled, address, message, None);
            }
            upgraded.value
        };
        Some(with_schema_marks(&schema.block, with_sensitive(value, &sensitive)))
    }
}
