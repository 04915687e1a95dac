use std::rc::Rc;

use ecow::EcoString;
use planscope_scenario::Version;
use planscope_value::Type;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::record::{
    AttributeRecord, BlockRecord, Entry, FORMAT, Fact, Index, MAGIC, Name, NestedRecord, Shape, TypeRecord,
    flag,
};
use crate::schema::{Attribute, Block, Facts, NestedBlock, Nesting, ResourceSchema, SetHash, Validator};

/// A validator longer than this is written once and linked to.
const INLINE_VALIDATOR_BYTES: usize = 120;

/// Makes a pack. The same types, added in the same order, give the same bytes.
pub struct PackWriter {
    index: Index,
    records: Vec<u8>,
    words: FxHashMap<EcoString, usize>,
    offsets: FxHashMap<(Links, Vec<u8>), usize>,
    /// The blocks of the type being added, by address, so that a shared block is walked once.
    walked: FxHashMap<*const Block, usize>,
}

type Links = Vec<usize>;

impl PackWriter {
    pub fn new(provider: &str, version: Option<Version>) -> Self {
        let index = Index { provider: provider.into(), version, words: String::new(), entries: Vec::new() };
        Self {
            index,
            records: Vec::new(),
            words: FxHashMap::default(),
            offsets: FxHashMap::default(),
            walked: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, schema: &ResourceSchema) {
        let offset = self.block(&schema.block);
        self.walked.clear();
        let &ResourceSchema { kind, version, plugin, probing, .. } = schema;
        self.list(Entry { kind, version, plugin, probing, name: schema.name.clone(), offset });
    }

    pub(super) fn list(&mut self, entry: Entry) {
        self.index.entries.push(entry);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.index.entries.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        let index_offset = u32::try_from(self.records.len()).expect("a schema is far smaller than 4 GB");
        let checked = [&index_offset.to_le_bytes(), &self.records[..], &encode(&self.index)].concat();
        [MAGIC, &[FORMAT], &crc32fast::hash(&checked).to_le_bytes(), &checked].concat()
    }

    fn record(&mut self, links: Links, body: &impl Serialize) -> usize {
        let records = &mut self.records;
        *self.offsets.entry((links, encode(body))).or_insert_with_key(|(links, body)| {
            let offset = records.len();
            records.extend(encode(&links.iter().map(|link| offset - link).collect::<Vec<_>>()));
            records.extend(body);
            offset
        })
    }

    fn name(&mut self, name: &str) -> Name {
        let position = |word: &str| {
            let next = self.words.len();
            *self.words.entry(word.into()).or_insert_with(|| {
                self.index.words.extend([word, "_"]);
                next
            })
        };
        name.split('_').map(position).collect()
    }

    fn block(&mut self, block: &Rc<Block>) -> usize {
        if let Some(&offset) = self.walked.get(&Rc::as_ptr(block)) {
            return offset;
        }
        let mut links = Links::new();
        let attributes =
            block.attributes.iter().map(|attribute| self.attribute(attribute, &mut links)).collect();
        let blocks = block.blocks.iter().map(|nested| self.nested(nested, &mut links)).collect();
        let offset = self.record(links, &BlockRecord { attributes, blocks, deprecated: block.deprecated });
        self.walked.insert(Rc::as_ptr(block), offset);
        offset
    }

    fn attribute(&mut self, attribute: &Attribute, links: &mut Links) -> AttributeRecord {
        let shape = if let Some(nested) = &attribute.nested {
            links.push(self.block(&nested.block));
            Shape::Nested(nested.nesting)
        } else if let Some(fields) = &attribute.fields {
            links.push(self.block(&fields.block));
            Shape::Fields(fields.nesting)
        } else {
            self.shape(&attribute.ty, links)
        };
        let flags = fact_flags(&attribute.facts)
            | flags(&[
                (flag::REQUIRED, attribute.required),
                (flag::OPTIONAL, attribute.optional),
                (flag::COMPUTED, attribute.computed),
                (flag::SENSITIVE, attribute.sensitive),
                (flag::DEPRECATED, attribute.deprecated),
                (flag::WRITE_ONLY, attribute.write_only),
            ]);
        AttributeRecord {
            name: self.name(&attribute.name),
            shape,
            flags,
            facts: self.facts(&attribute.facts, links),
        }
    }

    fn nested(&mut self, nested: &NestedBlock, links: &mut Links) -> NestedRecord {
        links.push(self.block(&nested.block));
        let &NestedBlock { nesting, min_items, max_items, .. } = nested;
        let flags = fact_flags(&nested.facts) | flags(&[(flag::COMPUTED, nested.computed)]);
        let facts = self.facts(&nested.facts, links);
        NestedRecord { name: self.name(&nested.name), nesting, min_items, max_items, flags, facts }
    }

    fn shape(&mut self, ty: &Type, links: &mut Links) -> Shape {
        let mut inner = Links::new();
        let record = match ty {
            Type::String => return Shape::String,
            Type::Number => return Shape::Number,
            Type::Bool => return Shape::Bool,
            Type::Dynamic => return Shape::Dynamic,
            Type::List(element) if **element == Type::String => return Shape::StringList,
            Type::Set(element) if **element == Type::String => return Shape::StringSet,
            Type::Map(element) if **element == Type::String => return Shape::StringMap,
            Type::List(element) => TypeRecord::Collection(Nesting::List, self.shape(element, &mut inner)),
            Type::Set(element) => TypeRecord::Collection(Nesting::Set, self.shape(element, &mut inner)),
            Type::Map(element) => TypeRecord::Collection(Nesting::Map, self.shape(element, &mut inner)),
            Type::Tuple(elements) => {
                TypeRecord::Tuple(elements.iter().map(|ty| self.shape(ty, &mut inner)).collect())
            }
            Type::Object(fields) => TypeRecord::Object(
                fields.iter().map(|(name, ty)| (self.name(name), self.shape(ty, &mut inner))).collect(),
            ),
        };
        links.push(self.record(inner, &record));
        Shape::Linked
    }

    fn facts(&mut self, facts: &Facts, links: &mut Links) -> Vec<Fact> {
        let mut list = Vec::new();
        list.extend(facts.default.iter().map(|value| Fact::Default(value.to_json().to_string())));
        list.extend(facts.default_setting.clone().map(Fact::DefaultSetting));
        list.extend(facts.normalisation.map(Fact::Normalisation));
        list.extend(facts.equivalences.iter().copied().map(Fact::Equivalence));
        if facts.set_hash != SetHash::Unprobed {
            list.push(Fact::SetHash(facts.set_hash.clone()));
        }
        list.extend(facts.unknown_on_change.iter().cloned().map(Fact::UnknownOnChange));
        list.extend(facts.validators.iter().map(|each| Fact::Validator(self.validator(each, links))));
        list.extend(
            facts.element_validators.iter().map(|each| Fact::ElementValidator(self.validator(each, links))),
        );
        list.extend(facts.relations.iter().cloned().map(Fact::Relation));
        list.extend(facts.gate.as_deref().cloned().map(Fact::Gate));
        list
    }

    fn validator(&mut self, validator: &Validator, links: &mut Links) -> Option<Validator> {
        if encode(validator).len() <= INLINE_VALIDATOR_BYTES {
            return Some(validator.clone());
        }
        links.push(self.record(Links::new(), validator));
        None
    }
}

fn fact_flags(facts: &Facts) -> u16 {
    flags(&[
        (flag::PROBED_CREATE, facts.probed.create),
        (flag::PROBED_UPDATE, facts.probed.update),
        (flag::PROBED_VALIDATION, facts.probed.validation),
        (flag::FORCE_NEW, facts.force_new),
        (flag::ONLY_IF_CONFIGURED, facts.force_new_only_if_configured),
        (flag::KEEPS_PRIOR, facts.keeps_prior),
        (flag::REVERTS, facts.reverts),
        (flag::INTEGER, facts.integer),
    ])
}

fn flags(choices: &[(u16, bool)]) -> u16 {
    choices.iter().filter(|(_, set)| *set).map(|(flag, _)| flag).sum()
}

fn encode(record: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(record).expect("records hold only what postcard can encode")
}
