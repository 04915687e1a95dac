//! What providers know and do: packs, validation, both plugin models and a simulated API.

pub mod pack;
pub mod schema;
pub mod validate;
