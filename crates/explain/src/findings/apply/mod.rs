//! What shows only during an apply, or in the plan after it.

pub mod final_plan;
pub mod returning_diff;
mod uncorrelated;
