//! `terraform apply` of a saved plan, against the simulated API.

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_eval::Phase;
use planscope_provider::{Cloud, Configured};
use planscope_syntax::Diagnostic;
use planscope_value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::Blame;
use super::resource::Instance;
use super::{Setting, Trail, Walk};
use crate::config::ROOT;
use crate::graph::{Item, NodeId, dependency_order};
use crate::schema_paths::{with_schema_marks, without_write_only};
use crate::{
    Action, Applied, FinalPlan, InstanceAddress, ObjectKey, Operation, Plan, ResourceChange, Stages, assumed,
    incompatibilities,
};

pub struct Applying<'a> {
    plan: &'a Plan,
    /// Indexes into the plan's changes.
    by_address: FxHashMap<&'a InstanceAddress, usize>,
    operations: Vec<Operation>,
    final_plans: BTreeMap<usize, FinalPlan>,
    /// The objects to destroy once everything else is in place.
    deferred: Vec<(usize, ObjectKey)>,
}

/// `providers` are as the plan configured them, for what is destroyed before the walk reaches them.
pub fn apply<'a>(
    setting: Setting<'a>,
    round: u32,
    plan: &'a Plan,
    providers: FxHashMap<NodeId, Configured>,
    cloud: &'a mut Cloud,
) -> (Applied, Trail) {
    let Setting { graph, revision, .. } = setting;
    let mut walk = Walk::new(setting, Phase::Apply, round, plan.prior_state.clone(), cloud);
    walk.trail.providers = providers;
    walk.targets = walk.addresses("target", &revision.options.target, Ok);

    let changes = plan.changes.iter().enumerate();
    let removals = changes.clone().filter(|(_, change)| {
        matches!(change.action, Action::Delete | Action::Forget | Action::DeleteThenCreate)
    });
    let (deferred, first): (Vec<_>, Vec<_>) =
        removals.map(|(index, change)| (index, change.key())).partition(|(index, key)| {
            let outlives_its_users =
                plan.prior_state.objects.get(key).is_some_and(|object| object.create_before_destroy);
            outlives_its_users && plan.changes[*index].action == Action::Delete && !plan.is_destroy
        });
    let by_address = changes
        .filter(|(_, change)| change.deposed.is_none())
        .map(|(index, change)| (&change.address, index));
    let (operations, final_plans) = Default::default();
    walk.applying =
        Some(Applying { plan, by_address: by_address.collect(), operations, final_plans, deferred });

    walk.remove_all(first);
    if !plan.is_destroy {
        walk.run(&graph.selected_by(&walk.targets));
    }
    walk.remove_deferred();
    walk.store_outputs(plan);
    if !walk.targets.is_empty() {
        let detail = "The plan had targets, so other changes may be waiting. Plan again without them to see.";
        walk.report(Diagnostic::warning("Applied changes may be incomplete", detail));
    }
    let mut applied = Applied {
        checks: walk.check_results(),
        state: std::mem::take(&mut walk.state),
        ..Applied::default()
    };
    applied.state.serial += 1;
    if let Some(applying) = walk.applying.take() {
        (applied.operations, applied.final_plans) = (applying.operations, applying.final_plans);
    }
    (applied, walk.finish())
}

impl Walk<'_> {
    pub(super) fn apply_instance(&mut self, instance: &Instance) -> Option<Value> {
        let applying = self.applying.as_ref()?;
        let planned =
            applying.by_address.get(&instance.address).map(|index| (*index, &applying.plan.changes[*index]));
        self.preconditions(instance)?;
        let value = match planned {
            Some((index, change)) if change.action == Action::Read => {
                let config = assumed::invented(&self.arguments(instance)?.value);
                let value = self.read(instance, &config)?;
                self.record(index, Action::Read, None, instance.null(), value.clone());
                value
            }
            Some((index, change)) if change.action != Action::NoOp => {
                self.carry_out(instance, index, change)?
            }
            _ => {
                let value = self.current(&instance.address).unwrap_or_else(Value::dynamic);
                if let Some((index, change)) = planned {
                    self.store(instance, value.clone());
                    if change.importing.is_some() {
                        self.record(index, Action::NoOp, None, value.clone(), value.clone());
                    }
                }
                value
            }
        };
        self.postconditions(instance, value)
    }

    /// Plans again with what is known now, checks that against the first plan, and applies it.
    fn carry_out(&mut self, instance: &Instance, index: usize, planned: &ResourceChange) -> Option<Value> {
        let (key, block) = (planned.key(), &instance.schema.block);
        let expected = if planned.action == Action::Update { Action::Update } else { Action::Create };
        let prior = if expected == Action::Update {
            self.load(&key, instance.node.provider, instance.schema)?
        } else {
            instance.null()
        };
        let mut arguments = self.arguments(instance)?;
        arguments.value = assumed::unchanged_from(&planned.before, &arguments.value);
        let ResourceChange { action, after, stages, .. } = self.decide(instance, &prior, arguments, None)?;
        // Most arguments are known in the first plan already, and then one copy serves both.
        let stages = stages?;
        let is_repeat = |first: &&Rc<Stages>| {
            (&first.config, &first.prior, &first.planned) == (&stages.config, &stages.prior, &stages.planned)
        };
        let stages = planned.stages.as_ref().filter(is_repeat).cloned().unwrap_or(stages);

        let inconsistencies = incompatibilities(block, &planned.after, &after);
        let errors = self.errors;
        // An update may turn out to change nothing, once its unknowns are known.
        if action != expected && action != Action::NoOp {
            self.report(
                instance
                    .final_plan_error(&format!("changed the planned action from {expected:?} to {action:?}")),
            );
        }
        self.blame(instance, Blame::FinalPlan, &inconsistencies);
        self.applying
            .as_mut()?
            .final_plans
            .insert(index, FinalPlan { stages: stages.clone(), inconsistencies });
        if self.errors > errors {
            return None;
        }
        if after.is_equal(&prior) {
            self.store(instance, after.clone());
            return Some(after);
        }

        let [bare_prior, bare_after, config] = [&prior, &after, &stages.config].map(Value::unmarked_deep);
        let address = instance.address.to_string();
        let result = match self.configured(instance)?.apply(
            instance.schema,
            &address,
            &bare_prior,
            &bare_after,
            &config,
            self.cloud,
        ) {
            Ok(result) => with_schema_marks(block, without_write_only(block, result).marked_like(&after)),
            Err(problem) => {
                return self.report_problems(&instance.address, Some(instance.form), [problem]).and(None);
            }
        };
        if planned.action == Action::CreateThenDelete {
            self.depose(index, &key);
        }
        self.store(instance, result.clone());
        self.record(index, action, None, prior, result.clone());
        if !stages.legacy_type_system {
            self.blame(instance, Blame::Result, &incompatibilities(block, &after, &result))?;
        }
        Some(result)
    }

    fn depose(&mut self, index: usize, key: &ObjectKey) -> Option<()> {
        let object = self.state.objects.remove(key)?;
        let deposed = self.state.deposed_key(&key.address);
        let key = ObjectKey { address: key.address.clone(), deposed: Some(deposed) };
        self.state.objects.insert(key.clone(), object);
        self.applying.as_mut()?.deferred.push((index, key));
        Some(())
    }

    /// An old object stays while anything that may still use it has failed to move on.
    fn remove_deferred(&mut self) -> Option<()> {
        let mut deferred = std::mem::take(&mut self.applying.as_mut()?.deferred);
        let graph = self.graph;
        let stuck = (0..graph.nodes.len())
            .filter(|id| self.errors > 0 && !self.done[*id] && graph.resource(*id).is_some());
        let in_use: FxHashSet<_> = graph.closure(stuck, |_| false).into_iter().collect();
        deferred.retain(|(_, ObjectKey { address, .. })| {
            let module = graph.config.module_at(ROOT, &address.module);
            module
                .and_then(|module| graph.find(module, Item::Resource(address.resource.clone())))
                .is_none_or(|id| !in_use.contains(&id))
        });
        self.remove_all(deferred);
        Some(())
    }

    /// Each object goes before those that it depended on.
    fn remove_all(&mut self, removals: Vec<(usize, ObjectKey)>) {
        let mut by_block: BTreeMap<String, Vec<(usize, ObjectKey)>> = BTreeMap::new();
        for removal in removals {
            by_block.entry(removal.1.address.without_keys()).or_default().push(removal);
        }
        let (names, groups): (Vec<_>, Vec<_>) = by_block.into_iter().unzip();
        let mut users = vec![vec![]; names.len()];
        for (user, group) in groups.iter().enumerate() {
            let dependencies =
                self.state.objects.get(&group[0].1).into_iter().flat_map(|object| &*object.dependencies);
            dependencies
                .filter_map(|name| names.binary_search(name).ok())
                .for_each(|used| users[used].push(user));
        }
        for (index, key) in dependency_order(names.len(), |block| &users[block])
            .into_iter()
            .flatten()
            .flat_map(|block| &groups[block])
        {
            self.remove(*index, key);
        }
    }

    fn remove(&mut self, index: usize, key: &ObjectKey) -> Option<()> {
        let change = &self.applying.as_ref()?.plan.changes[index];
        let object = self.state.objects.remove(key)?;
        let (before, null) = (object.value(), Value::null(change.schema.block.implied_type().clone()));
        let action = if change.action == Action::Forget { Action::Forget } else { Action::Delete };
        if action == Action::Delete {
            let provider = self.trail.providers.get(&self.graph.find_provider(&object.provider)?)?;
            let address = key.address.to_string();
            if let Err(problem) =
                provider.apply(&change.schema, &address, &before.unmarked_deep(), &null, &null, self.cloud)
            {
                self.state.objects.insert(key.clone(), object);
                return self.report_problems(&key.address, None, [problem]);
            }
        }
        self.record(index, action, key.deposed.clone(), before, null);
        Some(())
    }

    fn record(
        &mut self,
        change: usize,
        action: Action,
        deposed: Option<EcoString>,
        before: Value,
        after: Value,
    ) {
        if let Some(applying) = &mut self.applying {
            applying.operations.push(Operation { change, action, deposed, before, after });
        }
    }

    /// A state holds no null outputs.
    fn store_outputs(&mut self, plan: &Plan) {
        let outputs: Vec<_> =
            self.root_outputs().map(|(name, value)| (name.clone(), assumed::invented(&value))).collect();
        self.state.outputs.extend(outputs);
        let is_deleted = |name: &EcoString| {
            plan.outputs.iter().any(|output| output.action == Action::Delete && output.name == *name)
        };
        self.state.outputs.retain(|name, value| !value.is_null() && !is_deleted(name));
    }
}
