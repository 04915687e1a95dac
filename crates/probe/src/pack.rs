//! The `pack` command.

use std::path::PathBuf;

use anyhow::{Context, Result};
use planscope_provider::pack::{Pack, PackWriter, catalogue};
use planscope_provider::schema::SchemaKind;

use crate::target::{Connection, Target};

/// Make a pack by questioning a provider binary, with no network
#[derive(clap::Args)]
pub struct PackCommand {
    #[command(flatten)]
    target: Target,
    /// The folder to write NAME-VERSION.pack into
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Take the schema, and probe nothing
    #[arg(long)]
    schema_only: bool,
}

impl PackCommand {
    pub fn run(&self) -> Result<()> {
        let Connection { schemas, version, .. } = self.target.connect()?;
        let mut writer = PackWriter::new(schemas.provider(), Some(version));
        for kind in
            [SchemaKind::Provider, SchemaKind::Resource, SchemaKind::DataSource, SchemaKind::Ephemeral]
        {
            for name in schemas.names(kind) {
                writer.add(&*schemas.schema(kind, name)?.context("a listed type is missing")?);
            }
        }
        let bytes = writer.finish();
        let file = self.out.join(catalogue::file_name(schemas.provider(), version));
        std::fs::write(&file, &bytes).with_context(|| format!("cannot write {}", file.display()))?;
        println!("{}: {:?}", file.display(), Pack::open(bytes)?.coverage(SchemaKind::Resource));
        Ok(())
    }
}
