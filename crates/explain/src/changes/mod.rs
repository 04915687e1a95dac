//! The tree of a change: as Terraform shows it, and as it should read.

mod elements;
mod reading;
mod tree;

use planscope_core::{ResourceChange, Run};
use planscope_provider::schema::{Block, Plugin};
use planscope_render::Diff;
use planscope_scenario::report::ChangeNode;
use planscope_value::{Path, Step, Value};

use crate::{Viewer, Written, concealed};
use tree::Position;

/// What is known about two values that come from outside a run.
#[derive(Clone, Copy, Default)]
pub struct Comparing<'a> {
    /// Without one, a list of objects is read as a set, unless its elements have changed places.
    pub schema: Option<&'a Block>,
    pub replace_paths: &'a [Path],
    /// The provider cannot tell null from `""`, 0, false or an empty collection, as with the SDK.
    pub blanks_are_noise: bool,
}

/// The attributes of an object that goes from `before` to `after`. Either may be null.
pub fn compare_values(before: &Value, after: &Value, comparing: &Comparing) -> Vec<ChangeNode> {
    let at = Position {
        block: comparing.schema,
        is_schemaless: comparing.schema.is_none(),
        blanks_are_noise: comparing.blanks_are_noise,
        ..Position::default()
    };
    let mut nodes = at.node(&Diff::between(before, after, comparing.schema)).children;
    for path in comparing.replace_paths {
        mark_replacement(&mut nodes, path);
    }
    nodes
}

/// The attributes of a resource of a run, linked to the source.
pub fn resource_tree(viewer: Viewer, change: &ResourceChange) -> Vec<ChangeNode> {
    let at = Position {
        viewer: Some(viewer),
        written: change.declaration.as_deref().map(Written::resource),
        block: Some(&change.schema.block),
        blanks_are_noise: change.schema.plugin == Plugin::Sdk,
        path: Some(String::new()),
        ..Position::default()
    };
    let (before, after) =
        (with_copies_hidden(viewer.run, &change.before), with_copies_hidden(viewer.run, &change.after));
    let mut nodes = at.node(&Diff::of_change(&ResourceChange { before, after, ..change.clone() })).children;
    drop_own_origins(&mut nodes, &format!("{}.", change.address));
    nodes
}

pub fn output_tree(viewer: Viewer, diff: &Diff) -> ChangeNode {
    Position { viewer: Some(viewer), ..Position::default() }.node(diff)
}

fn with_copies_hidden(run: &Run, object: &Value) -> Value {
    if object.deep_marks().is_empty() && run.secrets.is_empty() {
        return object.clone();
    }
    object.map_children(&mut |_, attribute| concealed(run, attribute, object))
}

/// Marks the last node on the path that has a name. Elements go by position, which pairing may change.
fn mark_replacement(nodes: &mut [ChangeNode], path: &[Step]) -> bool {
    let Some((name, rest)) = path.split_first().and_then(|(step, rest)| Some((step.name()?, rest))) else {
        return false;
    };
    let Some(node) = nodes.iter_mut().find(|node| node.name == name) else { return false };
    let is_marked_inside = match (&mut node.children[..], rest) {
        ([only], [Step::Index(0), rest @ ..]) if node.reading.is_none() => {
            mark_replacement(&mut only.children, rest)
        }
        (children, _) => mark_replacement(children, rest),
    };
    node.forces_replacement |= !is_marked_inside;
    node.is_noise = false;
    true
}

/// A resource's own computed attributes come from nowhere else.
fn drop_own_origins(nodes: &mut [ChangeNode], prefix: &str) {
    for node in nodes {
        if let Some(value) = &mut node.after {
            value.origin.take_if(|origin| origin.label.starts_with(prefix));
        }
        drop_own_origins(&mut node.children, prefix);
        if let Some(reading) = &mut node.reading {
            drop_own_origins(&mut reading.elements, prefix);
        }
    }
}
