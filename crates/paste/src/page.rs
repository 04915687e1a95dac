//! Cuts an explanation down to what a page can take in without a pause. It asks for other trees one by one.

use planscope_scenario::report::{ChangeAction, ChangeNode, Explanation};

use crate::plan::listing::drop_tree;

const MAX_RESOURCES: usize = 20_000;
/// In all the trees of one answer.
const MAX_NODES: usize = 10_000;

pub fn fit(explanation: &mut Explanation) {
    let mut nodes_left = MAX_NODES;
    for plan in &mut explanation.plans {
        for list in [&mut plan.step.changes, &mut plan.step.drift] {
            if list.len() > MAX_RESOURCES {
                plan.notes.push(format!(
                    "Only the first {MAX_RESOURCES} of {} resources are listed here. The copy as Markdown has all.",
                    list.len()
                ));
                list.truncate(MAX_RESOURCES);
            }
            for diff in list {
                match nodes_left.checked_sub(size(diff.attributes.as_deref().unwrap_or_default())) {
                    Some(left) => nodes_left = left,
                    None => drop_tree(diff),
                }
            }
        }
        fit_tree(&mut plan.step.outputs);
    }
}

pub fn fit_tree(nodes: &mut Vec<ChangeNode>) {
    cut_down(nodes, MAX_NODES);
}

fn size(nodes: &[ChangeNode]) -> usize {
    let own = |node: &ChangeNode| node.reading.as_ref().map_or(0, |reading| size(&reading.elements));
    nodes.iter().map(|node| 1 + size(&node.children) + own(node)).sum()
}

/// What stays, or is noise, goes first. A last row counts what is left out.
fn cut_down(nodes: &mut Vec<ChangeNode>, room: usize) {
    /// A branch gets no less, so that it still says something.
    const LEAST_SHARE: usize = 20;
    if size(nodes) <= room {
        return;
    }
    let most = (room / LEAST_SHARE).max(LEAST_SHARE);
    if nodes.len() > most {
        nodes.sort_by_key(|node| (node.action == ChangeAction::NoOp, node.is_noise));
        let last = ChangeNode {
            name: format!("and {} more, too many to show", nodes.len() - most),
            action: nodes[most].action,
            ..ChangeNode::default()
        };
        nodes.splice(most.., [last]);
    }
    let share = room / nodes.iter().filter(|node| !node.children.is_empty()).count().max(1);
    for node in nodes {
        let reading = node.reading.as_mut().map(|reading| &mut reading.elements);
        for list in reading.into_iter().chain([&mut node.children]) {
            cut_down(list, share);
        }
    }
}
