//! `import` blocks.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_eval::Phase;
use planscope_scenario::AssumptionKind;
use planscope_syntax::Diagnostic;
use planscope_value::{Step, Type, Value, convert};

use super::Walk;
use super::resource::Instance;
use crate::config::{Import, Repetition, Resource};
use crate::frames::Place;
use crate::graph::{NodeId, ResourceNode};
use crate::schema_paths::with_schema_marks;
use crate::{AddressPattern, InstanceKey, ModuleAddress};

const NO_TARGET: &str = "Configuration for import target does not exist";

impl Walk<'_> {
    pub(super) fn check_import_targets(&mut self) {
        let graph = self.graph;
        for (module, place) in graph.config.modules.iter().enumerate() {
            for import in &place.module.imports {
                // Validation looks no further than the module, as a plan can write the block itself.
                let exists = match self.phase() {
                    Phase::Validate => graph.config.module_at(module, &import.to_resource.module).is_some(),
                    _ => graph.import_target(module, import).is_some(),
                };
                if !exists && !graph.is_inside_missing_module(module, &import.to_resource.module) {
                    let detail = format!(
                        "No `resource` block declares {}. Write one to import into.",
                        import.to_resource
                    );
                    self.report(Diagnostic::error(NO_TARGET, detail).at(import.to.span));
                }
            }
        }
    }

    /// The ids to import into the instances that a resource has in one instance of its module.
    pub(super) fn imports(
        &mut self,
        id: NodeId,
        node: &ResourceNode,
        module: &ModuleAddress,
        instances: &[Place],
    ) -> Option<BTreeMap<InstanceKey, EcoString>> {
        let mut ids = BTreeMap::new();
        if self.phase() == Phase::Apply || self.revision.options.destroy {
            return Some(ids);
        }
        for (declared_in, import) in &node.imports {
            self.check_import(id, &node.declaration, import)?;
            for frame in self.trail.frames.of_module(*declared_in) {
                for place in self.import_instances(Place::new(frame), import)? {
                    let id = self.import_id(&place, import)?;
                    if self.phase() == Phase::Validate {
                        continue;
                    }
                    let relative =
                        AddressPattern::from_traversal(&self.with_keys_evaluated(&place, &import.to)?)
                            .ok()?;
                    let address = relative.inside(self.module_address(&place)).instance()?;
                    let exists =
                        instances.binary_search_by(|instance| instance.key.cmp(&address.key)).is_ok();
                    if self.trail.frames.at(&address.module).is_none()
                        || (address.module == *module && !exists)
                    {
                        self.report(Diagnostic::error(
                            NO_TARGET,
                            format!("The configuration has no instance {address}."),
                        ));
                        return None;
                    }
                    if address.module == *module {
                        ids.insert(address.key, id);
                    }
                }
            }
        }
        Some(ids)
    }

    fn check_import(&mut self, id: NodeId, resource: &Resource, import: &Import) -> Option<()> {
        let own = self.graph.nodes[id].references.iter().filter(|(_, target)| *target == id);
        if let Some(expr) = &import.id
            && own.into_iter().any(|(own, _)| expr.traversals().iter().any(|used| used.span == own.span))
        {
            return self.fail(
                "Invalid import id argument",
                "The id can't come from the resource that it imports.",
                expr.span,
            );
        }
        let constant = import.to.as_traversal().and_then(|to| AddressPattern::from_traversal(&to).ok());
        let wanted = match (&resource.repetition, constant.as_ref().map(AddressPattern::last_key)) {
            (Repetition::Single, Some(InstanceKey::Index(_) | InstanceKey::Name(_))) => "no key",
            (Repetition::Count(_), Some(InstanceKey::None | InstanceKey::Name(_))) => "an index, as in `[0]`",
            (Repetition::ForEach(_), Some(InstanceKey::None | InstanceKey::Index(_))) => {
                "a key, as in `[\"name\"]`"
            }
            _ => return Some(()),
        };
        self.fail(
            "Invalid import 'to' expression",
            format!("An instance of {} takes {wanted}.", resource.name),
            import.to.span,
        )
    }

    /// Unlike a resource's, an import's `for_each` may be any collection.
    fn import_instances(&mut self, place: Place, import: &Import) -> Option<Vec<Place>> {
        let Some(expr) = &import.for_each else { return Some(vec![place]) };
        let collection = self.eval(&place, expr)?;
        if self.phase() == Phase::Validate && !collection.is_wholly_known() {
            return Some(vec![Place { each: Some((Value::dynamic(), Value::dynamic())), ..place }]);
        }
        if !collection.is_wholly_known()
            || collection.is_null()
            || collection.ty().is_primitive()
            || !collection.marks().is_empty()
        {
            let detail =
                "An import's `for_each` must be a collection that is wholly known, and not sensitive.";
            return self.fail("Invalid for_each argument", detail, expr.span);
        }
        let instance = |(step, value): (Step, &Value)| Place {
            each: Some((step.to_value(), value.clone())),
            ..place.clone()
        };
        Some(collection.children().map(instance).collect())
    }

    /// Empty where validation can't tell yet.
    fn import_id(&mut self, place: &Place, import: &Import) -> Option<EcoString> {
        let (expr, what) = import
            .id
            .as_ref()
            .map(|id| (id, "id"))
            .or(import.identity.as_ref().map(|id| (id, "identity")))?;
        let value = self.eval(place, expr)?;
        let is_usable = value.is_wholly_known() && value.deep_marks().is_empty();
        let id = match convert(&value, &Type::String) {
            _ if !is_usable => (self.phase() == Phase::Validate).then(EcoString::new),
            Ok(id) => id.as_string().filter(|id| !id.is_empty()).cloned(),
            // An identity names the object by several attributes. Its id is usually one of them.
            Err(_) if what == "identity" => {
                value.get("id").or(value.values().next()).and_then(Value::as_string).cloned()
            }
            Err(_) => None,
        };
        id.or_else(|| {
            let detail =
                format!("The {what} must be known when planning, not null or empty, and not sensitive.");
            self.fail(format!("Invalid import {what} argument"), detail, expr.span)
        })
    }

    pub(super) fn import(&mut self, instance: &Instance, id: &str, config: &Value) -> Option<Value> {
        let address = instance.address.to_string();
        let imported = match self.configured(instance)?.import(
            instance.schema,
            &address,
            id,
            &config.unmarked_deep(),
            self.cloud,
        ) {
            Ok(imported) => with_schema_marks(&instance.schema.block, imported),
            Err(problem) => return self.report_problems(&instance.address, None, [problem]).and(None),
        };
        if instance.provider.provider.pack().is_some() {
            let message = "Planscope can't see the real object, so it imports one made up from the id and the configuration.";
            self.assume(
                AssumptionKind::StandInData,
                address,
                message.to_owned(),
                Some(instance.declaration.span),
            );
        }
        self.store(instance, imported.clone());
        Some(imported)
    }
}
