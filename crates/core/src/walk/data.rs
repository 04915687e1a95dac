//! Data sources and ephemeral resources.

use planscope_scenario::report::DataSource;
use planscope_scenario::{AssumptionKind, Behaviour};
use planscope_value::{Marks, Value};
use serde_json::Value as Json;

use super::Walk;
use super::resource::Instance;
use crate::config::ROOT;
use crate::graph::{Item, NodeId, NodeKind};
use crate::schema_paths::with_schema_marks;
use crate::{Action, DataRead, InstanceAddress, Mode, ObjectKey, Reason, ResourceChange, assumed, propose};

impl Walk<'_> {
    pub(super) fn plan_read(&mut self, instance: &Instance) -> Option<Value> {
        self.planning.claimed.insert(instance.address.clone());
        self.refuse_self_reference(instance)?;
        self.preconditions(instance)?;
        let mut config = self.arguments(instance)?.value;
        // Real Terraform would know these arguments, and would not put the read off for them.
        let only_assumed = assumed::subject(&config).is_some() && self.current(&instance.address).is_some();
        if let Some(prior) = self.current(&instance.address).filter(|_| only_assumed) {
            config = assumed::unchanged_from(&prior, &config);
        }
        let waits_for = self.pending_dependency(instance);
        let always_waits = !instance.declaration.depends_on.is_empty()
            && !self.revision.terraform.has(Behaviour::DependsOnWaitsOnlyForChanges);
        let is_put_off = always_waits
            || waits_for.is_some()
            || instance.provider.provider.reads_during_apply(&instance.schema.name);
        let (reason, value) = if config.is_wholly_known() && !is_put_off {
            let value = self.read(instance, &config)?;
            (instance.declaration.check.as_ref().map(|_| Reason::ReadBecauseCheckNested), value)
        } else {
            self.state.objects.remove(&ObjectKey::current(instance.address.clone()));
            let reason = if config.is_wholly_known() {
                Reason::ReadBecauseDependencyPending
            } else {
                Reason::ReadBecauseConfigUnknown
            };
            (Some(reason), self.not_yet_read(instance, &config))
        };
        if reason.is_some() {
            let change = instance.change(Action::Read, instance.null(), value.clone());
            self.add_change(instance, ResourceChange { reason, waits_for, ..change });
        }
        self.postconditions(instance, value)
    }

    /// The configuration, with every computed attribute that it leaves out unknown.
    fn not_yet_read(&self, instance: &Instance, config: &Value) -> Value {
        let block = &instance.schema.block;
        let unknown = Value::unknown(block.implied_type().clone());
        let planned = propose(self.revision.terraform, block, &unknown, &config.unmarked_deep());
        instance.claim_unknowns(&with_schema_marks(block, planned.marked_like(config)), config)
    }

    pub(super) fn read(&mut self, instance: &Instance, config: &Value) -> Option<Value> {
        let (address, span) = (instance.address.to_string(), instance.declaration.span);
        let given = match self.scenario.data.get(&address).map(|text| serde_json::from_str::<Json>(text)) {
            None => None,
            Some(Ok(given @ Json::Object(_))) => Some(given),
            Some(other) => {
                let why =
                    other.err().map_or_else(|| "it is not an object".to_owned(), |error| error.to_string());
                return self.fail(
                    "Invalid stand-in value",
                    format!("The JSON given for {address} can't be used: {why}."),
                    span,
                );
            }
        };
        let reading = self.configured(instance)?.read_data(
            instance.schema,
            &config.unmarked_deep(),
            given.as_ref(),
            self.files,
            self.cloud,
        );
        let reading = match reading {
            Ok(reading) => reading,
            Err(problem) => {
                return self.report_problems(&instance.address, Some(instance.form), [problem]).and(None);
            }
        };
        let source = match (given, reading.stand_in) {
            (Some(_), _) => DataSource::Given,
            (None, true) => DataSource::StandIn,
            (None, false) => DataSource::Computed,
        };
        if source == DataSource::StandIn {
            let message =
                "Planscope can't ask the real service, so what this data source returns is made up.";
            self.assume(AssumptionKind::StandInData, &address, message.to_owned(), Some(span));
        }
        let value = with_schema_marks(&instance.schema.block, reading.value.marked_like(config));
        let value = value.with_origin(Some(assumed::origin(&address, span)));
        self.store(instance, value.clone());
        self.trail.data.push(DataRead { address: instance.address.clone(), value: value.clone(), source });
        Some(value)
    }

    /// It is opened afresh in each walk, and never stored.
    pub(super) fn open_ephemeral(&mut self, instance: &Instance) -> Option<Value> {
        self.preconditions(instance)?;
        let config = self.arguments(instance)?.value;
        let value = if config.is_wholly_known() && self.pending_dependency(instance).is_none() {
            match self.configured(instance)?.read_data(
                instance.schema,
                &config.unmarked_deep(),
                None,
                self.files,
                self.cloud,
            ) {
                Ok(reading) => with_schema_marks(&instance.schema.block, reading.value.marked_like(&config)),
                Err(problem) => {
                    return self.report_problems(&instance.address, Some(instance.form), [problem]).and(None);
                }
            }
        } else {
            self.not_yet_read(instance, &config)
        };
        self.postconditions(instance, value.marked(Marks::EPHEMERAL))
    }

    /// A managed resource with changes pending, which the read must wait for.
    fn pending_dependency(&self, instance: &Instance) -> Option<String> {
        let graph = self.graph;
        let module = graph.nodes[instance.id].module;
        let is_pending = |id: &NodeId| {
            let is_managed =
                graph.resource(*id).is_some_and(|node| node.declaration.name.mode == Mode::Managed);
            // Within one module, only the same instance of the module counts.
            let counts = |modules: &rustc_hash::FxHashSet<_>| {
                graph.nodes[*id].module != module || modules.contains(&instance.address.module)
            };
            is_managed && self.planning.pending.get(id).is_some_and(counts)
        };
        let awaited = self.awaited(instance);
        let changing = awaited.iter().find(|id| is_pending(id)).map(|id| graph.name(*id));
        changing.or_else(|| awaited.iter().find_map(|id| self.orphan_inside(*id)))
    }

    /// A resource with an object to destroy, if the node stands for the whole of its module.
    fn orphan_inside(&self, id: NodeId) -> Option<String> {
        let node = &self.graph.nodes[id];
        let NodeKind::Close(call) = &node.kind else { return None };
        let modules = &self.graph.config.modules;
        let called = &modules[*modules[node.module].children.get(&call.name)?].address;
        let is_orphan = |address: &&InstanceAddress| {
            address.resource.mode == Mode::Managed
                && address.module.calls().take(called.0.len()).eq(called.calls())
                && !self.planning.claimed.contains(address)
                && !self.graph.is_inside_missing_module(ROOT, &address.module)
        };
        let stored = self.state.objects.keys().filter(|_| self.applying.is_none());
        stored.map(|key| &key.address).find(is_orphan).map(InstanceAddress::without_keys)
    }

    /// The resources that it names, and all that is behind the rest of its `depends_on` or behind that of an
    /// enclosing module.
    fn awaited(&self, instance: &Instance) -> Vec<NodeId> {
        let (graph, node) = (self.graph, &self.graph.nodes[instance.id]);
        if instance.declaration.has_conditions() {
            return graph.closure(node.needs.iter().copied(), |_| false);
        }
        let callers =
            std::iter::successors(graph.config.modules[node.module].parent.as_ref(), |(module, _)| {
                graph.config.modules[*module].parent.as_ref()
            });
        let calls = callers.filter_map(|(module, call)| graph.find(*module, Item::Expand(call.name.clone())));
        let (mut awaited, mut others): (Vec<_>, Vec<_>) =
            node.depends_on.iter().partition(|id| graph.resource(**id).is_some());
        others.extend(calls.flat_map(|id| &graph.nodes[id].depends_on));
        awaited.extend(graph.closure(others, |_| false));
        awaited.extend(node.references.iter().map(|(_, target)| *target));
        awaited
    }
}
