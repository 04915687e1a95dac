//! The tree of one change, and what in it is noise.

use planscope_explain::{Comparing, Difference, compare_values, differences};
use planscope_provider::schema::Plugin;
use planscope_scenario::report::ChangeAction::NoOp;
use planscope_scenario::report::ChangeNode;
use planscope_value::Value;

use super::{Change, Form, Values};
use crate::schemas::{Schemas, with_sets};

pub struct Tree {
    pub nodes: Vec<ChangeNode>,
    /// Some line of the resource is missing or can't be read, and may hold a real change.
    pub is_cut: bool,
    /// All that can be seen of it is noise.
    pub seems_noise: bool,
}

impl Tree {
    pub fn of(change: &Change, form: Form, schemas: &Schemas) -> Self {
        let values = (change.values)();
        let is_cut = change.is_cut || values.is_cut;
        let mut nodes = compared(change, values, form, schemas);
        let seems_noise = is_all_noise(&nodes);
        for node in &mut nodes {
            node.is_noise &= !is_cut;
        }
        Self { nodes, is_cut, seems_noise }
    }
}

fn compared(change: &Change, values: Values, form: Form, schemas: &Schemas) -> Vec<ChangeNode> {
    let Values { mut before, mut after, replace_paths, .. } = values;
    if before.is_null() && after.is_null() {
        return vec![];
    }
    // The packs of today do not fit the plans of 0.11, whose keys tell the sets anyway.
    let schema = (form != Form::Flat).then(|| schemas.of(&change.address, "")).flatten();
    if let Some(schema) = &schema {
        (before, after) = (with_sets(&before, &schema.block), with_sets(&after, &schema.block));
    }
    let blanks_are_noise = match &schema {
        Some(schema) => schema.plugin == Plugin::Sdk,
        None => form == Form::Flat || blanks_look_alike(&before, &after),
    };
    // The pack may be of another version, and must not hide an attribute that it lacks.
    let comparing = Comparing { schema: None, replace_paths: &replace_paths, blanks_are_noise };
    let mut nodes = compare_values(&before, &after, &comparing);
    if schema.is_none() && form != Form::Flat && !change.is_drift() {
        nodes.iter_mut().for_each(keep_only_set_noise);
    }
    nodes
}

/// Without a pack, 0 and false may differ from null to the provider. The SDK gives itself away by
/// turning empty strings into nulls too.
fn blanks_look_alike(before: &Value, after: &Value) -> bool {
    let blanks: Vec<_> = differences(before, after).into_iter().filter(Difference::is_blank).collect();
    let sides = || blanks.iter().flat_map(|leaf| leaf.from.iter().chain(&leaf.to));
    sides().any(|value| value.as_str().is_some())
        || sides().all(|value| value.as_bool().is_none() && value.as_number().is_none())
}

/// Outside a set the SDK plans no update for a blank, so a provider that does may well mean it.
fn keep_only_set_noise(node: &mut ChangeNode) {
    if node.reading.is_none() {
        node.children.iter_mut().for_each(keep_only_set_noise);
        node.is_noise &= is_all_noise(&node.children);
    }
}

fn is_all_noise(nodes: &[ChangeNode]) -> bool {
    let mut changed = nodes.iter().filter(|node| node.action != NoOp).peekable();
    changed.peek().is_some() && changed.all(|node| node.is_noise)
}

pub fn forces_replacement(node: &ChangeNode) -> bool {
    node.forces_replacement || node.children.iter().any(forces_replacement)
}
