//! Partial packs: the names of all types, and the schemas of a few.

use std::collections::BTreeSet;

use super::record::{Entry, LEFT_OUT};
use super::{Pack, PackError, PackWriter};
use crate::schema::SchemaKind;

impl Pack {
    /// The bytes of a partial pack with each type whose name is a word of one of the texts. Going by words
    /// serves states and every syntax alike, and configurations that do not parse yet.
    pub fn cut<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Result<Vec<u8>, PackError> {
        let is_break = |c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '-');
        let words: BTreeSet<_> = texts.into_iter().flat_map(|text| text.split(is_break)).collect();
        let mut writer = PackWriter::new(self.provider(), self.version());
        for entry in &self.index.entries {
            let is_named = entry.kind == SchemaKind::Provider || words.contains(entry.name.as_str());
            if is_named && entry.offset != LEFT_OUT {
                writer.add(&self.decode(entry)?);
            } else {
                writer.list(Entry { offset: LEFT_OUT, ..entry.clone() });
            }
        }
        Ok(writer.finish())
    }

    pub fn is_partial(&self) -> bool {
        self.index.entries.iter().any(|entry| entry.offset == LEFT_OUT)
    }

    /// Whether the provider has this type, but its schema was cut out.
    pub fn lacks(&self, kind: SchemaKind, name: &str) -> bool {
        self.entry(kind, name).is_some_and(|entry| entry.offset == LEFT_OUT)
    }

    /// Whether a schema that was cut out has been asked for since the last call. Whatever was worked out
    /// in that time should be done again with the whole pack.
    pub fn take_miss(&self) -> bool {
        self.missed.take()
    }
}
