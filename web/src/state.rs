//! All that the page remembers, and the one way to change it.

mod assistance;
mod files;
pub mod links;
mod paste;
mod results;
mod session;
mod what_if;

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use planscope_scenario::{Range, Revision, Scenario, Viewpoint};
use yew::prelude::*;

pub use files::is_configuration;
pub use paste::{Paste, Pasted};
pub use planscope_scenario::Tab;
pub use results::{ShownStep, holds};

use crate::drafts::{Draft, SaveError};
use crate::engine::{Engine, Run};
use crate::same::Same;

#[derive(Clone)]
pub struct State {
    pub draft: Draft,
    /// The id of the example that the draft began as.
    pub example: Option<String>,
    /// Drafts that storage refused, kept until the tab closes.
    pub unsaved: Vec<Draft>,
    pub save_error: Option<SaveError>,
    pub notice: Option<Same<Notice>>,
    pub arrival: Option<Same<links::Arrival>>,
    pub is_sharing: bool,
    /// When the scenario last changed, on the clock of `performance.now()`.
    pub edited_at: f64,
    /// Counts the drafts opened, to keep their editor histories apart.
    pub openings: u32,
    /// Counts the changes to files that did not come from the editor.
    pub file_changes: u32,
    pub view: View,
    pub results: Results,
    pub paste: Paste,
}

/// What the user is looking at. Where an option is empty, the page chooses.
#[derive(Clone, Default)]
pub struct View {
    /// The part that a link carries. Its fields read as the view's own.
    pub point: Viewpoint,
    pub file: String,
    /// The line that the user last put the cursor on.
    pub line: Option<u32>,
    pub revealed: Option<Same<Range>>,
    pub naming: Option<Naming>,
    pub input: Option<Input>,
    /// The data source or resource that the open input is about.
    pub subject: Option<String>,
    /// Each new value scrolls there once.
    pub jump_to_stage: Option<Same<()>>,
    pub jump_to_views: Option<Same<()>>,
    pub what_if: Option<Attribute>,
}

impl Deref for View {
    type Target = Viewpoint;

    fn deref(&self) -> &Viewpoint {
        &self.point
    }
}

impl DerefMut for View {
    fn deref_mut(&mut self) -> &mut Viewpoint {
        &mut self.point
    }
}

#[derive(Clone, Default)]
pub struct Results {
    pub latest: Option<Same<Run>>,
    /// The last run that got as far as a plan.
    pub good: Option<Same<Run>>,
    /// Why the engine gave no report for the scenario as it is now.
    pub failure: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Variables,
    Options,
    State,
    Data,
    Drift,
    Providers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    NewFile,
    OpenFile,
}

/// An attribute in the schema, and a resource of some step that has it.
#[derive(Clone, PartialEq, Eq)]
pub struct Attribute {
    pub step: usize,
    pub address: String,
    /// As in [`Tweak::subject`](planscope_scenario::Tweak::subject).
    pub subject: String,
    pub path: String,
}

pub struct Notice {
    pub text: String,
    /// A button's label, and what it does.
    pub offer: Option<(&'static str, Change)>,
}

pub type Change = Rc<dyn Fn(&mut State)>;

impl State {
    pub fn scenario(&self) -> &Scenario {
        &self.draft.scenario
    }

    pub fn revision(&self) -> &Revision {
        &self.scenario().revisions[self.view.revision]
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Scenario)) {
        let mut scenario = self.scenario().clone();
        change(&mut scenario);
        self.draft.scenario = Same::new(scenario);
        self.edited_at = now();
        (self.view.jump_to_stage, self.view.jump_to_views) = (None, None);
    }

    pub fn edit_revision(&mut self, change: impl FnOnce(&mut Revision)) {
        let index = self.view.revision;
        self.edit(|scenario| change(&mut scenario.revisions[index]));
    }

    pub fn say(&mut self, text: String) {
        self.notice = Some(Same::new(Notice { text, offer: None }));
    }

    pub fn offer_undo(&mut self, text: String, undo: impl Fn(&mut Self) + 'static) {
        self.offer(text, "Undo", undo);
    }

    pub fn offer(&mut self, text: String, label: &'static str, change: impl Fn(&mut Self) + 'static) {
        self.notice = Some(Same::new(Notice { text, offer: Some((label, Rc::new(change))) }));
    }
}

fn now() -> f64 {
    gloo::utils::window().performance().map_or(0.0, |clock| clock.now())
}

impl Reducible for State {
    type Action = Box<dyn FnOnce(&mut Self)>;

    fn reduce(self: Rc<Self>, change: Self::Action) -> Rc<Self> {
        let mut next = Self::clone(&self);
        change(&mut next);
        Rc::new(next)
    }
}

/// How a component acts on the page. It never changes, so it never causes a redraw.
#[derive(Clone, PartialEq)]
pub struct Page {
    pub dispatcher: UseReducerDispatcher<State>,
    pub engine: Engine,
}

impl Page {
    pub fn update(&self, change: impl FnOnce(&mut State) + 'static) {
        self.dispatcher.dispatch(Box::new(change));
    }

    pub fn click(&self, change: impl Fn(&mut State) + 'static) -> Callback<MouseEvent> {
        self.callback(Rc::new(change))
    }

    /// For the `input` event of a field, a select or a text area.
    pub fn input(&self, change: impl Fn(&mut State, String) + 'static) -> Callback<InputEvent> {
        self.value_callback(Rc::new(change))
    }

    // These two are not generic, which keeps the WebAssembly small.
    fn callback(&self, change: Change) -> Callback<MouseEvent> {
        let page = self.clone();
        Callback::from(move |_| {
            let change = Rc::clone(&change);
            page.update(move |state| change(state));
        })
    }

    fn value_callback(&self, change: ValueChange) -> Callback<InputEvent> {
        let page = self.clone();
        Callback::from(move |event: InputEvent| {
            let (change, value) = (Rc::clone(&change), value_of(&event));
            page.update(move |state| change(state, value));
        })
    }
}

type ValueChange = Rc<dyn Fn(&mut State, String)>;

/// The value of the field, select or text area that an event happened in.
pub fn value_of(event: &Event) -> String {
    event.target_unchecked_into::<web_sys::HtmlInputElement>().value()
}
