use planscope_scenario::report::RootVariable;
use yew::prelude::*;

use crate::state::{Page, State};
use crate::ui::parts::{checkbox, distinct, hint, span};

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
            <div class="fields">{ variable_files(state, page) }{ for rows }</div>
        </>
    }
}

/// Terraform reads a variables file that lacks one of its automatic names only when told to.
fn variable_files(state: &State, page: &Page) -> Html {
    let revision = state.revision();
    let up = "../".repeat(revision.root.split_terminator('/').count());
    let is_optional = |path: &&String| {
        let name = path.rsplit('/').next().unwrap_or_default().trim_end_matches(".json");
        let is_automatic =
            state.is_in_root(path) && (name == "terraform.tfvars" || name.ends_with(".auto.tfvars"));
        name.ends_with(".tfvars") && !is_automatic && !path.contains(".terraform/")
    };
    let from_root =
        |path: &String| state.below_root(path).map_or_else(|| format!("{up}{path}"), str::to_owned);
    let offered: Vec<String> = revision.files.keys().filter(is_optional).map(from_root).collect();
    let paths = distinct(offered.iter().chain(&revision.variable_files));
    let choice = |path: String| {
        let (label, is_used) = (format!("`-var-file={path}`"), revision.variable_files.contains(&path));
        let flip = page.click(move |state| {
            state.edit_revision(|revision| {
                revision.variable_files.retain(|used| *used != path);
                revision.variable_files.extend((!is_used).then(|| path.clone()));
            });
        });
        checkbox(&label, is_used, flip)
    };
    paths.into_iter().map(choice).collect()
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
