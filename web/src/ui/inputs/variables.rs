use planscope_scenario::report::RootVariable;
use yew::prelude::*;

use crate::state::{Page, State};
use crate::ui::parts::{hint, span};

pub fn panel(state: &State, page: &Page) -> Html {
    let declared: Vec<&RootVariable> = state.variables().collect();
    // A value outlives its declaration until it is cleared here.
    let given = state.revision().variables.keys();
    let undeclared = given.filter(|name| declared.iter().all(|variable| variable.name != **name));
    let rows: Vec<Html> = (declared.iter().map(|variable| row(state, page, &variable.name, Some(variable))))
        .chain(undeclared.map(|name| row(state, page, name, None)))
        .collect();
    if rows.is_empty() {
        return hint("The root module declares no variables. Each `variable` block gets a field here.");
    }
    html! {
        <>
            { hint("As with `-var`: plain text for a string, HCL for a list or a map. These win over `.tfvars` files.") }
            <div class="fields">{ for rows }</div>
        </>
    }
}

fn row(state: &State, page: &Page, name: &str, declared: Option<&RootVariable>) -> Html {
    let value = state.revision().variables.get(name).cloned().unwrap_or_default();
    let key = name.to_owned();
    let oninput = page.input(move |state, value| {
        state.edit_revision(|revision| {
            if value.is_empty() {
                revision.variables.remove(&key)
            } else {
                revision.variables.insert(key.clone(), value)
            };
        });
    });
    let default = declared.and_then(|variable| variable.default.as_ref());
    let placeholder = default.map_or("no default".to_owned(), |default| default.text.clone());
    let class = declared.is_some_and(|variable| variable.sensitive).then_some("masked");
    html! {
        <label key={name} title={declared.and_then(|variable| variable.description.clone())}>
            <span><code>{ name }</code>{ span("hint", declared.map_or("not declared", |variable| &variable.type_name)) }</span>
            <input {class} aria-label={name.to_owned()} spellcheck="false" autocomplete="off" {value} {placeholder} {oninput} />
        </label>
    }
}
