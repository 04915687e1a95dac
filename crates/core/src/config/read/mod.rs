//! Reads the files of one folder into the declarations of a module.

mod actions;
mod calls;
mod conditions;
mod lifecycle;
mod literals;
mod overrides;
mod providers;
mod provisioners;
mod refactoring;
mod release;
mod requirements;
mod resources;
mod settings;
mod values;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use planscope_scenario::{Assumption, AssumptionKind, Behaviour, Terraform};
use planscope_syntax::{
    Block, Body, Content, Diagnostic, Label, ParsedFile, Schema, Sources, Span, is_identifier,
};
use rustc_hash::FxHashSet;

use self::overrides::Declaration;
pub(super) use self::providers::{PROVIDER_NAME_RULE, is_provider_name};
use super::schemas::{self, ESCAPE_BLOCK};
use super::{Config, Module};
use crate::Mode;

/// The parsed files of a folder, each group in the order of their names.
#[derive(Default)]
pub(super) struct Folder {
    pub path: String,
    pub is_root: bool,
    pub primary: Vec<ParsedFile>,
    pub overrides: Vec<ParsedFile>,
}

struct Reader<'a> {
    sources: &'a Sources,
    diagnostics: &'a mut Vec<Diagnostic>,
    assumptions: &'a mut Vec<Assumption>,
    terraform: Terraform,
    /// The features that the module's experiments turn on.
    experiments: Vec<Behaviour>,
    is_root: bool,
    module: Module,
    /// Where each thing that must be unique was first declared, by its kind and name.
    declared: BTreeMap<(&'static str, String), Span>,
}

pub(super) fn read_module(folder: Folder, config: &mut Config) -> Module {
    let mut found = vec![];
    let mut reader = Reader {
        sources: &config.sources,
        diagnostics: &mut found,
        assumptions: &mut config.assumptions,
        terraform: config.terraform,
        experiments: vec![],
        is_root: folder.is_root,
        module: Module { folder: folder.path, ..Module::default() },
        declared: BTreeMap::new(),
    };
    let mut blocks = |file: &ParsedFile| reader.content_of("", &file.body, &schemas::FILE).blocks;
    let primary: Vec<_> = folder.primary.iter().flat_map(&mut blocks).collect();
    let overrides: Vec<_> = folder.overrides.iter().flat_map(&mut blocks).collect();
    reader.settings(&primary, &overrides);
    let mut declarations = reader.pair_overrides(primary, &overrides);
    // Of two data sources with one name, Terraform blames the one inside a check.
    declarations.sort_by_key(|declaration| declaration.block.kind == "check");
    for declaration in &declarations {
        reader.check_without_overrides(declaration);
        reader.declare(declaration);
    }
    for block in overrides.iter().filter(|block| block.kind == "locals") {
        reader.override_locals(block);
    }
    reader.check_resource_types(&declarations);
    let files = folder.primary.iter().chain(&folder.overrides);
    let source_bytes = files.clone().map(|file| reader.sources.text(file.body.span.file).len()).sum();
    let module = Module { source_bytes, ..reader.module };
    let broken: FxHashSet<_> = files.flat_map(|file| &file.broken_values).collect();
    config
        .diagnostics
        .extend(found.into_iter().filter(|error| error.span.is_none_or(|span| !broken.contains(&span))));
    module
}

impl Reader<'_> {
    fn declare(&mut self, declaration: &Declaration) {
        let block = &declaration.block;
        match block.kind.as_str() {
            "provider" => self.provider(declaration),
            "variable" => self.variable(declaration),
            "locals" => self.locals(block),
            "output" => self.output(declaration),
            "module" => self.call(declaration),
            "resource" => self.top_level_resource(declaration, Mode::Managed),
            "data" => self.top_level_resource(declaration, Mode::Data),
            "ephemeral" => self.top_level_resource(declaration, Mode::Ephemeral),
            "action" => self.action(declaration),
            "moved" => self.moved(block),
            "removed" => self.removed(block),
            "import" => self.import(block),
            "check" => self.check(block),
            "required_providers" => self.error(
                block.kind_span,
                "Invalid required_providers block",
                "This block belongs inside a `terraform { }` block.",
            ),
            _ => {}
        }
    }

    fn error(&mut self, span: Span, summary: &str, detail: &str) {
        self.diagnostics.push(Diagnostic::error(summary, detail).at(span));
    }

    fn assume(&mut self, kind: AssumptionKind, subject: String, message: &str, span: Span) {
        let range = Some(self.sources.range(span));
        self.assumptions.push(Assumption { kind, subject, message: message.to_owned(), range });
    }

    fn content(&mut self, body: &Body, schema: &Schema) -> Content {
        body.read(schema, self.diagnostics)
    }

    /// Splits the meta-arguments of a block from what its provider or module is to read. Of the block
    /// types in `schema`, those not among `allowed` are reserved words.
    fn split(&mut self, kind: &str, body: &Body, schema: &Schema, allowed: &[&str]) -> (Content, Body) {
        let (mut content, mut rest) = body.read_partly(schema, self.diagnostics);
        let reserved = format!("Reserved argument name in {kind} block");
        self.drop_unavailable(kind, &mut content, [&reserved, "Unsupported lifecycle block"]);
        for block in content.blocks.iter().filter(|block| block.kind != ESCAPE_BLOCK) {
            if !allowed.contains(&block.kind.as_str()) {
                let detail = format!("A {kind} block cannot hold a {:?} block.", block.kind);
                self.error(block.kind_span, &format!("Reserved block type name in {kind} block"), &detail);
            }
        }
        if let Some(escape) = self.single(&content, ESCAPE_BLOCK, "Duplicate escaping block") {
            let outside = rest.read_without_schema();
            for attribute in escape.body.read_without_schema().attributes {
                if outside.attribute(&attribute.name).is_some() {
                    self.error(
                        attribute.name_span,
                        "Duplicate argument",
                        "This is also set outside the _ block.",
                    );
                }
            }
            rest = rest.overridden_by(&escape.body);
        }
        (content, rest)
    }

    /// The block of a type of which there may be only one.
    fn single<'c>(&mut self, content: &'c Content, kind: &'c str, summary: &str) -> Option<&'c Block> {
        let mut blocks = content.blocks_of(kind);
        let first = blocks.next()?;
        for extra in blocks {
            let detail = format!(
                "Only one {kind} block may stand here. The first is at {}.",
                self.sources.place(first.header)
            );
            self.error(extra.header, summary, &detail);
        }
        Some(first)
    }

    /// Claims a name, and tells whether it was still free.
    fn claim(&mut self, kind: &'static str, name: String, span: Span, summary: &str) -> bool {
        match self.declared.entry((kind, name)) {
            Entry::Vacant(entry) => {
                entry.insert(span);
                true
            }
            Entry::Occupied(entry) => {
                let what = format!("{kind} {}", entry.key().1);
                let detail = format!(
                    "The {} is already declared at {}.",
                    what.trim_end(),
                    self.sources.place(*entry.get())
                );
                self.error(span, summary, &detail);
                false
            }
        }
    }

    fn check_name(&mut self, label: &Label, summary: &str) {
        if !is_identifier(&label.text) {
            self.error(label.span, summary, NAME_RULE);
        }
    }
}

const NAME_RULE: &str =
    "A name holds only letters, digits, underscores and dashes, and starts with a letter or an underscore.";
