//! A stub for each name that is used and not declared, of the kind that the reference names.

use std::collections::BTreeSet;

use planscope_core::Step;
use planscope_core::config::{Module, ROOT, Repetition};
use planscope_core::graph::NodeKind;
use planscope_core::{Mode, ResourceName};
use planscope_explain::locate::expressions;
use planscope_scenario::Behaviour;
use planscope_value::{Data, Value};

use super::add_stubs;
use super::keys::Keys;
use super::samples::PLAIN;
use super::shape::{Kind, Shape};
use super::uses::Uses;
use crate::edits::Edits;
use crate::literal::{assignments, literal};

/// Enough instances to tell a collection from one object.
const INSTANCES: usize = 2;

pub fn module_file(name: &str) -> String {
    format!("stubs/{name}/main.tf")
}

/// What the snippet's blocks take for granted: aliased providers, and their own `count` or `for_each`.
pub fn surroundings(step: &Step, edits: &mut Edits, notes: &mut Vec<String>) {
    let module = &step.config.modules[ROOT].module;
    let used = module.resources.values().map(|resource| &resource.provider);
    let used = used.chain(module.calls.values().flat_map(|call| call.providers.values()));
    let missing: BTreeSet<_> = used
        .filter(|provider| !module.providers.contains_key(provider))
        .filter_map(|provider| Some((&provider.name, provider.alias.as_ref()?)))
        .collect();
    notes.extend(missing.iter().map(|(name, alias)| format!("the provider `{name}.{alias}`")));
    let blocks: Vec<_> = missing
        .iter()
        .map(|(name, alias)| format!("provider \"{name}\" {{\n  alias = \"{alias}\"\n}}\n"))
        .collect();
    add_stubs(edits, &blocks);

    for node in step.graph.nodes.iter().filter(|node| node.module == ROOT) {
        let (name, body) = match &node.kind {
            NodeKind::Resource(resource) if matches!(resource.declaration.repetition, Repetition::Single) => {
                (&resource.declaration.name.name, &resource.declaration.body)
            }
            NodeKind::Expand(call) if matches!(call.repetition, Repetition::Single) => {
                (&call.name, &call.body)
            }
            _ => continue,
        };
        let all = expressions(&node.kind);
        let refers_to = |root: &str| {
            let free = all.iter().filter(|held| held.loops.iter().all(|(iterator, _)| iterator != root));
            free.flat_map(|held| held.expr.traversals()).any(|traversal| traversal.root == root)
        };
        let (keyword, value) = match (refers_to("each"), refers_to("count")) {
            (true, _) => ("for_each", format!("local.{name}_instances")),
            (_, true) => ("count", INSTANCES.to_string()),
            _ => continue,
        };
        edits.add_to_body(body.span, &format!("{keyword} = {value} # stub\n"));
        notes.push(format!("`{keyword}` in `{name}`"));
    }
}

pub fn undeclared(step: &Step, keys: &Keys, edits: &mut Edits, notes: &mut Vec<String>) {
    let (module, names) = (&step.config.modules[ROOT].module, Uses::of(step, keys).names);
    let is_typed = step.terraform.has(Behaviour::Hcl2);
    let mut blocks = vec![];
    let mut note = |name: String| notes.push(format!("`{name}`"));

    for (name, shape) in
        names.field("var").fields.iter().filter(|(name, _)| !module.variables.contains_key(*name))
    {
        let value = shape.value(name);
        let ty = is_typed.then(|| ("type".to_owned(), value.ty().to_string()));
        let arguments: Vec<_> =
            ty.into_iter().chain([("default".to_owned(), literal(&value, "  "))]).collect();
        blocks.push(format!("variable \"{name}\" {{\n{}}}\n", assignments(&arguments, "  ")));
        note(format!("var.{name}"));
    }
    let unset = module
        .variables
        .values()
        .filter(|variable| variable.default.is_none() && !step.config.inputs.contains_key(&variable.name));
    let defaults: Vec<_> = unset
        .map(|variable| {
            let shape = Shape::of(&variable.constraint.ty).with(names.field("var").field(&variable.name));
            note(format!("var.{}", variable.name));
            format!(
                "variable \"{}\" {{\n  default = {}\n}}\n",
                variable.name,
                literal(&shape.value(&variable.name), "  ")
            )
        })
        .collect();
    if !defaults.is_empty() {
        edits.append(
            "stubs_override.tf",
            &format!("# Made-up values for variables that have none.\n\n{}", defaults.join("\n")),
        );
    }
    let locals =
        names.field("local").fields.into_iter().filter(|(name, _)| !module.locals.contains_key(name));
    let locals: Vec<_> =
        locals.map(|(name, shape)| (name.to_string(), expression(&shape.value(&name)))).collect();
    if !locals.is_empty() {
        blocks.push(format!("locals {{\n{}}}\n", assignments(&locals, "  ")));
    }
    for (name, _) in locals {
        note(format!("local.{name}"));
    }
    for (name, shape) in resources(module, &names) {
        let keyword = match name.mode {
            Mode::Data => "data",
            Mode::Ephemeral => "ephemeral",
            Mode::Managed => "resource",
        };
        let lines = repetition(&shape).map(|line| format!("\n{line}")).unwrap_or_default();
        blocks.push(format!("{keyword} \"{}\" \"{}\" {{{lines}}}\n", name.type_name, name.name));
        note(name.to_string());
    }
    for (name, shape) in
        names.field("module").fields.iter().filter(|(name, _)| !module.calls.contains_key(*name))
    {
        let repeated = repetition(shape);
        let instance = if repeated.is_some() {
            shape.fields.values().cloned().fold(shape.element(), Shape::with)
        } else {
            shape.clone()
        };
        let output = |(name, shape): (&planscope_value::EcoString, &Shape)| {
            format!("\noutput \"{name}\" {{\n  value = {}\n}}\n", expression(&shape.value(name)))
        };
        let outputs: String = instance.fields.iter().map(output).collect();
        edits.append(
            &module_file(name),
            &format!("# A stub for `module.{name}`. The values are made up: edit them.\n{outputs}"),
        );
        blocks.push(format!(
            "module \"{name}\" {{\n  source = \"./stubs/{name}\"\n{}}}\n",
            repeated.unwrap_or_default()
        ));
        note(format!("module.{name}"));
    }
    add_stubs(edits, &blocks);
}

/// With no type constraint to do it, a set must be made by a call.
fn expression(value: &Value) -> String {
    let text = literal(value, "  ");
    if matches!(value.data(), Data::Set(_)) { format!("toset({text})") } else { text }
}

fn resources(module: &Module, names: &Shape) -> Vec<(ResourceName, Shape)> {
    let (data, ephemeral) = (names.field("data"), names.field("ephemeral"));
    // Every resource type starts with its provider's name, which rules out `var`, `path` and the rest.
    let types =
        names.fields.iter().filter(|(root, _)| root.contains('_')).map(|named| (Mode::Managed, named));
    let types = types.chain(ephemeral.fields.iter().map(|named| (Mode::Ephemeral, named)));
    let all = types.chain(data.fields.iter().map(|named| (Mode::Data, named))).flat_map(
        |(mode, (type_name, shape))| {
            shape.fields.iter().map(move |(name, shape)| {
                (ResourceName { mode, type_name: type_name.clone(), name: name.clone() }, shape.clone())
            })
        },
    );
    all.filter(|(name, _)| !module.resources.contains_key(name)).collect()
}

/// The line that gives a block the instances that its uses ask for.
fn repetition(shape: &Shape) -> Option<String> {
    match shape.kind {
        Kind::Any => None,
        Kind::Collection | Kind::List => {
            Some(format!("  count = {}\n", if shape.length == 0 { INSTANCES } else { shape.length }))
        }
        Kind::Set | Kind::Map => {
            let keys = shape.fields.keys().cloned().chain(shape.fields.is_empty().then(|| PLAIN.into()));
            Some(format!("  for_each = toset({})\n", literal(&Value::tuple(keys.map(Value::string)), "")))
        }
    }
}
