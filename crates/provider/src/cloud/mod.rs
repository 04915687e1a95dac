//! The simulated API: the objects that exist, and the values that it makes up.

mod dice;
pub(crate) mod fill;

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use planscope_scenario::Drift;
use planscope_value::Value;
use serde_json::Value as Json;

use crate::schema::ResourceSchema;
use crate::stored;
pub(crate) use dice::{Dice, HEX_DIGITS};

/// The remote objects of all providers. One that it has never seen is taken to exist as the state has it.
#[derive(Clone, Debug, Default)]
pub struct Cloud {
    seed: u64,
    /// `None` once deleted.
    objects: BTreeMap<Identity, Option<Object>>,
    /// How often the object at each address has been written.
    writes: BTreeMap<EcoString, u32>,
    /// The edits since then, by address; `None` deletes.
    drift: BTreeMap<EcoString, Vec<Option<Json>>>,
    invented: BTreeSet<EcoString>,
}

/// What tells one remote object from all others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity {
    pub type_name: EcoString,
    pub id: EcoString,
    /// The account and region, or whatever else an id is unique within.
    pub scope: EcoString,
}

#[derive(Clone, Debug)]
struct Object {
    address: EcoString,
    value: Value,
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

    /// The ids, names and other strings that no real API gave.
    pub fn invented(&self) -> &BTreeSet<EcoString> {
        &self.invented
    }

    /// The object as it is now, or `None` if it is gone.
    pub(crate) fn find(
        &self,
        schema: &ResourceSchema,
        address: &str,
        identity: Option<&Identity>,
        state: &Value,
    ) -> Option<Value> {
        let value = match identity.and_then(|identity| self.objects.get(identity)) {
            None => state.clone(),
            // Another version of the provider may have written it.
            Some(object) => match &object.as_ref()?.value {
                value if value.ty().conforms_to(schema.block.implied_type()) => value.clone(),
                _ => state.clone(),
            },
        };
        let mut edits = self.drift.get(address).into_iter().flatten();
        edits.try_fold(value, |value, edit| Some(stored::overlaid(schema, &value, edit.as_ref()?)))
    }

    pub(crate) fn write(&mut self, address: &str, identity: Option<Identity>, value: &Value) {
        self.drift.remove(address);
        *self.writes.entry(address.into()).or_default() += 1;
        if let Some(identity) = identity {
            self.objects.insert(identity, Some(Object { address: address.into(), value: value.clone() }));
        }
    }

    pub(crate) fn delete(&mut self, identity: Identity) {
        self.objects.insert(identity, None);
    }

    /// Chance for the next write at an address.
    pub(crate) fn dice(&self, address: &str) -> Dice {
        Dice::new(format!("{} {address} {}", self.seed, self.writes.get(address).unwrap_or(&0)))
    }

    pub(crate) fn remember(&mut self, dice: Dice) {
        self.invented.extend(dice.into_invented());
    }
}
