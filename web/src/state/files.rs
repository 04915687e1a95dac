//! Changes to the revisions and their files.

use planscope_scenario::{PlanOptions, Range, Revision, join_path};

use super::{Naming, State};
use crate::same::Same;

pub fn is_configuration(path: &str) -> bool {
    matches!(path.trim_end_matches(".json").rsplit_once('.'), Some((_, "tf")))
}

impl State {
    /// Names the text that the editor holds.
    pub fn editor_key(&self) -> String {
        format!("{}:{}:{}", self.openings, self.view.revision, self.view.file)
    }

    pub fn type_text(&mut self, editor_key: &str, text: String) {
        if editor_key == self.editor_key() {
            let path = self.view.file.clone();
            self.edit_revision(|revision| drop(revision.files.insert(path, text)));
        }
    }

    /// Keeps the open file if that revision has it too.
    pub fn select_revision(&mut self, index: usize) {
        let index = index.min(self.scenario().revisions.len() - 1);
        if index != self.view.revision {
            self.view.stage = None;
            self.view.jump_to_stage = None;
            self.view.what_if = None;
        }
        self.view.revision = index;
        let revision = self.revision();
        let main = join_path(&revision.root, "main.tf");
        let existing = [&self.view.file, &main].into_iter().find(|path| revision.files.contains_key(*path));
        let first =
            || revision.files.keys().min_by_key(|path| (!self.is_in_root(path), !is_configuration(path)));
        self.select_file(existing.or_else(first).unwrap_or(&main).clone());
    }

    pub fn is_in_root(&self, path: &str) -> bool {
        self.below_root(path).is_some_and(|rest| !rest.contains('/'))
    }

    /// The path from the root module's folder, if it leads through that.
    pub fn below_root<'a>(&self, path: &'a str) -> Option<&'a str> {
        match self.revision().root.as_str() {
            "" => Some(path),
            root => path.strip_prefix(root)?.strip_prefix('/'),
        }
    }

    pub fn select_file(&mut self, path: String) {
        self.view.file = path;
        self.view.line = None;
        self.view.naming = None;
    }

    pub fn reveal(&mut self, revision: usize, range: &Range) {
        self.select_revision(revision);
        if self.revision().files.contains_key(&range.filename) {
            self.select_file(range.filename.clone());
            self.view.revealed = Some(Same::new(range.clone()));
        }
    }

    /// A further step with the last one's files, to edit.
    pub fn add_revision(&mut self) {
        self.apply_again();
        self.edit_revision(|revision| {
            let PlanOptions { refresh, workspace, .. } = revision.options.clone();
            revision.options = PlanOptions { refresh, workspace, ..PlanOptions::default() };
        });
    }

    /// A further step that repeats the last one's command.
    pub fn apply_again(&mut self) {
        self.edit(|scenario| {
            let last = scenario.revisions.last().cloned().unwrap_or_default();
            scenario.revisions.push(Revision { drift: <_>::default(), ..last });
        });
        self.select_revision(usize::MAX);
    }

    pub fn delete_revision(&mut self) {
        let (index, removed) = (self.view.revision, self.revision().clone());
        self.edit(|scenario| drop(scenario.revisions.remove(index)));
        self.files_changed(index);
        self.offer_undo(format!("Deleted step {}.", index + 1), move |state| {
            state.edit(|scenario| {
                scenario.revisions.insert(index.min(scenario.revisions.len()), removed.clone());
            });
            state.files_changed(index);
        });
    }

    /// Ends the adding or renaming of a file.
    pub fn name_file(&mut self, name: &str) {
        let Some(naming) = self.view.naming.take() else { return };
        let (old, new) = (self.view.file.clone(), join_path("", name.trim()));
        if new == "." || new == old {
            return;
        }
        if new.starts_with('/') || new.split('/').next() == Some("..") {
            return self.say(format!(
                "{new} is outside this configuration. Use a name such as modules/app/main.tf."
            ));
        }
        if self.revision().files.contains_key(&new) || self.revision().binary_files.contains_key(&new) {
            return self.say(format!("There is already a file named {new}."));
        }
        self.edit_revision(|revision| {
            let text = if naming == Naming::OpenFile { revision.files.remove(&old) } else { None };
            revision.files.insert(new.clone(), text.unwrap_or_default());
        });
        self.select_file(new);
    }

    pub fn delete_file(&mut self) {
        let (index, path) = (self.view.revision, self.view.file.clone());
        let before = self.revision().files.get(&path).cloned();
        self.put_file(index, &path, None);
        self.offer_undo(format!("Deleted {path}."), move |state| {
            state.put_file(index, &path, before.clone());
        });
    }

    /// Sets or removes a file from outside the editor.
    pub fn put_file(&mut self, index: usize, path: &str, text: Option<String>) {
        self.select_revision(index);
        self.edit_revision(|revision| match text {
            Some(text) => drop(revision.files.insert(path.to_owned(), text)),
            None => drop(revision.files.remove(path)),
        });
        path.clone_into(&mut self.view.file);
        self.files_changed(index);
    }

    pub fn files_changed(&mut self, revision: usize) {
        self.file_changes += 1;
        self.select_revision(revision);
    }
}
