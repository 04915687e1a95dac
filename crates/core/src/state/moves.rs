//! Re-addressing the objects in a state, as `moved` blocks and changes of `count` ask.

use std::collections::BTreeMap;

use planscope_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::{ObjectKey, State, of_resource};
use crate::config::{Config, ModuleId, Repetition};
use crate::graph::dependency_order;
use crate::{AddressPattern, InstanceAddress, InstanceKey, Mode, ModuleAddress};

/// A `moved` block. Its addresses are relative to each instance of its module.
pub struct MoveStatement<'a> {
    pub module: ModuleId,
    pub span: Span,
    pub from: &'a AddressPattern,
    pub to: &'a AddressPattern,
    base: &'a ModuleAddress,
}

/// The `moved` blocks of all modules, each after those that lead to it.
pub fn move_statements<'a>(config: &'a Config, diagnostics: &mut Vec<Diagnostic>) -> Vec<MoveStatement<'a>> {
    let declared = config.modules.iter().enumerate().flat_map(|(module, place)| {
        let base = &place.address;
        place.module.moved.iter().map(move |moved| MoveStatement {
            module,
            span: moved.span,
            from: &moved.from,
            to: &moved.to,
            base,
        })
    });
    let statements: Vec<_> = declared.collect();
    let mut arriving: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, statement) in statements.iter().enumerate() {
        arriving.entry(statement.place_of(statement.to)).or_default().push(index);
    }
    let earlier = |(index, statement): (usize, &MoveStatement)| {
        let candidates = arriving.get(&statement.place_of(statement.from)).into_iter().flatten().copied();
        candidates.filter(|other| *other != index && statements[*other].leads_to(statement)).collect()
    };
    let needs: Vec<Vec<usize>> = statements.iter().enumerate().map(earlier).collect();
    let order = dependency_order(statements.len(), |index| &needs[index]);
    for cycle in order.iter().filter(|group| group.len() > 1) {
        let places: Vec<_> =
            cycle.iter().map(|index| config.sources.place(statements[*index].span)).collect();
        let detail = format!("The moves at {} lead back to where they start.", places.join(", "));
        diagnostics.push(Diagnostic::error("Cyclic dependency in move statements", detail));
    }
    let mut statements: Vec<_> = statements.into_iter().map(Some).collect();
    order.into_iter().flatten().filter_map(|index| statements[index].take()).collect()
}

/// Returns the earlier address of each instance that moved.
pub fn apply_moves(
    config: &Config,
    statements: &[MoveStatement],
    state: &mut State,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<InstanceAddress, InstanceAddress> {
    let mut mover = Mover { state, previous: BTreeMap::new(), blocked: BTreeMap::new() };
    // Terraform finds these in the state as it was, so an object in a renamed module gets none.
    mover.apply(None, |address| implied_destination(config, statements, address));
    // A module can move into a place where its own `moved` blocks then apply.
    for _ in 0..=statements.len() {
        let applied = statements.iter().filter(|statement| {
            mover.apply(Some(statement.from).filter(|_| statement.base.is_root()), |address| {
                statement.destination(address)
            })
        });
        if applied.count() == 0 {
            break;
        }
    }
    if !mover.blocked.is_empty() {
        let lines = mover.blocked.iter().map(|(from, to)| format!("\n  - {from} could not move to {to}"));
        let detail = format!(
            "An object already has the new address, so these stay where they are and will be destroyed:{}",
            lines.collect::<Vec<_>>().concat()
        );
        diagnostics.push(Diagnostic::warning("Unresolved resource instance address changes", detail));
    }
    mover.previous
}

struct Mover<'a> {
    state: &'a mut State,
    previous: BTreeMap<InstanceAddress, InstanceAddress>,
    blocked: BTreeMap<InstanceAddress, InstanceAddress>,
}

impl Mover<'_> {
    /// Whether anything moved. Given the address of a resource, it looks no further than that.
    fn apply(
        &mut self,
        within: Option<&AddressPattern>,
        destination: impl Fn(&InstanceAddress) -> Option<InstanceAddress>,
    ) -> bool {
        let with_destination = |(key, _): (&ObjectKey, _)| {
            let address = destination(&key.address).filter(|_| !self.blocked.contains_key(&key.address))?;
            Some((key.clone(), address))
        };
        let objects = &self.state.objects;
        let moves: Vec<_> = match within {
            Some(AddressPattern { module, resource: Some((resource, _)) }) => {
                of_resource(objects, module, resource).filter_map(with_destination).collect()
            }
            _ => objects.iter().filter_map(with_destination).collect(),
        };
        let mut any = false;
        for (from, address) in moves {
            let to = ObjectKey { address, deposed: from.deposed.clone() };
            if self.state.objects.contains_key(&to) {
                self.blocked.insert(from.address, to.address);
            } else if let Some(object) = self.state.objects.remove(&from) {
                let first = self.previous.remove(&from.address).unwrap_or(from.address);
                self.previous.entry(to.address.clone()).or_insert(first);
                self.state.objects.insert(to, object);
                any = true;
            }
        }
        any
    }
}

impl MoveStatement<'_> {
    /// With a key on neither side, every instance moves and keeps its key.
    pub fn moves_all_instances(&self) -> bool {
        self.from.last_key().is_none() && self.to.last_key().is_none()
    }

    fn destination(&self, address: &InstanceAddress) -> Option<InstanceAddress> {
        let (outer, inner) = address.module.0.split_at_checked(self.base.0.len())?;
        if !outer.iter().map(|(call, _)| call).eq(self.base.calls()) {
            return None;
        }
        let key = |found: &InstanceKey| {
            if self.moves_all_instances() {
                Some(found.clone())
            } else {
                (found == self.from.last_key()).then(|| self.to.last_key().clone())
            }
        };
        let new_module = || ModuleAddress(outer.iter().chain(&self.to.module.0).cloned().collect());
        if let (Some((from, _)), Some((to, _))) = (&self.from.resource, &self.to.resource) {
            let is_ours = *from == address.resource && self.from.module.0 == inner;
            let key = is_ours.then(|| key(&address.key))??;
            return Some(InstanceAddress { module: new_module(), resource: to.clone(), key });
        }
        let ((call, _), parents) = self.from.module.0.split_last()?;
        let ((_, found), below) =
            inner.strip_prefix(parents)?.split_first().filter(|(step, _)| step.0 == *call)?;
        let mut module = new_module();
        module.0.make_mut().last_mut()?.1 = key(found)?;
        module.0.extend_from_slice(below);
        Some(InstanceAddress { module, ..address.clone() })
    }

    /// Where one move ends and another starts, this is the same for both.
    fn place_of(&self, end: &AddressPattern) -> (ModuleId, AddressPattern, InstanceKey) {
        (self.module, end.without_keys(), end.last_key().clone())
    }

    fn leads_to(&self, next: &Self) -> bool {
        self.to == next.from || self.moves_all_instances() || next.moves_all_instances()
    }
}

/// Adding `count` to a resource moves its object to index 0, and removing it moves that back,
/// unless a `moved` block speaks of the resource.
fn implied_destination(
    config: &Config,
    statements: &[MoveStatement],
    address: &InstanceAddress,
) -> Option<InstanceAddress> {
    let module = config.module_at(crate::config::ROOT, &address.module)?;
    let resource = config.modules[module].module.resources.get(&address.resource)?;
    let key = match (&resource.repetition, &address.key) {
        _ if address.resource.mode != Mode::Managed => return None,
        (Repetition::Count(_), InstanceKey::None) => InstanceKey::Index(0),
        (Repetition::Single, InstanceKey::Index(0)) => InstanceKey::None,
        _ => return None,
    };
    let speaks_of_it = |statement: &MoveStatement| {
        [statement.from, statement.to].iter().any(|end| {
            end.resource.as_ref().is_some_and(|(name, _)| *name == address.resource)
                && config.module_at(statement.module, &end.module) == Some(module)
        })
    };
    (!statements.iter().any(speaks_of_it)).then(|| InstanceAddress { key, ..address.clone() })
}
