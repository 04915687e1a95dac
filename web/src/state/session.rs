//! Opening drafts and examples, and coming back to them after a reload.

use gloo::utils::window;
use planscope_scenario::{Revision, Scenario};
use web_sys::Storage;

use super::{Results, State, View, now};
use crate::drafts::{self, Draft};
use crate::examples::{self, Example};

/// Holds what this tab has open: the draft's key or the example's id, the revision and the file, a line each.
const KEY: &str = "planscope:open";

impl State {
    pub fn blank() -> Self {
        Self {
            draft: Draft::untouched(Scenario::default()),
            example: None,
            unsaved: vec![],
            save_error: None,
            notice: None,
            arrival: None,
            is_sharing: false,
            edited_at: 0.0,
            openings: 0,
            file_changes: 0,
            view: View::default(),
            results: Results::default(),
            paste: super::Paste::default(),
        }
    }

    /// What this tab had open before a reload; in a new tab, the newest draft or else the first example.
    pub fn restore() -> Self {
        let mut state = Self::blank();
        let remembered = storage().and_then(|storage| storage.get_item(KEY).ok()?).unwrap_or_default();
        let mut lines = remembered.lines();
        let id = lines.next().unwrap_or_default();
        let examples = examples::all();
        if let Some(example) =
            examples.iter().flat_map(Example::with_variants).find(|example| example.id == id)
        {
            state.open_example(example);
        } else if let Some((draft, _)) = Draft::load(id).or_else(|| drafts::list().into_iter().next()) {
            state.open(draft);
        } else {
            state.open_example(&examples[0]);
        }
        if let (Some(Ok(revision)), Some(file)) = (lines.next().map(str::parse), lines.next()) {
            file.clone_into(&mut state.view.file);
            state.select_revision(revision);
        }
        state
    }

    pub fn save(&mut self) {
        self.save_error = self.draft.save().err();
        self.unsaved.retain(|draft| draft.save().is_err());
        if let (Some(storage), Some(id)) = (storage(), self.draft.key().or_else(|| self.example.clone())) {
            drop(storage.set_item(KEY, &format!("{id}\n{}\n{}", self.view.revision, self.view.file)));
        }
    }

    pub fn open(&mut self, draft: Draft) {
        let previous = std::mem::replace(&mut self.draft, draft);
        self.notice = None;
        if previous.save().is_err() {
            self.unsaved.push(previous);
        } else if previous.key().is_some() {
            self.say(format!("Your work on {} is kept under Open.", previous.title()));
        }
        self.unsaved.retain(|draft| *draft != self.draft);
        self.example = None;
        self.openings += 1;
        self.edited_at = now();
        self.view = View::default();
        self.results = Results::default();
        self.paste = super::Paste::default();
        self.paste.is_open = self.is_only_a_paste();
        self.select_revision(usize::MAX);
    }

    pub fn open_example(&mut self, example: &Example) {
        self.open(Draft::untouched(example.scenario.clone()));
        self.example = Some(example.id.clone());
    }

    pub fn open_blank(&mut self) {
        self.open(Draft::untouched(Scenario { revisions: vec![Revision::default()], ..Scenario::default() }));
    }

    pub fn delete_draft(&mut self, draft: &Draft) {
        draft.delete();
        self.unsaved.retain(|unsaved| unsaved != draft);
        let draft = draft.clone();
        self.offer_undo(format!("Deleted the draft {}.", draft.title()), move |state| {
            state.unsaved.push(draft.clone());
            state.save();
        });
        self.save();
    }
}

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}
