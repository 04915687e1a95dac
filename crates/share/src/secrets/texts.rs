//! Every text of a link that the user wrote.

use planscope_scenario::{Drift, Scenario, Switch};

pub struct Text<'a> {
    /// For the user, such as `main.tf` or `the state`.
    pub place: String,
    pub role: Role,
    pub content: &'a mut String,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Role {
    Configuration,
    VariablesFile,
    /// The value of this variable, as on a command line.
    Variable(String),
    State,
    /// The JSON of an object of this resource type.
    Object(String),
    Other,
}

pub fn texts(scenario: &mut Scenario) -> Vec<Text<'_>> {
    let mut texts = vec![];
    let mut add = |place: &str, role, content| texts.push(Text { place: place.to_owned(), role, content });
    if let Some(state) = &mut scenario.state {
        add("the state", Role::State, state);
    }
    if let Some(paste) = &mut scenario.paste {
        add("the paste", Role::Other, paste);
    }
    for (address, json) in &mut scenario.data {
        add("the data sources", object_at(address), json);
    }
    for tweak in &mut scenario.tweaks {
        if let Switch::Default(json) = &mut tweak.switch {
            add("the switches", Role::Variable(tweak.path.clone()), json);
        }
    }
    for revision in &mut scenario.revisions {
        for (path, content) in &mut revision.files {
            let is_named =
                revision.variable_files.iter().any(|named| named.ends_with(path) || path.ends_with(named));
            let role = match path.trim_end_matches(".json").trim_end_matches(".backup").rsplit('.').next() {
                Some("tf" | "tofu") => Role::Configuration,
                Some("tfvars") => Role::VariablesFile,
                Some("tfstate") => Role::State,
                _ if is_named => Role::VariablesFile,
                _ => Role::Other,
            };
            add(path, role, content);
        }
        for (name, value) in revision.variables.iter_mut().chain(&mut revision.environment_variables) {
            add("the variables", Role::Variable(name.clone()), value);
        }
        for (address, drift) in &mut revision.drift {
            if let Drift::Changed(json) = drift {
                add("the drift", object_at(address), json);
            }
        }
        for address in revision.options.replace.iter_mut().chain(&mut revision.options.target) {
            add("the options", Role::Other, address);
        }
    }
    texts
}

fn object_at(address: &str) -> Role {
    Role::Object(crate::without_keys(address).rsplit('.').nth(1).unwrap_or_default().to_owned())
}
