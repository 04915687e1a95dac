//! Makes a pack by questioning a provider binary over its plugin protocol.

mod accuracy;
mod convert;
mod isolation;
mod mock;
mod pack;
mod plugin;
mod replay;
mod samples;
mod settings;
mod show;
mod survey;
mod target;

pub use accuracy::AccuracyCommand;
pub use convert::ConvertCommand;
pub use pack::PackCommand;
pub use replay::ReplayCommand;
pub use show::ShowCommand;
