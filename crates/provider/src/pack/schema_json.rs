//! Reads the output of `terraform providers schema -json`.

use std::collections::BTreeMap;
use std::rc::Rc;

use planscope_value::Type;
use serde::Deserialize;

use super::{PackError, PackWriter};
use crate::schema::{Attribute, Block, NestedBlock, NestedType, Nesting, ResourceSchema, SchemaKind};

#[derive(Deserialize)]
struct Document {
    provider_schemas: BTreeMap<String, ProviderJson>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProviderJson {
    provider: SchemaJson,
    resource_schemas: BTreeMap<String, SchemaJson>,
    data_source_schemas: BTreeMap<String, SchemaJson>,
    ephemeral_resource_schemas: BTreeMap<String, SchemaJson>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SchemaJson {
    version: u32,
    block: BlockJson,
}

/// A block, or the `nested_type` of an attribute.
#[derive(Default, Deserialize)]
#[serde(default)]
struct BlockJson {
    attributes: BTreeMap<String, AttributeJson>,
    block_types: BTreeMap<String, NestedJson>,
    nesting_mode: Option<Nesting>,
    deprecated: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
#[expect(clippy::struct_excessive_bools, reason = "the format's own flags")]
struct AttributeJson {
    r#type: serde_json::Value,
    nested_type: Option<BlockJson>,
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    write_only: bool,
    deprecated: bool,
}

#[derive(Deserialize)]
struct NestedJson {
    nesting_mode: Nesting,
    #[serde(default)]
    block: BlockJson,
    #[serde(default)]
    min_items: u32,
    #[serde(default)]
    max_items: u32,
}

/// The bytes of one pack for each provider.
pub fn convert(text: &str) -> Result<Vec<Vec<u8>>, PackError> {
    let document: Document = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| PackError::NotASchema(error.to_string()))?;
    document.provider_schemas.into_iter().map(|(address, provider)| pack(&address, provider)).collect()
}

fn pack(address: &str, provider: ProviderJson) -> Result<Vec<u8>, PackError> {
    let name = address.rsplit('/').next().unwrap_or(address);
    let mut writer = PackWriter::new(name, None);
    for (kind, schemas) in [
        (SchemaKind::Provider, BTreeMap::from([(name.to_owned(), provider.provider)])),
        (SchemaKind::Resource, provider.resource_schemas),
        (SchemaKind::DataSource, provider.data_source_schemas),
        (SchemaKind::Ephemeral, provider.ephemeral_resource_schemas),
    ] {
        for (name, schema) in schemas {
            writer.add(&ResourceSchema::unprobed(kind, &name, schema.version, block(schema.block)?));
        }
    }
    Ok(writer.finish())
}

fn block(json: BlockJson) -> Result<Rc<Block>, PackError> {
    let attributes = json.attributes.into_iter().map(|(name, json)| attribute(&name, json));
    let blocks = json.block_types.into_iter().map(|(name, json)| {
        let nested = NestedBlock::new(name, json.nesting_mode, block(json.block)?);
        Ok(NestedBlock { min_items: json.min_items, max_items: json.max_items, ..nested })
    });
    let mut block = Block::new(attributes.collect::<Result<_, _>>()?, blocks.collect::<Result<_, _>>()?);
    block.deprecated = json.deprecated;
    Ok(Rc::new(block))
}

fn attribute(name: &str, json: AttributeJson) -> Result<Attribute, PackError> {
    let shape = if let Some(nested) = json.nested_type {
        let nesting = nested.nesting_mode.unwrap_or(Nesting::Single);
        Attribute::with_nested(name, NestedType { nesting, block: block(nested)? })
    } else {
        let ty = Type::from_json(&json.r#type);
        Attribute::new(
            name,
            ty.ok_or_else(|| PackError::NotASchema(format!("the attribute {name:?} has no valid type")))?,
        )
    };
    let AttributeJson { required, optional, computed, sensitive, write_only, deprecated, .. } = json;
    Ok(Attribute { required, optional, computed, sensitive, write_only, deprecated, ..shape })
}
