//! `terraform` blocks.

use planscope_eval::evaluate_constant;
use planscope_scenario::AssumptionKind;
use planscope_syntax::{Block, Content, did_you_mean};

use super::Reader;
use crate::config::schemas;

const BACKENDS: [&str; 13] = [
    "azurerm",
    "consul",
    "cos",
    "gcs",
    "http",
    "inmem",
    "kubernetes",
    "local",
    "oci",
    "oss",
    "pg",
    "remote",
    "s3",
];

impl Reader<'_> {
    pub(super) fn settings(&mut self, primary: &[Block], overrides: &[Block]) {
        let (mut backend, mut cloud) = (None, None);
        for block in self.settings_blocks(primary) {
            let mut claim = |kind, summary| self.claim(kind, String::new(), block.header, summary);
            match block.kind.as_str() {
                "backend" if claim("backend", "Duplicate 'backend' configuration block") => {
                    backend = Some(block);
                }
                "cloud" if claim("cloud block", "Duplicate HCP Terraform configurations") => {
                    cloud = Some(block);
                }
                "required_providers" => {
                    claim("required_providers block", "Duplicate required providers configuration");
                    self.required_providers(&block);
                }
                "encryption" => {
                    let message =
                        "Its arguments are not checked, and states are neither encrypted nor decrypted.";
                    self.assume(AssumptionKind::NotRun, "encryption".to_owned(), message, block.header);
                }
                "provider_meta" => self.provider_meta(&block),
                _ => {}
            }
        }
        if let (Some(backend), Some(_)) = (&backend, &cloud) {
            let summary = "Conflicting 'cloud' and 'backend' configuration blocks are present";
            self.error(backend.header, summary, "State is kept in one place. Remove one of the two blocks.");
        }
        let mut storage = backend.or(cloud);
        let required = std::mem::take(&mut self.module.required_versions);
        for block in self.settings_blocks(overrides) {
            match block.kind.as_str() {
                "backend" | "cloud" => storage = Some(block),
                "required_providers" => self.required_providers(&block),
                _ => {}
            }
        }
        if self.module.required_versions.is_empty() {
            self.module.required_versions = required;
        }
        if let Some(block) = storage.filter(|_| self.is_root) {
            self.state_storage(&block);
        }
    }

    /// Reads the arguments of each `terraform` block, and returns the blocks inside them.
    fn settings_blocks(&mut self, blocks: &[Block]) -> Vec<Block> {
        let mut inner = vec![];
        for block in blocks.iter().filter(|block| block.kind == "terraform") {
            let content = self.content_of("terraform", &block.body, &schemas::TERRAFORM);
            let required = content.expr("required_version").and_then(|expr| self.version_constraint(expr));
            self.module.required_versions.extend(required);
            self.language_features(&content);
            inner.extend(content.blocks);
        }
        inner
    }

    fn language_features(&mut self, content: &Content) {
        if let Some(experiments) = content.attribute("experiments").filter(|found| !self.experiments(found)) {
            let detail = "Only alpha builds of Terraform run experiments. Optional object attributes, the best \
                          known, are part of the language since 1.3. Remove this argument.";
            self.error(experiments.name_span, "Module uses experimental features", detail);
        }
        if let Some(edition) = content.expr("language") {
            let summary = match edition.as_keyword().as_deref() {
                Some("TF2021") => return,
                Some(_) => "Unsupported language edition",
                None => "Invalid language edition",
            };
            self.error(edition.span, summary, "The only edition is TF2021, written without quotes.");
        }
    }

    fn state_storage(&mut self, block: &Block) {
        let subject = match block.labels.first() {
            Some(kind) if !BACKENDS.contains(&kind.text.as_str()) => {
                let detail = format!(
                    "Terraform has no {:?} backend.{}",
                    kind.text,
                    did_you_mean(&kind.text, BACKENDS)
                );
                return self.error(kind.span, "Unsupported backend type", &detail);
            }
            Some(kind) => format!("backend {:?}", kind.text),
            None => "cloud".to_owned(),
        };
        let message = "It is never contacted and its arguments are not checked. The run starts from the state \
                       that it is given, or from none.";
        self.assume(AssumptionKind::NotRun, subject, message, block.header);
    }

    fn provider_meta(&mut self, block: &Block) {
        for attribute in block.body.read_attributes(self.diagnostics) {
            evaluate_constant(&attribute.expr, self.diagnostics);
        }
        let name = &block.labels[0].text;
        self.check_provider_name(name, block.header);
        self.claim("provider_meta for", name.to_string(), block.header, "Duplicate provider_meta block");
    }
}
