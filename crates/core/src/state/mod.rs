//! What Terraform remembers between runs.

mod file;
mod moves;

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::{EcoString, eco_format};
use planscope_provider::schema::ResourceSchema;
use planscope_value::{Marks, Path, Value};
use serde_json::Value as Json;

pub(crate) use moves::{MoveStatement, apply_moves, move_statements};

use crate::{InstanceAddress, InstanceKey, ModuleAddress, ProviderSource, ResourceName};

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

impl State {
    /// The key that the instance's object gets if the next apply deposes it. Terraform's is random.
    pub(crate) fn deposed_key(&self, address: &InstanceAddress) -> EcoString {
        eco_format!("{:08x}", crc32fast::hash(format!("{address}{}", self.serial).as_bytes()))
    }
}

impl Object {
    /// The attributes with their sensitive marks. Before a plan has decoded them, their types are
    /// those of plain JSON.
    pub fn value(&self) -> Value {
        match &self.attributes {
            Attributes::Decoded { value, .. } => value.clone(),
            Attributes::Stored { json, sensitive, .. } => {
                with_sensitive(Value::from_plain_json(json).unwrap_or(Value::NULL), sensitive)
            }
        }
    }
}

impl Attributes {
    /// As a file holds them: the JSON, the version of its schema, and the sensitive places.
    pub fn stored(&self) -> (Rc<Json>, u32, Vec<Path>) {
        match self {
            Self::Stored { json, schema_version, sensitive } => {
                (json.clone(), *schema_version, sensitive.clone())
            }
            Self::Decoded { value, schema } => (
                Rc::new(value.to_typed_json(schema.block.implied_type())),
                schema.version,
                value.marked_paths(Marks::SENSITIVE),
            ),
        }
    }
}

pub(crate) fn with_sensitive(value: Value, paths: &[Path]) -> Value {
    paths.iter().fold(value, |value, path| value.marked_at(path, Marks::SENSITIVE))
}

/// The entries of one resource in one instance of a module.
pub(crate) fn of_resource<'a, T>(
    entries: &'a BTreeMap<ObjectKey, T>,
    module: &'a ModuleAddress,
    resource: &'a ResourceName,
) -> impl Iterator<Item = (&'a ObjectKey, &'a T)> {
    let first =
        InstanceAddress { module: module.clone(), resource: resource.clone(), key: InstanceKey::None };
    let is_ours = move |key: &ObjectKey| key.address.module == *module && key.address.resource == *resource;
    entries.range(ObjectKey::current(first)..).take_while(move |(key, _)| is_ours(key))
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
