//! Learns which members are required, which exclude or need others, and so which can be tested together.

use std::collections::{BTreeMap, BTreeSet};

use planscope_provider::schema::{Check, Member, Relation, RelationKind, Validator, Wording};
use planscope_provider::validate::Problem;
use planscope_value::EcoString;

use super::slots::{Draft, Id};
use super::{Survey, messages};

/// The SDK names one conflict at a time, so a type with many takes many calls to list them all.
const MAX_CONFLICT_CALLS: usize = 60;

/// The peers of each member that has any.
pub type Relations = BTreeMap<(Id, RelationKind), BTreeSet<Id>>;

impl Survey<'_> {
    /// Gives configurations that break no relation and together hold every argument.
    pub(super) fn learn_relations(&mut self) -> Vec<Draft> {
        let mut pending = self.slots.select(|slot| slot.argument && slot.twin.is_none());
        let mut covers = Vec::new();
        self.ask_about_absences(&Draft::default());
        while !pending.is_empty() {
            let cover = self.cover(&pending);
            let Some(learned) = self.ask_about_combinations(&cover) else { break };
            if !learned && !self.ask_about_absences(&cover) {
                let first = pending.remove(0);
                pending.retain(|&id| !cover.has(id));
                covers.extend(cover.has(first).then_some(cover));
            }
            pending.retain(|&id| self.slots.lineage(id).all(|id| self.slots[id].argument));
        }
        for cover in &covers {
            self.learn_needs(cover);
        }
        self.complete_conflicts();
        self.record_relations();
        // What was learned last may have spoiled them.
        let mut pending = self.slots.select(|slot| slot.argument && slot.twin.is_none());
        pending.retain(|&id| covers.iter().any(|cover| cover.has(id)));
        let next = || {
            let cover = self.cover(&pending);
            let before = pending.len();
            pending.retain(|&id| !cover.has(id));
            (pending.len() < before).then_some(cover)
        };
        std::iter::from_fn(next).collect()
    }

    /// As many of `wanted` as fit together, the first ones first, with the peers that they need.
    fn cover(&self, wanted: &[Id]) -> Draft {
        let mut excluded: BTreeMap<Id, Vec<Id>> = BTreeMap::new();
        for (&(id, kind), peers) in &self.relations {
            for &peer in peers
                .iter()
                .filter(|_| matches!(kind, RelationKind::ConflictsWith | RelationKind::ExactlyOneOf))
            {
                excluded.entry(id).or_default().push(peer);
                excluded.entry(peer).or_default().push(id);
            }
        }
        let mut draft = Draft::default();
        for &id in wanted {
            let needed = self.with_needs(id);
            let clashes = |id| {
                excluded
                    .get(id)
                    .is_some_and(|peers| peers.iter().any(|peer| draft.has(*peer) || needed.contains(peer)))
            };
            if !needed.iter().any(clashes) {
                for &id in &needed {
                    self.slots.put(
                        &mut draft,
                        id,
                        (!self.slots[id].is_group()).then(|| self.slots[id].samples[0].clone()),
                    );
                }
            }
        }
        draft
    }

    /// The slot, the groups around it, and all that these must be given with.
    pub(super) fn with_needs(&self, id: Id) -> BTreeSet<Id> {
        let (mut needed, mut queue) = (BTreeSet::new(), vec![id]);
        while let Some(id) = queue.pop() {
            if self.slots[id].twin.is_none() && needed.insert(id) {
                queue.extend(self.slots[id].parent);
                queue.extend(self.relations.get(&(id, RelationKind::RequiredWith)).into_iter().flatten());
            }
        }
        needed
    }

    /// Empties the cover's groups one level at a time. Tells whether that showed a new relation.
    fn ask_about_absences(&mut self, cover: &Draft) -> bool {
        let groups = self.slots.ids().filter(|&id| cover.has(id) && self.slots[id].is_group());
        let levels = self.by_depth(groups.collect());
        let mut learned = levels.is_empty() && self.ask_about_combinations(&Draft::default()) == Some(true);
        for level in levels {
            let mut draft = Draft::default();
            for id in level.into_iter().flat_map(|group| self.with_needs(group)) {
                self.slots.put(&mut draft, id, cover.value(id).cloned());
            }
            learned |= self.ask_about_combinations(&draft) == Some(true);
        }
        learned
    }

    /// A member shows what it needs only when a peer is missing. Any two members are apart in one of these halves.
    fn learn_needs(&mut self, cover: &Draft) {
        let optional: Vec<_> =
            self.slots.ids().filter(|&id| cover.has(id) && !self.slots[id].required).collect();
        let rank = |id: Id| {
            optional
                .iter()
                .filter(|&&other| other < id && self.slots[other].parent == self.slots[id].parent)
                .count()
        };
        let ranks: Vec<_> = optional.iter().map(|&id| (id, rank(id))).collect();
        let bits = ranks.iter().map(|(_, rank)| usize::BITS - rank.leading_zeros()).max().unwrap_or(0);
        for (bit, side) in (0..bits).flat_map(|bit| [(bit, 0), (bit, 1)]) {
            let mut half = cover.clone();
            ranks.iter().filter(|(_, rank)| rank >> bit & 1 == side).for_each(|&(id, _)| half.remove(id));
            self.ask_about_combinations(&half);
        }
    }

    /// Sets each member that has conflicts beside all that it is not yet known to conflict with.
    fn complete_conflicts(&mut self) {
        let limit = self.calls_left.saturating_sub(MAX_CONFLICT_CALLS);
        let conflicts = |relations: &Relations| -> Vec<Id> {
            let listed = relations.iter().filter(|((_, kind), _)| *kind == RelationKind::ConflictsWith);
            listed
                .flat_map(|(&(id, _), peers)| peers.iter().copied().chain([id]))
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect()
        };
        let involved = conflicts(&self.relations);
        if !self.sdk || involved.len() <= 2 {
            return;
        }
        for &id in &involved {
            while self.calls_left > limit {
                let mut draft = Draft::default();
                let known = [RelationKind::ConflictsWith, RelationKind::ExactlyOneOf]
                    .map(|kind| self.relations.get(&(id, kind)));
                let is_known = |other: &Id| known.iter().flatten().any(|peers| peers.contains(other));
                let others = involved
                    .iter()
                    .filter(|&&other| self.slots[other].parent == self.slots[id].parent && !is_known(&other));
                for other in self.with_needs(id).into_iter().chain(others.copied()) {
                    self.slots.include(&mut draft, other, 0);
                }
                if self.ask_about_combinations(&draft) != Some(true) {
                    break;
                }
            }
        }
    }

    /// Tells whether anything was learned.
    fn ask_about_combinations(&mut self, draft: &Draft) -> Option<bool> {
        let problems = self.validate(&self.slots.config(draft))?;
        let errors = problems.iter().filter(|problem| problem.is_error());
        Some(errors.filter(|problem| self.learn_from(problem, draft).is_some()).count() > 0)
    }

    /// `Some` if the problem told of something that bears on covers.
    fn learn_from(&mut self, problem: &Problem, draft: &Draft) -> Option<()> {
        let id = self.blamed(problem, draft)?;
        if let Some(found) = messages::combination(problem) {
            let peers = found.peers.iter().map(|names| self.slots.find(names.iter().map(String::as_str)));
            let mut peers = peers.collect::<Option<BTreeSet<_>>>()?;
            peers.remove(&id);
            // A rule that a block makes about its own members does not count the block.
            let is_inner = peers.iter().all(|&peer| self.slots[peer].parent == Some(id));
            let id = if is_inner && found.kind != RelationKind::RequiredWith {
                peers.pop_first().unwrap_or(id)
            } else {
                id
            };
            let known = self.relations.entry((id, found.kind)).or_default();
            return (!peers.is_subset(known)).then(|| known.extend(peers));
        }
        let slot = &mut self.slots[id];
        let only =
            |check| vec![Validator { any_of: vec![check], wording: Wording::Framework, allows_empty: false }];
        match problem.summary.as_str() {
            "Missing required argument" if !draft.has(id) && matches!(slot.member, Member::Attribute(_)) => {
                slot.required = true;
            }
            "Invalid Block" if !draft.has(id) && problem.detail.contains("marked it as required") => {
                (slot.required, slot.facts.validators) = (true, only(Check::Required));
            }
            "Invalid or unknown key" if slot.argument && slot.names == ["id"] => {
                (slot.argument, slot.facts.validators) = (false, only(Check::Undeclared));
            }
            "Value for unconfigurable attribute" if slot.argument && draft.has(id) => {
                (slot.argument, slot.computed) = (false, true);
                return Some(());
            }
            _ => {}
        }
        None
    }

    fn record_relations(&mut self) {
        for (&(id, kind), peers) in &self.relations {
            let holder = self.slots[id].names.split_last().map_or(&[][..], |(_, holder)| holder);
            let relative = |&peer: &Id| {
                let names = &self.slots[peer].names;
                let shared = holder.iter().zip(&names[..names.len() - 1]).take_while(|(a, b)| a == b).count();
                EcoString::from("^".repeat(holder.len() - shared) + &names[shared..].join("."))
            };
            let relation = Relation { kind, peers: peers.iter().map(relative).collect() };
            self.slots[id].facts.relations.push(relation);
        }
    }
}
