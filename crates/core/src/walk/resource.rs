//! What every kind of resource goes through, whatever the walk is for.

use std::rc::Rc;

use planscope_eval::Phase;
use planscope_provider::Configured;
use planscope_provider::schema::{ResourceSchema, SchemaKind};
use planscope_syntax::{Diagnostic, did_you_mean};
use planscope_value::{Marks, Origin, Path, Step, Value};

use super::Walk;
use super::conditions::Rules;
use super::repetition::{Instances, any_instance};
use crate::config::Resource;
use crate::form::Form;
use crate::frames::Place;
use crate::graph::{NodeId, ProviderNode, ResourceNode};
use crate::schema_paths::without_write_only;
use crate::{
    Action, Attributes, CheckSubject, InstanceAddress, Mode, Object, ObjectKey, ResourceChange, UnknownBlock,
};

/// One instance of a resource, with all that its declaration and provider say about it.
pub struct Instance<'a> {
    pub id: NodeId,
    pub node: &'a ResourceNode,
    pub declaration: &'a Rc<Resource>,
    pub schema: &'a Rc<ResourceSchema>,
    pub form: &'a Form,
    pub provider: &'a ProviderNode,
    pub address: InstanceAddress,
    pub place: Place,
    /// The addresses of the resources that it needs.
    pub dependencies: Rc<[String]>,
}

/// An instance's evaluated block.
pub struct Arguments {
    pub value: Value,
    pub unknown_blocks: Vec<UnknownBlock>,
}

impl<'a> Walk<'a> {
    pub(super) fn resource(&mut self, id: NodeId, place: &Place, node: &'a ResourceNode) -> Option<Value> {
        let (graph, declaration) = (self.graph, &node.declaration);
        let provider = graph.provider(node.provider)?;
        let module = self.module_address(place).clone();
        let instances = self.expand(id, place, &declaration.repetition, &module.qualify(&declaration.name));
        let Some((schema, form)) = &node.typed else { return self.refuse_type(declaration, provider) };
        // Validation goes on to the arguments after a bad `count` or `for_each`.
        let stand_in = || {
            let is_validation = self.phase() == Phase::Validate;
            is_validation.then(|| Instances::Known(vec![any_instance(place, &declaration.repetition)]))
        };
        let places = match instances.or_else(stand_in)? {
            Instances::Known(places) => places,
            Instances::Unknown(cause) => return Some(Value::dynamic().with_origin(cause.origin())),
        };
        // Only an apply stores them.
        let dependencies = match (self.phase(), declaration.name.mode) {
            (Phase::Apply, Mode::Managed) => {
                let names = || graph.nearest_resources(id).into_iter().map(|id| graph.name(id)).collect();
                self.dependencies.entry(&graph.nodes[id].needs).or_insert_with(names).clone()
            }
            _ => Rc::default(),
        };
        let mut imports = self.imports(id, node, &module, &places)?;
        let mut values = Vec::with_capacity(places.len());
        for place in places {
            if self.is_refused() {
                return None;
            }
            let address = InstanceAddress {
                module: module.clone(),
                resource: declaration.name.clone(),
                key: place.key.clone(),
            };
            let dependencies = dependencies.clone();
            let instance =
                Instance { id, node, declaration, schema, form, provider, address, place, dependencies };
            let value = match (self.phase(), declaration.name.mode) {
                (Phase::Validate, _) => return Some(self.validate_resource(&instance)),
                _ if self.is_left_out(&instance) => match self.current(&instance.address) {
                    None if instance.place.each.is_some() => continue,
                    stored => Some(stored.unwrap_or_else(Value::dynamic)),
                },
                (_, Mode::Ephemeral) => self.open_ephemeral(&instance),
                (Phase::Plan, Mode::Data) => self.plan_read(&instance),
                (Phase::Plan, Mode::Managed) => {
                    self.plan_instance(&instance, imports.remove(&instance.address.key))
                }
                (Phase::Apply, _) => self.apply_instance(&instance),
            };
            values.push(value.map(|value| (instance.address.key, value)));
        }
        if self.phase() == Phase::Plan {
            self.note_surplus_instances(id, &module, node);
            self.warn_of_missed_replace(&module, declaration);
        }
        Some(declaration.repetition.gather(values.into_iter().collect::<Option<Vec<_>>>()?.into_iter()))
    }

    fn refuse_type(&mut self, declaration: &Resource, node: &ProviderNode) -> Option<Value> {
        let name = &declaration.name.type_name;
        let (summary, noun, other) = match declaration.name.mode {
            Mode::Managed => ("Invalid resource type", "resource type", (SchemaKind::DataSource, "data")),
            Mode::Data => ("Invalid data source", "data source", (SchemaKind::Resource, "resource")),
            Mode::Ephemeral => {
                ("Invalid ephemeral resource", "ephemeral resource", (SchemaKind::DataSource, "data"))
            }
        };
        let hint = if node.provider.schema(other.0, name).is_some() {
            format!(" It can be used in a `{}` block.", other.1)
        } else {
            let names = node.provider.names(declaration.name.mode.schema_kind());
            did_you_mean(name, names.iter().map(ecow::EcoString::as_str))
        };
        let detail = format!("The {} provider has no {noun} named {name:?}.{hint}", node.address.source.name);
        self.fail(summary, detail, declaration.type_span)
    }

    /// Whether `-target` names other instances of this resource, but not this one.
    fn is_left_out(&self, instance: &Instance) -> bool {
        !self.targets.is_empty()
            && self.graph.is_target(instance.id, &self.targets)
            && !self.targets.iter().any(|target| target.contains(&instance.address))
    }

    pub(super) fn current(&self, address: &InstanceAddress) -> Option<Value> {
        self.state.objects.get(&ObjectKey::current(address.clone())).map(Object::value)
    }

    pub(super) fn configured(&self, instance: &Instance) -> Option<Configured> {
        self.trail.providers.get(&instance.node.provider).cloned()
    }

    pub(super) fn preconditions(&mut self, instance: &Instance) -> Option<()> {
        let subject = CheckSubject::Resource(instance.declaration.name.clone());
        self.check(
            &instance.place,
            &subject,
            Rules::Precondition,
            &instance.declaration.lifecycle.preconditions,
        )
    }

    /// Passes the value on if they allow it.
    pub(super) fn postconditions(&mut self, instance: &Instance, value: Value) -> Option<Value> {
        let (rules, subject) =
            (&instance.declaration.lifecycle.postconditions, instance.declaration.name.clone());
        if !rules.is_empty() {
            let place = instance.place.with_self(value.clone());
            self.check(&place, &CheckSubject::Resource(subject), Rules::Postcondition, rules)?;
        }
        Some(value)
    }

    /// Evaluates the block, and has the provider validate it with all that is known by now.
    pub(super) fn arguments(&mut self, instance: &Instance) -> Option<Arguments> {
        let (value, unknown_blocks) = self.decode(&instance.place, instance.form)?;
        self.spend_on(&value, instance.declaration.span)?;
        if instance.declaration.name.mode != Mode::Ephemeral && value.deep_marks().contains(Marks::EPHEMERAL)
        {
            let kept = without_write_only(&instance.schema.block, value.clone());
            self.report_all(kept.marked_paths(Marks::EPHEMERAL).iter().map(|path| {
                let name = path.to_string();
                let detail = format!(
                    "`{}` is stored in the state, so it can't hold an ephemeral value.",
                    name.trim_start_matches('.')
                );
                Diagnostic::error("Invalid use of ephemeral value", detail).at(instance.form.locate(path))
            }))?;
        }
        let plain = value.unmarked_deep();
        let mut problems = instance.provider.provider.validate(instance.schema, &plain);
        problems.retain(|problem| !self.cloud.is_to_blame(problem, &plain));
        // The provider inside Terraform gives bare errors, which get no place.
        let form = (!instance.provider.address.source.is_builtin()).then_some(instance.form);
        self.report_problems(&instance.address, form, problems)?;
        Some(Arguments { value, unknown_blocks })
    }

    /// Puts the instance's object into the state.
    pub(super) fn store(&mut self, instance: &Instance, value: Value) {
        let key = ObjectKey::current(instance.address.clone());
        let object = Object {
            provider: instance.provider.address.clone(),
            attributes: Attributes::Decoded { value, schema: instance.schema.clone() },
            tainted: false,
            create_before_destroy: instance.node.create_before_destroy
                && instance.address.resource.mode == Mode::Managed,
            dependencies: instance.dependencies.clone(),
            opaque: self.state.objects.get(&key).map(|old| old.opaque.clone()).unwrap_or_default(),
        };
        self.state.objects.insert(key, object);
    }

    pub(super) fn add_change(&mut self, instance: &Instance, change: ResourceChange) {
        if change.action != Action::NoOp {
            self.planning.pending.entry(instance.id).or_default().insert(instance.address.module.clone());
        }
        self.planning.changes.insert(ObjectKey::current(instance.address.clone()), change);
    }
}

impl Instance<'_> {
    pub fn null(&self) -> Value {
        Value::null(self.schema.block.implied_type().clone())
    }

    pub fn change(&self, action: Action, before: Value, after: Value) -> ResourceChange {
        let source = self.provider.address.source.clone();
        let change =
            ResourceChange::new(self.address.clone(), source, self.schema.clone(), action, before, after);
        ResourceChange { declaration: Some(self.declaration.clone()), ..change }
    }

    /// Makes this instance the origin of each unknown in the value, caused by the unknown that
    /// `config` has at the same place, if any.
    pub fn claim_unknowns(&self, value: &Value, config: &Value) -> Value {
        fn claim(
            value: &Value,
            config: Option<&Value>,
            path: &mut Path,
            new: &dyn Fn(Path, Option<Rc<Origin>>) -> Origin,
        ) -> Value {
            if value.is_wholly_known() {
                return value.clone();
            }
            if !value.is_known() {
                return value.with_new_origin(Rc::new(new(path.clone(), config.and_then(Value::origin))));
            }
            value.map_children(&mut |step, child| {
                // An element of a set can't be matched up, so any unknown in the set counts as the cause.
                let whole = config.filter(|config| matches!(step, Step::Element(_)) || !config.is_known());
                let config =
                    whole.or_else(|| config?.child(&step)).or(config.filter(|c| c.as_items().is_some()));
                path.push(step);
                let claimed = claim(child, config, path, new);
                path.pop();
                claimed
            })
        }
        if value.is_wholly_known() {
            return value.clone();
        }
        let (subject, span) = (ecow::eco_format!("{}", self.address), Some(self.declaration.span));
        claim(value, Some(config), &mut Path::default(), &|path, cause| Origin {
            subject: subject.clone(),
            path,
            span,
            cause,
        })
    }
}
