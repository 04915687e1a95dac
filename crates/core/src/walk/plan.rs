//! `terraform plan`.

use std::mem::take;

use ecow::EcoString;
use planscope_eval::Phase;
use planscope_provider::Cloud;
use planscope_scenario::{AssumptionKind, Behaviour};
use planscope_syntax::Diagnostic;
use planscope_value::Value;

use super::resource::Instance;
use super::{Setting, Trail, Walk};
use crate::config::{ROOT, Resource};
use crate::graph::{Item, NodeKind};
use crate::state::{apply_moves, move_statements};
use crate::{
    Action, AddressPattern, InstanceAddress, InstanceKey, Mode, ModuleAddress, ObjectKey, OutputChange, Plan,
    Reason, ResourceChange, State, assumed, relevance,
};

/// `replace` holds the addresses of `-replace`, which a plan that follows an apply leaves out.
pub fn plan(
    setting: Setting,
    round: u32,
    state: State,
    cloud: &mut Cloud,
    replace: &[String],
) -> (Plan, Trail) {
    let Setting { graph, revision, .. } = setting;
    let mut walk = Walk::new(setting, Phase::Plan, round, state, cloud);
    walk.report_all(graph.config.input_diagnostics.iter().cloned());
    walk.targets = walk.addresses("target", &revision.options.target, Ok);
    walk.planning.replace = walk.addresses("force-replace address", replace, |pattern| {
        let address = pattern.instance().filter(|address| address.resource.mode == Mode::Managed);
        address.ok_or_else(|| "Only an instance of a managed resource can be replaced.".to_owned())
    });
    if !walk.targets.is_empty() {
        let detail = "Only the targets and what they depend on are planned, so other changes may be waiting.";
        walk.report(Diagnostic::warning("Resource targeting is in effect", detail));
    }
    let mut diagnostics = vec![];
    let statements = move_statements(&graph.config, &mut diagnostics);
    walk.planning.previous = apply_moves(&graph.config, &statements, &mut walk.state, &mut diagnostics);
    if !walk.planning.previous.is_empty() && !revision.terraform.has(Behaviour::ImpliedMovesArePlanned) {
        walk.planning.previous.clear();
    }
    walk.report_all(diagnostics);
    walk.check_moves_are_targeted();
    walk.check_removed_blocks();
    walk.check_import_targets();

    if walk.errors == 0 {
        let mut selected = graph.selected_by(&walk.targets);
        if revision.options.destroy && walk.state.objects.is_empty() {
            selected.fill(false);
        }
        // An object that is only in the state needs its provider as well.
        let providers =
            walk.state.objects.values().filter_map(|object| graph.find_provider(&object.provider));
        graph.closure(providers, |_| false).into_iter().for_each(|id| selected[id] = true);
        let start = walk.trail.diagnostics.len();
        walk.run(&selected);
        let (end, errors) = (walk.trail.diagnostics.len(), walk.errors);
        walk.check_moves(&statements);
        if walk.errors == errors || walk.is_refused() {
            walk.plan_removals();
        } else {
            // A wrong move may be the cause of all else, so Terraform reports it alone.
            walk.trail.diagnostics.drain(start..end);
        }
    }
    if walk.is_refused() {
        // The part that was planned is as large as a limit allows, and nobody would read it.
        walk.planning.changes.clear();
        walk.trail.frames[0].values.clear();
    }
    let mut plan = walk.take_plan();
    plan.errored = plan.errored || walk.check_order(&plan).is_none();
    (plan, walk.finish())
}

impl Walk<'_> {
    pub(super) fn addresses<T>(
        &mut self,
        what: &str,
        texts: &[String],
        narrow: fn(AddressPattern) -> Result<T, String>,
    ) -> Vec<T> {
        let parse = |text: &String| {
            let refuse = |why| self.report(Diagnostic::error(format!("Invalid {what} {text:?}"), why));
            AddressPattern::parse(text).and_then(narrow).map_err(refuse).ok()
        };
        texts.iter().filter_map(parse).collect()
    }

    pub(super) fn plan_instance(&mut self, instance: &Instance, import: Option<EcoString>) -> Option<Value> {
        let Instance { address, schema, node, .. } = instance;
        let key = ObjectKey::current(address.clone());
        self.planning.claimed.insert(address.clone());
        self.refuse_self_reference(instance)?;
        let import = import.filter(|_| !self.state.objects.contains_key(&key));
        let tainted = self.state.objects.get(&key).is_some_and(|object| object.tainted);
        let mut prior = self.prior(&key, node.provider, schema)?;
        let triggered = self.is_triggered(instance)?;
        self.preconditions(instance)?;
        let arguments = self.arguments(instance)?;
        if let Some(id) = &import {
            prior.refreshed = self.import(instance, id, &arguments.value)?;
        }

        let requested = self.planning.replace.contains(address).then_some(Reason::ReplaceByRequest);
        let forced = triggered.then_some(Reason::ReplaceByTriggers).or(requested);
        let mut change = if tainted && !prior.refreshed.is_null() {
            let (action, reason) = (instance.replacement(), Some(Reason::ReplaceBecauseTainted));
            let creation = self.decide(instance, &instance.null(), arguments, None)?;
            ResourceChange { action, reason, before: prior.refreshed, ..creation }
        } else {
            self.decide(instance, &prior.refreshed, arguments, forced)?
        };
        (change.stored, change.importing) = (prior.stored, import);
        self.note_unprobed(instance, &change);
        let (after, action) = (change.after.clone(), change.action);
        self.add_change(instance, change);
        if action.is_replace() && !self.revision.options.destroy {
            self.refuse_protected(address, instance.declaration)?;
        }
        self.postconditions(instance, after)
    }

    pub(super) fn warn_of_missed_replace(&mut self, module: &ModuleAddress, resource: &Resource) {
        let Some(keyword) = resource.repetition.keyword() else { return };
        let keyless = InstanceAddress {
            module: module.clone(),
            resource: resource.name.clone(),
            key: InstanceKey::None,
        };
        if self.planning.replace.contains(&keyless) {
            let detail = format!(
                "{keyless} has `{keyword}`, so nothing is replaced unless you add an instance's key."
            );
            self.report(Diagnostic::warning("Incompletely-matched force-replace resource instance", detail));
        }
    }

    /// Postconditions and provisioners may name their own resource; its arguments may not.
    pub(super) fn refuse_self_reference(&mut self, instance: &Instance) -> Option<()> {
        let references = &self.graph.nodes[instance.id].references;
        for (traversal, _) in references.iter().filter(|(_, target)| *target == instance.id) {
            if instance.form.traversals().iter().any(|written| written.span == traversal.span) {
                let detail = format!(
                    "The arguments of {} can't be worked out from itself.",
                    instance.declaration.name
                );
                return self.fail("Self-referential block", detail, traversal.span);
            }
        }
        Some(())
    }

    fn check_order(&mut self, plan: &Plan) -> Option<()> {
        let gap = match self.graph.operation_cycles(plan, self.revision.options.refresh) {
            Some(cycles)
                if cycles.is_empty() || self.revision.terraform.has(Behaviour::PlanChecksOrderOfApply) =>
            {
                return self.report_all(cycles);
            }
            Some(_) => "Later releases find a cycle among these changes. This one may, during the apply.",
            None => "There are too many changes to check that they have a possible order.",
        };
        self.assume(AssumptionKind::NotModelled, "The order of the apply", gap.to_owned(), None);
        Some(())
    }

    fn take_plan(&mut self) -> Plan {
        let mut changes: Vec<_> = take(&mut self.planning.changes).into_values().collect();
        let mut drift = take(&mut self.planning.drift);
        drift.sort_by(|a, b| a.address.cmp(&b.address));
        for change in changes.iter_mut().chain(&mut drift) {
            change.previous_address =
                self.planning.previous.get(&change.address).filter(|old| **old != change.address).cloned();
        }
        let root = &self.trail.frames[0];
        let variables = self.graph.config.modules[ROOT].module.variables.keys().filter_map(|name| {
            Some((
                name.clone(),
                root.values.get(&self.graph.find(ROOT, Item::Variable(name.clone()))?)?.clone(),
            ))
        });
        let mut plan = Plan {
            changes,
            drift,
            relevant_attributes: vec![],
            outputs: self.output_changes(),
            variables: variables.collect(),
            checks: self.check_results(),
            prior_state: take(&mut self.state),
            is_destroy: self.revision.options.destroy,
            errored: self.errors > 0,
            unknown_repetitions: take(&mut self.planning.unknown_repetitions),
        };
        plan.relevant_attributes = relevance::drifted_and_used(self.graph, &plan);
        plan
    }

    /// The root module's outputs that this walk evaluated, each as the state would hold it.
    pub(super) fn root_outputs(&self) -> impl Iterator<Item = (&EcoString, Value)> {
        self.trail.frames[0].values.iter().filter_map(|(id, value)| match &self.graph.nodes[*id].kind {
            NodeKind::Output(output) => {
                let before = self.state.outputs.get(&output.name).cloned().unwrap_or(Value::NULL);
                Some((
                    &output.name,
                    assumed::unchanged_from(&before, value).unmarked_deep().marked(value.marks()),
                ))
            }
            _ => None,
        })
    }

    fn output_changes(&self) -> Vec<OutputChange> {
        let declared = &self.graph.config.modules[ROOT].module.outputs;
        let is_destroy = self.revision.options.destroy;
        let change = |name: &EcoString, after: Option<Value>| {
            let before = self.state.outputs.get(name);
            let action = match (before, &after) {
                (_, None) => Action::Delete,
                (None, Some(after)) if after.is_null() => Action::NoOp,
                (None, Some(_)) => Action::Create,
                (Some(before), Some(after)) if before.is_equal(after) && before.marks() == after.marks() => {
                    Action::NoOp
                }
                (Some(_), Some(_)) => Action::Update,
            };
            let [before, after] = [before.cloned(), after].map(|value| value.unwrap_or(Value::NULL));
            let (sensitive, span) =
                (before.is_sensitive() || after.is_sensitive(), declared.get(name).map(|output| output.span));
            OutputChange {
                name: name.clone(),
                action,
                before: before.unmarked(),
                after: after.unmarked(),
                sensitive,
                span,
            }
        };
        let kept = self.root_outputs().filter(|_| !is_destroy).map(|(name, value)| change(name, Some(value)));
        let gone = self
            .state
            .outputs
            .keys()
            .filter(|name| self.targets.is_empty() && (is_destroy || !declared.contains_key(*name)));
        let mut changes: Vec<_> = kept.chain(gone.map(|name| change(name, None))).collect();
        changes.sort_by(|a, b| a.name.cmp(&b.name));
        changes
    }
}
