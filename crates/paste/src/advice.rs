//! Pieces that several explanations share.

use planscope_scenario::Behaviour;
use planscope_scenario::report::{Likelihood, LikelyCause};

pub const APPLY_AGAIN: &str =
    "Plan and apply again: what the failed apply created or read is known from then on.";

pub fn cause(
    likelihood: Likelihood,
    title: impl Into<String>,
    why: impl Into<String>,
    next_step: impl Into<String>,
) -> LikelyCause {
    LikelyCause { likelihood, title: title.into(), why: why.into(), next_step: next_step.into() }
}

/// The version of Terraform that brought a behaviour.
pub fn first_with(behaviour: Behaviour) -> String {
    behaviour.row().era.since.map(String::from).unwrap_or_default()
}
