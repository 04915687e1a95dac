//! The simulated API: the objects that exist, and the values that it makes up.

mod dice;
mod fill;
mod reply;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_scenario::Drift;
use planscope_value::{Path, Value};
use serde_json::Value as Json;

use crate::schema::ResourceSchema;
use crate::sdk::fingerprint;
use crate::{Problem, stored};
pub(crate) use dice::{Dice, HEX_DIGITS};
pub(crate) use fill::Filler;
pub(crate) use reply::{as_returned, with_computed_collections, with_unset_as_zero};

/// The remote objects of all providers. One that it has never seen is taken to exist as the state has it.
#[derive(Clone, Debug, Default)]
pub struct Cloud {
    seed: u64,
    /// `None` once deleted.
    objects: BTreeMap<Identity, Option<Value>>,
    /// The address that Terraform last knew each object by, also for those that were only ever refreshed.
    addresses: RefCell<BTreeMap<Identity, EcoString>>,
    /// By parent, then by the object that is listed.
    listings: BTreeMap<Identity, BTreeMap<Identity, Listing>>,
    /// The parent of each object that is listed.
    parents: BTreeMap<Identity, Identity>,
    /// How often the object at each address has been written.
    writes: BTreeMap<EcoString, u64>,
    /// The edits since then, by address; `None` deletes.
    drift: BTreeMap<EcoString, Vec<Option<Json>>>,
    made_up: dice::MadeUp,
}

/// What tells one remote object from all others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity {
    pub id: EcoString,
    pub type_name: EcoString,
    /// The account and region, or whatever else an id is unique within.
    pub scope: EcoString,
}

/// How an object also shows in another: a security group lists its rules, however they were made.
#[derive(Clone, Debug)]
pub(crate) struct Listing {
    pub set: EcoString,
    pub element: Value,
}

impl Cloud {
    /// Clouds with different seeds make up different values. The serial of the starting state suits.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Changes the object that Terraform knows by `address`. The next refresh finds out.
    pub fn drift(&mut self, address: &str, drift: &Drift) -> Result<(), String> {
        let edit = match drift {
            Drift::Deleted => None,
            Drift::Changed(text) => Some(Json::Object(
                serde_json::from_str(text)
                    .map_err(|error| format!("The change to {address} is not a JSON object: {error}."))?,
            )),
        };
        self.drift.entry(address.into()).or_default().push(edit);
        Ok(())
    }

    /// What is wrong with the edits to the object at `address`, now that its schema is known.
    pub fn drift_problem(&self, schema: &ResourceSchema, address: &str) -> Option<Problem> {
        let why = self.drift.get(address)?.iter().flatten().find_map(|edit| {
            let stranger = edit.as_object()?.keys().find(|name| schema.block.member(name).is_none());
            let stranger = stranger.map(|name| format!("{} has no attribute `{name}`", schema.name));
            stranger.or_else(|| stored::misfit(schema, edit))
        })?;
        let detail = format!("The change to {address} can't be used: {why}.");
        Some(Problem::error("Invalid drift", detail, Path::default()))
    }

    /// The ids, names and other strings that no real API gave. None of them is sensitive.
    pub fn invented(&self) -> &BTreeSet<EcoString> {
        &self.made_up.invented
    }

    /// Whether a validator objects to a value whose shape was guessed here, and so to no fault of `config`.
    pub fn is_to_blame(&self, problem: &Problem, config: &Value) -> bool {
        let is_guessed =
            |value: &Value| value.as_str().is_some_and(|text| self.made_up.guessed.contains(text));
        let value = config.at(&problem.path).filter(|_| !problem.path.is_empty());
        value.is_some_and(|value| is_guessed(value) || value.values().any(is_guessed))
    }

    /// The object as it is now, or `None` if it is gone.
    pub(crate) fn find(
        &self,
        schema: &ResourceSchema,
        address: &str,
        identity: Option<&Identity>,
        state: &Value,
    ) -> Option<Value> {
        let mut value = state.clone();
        if let Some(identity) = identity {
            self.addresses.borrow_mut().insert(identity.clone(), address.into());
            match self.objects.get(identity) {
                Some(None) => return None,
                // Another version of the provider may have written it.
                Some(Some(stored)) if stored.ty().conforms_to(schema.block.implied_type()) => {
                    value = stored.clone();
                }
                _ => {}
            }
            value = self.with_listings(identity, value);
        }
        let mut edits = self.drift.get(address).into_iter().flatten();
        edits.try_fold(value, |value, edit| Some(stored::overlaid(schema, &value, edit.as_ref()?)))
    }

    /// An object that an apply has written.
    pub(crate) fn get(&self, identity: &Identity) -> Option<&Value> {
        self.objects.get(identity)?.as_ref()
    }

    pub(crate) fn has(&self, identity: &Identity) -> bool {
        let is_deleted = |address| self.drift.get(address).is_some_and(|edits| edits.contains(&None));
        let addresses = self.addresses.borrow();
        !matches!(self.objects.get(identity), Some(None))
            && addresses.get(identity).is_some_and(|at| !is_deleted(at))
    }

    /// Stores an object. `prior` is what Terraform took it to be before.
    pub(crate) fn write(&mut self, address: &str, identity: Option<&Identity>, prior: &Value, value: &Value) {
        self.drift.remove(address);
        self.advance(address);
        let Some(identity) = identity else { return };
        self.unlist(identity);
        let own = self.without_listings(identity, prior, value);
        self.objects.insert(identity.clone(), Some(own));
        self.addresses.get_mut().insert(identity.clone(), address.into());
    }

    pub(crate) fn list(&mut self, parent: Identity, identity: &Identity, listing: Listing) {
        self.listings.entry(parent.clone()).or_default().insert(identity.clone(), listing);
        self.parents.insert(identity.clone(), parent);
    }

    pub(crate) fn delete(&mut self, identity: &Identity) {
        self.unlist(identity);
        self.objects.insert(identity.clone(), None);
    }

    fn unlist(&mut self, identity: &Identity) {
        if let Some(listings) =
            self.parents.remove(identity).and_then(|parent| self.listings.get_mut(&parent))
        {
            listings.remove(identity);
        }
    }

    fn with_listings(&self, identity: &Identity, object: Value) -> Value {
        let Some(listings) = self.listings.get(identity) else { return object };
        object.map_children(&mut |step, set| {
            let listed = listings.values().filter(|listing| step.name() == Some(&listing.set));
            let listed: Vec<Value> = listed.filter_map(|listing| listing.fitted(set)).collect();
            if listed.is_empty() {
                set.clone()
            } else {
                Value::sequence(set.ty(), [set.items(), &listed].concat())
            }
        })
    }

    /// What belongs to the object itself. Listed objects that this write takes out of their set are deleted.
    fn without_listings(&mut self, identity: &Identity, prior: &Value, object: &Value) -> Value {
        let listings = self.listings.get(identity).cloned().unwrap_or_default();
        let sets: BTreeSet<&EcoString> = listings.values().map(|listing| &listing.set).collect();
        sets.into_iter().fold(object.clone(), |object, name| {
            let Some(set) = object.get(name).filter(|set| set.is_present()) else { return object };
            let prints =
                |set: &Value| set.items().iter().map(|item| (fingerprint(item), item.clone())).collect();
            let (before, mut after): (BTreeMap<_, _>, BTreeMap<_, _>) =
                (prints(&prior.attribute(name)), prints(set));
            for (listed, listing) in listings.iter().filter(|(_, listing)| listing.set == *name) {
                let print = listing.fitted(set).as_ref().map(fingerprint).unwrap_or_default();
                if after.remove(&print).is_none() && before.contains_key(&print) {
                    self.delete(listed);
                }
            }
            object.with_entry(name, set.with_items(after.into_values().collect()))
        })
    }

    /// Counts up with each write at an address.
    pub(crate) fn serial(&self, address: &str) -> u64 {
        self.seed.saturating_add(self.writes.get(address).map_or(1, |writes| writes + 1))
    }

    /// Moves on to the next serial at an address.
    pub(crate) fn advance(&mut self, address: &str) {
        *self.writes.entry(address.into()).or_default() += 1;
    }

    /// Chance for the next write at an address.
    pub(crate) fn dice(&self, address: &str) -> Dice {
        Dice::new(format!("{address} {}", self.serial(address)))
    }

    pub(crate) fn remember(&mut self, dice: Dice) {
        let made_up = dice.into_made_up();
        self.made_up.invented.extend(made_up.invented);
        self.made_up.guessed.extend(made_up.guessed);
    }
}

impl Listing {
    fn fitted(&self, set: &Value) -> Option<Value> {
        crate::overlay::fitted(&self.element, set.ty().element()?)
    }
}
