//! What these versions print, without colour.

mod apply;
mod errors;
mod plan;

use std::rc::Rc;

use planscope_core::{Action, InstanceAddress, ModuleAddress, Step};
use planscope_provider::FlatDiff;
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::Value;

use crate::walk::Trail;
pub use errors::mismatch;

/// What Terraform reports as it goes.
pub enum Event {
    /// A data source has no id yet.
    Refreshed {
        address: InstanceAddress,
        id: Option<Value>,
    },
    RefreshEnded,
    Started {
        address: InstanceAddress,
        action: Action,
        id: Value,
        diff: Option<Rc<FlatDiff>>,
    },
    Finished {
        address: InstanceAddress,
        action: Action,
        id: Value,
    },
}

pub fn step(step: &Step, trail: &Trail) -> String {
    let terraform = step.terraform;
    match (&step.plan, &step.applied) {
        (Some(plan), Some(applied)) => apply::text(plan, applied, trail, terraform),
        (Some(plan), None) => plan::text(plan, trail, terraform),
        (None, _) => errors::of_validation(&trail.problems, terraform),
    }
}

pub fn name(address: &InstanceAddress, terraform: Terraform) -> String {
    if address.key.is_none() || terraform.has(Behaviour::BracketedIndexes) {
        address.to_string()
    } else {
        address.module.qualify(crate::state::key(address))
    }
}

/// The lines of the events.
fn progress(events: &[Event], terraform: Terraform) -> String {
    let id = |id: &Value| match id.as_str() {
        _ if id.is_sensitive() => " (ID: <sensitive>)".to_owned(),
        Some(text) => format!(" (ID: {text})"),
        None => String::new(),
    };
    let later_id =
        |value: &Value| if terraform.has(Behaviour::IdsAndGroupedErrors) { id(value) } else { String::new() };
    let words = |action: Action| match action {
        Action::Create => ("Creating", "Creation"),
        Action::Delete => ("Destroying", "Destruction"),
        _ => ("Modifying", "Modifications"),
    };
    let line = |event: &Event| match event {
        Event::Refreshed { address, id: known } => {
            // From 0.10 on, these lines lose their module.
            let module = if terraform.has(Behaviour::BracketedIndexes) {
                ModuleAddress::default()
            } else {
                address.module.clone()
            };
            let address = &InstanceAddress { module, ..address.clone() };
            format!(
                "{}: Refreshing state...{}\n",
                name(address, terraform),
                known.as_ref().map(id).unwrap_or_default()
            )
        }
        Event::RefreshEnded => String::new(),
        Event::Started { address, action, id, diff } => {
            let changes = diff.as_deref().map(apply::changes).unwrap_or_default();
            format!("{}: {}...{}\n{changes}", name(address, terraform), words(*action).0, later_id(id))
        }
        Event::Finished { address, action, id } => {
            let after = if terraform.has(Behaviour::DurationsInProgress) { " after 0s" } else { "" };
            let id = if *action == Action::Delete { String::new() } else { later_id(id) };
            format!("{}: {} complete{after}{id}\n", name(address, terraform), words(*action).1)
        }
    };
    events.iter().map(line).collect()
}

/// `key:` and the spaces that line its value up with those of longer keys.
fn padded(key: &str, width: usize) -> String {
    format!("{key}:{}", " ".repeat(width.saturating_sub(key.len())))
}
