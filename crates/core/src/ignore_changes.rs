//! `ignore_changes`: parts of the configuration are overwritten with what the state has.

use planscope_provider::schema::Block;
use planscope_value::{Step, Type, Value};

use crate::config::Lifecycle;
use crate::schema_paths::paths_where;

/// The configuration as the provider gets it.
pub fn in_config(lifecycle: &Lifecycle, schema: &Block, prior: &Value, config: &Value) -> Value {
    if !lifecycle.ignore_all_changes || prior.is_null() {
        return in_plan(lifecycle, prior, config);
    }
    let outputs = paths_where(schema, prior, |attribute| !attribute.is_argument());
    outputs
        .iter()
        .fold(prior.clone(), |value, path| value.updated_at(path, &mut |output| Value::null(output.ty())))
}

/// The SDK may plan what the configuration does not say, so its plan is overwritten too.
pub fn in_plan(lifecycle: &Lifecycle, prior: &Value, planned: &Value) -> Value {
    match lifecycle.ignore_all_changes {
        _ if prior.is_null() => planned.clone(),
        true => prior.clone(),
        false => lifecycle
            .ignore_changes
            .iter()
            .fold(planned.clone(), |value, (path, _)| keep(prior, &value, path)),
    }
}

fn keep(prior: &Value, value: &Value, path: &[Step]) -> Value {
    if let Some((last, parent)) = path.split_last()
        && let (Some(key), Some(old)) = (last.name(), prior.at(parent))
        && value.at(parent).is_some_and(|new| matches!(new.ty(), Type::Map(_)))
    {
        return value.updated_at(parent, &mut |new| keep_key(old, new, key));
    }
    match prior.at(path) {
        Some(old) => value.updated_at(path, &mut |_| old.clone()),
        None => value.clone(),
    }
}

/// An ignored key of a map also stays absent, or stays present.
fn keep_key(old: &Value, new: &Value, key: &str) -> Value {
    match old.get(key) {
        _ if !new.is_known() => new.clone(),
        Some(kept) => new.with_entry(key, kept.clone()),
        None if new.is_null() => new.clone(),
        None => new.with_entries(new.entries().iter().filter(|(name, _)| name != key).cloned().collect()),
    }
}
