//! The packs that ship with Planscope, listed without their bytes.

use planscope_scenario::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Listing {
    pub provider: &'static str,
    pub version: Version,
}

/// By provider, then from the oldest version to the newest.
pub const CATALOGUE: &[Listing] = &[
    listing("aws", 4, 57, 1),
    listing("aws", 6, 46, 0),
    listing("kubernetes", 3, 1, 0),
    listing("local", 2, 9, 0),
    listing("null", 3, 3, 0),
    listing("random", 3, 9, 0),
    listing("time", 0, 14, 0),
    listing("tls", 4, 3, 0),
];

const fn listing(provider: &'static str, major: u32, minor: u32, patch: u32) -> Listing {
    Listing { provider, version: Version::new(major, minor, patch) }
}

impl Listing {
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
