//! Drafts in the browser's storage. Each has a key of its own, so opening one thing never overwrites another.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::utils::window;
use js_sys::{Date, JSON, Math};
use planscope_scenario::Scenario;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use web_sys::Storage;

use crate::same::Same;

const FORMAT: u32 = 1;
const KEY_PREFIX: &str = "planscope:draft:";

/// The user's work, open in this tab.
#[derive(Clone)]
pub struct Draft {
    /// The name of the folder or zip that it came from.
    pub name: Option<String>,
    pub scenario: Same<Scenario>,
    slot: Rc<RefCell<Slot>>,
}

#[derive(Default)]
struct Slot {
    /// The key, and the text that this tab last read or wrote there.
    stored: Option<(String, String)>,
    /// The scenario that is safe: it is in storage, or can be opened again from the menu.
    kept: Option<Same<Scenario>>,
}

/// Format 1. Fields may be added with a default; any other change needs a new format.
#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    name: Option<String>,
    saved_at: f64,
    scenario: Scenario,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SaveError {
    Blocked,
    Full,
}

/// A draft stays itself through any edit.
impl PartialEq for Draft {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.slot, &other.slot)
    }
}

impl Draft {
    pub fn new(name: Option<String>, scenario: Scenario) -> Self {
        Self { name, scenario: Same::new(scenario), slot: Rc::default() }
    }

    /// A draft that is not worth storing until it is edited.
    pub fn untouched(scenario: Scenario) -> Self {
        let draft = Self::new(None, scenario);
        draft.slot.borrow_mut().kept = Some(draft.scenario.clone());
        draft
    }

    /// Gives the draft and when it was saved. A damaged draft, or one of a later format, is left as it is.
    pub fn load(key: &str) -> Option<(Self, f64)> {
        let text = storage()?.get_item(key).ok()??;
        let stored: Stored = serde_wasm_bindgen::from_value(JSON::parse(&text).ok()?).ok()?;
        if stored.format != FORMAT || stored.scenario.revisions.is_empty() {
            return None;
        }
        let draft = Self { name: stored.name, ..Self::untouched(stored.scenario) };
        draft.slot.borrow_mut().stored = Some((key.to_owned(), text));
        Some((draft, stored.saved_at))
    }

    pub fn key(&self) -> Option<String> {
        self.slot.borrow().stored.as_ref().map(|(key, _)| key.clone())
    }

    /// If another tab has written to this draft's key meanwhile, takes a new key and leaves that work alone.
    pub fn save(&self) -> Result<(), SaveError> {
        let mut slot = self.slot.borrow_mut();
        if slot.kept.as_ref() == Some(&self.scenario) {
            return Ok(());
        }
        let storage = storage().ok_or(SaveError::Blocked)?;
        let key = match &slot.stored {
            Some((key, text)) if storage.get_item(key).ok().flatten().as_ref() == Some(text) => key.clone(),
            _ => format!(
                "{KEY_PREFIX}{}",
                String::from(JSON::stringify(&Math::random().into()).unwrap_or_default())
            ),
        };
        let text = self.serialise().ok_or(SaveError::Full)?;
        storage.set_item(&key, &text).map_err(|_| SaveError::Full)?;
        *slot = Slot { stored: Some((key, text)), kept: Some(self.scenario.clone()) };
        Ok(())
    }

    /// Takes it out of storage. Saving puts it back.
    pub fn delete(&self) {
        if let (Some(storage), Some((key, _))) = (storage(), self.slot.take().stored) {
            drop(storage.remove_item(&key));
        }
    }

    /// Its name, or else the last resource in its first file that has any.
    pub fn title(&self) -> String {
        let resource = |line: &str| {
            let mut labels = line.strip_prefix("resource ")?.split('"').skip(1).step_by(2);
            Some(format!("{}.{}", labels.next()?, labels.next()?))
        };
        let mut texts = self.scenario.revisions.iter().flat_map(|revision| revision.files.values());
        let last_resource = || texts.find_map(|text| text.lines().rev().find_map(resource));
        self.name.clone().or_else(last_resource).unwrap_or_else(|| {
            if self.scenario.paste.is_some() { "Pasted output" } else { "Untitled" }.into()
        })
    }

    fn serialise(&self) -> Option<String> {
        let scenario = Scenario::clone(&self.scenario);
        let stored = Stored { format: FORMAT, name: self.name.clone(), saved_at: Date::now(), scenario };
        Some(JSON::stringify(&stored.serialize(&Serializer::json_compatible()).ok()?).ok()?.into())
    }
}

/// Every stored draft and when it was saved, newest first.
pub fn list() -> Vec<(Draft, f64)> {
    let Some(storage) = storage() else { return vec![] };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let mut drafts: Vec<(Draft, f64)> = vec![];
    for draft in keys.filter(|key| key.starts_with(KEY_PREFIX)).filter_map(|key| Draft::load(&key)) {
        drafts.insert(drafts.partition_point(|(_, saved_at)| *saved_at > draft.1), draft);
    }
    drafts
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}
