//! The drawer under the editor: everything that a run takes other than files.

mod data;
mod drift;
mod options;
mod providers;
mod state_file;
mod variables;

pub use drift::can_drift;
pub use state_file::save_state_button;

use js_sys::JSON;
use yew::prelude::*;

use super::parts::{distinct, flag, icon, span};
use crate::state::{Input, Page, State};

type Panel = fn(&State, &Page) -> Html;

pub fn inputs(state: &State, page: &Page) -> Html {
    let (scenario, revision) = (state.scenario(), state.revision());
    // The number says how many things in each differ from the default, so none acts unseen.
    let panels: [(Input, &str, usize, Panel); 6] = [
        (
            Input::Variables,
            "Variables",
            revision.variables.len() + revision.variable_files.len(),
            variables::panel,
        ),
        (Input::Options, "Options", options::changed(&revision.options), options::panel),
        (Input::State, "State", state_file::starting_state(scenario).iter().count(), state_file::panel),
        (Input::Data, "Data sources", scenario.data.len(), data::panel),
        (Input::Drift, "Drift", revision.drift.len(), drift::panel),
        (Input::Providers, "Providers", scenario.schemas.len(), providers::panel),
    ];
    let tab = |&(input, label, changed, _): &(Input, &str, usize, Panel)| {
        let is_open = state.view.input == Some(input);
        let onclick = page.click(move |state| state.view.input = (!is_open).then_some(input));
        html! {
            <button class="input-tab" aria-expanded={flag(is_open)} {onclick}>
                { label }
                if changed > 0 { { span("badge", &changed.to_string()) } }
            </button>
        }
    };
    let open = panels.iter().find(|(input, ..)| state.view.input == Some(*input));
    html! {
        <div class="inputs">
            <div class="input-tabs" role="group" aria-label="Inputs">{ for panels.iter().map(tab) }</div>
            if let Some(&(_, label, _, panel)) = open {
                <section class="input-panel" aria-label={label}>{ panel(state, page) }</section>
            }
        </div>
    }
}

fn json_field(label: &'static str, text: &str, oninput: Callback<InputEvent>) -> Html {
    let problem = JSON::parse(text).err().map(crate::host::message_of);
    html! {
        <>
            <textarea class="json" aria-label={label} aria-invalid={flag(problem.is_some())} spellcheck="false"
                value={text.to_owned()} {oninput} />
            if let Some(problem) = problem { <p class="hint error">{ icon("cross") }{ problem }</p> }
        </>
    }
}

/// The options for choosing among addresses, and the one chosen.
fn subjects<'a>(
    state: &State,
    addresses: impl Iterator<Item = &'a String>,
    is_edited: impl Fn(&str) -> bool,
) -> Option<(Vec<(String, String)>, String)> {
    let addresses = distinct(addresses);
    let wanted = state.view.subject.as_ref().filter(|subject| addresses.contains(*subject));
    let edited = addresses.iter().find(|address| is_edited(address));
    let chosen = wanted.or(edited).or(addresses.first())?.clone();
    let label =
        |address: &String| if is_edited(address) { format!("{address} (edited)") } else { address.clone() };
    Some((addresses.iter().map(|address| (address.clone(), label(address))).collect(), chosen))
}

fn choose_subject(page: &Page) -> Callback<InputEvent> {
    page.input(|state, address| state.view.subject = Some(address))
}
