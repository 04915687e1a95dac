//! The layout of a pack file.
//!
//! A pack starts with [`MAGIC`], [`FORMAT`], the CRC-32 of all that follows, and the offset of the index
//! (both little-endian). Then come records, and last the index, all in postcard's encoding; offsets count
//! from the first record. A record is a list of links and then a body.
//!
//! A link is the distance back to an earlier record, so a pack has no cycles;
//! the body uses its links in order. Equal records are written once. Nothing is compressed, so any
//! type can be read without the others; the layout is the one that gzip makes smallest.

use ecow::EcoString;
use planscope_scenario::Version;
use serde::{Deserialize, Serialize};

use crate::schema::{
    Equivalence, Gate, Nesting, Normalisation, Plugin, Probing, Relation, SchemaKind, SetHash, Validator,
};

pub const MAGIC: &[u8] = b"planscope pack\n";

/// Raise it with any change to the types in this file, or to those that they hold, that misreads older packs.
pub const FORMAT: u8 = 2;

#[derive(Debug, Serialize, Deserialize)]
pub struct Index {
    pub provider: EcoString,
    pub version: Option<Version>,
    /// The parts of all members' names, joined by `_`, in the order of their first use.
    pub words: String,
    /// Sorted by kind and name.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub kind: SchemaKind,
    pub version: u32,
    pub plugin: Plugin,
    pub probing: Probing,
    pub name: EcoString,
    /// Of its block, or [`LEFT_OUT`].
    pub offset: usize,
}

/// In a partial pack, the offset of a type that is only listed.
pub const LEFT_OUT: usize = u32::MAX as usize;

/// Positions in [`Index::words`].
pub type Name = Vec<usize>;

#[derive(Serialize, Deserialize)]
pub struct BlockRecord {
    pub attributes: Vec<AttributeRecord>,
    pub blocks: Vec<NestedRecord>,
    pub deprecated: bool,
}

#[derive(Serialize, Deserialize)]
pub struct AttributeRecord {
    pub name: Name,
    pub shape: Shape,
    pub flags: u16,
    pub facts: Vec<Fact>,
}

/// Its block is the next link.
#[derive(Serialize, Deserialize)]
pub struct NestedRecord {
    pub name: Name,
    pub nesting: Nesting,
    pub min_items: u32,
    pub max_items: u32,
    pub flags: u16,
    pub facts: Vec<Fact>,
}

pub mod flag {
    pub const PROBED_CREATE: u16 = 1;
    pub const PROBED_UPDATE: u16 = 1 << 1;
    pub const PROBED_VALIDATION: u16 = 1 << 2;
    pub const REQUIRED: u16 = 1 << 3;
    pub const OPTIONAL: u16 = 1 << 4;
    pub const COMPUTED: u16 = 1 << 5;
    pub const FORCE_NEW: u16 = 1 << 6;
    pub const INTEGER: u16 = 1 << 7;
    pub const KEEPS_PRIOR: u16 = 1 << 8;
    pub const SENSITIVE: u16 = 1 << 9;
    pub const DEPRECATED: u16 = 1 << 10;
    pub const WRITE_ONLY: u16 = 1 << 11;
    pub const ONLY_IF_CONFIGURED: u16 = 1 << 12;
    pub const REVERTS: u16 = 1 << 13;
}

#[derive(Serialize, Deserialize)]
pub enum Shape {
    String,
    Number,
    Bool,
    Dynamic,
    StringList,
    StringSet,
    StringMap,
    /// The next link is a [`TypeRecord`].
    Linked,
    /// The next link is the block of the nested attributes.
    Nested(Nesting),
    /// The next link is the block of the SDK's fields.
    Fields(Nesting),
}

#[derive(Serialize, Deserialize)]
pub enum TypeRecord {
    Collection(Nesting, Shape),
    Tuple(Vec<Shape>),
    Object(Vec<(Name, Shape)>),
}

/// One of the facts that most members lack.
#[derive(Serialize, Deserialize)]
pub enum Fact {
    /// As JSON.
    Default(String),
    DefaultSetting(EcoString),
    Normalisation(Normalisation),
    Equivalence(Equivalence),
    SetHash(SetHash),
    UnknownOnChange(EcoString),
    /// `None` for a long one, which is the next link.
    Validator(Option<Validator>),
    ElementValidator(Option<Validator>),
    Relation(Relation),
    Gate(Gate),
}
