//! Terraform's own side of a run: modules, validation, the graph, plan, apply and their checks.

mod address;
pub mod config;
mod consistency;
mod plan;
mod proposal;
mod run;
mod state;

pub use address::{
    AddressPattern, InstanceAddress, InstanceKey, Mode, ModuleAddress, ProviderSource, ResourceName,
};
pub use consistency::{
    Inconsistency, InconsistencyKind, elements_correlate, incompatibilities, invalidities,
};
pub use plan::*;
pub use proposal::{pair_set_elements, propose};
pub use run::{Run, Step};
pub use state::{Attributes, Object, ObjectKey, ProviderAddress, State};
