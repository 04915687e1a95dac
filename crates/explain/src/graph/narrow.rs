//! Cutting a graph down to what a query asks for, and to what can be laid out.

use std::collections::BTreeMap;

use planscope_scenario::report::{DependencyGraph, Flow, GraphEdge, GraphNode, GraphQuery};
use rustc_hash::FxHashMap;

/// Up to this many nodes, variables, locals and outputs are shown unless the query says otherwise.
const MOST_NODES_WITH_VALUES: usize = 40;
const MOST_NODES: usize = 800;
const MOST_EDGES: usize = 2400;
/// Around one node, the nearest are kept.
const MOST_NEIGHBOURS: usize = 60;

/// The edges go by the positions in `nodes`, where those that are never shown are missing.
pub fn narrowed(
    nodes: Vec<Option<GraphNode>>,
    mut edges: Vec<GraphEdge>,
    query: &GraphQuery,
) -> DependencyGraph {
    let addresses: Vec<_> = nodes.iter().flatten().map(|node| node.address.clone()).collect();
    let centre = nodes
        .iter()
        .position(|node| node.as_ref().is_some_and(|node| Some(&node.address) == query.around.as_ref()));
    edges.retain(|edge| edge.from != edge.to && (!query.only_unknowns || edge.flow == Flow::Unknown));
    let mut kept = match centre {
        Some(centre) => neighbours(nodes.len(), &edges, centre),
        None => (0..nodes.len()).filter(|id| nodes[*id].is_some()).collect(),
    };
    let with_values = query.with_values.unwrap_or(kept.len() <= MOST_NODES_WITH_VALUES);
    let is_passed =
        |id: usize| !with_values && Some(id) != centre && nodes[id].as_ref().is_none_or(|node| node.is_value);
    let edges = bridged(nodes.len(), &edges, &is_passed);

    let mut degrees = vec![0_usize; nodes.len()];
    for end in edges.iter().flat_map(|edge| [edge.from, edge.to]) {
        degrees[end] += 1;
    }
    kept.retain(|id| !is_passed(*id) && (!query.only_unknowns || degrees[*id] > 0 || Some(*id) == centre));
    let total = kept.len();
    kept.truncate(if centre.is_some() { MOST_NEIGHBOURS } else { MOST_NODES });

    let positions: FxHashMap<usize, usize> = kept.iter().copied().zip(0..).collect();
    let moved = |edge: GraphEdge| {
        Some(GraphEdge { from: *positions.get(&edge.from)?, to: *positions.get(&edge.to)?, ..edge })
    };
    let mut edges: Vec<_> = edges.into_iter().filter_map(moved).collect();
    if let Some(cut) =
        edges.iter().map(|edge| edge.from.max(edge.to)).filter(|_| edges.len() > MOST_EDGES).max()
    {
        // Whole nodes go, so that none is drawn without some of its edges.
        edges.sort_by_key(|edge| edge.from.max(edge.to));
        let end = edges.get(MOST_EDGES).map_or(cut, |edge| edge.from.max(edge.to));
        edges.retain(|edge| edge.from.max(edge.to) < end);
        kept.truncate(end);
    }
    let mut nodes = nodes;
    let shown: Vec<_> = kept.iter().filter_map(|id| nodes[*id].take()).collect();
    DependencyGraph { omitted: total - shown.len(), nodes: shown, edges, with_values, addresses }
}

/// The centre, then all that it needs or that needs it, the nearest first.
fn neighbours(count: usize, edges: &[GraphEdge], centre: usize) -> Vec<usize> {
    let mut next = [vec![vec![]; count], vec![vec![]; count]];
    for edge in edges {
        next[0][edge.to].push(edge.from);
        next[1][edge.from].push(edge.to);
    }
    let mut is_seen = vec![false; count];
    is_seen[centre] = true;
    let (mut queue, mut at) = (vec![(centre, 0), (centre, 1)], 0);
    while let Some(&(id, way)) = queue.get(at) {
        at += 1;
        let unseen = next[way][id].iter().filter(|id| !std::mem::replace(&mut is_seen[**id], true));
        queue.extend(unseen.map(|id| (*id, way)));
    }
    queue.into_iter().skip(1).map(|(id, _)| id).collect()
}

/// One edge for each pair of nodes, also where the way leads through nodes that are passed over.
/// An unknown flows along it only if one flows all the way.
fn bridged(count: usize, edges: &[GraphEdge], is_passed: &dyn Fn(usize) -> bool) -> Vec<GraphEdge> {
    let mut outgoing = vec![vec![]; count];
    for edge in edges {
        outgoing[edge.from].push(edge);
    }
    let mut all = vec![];
    for from in (0..count).filter(|id| !is_passed(*id)) {
        let mut best: BTreeMap<usize, (Flow, &Option<String>)> = BTreeMap::new();
        let mut ways: Vec<_> =
            outgoing[from].iter().map(|edge| (edge.to, edge.flow, &edge.reference)).collect();
        while let Some((to, flow, reference)) = ways.pop() {
            if best.get(&to).is_none_or(|(known, _)| flow > *known) {
                best.insert(to, (flow, reference));
                let onward = outgoing[to].iter().filter(|_| is_passed(to));
                ways.extend(onward.map(|edge| (edge.to, flow.min(edge.flow), reference)));
            }
        }
        let ends = best.into_iter().filter(|(to, _)| *to != from && !is_passed(*to));
        all.extend(ends.map(|(to, (flow, reference))| GraphEdge {
            from,
            to,
            flow,
            reference: reference.clone().filter(|_| flow == Flow::Unknown),
        }));
    }
    all
}
