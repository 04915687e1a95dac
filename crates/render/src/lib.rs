//! What Terraform would print for a run, as text and as JSON.

mod diff;
mod text;

pub use diff::{BlockGroup, Diff, Shape};
pub use text::{Ink, Page, format_value};
