use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use planscope_syntax::Diagnostic;

use super::{Graph, NodeId, NodeKind};

impl Graph {
    /// Orders the nodes, and reports each cycle.
    pub(super) fn sort(&mut self) {
        for group in dependency_order(self.nodes.len(), |id| &self.nodes[id].needs) {
            if group.len() > 1 {
                self.diagnostics.push(self.cycle_error(&group));
            }
            self.order.extend(group);
        }
    }

    fn cycle_error(&self, group: &[NodeId]) -> Diagnostic {
        // Terraform starts the list anywhere.
        let mut names: Vec<_> = group.iter().map(|id| self.name(*id)).collect();
        names.sort();
        let links =
            group.iter().filter(|id| !matches!(self.nodes[**id].kind, NodeKind::Close(_))).filter_map(|id| {
                let (traversal, _) =
                    self.nodes[*id].references.iter().find(|(_, to)| to != id && group.contains(to))?;
                let sources = &self.config.sources;
                let name = self.name(*id).replace(" (expand)", "");
                Some(format!(
                    "\n  - {name} uses {} ({})",
                    sources.snippet(traversal.span),
                    sources.place(traversal.span)
                ))
            });
        let detail = format!(
            "These wait for one another, so none can go first.{}",
            links.take(20).collect::<String>()
        );
        Diagnostic::error(format!("Cycle: {}", names.join(", ")), detail)
    }
}

/// Groups of items, each after all that it needs. A group of several is a cycle.
pub fn dependency_order<'a>(count: usize, needs: impl Fn(usize) -> &'a Vec<usize>) -> Vec<Vec<usize>> {
    // The result starts from the last node added, so add them backwards to keep the order of declaration.
    let index = |item: usize| NodeIndex::new(count - 1 - item);
    let mut graph = DiGraph::<(), ()>::with_capacity(count, count);
    for _ in 0..count {
        graph.add_node(());
    }
    graph.extend_with_edges(
        (0..count).flat_map(|item| needs(item).iter().map(move |need| (index(item), index(*need)))),
    );
    let item = |node: &NodeIndex| count - 1 - node.index();
    kosaraju_scc(&graph).iter().map(|group| group.iter().map(item).collect()).collect()
}
