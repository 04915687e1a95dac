//! The page. Most parts are plain functions of the state; components are for what keeps state of
//! its own or is costly to redraw.

mod answer;
pub mod embed;
mod graph;
mod header;
mod inputs;
mod notices;
mod open_menu;
mod parts;
mod paste;
mod results;
mod sets;
mod share;
mod story;
mod task;
mod versions;
mod visible;
mod workspace;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use planscope_scenario::Link;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::engine::Engine;
use crate::host;
use crate::state::{Page, State, links};
use crate::upload::{self, Expected};

/// Storage is slow for a large draft, so saving waits for a pause in typing, or for the tab to go.
const SAVE_AFTER_MS: u32 = 200;

#[derive(Properties, PartialEq)]
pub struct AppProps {
    pub engine: Engine,
    /// What the address bar holds.
    pub link: Option<Result<Link, String>>,
}

#[component]
pub fn App(AppProps { engine, link }: &AppProps) -> Html {
    let state = use_reducer(|| {
        let mut state = if matches!(link, Some(Ok(_))) { State::blank() } else { State::restore() };
        if let Some(link) = link {
            state.open_link(link.clone());
        }
        state
    });
    let page = use_memo((), |()| Page { dispatcher: state.dispatcher(), engine: engine.clone() });
    use_address(&state, &page);
    use_runs(&state, &page);
    use_saving(&state, &page);
    paste::use_pastes(&state, &page);
    let is_dragging = use_drops(&page, state.paste.is_open);
    html! {
        <>
            { header::header(&state, &page) }
            { notices::storage_warning(&state) }
            { notices::link_warning(&state) }
            if state.paste.is_open { <main class="panes">{ paste::panes(&state, &page) }</main> }
            // The editor keeps its history while it is hidden.
            <main class="panes" hidden={state.paste.is_open}>
                { workspace::workspace(&state, &page) }
                if !state.paste.is_open { { results::results(&state, &page) } }
            </main>
            { notices::toast(&state, &page) }
            { share::share_dialog(&state, &page) }
            if is_dragging { { notices::drop_hint() } }
        </>
    }
}

#[hook]
fn use_runs(state: &State, page: &Page) {
    let (page, edited_at) = (page.clone(), state.edited_at);
    use_effect_with(state.draft.scenario.clone(), move |scenario| {
        let scenario = scenario.clone();
        spawn_local(async move {
            if let Some(result) = page.engine.run(scenario, edited_at).await {
                page.update(|state| state.receive(result));
            }
        });
    });
}

#[hook]
fn use_address(state: &State, page: &Page) {
    use_effect_with(state.is_as_linked(), |is_as_linked| {
        if !is_as_linked {
            links::clear_address();
        }
    });
    let page = page.clone();
    use_effect_with((), move |()| {
        let listener = EventListener::new(&window(), "hashchange", move |_| {
            let page = page.clone();
            spawn_local(async move {
                if let Some(link) = links::open_address(&page.engine).await {
                    page.update(|state| state.open_link(link));
                }
            });
        });
        || drop(listener)
    });
}

#[hook]
fn use_saving(state: &State, page: &Page) {
    let later = page.clone();
    use_effect_with((state.draft.scenario.clone(), state.editor_key()), move |_| {
        let timer = Timeout::new(SAVE_AFTER_MS, move || later.update(State::save));
        || drop(timer)
    });

    let page = page.clone();
    use_effect_with((), move |()| {
        let hidden = page.clone();
        let on_hide =
            EventListener::new(&document(), "visibilitychange", move |_| hidden.update(State::save));
        let options = EventListenerOptions::enable_prevent_default();
        let on_leave = EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
            let event = event.clone();
            page.update(move |state| {
                state.save();
                if state.save_error.is_some() || !state.unsaved.is_empty() {
                    event.prevent_default();
                }
            });
        });
        || drop((on_hide, on_leave))
    });
}

/// Opens files dropped anywhere on the page. Returns whether some are being dragged over it.
#[hook]
fn use_drops(page: &Page, is_pasting: bool) -> bool {
    let is_dragging = use_state_eq(|| false);
    let (page, set_dragging) = (page.clone(), is_dragging.setter());
    use_effect_with(is_pasting, move |_| {
        let listeners = ["dragover", "dragleave", "drop"].map(|name| {
            let (page, set_dragging) = (page.clone(), set_dragging.clone());
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&window(), name, options, move |event| {
                let event: &DragEvent = event.unchecked_ref();
                let Some(transfer) =
                    event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0))
                else {
                    return;
                };
                event.prevent_default();
                set_dragging
                    .set(name == "dragover" || (name == "dragleave" && event.related_target().is_some()));
                if name == "drop" {
                    match host::read_output(&transfer, is_pasting) {
                        Some(reading) => page.paste_file(reading),
                        None => upload::receive(&page, host::read_dropped(&transfer), Expected::Anything),
                    }
                }
            })
        });
        || drop(listeners)
    });
    *is_dragging
}
