use planscope_scenario::PlanOptions;
use planscope_scenario::report::StepKind;
use yew::prelude::*;

use crate::state::{Page, State, value_of};
use crate::ui::parts::{checkbox, distinct, icon_button, span};

/// How many addresses the fields suggest.
const MAX_SUGGESTIONS: usize = 200;

type Addresses = fn(&mut PlanOptions) -> &mut Vec<String>;

/// How many options are not the default.
pub fn changed(options: &PlanOptions) -> usize {
    let flags = [!options.refresh, options.destroy, options.workspace != PlanOptions::default().workspace];
    flags.into_iter().filter(|is_set| *is_set).count() + options.replace.len() + options.target.len()
}

pub fn panel(state: &State, page: &Page) -> Html {
    let options = &state.revision().options;
    let rename = page.input(|state, name| state.edit_revision(|revision| revision.options.workspace = name));
    let plans = state.settled_run().into_iter().flat_map(|run| &run.report.steps);
    let changes = plans.filter(|step| step.kind == StepKind::Plan).flat_map(|step| &step.changes);
    let addresses = distinct(changes.map(|change| &change.address).take(MAX_SUGGESTIONS));
    html! {
        <div class="fields">
            { flag(page, "Refresh before planning (off is `-refresh=false`)", options.refresh, |options| &mut options.refresh) }
            { flag(page, "Destroy everything (`-destroy`)", options.destroy, |options| &mut options.destroy) }
            { address_list(page, "Replace", &options.replace, |options| &mut options.replace) }
            { address_list(page, "Target", &options.target, |options| &mut options.target) }
            <label>
                <span>{ "Workspace" }</span>
                <input value={options.workspace.clone()} spellcheck="false" oninput={rename} />
            </label>
            <datalist id="addresses">
                { for addresses.into_iter().map(|address| html! { <option value={address} /> }) }
            </datalist>
        </div>
    }
}

fn flag(page: &Page, label: &str, checked: bool, option: fn(&mut PlanOptions) -> &mut bool) -> Html {
    let onclick =
        page.click(move |state| state.edit_revision(|revision| *option(&mut revision.options) = !checked));
    checkbox(label, checked, onclick)
}

fn address_list(page: &Page, label: &'static str, addresses: &[String], list: Addresses) -> Html {
    let chip = |address: &String| {
        let removed = address.clone();
        let remove = page.click(move |state| {
            state.edit_revision(|revision| list(&mut revision.options).retain(|address| *address != removed));
        });
        html! { <span class="chip"><code>{ address }</code>{ icon_button("cross", &format!("Remove {address}"), remove) }</span> }
    };
    let chips: Html = addresses.iter().map(chip).collect();
    let page = page.clone();
    let onchange = move |event: Event| {
        let address = value_of(&event).trim().to_owned();
        event.target_unchecked_into::<web_sys::HtmlInputElement>().set_value("");
        if !address.is_empty() {
            page.update(move |state| {
                state.edit_revision(|revision| list(&mut revision.options).push(address));
            });
        }
    };
    html! {
        <div>
            { span("", label) }
            <div class="chips">
                { chips }
                <input list="addresses" aria-label={label} placeholder="An address, then Enter" spellcheck="false" {onchange} />
            </div>
        </div>
    }
}
