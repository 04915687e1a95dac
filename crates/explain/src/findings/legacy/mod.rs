//! The failures of Terraform 0.6 to 0.11.

mod apply;
mod validation;

pub use apply::{mismatch, splat_order};
pub use validation::find;
