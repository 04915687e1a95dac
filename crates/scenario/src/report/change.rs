//! The foldable tree of changes.

use serde::{Deserialize, Serialize};

use crate::Range;

/// The change to one resource instance.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ResourceDiff {
    pub address: String,
    /// Such as `aws_instance`.
    pub resource_type: String,
    pub action: ChangeAction,
    /// What follows the address in Terraform's heading, such as `must be replaced`.
    pub headline: String,
    /// Why it is replaced, destroyed, moved or read late.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The whole block in the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// A large plan carries the trees of its first resources only. Ask for another with
    /// [`Request::Change`](super::Request::Change).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attributes: Option<Vec<ChangeNode>>,
}

impl ResourceDiff {
    /// The reason of an update that is noise, where its attributes are left out.
    pub const ONLY_NOISE: &str = "only noise";

    pub fn has_both_sides(&self) -> bool {
        use ChangeAction::{CreateThenDelete, DeleteThenCreate, Update};
        matches!(self.action, Update | DeleteThenCreate | CreateThenDelete)
    }

    /// An update in which all that changes is noise.
    pub fn is_noise(&self) -> bool {
        let mut changed =
            self.attributes.iter().flatten().filter(|node| node.action != ChangeAction::NoOp).peekable();
        let is_plain_update = self.action == ChangeAction::Update && self.reason.is_none();
        self.reason.as_deref() == Some(Self::ONLY_NOISE)
            || (is_plain_update && changed.peek().is_some() && changed.all(|node| node.is_noise))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeAction {
    #[default]
    NoOp,
    Create,
    Read,
    Update,
    Delete,
    DeleteThenCreate,
    CreateThenDelete,
    /// Dropped from the state, but not destroyed.
    Forget,
}

/// An attribute, block, element or output. A leaf has `before`, `after` or both; others have children.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChangeNode {
    /// Empty for an element of a list or set.
    pub name: String,
    /// For one of several objects, the fields that tell it from the others, such as `name = "web"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub kind: NodeKind,
    pub action: ChangeAction,
    /// Left out when nothing changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Shown>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Shown>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub forces_replacement: bool,
    /// Terraform shows a change, but to the provider there is none. Never said of what is unknown,
    /// sensitive or hidden.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_noise: bool,
    /// Where the configuration sets it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// The [`SetRef::path`](super::SetRef::path) of the outermost set that this is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<String>,
    /// For an attribute or block, its names in the schema, such as `origin.custom_header`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema_path: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<ChangeNode>,
    /// For a set whose removed and added elements can be paired.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<Box<Reading>>,
}

/// A set's change as it should read. The pairs are Planscope's guess.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// Such as ``1 changed: `domain_name`; 2 unchanged, shown only because `""` became `null` ``.
    pub summary: String,
    /// They take the place of the node's children.
    pub elements: Vec<ChangeNode>,
}

impl ChangeNode {
    pub fn readable_children(&self) -> &[Self] {
        self.reading.as_ref().map_or(&self.children, |reading| &reading.elements)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NodeKind {
    #[default]
    Leaf,
    /// One nested block. Its children are named in the schema.
    Block,
    /// Its children are named in the schema.
    Object,
    /// Its children are named by their keys.
    Map,
    List,
    Set,
    /// A string that holds JSON. Its one child is the decoded value.
    Json,
}

/// What the provider says of one attribute or block, with the scenario's switches applied.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SchemaFacts {
    pub kind: NodeKind,
    pub computed: bool,
    pub force_new: bool,
    pub default: Option<Shown>,
    /// The names inside each of its elements.
    pub fields: Vec<String>,
    /// Those of them that a set's hash takes.
    pub hashed: Vec<String>,
    /// The paths of the resource's other attributes and blocks too. For the empty path, nothing else is given.
    pub paths: Vec<String>,
}

/// A value as the user may see it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shown {
    /// As Terraform writes it: `"a"`, `80`, `[]`, `null`, `(known after apply)`, `(sensitive value)`.
    pub text: String,
    pub kind: ShownKind,
    /// Made up by the simulated API, in whole or in part.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub invented: bool,
    /// For an unknown that comes from elsewhere, the attribute or call that started it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Box<Source>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ShownKind {
    #[default]
    Null,
    String,
    Number,
    Bool,
    /// A list, set, map or object.
    Collection,
    Unknown,
    /// Or left out of pasted text.
    Sensitive,
}

/// Something to name, and to jump to if it is in the source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub label: String,
    pub range: Option<Range>,
}
