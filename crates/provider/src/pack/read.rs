use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use planscope_value::{EcoString, Type, Value};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::PackError::{self, Damaged};
use super::record::{
    AttributeRecord, BlockRecord, FORMAT, Fact, Index, MAGIC, NestedRecord, Shape, TypeRecord, flag,
};
use crate::schema::{Attribute, Block, Facts, NestedBlock, NestedType, Nesting, Probed, Validator};

/// The deepest real schema nests 14 blocks.
const MAX_DEPTH: usize = 100;

/// The magic, the format, the checksum and the offset of the index.
const HEADER_BYTES: usize = MAGIC.len() + 1 + 4 + 4;

/// Decodes records, each at most once.
#[derive(Debug)]
pub struct Reader {
    bytes: Cow<'static, [u8]>,
    words: Vec<EcoString>,
    blocks: RefCell<FxHashMap<usize, Rc<Block>>>,
    types: RefCell<FxHashMap<usize, Type>>,
}

/// The links of the record being read.
struct Links {
    offset: usize,
    depth: usize,
    distances: std::vec::IntoIter<usize>,
}

impl Links {
    fn next(&mut self) -> Result<usize, PackError> {
        self.distances.next().and_then(|distance| self.offset.checked_sub(distance)).ok_or(Damaged)
    }
}

impl Reader {
    pub fn open(bytes: Cow<'static, [u8]>) -> Result<(Self, Index), PackError> {
        let (&format, rest) =
            bytes.strip_prefix(MAGIC).ok_or(PackError::NotAPack)?.split_first().ok_or(Damaged)?;
        if format != FORMAT {
            return Err(PackError::OtherFormat(format));
        }
        let (&checksum, checked) = rest.split_first_chunk().ok_or(Damaged)?;
        if crc32fast::hash(checked) != u32::from_le_bytes(checksum) {
            return Err(Damaged);
        }
        let (&offset, records) = checked.split_first_chunk().ok_or(Damaged)?;
        let index = records.get(u32::from_le_bytes(offset) as usize..).ok_or(Damaged)?;
        let index: Index = postcard::from_bytes(index).map_err(|_| Damaged)?;
        let words = index.words.split('_').map(EcoString::from).collect();
        Ok((Self { bytes, words, blocks: RefCell::default(), types: RefCell::default() }, index))
    }

    pub fn block(&self, offset: usize) -> Result<Rc<Block>, PackError> {
        self.block_at(offset, 0)
    }

    fn record<T: DeserializeOwned>(&self, offset: usize, depth: usize) -> Result<(Links, T), PackError> {
        let bytes = self.bytes[HEADER_BYTES..].get(offset..).filter(|_| depth <= MAX_DEPTH).ok_or(Damaged)?;
        let (distances, body): (Vec<usize>, T) = postcard::from_bytes(bytes).map_err(|_| Damaged)?;
        Ok((Links { offset, depth: depth + 1, distances: distances.into_iter() }, body))
    }

    fn block_at(&self, offset: usize, depth: usize) -> Result<Rc<Block>, PackError> {
        if let Some(block) = self.blocks.borrow().get(&offset) {
            return Ok(block.clone());
        }
        let (mut links, record): (_, BlockRecord) = self.record(offset, depth)?;
        let attributes = record.attributes.into_iter().map(|each| self.attribute(each, &mut links));
        let attributes = attributes.collect::<Result<_, _>>()?;
        let blocks =
            record.blocks.into_iter().map(|each| self.nested(each, &mut links)).collect::<Result<_, _>>()?;
        let mut block = Block::new(attributes, blocks);
        block.deprecated = record.deprecated;
        let block = Rc::new(block);
        self.blocks.borrow_mut().insert(offset, block.clone());
        Ok(block)
    }

    fn name(&self, positions: &[usize]) -> Result<EcoString, PackError> {
        let words = positions.iter().map(|&position| self.words.get(position).map(EcoString::as_str));
        Ok(words.collect::<Option<Vec<_>>>().ok_or(Damaged)?.join("_").into())
    }

    fn nested_type(&self, nesting: Nesting, links: &mut Links) -> Result<NestedType, PackError> {
        Ok(NestedType { nesting, block: self.block_at(links.next()?, links.depth)? })
    }

    fn attribute(&self, record: AttributeRecord, links: &mut Links) -> Result<Attribute, PackError> {
        let name = self.name(&record.name)?;
        let mut attribute = match record.shape {
            Shape::Nested(nesting) => Attribute::with_nested(name, self.nested_type(nesting, links)?),
            Shape::Fields(nesting) => Attribute::with_fields(name, self.nested_type(nesting, links)?),
            shape => Attribute::new(name, self.ty(&shape, links)?),
        };
        let has = |flag| record.flags & flag != 0;
        attribute.required = has(flag::REQUIRED);
        attribute.optional = has(flag::OPTIONAL);
        attribute.computed = has(flag::COMPUTED);
        attribute.sensitive = has(flag::SENSITIVE);
        attribute.write_only = has(flag::WRITE_ONLY);
        attribute.deprecated = has(flag::DEPRECATED);
        attribute.facts = self.facts(record.flags, record.facts, &|| attribute.ty.clone(), links)?;
        Ok(attribute)
    }

    fn nested(&self, record: NestedRecord, links: &mut Links) -> Result<NestedBlock, PackError> {
        let mut nested = NestedBlock::new(
            self.name(&record.name)?,
            record.nesting,
            self.block_at(links.next()?, links.depth)?,
        );
        nested.min_items = record.min_items;
        nested.max_items = record.max_items;
        nested.computed = record.flags & flag::COMPUTED != 0;
        nested.facts = self.facts(record.flags, record.facts, &|| nested.ty(), links)?;
        Ok(nested)
    }

    fn ty(&self, shape: &Shape, links: &mut Links) -> Result<Type, PackError> {
        match shape {
            Shape::String => Ok(Type::String),
            Shape::Number => Ok(Type::Number),
            Shape::Bool => Ok(Type::Bool),
            Shape::Dynamic => Ok(Type::Dynamic),
            Shape::StringList => Ok(Nesting::List.wrap(Type::String)),
            Shape::StringSet => Ok(Nesting::Set.wrap(Type::String)),
            Shape::StringMap => Ok(Nesting::Map.wrap(Type::String)),
            Shape::Linked => self.type_at(links.next()?, links.depth),
            Shape::Nested(_) | Shape::Fields(_) => Err(Damaged),
        }
    }

    fn type_at(&self, offset: usize, depth: usize) -> Result<Type, PackError> {
        if let Some(ty) = self.types.borrow().get(&offset) {
            return Ok(ty.clone());
        }
        let (mut links, record) = self.record(offset, depth)?;
        let ty = match record {
            TypeRecord::Collection(nesting, element) => nesting.wrap(self.ty(&element, &mut links)?),
            TypeRecord::Tuple(elements) => Type::tuple(
                elements.iter().map(|shape| self.ty(shape, &mut links)).collect::<Result<Vec<_>, _>>()?,
            ),
            TypeRecord::Object(fields) => {
                let fields = fields
                    .into_iter()
                    .map(|(name, shape)| Ok((self.name(&name)?, self.ty(&shape, &mut links)?)));
                Type::object(fields.collect::<Result<Vec<_>, _>>()?)
            }
        };
        self.types.borrow_mut().insert(offset, ty.clone());
        Ok(ty)
    }

    fn facts(
        &self,
        flags: u16,
        list: Vec<Fact>,
        ty: &dyn Fn() -> Type,
        links: &mut Links,
    ) -> Result<Facts, PackError> {
        let has = |flag| flags & flag != 0;
        let mut facts = Facts {
            probed: Probed {
                create: has(flag::PROBED_CREATE),
                update: has(flag::PROBED_UPDATE),
                validation: has(flag::PROBED_VALIDATION),
            },
            force_new: has(flag::FORCE_NEW),
            force_new_only_if_configured: has(flag::ONLY_IF_CONFIGURED),
            keeps_prior: has(flag::KEEPS_PRIOR),
            reverts: has(flag::REVERTS),
            integer: has(flag::INTEGER),
            ..Facts::default()
        };
        for fact in list {
            match fact {
                Fact::Default(text) => {
                    let parsed = serde_json::from_str(&text).map_err(|_| Damaged)?;
                    facts.default = Some(Value::from_json(&parsed, &ty()).map_err(|_| Damaged)?);
                }
                Fact::DefaultSetting(name) => facts.default_setting = Some(name),
                Fact::Normalisation(normalisation) => facts.normalisation = Some(normalisation),
                Fact::Equivalence(equivalence) => facts.equivalences.push(equivalence),
                Fact::SetHash(hash) => facts.set_hash = hash,
                Fact::UnknownOnChange(name) => facts.unknown_on_change.push(name),
                Fact::Validator(inline) => facts.validators.push(self.validator(inline, links)?),
                Fact::ElementValidator(inline) => {
                    facts.element_validators.push(self.validator(inline, links)?);
                }
                Fact::Gate(gate) => facts.gate = Some(Box::new(gate)),
                Fact::Relation(relation) => facts.relations.push(relation),
            }
        }
        Ok(facts)
    }

    fn validator(&self, inline: Option<Validator>, links: &mut Links) -> Result<Validator, PackError> {
        inline.map_or_else(|| Ok(self.record(links.next()?, links.depth)?.1), Ok)
    }
}
