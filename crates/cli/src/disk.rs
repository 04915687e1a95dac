//! Reading from disk.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use planscope_provider::pack::{Pack, PackError};
use planscope_scenario::{DirEntry, Files, Revision};

/// The largest file that is read. The biggest providers' schemas are a fraction of it.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// The files around a root module, each opened only when the configuration asks for it.
pub struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let absolute =
            fs::canonicalize(path).with_context(|| format!("cannot open the folder {}", path.display()))?;
        ensure!(
            absolute.is_dir(),
            "{} is a file; name the folder that holds the configuration",
            path.display()
        );
        Ok(Self(absolute))
    }

    /// `None` inside Git's data and among provider binaries.
    fn locate(&self, path: &str) -> Option<PathBuf> {
        let parts: Vec<&str> = path.split('/').collect();
        let has_binaries =
            parts.windows(2).any(|pair| matches!(pair, [".terraform", "providers" | "plugins"]));
        (!has_binaries && !parts.contains(&".git")).then(|| self.0.join(path))
    }
}

impl Files for Folder {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        // Opening a pipe or a device could wait for ever.
        let path = self.locate(path).filter(|path| path.is_file())?;
        read_limited(&path).ok().map(Cow::Owned)
    }

    fn list(&self, folder: &str) -> Vec<DirEntry> {
        let found =
            self.locate(folder).and_then(|path| fs::read_dir(path).ok()).into_iter().flatten().flatten();
        let entries = found.filter_map(|entry| {
            Some(DirEntry { is_folder: entry.path().is_dir(), name: entry.file_name().into_string().ok()? })
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort();
        entries
    }

    fn working_folder(&self) -> Option<String> {
        self.0.to_str().map(str::to_owned)
    }

    fn home_folder(&self) -> Option<String> {
        std::env::home_dir()?.into_os_string().into_string().ok()
    }
}

/// Reads a file that an option names.
fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    read_limited(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    as_text(path, &read_bytes(path)?).map(str::to_owned)
}

fn as_text<'a>(path: &Path, bytes: &'a [u8]) -> anyhow::Result<&'a str> {
    let problem = || format!("{} is not UTF-8 text (Windows PowerShell's > writes UTF-16)", path.display());
    Ok(str::from_utf8(bytes).ok().with_context(problem)?.trim_start_matches('\u{feff}'))
}

/// Reads a pack, or the output of `terraform providers schema -json`.
pub fn read_packs(path: &Path) -> anyhow::Result<Vec<Pack>> {
    read_schemas(path)?.into_values().map(|text| Ok(Pack::open(BASE64_STANDARD.decode(text)?)?)).collect()
}

/// The same, as a scenario carries it.
pub fn read_schemas(path: &Path) -> anyhow::Result<BTreeMap<String, String>> {
    let bytes = read_bytes(path)?;
    match planscope_engine::read_schemas(bytes.clone()) {
        Err(PackError::NotASchema(_)) if let Err(not_text) = as_text(path, &bytes) => Err(not_text),
        schemas => schemas.with_context(|| format!("cannot use {}", path.display())),
    }
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = vec![];
    if file.metadata()?.len() > MAX_FILE_BYTES
        || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES
    {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

/// A folder under the files that a fix or a stub has written into its revision.
pub struct Overlaid<'a>(pub &'a Revision, pub &'a Folder);

impl Files for Overlaid<'_> {
    fn read(&self, path: &str) -> Option<Cow<'_, [u8]>> {
        self.0.read(path).or_else(|| self.1.read(path))
    }

    fn list(&self, folder: &str) -> Vec<DirEntry> {
        let mut entries = [self.0.list(folder), self.1.list(folder)].concat();
        entries.sort();
        entries.dedup();
        entries
    }

    fn working_folder(&self) -> Option<String> {
        self.1.working_folder()
    }

    fn home_folder(&self) -> Option<String> {
        self.1.home_folder()
    }
}
