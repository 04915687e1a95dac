//! Objects that the state has and the configuration no longer asks for.

use planscope_provider::schema::SchemaKind;
use planscope_scenario::AssumptionKind;
use planscope_scenario::{Behaviour, Product};
use planscope_syntax::Diagnostic;
use planscope_value::Value;

use super::Walk;
use crate::config::{ROOT, Repetition, Resource};
use crate::graph::{Item, NodeId, ResourceNode};
use crate::providers::schema_of_stored;
use crate::state::of_resource;
use crate::{Action, InstanceAddress, InstanceKey, Mode, ModuleAddress, ObjectKey, Reason, ResourceChange};

/// What the configuration says about an address.
pub(super) enum Standing {
    Declared,
    Gone(Reason),
    /// An error, a target or a missing module kept the walk from finding out.
    Undecided,
}

impl Walk<'_> {
    /// Instances about to be destroyed count as changes of their resource.
    pub(super) fn note_surplus_instances(&mut self, id: NodeId, module: &ModuleAddress, node: &ResourceNode) {
        let mut stored = of_resource(&self.state.objects, module, &node.declaration.name);
        if stored.any(|(key, _)| !self.planning.claimed.contains(&key.address)) {
            self.planning.pending.entry(id).or_default().insert(module.clone());
        }
    }

    pub(super) fn plan_removals(&mut self) {
        let is_destroy = self.revision.options.destroy;
        let doomed = self.destroy_targets();
        if is_destroy {
            self.planning.changes.clear();
            self.checks.clear();
            self.done.fill(false);
        }
        let mut forgotten = vec![];
        for key in self.state.objects.keys().cloned().collect::<Vec<_>>() {
            let is_claimed = self.planning.claimed.contains(&key.address);
            let reason = match if is_claimed { Standing::Declared } else { self.standing(&key.address) } {
                _ if !doomed(&key.address) => continue,
                Standing::Gone(reason) => Some(reason).filter(|_| key.deposed.is_none() && !is_destroy),
                _ if is_destroy || key.deposed.is_some() => None,
                Standing::Declared | Standing::Undecided => continue,
            };
            if key.address.resource.mode == Mode::Data {
                self.state.objects.remove(&key);
            } else if self.plan_removal(&key, reason, is_claimed && key.deposed.is_none())
                == Some(Action::Forget)
            {
                forgotten.push(format!("\n - {}", key.address));
            }
        }
        if !forgotten.is_empty() && self.revision.terraform.has(Behaviour::ForgettingWarns) {
            let summary = match self.revision.terraform.product {
                Product::Terraform => "Some objects will no longer be managed by Terraform",
                Product::OpenTofu => "Resource going to be removed from the state",
            };
            let detail = format!("These leave the state, but are not destroyed:{}", forgotten.concat());
            self.report(Diagnostic::warning(summary, detail));
        }
    }

    /// Whether `-target` lets an object be destroyed. A destroy takes along what depends on a target.
    fn destroy_targets(&self) -> impl Fn(&InstanceAddress) -> bool + use<> {
        let targets = self.targets.clone();
        let is_target = move |address: &InstanceAddress| {
            targets.is_empty() || targets.iter().any(|target| target.contains(address))
        };
        let mut dependents = rustc_hash::FxHashSet::default();
        while self.revision.options.destroy && !self.targets.is_empty() {
            let objects = self.state.objects.iter();
            let doomed: Vec<_> = objects
                .clone()
                .filter(|(key, _)| is_target(&key.address))
                .map(|(key, _)| key.address.without_keys())
                .collect();
            let needs_doomed = objects.filter(|(_, object)| {
                object.dependencies.iter().any(|name| doomed.contains(name) || dependents.contains(name))
            });
            let found: rustc_hash::FxHashSet<_> =
                needs_doomed.map(|(key, _)| key.address.without_keys()).collect();
            if found.len() == dependents.len() {
                break;
            }
            dependents = found;
        }
        move |address| is_target(address) || dependents.contains(&address.without_keys())
    }

    fn plan_removal(
        &mut self,
        key: &ObjectKey,
        reason: Option<Reason>,
        is_refreshed: bool,
    ) -> Option<Action> {
        let (address, object) = (&key.address, self.state.objects.get(key)?);
        let Some(provider) = self.graph.find_provider(&object.provider) else {
            let detail = format!(
                "{address} is in the state, and destroying it takes {}, whose block is gone. Put the block back \
                 until the object is destroyed.",
                object.provider
            );
            self.report(Diagnostic::error("Provider configuration not present", detail));
            return None;
        };
        let (source, type_name) = (object.provider.source.clone(), &address.resource.type_name);
        let schema = match (
            self.graph.provider(provider)?.provider.schema(SchemaKind::Resource, type_name),
            &object.attributes,
        ) {
            (Some(schema), _) => schema,
            (None, crate::Attributes::Decoded { schema, .. }) => schema.clone(),
            (None, _) => schema_of_stored(type_name, &object.value()),
        };
        let (stored, before) = if is_refreshed {
            (object.value(), object.value())
        } else {
            self.prior(key, provider, &schema).map(|prior| (prior.stored, prior.refreshed))?
        };
        if before.is_null() {
            return None;
        }
        let declaration = self.declaration(address);
        let action = if self.is_forgotten(address) { Action::Forget } else { Action::Delete };
        let after = Value::null(schema.block.implied_type().clone());
        let change = ResourceChange::new(address.clone(), source, schema, action, before, after);
        let change = ResourceChange {
            deposed: key.deposed.clone(),
            declaration: declaration.clone(),
            reason,
            stored,
            ..change
        };
        self.planning.changes.insert(key.clone(), change);
        if let Some(declaration) = declaration.filter(|_| key.deposed.is_none()) {
            self.refuse_protected(address, &declaration)?;
        }
        Some(action)
    }

    pub(super) fn refuse_protected(
        &mut self,
        address: &InstanceAddress,
        declaration: &Resource,
    ) -> Option<()> {
        if !declaration.lifecycle.prevent_destroy {
            return Some(());
        }
        let detail = format!("The plan would destroy {address}, which has `prevent_destroy = true`.");
        self.fail("Instance cannot be destroyed", detail, declaration.span)
    }

    pub(super) fn declaration(&self, address: &InstanceAddress) -> Option<std::rc::Rc<Resource>> {
        let module = self.graph.config.module_at(ROOT, &address.module)?;
        self.graph.config.modules[module].module.resources.get(&address.resource).cloned()
    }

    fn is_forgotten(&self, address: &InstanceAddress) -> bool {
        let address = InstanceAddress { module: address.module.without_keys(), ..address.clone() };
        self.graph.config.modules.iter().any(|place| {
            let mut kept = place.module.removed.iter().filter(|removed| !removed.destroy);
            kept.any(|removed| removed.from.inside(&place.address).contains(&address))
        })
    }

    pub(super) fn standing(&mut self, address: &InstanceAddress) -> Standing {
        let config = &self.graph.config;
        if self.graph.is_inside_missing_module(ROOT, &address.module) {
            let message = "Its module is not among the files, so it is left as the state has it.";
            self.assume(AssumptionKind::MissingModule, address, message.to_owned(), None);
            return Standing::Undecided;
        }
        let (Some(module), Some(declaration)) =
            (config.module_at(ROOT, &address.module), self.declaration(address))
        else {
            let has_moved = self.planning.previous.contains_key(address);
            return Standing::Gone(if has_moved {
                Reason::DeleteBecauseNoMoveTarget
            } else {
                Reason::DeleteBecauseNoResourceConfig
            });
        };
        match self.has_module_instance(&address.module) {
            Some(true) => {}
            Some(false) => return Standing::Gone(Reason::DeleteBecauseNoModule),
            None => return Standing::Undecided,
        }
        let id = self.graph.find(module, Item::Resource(address.resource.clone()));
        let keys = self.trail.frames.at(&address.module).zip(id).and_then(|(frame, id)| frame.keys.get(&id));
        match (
            keys.map(|keys| keys.binary_search(&address.key).is_ok()),
            &declaration.repetition,
            &address.key,
        ) {
            (None, ..) => Standing::Undecided,
            (Some(true), ..) => Standing::Declared,
            (_, Repetition::Count(_), InstanceKey::Index(_)) => {
                Standing::Gone(Reason::DeleteBecauseCountIndex)
            }
            (_, Repetition::ForEach(_), InstanceKey::Name(_)) => Standing::Gone(Reason::DeleteBecauseEachKey),
            _ => Standing::Gone(Reason::DeleteBecauseWrongRepetition),
        }
    }

    /// `None` if one of the calls on the way was never expanded.
    pub(super) fn has_module_instance(&self, address: &ModuleAddress) -> Option<bool> {
        let mut frame = &self.trail.frames[0];
        for (call, key) in &address.0 {
            let Some(expand) = self.graph.find(frame.module, Item::Expand(call.clone())) else {
                return Some(false);
            };
            if frame.keys.get(&expand)?.binary_search(key).is_err() {
                return Some(false);
            }
            frame = self.trail.frames.at(&frame.address.child(call.clone(), key.clone()))?;
        }
        Some(true)
    }
}
