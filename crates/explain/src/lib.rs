//! Why a run went as it did. Everything here is read from the values that the run itself kept.

mod assignment;
pub mod chains;
mod findings;
mod history;
mod leaves;
pub mod locate;
mod place;
mod secrets;
mod sets;
mod shown;
mod trace;
mod unknowns;
pub mod words;
mod written;

pub use findings::{Diagnosis, Remedy, diagnoses, findings};
pub use leaves::{differ_only_in_blanks, extended};
pub use secrets::concealed;
pub use sets::set_links;
pub use shown::Viewer;
pub use trace::trace;
pub use written::Written;
