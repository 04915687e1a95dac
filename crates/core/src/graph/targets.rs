//! Which nodes `-target` leaves in.

use super::{Graph, NodeId, NodeKind};
use crate::config::ROOT;
use crate::{AddressPattern, InstanceAddress, InstanceKey};

impl Graph {
    /// Whether a target names this resource or some of its instances.
    pub fn is_target(&self, id: NodeId, targets: &[AddressPattern]) -> bool {
        let Some(resource) = self.resource(id) else { return false };
        let module = self.config.modules[self.nodes[id].module].address.clone();
        let address =
            InstanceAddress { module, resource: resource.declaration.name.clone(), key: InstanceKey::None };
        targets.iter().any(|target| target.without_keys().contains(&address))
    }

    /// For each node, whether it runs: the targets, what they need, and the outputs made of nothing else.
    pub fn selected_by(&self, targets: &[AddressPattern]) -> Vec<bool> {
        let mut selected = vec![targets.is_empty(); self.nodes.len()];
        if targets.is_empty() {
            return selected;
        }
        let all = 0..self.nodes.len();
        let named = all.clone().filter(|id| self.is_target(*id, targets));
        self.closure(named, |_| false).into_iter().for_each(|id| selected[id] = true);
        let follows = |id: &NodeId| match self.nodes[*id].kind {
            NodeKind::Output(_) if self.nodes[*id].module == ROOT => {
                let resources = self.nearest_resources(*id);
                !resources.is_empty() && resources.iter().all(|resource| selected[*resource])
            }
            _ => false,
        };
        let outputs: Vec<_> = all.filter(follows).collect();
        self.closure(outputs, |_| false).into_iter().for_each(|id| selected[id] = true);
        selected
    }
}
