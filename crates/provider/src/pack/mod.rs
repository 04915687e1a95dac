//! Packs: a provider's schemas and probed facts in one file, decoded one type at a time.

pub mod catalogue;
mod partial;
mod read;
mod record;
mod schema_json;
#[cfg(test)]
mod tests;
mod write;

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use ecow::EcoString;
use planscope_scenario::Version;

use crate::schema::{Probing, ResourceSchema, SchemaKind};
use read::Reader;
use record::{Entry, Index, LEFT_OUT};
pub use schema_json::convert as schema_json_to_packs;
pub use write::PackWriter;

/// Everything known about one version of one provider.
#[derive(Debug)]
pub struct Pack {
    index: Index,
    reader: Reader,
    missed: Cell<bool>,
}

/// Why bytes or text could not be read as a pack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PackError {
    NotAPack,
    /// Written in this version of the format, by another release of Planscope.
    OtherFormat(u8),
    Damaged,
    /// Not the output of `terraform providers schema -json`, for this reason.
    NotASchema(String),
}

/// How many of a pack's types of one kind the probe reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    pub full: usize,
    pub partial: usize,
    pub schema_only: usize,
}

impl Pack {
    /// Checks the bytes and reads the list of types.
    pub fn open(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self, PackError> {
        let (reader, index) = Reader::open(bytes.into())?;
        Ok(Self { index, reader, missed: Cell::default() })
    }

    /// One pack for each provider in the output of `terraform providers schema -json`.
    pub fn from_schema_json(text: &str) -> Result<Vec<Self>, PackError> {
        schema_json::convert(text)?.into_iter().map(Self::open).collect()
    }

    /// The provider's type, such as `aws`.
    pub fn provider(&self) -> &str {
        &self.index.provider
    }

    /// `None` for a pack made from schema JSON, which names no version.
    pub fn version(&self) -> Option<Version> {
        self.index.version
    }

    /// The names of the types of one kind, sorted.
    pub fn names(&self, kind: SchemaKind) -> impl Iterator<Item = &EcoString> {
        self.entries(kind).iter().map(|entry| &entry.name)
    }

    /// Decodes one type; its blocks are shared with those decoded before. `Ok(None)` if there is no such type,
    /// or if the pack [lacks](Self::lacks) it.
    pub fn schema(&self, kind: SchemaKind, name: &str) -> Result<Option<Rc<ResourceSchema>>, PackError> {
        match self.entry(kind, name) {
            Some(entry) if entry.offset == LEFT_OUT => {
                self.missed.set(true);
                Ok(None)
            }
            entry => entry.map(|entry| self.decode(entry).map(Rc::new)).transpose(),
        }
    }

    /// The schema of the `provider` block.
    pub fn provider_config(&self) -> Result<Option<Rc<ResourceSchema>>, PackError> {
        self.schema(SchemaKind::Provider, self.provider())
    }

    pub fn coverage(&self, kind: SchemaKind) -> Coverage {
        let count = |probing| self.entries(kind).iter().filter(|entry| entry.probing == probing).count();
        Coverage {
            full: count(Probing::Full),
            partial: count(Probing::Partial),
            schema_only: count(Probing::SchemaOnly),
        }
    }

    fn decode(&self, entry: &Entry) -> Result<ResourceSchema, PackError> {
        let Entry { kind, name, version, plugin, probing, offset } = entry.clone();
        Ok(ResourceSchema { name, kind, version, block: self.reader.block(offset)?, plugin, probing })
    }

    fn entry(&self, kind: SchemaKind, name: &str) -> Option<&Entry> {
        let entries = self.entries(kind);
        entries.get(entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()?)
    }

    fn entries(&self, kind: SchemaKind) -> &[Entry] {
        let entries = &self.index.entries;
        let entries = &entries[entries.partition_point(|entry| entry.kind < kind)..];
        &entries[..entries.partition_point(|entry| entry.kind == kind)]
    }
}

impl Coverage {
    pub fn total(self) -> usize {
        self.full + self.partial + self.schema_only
    }
}

/// The loaded packs that a run may use.
#[derive(Clone, Debug, Default)]
pub struct Packs(BTreeMap<(EcoString, Option<Version>), Rc<Pack>>);

impl Packs {
    /// Adds a pack, in place of any for the same provider and version, unless that would lose types.
    pub fn insert(&mut self, pack: Pack) {
        let key = (pack.index.provider.clone(), pack.version());
        if !pack.is_partial() || self.0.get(&key).is_none_or(|old| old.is_partial()) {
            self.0.insert(key, Rc::new(pack));
        }
    }

    pub fn get(&self, provider: &str, version: Option<Version>) -> Option<&Rc<Pack>> {
        self.0.get(&(provider.into(), version))
    }

    /// By provider, then from the oldest version to the newest.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Rc<Pack>> {
        self.0.values()
    }
}

impl FromIterator<Pack> for Packs {
    fn from_iter<I: IntoIterator<Item = Pack>>(packs: I) -> Self {
        let mut all = Self::default();
        packs.into_iter().for_each(|pack| all.insert(pack));
        all
    }
}

impl fmt::Display for PackError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAPack => f.write_str("this is not a Planscope pack"),
            Self::OtherFormat(found) => write!(
                f,
                "this pack is in format {found} and this Planscope reads format {}; make it again with `planscope pack`",
                record::FORMAT
            ),
            Self::Damaged => f.write_str("this pack is damaged or cut short"),
            Self::NotASchema(why) => {
                write!(f, "this is not the output of `terraform providers schema -json`: {why}")
            }
        }
    }
}

impl std::error::Error for PackError {}
