//! The dependency graph as a user thinks of it, and where unknowns flow along it.

mod flows;
mod narrow;

use planscope_core::graph::{NodeId, NodeKind};
use planscope_core::{Run, Step};
use planscope_render::change_action;
use planscope_scenario::Span;
use planscope_scenario::report::{ChangeAction, DependencyGraph, GraphNode, GraphQuery, StepKind};
use rustc_hash::FxHashMap;

use crate::Viewer;
use crate::locate::{encloses, node_name};

/// None if the run has no such step. An apply has the graph of its plan.
pub fn dependency_graph(run: &Run, query: &GraphQuery) -> Option<DependencyGraph> {
    let index = query.step.checked_sub(usize::from(run.steps.get(query.step)?.kind == StepKind::Apply))?;
    let step = &run.steps[index];
    let edges = flows::edges(step);
    let mut is_joined = vec![false; step.graph.nodes.len()];
    for edge in &edges {
        (is_joined[edge.from], is_joined[edge.to]) = (true, true);
    }

    let mut planned: FxHashMap<String, (ChangeAction, usize)> = FxHashMap::default();
    for change in step.plan.iter().flat_map(|plan| &plan.changes) {
        let (action, instances) = planned.entry(change.address.without_keys()).or_default();
        *action = std::cmp::max_by_key(*action, change_action(change.action), |action| gravity(*action));
        *instances += 1;
    }
    let applied = run.steps.get(index + 1).filter(|next| next.kind == StepKind::Apply);
    let errors =
        [step].into_iter().chain(applied).flat_map(|step| &step.diagnostics).filter(|it| it.is_error());
    let errors: std::collections::BTreeSet<Span> = errors.filter_map(|error| error.span).collect();

    let node = |id: NodeId| {
        let kind = &step.graph.nodes[id].kind;
        let is_value = matches!(kind, NodeKind::Variable(..) | NodeKind::Local(_) | NodeKind::Output(_));
        let (address, span) = (address(step, id), span(kind));
        let (action, instances) = planned.get(&address).copied().unwrap_or_default();
        let fails = span.is_some_and(|span| {
            errors.range(Span { end: 0, ..span }..).next().is_some_and(|error| encloses(span, *error))
        });
        let range = span.map(|span| Viewer { run, step }.range(span));
        let is_shown = is_value || is_joined[id] || matches!(kind, NodeKind::Resource(_));
        is_shown.then_some(GraphNode { address, is_value, action, instances, fails, range })
    };
    Some(narrow::narrowed((0..step.graph.nodes.len()).map(node).collect(), edges, query))
}

fn address(step: &Step, id: NodeId) -> String {
    match &step.graph.nodes[id].kind {
        NodeKind::Close(_) => format!("{} (as a whole)", node_name(step, id)),
        _ => node_name(step, id),
    }
}

fn span(kind: &NodeKind) -> Option<Span> {
    Some(match kind {
        NodeKind::Variable(_, Some(argument)) => argument.span,
        NodeKind::Variable(variable, None) | NodeKind::Validation(variable, _) => variable.span,
        NodeKind::Local(local) => local.span.to(local.expr.span),
        NodeKind::Output(output) if output.span.file == output.value.span.file => {
            output.span.to(output.value.span)
        }
        NodeKind::Output(output) => output.span,
        NodeKind::Expand(call) | NodeKind::Close(call) => call.span.to(call.body.span),
        NodeKind::Resource(resource) => resource.declaration.span.to(resource.declaration.body.span),
        NodeKind::Check(check) => check.span,
        NodeKind::Provider(_) => return None,
    })
}

fn gravity(action: ChangeAction) -> u8 {
    match action {
        ChangeAction::NoOp => 0,
        ChangeAction::Read | ChangeAction::Forget => 1,
        ChangeAction::Update => 2,
        ChangeAction::Create => 3,
        ChangeAction::Delete => 4,
        ChangeAction::DeleteThenCreate | ChangeAction::CreateThenDelete => 5,
    }
}
