//! The dependency graph of one step, with a node for each declaration.

use serde::{Deserialize, Serialize};

use super::ChangeAction;
use crate::Range;

/// Which part of a step's graph to give.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GraphQuery {
    /// An index into the report's steps.
    pub step: usize,
    /// Only this declaration, what it needs and what needs it.
    pub around: Option<String>,
    /// Whether variables, locals and outputs get nodes. If not said, they do while the graph is small.
    pub with_values: Option<bool>,
    /// Only the edges along which an unknown flows.
    pub only_unknowns: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DependencyGraph {
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
    pub with_values: bool,
    /// How many further nodes the query takes in.
    pub omitted: usize,
    /// Of every declaration, whatever the query.
    pub addresses: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GraphNode {
    /// Without keys, such as `module.app.aws_instance.web`.
    pub address: String,
    /// A variable, local or output.
    pub is_value: bool,
    /// The most drastic one among its instances.
    pub action: ChangeAction,
    /// How many instances the plan has of a resource.
    pub instances: usize,
    /// This step, or the apply of this plan, has an error in it.
    pub fails: bool,
    pub range: Option<Range>,
}

/// `to` needs `from`, so values flow from `from` to `to`. Both are indexes into the nodes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphEdge {
    pub from: usize,
    pub to: usize,
    pub flow: Flow,
    /// For an unknown, the reference that carries it, as it is written.
    pub reference: Option<String>,
}

/// From the least to the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flow {
    /// No value: one only waits for the other, as with `depends_on`.
    Order,
    Known,
    Unknown,
}
