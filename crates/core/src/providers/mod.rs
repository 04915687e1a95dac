//! Which pack serves each provider, and which configuration serves each resource.

mod schemaless;
mod wiring;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use planscope_provider::Provider;
use planscope_provider::pack::Pack;
use planscope_provider::pack::catalogue::{self, Listing};
use planscope_provider::schema::SchemaKind;
use planscope_scenario::report::ProviderChoice;
use planscope_scenario::{Assumption, AssumptionKind, Revision, Tweak, Version};

pub use schemaless::{made_up_schema, schema_of_stored};
pub use wiring::{provider_block, resolve_provider};

use crate::config::{Config, ProviderRequirement};
use crate::{ProviderSource, State};

/// Finds the pack of a provider's version, or with no version, the schema that the user gave.
pub type PackSource<'a> = &'a dyn Fn(&str, Option<Version>) -> Option<Rc<Pack>>;

/// The providers of one revision.
#[derive(Default)]
pub struct Providers {
    with_schema: BTreeMap<ProviderSource, Provider>,
    pub tweaks: Vec<Tweak>,
    pub choices: Vec<ProviderChoice>,
    pub assumptions: Vec<Assumption>,
    /// The packs that were chosen but that the caller does not have yet.
    pub missing: Vec<Listing>,
}

pub struct Request<'a> {
    pub index: usize,
    pub revision: &'a Revision,
    pub config: &'a Config,
    pub state: &'a State,
    pub tweaks: &'a [Tweak],
    pub packs: PackSource<'a>,
}

impl Providers {
    pub fn choose(request: &Request) -> Self {
        let stored = request.state.objects.values().map(|object| &object.provider.source);
        let sources: BTreeSet<_> = request.config.providers.keys().chain(stored).collect();
        let mut providers = Self { tweaks: request.tweaks.to_vec(), ..Self::default() };
        providers.with_schema.insert(ProviderSource::implied_by("terraform"), Provider::builtin());
        let used = |source: &ProviderSource| {
            let in_module = |place: &crate::config::ModuleNode| {
                let module = &place.module;
                module
                    .resources
                    .values()
                    .any(|resource| module.provider_source(&resource.provider.name) == *source)
            };
            request.config.modules.iter().any(in_module)
                || request.state.objects.values().any(|object| object.provider.source == *source)
        };
        for source in sources.into_iter().filter(|source| !source.is_builtin() && used(source)) {
            providers.add(request, source);
        }
        providers
    }

    pub fn with_schema(&self, source: &ProviderSource) -> Option<&Provider> {
        self.with_schema.get(source)
    }

    pub fn get(&self, source: &ProviderSource) -> Provider {
        self.with_schema(source).cloned().unwrap_or_else(Provider::without_schema)
    }

    fn add(&mut self, request: &Request, source: &ProviderSource) {
        let name = source.name.as_str();
        // Another publisher's provider of the same name is another provider.
        let is_listed = matches!(source.namespace.as_str(), "hashicorp" | "opentofu" | "-");
        let listings: Vec<_> =
            catalogue::usable(name, request.revision.terraform).into_iter().filter(|_| is_listed).collect();
        let picked = request.revision.providers.get(name).copied();
        let own = (request.packs)(name, None).filter(|_| picked.is_none() || listings.is_empty());
        let unconstrained = ProviderRequirement::default();
        let requirement = request.config.providers.get(source).unwrap_or(&unconstrained);
        let listing = best_listing(&listings, picked, requirement).filter(|_| own.is_none());

        if let Some((listing, _)) = listing.as_ref().filter(|(listing, _)| listing.is_built_in()) {
            if listing.version != request.revision.terraform.version {
                let message = format!(
                    "The {name} provider is part of Terraform here. That of {} stands in for it.",
                    listing.version
                );
                self.assume(AssumptionKind::NearestVersion, name, message);
            }
        } else if let Some(range) = listing.as_ref().and_then(|(listing, _)| listing.derived_for()) {
            let message = format!(
                "The pack for {name} from {} to before {} is derived from the schemas of an earlier and a later release. \
                 No binary of those versions was measured.",
                range.start, range.end
            );
            self.assume(AssumptionKind::NearestVersion, name, message);
        } else if let Some((listing, Some(wanted))) = &listing {
            let message =
                format!("There is no pack for {name} {wanted}, so {} stands in for it.", listing.version);
            self.assume(AssumptionKind::NearestVersion, name, message);
        }
        let own_version = own.as_ref().and_then(|pack| pack.version());
        if let Some((own, wanted)) = own_version.zip(picked.or(requirement.locked)).filter(|(a, b)| a != b) {
            let message = format!("The pack that was given is for {name} {own}, and stands in for {wanted}.");
            self.assume(AssumptionKind::NearestVersion, name, message);
        }
        let listing = listing.map(|(listing, _)| listing);
        match (own.or_else(|| (request.packs)(name, Some(listing?.version))), listing) {
            (Some(pack), _) => {
                drop(self.with_schema.insert(source.clone(), Provider::new(pack, request.tweaks)));
            }
            (None, Some(listing)) => self.missing.push(listing),
            (None, None) => {
                let message = format!(
                    "There is no schema for {}/{name}. Its resources are planned from what the configuration says: \
                     nothing is validated, and no default or replacement is known. Add the output of \
                     `terraform providers schema -json` for more.",
                    source.namespace
                );
                self.assume(AssumptionKind::MissingSchema, name, message);
            }
        }
        let pack = self.with_schema(source).and_then(Provider::pack);
        let coverage = pack.map(|pack| pack.coverage(SchemaKind::Resource));
        self.choices.push(ProviderChoice {
            coverage: coverage.map(|coverage| (coverage.full + coverage.partial, coverage.total())),
            revision: request.index,
            name: name.to_owned(),
            version: listing.map(|listing| listing.version),
            available: listings.iter().rev().map(|listing| listing.version).collect(),
        });
    }

    fn assume(&mut self, kind: AssumptionKind, subject: &str, message: String) {
        self.assumptions.push(Assumption { kind, subject: subject.to_owned(), message, range: None });
    }
}

/// The pack to use, and if it only stands in, words for the version that was asked for.
fn best_listing(
    listings: &[Listing],
    picked: Option<Version>,
    requirement: &ProviderRequirement,
) -> Option<(Listing, Option<String>)> {
    let nearest = |wanted: Version| {
        let distance = |listing: &&Listing| {
            let Version { major, minor, patch } = listing.version;
            (major.abs_diff(wanted.major), minor.abs_diff(wanted.minor), patch.abs_diff(wanted.patch))
        };
        // Arguments come far more often than they go, so a later release refuses less.
        let later = listings
            .iter()
            .find(|listing| listing.version.major == wanted.major && listing.version >= wanted);
        let derived = listings
            .iter()
            .find(|listing| listing.derived_for().is_some_and(|range| range.contains(&wanted)));
        derived.or(later).or_else(|| listings.iter().min_by_key(distance)).copied()
    };
    if let Some(wanted) = picked.or(requirement.locked) {
        return nearest(wanted)
            .map(|listing| (listing, (listing.version != wanted).then(|| wanted.to_string())));
    }
    if let Some(allowed) = listings.iter().rfind(|listing| requirement.allows(listing.version)) {
        return Some((*allowed, None));
    }
    let named = requirement
        .constraints
        .iter()
        .flat_map(|constraint| constraint.text.split([',', ' ', '=', '>', '<']));
    let listing =
        named.filter_map(|word| word.parse().ok()).max().map_or(listings.last().copied(), nearest)?;
    Some((listing, Some("at the versions that `required_providers` allows".to_owned())))
}
