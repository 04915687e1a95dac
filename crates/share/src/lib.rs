//! What leaves the browser when the user asks: links, scenario files, bug reports and runnable files.
//!
//! All of it works on plain data, and on text that need not parse.

mod archive;
mod bug_report;
pub mod link;
mod minimise;
mod secrets;
mod tokens;

pub use archive::runnable_files;
pub use bug_report::bug_report;
pub use minimise::Minimiser;
pub use secrets::{Knowledge, redact};

/// The address of the block that an instance belongs to.
pub fn without_keys(address: &str) -> String {
    address.split('[').filter_map(|part| part.rsplit(']').next()).collect()
}
