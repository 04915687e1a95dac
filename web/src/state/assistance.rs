//! Taking on a scenario that a fix or a stub has changed.

use planscope_scenario::report::{Assist, Assistance, Request, Response};
use planscope_scenario::{Scenario, join_path};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{Page, State};
use crate::engine::Run;
use crate::same::Same;

/// How many of the things filled in a notice names.
const MAX_NOTES: usize = 4;

impl State {
    /// Does nothing if the user has typed since the run that `changed` was made from. Returns whether it did.
    pub fn take_on(&mut self, from: &Same<Scenario>, changed: &Scenario, notice: &str) -> bool {
        if self.draft.scenario != *from {
            self.say("The configuration changed meanwhile, so nothing was done.".to_owned());
            return false;
        }
        self.swap_scenario(changed.clone(), notice.replace('`', ""));
        true
    }

    /// An undo takes later edits with it, so it can itself be undone.
    fn swap_scenario(&mut self, scenario: Scenario, notice: String) {
        let (before, opening) = (self.draft.scenario.clone(), self.openings);
        self.edit(|old| *old = scenario);
        self.files_changed(self.view.revision);
        let after = self.draft.scenario.clone();
        self.offer_undo(notice, move |state| {
            if state.openings == opening {
                let is_edited = state.draft.scenario != after;
                state.swap_scenario(
                    Scenario::clone(&before),
                    "Undid that, and the edits made since.".to_owned(),
                );
                state.notice.take_if(|_| !is_edited);
            }
        });
    }
}

impl Page {
    /// For a button that fills in a snippet or switches a stub. `verb` starts the notice.
    pub fn fill(&self, run: &Same<Run>, verb: &'static str, request: Assist) -> Callback<MouseEvent> {
        let (page, run) = (self.clone(), run.clone());
        Callback::from(move |_| {
            let (page, run, request) = (page.clone(), run.clone(), request.clone());
            spawn_local(async move {
                let revision = if let Assist::FillIn(revision) = request { Some(revision) } else { None };
                let response = page.engine.ask(&Request::Assist(request), Some(&run)).await;
                page.update(move |state| match response {
                    Some(Response::Assistance(answer)) => state.receive_filled(&run, verb, revision, &answer),
                    Some(Response::Failed(problem)) => state.say(problem),
                    _ => {}
                });
            });
        })
    }
}

impl State {
    fn receive_filled(&mut self, run: &Run, verb: &str, revision: Option<usize>, answer: &Assistance) {
        let Assistance::Filled(filled) = answer else { return };
        let (named, more) = filled.notes.split_at(filled.notes.len().min(MAX_NOTES));
        let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
        if named.is_empty() {
            return self.say("Nothing is missing that Planscope can fill in.".to_owned());
        }
        let is_done =
            self.take_on(&run.scenario, &filled.scenario, &format!("{verb}{}{more}.", named.join("; ")));
        if let Some(revision) = revision.filter(|_| is_done) {
            self.view.file = join_path(&self.scenario().revisions[revision].root, "stubs.tf");
            self.select_revision(revision);
        }
    }
}
