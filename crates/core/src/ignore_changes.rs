//! `ignore_changes`: parts of the configuration are overwritten with what the state has.

use planscope_provider::schema::Block;
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::{Data, Step, Type, Value};

use crate::config::Lifecycle;
use crate::schema_paths::paths_where;

/// The configuration as the provider gets it.
pub fn in_config(
    terraform: Terraform,
    lifecycle: &Lifecycle,
    schema: &Block,
    prior: &Value,
    config: &Value,
) -> Value {
    if !lifecycle.ignore_all_changes || prior.is_null() {
        return in_plan(terraform, lifecycle, prior, config);
    }
    let outputs = paths_where(schema, prior, |attribute| !attribute.is_argument());
    outputs
        .iter()
        .fold(prior.clone(), |value, path| value.updated_at(path, &mut |output| Value::null(output.ty())))
}

/// The SDK may plan what the configuration does not say, so its plan is overwritten too.
pub fn in_plan(terraform: Terraform, lifecycle: &Lifecycle, prior: &Value, planned: &Value) -> Value {
    match lifecycle.ignore_all_changes {
        _ if prior.is_null() => planned.clone(),
        true => prior.clone(),
        false => lifecycle
            .ignore_changes
            .iter()
            .fold(planned.clone(), |value, (path, _)| keep(terraform, prior, &value, path)),
    }
}

fn keep<'a>(terraform: Terraform, prior: &'a Value, value: &Value, path: &[Step]) -> Value {
    let (path, key) =
        if let [parent @ .., Step::Key(key)] = path { (parent, Some(key)) } else { (path, None) };
    // Unlike in an expression, a dot does not reach into a map, nor a bracket into an object.
    let strictly = |parent: &'a Value, step: &Step| {
        parent.child(step).filter(|_| matches!(step, Step::Key(_)) == matches!(parent.data(), Data::Map(_)))
    };
    let Some(old) = path.iter().try_fold(prior, strictly) else { return value.clone() };
    value.updated_at(path, &mut |new| match key {
        Some(key) if matches!(new.ty(), Type::Map(_)) => keep_key(terraform, old, new, key),
        // Since it has gone through maps key by key, Terraform leaves an unknown one as it is.
        None if !new.is_known()
            && matches!(new.ty(), Type::Map(_))
            && terraform.has(Behaviour::IgnoredKeysMayBeAbsent) =>
        {
            new.clone()
        }
        // Terraform takes a key in brackets for a map's. On an object, it ignores the whole object.
        _ => old.clone(),
    })
}

/// An ignored key of a map also stays absent, or stays present.
fn keep_key(terraform: Terraform, old: &Value, new: &Value, key: &str) -> Value {
    match old.get(key) {
        _ if !new.is_known() => new.clone(),
        Some(_) if new.get(key).is_none() && !terraform.has(Behaviour::IgnoredKeysMayBeAbsent) => new.clone(),
        Some(kept) => new.with_entry(key, kept.clone()),
        None if new.is_null() => new.clone(),
        None => new.with_entries(new.entries().iter().filter(|(name, _)| name != key).cloned().collect()),
    }
}
