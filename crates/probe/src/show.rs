//! The `show` command.

use std::path::PathBuf;

use anyhow::{Context, Result};
use planscope_provider::pack::Pack;
use planscope_provider::schema::{Block, Facts, Member, SchemaKind, SetHash};

/// List what a pack knows about resource types
#[derive(clap::Args)]
pub struct ShowCommand {
    pack: PathBuf,
    /// A regular expression for the names of the types
    types: regex_lite::Regex,
}

impl ShowCommand {
    pub fn run(&self) -> Result<()> {
        let pack = open(&self.pack)?;
        for name in pack.names(SchemaKind::Resource).filter(|name| self.types.is_match(name)) {
            let schema = pack.schema(SchemaKind::Resource, name)?.context("a listed type is missing")?;
            println!("{name} ({:?}, {:?})", schema.plugin, schema.probing);
            show(&schema.block, 1);
        }
        Ok(())
    }
}

pub fn open(file: &PathBuf) -> Result<Pack> {
    let read = || anyhow::Ok(Pack::open(std::fs::read(file)?)?);
    read().with_context(|| format!("cannot read {}", file.display()))
}

fn show(block: &Block, depth: usize) {
    for member in block.members() {
        let (argument, required, computed) = match member {
            Member::Attribute(each) => (each.is_argument(), each.required, each.computed),
            Member::Block(each) => (true, each.min_items > 0, each.computed),
        };
        let flags = [(required, "required"), (argument && !required, "optional"), (computed, "computed")];
        let mut words: Vec<_> =
            flags.iter().filter(|(set, _)| *set).map(|(_, word)| (*word).to_owned()).collect();
        words.extend(describe(member.facts(), argument));
        println!("{}{}: {}", "  ".repeat(depth), member.name(), words.join(", "));
        if let Some((_, inner)) = member.inner().filter(|_| argument) {
            show(inner, depth + 1);
        }
    }
}

fn describe(facts: &Facts, argument: bool) -> Vec<String> {
    let flags = [
        (facts.force_new, "force-new"),
        (facts.force_new_only_if_configured, "only if configured"),
        (facts.keeps_prior, "keeps prior"),
        (facts.reverts, "reverts"),
        (facts.integer, "whole"),
        (argument && !facts.probed.create, "create unprobed"),
        (argument && !facts.probed.update, "update unprobed"),
        (argument && !facts.probed.validation, "validation unprobed"),
    ];
    let mut words: Vec<_> =
        flags.iter().filter(|(set, _)| *set).map(|(_, word)| (*word).to_owned()).collect();
    words.extend(facts.default.iter().map(|value| format!("default {}", value.to_json())));
    words.extend(facts.default_setting.iter().map(|name| format!("default from the setting {name}")));
    words.extend(facts.gate.iter().map(|gate| format!("{gate:?}")));
    words.extend(facts.normalisation.iter().map(|each| format!("stored as {each:?}")));
    words.extend(facts.equivalences.iter().map(|each| format!("ignores {each:?}")));
    words.extend((facts.set_hash != SetHash::Unprobed).then(|| format!("hash {:?}", facts.set_hash)));
    words.extend(facts.unknown_on_change.iter().map(|name| format!("makes {name} unknown")));
    words.extend(facts.relations.iter().map(|relation| format!("{:?} {:?}", relation.kind, relation.peers)));
    words.extend(
        facts.validators.iter().chain(&facts.element_validators).map(|each| format!("{:?}", each.any_of)),
    );
    words
}
