//! What Terraform remembers between runs.

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_provider::schema::ResourceSchema;
use planscope_value::{Path, Value};
use serde_json::Value as Json;

use crate::{InstanceAddress, ModuleAddress, ProviderSource};

#[derive(Clone, Debug, Default)]
pub struct State {
    pub lineage: Option<String>,
    pub serial: u64,
    pub objects: BTreeMap<ObjectKey, Object>,
    /// The root module's. A sensitive one is marked as a whole.
    pub outputs: BTreeMap<EcoString, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectKey {
    pub address: InstanceAddress,
    /// Set on an old object that `create_before_destroy` has replaced but not yet destroyed.
    pub deposed: Option<EcoString>,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub provider: ProviderAddress,
    pub attributes: Attributes,
    pub tainted: bool,
    pub create_before_destroy: bool,
    /// The resource blocks that it depended on when it was last applied.
    pub dependencies: Rc<[String]>,
    /// What a state file held that only real providers read, kept to be written back.
    pub opaque: Rc<[(String, Json)]>,
}

#[derive(Clone, Debug)]
pub enum Attributes {
    /// As read from a file. It takes the provider's schema to decode.
    Stored { json: Rc<Json>, schema_version: u32, sensitive: Vec<Path> },
    /// With its sensitive marks.
    Decoded { value: Value, schema: Rc<ResourceSchema> },
}

/// One configuration of a provider.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderAddress {
    /// Without keys.
    pub module: ModuleAddress,
    pub source: ProviderSource,
    pub alias: Option<EcoString>,
}

impl ObjectKey {
    pub fn current(address: InstanceAddress) -> Self {
        Self { address, deposed: None }
    }
}

impl std::fmt::Display for ProviderAddress {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.module.qualify(format_args!("provider[\"{}\"]", self.source)))?;
        self.alias.iter().try_for_each(|alias| write!(f, ".{alias}"))
    }
}
