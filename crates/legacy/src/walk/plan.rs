//! The plan: a diff for each instance, and a deletion for each object that no instance claims.

use std::collections::BTreeMap;
use std::rc::Rc;

use planscope_core::config::ROOT;
use planscope_core::graph::{Item, NodeId};
use planscope_core::{
    Action, AddressPattern, Attributes, InstanceAddress, InstanceKey, Mode, ObjectKey, OutputChange, Plan,
    Reason, ResourceChange, State, UnknownRepetition,
};
use planscope_provider::{Cloud, Configured, FlatDiff};
use planscope_value::Value;
use rustc_hash::FxHashMap;

use super::refresh::Refreshed;
use super::resource::{Arguments, index_of};
use super::{Setting, Site, Trail, Walk};
use crate::problem::{Origin, Problem};
use crate::scope::{Instance, Instances, Stage};
use crate::text::Event;

/// A plan, with what its apply needs besides.
pub struct Planned {
    pub plan: Rc<Plan>,
    pub(super) diffs: BTreeMap<usize, Rc<FlatDiff>>,
    pub(super) counts: FxHashMap<NodeId, usize>,
    pub(super) providers: FxHashMap<NodeId, Configured>,
}

#[derive(Default)]
struct Planning {
    refreshed: Refreshed,
    changes: BTreeMap<ObjectKey, (ResourceChange, Option<Rc<FlatDiff>>)>,
    counts: FxHashMap<NodeId, usize>,
    unknown_counts: Vec<UnknownRepetition>,
}

/// These versions have no `-replace`, so `replace` is taken for `terraform taint`.
pub fn plan(
    setting: &Setting,
    round: u32,
    mut state: State,
    cloud: &mut Cloud,
    replace: &[String],
) -> (Planned, Trail) {
    let replace: Vec<_> = replace.iter().filter_map(|text| AddressPattern::parse(text).ok()).collect();
    for (key, object) in &mut state.objects {
        object.tainted |= replace.iter().any(|pattern| pattern.contains(&indexed(&key.address)));
    }
    let mut walk = Walk::new(setting, Stage::Refresh, round, state, cloud);
    let options = &setting.revision.options;
    for target in options.target.iter().filter(|target| AddressPattern::parse(target).is_err()) {
        walk.fail::<()>(Problem::new(format!("Problem parsing address: {target:?}"), None), Origin::Reading);
    }
    let mut planning = Planning { refreshed: walk.refresh(), ..Planning::default() };
    if !walk.has_errors() {
        walk.trail.events.push(Event::RefreshEnded);
        walk.scope.stage = Stage::Plan;
        if !options.destroy {
            walk.scope.values.clear();
            walk.scope.resources.clear();
            walk.visit(|walk, site| walk.plan_all(site, &mut planning));
        }
    }
    if !walk.has_errors() {
        walk.plan_deletions(&mut planning);
    }
    let (changes, diffs): (Vec<_>, Vec<_>) = planning.changes.into_values().unzip();
    let diffs: BTreeMap<_, _> =
        diffs.into_iter().enumerate().filter_map(|(at, diff)| Some((at, diff?))).collect();
    let plan = Plan {
        outputs: walk.output_changes(changes.iter().any(|change| change.action != Action::NoOp)),
        changes,
        drift: planning.refreshed.drift,
        variables: setting.program.inputs.clone(),
        is_destroy: options.destroy,
        errored: walk.has_errors(),
        unknown_repetitions: planning.unknown_counts,
        ..Plan::default()
    };
    let providers = std::mem::take(&mut walk.providers);
    let (prior_state, mut trail) = walk.finish();
    trail.legacy.diffs.clone_from(&diffs);
    (
        Planned { plan: Rc::new(Plan { prior_state, ..plan }), diffs, counts: planning.counts, providers },
        trail,
    )
}

fn indexed(address: &InstanceAddress) -> InstanceAddress {
    InstanceAddress { key: InstanceKey::Index(index_of(address)), ..address.clone() }
}

impl Walk<'_> {
    pub(super) fn known_count(&mut self, site: Site, unknown: &mut Vec<UnknownRepetition>) -> Option<usize> {
        let problem = match self.count(site) {
            Ok(Ok(count)) => return Some(count),
            Ok(Err(value)) => {
                let span = site.written.count.as_ref()?.span;
                unknown.push(UnknownRepetition { address: site.name(), argument: "count", span, value });
                Problem::new(format!("{}: value of 'count' cannot be computed", site.node.declaration.name), span)
                    .advising("It rests on a value that is known only after apply. Even the length of a list is unknown while one element is.")
            }
            Err(problem) => problem,
        };
        self.fail(problem, Origin::Node(site.name()))
    }

    fn plan_all(&mut self, site: Site, planning: &mut Planning) -> Option<()> {
        let count = self.known_count(site, &mut planning.unknown_counts)?;
        planning.counts.insert(site.id, count);
        self.align_first(site, count);
        let (mut all, mut passes) = (self.stored_instances(site), true);
        all.retain(|index, _| *index < count);
        for address in
            (0..count).map(|index| site.address(index, count)).filter(|address| site.includes(address))
        {
            let index = index_of(&address);
            let arguments = self.arguments(site, address);
            match arguments.and_then(|arguments| self.plan_instance(site, &arguments, planning)) {
                Some(instance) => drop(all.insert(index, instance)),
                None => passes = false,
            }
        }
        self.scope.resources.insert(site.id, Instances::new(Some(count), all));
        passes.then_some(())
    }

    fn plan_instance(
        &mut self,
        site: Site,
        arguments: &Arguments,
        planning: &mut Planning,
    ) -> Option<Instance> {
        let (key, block) = (ObjectKey::current(arguments.address.clone()), &arguments.schema.block);
        let mut before = arguments.stored.clone();
        if site.is_data() {
            if !before.is_null() && !self.is_put_off(site, arguments) {
                return Some(arguments.instance(before));
            }
            self.state.objects.remove(&key);
            before = arguments.null();
        }
        let is_tainted = self.state.objects.get(&key).is_some_and(|object| object.tainted);
        let diff = Rc::new(self.diff(site, arguments, &before, is_tainted)?);
        let (action, reason) = match (site.node.create_before_destroy, is_tainted) {
            _ if site.is_data() && site.written.depends_on.is_empty() => {
                (Action::Read, Some(Reason::ReadBecauseConfigUnknown))
            }
            _ if site.is_data() => (Action::Read, Some(Reason::ReadBecauseDependencyPending)),
            _ if before.is_null() => (Action::Create, None),
            _ if diff.changes.is_empty() => (Action::NoOp, None),
            _ if !diff.requires_new() => (Action::Update, None),
            (creates_first, is_tainted) => (
                if creates_first { Action::CreateThenDelete } else { Action::DeleteThenCreate },
                Some(if is_tainted {
                    Reason::ReplaceBecauseTainted
                } else {
                    Reason::ReplaceBecauseCannotUpdate
                }),
            ),
        };
        let prior = if action.is_replace() { arguments.null() } else { before.clone() };
        let after = if action == Action::NoOp {
            before.clone()
        } else {
            arguments.marked(&diff.planned(block, &prior.unmarked_deep()))
        };
        if action.is_replace() {
            self.allow_destruction(site, &arguments.address)?;
        }
        let source = site.provider()?.source.clone();
        let change = ResourceChange {
            declaration: Some(site.node.declaration.clone()),
            reason,
            replace_paths: if action.is_replace() { diff.replacement_paths(block) } else { vec![] },
            stored: planning
                .refreshed
                .stored
                .get(&key)
                .filter(|_| !site.node.is_schemaless)
                .unwrap_or(&before)
                .clone(),
            stages: (!site.is_data()).then(|| arguments.stages(&prior, &after)),
            waits_for: site
                .written
                .depends_on
                .first()
                .filter(|_| site.is_data())
                .map(|need| key.address.module.qualify(&need.text)),
            ..ResourceChange::new(
                key.address.clone(),
                source,
                arguments.schema.clone(),
                action,
                before.clone(),
                after.clone(),
            )
        };
        planning.changes.insert(key, (change, Some(diff.clone())));
        Some(arguments.instance(after).after(before, diff))
    }

    fn allow_destruction(&mut self, site: Site, address: &InstanceAddress) -> Option<()> {
        if !site.written.lifecycle.prevent_destroy {
            return Some(());
        }
        let message = format!(
            "{}: the plan would destroy this resource, but it currently has lifecycle.prevent_destroy set to true. To \
             avoid this error and continue with the plan, either disable lifecycle.prevent_destroy or adjust the scope \
             of the plan using the -target flag.",
            crate::state::key(address)
        );
        self.fail(Problem::new(message, site.written.span), site.origin(address))
    }

    fn plan_deletions(&mut self, planning: &mut Planning) {
        let setting = self.setting;
        let is_doomed = |key: &&ObjectKey| {
            key.address.resource.mode == Mode::Managed
                && !planning.changes.contains_key(key)
                && self.is_deletion_targeted(key)
        };
        for key in self.state.objects.keys().filter(is_doomed).cloned().collect::<Vec<_>>() {
            let site = self
                .declaration(&key.address)
                .and_then(|id| Some(Site::new(setting, id, setting.graph.resource(id)?)));
            let is_outside_count = |site: Site| {
                planning.counts.get(&site.id).is_some_and(|count| {
                    index_of(&key.address) >= *count
                        || site.address(index_of(&key.address), *count) != key.address
                })
            };
            let reason = match site {
                _ if setting.revision.options.destroy || key.deposed.is_some() => None,
                None => Some(Reason::DeleteBecauseNoResourceConfig),
                Some(site) if is_outside_count(site) => Some(Reason::DeleteBecauseCountIndex),
                Some(_) => continue,
            };
            if site
                .filter(|_| key.deposed.is_none())
                .is_some_and(|site| self.allow_destruction(site, &key.address).is_none())
            {
                continue;
            }
            let object = &self.state.objects[&key];
            let Attributes::Decoded { value, schema } = &object.attributes else { continue };
            let (source, after) = (object.provider.source.clone(), Value::null(value.ty()));
            let change = ResourceChange {
                deposed: key.deposed.clone(),
                declaration: site.map(|site| site.node.declaration.clone()),
                reason,
                ..ResourceChange::new(
                    key.address.clone(),
                    source,
                    schema.clone(),
                    Action::Delete,
                    value.clone(),
                    after,
                )
            };
            planning.changes.insert(key, (change, None));
        }
    }

    /// Destroying a target also destroys what depends on it.
    fn is_deletion_targeted(&self, key: &ObjectKey) -> bool {
        let (graph, targets) = (&self.setting.graph, &self.setting.targets);
        let needs_target = |id: NodeId| {
            graph
                .closure([id], |_| false)
                .into_iter()
                .any(|need| need != id && graph.is_target(need, targets))
        };
        targets.is_empty()
            || targets.iter().any(|target| target.contains(&indexed(&key.address)))
            || (self.setting.revision.options.destroy
                && self.declaration(&key.address).is_some_and(needs_target))
    }

    /// These versions never plan for an output alone, so one counts as changed only beside a resource that is.
    fn output_changes(&self, has_changes: bool) -> Vec<OutputChange> {
        let change = |(name, output): (&ecow::EcoString, &crate::config::Output)| {
            let after = self.scope.values.get(&self.setting.graph.find(ROOT, Item::Output(name.clone()))?)?;
            let before = self.state.outputs.get(name).map_or(Value::NULL, crate::config::as_text);
            let sensitive = !(after.deep_marks() | before.deep_marks()).is_empty();
            let (before, after) = (before.unmarked_deep(), after.unmarked_deep());
            let action = match () {
                () if !has_changes || before == after => Action::NoOp,
                () if before.is_null() => Action::Create,
                () => Action::Update,
            };
            Some(OutputChange {
                name: name.clone(),
                action,
                before,
                after,
                sensitive,
                span: Some(output.span),
            })
        };
        let outputs = self.setting.program.modules[ROOT].outputs.iter();
        outputs.filter(|_| !self.setting.revision.options.destroy).filter_map(change).collect()
    }
}
