//! The provider packs that ship with Planscope, as static bytes. The page fetches the files instead.

use planscope_provider::pack::catalogue::{self, Listing};
use planscope_provider::pack::{Pack, Packs};

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_bytes!(concat!("../", $name)))),*] };
}

static FILES: &[(&str, &[u8])] = files![
    "aws-0.6.15.pack",
    "aws-0.7.8.pack",
    "aws-0.8.0.pack",
    "aws-1.29.0.pack",
    "aws-1.60.0.pack",
    "aws-2.0.0.pack",
    "aws-2.5.0.pack",
    "aws-2.30.0.pack",
    "aws-4.57.1.pack",
    "aws-5.63.0.pack",
    "aws-5.100.0.pack",
    "aws-6.46.0.pack",
    "azurerm-4.74.0.pack",
    "google-7.33.0.pack",
    "kubernetes-3.1.0.pack",
    "local-2.9.0.pack",
    "null-3.3.0.pack",
    "random-2.3.0.pack",
    "random-3.9.0.pack",
    "template-2.2.0.pack",
    "time-0.14.0.pack",
    "tls-4.3.0.pack",
];

/// The bytes of a pack, by the name of its file.
pub fn bytes(file_name: &str) -> Option<&'static [u8]> {
    FILES.iter().find(|(name, _)| *name == file_name).map(|(_, bytes)| *bytes)
}

/// Opens a pack of the catalogue.
pub fn open(listing: Listing) -> Pack {
    Pack::open(bytes(&listing.file_name()).expect("the catalogue lists these files"))
        .expect("shipped packs are sound")
}

/// Opens every pack. That takes milliseconds, so a command should open only those that it needs.
pub fn all() -> Packs {
    catalogue::CATALOGUE.iter().copied().map(open).collect()
}

#[cfg(test)]
mod tests {
    use planscope_provider::schema::SchemaKind;

    use super::*;

    #[test]
    fn the_files_are_the_catalogue_and_fit_in_a_published_crate() {
        let listed: Vec<_> = catalogue::CATALOGUE.iter().map(|listing| listing.file_name()).collect();
        assert_eq!(FILES.iter().map(|(name, _)| *name).collect::<Vec<_>>(), listed);
        assert!(FILES.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() < 10_000_000);
    }

    #[test]
    fn each_pack_is_whole_and_the_manual_states_its_coverage() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/packs.md")).unwrap();
        // The aws packs before version 4 are converted, not probed.
        let is_probed = |listing: &&Listing| listing.provider != "aws" || listing.version.major >= 4;
        for &listing in catalogue::CATALOGUE.iter().filter(is_probed) {
            let (pack, Listing { provider, version }) = (open(listing), listing);
            assert_eq!(
                (pack.provider(), pack.version(), pack.is_partial()),
                (provider, Some(version), false)
            );
            let types = pack.coverage(SchemaKind::Resource);
            assert!(types.schema_only * 20 <= types.total(), "{provider} {version}");
            let row = format!(
                "| {provider} {version} | {} | {} | {} |",
                types.full, types.partial, types.schema_only
            );
            assert!(manual.contains(&row), "{row}");
        }
    }
}
