//! A plan as data, with what each stage saw on the way to it.

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_provider::schema::ResourceSchema;
use planscope_scenario::report::{Counts, DataSource};
use planscope_scenario::{Behaviour, Terraform};
use planscope_syntax::Span;
use planscope_value::{Path, Value};

use crate::config::Resource;
use crate::{Inconsistency, InstanceAddress, Mode, ModuleAddress, ObjectKey, ProviderSource, State};

#[derive(Debug, Default)]
pub struct Plan {
    /// In Terraform's order, with those that do nothing. A data source appears only if it is read
    /// during apply.
    pub changes: Vec<ResourceChange>,
    /// What the refresh found changed or deleted.
    pub drift: Vec<ResourceChange>,
    /// The attributes that the planned changes depend on. Terraform prints drift only in these.
    pub relevant_attributes: Vec<(InstanceAddress, Path)>,
    /// The root module's, by name.
    pub outputs: Vec<OutputChange>,
    pub checks: Vec<CheckResult>,
    /// After moves and the refresh, with the data sources that were read.
    pub prior_state: State,
    /// The root module's, as given or by default.
    pub variables: BTreeMap<EcoString, Value>,
    pub is_destroy: bool,
    /// Planning failed, and the changes are those made until then.
    pub errored: bool,
    /// Each `count` or `for_each` that was refused for being unknown.
    pub unknown_repetitions: Vec<UnknownRepetition>,
}

#[derive(Clone, Debug)]
pub struct ResourceChange {
    pub address: InstanceAddress,
    /// Set if the object moved.
    pub previous_address: Option<InstanceAddress>,
    pub deposed: Option<EcoString>,
    pub provider: ProviderSource,
    pub schema: Rc<ResourceSchema>,
    /// `None` if the block is gone from the configuration.
    pub declaration: Option<Rc<Resource>>,
    pub action: Action,
    pub reason: Option<Reason>,
    /// Marked sensitive wherever the configuration, the state or the schema says so; `after` too.
    pub before: Value,
    pub after: Value,
    pub replace_paths: Vec<Path>,
    /// The id of an import.
    pub importing: Option<EcoString>,
    /// The object as the state held it, before the refresh.
    pub stored: Value,
    /// Present where the provider was asked for a plan.
    pub stages: Option<Rc<Stages>>,
    /// For a read put off by a dependency: the resource that has changes pending.
    pub waits_for: Option<String>,
}

/// The values that went to and came from the provider for one plan, with their marks.
#[derive(Clone, Debug)]
pub struct Stages {
    /// After `ignore_changes`.
    pub config: Value,
    /// Null for a new object, and for the new half of a replacement.
    pub prior: Value,
    pub proposed: Value,
    pub planned: Value,
    /// The provider is written with the SDK, so Terraform only logs its [`invalidities`](crate::invalidities).
    pub legacy_type_system: bool,
    pub unknown_blocks: Vec<UnknownBlock>,
}

/// A `dynamic` block whose `for_each` was unknown.
#[derive(Clone, Debug)]
pub struct UnknownBlock {
    /// The names of the enclosing blocks, then its own.
    pub path: Vec<EcoString>,
    /// Of the `for_each` expression.
    pub span: Span,
    pub for_each: Value,
}

#[derive(Clone, Debug)]
pub struct UnknownRepetition {
    /// Of the resource or module call.
    pub address: String,
    /// `count` or `for_each`.
    pub argument: &'static str,
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    NoOp,
    Create,
    Read,
    Update,
    Delete,
    DeleteThenCreate,
    CreateThenDelete,
    Forget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    ReplaceBecauseTainted,
    ReplaceBecauseCannotUpdate,
    ReplaceByRequest,
    ReplaceByTriggers,
    DeleteBecauseNoResourceConfig,
    DeleteBecauseNoModule,
    DeleteBecauseWrongRepetition,
    DeleteBecauseCountIndex,
    DeleteBecauseEachKey,
    DeleteBecauseNoMoveTarget,
    ReadBecauseConfigUnknown,
    ReadBecauseDependencyPending,
    ReadBecauseCheckNested,
}

#[derive(Clone, Debug)]
pub struct OutputChange {
    pub name: EcoString,
    pub action: Action,
    /// Both are without marks.
    pub before: Value,
    pub after: Value,
    /// The output is sensitive now, or was in the state.
    pub sensitive: bool,
    pub span: Option<Span>,
}

/// The conditions of one declaration, over all its instances.
#[derive(Clone, Debug)]
pub struct CheckResult {
    /// Without keys.
    pub module: ModuleAddress,
    pub subject: CheckSubject,
    pub status: CheckStatus,
    pub instances: Vec<CheckInstance>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckSubject {
    Check(EcoString),
    Output(EcoString),
    Resource(crate::ResourceName),
    Variable(EcoString),
}

#[derive(Clone, Debug)]
pub struct CheckInstance {
    pub module: ModuleAddress,
    pub key: crate::InstanceKey,
    pub status: CheckStatus,
    /// The messages of the conditions that failed.
    pub problems: Vec<String>,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckStatus {
    Pass,
    Unknown,
    Fail,
    Error,
}

/// What a data source returned.
#[derive(Clone, Debug)]
pub struct DataRead {
    pub address: InstanceAddress,
    pub value: Value,
    pub source: DataSource,
}

/// What an apply did, up to its end or its failure.
#[derive(Debug, Default)]
pub struct Applied {
    /// In the order in which they happened. A replacement is a `Delete` and a `Create`.
    pub operations: Vec<Operation>,
    /// The plans made again during the apply, by the index of their change in [`Plan::changes`].
    pub final_plans: BTreeMap<usize, FinalPlan>,
    pub checks: Vec<CheckResult>,
    pub state: State,
}

#[derive(Clone, Debug)]
pub struct Operation {
    /// An index into [`Plan::changes`].
    pub change: usize,
    /// `Create`, `Read`, `Update`, `Delete`, `Forget`, or `NoOp` for an import.
    pub action: Action,
    /// Set when the object deleted is a deposed one.
    pub deposed: Option<EcoString>,
    pub before: Value,
    pub after: Value,
}

#[derive(Clone, Debug)]
pub struct FinalPlan {
    pub stages: Rc<Stages>,
    /// Where it departs from the first plan. With any, the apply of this instance failed.
    pub inconsistencies: Vec<Inconsistency>,
}

impl ResourceChange {
    pub fn new(
        address: InstanceAddress,
        provider: ProviderSource,
        schema: Rc<ResourceSchema>,
        action: Action,
        before: Value,
        after: Value,
    ) -> Self {
        Self {
            address,
            previous_address: None,
            deposed: None,
            provider,
            schema,
            declaration: None,
            action,
            reason: None,
            stored: before.clone(),
            before,
            after,
            replace_paths: vec![],
            importing: None,
            stages: None,
            waits_for: None,
        }
    }

    /// The object in the state that this is about.
    pub fn key(&self) -> ObjectKey {
        ObjectKey { address: self.address.clone(), deposed: self.deposed.clone() }
    }
}

impl Action {
    pub fn is_replace(self) -> bool {
        matches!(self, Self::DeleteThenCreate | Self::CreateThenDelete)
    }

    /// The `actions` of plan JSON.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::NoOp => &["no-op"],
            Self::Create => &["create"],
            Self::Read => &["read"],
            Self::Update => &["update"],
            Self::Delete => &["delete"],
            Self::DeleteThenCreate => &["delete", "create"],
            Self::CreateThenDelete => &["create", "delete"],
            Self::Forget => &["forget"],
        }
    }
}

impl Reason {
    /// The `action_reason` of plan JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::ReplaceBecauseTainted => "replace_because_tainted",
            Self::ReplaceBecauseCannotUpdate => "replace_because_cannot_update",
            Self::ReplaceByRequest => "replace_by_request",
            Self::ReplaceByTriggers => "replace_by_triggers",
            Self::DeleteBecauseNoResourceConfig => "delete_because_no_resource_config",
            Self::DeleteBecauseNoModule => "delete_because_no_module",
            Self::DeleteBecauseWrongRepetition => "delete_because_wrong_repetition",
            Self::DeleteBecauseCountIndex => "delete_because_count_index",
            Self::DeleteBecauseEachKey => "delete_because_each_key",
            Self::DeleteBecauseNoMoveTarget => "delete_because_no_move_target",
            Self::ReadBecauseConfigUnknown => "read_because_config_unknown",
            Self::ReadBecauseDependencyPending => "read_because_dependency_pending",
            Self::ReadBecauseCheckNested => "read_because_check_nested",
        }
    }
}

impl CheckStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Unknown => "unknown",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }
}

impl CheckSubject {
    /// The `kind` of plan JSON.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Check(_) => "check",
            Self::Output(_) => "output_value",
            Self::Resource(_) => "resource",
            Self::Variable(_) => "var",
        }
    }
}

impl std::fmt::Display for CheckSubject {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Check(name) => write!(f, "check.{name}"),
            Self::Output(name) => write!(f, "output.{name}"),
            Self::Resource(name) => name.fmt(f),
            Self::Variable(name) => write!(f, "var.{name}"),
        }
    }
}

impl Plan {
    /// Whether applying it would do anything, to an object, an output or the state alone.
    pub fn has_changes(&self, terraform: Terraform) -> bool {
        let acts = |change: &ResourceChange| {
            change.action != Action::NoOp || change.previous_address.is_some() || change.importing.is_some()
        };
        let outputs_change = self.outputs.iter().any(|output| output.action != Action::NoOp);
        self.changes.iter().any(acts) || (outputs_change && terraform.has(Behaviour::OutputChangesArePlanned))
    }

    pub fn counts(&self) -> Counts {
        let managed = self.changes.iter().filter(|change| change.address.resource.mode == Mode::Managed);
        let count = |name| managed.clone().filter(|change| change.action.names().contains(&name)).count();
        Counts {
            import: managed.clone().filter(|change| change.importing.is_some()).count(),
            add: count("create"),
            change: count("update"),
            destroy: count("delete"),
        }
    }
}
