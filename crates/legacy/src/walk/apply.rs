//! The apply. Each instance is diffed again with the values now known, and that diff is the one carried out.

use std::collections::BTreeMap;
use std::rc::Rc;

use planscope_core::config::ROOT;
use planscope_core::graph::{NodeId, dependency_order};
use planscope_core::legacy::{Mismatch, MismatchReason};
use planscope_core::{
    Action, Applied, FinalPlan, Inconsistency, InconsistencyKind, Mode, ObjectKey, Operation, Plan, Reason,
    ResourceChange,
};
use planscope_provider::{Cloud, FlatDiff};
use planscope_value::{Path, Value};
use rustc_hash::FxHashMap;

use super::plan::Planned;
use super::{Setting, Site, Trail, Walk};
use crate::compare::{self, Flags};
use crate::problem::{Origin, Problem};
use crate::scope::{Instances, Stage};
use crate::text::{self, Event};

struct Applying<'p> {
    plan: &'p Plan,
    diffs: &'p BTreeMap<usize, Rc<FlatDiff>>,
    applied: Applied,
    /// The deletions that wait for everything else.
    last: Vec<(usize, ObjectKey)>,
}

pub fn apply(setting: &Setting, round: u32, planned: Planned, cloud: &mut Cloud) -> (Applied, Trail) {
    let Planned { plan, diffs, counts, providers } = planned;
    let mut walk = Walk::new(setting, Stage::Apply, round, plan.prior_state.clone(), cloud);
    walk.providers = providers;
    let mut applying = Applying { plan: &plan, diffs: &diffs, applied: Applied::default(), last: vec![] };
    let (mut first, mut by_node) = (vec![], FxHashMap::<NodeId, Vec<usize>>::default());
    for (at, change) in plan.changes.iter().enumerate() {
        if matches!(change.action, Action::Delete | Action::DeleteThenCreate) {
            first.push((at, change.key()));
        }
        if let Some(id) = walk
            .declaration(&change.address)
            .filter(|_| !matches!(change.action, Action::Delete | Action::NoOp))
        {
            by_node.entry(id).or_default().push(at);
        }
    }
    walk.destroy_all(&first, &mut applying);
    let declared = &setting.program.modules[ROOT].outputs;
    walk.state.outputs.retain(|name, _| declared.contains_key(name) && !plan.is_destroy);
    if plan.is_destroy {
        walk.state.objects.retain(|key, _| key.address.resource.mode == Mode::Managed);
    } else {
        walk.visit(|walk, site| {
            let changes = by_node.get(&site.id).into_iter().flatten();
            let failures =
                changes.filter(|at| walk.apply_instance(site, **at, &mut applying).is_none()).count();
            let instances = Instances::new(counts.get(&site.id).copied(), walk.stored_instances(site));
            walk.scope.resources.insert(site.id, instances);
            (failures == 0).then_some(())
        });
    }
    if !walk.has_errors() {
        walk.destroy_all(&std::mem::take(&mut applying.last), &mut applying);
    }
    let (mut state, trail) = walk.finish();
    state.serial += 1;
    (Applied { state, ..applying.applied }, trail)
}

impl Walk<'_> {
    /// Each object goes before those that it depends on.
    fn destroy_all(&mut self, doomed: &[(usize, ObjectKey)], applying: &mut Applying) {
        let blocks: Vec<_> =
            doomed.chunk_by(|a, b| a.1.address.without_keys() == b.1.address.without_keys()).collect();
        let places: FxHashMap<_, _> =
            blocks.iter().enumerate().map(|(at, block)| (block[0].1.address.without_keys(), at)).collect();
        let needs = blocks.iter().map(|block| {
            let names =
                self.state.objects.get(&block[0].1).into_iter().flat_map(|object| object.dependencies.iter());
            names.filter_map(|name| places.get(name).copied()).collect()
        });
        let needs: Vec<Vec<usize>> = needs.collect();
        for (at, key) in dependency_order(blocks.len(), |at| &needs[at])
            .into_iter()
            .flatten()
            .rev()
            .flat_map(|at| blocks[at])
        {
            self.destroy(*at, key, applying);
        }
    }

    fn destroy(&mut self, at: usize, key: &ObjectKey, applying: &mut Applying) -> Option<()> {
        let ResourceChange { address, schema, before, .. } = &applying.plan.changes[at];
        let (provider, after) = (self.providers.get(&self.provider_of(key)?)?, Value::null(before.ty()));
        let (address, id) = (address.clone(), before.attribute("id"));
        self.trail.events.push(Event::Started {
            address: address.clone(),
            action: Action::Delete,
            id: id.clone(),
            diff: None,
        });
        if let Err(problem) =
            provider.apply(schema, &address.to_string(), &before.unmarked_deep(), &after, &after, self.cloud)
        {
            return self.fail(
                Problem::new(problem.summary, None).advising(problem.detail),
                Origin::Node(address.to_string()),
            );
        }
        self.state.objects.remove(key);
        self.trail.events.push(Event::Finished { address, action: Action::Delete, id });
        let operation = Operation {
            change: at,
            action: Action::Delete,
            deposed: key.deposed.clone(),
            before: before.clone(),
            after,
        };
        applying.applied.operations.push(operation);
        Some(())
    }

    fn apply_instance(&mut self, site: Site, at: usize, applying: &mut Applying) -> Option<()> {
        let (change, planned_diff) = (&applying.plan.changes[at], applying.diffs.get(&at)?);
        let (address, arguments) = (&change.address, self.arguments(site, change.address.clone())?);
        let operation =
            |action, before, after| Operation { change: at, action, deposed: None, before, after };
        if change.action == Action::Read {
            let value = self.read(site, &arguments)?;
            applying.applied.operations.push(operation(Action::Read, arguments.null(), value));
            return Some(());
        }
        let action = if change.action == Action::Update { Action::Update } else { Action::Create };
        let prior = if action == Action::Update { arguments.stored.clone() } else { arguments.null() };
        let diff = Rc::new(self.diff(site, &arguments, &prior, false)?);
        let base = if diff.requires_new() { arguments.null() } else { prior.unmarked_deep() };
        let planned = diff.planned(&arguments.schema.block, &base);
        let flags =
            Flags { tainted: change.reason == Some(Reason::ReplaceBecauseTainted), exists: !prior.is_null() };
        let reason = compare::mismatch(planned_diff, &diff, flags, self.scope.terraform);
        let stages = arguments.stages(&prior, &arguments.marked(&planned));
        applying
            .applied
            .final_plans
            .insert(at, FinalPlan { stages, inconsistencies: reason.iter().map(inconsistency).collect() });
        self.trail.legacy.diffs.insert(at, diff.clone());
        if let Some(reason) = reason {
            let message = text::mismatch(address, &reason, [planned_diff, &diff], self.scope.terraform);
            let span = mismatched_key(&reason).map_or(site.written.span, |key| site.written.body.locate(key));
            let advice = format!(
                "Mismatch reason: {reason}\n\nThe apply made the diff again, and its keys are not those of the plan."
            );
            self.trail.legacy.mismatches.push(Mismatch { change: at, reason });
            return self.fail(
                Problem::new(message, span).advising(advice),
                Origin::Comparison { resource: site.name(), instance: crate::state::key(address) },
            );
        }
        if diff.changes.is_empty() {
            return Some(());
        }
        self.trail.events.push(Event::Started {
            address: address.clone(),
            action,
            id: prior.attribute("id"),
            diff: Some(diff),
        });
        let (provider, config) = (self.providers.get(&site.node.provider)?, arguments.config.unmarked_deep());
        let value = match provider.apply(
            &arguments.schema,
            &address.to_string(),
            &base,
            &planned,
            &config,
            self.cloud,
        ) {
            Ok(value) => arguments.marked(&value),
            Err(problem) => {
                return self.fail(
                    Problem::new(problem.summary, site.written.span).advising(problem.detail),
                    site.origin(address),
                );
            }
        };
        if change.action == Action::CreateThenDelete {
            let deposed = ObjectKey {
                address: address.clone(),
                deposed: Some(ecow::eco_format!("{:08x}", 1 << 16 | self.state.serial)),
            };
            let old = self.state.objects.remove(&change.key())?;
            self.state.objects.insert(deposed.clone(), old);
            applying.last.push((at, deposed));
        }
        self.trail.events.push(Event::Finished {
            address: address.clone(),
            action,
            id: value.attribute("id"),
        });
        applying.applied.operations.push(operation(action, prior, value.clone()));
        self.store(site, &arguments, value)
    }
}

/// The top-level argument that it is about.
fn mismatched_key(reason: &MismatchReason) -> Option<&str> {
    match reason {
        MismatchReason::Missing(key) => key.split('.').next(),
        MismatchReason::Extra(keys) => keys.first()?.split('.').next(),
        MismatchReason::Replacement { .. } | MismatchReason::Destroy => None,
    }
}

fn inconsistency(reason: &MismatchReason) -> Inconsistency {
    let path = mismatched_key(reason).map(Path::attribute).unwrap_or_default();
    Inconsistency { path, kind: InconsistencyKind::DiffMismatch, message: reason.to_string() }
}
