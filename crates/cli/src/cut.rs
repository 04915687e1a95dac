//! The `cut` command.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, ensure};
use planscope_provider::pack::catalogue;
use planscope_provider::schema::SchemaKind;
use walkdir::WalkDir;

use crate::{disk, output};

/// The files in which a type's name may stand.
const SUFFIXES: [&str; 6] = [".tf", ".tf.json", ".tofu", ".tofu.json", ".hcl", ".tfstate"];

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("wanted").required(true).multiple(true))]
pub struct Cut {
    /// Packs, or the output of `terraform providers schema -json`
    #[arg(value_name = "PACK", required = true)]
    packs: Vec<PathBuf>,
    /// Keep the types named in this file, or in the configurations and states anywhere in this folder
    #[arg(long = "for", value_name = "PATH", group = "wanted")]
    sources: Vec<PathBuf>,
    /// Keep the resource and the data source of this name
    #[arg(long = "type", value_name = "NAME", group = "wanted")]
    types: Vec<String>,
    /// The folder to write the partial packs into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Cut {
    pub fn run(&self) -> anyhow::Result<()> {
        let mut texts = self.types.clone();
        for path in &self.sources {
            gather(path, &mut texts)?;
        }
        let packs = self.packs.iter().map(|path| disk::read_packs(path));
        let packs: Vec<_> = packs.collect::<anyhow::Result<Vec<_>>>()?.into_iter().flatten().collect();
        for name in &self.types {
            let kinds = [SchemaKind::Resource, SchemaKind::DataSource, SchemaKind::Ephemeral];
            let mut names = packs.iter().flat_map(|pack| kinds.into_iter().flat_map(|kind| pack.names(kind)));
            ensure!(names.any(|listed| listed == name), "none of the packs has a type named {name}");
        }
        fs::create_dir_all(&self.out).with_context(|| format!("cannot make {}", self.out.display()))?;
        for pack in packs {
            let file = self.out.join(pack.version().map_or_else(
                || format!("{}.pack", pack.provider()),
                |version| catalogue::file_name(pack.provider(), version),
            ));
            ensure!(file.parent() == Some(&self.out), "{:?} is not a provider's name", pack.provider());
            ensure!(
                !file.exists()
                    || disk::read_packs(&file)
                        .is_ok_and(|old| old.iter().all(planscope_provider::pack::Pack::is_partial)),
                "{} exists and is not a partial pack; choose another folder",
                file.display()
            );
            let bytes = pack.cut(texts.iter().map(String::as_str))?;
            fs::write(&file, &bytes).with_context(|| format!("cannot write {}", file.display()))?;
            output::write_line(
                &mut io::stdout(),
                &format!("Wrote {} ({} bytes).", file.display(), bytes.len()),
            )?;
        }
        Ok(())
    }
}

fn gather(path: &Path, texts: &mut Vec<String>) -> anyhow::Result<()> {
    for entry in WalkDir::new(path) {
        let entry = entry?;
        let is_source = SUFFIXES.iter().any(|suffix| entry.file_name().to_string_lossy().ends_with(suffix));
        if (entry.depth() == 0 && !entry.path().is_dir()) || (is_source && entry.path().is_file()) {
            texts.push(disk::read_text(entry.path())?);
        }
    }
    Ok(())
}
