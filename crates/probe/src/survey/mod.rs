//! Learns one type's facts from a provider's replies.
//!
//! Each call tests many members at once. When the provider refuses a configuration, it is split in halves
//! until the members that it objects to are found, and those stay marked as unprobed.

mod blame;
mod contexts;
mod creates;
mod equivalences;
mod gates;
mod messages;
mod planning;
mod relations;
mod set_hashes;
mod slots;
#[cfg(test)]
mod tests;
mod updates;
mod validators;

pub use set_hashes::colliding;

use planscope_provider::schema::{Plugin, Probed, Probing, ResourceSchema, SchemaKind};
use planscope_provider::validate::Problem;
use planscope_value::Value;
use rustc_hash::FxHashMap;

use crate::plugin::Subject;
use crate::samples;
use crate::settings::Settings;
use relations::Relations;
use slots::{Draft, Id, Slots};

/// How many calls validating or planning one type may take.
const MAX_CALLS: usize = 500;
const MIN_CALLS: usize = 30;
const MIN_PLAN_CALLS: usize = 90;
const MAX_GATE_CALLS: usize = 200;

/// In the units of [`allowed_calls`]. A call that costs more than the limit takes seconds.
const COST_OF_A_PHASE: usize = 400_000;
const MAX_COST_OF_A_CALL: usize = 100_000;

struct Survey<'a> {
    subject: &'a mut dyn Subject,
    schema: &'a ResourceSchema,
    sdk: bool,
    slots: Slots<'a>,
    relations: Relations,
    /// The least that the provider will plan.
    base: Draft,
    /// Whether prior states get made-up values for computed attributes.
    fills: bool,
    /// Groups that the provider would not plan in any context.
    refused: Vec<Id>,
    /// The words of the latest refusal to plan.
    refusal: String,
    /// Whether the latest request for a plan got no reply.
    crashed: bool,
    calls_left: usize,
}

/// The schema with all that the provider reveals about it.
pub fn survey(subject: &mut dyn Subject, schema: &ResourceSchema, settings: &Settings) -> ResourceSchema {
    let schema = &with_true_plugin(subject, schema);
    let Some(calls) = allowed_calls(schema) else { return schema.clone() };
    let (sdk, slots) = (schema.plugin == Plugin::Sdk, Slots::new(&schema.block));
    let mut survey = Survey {
        subject,
        schema,
        sdk,
        slots,
        relations: Relations::new(),
        base: Draft::default(),
        fills: true,
        refused: Vec::new(),
        refusal: String::new(),
        crashed: false,
        calls_left: calls,
    };
    survey.set_aside_timeouts();
    let covers = survey.learn_relations();
    survey.calls_left = calls;
    survey.learn_validators(&covers);
    survey.calls_left = calls.max(MIN_PLAN_CALLS);
    if schema.kind == SchemaKind::Resource && survey.find_base(&covers) {
        survey.learn_defaults(settings);
        let batches = survey.plannable_batches();
        if sdk {
            survey.learn_set_hashes();
        }
        if survey.plans_updates() {
            survey.learn_updates(&batches);
            if sdk {
                survey.learn_equivalences(&batches);
                survey.learn_empty_defaults();
                // These facts are rare, and not worth the time that the largest types take to answer.
                survey.calls_left = if calls > MIN_PLAN_CALLS { calls.min(MAX_GATE_CALLS) } else { 0 };
                survey.learn_reverting();
                survey.learn_gates(&batches);
            }
        }
    }
    ResourceSchema { block: survey.slots.learned(&schema.block), probing: survey.probing(), ..schema.clone() }
}

/// A call costs the provider time in proportion to the type's whole schema, and the framework several times more.
fn allowed_calls(schema: &ResourceSchema) -> Option<usize> {
    let members = slots::size(&schema.block, &mut FxHashMap::default()).max(1);
    let cost = if schema.plugin == Plugin::Sdk { members } else { 8 * members };
    (cost <= MAX_COST_OF_A_CALL).then(|| (COST_OF_A_PHASE / cost).clamp(MIN_CALLS, MAX_CALLS))
}

/// The libraries word their complaints about missing and read-only attributes differently.
fn with_true_plugin(subject: &mut dyn Subject, schema: &ResourceSchema) -> ResourceSchema {
    let mut config = schema.block.empty_value();
    if let Some(read_only) =
        schema.block.attributes.iter().find(|each| !each.is_argument() && each.ty.is_primitive())
    {
        config = config.with_entry(&read_only.name, samples::plain(&read_only.ty, 0));
    }
    let plugin = subject.validate(schema, &config).into_iter().flatten().find_map(|problem| {
        match problem.summary.as_str() {
            "Missing required argument" | "Value for unconfigurable attribute" => Some(Plugin::Sdk),
            "Missing Configuration for Required Attribute"
            | "Invalid Configuration for Read-Only Attribute" => Some(Plugin::Framework),
            _ => None,
        }
    });
    match plugin {
        Some(plugin) if plugin != schema.plugin => schema.clone().written_with(plugin),
        _ => schema.clone(),
    }
}

impl Survey<'_> {
    fn validate(&mut self, config: &Value) -> Option<Vec<Problem>> {
        self.calls_left = self.calls_left.checked_sub(1)?;
        self.subject.validate(self.schema, config)
    }

    /// The `timeouts` block is the library's own, and the same everywhere.
    fn set_aside_timeouts(&mut self) {
        for id in self.slots.select(|slot| slot.names[0] == "timeouts") {
            if self
                .slots
                .find(["timeouts"])
                .is_some_and(|top| !self.slots[top].ty.is_collection() && self.slots[top].is_group())
            {
                self.slots[id].argument = false;
                self.slots[id].facts.probed = Probed { create: true, update: true, validation: true };
            }
        }
    }

    fn by_depth(&self, ids: Vec<Id>) -> Vec<Vec<Id>> {
        let mut levels = std::collections::BTreeMap::<_, Vec<_>>::new();
        for id in ids {
            levels.entry(self.slots[id].names.len()).or_default().push(id);
        }
        levels.into_values().collect()
    }

    /// The arguments that a configuration can reach.
    fn arguments(&self) -> Vec<Id> {
        let reachable = |id: &Id| {
            self.slots.lineage(*id).all(|id| self.slots[id].argument && self.slots[id].twin.is_none())
        };
        self.slots.ids().filter(reachable).collect()
    }

    fn probing(&self) -> Probing {
        let is_probed = |id: &Id| {
            let (slot, planned) = (&self.slots[*id], self.schema.kind == SchemaKind::Resource);
            let Probed { create, update, validation } = slot.facts.probed;
            if planned && !slot.write_only { create && update } else { validation }
        };
        let (probed, unprobed): (Vec<Id>, Vec<Id>) = self.arguments().into_iter().partition(is_probed);
        match (probed.is_empty(), unprobed.is_empty()) {
            (_, true) => Probing::Full,
            (false, false) => Probing::Partial,
            (true, false) => Probing::SchemaOnly,
        }
    }
}
