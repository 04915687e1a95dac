//! The `pack` command.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, Result};
use planscope_provider::pack::{Coverage, Pack, PackWriter, catalogue};
use planscope_provider::schema::SchemaKind;

use crate::survey::survey;
use crate::target::{Connection, Target};

const KINDS: [(SchemaKind, &str); 3] = [
    (SchemaKind::Resource, "resource"),
    (SchemaKind::DataSource, "data"),
    (SchemaKind::Ephemeral, "ephemeral"),
];

/// Make a pack by questioning a provider binary, with no network
#[derive(Debug, clap::Args)]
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
        std::fs::create_dir_all(&self.out).with_context(|| format!("cannot make {}", self.out.display()))?;
        let Connection { mut client, schemas, settings, version } = self.target.connect()?;
        let mut writer = PackWriter::new(schemas.provider(), Some(version));
        writer.add(&*schemas.provider_config()?.context("the provider has no schema of its own")?);
        // By name, so that a resource and its data source, which have much in common, compress together.
        let mut types: Vec<_> = KINDS
            .iter()
            .flat_map(|&(kind, word)| schemas.names(kind).map(move |name| (name, kind, word)))
            .collect();
        types.sort();
        for (done, &(name, kind, word)) in types.iter().enumerate() {
            let schema = schemas.schema(kind, name)?.context("a listed type is missing")?;
            if self.schema_only || !self.target.includes(name) {
                writer.add(&schema);
            } else {
                show_progress(done, types.len(), name);
                writer.add(
                    &client.about(&format!("{word}.{name}"), |client| survey(client, &schema, &settings))?,
                );
            }
        }
        let bytes = writer.finish();
        let file = self.out.join(catalogue::file_name(schemas.provider(), version));
        std::fs::write(&file, &bytes).with_context(|| format!("cannot write {}", file.display()))?;
        println!("Wrote {} ({} bytes).", file.display(), bytes.len());
        let pack = Pack::open(bytes)?;
        for (kind, word) in KINDS {
            let Coverage { full, partial, schema_only } = pack.coverage(kind);
            println!("{word} types: {full} probed fully, {partial} in part, {schema_only} not at all");
        }
        Ok(())
    }
}

/// On a terminal, each line overwrites the one before.
pub fn show_progress(done: usize, total: usize, name: &str) {
    let end = if std::io::stderr().is_terminal() { "\x1b[K\r" } else { "\n" };
    eprint!("[{}/{total}] {name}{end}", done + 1);
}
