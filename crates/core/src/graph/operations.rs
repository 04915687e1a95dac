//! The order among the operations of an apply, which can have a cycle where the configuration has none.
//!
//! An object is destroyed after those that depended on it. It is also destroyed before anything that it
//! depended on, or that depends on it, is written; or after all those, if it has `create_before_destroy`.

use std::collections::{BTreeMap, BTreeSet};

use planscope_syntax::Diagnostic;

use super::{Graph, Item, NodeId, NodeKind, dependency_order};
use crate::config::ROOT;
use crate::{Action, Object, ObjectKey, Plan, ResourceChange};

/// Between operations, and between the blocks that lead from one to another.
const MAX_LINKS: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Creates, updates or reads.
    Write,
    DestroyFirst,
    DestroyLast,
}

struct Operation<'a> {
    change: &'a ResourceChange,
    role: Role,
    node: Option<NodeId>,
    /// The current object of the instance.
    object: Option<&'a Object>,
}

impl Graph {
    /// An error for each cycle, or `None` if the operations have too many links to look.
    pub fn operation_cycles(&self, plan: &Plan, is_refreshed: bool) -> Option<Vec<Diagnostic>> {
        let is_removal = |change: &&ResourceChange| {
            matches!(change.action, Action::Delete | Action::Forget) || change.action.is_replace()
        };
        if plan.is_destroy || plan.changes.iter().filter(is_removal).nth(1).is_none() {
            return Some(vec![]);
        }
        let operations = self.operations(plan);
        let has = |role| operations.iter().any(|operation| operation.role == role);
        let is_mixed = has(Role::DestroyFirst) && has(Role::DestroyLast);
        if !is_mixed && !operations.iter().any(|operation| self.gains_dependency(operation)) {
            return Some(vec![]);
        }

        // The operations, then the nodes, then for each node a vertex that also waits for its writes.
        let (first_node, first_whole) = (operations.len(), operations.len() + self.nodes.len());
        let mut needs = self.links(plan, &operations, is_refreshed)?;
        needs
            .extend(self.nodes.iter().map(|node| node.needs.iter().map(|need| first_whole + need).collect()));
        needs.extend((first_node..first_whole).map(|node| vec![node]));
        for (index, operation) in operations.iter().enumerate() {
            if let (Role::Write, Some(node)) = (operation.role, operation.node) {
                needs[index].push(first_node + node);
                needs[first_whole + node].push(index);
            }
        }
        let name = |vertex: usize| match vertex.checked_sub(first_node) {
            None => operations[vertex].name(plan),
            Some(node) if self.resource(node).is_some() => self.name(node) + " (expand)",
            Some(node) => self.name(node),
        };
        let cycles = dependency_order(needs.len(), |vertex| &needs[vertex])
            .into_iter()
            .filter(|group| group.len() > 1);
        let error = |group: Vec<usize>| {
            let mut names: Vec<_> =
                group.iter().copied().filter(|vertex| *vertex < first_whole).map(name).collect();
            names.sort();
            Diagnostic::error(format!("Cycle: {}", names.join(", ")), explain(&operations, &group))
        };
        Some(cycles.map(error).collect())
    }

    fn operations<'a>(&self, plan: &'a Plan) -> Vec<Operation<'a>> {
        let mut operations = vec![];
        for change in &plan.changes {
            let address = &change.address;
            let object = plan.prior_state.objects.get(&ObjectKey::current(address.clone()));
            let module = self.config.module_at(ROOT, &address.module);
            let node = module.and_then(|module| self.find(module, Item::Resource(address.resource.clone())));
            // An object that is only destroyed keeps the setting that it was stored with.
            let is_last =
                change.deposed.is_some() || object.is_some_and(|object| object.create_before_destroy);
            let roles: &[Role] = match change.action {
                Action::NoOp => &[],
                Action::Create | Action::Read | Action::Update => &[Role::Write],
                Action::DeleteThenCreate => &[Role::Write, Role::DestroyFirst],
                Action::CreateThenDelete => &[Role::Write, Role::DestroyLast],
                Action::Delete if is_last => &[Role::DestroyLast],
                Action::Delete | Action::Forget => &[Role::DestroyFirst],
            };
            operations.extend(roles.iter().map(|&role| Operation { change, role, node, object }));
        }
        operations
    }

    /// Without this, objects that are all destroyed in the same way have an order: the one they were made in.
    fn gains_dependency(&self, operation: &Operation) -> bool {
        let (Some(node), Some(object), true) =
            (operation.node, operation.object, operation.role != Role::Write)
        else {
            return false;
        };
        operation.change.action.is_replace()
            && self
                .nearest_resources(node)
                .into_iter()
                .any(|id| !object.dependencies.contains(&self.name(id)))
    }

    /// For each operation, the others that it waits for because one of the two destroys something.
    fn links(&self, plan: &Plan, operations: &[Operation], is_refreshed: bool) -> Option<Vec<Vec<usize>>> {
        let mut by_block = BTreeMap::<String, Vec<usize>>::new();
        for (index, operation) in operations.iter().enumerate() {
            by_block.entry(operation.change.address.without_keys()).or_default().push(index);
        }
        // A move does not rename an object in the dependencies of others.
        let mut stored = BTreeMap::new();
        for change in &plan.changes {
            if let Some(object) = plan.prior_state.objects.get(&change.key()) {
                let address = change.previous_address.as_ref().unwrap_or(&change.address);
                stored.insert(address.without_keys(), object);
            }
        }
        let (mut needs, mut links_left) = (vec![vec![]; operations.len()], MAX_LINKS);
        let mut last_write: Option<usize> = None;
        for (index, operation) in operations.iter().enumerate() {
            let address = &operation.change.address;
            let mut blocks = stored_dependencies(operation.object, &stored);
            // A refresh adds what the configuration depends on now.
            let is_configured =
                !operation.change.after.is_null() && (is_refreshed || operation.object.is_none());
            let configured = self.closure(operation.node.filter(|_| is_configured), |_| false);
            links_left = links_left.checked_sub(configured.len() + blocks.len())?;
            for id in configured {
                match &self.nodes[id].kind {
                    NodeKind::Resource(_) => drop(blocks.insert(self.name(id))),
                    // To a refresh, a whole module includes the blocks that are gone from it.
                    NodeKind::Close(_) if operation.object.is_some() => {
                        let inside = self.name(id).replace(" (close)", ".");
                        let later = by_block.range(inside.clone()..).map(|(block, _)| block);
                        blocks.extend(later.take_while(|block| block.starts_with(&inside)).cloned());
                    }
                    _ => {}
                }
            }
            blocks.remove(&address.without_keys());

            let own_write = last_write.filter(|write| operations[*write].change.address == *address);
            for &other in blocks.iter().filter_map(|block| by_block.get(block)).flatten().chain(&own_write) {
                links_left = links_left.checked_sub(1)?;
                let module = &operations[other].change.address.module;
                if *module != address.module && module.calls().eq(address.module.calls()) {
                    continue;
                }
                match (operation.role, operations[other].role) {
                    (Role::Write, Role::Write) => {}
                    (Role::Write, Role::DestroyFirst) | (Role::DestroyLast, Role::Write) => {
                        needs[index].push(other);
                    }
                    _ => needs[other].push(index),
                }
            }
            if operation.role == Role::Write {
                last_write = Some(index);
            }
        }
        Some(needs)
    }
}

impl Operation<'_> {
    fn name(&self, plan: &Plan) -> String {
        let ResourceChange { address, deposed, action, .. } = self.change;
        let pending = (*action == Action::CreateThenDelete).then(|| plan.prior_state.deposed_key(address));
        match (self.role, deposed.clone().or(pending)) {
            (Role::Write, _) => address.to_string(),
            (_, None) if *action == Action::Forget => format!("{address} (forget)"),
            (_, None) => format!("{address} (destroy)"),
            (_, Some(key)) => format!("{address} (destroy deposed {key})"),
        }
    }
}

/// The blocks that an object depended on, directly or not.
fn stored_dependencies(object: Option<&Object>, stored: &BTreeMap<String, &Object>) -> BTreeSet<String> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(object));
    while let Some(object) = pending.pop() {
        let new = object.dependencies.iter().filter(|block| found.insert((*block).clone()));
        pending.extend(new.filter_map(|block| stored.get(block)));
    }
    found
}

fn explain(operations: &[Operation], cycle: &[usize]) -> String {
    let example = |role| {
        cycle
            .iter()
            .filter_map(|vertex| operations.get(*vertex))
            .find(|member| member.role == role)
            .map(|member| &member.change.address)
    };
    let cause = match (example(Role::DestroyFirst), example(Role::DestroyLast)) {
        (Some(first), Some(last)) => format!(
            "{last} is destroyed last, because of `create_before_destroy`, and {first} is destroyed first. An \
             object that is only destroyed keeps the setting that the state has for it."
        ),
        _ => "The state has these objects depend on one another one way round, and the configuration the other way.".into(),
    };
    format!("The changes of this plan have no possible order. {cause} Make the change in two applies.")
}
