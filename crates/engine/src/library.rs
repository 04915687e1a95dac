//! The packs at hand, and runs on them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use planscope_core::{Host, Run};
use planscope_provider::pack::catalogue::{self, Listing};
use planscope_provider::pack::{Pack, PackError, Packs, schema_json_to_packs};
use planscope_scenario::report::{PackFile, StepKind};
use planscope_scenario::{Files, Scenario, Version};

/// The packs that were added or are built in, and those that a scenario carries.
#[derive(Default)]
pub struct Library {
    added: Packs,
    built_in: Option<fn(Listing) -> Pack>,
    /// By provider, with the text that each was opened from, so that it is not opened on every keystroke.
    carried: RefCell<BTreeMap<String, Carried>>,
}

type Carried = (String, Option<Rc<Pack>>);

impl From<Packs> for Library {
    fn from(added: Packs) -> Self {
        Self { added, ..Self::default() }
    }
}

impl Library {
    /// For a program that holds every pack of the catalogue, and opens each when a run asks for it.
    pub fn built_in(open: fn(Listing) -> Pack) -> Self {
        Self { built_in: Some(open), ..Self::default() }
    }

    pub fn add(&mut self, bytes: impl Into<Cow<'static, [u8]>>) -> Result<(), PackError> {
        self.added.insert(Pack::open(bytes)?);
        Ok(())
    }

    pub fn run(&self, scenario: &Scenario) -> Result<Run, Vec<PackFile>> {
        self.run_on(scenario, &[], StepKind::Replan)
    }

    /// Runs each revision with the engine of its version, or names the packs to fetch first. The other
    /// arguments are those of a [`Host`].
    pub fn run_on(
        &self,
        scenario: &Scenario,
        files: &[&dyn Files],
        last_step: StepKind,
    ) -> Result<Run, Vec<PackFile>> {
        let packs = |provider: &str, version| self.pack(scenario, provider, version);
        let host = Host { packs: &packs, files, last_step };
        let run = planscope_core::run_with(scenario, &host, Some(&planscope_legacy::Legacy));
        self.unless_missed(run)?.map_err(|missing| missing.into_iter().map(pack_file).collect())
    }

    /// Drops an answer that lacked a type of a partial pack, and names the whole packs to work it out with.
    pub fn unless_missed<T>(&self, answer: T) -> Result<T, Vec<PackFile>> {
        let missed = self.added.iter().filter(|pack| pack.take_miss());
        let listings = missed.filter_map(|pack| listing(pack.provider(), pack.version()));
        let wanted: Vec<_> = listings.map(pack_file).collect();
        if wanted.is_empty() { Ok(answer) } else { Err(wanted) }
    }

    /// With no version, the user's own schema for the provider.
    pub fn pack(&self, scenario: &Scenario, provider: &str, version: Option<Version>) -> Option<Rc<Pack>> {
        let Some(text) = scenario.schemas.get(provider).filter(|_| version.is_none()) else {
            let built_in = || Some(Rc::new(self.built_in?(listing(provider, version)?)));
            return self.added.get(provider, version).cloned().or_else(built_in);
        };
        let mut carried = self.carried.borrow_mut();
        let (opened_from, pack) = carried.entry(provider.to_owned()).or_default();
        if opened_from != text {
            opened_from.clone_from(text);
            *pack = open_carried(text).map(Rc::new);
        }
        pack.clone()
    }
}

fn listing(provider: &str, version: Option<Version>) -> Option<Listing> {
    catalogue::versions(provider).find(|listing| Some(listing.version) == version)
}

fn open_carried(text: &str) -> Option<Pack> {
    Pack::open(BASE64_STANDARD.decode(text).ok()?).ok()
}

/// A partial pack, with the types that the texts name.
pub fn cut_pack(bytes: Vec<u8>, texts: &[String]) -> Result<Vec<u8>, PackError> {
    Pack::open(bytes)?.cut(texts.iter().map(String::as_str))
}

/// The scenario with each of its own schemas cut down to the types that it names, to be passed on.
pub fn with_schemas_cut(mut scenario: Scenario) -> Scenario {
    for text in scenario.schemas.values_mut() {
        let sources =
            scenario.revisions.iter().flat_map(|revision| revision.files.values()).chain(&scenario.state);
        if let Some(bytes) = open_carried(text).and_then(|pack| pack.cut(sources.map(String::as_str)).ok()) {
            *text = BASE64_STANDARD.encode(bytes);
        }
    }
    scenario
}

pub fn pack_file(listing: Listing) -> PackFile {
    PackFile { provider: listing.provider.to_owned(), version: listing.version, file: listing.file_name() }
}

/// A pack, or the output of `terraform providers schema -json`, as entries for [`Scenario::schemas`].
pub fn read_schemas(bytes: Vec<u8>) -> Result<BTreeMap<String, String>, PackError> {
    let packs = match Pack::open(bytes.clone()) {
        Err(PackError::NotAPack) => schema_json_to_packs(&String::from_utf8_lossy(&bytes))?,
        _ => vec![bytes],
    };
    let entry = |bytes: Vec<u8>| {
        let text = BASE64_STANDARD.encode(&bytes);
        Ok((Pack::open(bytes)?.provider().to_owned(), text))
    };
    packs.into_iter().map(entry).collect()
}
