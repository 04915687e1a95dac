//! What a provider says when Terraform asks it to validate a configuration.

mod problem;

pub use problem::Problem;
