//! The edges of a step's graph, each with what flows along it.

use planscope_core::graph::{Graph, Item, NodeId, NodeKind};
use planscope_core::{Site, Step};
use planscope_scenario::report::{Flow, GraphEdge};
use planscope_syntax::{Expr, ExprKind, Span};

use crate::locate::{around, encloses, expressions, repetition};

/// How many instances of a module, and of a block in each, a reference is evaluated in.
const SAMPLED_INSTANCES: usize = 8;

/// Between the ids of the graph's nodes. One pair may have several.
pub fn edges(step: &Step) -> Vec<GraphEdge> {
    let graph = &*step.graph;
    let mut edges = vec![];
    for (to, node) in graph.nodes.iter().enumerate() {
        if matches!(node.kind, NodeKind::Validation(..)) {
            continue;
        }
        let order = |from: NodeId| GraphEdge {
            from: variable_for(graph, from),
            to,
            flow: Flow::Order,
            reference: None,
        };
        let (sites, written) = scope(step, to);
        for (traversal, from) in &node.references {
            let unknown = written.iter().find(|expr| encloses(expr.span, traversal.span));
            let unknown = unknown.and_then(|expr| unknown_reference(&sites, expr, traversal.span));
            edges.push(GraphEdge {
                flow: if unknown.is_some() { Flow::Unknown } else { Flow::Known },
                reference: unknown.and_then(|span| source(step, span)),
                ..order(*from)
            });
        }
        edges.extend(node.depends_on.iter().copied().map(order));
        // A provider or module call matters only where it waits for something itself.
        let waits = |id: &NodeId| {
            let needed = &graph.nodes[*id];
            matches!(needed.kind, NodeKind::Provider(_) | NodeKind::Expand(_))
                && !(needed.references.is_empty() && needed.depends_on.is_empty())
        };
        if matches!(node.kind, NodeKind::Resource(_) | NodeKind::Expand(_)) {
            edges.extend(node.needs.iter().copied().filter(waits).map(order));
        }
    }
    close_modules(graph, &mut edges);
    edges
}

/// Something that needs a module as a whole needs the resources and outputs in it.
fn close_modules(graph: &Graph, edges: &mut Vec<GraphEdge>) {
    let is_close = |id: &NodeId| matches!(graph.nodes[*id].kind, NodeKind::Close(_));
    let needed = edges.iter().map(|edge| edge.from).filter(is_close);
    let mut closes = graph.closure(needed.collect::<Vec<_>>(), |id| !is_close(&id));
    closes.retain(is_close);
    for to in closes {
        let is_part = |id: &NodeId| {
            is_close(id) || matches!(graph.nodes[*id].kind, NodeKind::Resource(_) | NodeKind::Output(_))
        };
        let parts = graph.nodes[to].needs.iter().copied().filter(is_part);
        edges.extend(parts.map(|from| GraphEdge { from, to, flow: Flow::Order, reference: None }));
    }
}

/// A reference to a variable that has conditions leads to those first.
fn variable_for(graph: &Graph, id: NodeId) -> NodeId {
    let NodeKind::Validation(variable, _) = &graph.nodes[id].kind else { return id };
    graph.find(graph.nodes[id].module, Item::Variable(variable.name.clone())).unwrap_or(id)
}

/// Where a node's expressions are evaluated, and those expressions.
fn scope(step: &Step, id: NodeId) -> (Vec<Site<'_>>, Vec<Expr>) {
    let node = &step.graph.nodes[id];
    if node.references.is_empty() {
        return (vec![], vec![]);
    }
    let sites = step.sites(node.module).into_iter().take(SAMPLED_INSTANCES);
    if let NodeKind::Variable(_, argument) = &node.kind {
        return (sites.filter_map(|site| site.caller()).collect(), argument.iter().cloned().collect());
    }
    let mut instances = vec![];
    for site in sites {
        match (repetition(&node.kind), site.keys_of(id)) {
            (Some(repetition), keys @ [_, ..]) => {
                instances
                    .extend(keys.iter().take(SAMPLED_INSTANCES).map(|key| site.instance(repetition, key)));
            }
            _ => instances.push(site),
        }
    }
    (instances, expressions(&node.kind).into_iter().map(|held| held.expr).collect())
}

/// The span of the reference at `span`, with the indexes and attributes after it, if its value holds an
/// unknown. `web[count.index].name` is known though `web` is not.
fn unknown_reference(sites: &[Site], expr: &Expr, span: Span) -> Option<Span> {
    let nesting = around(expr, span);
    let is_access =
        |expr: &&Expr| expr.span.start == span.start && matches!(*expr.kind, ExprKind::Access { .. });
    let reference = nesting.iter().find(is_access).or(nesting.last())?;
    // A key that a loop binds has no value here, and the whole expression decides instead.
    let value = |site: &Site| site.value(reference).or_else(|| site.value(expr));
    sites.iter().filter_map(value).any(|value| !value.is_wholly_known()).then_some(reference.span)
}

fn source(step: &Step, span: Span) -> Option<String> {
    let text = step.config.sources.text(span.file).get(span.start as usize..span.end as usize)?;
    Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
}
