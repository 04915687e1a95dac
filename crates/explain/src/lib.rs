//! Why a run went as it did. Everything here is read from the values that the run itself kept.

mod assignment;
pub mod chains;
mod changes;
mod findings;
mod graph;
mod history;
mod labels;
mod leaves;
pub mod locate;
mod pairing;
mod place;
mod secrets;
mod sets;
mod shown;
mod trace;
mod unknowns;
pub mod words;
mod written;

pub use assignment::assign;
pub use changes::{Comparing, compare_values, output_tree, resource_tree};
pub use findings::{Diagnosis, Remedy, diagnoses, findings};
pub use graph::dependency_graph;
pub use labels::labels;
pub use leaves::{
    Difference, described, differ_only_in_blanks, differences, extended, is_blank, last_name, leaves,
};
pub use pairing::compare_elements;
pub use secrets::{blank_secrets, concealed, sensitive_texts};
pub use sets::set_links;
pub use shown::{Viewer, brief, hidden, shown};
pub use trace::{trace, write_comparison, write_trace};
pub use written::Written;
