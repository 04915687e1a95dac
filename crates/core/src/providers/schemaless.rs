//! Schemas made up from what is written, for providers that have no pack.

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_provider::Provider;
use planscope_provider::schema::{
    Attribute, Block, NestedBlock, Nesting, Plugin, Probing, ResourceSchema, SchemaKind,
};
use planscope_scenario::Tweak;
use planscope_syntax::Body;
use planscope_value::{Type, Value};

use crate::config::Resource;

/// Takes every argument and block as written, and adds an `id`.
pub fn made_up_schema(kind: SchemaKind, resource: &Resource, tweaks: &[Tweak]) -> Rc<ResourceSchema> {
    let mut block = block_of(std::slice::from_ref(&resource.body));
    if block.member("id").is_none() {
        let mut id = Attribute { computed: true, ..Attribute::new("id", Type::String) };
        id.facts.keeps_prior = true;
        block = Block::new(block.attributes.into_iter().chain([id]).collect(), block.blocks);
    }
    let mut schema = schema(kind, &resource.name.type_name, block);
    Provider::switch(Rc::make_mut(&mut schema), tweaks);
    schema
}

/// For an object whose block is gone.
pub fn schema_of_stored(type_name: &EcoString, value: &Value) -> Rc<ResourceSchema> {
    let attributes = value.entries().iter().map(|(name, _)| argument(name.clone()));
    schema(SchemaKind::Resource, type_name, Block::new(attributes.collect(), vec![]))
}

fn schema(kind: SchemaKind, name: &EcoString, block: Block) -> Rc<ResourceSchema> {
    let (name, block) = (name.clone(), Rc::new(block));
    Rc::new(ResourceSchema {
        name,
        kind,
        version: 0,
        block,
        plugin: Plugin::Framework,
        probing: Probing::SchemaOnly,
    })
}

fn argument(name: EcoString) -> Attribute {
    Attribute { optional: true, ..Attribute::new(name, Type::Dynamic) }
}

/// The block that all these bodies fit.
fn block_of(bodies: &[Body]) -> Block {
    let mut attributes = BTreeMap::new();
    let mut nested: BTreeMap<EcoString, Vec<Body>> = BTreeMap::new();
    for content in bodies.iter().map(Body::read_without_schema) {
        attributes
            .extend(content.attributes.into_iter().map(|found| (found.name.clone(), argument(found.name))));
        for block in content.blocks {
            let bodies = nested.entry(block.produces().clone()).or_default();
            match block.kind.as_str() {
                "dynamic" => {
                    bodies
                        .extend(block.body.read_without_schema().blocks.into_iter().map(|inner| inner.body));
                }
                _ => bodies.push(block.body),
            }
        }
    }
    attributes.retain(|name, _| !nested.contains_key(name));
    let blocks = nested
        .into_iter()
        .map(|(name, bodies)| NestedBlock::new(name, Nesting::List, Rc::new(block_of(&bodies))));
    Block::new(attributes.into_values().collect(), blocks.collect())
}
