//! Copies into a scenario the files that its run opened, and no others.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use planscope_scenario::{DirEntry, Files, Revision, join_path};

use crate::disk::Folder;

/// A folder that remembers what is read from it.
pub struct Gathering<'a> {
    folder: &'a Folder,
    read: RefCell<BTreeMap<String, Vec<u8>>>,
    /// Files that were only listed. `fileset` needs their names, but not their contents.
    listed: RefCell<Vec<String>>,
}

impl<'a> Gathering<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        Self { folder, read: RefCell::default(), listed: RefCell::default() }
    }

    pub fn fill(self, revision: &mut Revision) {
        let mut read = self.read.into_inner();
        for (index, path) in revision.variable_files.iter_mut().enumerate() {
            let name = format!("given-{}-{}", index + 1, path.rsplit(['/', '\\']).next().unwrap_or_default());
            read.extend(self.folder.read(path).map(|bytes| (name.clone(), bytes.into_owned())));
            *path = name;
        }
        read.retain(|path, _| !path.starts_with(['/', '~']));
        if read.values().any(|bytes| bytes.windows(8).any(|word| word == b"fileset(")) {
            for path in self.listed.into_inner().into_iter().filter(|path| !path.starts_with(['/', '~'])) {
                read.entry(path).or_default();
            }
        }

        // The root module lies as deep among the files as its paths climb.
        let climb = read.keys().map(|path| path.matches("../").count()).max().unwrap_or(0);
        let on_disk = self.folder.working_folder().unwrap_or_default();
        let names: Vec<&str> = on_disk.split(['/', '\\']).filter(|name| !name.is_empty()).collect();
        revision.root = names[names.len().saturating_sub(climb)..].join("/");
        for (path, bytes) in read {
            let path = join_path(&revision.root, &path);
            match String::from_utf8(bytes) {
                Ok(text) => revision.files.insert(path, text),
                Err(binary) => revision.binary_files.insert(path, BASE64_STANDARD.encode(binary.as_bytes())),
            };
        }
    }
}

impl Files for Gathering<'_> {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        let bytes = self.folder.read(path)?;
        self.read.borrow_mut().insert(join_path("", path), bytes.to_vec());
        Some(bytes)
    }

    fn list(&self, folder: &str) -> Vec<DirEntry> {
        let entries = self.folder.list(folder);
        // Terraform reads these by their names alone, and an empty one would be an error.
        let is_read_unasked = |name: &str| [".tf", ".tofu"].iter().any(|part| name.contains(part));
        let files = entries.iter().filter(|entry| !entry.is_folder && !is_read_unasked(&entry.name));
        self.listed.borrow_mut().extend(files.map(|entry| join_path(folder, &entry.name)));
        entries
    }

    fn working_folder(&self) -> Option<String> {
        self.folder.working_folder()
    }

    fn home_folder(&self) -> Option<String> {
        self.folder.home_folder()
    }
}
