//! The dependency graph of a configuration: one node for each declaration, whatever its instances.

mod build;
mod operations;
mod order;
mod targets;

use std::rc::Rc;

use ecow::EcoString;
use planscope_provider::Provider;
use planscope_provider::schema::ResourceSchema;
use planscope_syntax::{Diagnostic, Expr, Traversal};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::{Check, Config, Import, Local, ModuleCall, ModuleId, Output, Resource, Variable};
use crate::form::Form;
use crate::{ProviderAddress, ResourceName};

pub use order::dependency_order;

pub type NodeId = usize;

pub struct Graph {
    pub config: Rc<Config>,
    pub nodes: Vec<Node>,
    /// Each node after all that it needs.
    pub order: Vec<NodeId>,
    /// Cycles and providers that can't be found. With any, nothing is evaluated.
    pub diagnostics: Vec<Diagnostic>,
    index: FxHashMap<(ModuleId, Item), NodeId>,
}

pub struct Node {
    pub module: ModuleId,
    pub kind: NodeKind,
    pub needs: Vec<NodeId>,
    /// The references in its expressions, each with the node that it leads to.
    pub references: Vec<(Traversal, NodeId)>,
    /// What its own `depends_on` names.
    pub depends_on: Vec<NodeId>,
}

pub enum NodeKind {
    /// With the caller's argument, if there is one.
    Variable(Rc<Variable>, Option<Expr>),
    Validation(Rc<Variable>, Option<Expr>),
    Local(Rc<Local>),
    Output(Rc<Output>),
    /// Makes the instances of a called module.
    Expand(Rc<ModuleCall>),
    /// Comes after everything inside the called module.
    Close(Rc<ModuleCall>),
    Provider(ProviderNode),
    Resource(ResourceNode),
    Check(Rc<Check>),
}

pub struct ProviderNode {
    pub address: ProviderAddress,
    pub provider: Provider,
    /// `None` if the provider has no schema.
    pub form: Option<Form>,
    /// Whether a block with something in it configures the provider.
    pub is_written: bool,
}

pub struct ResourceNode {
    pub declaration: Rc<Resource>,
    pub provider: NodeId,
    /// `None` if the provider has no such type.
    pub typed: Option<(Rc<ResourceSchema>, Form)>,
    /// The schema was made up from the block, for want of the provider's.
    pub is_schemaless: bool,
    pub provisioners: Vec<Form>,
    /// Each with the module that declares it.
    pub imports: Vec<(ModuleId, Rc<Import>)>,
    /// Its own setting, or that of anything that depends on it.
    pub create_before_destroy: bool,
}

/// A node's name inside its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Variable(EcoString),
    Validation(EcoString),
    Local(EcoString),
    Output(EcoString),
    Expand(EcoString),
    Close(EcoString),
    Provider(ProviderAddress),
    Resource(ResourceName),
    Check(EcoString),
}

impl Graph {
    pub fn find(&self, module: ModuleId, item: Item) -> Option<NodeId> {
        self.index.get(&(module, item)).copied()
    }

    pub fn resource(&self, id: NodeId) -> Option<&ResourceNode> {
        match &self.nodes[id].kind {
            NodeKind::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    pub fn provider(&self, id: NodeId) -> Option<&ProviderNode> {
        match &self.nodes[id].kind {
            NodeKind::Provider(provider) => Some(provider),
            _ => None,
        }
    }

    /// The node's name as a cycle error gives it. For a resource, that is its address.
    pub fn name(&self, id: NodeId) -> String {
        let local = match &self.nodes[id].kind {
            NodeKind::Variable(variable, _) => format!("var.{} (expand)", variable.name),
            NodeKind::Validation(variable, _) => format!("var.{} (validation)", variable.name),
            NodeKind::Local(local) => format!("local.{} (expand)", local.name),
            NodeKind::Output(output) => format!("output.{} (expand)", output.name),
            NodeKind::Expand(call) => format!("module.{} (expand)", call.name),
            NodeKind::Close(call) => format!("module.{} (close)", call.name),
            NodeKind::Provider(provider) => return provider.address.to_string(),
            NodeKind::Resource(resource) => resource.declaration.name.to_string(),
            NodeKind::Check(check) => format!("check.{} (expand)", check.name),
        };
        self.config.modules[self.nodes[id].module].address.qualify(local)
    }

    /// The given nodes and all that they need, in no order. It does not look behind those that
    /// `stops_at` accepts.
    pub fn closure(
        &self,
        from: impl IntoIterator<Item = NodeId>,
        stops_at: impl Fn(NodeId) -> bool,
    ) -> Vec<NodeId> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<_> = from.into_iter().filter(|id| seen.insert(*id)).collect();
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            next += 1;
            if !stops_at(id) {
                found.extend(self.nodes[id].needs.iter().filter(|id| seen.insert(**id)));
            }
        }
        found
    }

    /// The resources that a node needs, leaving out those that it needs only through them.
    pub fn nearest_resources(&self, id: NodeId) -> Vec<NodeId> {
        let is_resource = |id| self.resource(id).is_some();
        let mut found = self.closure(self.nodes[id].needs.iter().copied(), is_resource);
        found.retain(|id| is_resource(*id));
        found
    }
}
