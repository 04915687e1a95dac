//! Terraform's output for people.

mod changes;
mod page;
mod value;

pub use page::{Ink, Page};
pub use value::format_value;
