use std::borrow::Cow;
use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::Revision;

/// The files that a run may read. Paths are `/`-separated and relative to the root module, and may
/// start with `..`.
///
/// A [`Revision`] is the usual source. The command line supplies its own, so that it opens only the
/// files that a configuration asks for.
pub trait Files {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>>;

    /// The entries directly inside a folder, sorted by name; none if there is no such folder.
    fn list(&self, folder: &str) -> Vec<DirEntry>;

    /// The absolute path of the root module, if it is on a disk.
    fn working_folder(&self) -> Option<String> {
        None
    }

    /// What `~` stands for, if the files are on a disk.
    fn home_folder(&self) -> Option<String> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DirEntry {
    pub name: String,
    pub is_folder: bool,
}

impl Files for Revision {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        let path = join_path(&self.root, path);
        if let Some(text) = self.files.get(&path) {
            return Some(Cow::Borrowed(text.as_bytes()));
        }
        BASE64_STANDARD.decode(self.binary_files.get(&path)?).ok().map(Cow::Owned)
    }

    fn list(&self, folder: &str) -> Vec<DirEntry> {
        let folder = join_path(&self.root, folder);
        let prefix = if folder == "." { String::new() } else { folder + "/" };
        let inside = [&self.files, &self.binary_files].into_iter().flat_map(|files| {
            files.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix))
        });
        let entries = inside.map(|rest| {
            let folder = rest.split_once('/').map(|(name, _)| name);
            DirEntry { name: folder.unwrap_or(rest).to_owned(), is_folder: folder.is_some() }
        });
        entries.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// Joins two paths and resolves `.` and `..` as text. An absolute `path` replaces `base`.
pub fn join_path(base: &str, path: &str) -> String {
    let base = if path.starts_with('/') { "" } else { base };
    let absolute = path.starts_with('/') || base.starts_with('/');
    let mut parts: Vec<&str> = vec![];
    for part in base.split('/').chain(path.split('/')) {
        match part {
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            ".." if absolute => {}
            "" | "." => {}
            _ => parts.push(part),
        }
    }
    match (absolute, parts.is_empty()) {
        (true, _) => format!("/{}", parts.join("/")),
        (false, true) => ".".to_owned(),
        (false, false) => parts.join("/"),
    }
}

/// A path that stays inside the folder that it is unpacked in, on any system.
pub fn safe_path(path: &str) -> String {
    let names = path.split(['/', '\\']).filter(|name| !matches!(*name, "" | "."));
    let name = |name: &str| match name.trim_matches(['.', ' ']) {
        "" => "_".to_owned(),
        _ => name.replace(|next: char| next.is_control() || ":*?\"<>|".contains(next), "_"),
    };
    Some(names.map(name).collect::<Vec<_>>().join("/")).filter(|path| !path.is_empty()).unwrap_or("_".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_paths() {
        assert_eq!(join_path("", "./a//b/../c"), "a/c");
        assert_eq!(join_path("a", "../../b"), "../b");
        assert_eq!(join_path("a", ".."), ".");
        assert_eq!(join_path("a", "/../b"), "/b");
    }

    #[test]
    fn reads_relative_to_the_root_module() {
        let mut revision = Revision::from_files([("main.tf", "top"), ("examples/one/main.tf", "inner")]);
        revision.binary_files.insert("code.zip".into(), "/wA=".into());
        revision.root = "examples/one".into();
        assert_eq!(revision.read("main.tf").as_deref(), Some(&b"inner"[..]));
        assert_eq!(revision.read("../../code.zip").as_deref(), Some(&[255, 0][..]));
        let listed: Vec<_> = revision.list("../..").into_iter().map(|e| (e.name, e.is_folder)).collect();
        assert_eq!(
            listed,
            [("code.zip".into(), false), ("examples".into(), true), ("main.tf".into(), false)]
        );
    }
}
