//! Addresses of modules, resources and their instances, ordered as Terraform lists them.

use std::cmp::Ordering;
use std::fmt::{self, Write};

use ecow::{EcoString, EcoVec};
use planscope_provider::schema::SchemaKind;
use planscope_syntax::{Span, StepKind, Traversal, parse_expression};
use planscope_value::{Value, go_quote};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Data,
    Ephemeral,
    Managed,
}

/// A resource block's address inside its module.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceName {
    pub mode: Mode,
    pub type_name: EcoString,
    pub name: EcoString,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum InstanceKey {
    #[default]
    None,
    Index(usize),
    Name(EcoString),
}

/// The calls that lead to one instance of a module; none for the root.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModuleAddress(pub EcoVec<(EcoString, InstanceKey)>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceAddress {
    pub module: ModuleAddress,
    pub resource: ResourceName,
    pub key: InstanceKey,
}

/// An address as users write it in `-target`, `moved` or `removed`: a module or a resource, whose
/// last key may be left out to mean every instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AddressPattern {
    pub module: ModuleAddress,
    pub resource: Option<(ResourceName, InstanceKey)>,
}

/// A provider's full name, such as `registry.terraform.io/hashicorp/aws`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderSource {
    pub host: EcoString,
    pub namespace: EcoString,
    pub name: EcoString,
}

impl Mode {
    pub fn schema_kind(self) -> SchemaKind {
        match self {
            Self::Data => SchemaKind::DataSource,
            Self::Ephemeral => SchemaKind::Ephemeral,
            Self::Managed => SchemaKind::Resource,
        }
    }
}

impl InstanceKey {
    pub fn from_value(value: &Value) -> Option<Self> {
        match value.as_string() {
            Some(name) => Some(Self::Name(name.clone())),
            None => value.as_number()?.to_usize().map(Self::Index),
        }
    }

    pub fn to_value(&self) -> Option<Value> {
        match self {
            Self::None => None,
            Self::Index(index) => Some(Value::number(*index)),
            Self::Name(name) => Some(Value::string(name.clone())),
        }
    }

    pub fn is_none(&self) -> bool {
        *self == Self::None
    }
}

impl ModuleAddress {
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn child(&self, call: EcoString, key: InstanceKey) -> Self {
        Self(self.0.iter().cloned().chain([(call, key)]).collect())
    }

    /// The names of the calls, without their keys.
    pub fn calls(&self) -> impl Iterator<Item = &EcoString> {
        self.0.iter().map(|(call, _)| call)
    }

    pub fn without_keys(&self) -> Self {
        Self(self.calls().map(|call| (call.clone(), InstanceKey::None)).collect())
    }

    /// The address of something that this module calls `local`.
    pub fn qualify(&self, local: impl fmt::Display) -> String {
        if self.is_root() { local.to_string() } else { format!("{self}.{local}") }
    }
}

impl InstanceAddress {
    /// The address of the block that declares the instance.
    pub fn without_keys(&self) -> String {
        self.module.without_keys().qualify(&self.resource)
    }
}

impl AddressPattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        let traversal = parse_expression(text, Span::default()).ok().and_then(|expr| expr.as_traversal());
        Self::from_traversal(
            &traversal.ok_or("Write an address such as aws_instance.web[0] or module.network.")?,
        )
    }

    /// The error is a sentence for a diagnostic's detail.
    pub fn from_traversal(traversal: &Traversal) -> Result<Self, String> {
        let mut names = vec![(traversal.root.clone(), InstanceKey::None)];
        for step in &traversal.steps {
            match (&step.kind, names.last_mut()) {
                (StepKind::Attribute(name), _) => names.push((name.clone(), InstanceKey::None)),
                (StepKind::Index(key), Some((_, slot @ InstanceKey::None))) => {
                    *slot = InstanceKey::from_value(key)
                        .ok_or("An instance key is a string or a whole number.")?;
                }
                _ => return Err("An address takes one instance key after a name, not two.".into()),
            }
        }
        let mut module = ModuleAddress::default();
        let mut rest = &names[..];
        while let [(word, InstanceKey::None), call, after @ ..] = rest
            && word == "module"
        {
            module.0.push(call.clone());
            rest = after;
        }
        let mode = match rest.first() {
            None => return Ok(Self { module, resource: None }),
            Some((word, InstanceKey::None)) if word == "data" => Mode::Data,
            Some((word, InstanceKey::None)) if word == "ephemeral" => Mode::Ephemeral,
            _ => Mode::Managed,
        };
        let skips_prefix = mode != Mode::Managed || (rest.len() == 3 && rest[0].0 == "resource");
        let [(type_name, InstanceKey::None), (name, key)] = &rest[usize::from(skips_prefix)..] else {
            return Err("A resource's address is its type and its name, then at most an instance key.".into());
        };
        let resource = ResourceName { mode, type_name: type_name.clone(), name: name.clone() };
        Ok(Self { module, resource: Some((resource, key.clone())) })
    }

    /// The one resource instance that this names, taking a missing key as no key.
    pub fn instance(&self) -> Option<InstanceAddress> {
        let (resource, key) = self.resource.clone()?;
        Some(InstanceAddress { module: self.module.clone(), resource, key })
    }

    pub fn without_keys(&self) -> Self {
        let resource = self.resource.clone().map(|(name, _)| (name, InstanceKey::None));
        Self { module: self.module.without_keys(), resource }
    }

    /// The same address, for a pattern that is written in the module at `base`.
    pub fn inside(&self, base: &ModuleAddress) -> Self {
        Self { module: ModuleAddress(base.0.iter().chain(&self.module.0).cloned().collect()), ..self.clone() }
    }

    /// The key at the very end.
    pub fn last_key(&self) -> &InstanceKey {
        let of_module = self.module.0.last().map(|(_, key)| key);
        self.resource.as_ref().map(|(_, key)| key).or(of_module).unwrap_or(&InstanceKey::None)
    }

    /// Whether the instance is what this names, or lies inside it.
    pub fn contains(&self, address: &InstanceAddress) -> bool {
        let fits = |pattern: &InstanceKey, key: &InstanceKey| pattern.is_none() || pattern == key;
        match (&self.resource, self.module.0.split_last()) {
            (Some((resource, key)), _) => {
                self.module == address.module && *resource == address.resource && fits(key, &address.key)
            }
            (None, Some(((call, key), parents))) => {
                let inner = address.module.0.strip_prefix(parents).and_then(<[_]>::first);
                inner.is_some_and(|(name, actual)| name == call && fits(key, actual))
            }
            (None, None) => true,
        }
    }
}

impl ProviderSource {
    /// The provider that a local name means when no `required_providers` says otherwise.
    pub fn implied_by(name: &str) -> Self {
        let (host, namespace) = if name == "terraform" {
            ("terraform.io", "builtin")
        } else {
            ("registry.terraform.io", "hashicorp")
        };
        Self { host: host.into(), namespace: namespace.into(), name: name.into() }
    }

    /// Reads `name`, `namespace/name` or `host/namespace/name`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let mut parts = text.rsplit('/');
        let mut source = Self::implied_by(parts.next()?);
        if let Some(namespace) = parts.next() {
            source.namespace = namespace.into();
            source.host = parts.next().unwrap_or("registry.terraform.io").into();
        }
        let is_name =
            |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "-.:".contains(c));
        (parts.next().is_none() && text.split('/').all(is_name)).then_some(source)
    }

    pub fn is_builtin(&self) -> bool {
        self.namespace == "builtin"
    }
}

impl Ord for ModuleAddress {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.len().cmp(&other.0.len()).then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for ModuleAddress {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As plan JSON and state files name it.
impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Data => "data",
            Self::Ephemeral => "ephemeral",
            Self::Managed => "managed",
        })
    }
}

impl fmt::Display for ResourceName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.mode != Mode::Managed {
            write!(f, "{}.", self.mode)?;
        }
        write!(f, "{}.{}", self.type_name, self.name)
    }
}

/// With its brackets, in a form that reads back as HCL.
impl fmt::Display for InstanceKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Name(name) => write!(f, "[{}]", go_quote(name).replace("${", "$${").replace("%{", "%%{")),
        }
    }
}

impl fmt::Display for ModuleAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, (call, key)) in self.0.iter().enumerate() {
            write!(f, "{}module.{call}{key}", if index == 0 { "" } else { "." })?;
        }
        Ok(())
    }
}

impl fmt::Display for InstanceAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.module.is_root() {
            self.module.fmt(f)?;
            f.write_char('.')?;
        }
        write!(f, "{}{}", self.resource, self.key)
    }
}

impl fmt::Display for AddressPattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.instance() {
            Some(instance) => instance.fmt(f),
            None => self.module.fmt(f),
        }
    }
}

impl fmt::Display for ProviderSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}/{}", self.host, self.namespace, self.name)
    }
}
