//! What `terraform init` left behind: the lock file and the list of installed modules.

use planscope_eval::evaluate_constant;
use planscope_scenario::{Files, join_path};
use planscope_syntax::{ParsedFile, Schema};
use serde_json::Value as Json;

use super::Config;
use super::module_source::ModuleSource;
use crate::{ModuleAddress, ProviderSource};

const LOCK_FILE: &str = ".terraform.lock.hcl";
const MANIFEST: &str = ".terraform/modules/modules.json";

pub(super) struct InstalledModules(Json);

impl InstalledModules {
    pub fn read(files: &dyn Files) -> Self {
        Self(files.read(MANIFEST).and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default())
    }

    /// The folder that holds a remote module, or else a sentence on why none does.
    pub fn folder(
        &self,
        files: &dyn Files,
        address: &ModuleAddress,
        source: &ModuleSource,
    ) -> Result<String, String> {
        let key = address.calls().map(ecow::EcoString::as_str).collect::<Vec<_>>().join(".");
        let absent = || format!("{} is not among the files", source.text);
        let record =
            self.0["Modules"].as_array().and_then(|all| all.iter().find(|record| record["Key"] == key));
        let field = |name: &str| record.and_then(|record| record[name].as_str());
        let folder = join_path("", &field("Dir").ok_or_else(absent)?.replace('\\', "/"));
        let installed = field("Source").unwrap_or_default();
        // Terraform rewrites the shorthands of other sources, but never their `?ref=`.
        let is_same = match source.registry_address() {
            Some(address) => address.eq_ignore_ascii_case(installed) || source.text == installed,
            None => reference(&source.text) == reference(installed),
        };
        let version = field("Version").and_then(|version| version.parse().ok());
        match (&source.version, version) {
            _ if files.list(&folder).is_empty() => Err(absent()),
            _ if !is_same => Err(format!("The installed copy is of {installed}, not {}", source.text)),
            (Some(wanted), Some(version)) if !wanted.allows(version) => {
                Err(format!("The installed copy is version {version}, which {:?} rules out", wanted.text))
            }
            _ => Ok(folder),
        }
    }
}

fn reference(source: &str) -> Option<&str> {
    source.split(['?', '&']).find_map(|part| part.strip_prefix("ref="))
}

impl Config {
    pub(super) fn read_lock_file(&mut self, files: &dyn Files) {
        let before = self.diagnostics.len();
        let Some(ParsedFile { body, .. }) = self.parse(files, LOCK_FILE) else { return };
        let file = Schema { blocks: &[("provider", &["source"])], ..Schema::EMPTY };
        let entry = Schema { required: &["version"], optional: &["constraints", "hashes"], blocks: &[] };
        for block in body.read_partly(&file, &mut self.diagnostics).0.blocks {
            let content = block.body.read(&entry, &mut self.diagnostics);
            let version = content.expr("version").map(|expr| evaluate_constant(expr, &mut self.diagnostics));
            if let Some(source) = ProviderSource::parse(&block.labels[0].text)
                && let Some(requirement) = self.providers.get_mut(&source)
            {
                requirement.locked = version.and_then(|version| version.as_str()?.parse().ok());
            }
        }
        for error in &mut self.diagnostics[before..] {
            error.summary = format!("failed to read dependency lock file: {}", error.summary);
        }
    }
}
