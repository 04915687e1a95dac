//! What Terraform would print for a run, as text and as JSON.

mod diff;
mod heading;
mod json;
pub mod markdown;
mod snippet;
mod text;

pub use diff::{BlockGroup, Diff, Shape};
pub use heading::{Heading, change_action};
pub use json::{diagnostics_json, plan_json, validation_json};
pub use text::{Ink, Page, format_value, step_text};
