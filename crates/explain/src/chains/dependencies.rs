//! Paths through the dependency graph: cycles, and how one block comes to wait for another.

use std::collections::VecDeque;

use planscope_core::graph::{Graph, NodeId, NodeKind, dependency_order};
use planscope_scenario::report::Source;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Viewer;
use crate::locate::{Spot, node_name};

/// Each costs a search of the graph.
const MAX_CYCLES: usize = 10;
const MAX_LOCATED_LINKS: usize = 100;

pub struct Cycle {
    /// The shortest loop through a group of nodes that all wait for one another.
    pub members: Vec<String>,
    /// How many nodes Terraform lists.
    pub group_size: usize,
    pub links: Vec<Source>,
    /// The types of the nested blocks that hold a reference of the loop.
    pub blocks: Vec<String>,
}

pub fn cycles(viewer: Viewer) -> Vec<Cycle> {
    let graph = &*viewer.step.graph;
    if graph.diagnostics.is_empty() {
        return vec![];
    }
    let groups = dependency_order(graph.nodes.len(), |id| &graph.nodes[id].needs);
    let cycle = |mut group: Vec<NodeId>| {
        group.sort_by_key(|id| (graph.resource(*id).is_none(), *id));
        let loops = group.iter().take(MAX_CYCLES).filter_map(|id| dependency_path(graph, *id, *id));
        let path = loops.min_by_key(Vec::len)?;
        let block = |pair: &[NodeId]| {
            let (traversal, _) = graph.nodes[pair[0]].references.iter().find(|(_, to)| *to == pair[1])?;
            let names = Spot::find(viewer.step, traversal.span)?.held.names;
            (names.len() > 1).then(|| names[0].to_string())
        };
        let mut seen = FxHashSet::default();
        let members = path.iter().map(|id| node_name(viewer.step, *id));
        Some(Cycle {
            members: members.filter(|name| seen.insert(name.clone())).collect(),
            group_size: group.len(),
            links: path.windows(2).filter_map(|pair| edge(viewer, pair[0], pair[1])).collect(),
            blocks: path.windows(2).take(MAX_LOCATED_LINKS).filter_map(block).collect(),
        })
    };
    groups.into_iter().filter(|group| group.len() > 1).take(MAX_CYCLES).filter_map(cycle).collect()
}

/// The shortest way, of at least one edge, from a node to one that it needs. Both ends are included.
pub fn dependency_path(graph: &Graph, from: NodeId, to: NodeId) -> Option<Vec<NodeId>> {
    let (mut reached_from, mut queue) = (FxHashMap::default(), VecDeque::from([from]));
    while !reached_from.contains_key(&to) {
        let id = queue.pop_front()?;
        for need in &graph.nodes[id].needs {
            reached_from.entry(*need).or_insert_with(|| {
                queue.push_back(*need);
                id
            });
        }
    }
    let mut path = vec![to];
    while path.len() == 1 || path.last() != Some(&from) {
        path.push(*reached_from.get(path.last()?)?);
    }
    path.reverse();
    Some(path)
}

/// Why one node needs the next. None between the two nodes of one variable or call.
pub fn edge(viewer: Viewer, from: NodeId, to: NodeId) -> Option<Source> {
    let (step, node) = (viewer.step, &viewer.step.graph.nodes[from]);
    let (name, target) = (node_name(step, from), node_name(step, to));
    let (depends_on, span) = match &node.kind {
        NodeKind::Resource(resource) => {
            (&resource.declaration.depends_on[..], Some(resource.declaration.span))
        }
        NodeKind::Expand(call) | NodeKind::Close(call) => (&call.depends_on[..], Some(call.span)),
        NodeKind::Output(output) => (&output.depends_on[..], Some(output.span)),
        _ => (&[][..], None),
    };
    let named = node.depends_on.iter().position(|id| *id == to).and_then(|index| depends_on.get(index));
    let referred = node.references.iter().find(|(_, id)| *id == to).map(|(traversal, _)| traversal);
    let (sentence, span) = match (referred, named, &step.graph.nodes[to].kind) {
        (Some(traversal), ..) => {
            let written = step.config.sources.snippet(traversal.span);
            (format!("`{name}` uses `{written}`."), Some(traversal.span))
        }
        (_, Some(traversal), _) => {
            (format!("`{name}` names `{target}` in `depends_on`."), Some(traversal.span))
        }
        _ if name == target => return None,
        (.., NodeKind::Provider(_)) => (format!("`{name}` needs its provider to be configured."), span),
        (.., NodeKind::Expand(call)) if !matches!(node.kind, NodeKind::Close(_)) => (
            format!("`{name}` is inside `{target}`, so it waits for all that the call waits for."),
            Some(call.span),
        ),
        _ => (format!("`{name}` as a whole waits for all that is in it, `{target}` too."), span),
    };
    Some(viewer.source(sentence, span))
}
