//! Evaluates expressions and templates as Terraform does, oddities included.

mod access;
mod call;
mod conditional;
mod environment;
mod evaluator;
mod functions;
mod iteration;
mod limits;
mod operators;
mod remarks;
mod template;
mod type_constraint;

pub use environment::{Environment, Phase, Scope};
pub use evaluator::{Evaluator, evaluate_constant};
pub use functions::{FunctionHelp, Reading, Timestamp, function_help};
pub use remarks::{Remark, RemarkKind};
pub use type_constraint::TypeConstraint;
