//! Makes a pack by questioning a provider binary over its plugin protocol.

mod isolation;
mod mock;
mod pack;
mod plugin;
mod settings;
mod target;

pub use pack::PackCommand;
