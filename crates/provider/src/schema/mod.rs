//! The shape of a provider's resources, with the facts that the probe measured.

mod block;
mod facts;
mod guess;
mod validator;

use std::rc::Rc;

use ecow::EcoString;
use serde::{Deserialize, Serialize};

pub use block::{Attribute, Block, Member, NestedBlock, NestedType, Nesting};
pub use facts::{Equivalence, Facts, Gate, Normalisation, Probed, Relation, RelationKind, SetHash};
pub use validator::{Bounds, Check, Format, Validator, Wording};

/// One resource type, data source or ephemeral resource, or the provider's own configuration.
#[derive(Clone, Debug, PartialEq)]
pub struct ResourceSchema {
    pub name: EcoString,
    pub kind: SchemaKind,
    /// The version of the stored state's shape.
    pub version: u32,
    pub block: Rc<Block>,
    pub plugin: Plugin,
    pub probing: Probing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum SchemaKind {
    Provider,
    Resource,
    DataSource,
    Ephemeral,
}

/// The library that a type is written with. One provider may mix the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Plugin {
    Sdk,
    Framework,
}

/// How much the probe learned about a type. [`Facts::probed`] says the same of each member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Probing {
    /// Only the schema is known, and [`ResourceSchema::plugin`] is a guess from its shape.
    SchemaOnly,
    /// The provider refused to plan some of the arguments.
    Partial,
    /// Every argument was planned, or validated if the type has no plan.
    Full,
}
