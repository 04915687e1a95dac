//! A configuration as declared. The modern engine's graph and every explanation read a lowered copy of it.

mod check;
mod inputs;
mod lower;
mod raw;
mod read;
mod tree;

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_core::ResourceName;
use planscope_core::config::{Config, ProviderRef};
use planscope_syntax::Span;
use planscope_value::Value;

use crate::hcl::Key;
use crate::problem::Problem;
pub use lower::traversal;
pub use raw::{Braces, Raw, Reader, as_text, merged};

pub struct Program {
    /// By [`ModuleId`](planscope_core::config::ModuleId).
    pub modules: Vec<Rc<Module>>,
    pub lowered: Rc<Config>,
    /// From loading and from the checks that evaluate nothing.
    pub problems: Vec<Problem>,
    /// The values of the root module's variables.
    pub inputs: BTreeMap<EcoString, Value>,
    pub input_problems: Vec<Problem>,
}

#[derive(Default)]
pub struct Module {
    pub variables: BTreeMap<EcoString, Variable>,
    pub locals: BTreeMap<EcoString, Local>,
    pub outputs: BTreeMap<EcoString, Output>,
    pub resources: BTreeMap<ResourceName, Resource>,
    pub calls: BTreeMap<EcoString, Call>,
    pub providers: BTreeMap<ProviderRef, Provider>,
    pub required_version: Option<Key>,
    pub backend: Option<Key>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    String,
    List,
    Map,
}

pub struct Variable {
    pub span: Span,
    pub shape: Shape,
    pub default: Option<Raw>,
    pub description: Option<EcoString>,
}

pub struct Local {
    pub span: Span,
    pub value: Raw,
}

pub struct Output {
    pub span: Span,
    pub value: Raw,
    pub sensitive: bool,
    pub depends_on: Vec<Key>,
}

pub struct Resource {
    pub span: Span,
    pub type_span: Span,
    /// A map, without the meta-arguments.
    pub body: Raw,
    pub count: Option<Raw>,
    pub provider: Option<ProviderRef>,
    pub depends_on: Vec<Key>,
    pub lifecycle: Lifecycle,
    /// A map of its `provisioner` and `connection` blocks, which are never run.
    pub provisioning: Raw,
}

#[derive(Default)]
pub struct Lifecycle {
    pub create_before_destroy: bool,
    pub prevent_destroy: bool,
    /// How the ignored keys start, or `*`.
    pub ignore_changes: Vec<Key>,
}

pub struct Call {
    pub span: Span,
    pub source: Key,
    /// A map.
    pub arguments: Raw,
    /// The caller's configurations, by their name inside the module.
    pub providers: BTreeMap<ProviderRef, ProviderRef>,
}

pub struct Provider {
    pub span: Span,
    pub version: Option<Key>,
    pub body: Raw,
}

impl Shape {
    pub fn of(value: &Value) -> Self {
        match value {
            _ if value.as_items().is_some() => Self::List,
            _ if value.as_entries().is_some() => Self::Map,
            _ => Self::String,
        }
    }

    /// The value for a variable of this shape. A map may come as a list of one map.
    pub fn admit(self, value: &Value) -> Result<Value, String> {
        match (self, value.items()) {
            _ if !value.is_known() || Self::of(value) == self => Ok(as_text(value)),
            (Self::Map, [only]) if Self::of(only) == Self::Map => Ok(as_text(only).marked(value.marks())),
            _ => Err(format!("should be type {self}, got {}", Self::of(value))),
        }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
