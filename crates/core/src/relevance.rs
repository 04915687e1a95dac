//! Which drift Terraform thinks worth printing: that in attributes which feed a planned change.

use planscope_syntax::StepKind;
use planscope_value::{Path, Step};

use crate::config::ROOT;
use crate::graph::{Graph, Item, NodeId};
use crate::reference::Reference;
use crate::{Action, InstanceAddress, InstanceKey, Plan};

pub fn drifted_and_used(graph: &Graph, plan: &Plan) -> Vec<(InstanceAddress, Path)> {
    if plan.drift.is_empty() {
        return vec![];
    }
    let node_of = |address: &InstanceAddress| -> Option<NodeId> {
        graph.find(graph.config.module_at(ROOT, &address.module)?, Item::Resource(address.resource.clone()))
    };
    let resources = plan.changes.iter().filter(|change| change.action != Action::NoOp);
    let outputs = plan.outputs.iter().filter(|output| output.action != Action::NoOp);
    let mut readers: Vec<_> = resources.filter_map(|change| node_of(&change.address)).collect();
    readers.extend(outputs.filter_map(|output| graph.find(ROOT, Item::Output(output.name.clone()))));

    let mut used = vec![];
    let drifted: Vec<_> = plan.drift.iter().map(|drift| (node_of(&drift.address), &drift.address)).collect();
    for (traversal, target) in
        graph.closure(readers, |_| false).into_iter().flat_map(|id| &graph.nodes[id].references)
    {
        let Ok(reference) = Reference::parse(traversal) else { continue };
        let (keys, inside) = traversal.steps.split_at(reference.first_inner_step(traversal));
        let key = match keys.last().map(|step| &step.kind) {
            Some(StepKind::Index(key)) => InstanceKey::from_value(key),
            _ => None,
        };
        for (_, address) in drifted.iter().filter(|(node, _)| *node == Some(*target)) {
            if key.as_ref().is_none_or(|key| *key == address.key) {
                used.push(((*address).clone(), path_of(inside)));
            }
        }
    }
    used
}

/// The place that constant steps lead to.
pub fn path_of(steps: &[planscope_syntax::Step]) -> Path {
    let step = |step: &planscope_syntax::Step| match &step.kind {
        StepKind::Attribute(name) => Some(Step::Attribute(name.clone())),
        StepKind::Index(key) => match InstanceKey::from_value(key)? {
            InstanceKey::Index(index) => Some(Step::Index(index)),
            InstanceKey::Name(name) => Some(Step::Key(name)),
            InstanceKey::None => None,
        },
    };
    Path(steps.iter().map_while(step).collect())
}
