//! What providers know and do: packs, validation, both plugin models and a simulated API.

mod builtin;
mod cloud;
mod configured;
mod framework;
mod json;
mod objects;
mod overlay;
pub mod pack;
mod provider;
mod request;
pub mod schema;
mod sdk;
mod stored;
pub mod validate;

pub use builtin::terraform::inert_resource_type;
pub use cloud::Cloud;
pub use configured::{Configured, Planned, Reading};
pub use overlay::FieldRules;
pub use provider::{Provider, Upgraded};
pub use sdk::{
    FlatChange, FlatDiff, Flatmap, HashPart, HashedElement, HashedSet, Side, UNKNOWN_MARKER, flatten,
    hash_set,
};
pub use validate::Problem;
