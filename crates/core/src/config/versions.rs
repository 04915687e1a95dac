//! What the modules ask of the versions of Terraform and of providers.

use planscope_scenario::{Terraform, Version};
use planscope_syntax::Diagnostic;

use super::{Config, VersionConstraint};

#[derive(Debug, Default)]
pub struct ProviderRequirement {
    /// The version in the lock file.
    pub locked: Option<Version>,
    pub constraints: Vec<VersionConstraint>,
}

impl ProviderRequirement {
    /// Whether every module's version constraint allows it.
    pub fn allows(&self, version: Version) -> bool {
        self.constraints.iter().all(|constraint| constraint.allows_provider(version))
    }
}

impl Config {
    pub(super) fn check_terraform_version(&mut self, terraform: Terraform) {
        for constraint in self.modules.iter().flat_map(|node| &node.module.required_versions) {
            let error = if constraint.names_prerelease() {
                Diagnostic::error(
                    "Invalid required_version constraint",
                    "Name a release here, not a pre-release.",
                )
            } else if !terraform.is_trial && !constraint.allows(terraform.version) {
                let detail = format!(
                    "This run uses {}, which {:?} rules out. Choose another version, or change the \
                     constraint.",
                    terraform.title(),
                    constraint.text
                );
                Diagnostic::error("Unsupported Terraform Core version", detail)
            } else {
                continue;
            };
            self.diagnostics.push(error.at(constraint.span));
        }
    }

    pub fn gather_providers(&mut self) {
        for module in self.modules.iter().map(|node| &node.module) {
            let required =
                module.required_providers.iter().map(|(name, required)| (name, required.version.as_ref()));
            let configured =
                module.providers.iter().map(|(provider, block)| (&provider.name, block.version.as_ref()));
            let used = module.resources.values().map(|resource| (&resource.provider.name, None));
            for (name, constraint) in required.chain(configured).chain(used) {
                let constraints =
                    &mut self.providers.entry(module.provider_source(name)).or_default().constraints;
                let is_new = |new: &&VersionConstraint| constraints.iter().all(|seen| seen.text != new.text);
                let new = constraint.filter(is_new).cloned();
                constraints.extend(new);
            }
        }
    }
}
