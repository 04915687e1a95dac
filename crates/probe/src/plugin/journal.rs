//! The provider's replies, kept on disk so that a stopped probe resumes without asking again.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Method;

/// The replies about one type.
pub struct Journal {
    file: PathBuf,
    outcomes: BTreeMap<u64, Outcome>,
    changed: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Outcome {
    Reply(#[serde(with = "serde_bytes")] Vec<u8>),
    Refused,
    Crashed,
    Hung,
}

impl Journal {
    /// A file that is missing or was cut short starts empty, and its questions are asked again.
    pub fn open(file: PathBuf) -> Self {
        let bytes =
            std::fs::read(&file).ok().and_then(|bytes| miniz_oxide::inflate::decompress_to_vec(&bytes).ok());
        let outcomes = bytes.and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default();
        Self { file, outcomes, changed: false }
    }

    pub fn get(&self, method: Method, request: &[u8]) -> Option<Outcome> {
        self.outcomes.get(&key(method, request)).cloned()
    }

    pub fn insert(&mut self, method: Method, request: &[u8], outcome: Outcome) {
        self.outcomes.insert(key(method, request), outcome);
        self.changed = true;
    }

    pub fn save(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.changed) {
            return Ok(());
        }
        let bytes = postcard::to_allocvec(&self.outcomes).ok().context("cannot encode the journal")?;
        std::fs::write(&self.file, miniz_oxide::deflate::compress_to_vec(&bytes, 1))
            .with_context(|| format!("cannot write {}", self.file.display()))
    }
}

fn key(method: Method, request: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    (method.name(6), request).hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resumes_from_a_whole_file_and_starts_again_from_a_cut_one() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("toy");
        let mut journal = Journal::open(file.clone());
        journal.insert(Method::Plan, b"question", Outcome::Reply(b"answer".to_vec()));
        journal.save().unwrap();
        let reopened = Journal::open(file.clone());
        assert!(
            matches!(reopened.get(Method::Plan, b"question"), Some(Outcome::Reply(reply)) if reply == b"answer")
        );
        assert!(reopened.get(Method::Configure, b"question").is_none());
        std::fs::write(&file, &std::fs::read(&file).unwrap()[..5]).unwrap();
        assert!(Journal::open(file).get(Method::Plan, b"question").is_none());
    }
}
