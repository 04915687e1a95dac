//! Terraform's own side of a run: modules, validation, the graph, plan, apply and their checks.

mod address;
pub mod assumed;
pub mod config;
mod consistency;
mod cycle;
mod form;
mod frames;
pub mod graph;
mod ignore_changes;
pub mod legacy;
mod plan;
mod proposal;
mod providers;
mod provisioners;
mod reference;
mod relevance;
mod run;
mod schema_paths;
mod scope;
mod secrets;
mod site;
mod state;
mod walk;

pub use address::{
    AddressPattern, InstanceAddress, InstanceKey, Mode, ModuleAddress, ProviderSource, ResourceName,
};
pub use consistency::{
    Inconsistency, InconsistencyKind, elements_correlate, incompatibilities, invalidities,
};
pub use cycle::{Host, run, run_with};

pub use plan::*;
pub use proposal::{pair_set_elements, propose};
pub use providers::{Providers, Request as ProviderRequest};
pub use reference::{Reference, Subject};
pub use run::{Run, Step};
pub use schema_paths::with_schema_marks;
pub use secrets::SHORTEST_SECRET;
pub use site::Site;
pub use state::{Attributes, Object, ObjectKey, ProviderAddress, State};
pub use walk::limits::{MAX_INSTANCES, MAX_WEIGHT};
