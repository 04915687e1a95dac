//! The lists of what a plan would change, and of what an apply did.

use std::borrow::Cow;
use std::collections::BTreeMap;

use planscope_core::{Action, Operation, OutputChange, ResourceChange, Run, Step};
use planscope_explain::{Viewer, concealed, differ_only_in_blanks, output_tree, resource_tree};
use planscope_render::{Diff, Heading, change_action};
use planscope_scenario::report::{ChangeNode, Counts, ResourceDiff};
use planscope_value::Value;

/// How many resources of a step carry their trees. The page asks for others as it comes to them.
const EAGER_TREES: usize = 20;

pub fn changes(viewer: Viewer) -> Vec<ResourceDiff> {
    let mut trees = 0;
    let diff = |change: Cow<ResourceChange>| {
        let is_eager = change.action != Action::NoOp && trees < EAGER_TREES;
        trees += usize::from(is_eager);
        let mut heading = Heading::of_change(&change);
        if viewer.step.applied.is_some() {
            done(&change).clone_into(&mut heading.headline);
        }
        resource_diff(viewer, &change, heading, is_eager)
    };
    carried_out(viewer.step).into_iter().map(diff).collect()
}

pub fn drift(viewer: Viewer) -> Vec<ResourceDiff> {
    let drift =
        viewer.step.plan.iter().filter(|_| viewer.step.applied.is_none()).flat_map(|plan| &plan.drift);
    let real = drift.filter_map(without_blank_drift);
    real.map(|change| resource_diff(viewer, &change, Heading::of_drift(&change), true)).collect()
}

/// The first refresh of an SDK object turns nulls into empty values, which is no news to anyone.
fn without_blank_drift(change: &ResourceChange) -> Option<ResourceChange> {
    let before = change.before.map_children(&mut |step, old| {
        change.after.child(&step).filter(|new| differ_only_in_blanks(old, new)).unwrap_or(old).clone()
    });
    (before != change.after).then(|| ResourceChange { before, ..change.clone() })
}

/// The tree of one resource of a step.
pub fn change_tree(run: &Run, step: &Step, address: &str) -> Option<Vec<ChangeNode>> {
    let change = carried_out(step).into_iter().find(|change| name(change) == address)?;
    Some(resource_tree(Viewer { run, step }, &change))
}

pub fn outputs(viewer: Viewer) -> Vec<ChangeNode> {
    let node = |planned: &OutputChange| {
        let mut output = planned.clone();
        if let Some(applied) = &viewer.step.applied {
            output.after = applied.state.outputs.get(&output.name).map_or(Value::NULL, Value::unmarked_deep);
        }
        for value in [&mut output.before, &mut output.after] {
            *value = concealed(viewer.run, value, &Value::NULL);
        }
        let node = output_tree(viewer, &Diff::of_output(&output));
        ChangeNode {
            name: output.name.to_string(),
            range: output.span.map(|span| viewer.range(span)),
            ..node
        }
    };
    viewer.step.plan.iter().flat_map(|plan| &plan.outputs).map(node).collect()
}

pub fn counts(step: &Step) -> Counts {
    let planned = step.plan.as_ref().map(|plan| plan.counts()).unwrap_or_default();
    let Some(applied) = &step.applied else { return planned };
    let count = |action| applied.operations.iter().filter(|operation| operation.action == action).count();
    Counts {
        add: count(Action::Create),
        change: count(Action::Update),
        destroy: count(Action::Delete),
        ..planned
    }
}

/// A plan's changes, or as much of them as an apply got done, with the values that it ended on.
fn carried_out(step: &Step) -> Vec<Cow<'_, ResourceChange>> {
    let planned = step.plan.as_ref().map_or(&[][..], |plan| &plan.changes);
    let Some(applied) = &step.applied else { return planned.iter().map(Cow::Borrowed).collect() };
    let mut done: BTreeMap<usize, ResourceChange> = BTreeMap::new();
    for Operation { change: index, action, before, after, .. } in &applied.operations {
        let planned = &planned[*index];
        let first_half = || ResourceChange {
            action: *action,
            before: before.clone(),
            after: after.clone(),
            ..planned.clone()
        };
        let second_half = |change: &mut ResourceChange| {
            change.action = planned.action;
            if *action == Action::Delete {
                change.before = before.clone();
            } else {
                change.after = after.clone();
            }
        };
        done.entry(*index).and_modify(second_half).or_insert_with(first_half);
    }
    done.into_values().map(Cow::Owned).collect()
}

fn done(change: &ResourceChange) -> &'static str {
    match change.action {
        Action::NoOp => "was imported",
        Action::Create => "was created",
        Action::Read => "was read",
        Action::Update => "was updated in-place",
        Action::Delete => "was destroyed",
        Action::Forget => "was removed from the state",
        Action::DeleteThenCreate | Action::CreateThenDelete => "was replaced",
    }
}

fn name(change: &ResourceChange) -> String {
    match &change.deposed {
        Some(key) => format!("{} (deposed object {key})", change.address),
        None => change.address.to_string(),
    }
}

fn resource_diff(viewer: Viewer, change: &ResourceChange, heading: Heading, with_tree: bool) -> ResourceDiff {
    let mut reasons = heading.notes;
    reasons.extend(change.waits_for.iter().map(|awaited| format!("waits for {awaited}")));
    if change.action == Action::NoOp {
        reasons.extend(change.previous_address.iter().map(|previous| format!("moved from {previous}")));
    }
    ResourceDiff {
        address: name(change),
        resource_type: change.address.resource.type_name.to_string(),
        action: change_action(change.action),
        headline: heading.headline,
        reason: (!reasons.is_empty()).then(|| reasons.join("; ")),
        range: change.declaration.as_ref().map(|block| viewer.range(block.span.to(block.body.span))),
        attributes: with_tree.then(|| resource_tree(viewer, change)),
    }
}
