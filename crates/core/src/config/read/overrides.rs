//! Pairs the blocks of override files with the blocks that they change.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_syntax::{Block, Body, Expr};
use rustc_hash::FxHashMap;

use super::Reader;
use super::literals::quiet_text;
use crate::config::Module;

/// A top-level block, and those of override files with the same name.
pub(super) struct Declaration {
    pub block: Block,
    pub overrides: Vec<Block>,
}

impl Declaration {
    pub fn new(block: Block) -> Self {
        Self { block, overrides: vec![] }
    }

    pub fn body(&self) -> Body {
        self.overrides.iter().fold(self.block.body.clone(), |body, block| body.overridden_by(&block.body))
    }
}

impl Reader<'_> {
    pub(super) fn pair_overrides(&mut self, primary: Vec<Block>, overrides: &[Block]) -> Vec<Declaration> {
        let mut declarations: Vec<_> = primary.into_iter().map(Declaration::new).collect();
        if overrides.is_empty() {
            return declarations;
        }
        let mut index: FxHashMap<_, _> = declarations
            .iter()
            .enumerate()
            .rev()
            .map(|(at, declaration)| (identity(&declaration.block), at))
            .collect();
        for block in overrides.iter().filter(|block| !matches!(block.kind.as_str(), "terraform" | "locals")) {
            let key = identity(block);
            match (block.kind.as_str(), index.get(&key)) {
                (kind @ ("moved" | "import" | "check"), _) => {
                    let summary = if kind == "check" {
                        "Can't override check blocks".to_owned()
                    } else {
                        format!("Cannot override '{kind}' blocks")
                    };
                    self.error(
                        block.header,
                        &summary,
                        "Move this block to a file that is not an override file.",
                    );
                }
                // Terraform takes no notice of these in an override file.
                ("removed" | "ephemeral", _) => {}
                (_, Some(&at)) => {
                    self.refuse_dependency_override(block);
                    declarations[at].overrides.push(block.clone());
                }
                ("provider" | "required_providers", None) if key.len() <= 2 => {
                    index.insert(key, declarations.len());
                    declarations.push(Declaration::new(block.clone()));
                }
                (kind, None) => {
                    let summary = match kind {
                        "provider" => "Missing base provider configuration for override",
                        "variable" => "Missing base variable declaration to override",
                        "output" => "Missing base output definition to override",
                        "module" => "Missing module call to override",
                        "data" => "Missing data resource to override",
                        _ => "Missing resource to override",
                    };
                    self.error(block.header, summary, NOTHING_TO_OVERRIDE);
                }
            }
        }
        declarations
    }

    /// An override cannot mend a block: it must also be valid as first written.
    pub(super) fn check_without_overrides(&mut self, declaration: &Declaration) {
        if declaration.overrides.is_empty() {
            return;
        }
        let mut scratch = Reader {
            diagnostics: self.diagnostics,
            assumptions: &mut vec![],
            module: Module::default(),
            declared: BTreeMap::new(),
            experiments: self.experiments.clone(),
            ..*self
        };
        scratch.declare(&Declaration::new(declaration.block.clone()));
    }

    fn refuse_dependency_override(&mut self, block: &Block) {
        let content = block.body.read_without_schema();
        if let Some([first, ..]) = content.expr("depends_on").and_then(Expr::as_list) {
            self.error(first.span, "Unsupported override", "An override file cannot change depends_on.");
        }
    }
}

pub(super) const NOTHING_TO_OVERRIDE: &str =
    "This is an override file, by its name, so it can only change what another file declares.";

/// The type, the labels and a provider's alias.
fn identity(block: &Block) -> Vec<EcoString> {
    let alias =
        (block.kind == "provider").then(|| quiet_text(block.body.read_without_schema().expr("alias")?));
    let labels = block.labels.iter().map(|label| label.text.clone());
    [block.kind.clone()].into_iter().chain(labels).chain(alias.flatten()).collect()
}
