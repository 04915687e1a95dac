//! The packs that ship with Planscope, listed without their bytes.

use planscope_scenario::{Behaviour, Terraform, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Listing {
    pub provider: &'static str,
    pub version: Version,
}

/// By provider, then from the oldest version to the newest.
pub const CATALOGUE: &[Listing] = &[
    listing("aws", 0, 6, 15),
    listing("aws", 0, 7, 8),
    listing("aws", 0, 8, 0),
    listing("aws", 1, 29, 0),
    listing("aws", 1, 60, 0),
    listing("aws", 2, 0, 0),
    listing("aws", 2, 5, 0),
    listing("aws", 2, 30, 0),
    listing("aws", 4, 57, 1),
    listing("aws", 5, 63, 0),
    listing("aws", 5, 100, 0),
    listing("aws", 6, 46, 0),
    listing("azurerm", 4, 74, 0),
    listing("google", 7, 33, 0),
    listing("kubernetes", 3, 1, 0),
    listing("local", 2, 9, 0),
    listing("null", 3, 3, 0),
    listing("random", 2, 3, 0),
    listing("random", 3, 9, 0),
    listing("template", 2, 2, 0),
    listing("time", 0, 14, 0),
    listing("tls", 4, 3, 0),
];

const fn listing(provider: &'static str, major: u32, minor: u32, patch: u32) -> Listing {
    Listing { provider, version: Version::new(major, minor, patch) }
}

/// The copies that were built into Terraform, each with the row that came with it.
const BUILT_IN: &[(Listing, Option<Behaviour>)] = &[
    (listing("aws", 0, 6, 15), None),
    (listing("aws", 0, 7, 8), Some(Behaviour::BuiltInProvidersOf07)),
    (listing("aws", 0, 8, 0), Some(Behaviour::BuiltInProvidersOf08)),
];

/// The last releases that Terraform 0.10 and 0.11 can run, as far as there are packs for them.
const LAST_BEFORE_HCL2: &[Listing] = &[listing("aws", 2, 30, 0), listing("random", 2, 3, 0)];

/// The packs worked out from their neighbours, each with the first version that it no longer stands for.
const DERIVED: &[(Listing, Version)] =
    &[(listing("aws", 2, 0, 0), Version::new(2, 5, 0)), (listing("aws", 2, 5, 0), Version::new(2, 6, 0))];

impl Listing {
    /// Whether it was part of Terraform, and has Terraform's version number.
    pub fn is_built_in(self) -> bool {
        BUILT_IN.iter().any(|(listing, _)| *listing == self)
    }

    /// For a pack that no binary of its version stands behind, the versions that it is meant for.
    pub fn derived_for(self) -> Option<std::ops::Range<Version>> {
        DERIVED.iter().find(|(listing, _)| *listing == self).map(|(_, until)| self.version..*until)
    }

    pub fn file_name(self) -> String {
        file_name(self.provider, self.version)
    }
}

/// The name of a pack's file, such as `aws-6.46.0.pack`.
pub fn file_name(provider: &str, version: Version) -> String {
    format!("{provider}-{version}.pack")
}

/// The packs of one provider, from the oldest to the newest.
pub fn versions(provider: &str) -> impl DoubleEndedIterator<Item = Listing> {
    CATALOGUE.iter().copied().filter(move |listing| listing.provider == provider)
}

/// The packs of one provider that a release of Terraform can use, from the oldest to the newest.
pub fn usable(provider: &str, terraform: Terraform) -> Vec<Listing> {
    let built_in = || BUILT_IN.iter().filter(|(listing, _)| listing.provider == provider);
    if built_in().next().is_some() && !terraform.has(Behaviour::ProviderPlugins) {
        let own = built_in().rfind(|(_, row)| row.is_none_or(|row| terraform.has(row)));
        return own.into_iter().map(|(listing, _)| *listing).collect();
    }
    let last =
        LAST_BEFORE_HCL2.iter().find(|last| last.provider == provider && !terraform.has(Behaviour::Hcl2));
    versions(provider)
        .filter(|listing| !listing.is_built_in() && last.is_none_or(|last| listing <= last))
        .collect()
}
