//! Output of a real run, on its way from the paste box through the engine into a draft.

use std::cell::RefCell;

use js_sys::{JsString, Promise};
use planscope_scenario::report::{Explanation, PasteProduct, ReadPaste, Response};
use planscope_scenario::{Revision, Scenario};
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::{Page, State};
use crate::drafts::Draft;
use crate::host::message_of;
use crate::same::Same;

#[derive(Clone, Default)]
pub struct Paste {
    /// The paste box and its explanation take the place of the editor and the results.
    pub is_open: bool,
    /// The text that the engine is reading.
    pub pending: Option<Same<JsString>>,
    pub read: Option<Same<Pasted>>,
    /// The scenario as the last paste left it. While it stays so, the next paste may replace it.
    made: Option<Same<Scenario>>,
}

pub struct Pasted {
    /// As it was pasted. It is never drawn or stored: that is for [`Scenario::paste`].
    pub text: JsString,
    pub explanation: Result<Explanation, String>,
    /// What was asked about it since, with the answer once that has come.
    pub answers: RefCell<Vec<(PasteProduct, Option<Response>)>>,
}

impl Page {
    pub fn paste(&self, text: JsString) {
        self.explain(text, State::accept_paste);
    }

    /// Takes the promise of a file's text.
    pub fn paste_file(&self, reading: Promise) {
        let page = self.clone();
        spawn_local(async move {
            match JsFuture::from(reading).await.map_err(message_of) {
                Ok(text) => page.paste(text.into()),
                Err(problem) => page.update(|state| state.say(problem)),
            }
        });
    }

    /// For a paste that a draft or a link brings along.
    pub fn explain_kept(&self, text: &str) {
        self.explain(text.into(), |_, _| ());
    }

    fn explain(&self, text: JsString, accept: fn(&mut State, &ReadPaste)) {
        let (page, pending) = (self.clone(), Same::new(text.clone()));
        let started = pending.clone();
        self.update(|state| state.paste.pending = Some(started));
        spawn_local(async move {
            let read = match page.engine.ask_about_paste(&text, PasteProduct::Explanation).await {
                Some(Response::Paste(read)) => *read,
                Some(Response::Failed(problem)) => ReadPaste { explanation: Err(problem), kept: None },
                _ => return,
            };
            page.update(move |state| {
                if state.paste.pending.take_if(|newest| *newest == pending).is_some() {
                    accept(state, &read);
                    state.paste.read = Some(Same::new(Pasted {
                        text,
                        explanation: read.explanation,
                        answers: RefCell::default(),
                    }));
                }
            });
        });
    }
}

impl State {
    /// A paste never takes the place of a configuration that the user has worked on.
    fn accept_paste(&mut self, read: &ReadPaste) {
        let report = read.explanation.as_ref().ok().and_then(|explanation| explanation.bug_report.as_ref());
        let blank = || Scenario { revisions: vec![Revision::default()], ..Scenario::default() };
        let paste = read.kept.clone().filter(|kept| !kept.is_empty());
        let scenario = Scenario { paste, ..report.map_or_else(blank, |report| report.scenario.clone()) };
        if self.is_only_a_paste() || self.paste.made.as_ref() == Some(&self.draft.scenario) {
            self.view.revision = 0;
            if report.is_none() {
                self.results = super::Results::default();
            }
            self.edit(|old| *old = scenario);
            self.files_changed(usize::MAX);
        } else {
            self.open(Draft::new(None, scenario));
        }
        self.paste.is_open = true;
        self.paste.made = Some(self.draft.scenario.clone());
    }

    pub fn is_only_a_paste(&self) -> bool {
        self.scenario().paste.is_some() && self.has_no_files()
    }

    pub fn has_no_files(&self) -> bool {
        self.scenario().revisions.iter().all(|revision| revision.files.is_empty())
    }

    /// Takes pasted output out of the open file again. `before` is the scenario just before it went in.
    pub fn take_back_paste(&mut self, before: &Scenario, pasted: &str) {
        let (index, path, pasted) =
            (self.view.revision, self.view.file.clone(), pasted.replace("\r\n", "\n"));
        let old = before.revisions.get(index).and_then(|revision| revision.files.get(&path)).cloned();
        let Some((start, end)) = self.revision().files.get(&path).and_then(|text| text.split_once(&pasted))
        else {
            return;
        };
        // If nothing was typed since, the text that the paste replaced comes back too.
        let old = old.filter(|old| old.starts_with(start) && old.ends_with(end));
        self.put_file(index, &path, Some(old.unwrap_or_else(|| format!("{start}{end}"))));
    }
}
