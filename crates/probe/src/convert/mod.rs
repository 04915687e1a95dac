//! The `convert` command: packs for providers too old to be probed, from dumps of their schemas.

mod members;

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result};
use planscope_provider::pack::{PackWriter, catalogue};
use planscope_provider::schema::{
    Attribute, Block, Check, NestedBlock, Nesting, Plugin, Probing, ResourceSchema, SchemaKind, Validator,
    Wording,
};
use planscope_scenario::Version;
use planscope_value::Type;
use serde_json::Value as Json;

use members::Sources;

/// Make a pack from a dump of an old provider's schema
#[derive(clap::Args)]
pub struct ConvertCommand {
    #[arg(long)]
    version: Version,
    /// The SDK schemas with all their flags, of this version or else of an earlier one
    #[arg(long)]
    dump: PathBuf,
    /// What this version, or else a later one, reports of itself: names, types and nesting
    #[arg(long)]
    shape: Option<PathBuf>,
    /// For a version between two shapes: the earlier one
    #[arg(long)]
    earlier_shape: Option<PathBuf>,
    /// Names of attributes that are lists in the earlier shape and sets in the later, and stay lists here
    #[arg(long, value_delimiter = ',')]
    still_lists: Vec<String>,
    /// A probed pack of a later version, for what the others do not say
    #[arg(long)]
    probed: PathBuf,
    /// The folder to write the pack to
    #[arg(long)]
    out: PathBuf,
}

impl ConvertCommand {
    pub fn run(&self) -> Result<()> {
        let (dump, probed) = (read(&self.dump)?, crate::show::open(&self.probed)?);
        let shape = self.shape.as_ref().map(read).transpose()?;
        let earlier = self.earlier_shape.as_ref().map(read).transpose()?;
        let own = shape.as_ref().unwrap_or(&dump);
        let provider = dump["provider_name"].as_str().context("the dump names no provider")?;
        let mut writer = PackWriter::new(provider, Some(self.version));
        let kinds = [("resources", SchemaKind::Resource), ("data_sources", SchemaKind::DataSource)];
        let types = kinds.into_iter().flat_map(|(group, kind)| {
            let names = own[group].as_object().into_iter().flat_map(serde_json::Map::keys);
            names.map(move |name| (kind, name.as_str(), format!("/{group}/{name}")))
        });
        for (kind, name, pointer) in types.chain([(SchemaKind::Provider, provider, "/provider".to_owned())]) {
            let [own, dump] = [own, &dump].map(|file| file.pointer(&pointer).unwrap_or(&Json::Null));
            let probed = probed.schema(kind, name)?;
            let sources = Sources {
                own,
                dump,
                earlier: earlier.as_ref().and_then(|file| file.pointer(&pointer)),
                probed: probed.as_ref().map(|schema| &*schema.block),
                still_lists: &self.still_lists,
            };
            let has_timeouts = dump["timeouts"] == true
                || sources.probed.is_some_and(|block| block.block("timeouts").is_some());
            // A shape cannot tell the `id` that the SDK adds from one that a data source takes as an argument.
            let declares_id = own["attributes"]["id"].is_object()
                && (dump["attributes"]["id"].is_object()
                    || (dump.is_null() && kind == SchemaKind::DataSource));
            writer.add(&ResourceSchema {
                name: name.into(),
                kind,
                version: dump["schema_version"].as_u64().unwrap_or_default().try_into()?,
                block: Rc::new(as_served(sources.block(true), kind, declares_id, has_timeouts)),
                plugin: Plugin::Sdk,
                probing: if dump.is_null() { Probing::Partial } else { Probing::Full },
            });
        }
        Ok(std::fs::write(self.out.join(catalogue::file_name(provider, self.version)), writer.finish())?)
    }
}

fn read(path: &PathBuf) -> Result<Json> {
    let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// With what the SDK adds for Terraform 0.12. A provider's own settings may all come from the environment.
fn as_served(mut block: Block, kind: SchemaKind, declares_id: bool, has_timeouts: bool) -> Block {
    let optional = |name| Attribute { optional: true, ..Attribute::new(name, Type::String) };
    if kind == SchemaKind::Provider {
        for setting in &mut block.attributes {
            (setting.required, setting.optional) = (false, true);
        }
    } else if !declares_id {
        block.attributes.retain(|attribute| attribute.name != "id");
        let mut id = Attribute { computed: true, ..optional("id") };
        id.facts.validators.push(Validator {
            any_of: vec![Check::Undeclared],
            wording: Wording::OldSdkKey,
            allows_empty: false,
        });
        block.attributes.push(id);
    }
    if has_timeouts && block.member("timeouts").is_none() {
        let limits = Block::new(["create", "read", "update", "delete"].map(optional).into(), vec![]);
        block.blocks.push(NestedBlock::new("timeouts", Nesting::Single, Rc::new(limits)));
    }
    Block::new(block.attributes, block.blocks)
}
