//! What a bare schema suggests about the library behind it.

use std::rc::Rc;

use planscope_value::Type;

use super::{Attribute, Block, NestedType, Nesting, Plugin, Probing, ResourceSchema, SchemaKind};

impl ResourceSchema {
    /// A type of which only the schema is known.
    pub fn unprobed(kind: SchemaKind, name: &str, version: u32, block: Rc<Block>) -> Self {
        // The SDK gives every resource and data source this `id`; the framework's is rarely optional.
        let has_sdk_id = block.attribute("id").is_some_and(|id| id.optional && id.computed);
        let sdk = (has_sdk_id || kind == SchemaKind::Provider) && sdk_can_declare(&block, true);
        let plugin = if sdk { Plugin::Sdk } else { Plugin::Framework };
        let schema = Self { name: name.into(), kind, version, block, plugin, probing: Probing::SchemaOnly };
        schema.written_with(plugin)
    }

    /// The same schema as `plugin` sees it: only the SDK looks into the fields of an attribute's objects.
    pub fn written_with(mut self, plugin: Plugin) -> Self {
        self.plugin = plugin;
        set_fields(&mut self.block, plugin);
        self
    }
}

fn sdk_can_declare(block: &Block, top_level: bool) -> bool {
    block
        .attributes
        .iter()
        .all(|each| each.nested.is_none() && !matches!(each.ty, Type::Object(_) | Type::Dynamic))
        && block.blocks.iter().all(|each| match each.nesting {
            Nesting::List | Nesting::Set => sdk_can_declare(&each.block, false),
            _ => top_level && each.name == "timeouts",
        })
}

fn set_fields(block: &mut Rc<Block>, plugin: Plugin) {
    let block = Block::edit(block);
    for attribute in &mut block.attributes {
        attribute.fields = (plugin == Plugin::Sdk).then(|| fields_of(attribute)).flatten();
    }
    for nested in &mut block.blocks {
        set_fields(&mut nested.block, plugin);
    }
}

fn fields_of(attribute: &Attribute) -> Option<NestedType> {
    let (nesting, element) = match &attribute.ty {
        Type::List(element) => (Nesting::List, element),
        Type::Set(element) => (Nesting::Set, element),
        _ => return None,
    };
    let Type::Object(fields) = &**element else { return None };
    let optional = attribute.is_argument();
    let fields = fields.iter().map(|(name, ty)| {
        let field = Attribute { optional, computed: !optional, ..Attribute::new(name.clone(), ty.clone()) };
        Attribute { fields: fields_of(&field), ..field }
    });
    Some(NestedType { nesting, block: Rc::new(Block::new(fields.collect(), Vec::new())) })
}
