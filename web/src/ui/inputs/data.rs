use planscope_scenario::report::{DataSource, DataValue};
use planscope_scenario::{Switch, Tweak};
use yew::prelude::*;

use super::{choose_subject, json_field, subjects};
use crate::state::{Page, State};
use crate::ui::parts::{button, hint, select, toggle};

pub fn panel(state: &State, page: &Page) -> Html {
    let given = &state.scenario().data;
    let steps = state.settled_run().into_iter().flat_map(|run| run.steps(state.view.revision));
    let read: Vec<&DataValue> = steps.flat_map(|(_, step)| &step.data).collect();
    let addresses = read.iter().map(|value| &value.address).chain(given.keys());
    let Some((options, address)) = subjects(state, addresses, |address| given.contains_key(address)) else {
        return hint("This step reads no data source. What each `data` block returns can be edited here.");
    };
    let value = read.iter().find(|value| value.address == address);
    let about = match value.map(|value| value.source) {
        _ if given.contains_key(&address) => "It returns your values.",
        Some(DataSource::Computed) => "Worked out as the real provider does.",
        _ => "These are stand-in values. Edit them to match your account.",
    };
    let text = given.get(&address).or(value.map(|value| &value.json)).map_or("{}", String::as_str);

    let (edited, reset) = (address.clone(), address.clone());
    let edit = page.input(move |state, json| {
        state.view.subject = Some(edited.clone());
        state.edit(|scenario| drop(scenario.data.insert(edited.clone(), json)));
    });
    let reset = page.click(move |state| {
        let (address, Some(json)) = (reset.clone(), state.scenario().data.get(&reset).cloned()) else {
            return;
        };
        state.edit(|scenario| drop(scenario.data.remove(&address)));
        state.offer_undo(format!("Reset {address}."), move |state| {
            state.edit(|scenario| drop(scenario.data.insert(address.clone(), json.clone())));
        });
    });
    html! {
        <>
            <div class="actions">
                { select("Data source", &options, &address, choose_subject(page)) }
                { value.map(|value| read_late_switch(state, page, &value.data_type)) }
                if given.contains_key(&address) { { button("button", "Reset", reset) } }
            </div>
            { hint(about) }
            { json_field("Values returned", text, edit) }
        </>
    }
}

fn read_late_switch(state: &State, page: &Page, data_type: &str) -> Html {
    let tweak =
        Tweak { subject: format!("data.{data_type}"), path: String::new(), switch: Switch::ReadDuringApply };
    let is_on = state.scenario().tweaks.contains(&tweak);
    toggle("switch", is_on, "What if: read during apply".into(), page.click(move |state| state.flip(&tweak)))
}
