//! What every walk does with a resource: count its instances, evaluate its block, and ask for a diff.

use std::rc::Rc;

use planscope_core::graph::{NodeId, ResourceNode};
use planscope_core::legacy::TextForBlock;
use planscope_core::{
    Attributes, InstanceAddress, InstanceKey, Mode, Object, ObjectKey, ProviderAddress, Stages, assumed,
    with_schema_marks,
};
use planscope_provider::schema::ResourceSchema;
use planscope_provider::{FlatChange, FlatDiff};
use planscope_scenario::AssumptionKind;
use planscope_value::{Type, Value};

use super::{Setting, Walk};
use crate::config::{Braces, Raw, Resource, as_text};
use crate::decode::Decoder;
use crate::problem::{Origin, Problem};
use crate::scope::{Instance, Place, Stage};
use crate::{compare, go, providers};

/// One resource block in one module.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    setting: &'a Setting<'a>,
    pub id: NodeId,
    pub node: &'a ResourceNode,
    pub written: &'a Resource,
}

/// One instance's evaluated block, and its stored object in the same shape.
pub struct Arguments {
    pub address: InstanceAddress,
    pub schema: Rc<ResourceSchema>,
    pub config: Value,
    /// Null if there is none.
    pub stored: Value,
}

impl<'a> Site<'a> {
    pub fn new(setting: &'a Setting<'a>, id: NodeId, node: &'a ResourceNode) -> Self {
        let written =
            &setting.program.modules[setting.graph.nodes[id].module].resources[&node.declaration.name];
        Self { setting, id, node, written }
    }

    pub fn is_data(self) -> bool {
        self.node.declaration.name.mode == Mode::Data
    }

    pub fn name(self) -> String {
        self.setting.graph.name(self.id)
    }

    /// An only instance has no index, even with `count = 1`.
    pub fn address(self, index: usize, count: usize) -> InstanceAddress {
        let module = self.setting.graph.config.modules[self.place(None).module].address.clone();
        let key = if count == 1 { InstanceKey::None } else { InstanceKey::Index(index) };
        InstanceAddress { module, resource: self.node.declaration.name.clone(), key }
    }

    pub fn origin(self, address: &InstanceAddress) -> Origin {
        Origin::Instance {
            resource: self.name(),
            instance: crate::text::name(address, self.setting.revision.terraform),
        }
    }

    pub fn provider(self) -> Option<&'a ProviderAddress> {
        Some(&self.setting.graph.provider(self.node.provider)?.address)
    }

    /// Whether `-target` leaves this instance in. All of a resource that a target depends on stays in.
    pub fn includes(self, address: &InstanceAddress) -> bool {
        let (targets, alone) = (
            &self.setting.targets,
            InstanceAddress { key: InstanceKey::Index(index_of(address)), ..address.clone() },
        );
        !self.setting.graph.is_target(self.id, targets)
            || targets.iter().any(|target| target.contains(&alone))
    }

    fn place(self, count_index: Option<usize>) -> Place {
        Place { module: self.setting.graph.nodes[self.id].module, count_index }
    }
}

/// Something of the instance's own for each value that is only assumed, so that no two objects are taken for one.
fn made_up(value: &Value, address: &InstanceAddress) -> Value {
    let text = || Value::string(format!("(invented for {address})")).marked(value.marks());
    match value.as_unknown().map(|unknown| &unknown.ty) {
        _ if assumed::subject(value).is_none() => value.clone(),
        Some(Type::String) => text(),
        Some(ty @ (Type::List(element) | Type::Set(element))) if **element == Type::String => {
            Value::sequence(ty.clone(), vec![text()])
        }
        Some(_) => assumed::invented(value),
        None => value.map_children(&mut |_, child| made_up(child, address)),
    }
}

pub fn index_of(address: &InstanceAddress) -> usize {
    if let InstanceKey::Index(index) = address.key { index } else { 0 }
}

impl Arguments {
    pub fn null(&self) -> Value {
        Value::null(self.schema.block.implied_type().clone())
    }

    /// With the marks of the configuration, the stored object and the schema.
    pub fn marked(&self, value: &Value) -> Value {
        with_schema_marks(&self.schema.block, value.marked_like(&self.config))
    }

    pub fn stages(&self, prior: &Value, planned: &Value) -> Rc<Stages> {
        let config = with_schema_marks(&self.schema.block, self.config.clone());
        let (prior, planned) = (prior.clone(), planned.clone());
        Rc::new(Stages {
            proposed: config.clone(),
            config,
            prior,
            planned,
            legacy_type_system: true,
            unknown_blocks: vec![],
        })
    }

    pub fn instance(&self, value: Value) -> Instance {
        Instance::stored(self.address.clone(), self.schema.clone(), value)
    }
}

impl Walk<'_> {
    /// The count, or the unknown in its place.
    pub(super) fn count(&mut self, site: Site) -> Result<Result<usize, Value>, Problem> {
        let Some(count) = &site.written.count else { return Ok(Ok(1)) };
        let value = as_text(&self.evaluate(count, Braces::Map, site.place(None), &site.name())?);
        if let Some(subject) = assumed::subject(&value) {
            let message =
                format!("Its count rests on {subject}, which Planscope can't know. It is taken to be 1.");
            self.assume(AssumptionKind::NotModelled, &site.name(), &message, count.span);
            return Ok(Ok(1));
        }
        let message = match value.as_str().map(|text| (text, go::parse_int(text).map(usize::try_from))) {
            None if !value.is_known() => return Ok(Err(value)),
            None => "expected count to be a string or int, got []interface {}".to_owned(),
            Some((_, Ok(Ok(number)))) => {
                return self.usage.add_instances(site.id, number, count.span).map(|()| Ok(number));
            }
            Some((_, Err(_))) if self.scope.stage == Stage::Validate => return Ok(Ok(1)),
            Some(_) if value.is_sensitive() => "cannot parse <sensitive> as an integer".to_owned(),
            Some((text, Ok(Err(_)))) => format!("Count is less than zero: {text}"),
            Some((text, Err(_))) => format!("cannot parse {} as an integer", planscope_value::go_quote(text)),
        };
        Err(Problem::new(message, count.span))
    }

    /// Evaluates and validates the block for one instance.
    pub(super) fn arguments(&mut self, site: Site, address: InstanceAddress) -> Option<Arguments> {
        let place = site.place(Some(index_of(&address)));
        let written = match self.evaluate(&site.written.body, Braces::Blocks, place, &site.name()) {
            Ok(written) => written,
            Err(problem) => return self.fail(problem, site.origin(&address)),
        };
        let object = self.state.objects.get(&ObjectKey::current(address.clone()));
        let (mut stored, mut decoder) = (object.map_or(Value::NULL, Object::value), Decoder::default());
        let schema = self.setting.schemas.get(&site.id).cloned().unwrap_or_else(|| {
            let schema = providers::made_up_schema(
                address.resource.mode.schema_kind(),
                &address.resource.type_name,
                &written,
                &stored,
            );
            stored = Decoder::default().stored(&schema.block, &stored);
            schema
        });
        let mut config = decoder.object(&schema.block, "", &written);
        if stored.is_null() {
            stored = Value::null(schema.block.implied_type().clone());
        }
        if !site.node.is_schemaless
            && (self.scope.stage == Stage::Validate || decoder.faults.iter().any(|fault| !fault.is_warning))
        {
            let origin = match (site.origin(&address), self.scope.stage) {
                (Origin::Instance { instance, .. }, Stage::Validate) => Origin::Schema(instance),
                (origin, _) => origin,
            };
            // Validation goes on past a block that the provider refuses.
            if !self.report(decoder, &site.written.body, &origin) && self.scope.stage != Stage::Validate {
                return None;
            }
        }
        // Real Terraform would know what Planscope only assumes.
        if site.is_data() {
            config = made_up(&config, &address);
        } else if assumed::subject(&config).is_some() {
            config = assumed::unchanged_from(&stored, &config);
        }
        if self.scope.stage == Stage::Apply {
            config = assumed::invented(&made_up(&config, &address));
        }
        Some(Arguments { address, schema, config, stored })
    }

    /// Whether it passes.
    pub(super) fn report(&mut self, decoder: Decoder, body: &Raw, origin: &Origin) -> bool {
        let passes = decoder.faults.iter().all(|fault| fault.is_warning);
        for fault in decoder
            .faults
            .into_iter()
            .filter(|fault| !fault.is_warning || self.scope.stage == Stage::Validate)
        {
            let problem = Problem::new(fault.message, body.locate(&fault.key))
                .advising(fault.advice)
                .raised_by(origin.clone());
            self.trail.problems.push(if fault.is_warning { problem.into_warning() } else { problem });
        }
        let (Origin::Schema(address) | Origin::Instance { instance: address, .. }) = origin else {
            return passes;
        };
        for (key, unknown, missing) in decoder.unknown_blocks {
            let text = unknown
                .as_unknown()
                .map(|unknown| unknown.refinement.source_text.to_string())
                .unwrap_or_default();
            let (address, span) = (address.clone(), body.locate(&key));
            self.trail.legacy.unknown_blocks.push(TextForBlock {
                address,
                key,
                span,
                text,
                unknown,
                missing,
            });
        }
        passes
    }

    /// The provider's diff from `prior`, as Terraform then edits it.
    pub(super) fn diff(
        &self,
        site: Site,
        arguments: &Arguments,
        prior: &Value,
        is_tainted: bool,
    ) -> Option<FlatDiff> {
        let (config, terraform) = (arguments.config.unmarked_deep(), self.scope.terraform);
        let mut diff = self.providers.get(&site.node.provider)?.diff(
            &arguments.schema,
            &prior.unmarked_deep(),
            &config,
            terraform,
        );
        if !prior.is_null() && !is_tainted {
            compare::ignore_changes(&mut diff, &site.written.lifecycle.ignore_changes);
        }
        if prior.is_null() || is_tainted || diff.requires_new() {
            let id = prior.get("id").and_then(Value::as_string).cloned().unwrap_or_default();
            diff.changes.insert("id".to_owned(), FlatChange::new_id(id));
        }
        Some(diff)
    }

    pub(super) fn store(&mut self, site: Site, arguments: &Arguments, value: Value) -> Option<()> {
        let graph = &self.setting.graph;
        let dependencies = self.dependencies.entry(site.id).or_insert_with(|| {
            graph.nearest_resources(site.id).into_iter().map(|id| graph.name(id)).collect()
        });
        let object = Object {
            provider: site.provider()?.clone(),
            attributes: Attributes::Decoded { value, schema: arguments.schema.clone() },
            tainted: false,
            create_before_destroy: site.node.create_before_destroy,
            dependencies: dependencies.clone(),
            opaque: Rc::new([]),
        };
        self.state.objects.insert(ObjectKey::current(arguments.address.clone()), object);
        Some(())
    }

    /// The objects of a resource that the state holds now.
    pub(super) fn stored_instances(&self, site: Site) -> std::collections::BTreeMap<usize, Instance> {
        let first = site.address(0, 1);
        let is_ours =
            |key: &ObjectKey| key.address.module == first.module && key.address.resource == first.resource;
        let objects =
            self.state.objects.range(ObjectKey::current(first.clone())..).take_while(|(key, _)| is_ours(key));
        let instances = objects.filter(|(key, _)| key.deposed.is_none()).filter_map(|(key, object)| {
            let Attributes::Decoded { value, schema } = &object.attributes else { return None };
            Some((
                index_of(&key.address),
                Instance::stored(key.address.clone(), schema.clone(), value.clone()),
            ))
        });
        instances.collect()
    }
}
