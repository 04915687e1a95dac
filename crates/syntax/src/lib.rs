//! Terraform's native and JSON syntax, read into one compact tree with spans.

mod analysis;
mod body;
mod diagnostic;
mod expr;
mod file;
mod json;
mod native;
mod schema;
mod sources;

pub use body::{Attribute, Block, Body, Content, Label};
pub use diagnostic::{Diagnostic, MAX_CANDIDATES, closest_name, did_you_mean};
pub use expr::{
    Accessor, BinaryOperator, Call, Expr, ExprKind, ForBinding, ForExpr, JsonString, ObjectItem, Step,
    StepKind, TemplatePart, Traversal, UnaryOperator,
};
pub use file::{ParsedFile, parse_file};
pub use native::lexer::{self, is_identifier};
pub use native::{parse_expression, parse_template};
pub use planscope_scenario::{FileId, Span};
pub use schema::{BodySchema, Schema};
pub use sources::Sources;
