//! What providers know and do: packs, validation, both plugin models and a simulated API.

mod builtin;
mod cloud;
mod configured;
mod framework;
mod json;
mod objects;
pub mod pack;
mod provider;
pub mod schema;
mod sdk;
mod stored;
pub mod validate;

pub use cloud::Cloud;
pub use configured::{Configured, Planned, Reading};
pub use provider::{Provider, Upgraded};
pub use sdk::{HashPart, HashedElement, HashedSet, Side, UNKNOWN_MARKER, hash_set};
pub use validate::Problem;
