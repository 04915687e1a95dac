//! The refresh, which these versions make in a walk of its own before the plan.

use std::collections::BTreeMap;

use planscope_core::config::ROOT;
use planscope_core::graph::{Item, NodeId};
use planscope_core::{
    Action, Attributes, InstanceAddress, Mode, ObjectKey, ResourceChange, with_schema_marks,
};
use planscope_provider::schema::SchemaKind;
use planscope_value::Value;

use super::resource::index_of;
use super::{Site, Walk};
use crate::decode::Decoder;
use crate::problem::{Origin, Problem};
use crate::providers;
use crate::scope::Instances;
use crate::text::Event;

/// What the refresh found.
#[derive(Default)]
pub struct Refreshed {
    /// Each object as it was before.
    pub stored: BTreeMap<ObjectKey, Value>,
    pub drift: Vec<ResourceChange>,
}

impl Walk<'_> {
    pub(super) fn refresh(&mut self) -> Refreshed {
        let mut found = Refreshed::default();
        self.state.objects.retain(|key, _| key.address.resource.mode == Mode::Managed);
        let has_objects = !self.state.objects.is_empty();
        self.visit(|walk, site| {
            if site.is_data() { walk.read_all(site) } else { walk.refresh_all(site, has_objects, &mut found) }
        });
        let is_left =
            |key: &&ObjectKey| key.address.resource.mode == Mode::Managed && !found.stored.contains_key(key);
        let others: Vec<_> = self.state.objects.keys().filter(is_left).cloned().collect();
        for key in others {
            self.refresh_object(&key, &mut found);
        }
        found
    }

    /// The block that declares an instance, if there still is one.
    pub(super) fn declaration(&self, address: &InstanceAddress) -> Option<NodeId> {
        let graph = &self.setting.graph;
        graph.find(graph.config.module_at(ROOT, &address.module)?, Item::Resource(address.resource.clone()))
    }

    pub(super) fn provider_of(&self, key: &ObjectKey) -> Option<NodeId> {
        let graph = &self.setting.graph;
        let declared = self.declaration(&key.address).and_then(|id| Some(graph.resource(id)?.provider));
        declared.or_else(|| graph.find_provider(&self.state.objects.get(key)?.provider))
    }

    fn read_all(&mut self, site: Site) -> Option<()> {
        let count = self.known_count(site, &mut vec![])?;
        for index in 0..count {
            let arguments = self.arguments(site, site.address(index, count))?;
            if !self.is_put_off(site, &arguments) {
                self.read(site, &arguments)?;
            }
        }
        let all = self.stored_instances(site);
        self.scope
            .resources
            .insert(site.id, Instances::new(Some(count).filter(|count| *count == all.len()), all));
        Some(())
    }

    #[expect(clippy::unnecessary_wraps, reason = "it stands where a node may fail")]
    fn refresh_all(&mut self, site: Site, has_objects: bool, found: &mut Refreshed) -> Option<()> {
        let count = self.count(site).ok().and_then(Result::ok);
        count.inspect(|count| self.align_first(site, *count));
        let first = ObjectKey::current(site.address(0, 1));
        let is_ours = |key: &&ObjectKey| {
            key.address.module == first.address.module && key.address.resource == first.address.resource
        };
        let keys: Vec<_> =
            self.state.objects.range(&first..).map(|(key, _)| key).take_while(is_ours).cloned().collect();
        for key in keys {
            self.refresh_object(&key, found);
        }
        let mut all = self.stored_instances(site);
        all.retain(|index, _| count.is_some_and(|count| *index < count));
        // Once there is a state, a new instance shows its planned attributes to data sources.
        let problems = self.trail.problems.len();
        for (index, count) in count
            .filter(|_| has_objects)
            .into_iter()
            .flat_map(|count| (0..count).map(move |index| (index, count)))
        {
            if !all.contains_key(&index)
                && let Some(arguments) = self.arguments(site, site.address(index, count))
                && let Some(diff) = self.diff(site, &arguments, &arguments.stored, false)
            {
                all.insert(
                    index,
                    arguments.instance(arguments.config.clone()).after(arguments.null(), diff.into()),
                );
            }
        }
        // The plan will meet the same errors.
        self.trail.problems.truncate(problems);
        self.scope.resources.insert(site.id, Instances::new(count, all));
        Some(())
    }

    /// `a.b` and `a.b.0` are the same instance, whichever the count now calls for.
    pub(super) fn align_first(&mut self, site: Site, count: usize) {
        let (wanted, other) = (site.address(0, count), site.address(0, if count == 1 { 2 } else { 1 }));
        if count > 0
            && !self.state.objects.contains_key(&ObjectKey::current(wanted.clone()))
            && let Some(object) = self.state.objects.remove(&ObjectKey::current(other))
        {
            self.state.objects.insert(ObjectKey::current(wanted), object);
        }
    }

    fn refresh_object(&mut self, key: &ObjectKey, found: &mut Refreshed) -> Option<()> {
        let (address, object) = (&key.address, self.state.objects.get(key)?);
        let Some(configured) = self.provider_of(key).and_then(|id| self.providers.get(&id)) else {
            let message = format!(
                "configuration for {} is not present; a provider configuration block is required for all operations",
                object.provider.source.name
            );
            return self.fail(Problem::new(message, None), Origin::Node(address.to_string()));
        };
        let declared = self.declaration(address).and_then(|id| self.setting.schemas.get(&id).cloned());
        let schema = declared.or_else(|| {
            Some(providers::as_sdk(
                &configured.provider().schema(SchemaKind::Resource, &address.resource.type_name)?,
            ))
        });
        let (schema, stored) = match (schema, &object.attributes) {
            (Some(schema), Attributes::Decoded { value, schema: old })
                if schema.block.implied_type() == old.block.implied_type() =>
            {
                (schema, value.clone())
            }
            (Some(schema), attributes) => {
                let value = configured
                    .provider()
                    .upgrade_state(&schema, &attributes.stored().0, schema.version)
                    .ok()?
                    .value;
                let value = with_schema_marks(&schema.block, value.marked_like(&object.value()));
                (schema, value)
            }
            (None, _) => {
                let schema = providers::made_up_schema(
                    SchemaKind::Resource,
                    &address.resource.type_name,
                    &Value::NULL,
                    &object.value(),
                );
                let value = Decoder::default().stored(&schema.block, &object.value());
                (schema, value)
            }
        };
        let indexed =
            InstanceAddress { key: planscope_core::InstanceKey::Index(index_of(address)), ..address.clone() };
        let is_targeted = self.setting.targets.is_empty()
            || self.setting.targets.iter().any(|target| target.contains(&indexed));
        let mut value = stored.clone();
        if self.setting.revision.options.refresh
            && key.deposed.is_none()
            && (is_targeted || self.declaration(address).is_some())
        {
            let read = configured.read(&schema, &address.to_string(), &stored.unmarked_deep(), self.cloud);
            value = with_schema_marks(&schema.block, read.marked_like(&stored));
            self.trail
                .events
                .push(Event::Refreshed { address: address.clone(), id: Some(stored.attribute("id")) });
        }
        let flat = |value: &Value| {
            planscope_provider::flatten(&schema.block, &value.unmarked_deep(), self.scope.terraform)
        };
        let says_something =
            |(_, text): &(String, ecow::EcoString)| !matches!(text.as_str(), "" | "0" | "false");
        if value != stored
            && !flat(&value)
                .into_iter()
                .filter(says_something)
                .eq(flat(&stored).into_iter().filter(says_something))
        {
            let action = if value.is_null() { Action::Delete } else { Action::Update };
            found.drift.push(ResourceChange::new(
                address.clone(),
                object.provider.source.clone(),
                schema.clone(),
                action,
                stored.clone(),
                value.clone(),
            ));
        }
        found.stored.insert(key.clone(), stored);
        if value.is_null() {
            return self.state.objects.remove(key).map(drop);
        }
        self.state.objects.get_mut(key)?.attributes = Attributes::Decoded { value, schema };
        Some(())
    }
}
