//! The provider inside Terraform.

use std::rc::Rc;

use planscope_scenario::{Behaviour, Files, Terraform};
use planscope_value::{Path, Type, Value};
use serde_json::Value as Json;

use crate::cloud::Dice;
use crate::schema::{Attribute, Block, Plugin, Probing, ResourceSchema, SchemaKind};
use crate::{Planned, Problem, Reading};

/// A type that needs no arguments and does nothing, for when all that is wanted is an unknown `id`.
pub fn inert_resource_type(release: Terraform) -> &'static str {
    if release.has(Behaviour::BuiltInResource) { "terraform_data" } else { "null_resource" }
}

pub(crate) fn schemas() -> impl Iterator<Item = ResourceSchema> {
    let optional = |name: &str, ty| Attribute { optional: true, ..Attribute::new(name, ty) };
    let computed = |name: &str, ty| Attribute { computed: true, ..Attribute::new(name, ty) };
    let mut triggers = optional("triggers_replace", Type::Dynamic);
    triggers.facts.force_new = true;
    let data = vec![
        computed("id", Type::String),
        optional("input", Type::Dynamic),
        computed("output", Type::Dynamic),
        triggers,
    ];
    let remote_state = vec![
        Attribute { required: true, ..Attribute::new("backend", Type::String) },
        optional("config", Type::Dynamic),
        optional("defaults", Type::Dynamic),
        computed("outputs", Type::Dynamic),
        optional("workspace", Type::String),
    ];
    let types = [
        (SchemaKind::Provider, "terraform", vec![]),
        (SchemaKind::Resource, "terraform_data", data),
        (SchemaKind::DataSource, "terraform_remote_state", remote_state),
    ];
    types.into_iter().map(|(kind, name, attributes)| ResourceSchema {
        name: name.into(),
        kind,
        version: 0,
        block: Rc::new(Block::new(attributes, vec![])),
        plugin: Plugin::Framework,
        probing: Probing::Full,
    })
}

pub(crate) fn validate(schema: &ResourceSchema, config: &Value) -> Vec<Problem> {
    let computed = schema.block.attributes.iter().filter(|attribute| !attribute.is_argument());
    let written = computed.filter(|attribute| {
        schema.kind == SchemaKind::Resource && !config.attribute(&attribute.name).is_null()
    });
    let refuse = |Attribute { name, .. }: &Attribute| {
        Problem::error(
            format!("{name:?} attribute is read-only"),
            "Remove it: the provider works it out.",
            Path::default(),
        )
    };
    written.map(refuse).collect()
}

pub(crate) fn plan(prior: &Value, proposed: &Value) -> Planned {
    let input = proposed.attribute("input");
    let unknown_output = Value::unknown(input.ty());
    let is_changed = |name| !prior.is_null() && prior.attribute(name) != proposed.attribute(name);
    let is_replaced = is_changed("triggers_replace");
    let value = if prior.is_null() || is_replaced {
        let output = if input.is_null() { input } else { unknown_output };
        proposed
            .with_entry("id", Value::unknown(Type::String).refined_not_null())
            .with_entry("output", output)
    } else if is_changed("input") {
        proposed.with_entry("output", unknown_output)
    } else {
        proposed.clone()
    };
    let requires_replace = is_replaced.then(|| Path::attribute("triggers_replace")).into_iter().collect();
    Planned { value, requires_replace, legacy_type_system: false, problems: vec![] }
}

pub(crate) fn apply(planned: &Value, dice: &Dice) -> Value {
    planned.map_children(&mut |step, value| match step.name() {
        Some("id") if !value.is_known() => dice.invented(dice.uuid()),
        Some("output") if !value.is_known() => planned.attribute("input"),
        _ => value.clone(),
    })
}

pub(crate) fn import(schema: &ResourceSchema, id: &str) -> Value {
    schema.block.empty_value().with_entry("id", id.into())
}

pub(crate) fn moved(from_type: &str, stored: &Json, to: &ResourceSchema) -> Option<Value> {
    if from_type != "null_resource" {
        return None;
    }
    let data = import(to, stored["id"].as_str()?);
    Some(data.with_entry("triggers_replace", Value::from_plain_json(&stored["triggers"]).ok()?))
}

/// The outputs come from the user, or from a local state among the files. Failing both, they are unknown.
pub(crate) fn remote_state(config: &Value, given: Option<&Json>, files: &dyn Files) -> Reading {
    let defaults = config.attribute("defaults");
    let given = given.and_then(|given| Value::from_json(given.get("outputs")?, &Type::Dynamic).ok());
    let outputs = given.or_else(|| local_outputs(config, files));
    let stand_in = outputs.is_none();
    let outputs = match outputs {
        None if defaults.is_null() => Value::dynamic(),
        outputs => {
            Value::object(defaults.entries().iter().chain(outputs.iter().flat_map(Value::entries)).cloned())
        }
    };
    Reading { value: config.with_entry("outputs", outputs), stand_in }
}

fn local_outputs(config: &Value, files: &dyn Files) -> Option<Value> {
    let (path, workspace) = (config.attribute("config").attribute("path"), config.attribute("workspace"));
    let path = match workspace.as_str().filter(|name| *name != "default") {
        _ if config.attribute("backend").as_str() != Some("local") => return None,
        Some(name) => format!("terraform.tfstate.d/{name}/terraform.tfstate"),
        None => path.as_str().unwrap_or("terraform.tfstate").to_owned(),
    };
    let bytes = files.read(&path)?;
    let state: Json =
        serde_json::from_str(str::from_utf8(&bytes).ok()?.trim_start_matches('\u{feff}')).ok()?;
    let outputs = state["outputs"].as_object()?.iter().map(|(name, output)| {
        Some((name, Value::from_json(&output["value"], &Type::from_json(&output["type"])?).ok()?))
    });
    Some(Value::object(outputs.collect::<Option<Vec<_>>>()?))
}
