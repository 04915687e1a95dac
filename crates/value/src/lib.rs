//! Terraform's value model. Every value has a type, even when null or unknown, and is cheap to clone.

mod containers;
mod convert;
mod equality;
mod go_syntax;
mod json;
mod marks;
mod number;
mod path;
mod set_order;
mod types;
mod unify;
mod unknown;
mod value;
mod walk;

pub use containers::{Entries, Items};
pub use convert::{convert, is_convertible};
pub use ecow::{EcoString, eco_format};
pub use go_syntax::{GoSyntax, go_quote, is_printable};
pub use marks::Marks;
pub use number::{Number, NumberError};
pub use path::{Path, Step, ValueError};
pub use set_order::in_set_order;
pub use types::{ObjectType, TupleType, Type};
pub use unify::unify;
pub use unknown::{Bound, Origin, Refinement, Unknown};
pub use value::{Data, Value};
