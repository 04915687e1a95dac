//! Reads the reply to `GetProviderSchema`. The numbers are those of the protocol's fields.

use std::rc::Rc;

use anyhow::{Context, Result, bail};
use planscope_provider::pack::{Pack, PackWriter};
use planscope_provider::schema::{
    Attribute, Block, NestedBlock, NestedType, Nesting, ResourceSchema, SchemaKind,
};
use planscope_value::Type;

use super::protobuf::Message;

/// The schemas as a pack with nothing probed, in which equal blocks are one block.
pub fn read(provider: &str, reply: &[u8]) -> Result<Pack> {
    let reply = Message::parse(reply)?;
    let mut writer = PackWriter::new(provider, None);
    writer.add(&schema(SchemaKind::Provider, provider, &reply.message(1)?)?);
    for (tag, kind) in [(2, SchemaKind::Resource), (3, SchemaKind::DataSource), (8, SchemaKind::Ephemeral)] {
        for entry in reply.messages(tag) {
            let entry = entry?;
            writer.add(&schema(kind, &entry.text(1), &entry.message(2)?)?);
        }
    }
    Ok(Pack::open(writer.finish())?)
}

fn schema(kind: SchemaKind, name: &str, message: &Message) -> Result<ResourceSchema> {
    Ok(ResourceSchema::unprobed(kind, name, count(message, 1)?, block(&message.message(2)?)?))
}

fn block(message: &Message) -> Result<Rc<Block>> {
    let blocks = message.messages(3).map(|nested| {
        let nested = nested?;
        let shape = NestedBlock::new(nested.text(1), nesting(&nested)?, block(&nested.message(2)?)?);
        Ok(NestedBlock { min_items: count(&nested, 4)?, max_items: count(&nested, 5)?, ..shape })
    });
    let mut block = Block::new(attributes(message, 2)?, blocks.collect::<Result<_>>()?);
    block.deprecated = message.flag(6);
    Ok(Rc::new(block))
}

fn attributes(parent: &Message, tag: u64) -> Result<Vec<Attribute>> {
    parent.messages(tag).map(|message| attribute(&message?)).collect()
}

fn attribute(message: &Message) -> Result<Attribute> {
    let name = message.text(1);
    let shape = if let Some(ty) = message.bytes(2) {
        Attribute::new(
            name,
            Type::from_json(&serde_json::from_slice(ty)?).context("an attribute has no valid type")?,
        )
    } else {
        let object = message.message(10)?;
        let block = Rc::new(Block::new(attributes(&object, 1)?, Vec::new()));
        Attribute::with_nested(name, NestedType { nesting: nesting(&object)?, block })
    };
    Ok(Attribute {
        required: message.flag(4),
        optional: message.flag(5),
        computed: message.flag(6),
        sensitive: message.flag(7),
        deprecated: message.flag(9),
        // Field 10 in protocol 5 and field 11 in protocol 6; in the other, that field is no number.
        write_only: message.flag(10) || message.flag(11),
        ..shape
    })
}

fn nesting(message: &Message) -> Result<Nesting> {
    Ok(match message.number(3) {
        Some(1) => Nesting::Single,
        Some(2) => Nesting::List,
        Some(3) => Nesting::Set,
        Some(4) => Nesting::Map,
        Some(5) => Nesting::Group,
        other => bail!("{other:?} is no nesting mode"),
    })
}

fn count(message: &Message, tag: u64) -> Result<u32> {
    Ok(message.number(tag).unwrap_or(0).try_into()?)
}
