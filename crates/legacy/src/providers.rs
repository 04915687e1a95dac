//! Which packs serve these versions, and schemas for providers that have none.

use std::collections::BTreeMap;
use std::rc::Rc;

use planscope_core::config::Config;
use planscope_core::legacy::Turn;
use planscope_core::{ProviderRequest, Providers};
use planscope_provider::schema::{
    Attribute, Block, NestedBlock, Nesting, Plugin, Probing, ResourceSchema, SchemaKind,
};
use planscope_value::{Type, Value};

pub fn choose(turn: &Turn, config: &Config) -> Providers {
    let (index, revision) = (turn.index, &turn.scenario.revisions[turn.index]);
    let (state, tweaks, packs) = (&turn.state, &turn.scenario.tweaks, turn.host.packs);
    Providers::choose(&ProviderRequest { index, revision, config, state, tweaks, packs })
}

/// These versions know only the SDK, whatever a provider whose pack stands in has moved to since.
pub fn as_sdk(schema: &Rc<ResourceSchema>) -> Rc<ResourceSchema> {
    match schema.plugin {
        Plugin::Sdk => schema.clone(),
        Plugin::Framework => Rc::new(ResourceSchema::clone(schema).written_with(Plugin::Sdk)),
    }
}

/// Takes what is `written` as it is, and what only the `stored` object has as computed.
pub fn made_up_schema(kind: SchemaKind, name: &str, written: &Value, stored: &Value) -> Rc<ResourceSchema> {
    let id = Value::object([("id", Value::from(""))]);
    let mut block = block_of(&[written, stored, &id]);
    for attribute in &mut block.attributes {
        attribute.computed = written.get(&attribute.name).is_none();
    }
    let block = Rc::new(block);
    Rc::new(ResourceSchema {
        name: name.into(),
        kind,
        version: 0,
        block,
        plugin: Plugin::Sdk,
        probing: Probing::SchemaOnly,
    })
}

fn block_of(objects: &[&Value]) -> Block {
    let mut samples: BTreeMap<_, Vec<&Value>> = BTreeMap::new();
    for (name, value) in
        objects.iter().flat_map(|object| object.entries()).filter(|(_, value)| !value.is_null())
    {
        samples.entry(name.clone()).or_default().push(value);
    }
    let (mut attributes, mut blocks) = (vec![], vec![]);
    for (name, samples) in samples {
        let elements: Vec<_> = samples.iter().flat_map(|sample| sample.items()).collect();
        let ty = match samples[0] {
            first if first.as_entries().is_some() => Type::map(Type::String),
            first if first.as_items().is_none() => Type::String,
            _ if elements.iter().all(|element| element.as_entries().is_none()) => Type::list(Type::String),
            _ => {
                blocks.push(NestedBlock::new(name, Nesting::List, Rc::new(block_of(&elements))));
                continue;
            }
        };
        attributes.push(Attribute { optional: true, ..Attribute::new(name, ty) });
    }
    Block::new(attributes, blocks)
}
