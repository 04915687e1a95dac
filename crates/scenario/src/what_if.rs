//! What the user changes about providers and about the simulated remote objects.

use serde::{Deserialize, Serialize};

/// A what-if switch: the provider as it would be if one thing about it were different.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tweak {
    /// A resource type, or `data.` and the type of a data source.
    pub subject: String,
    /// The names that lead to an attribute or block, joined by dots and without indexes.
    /// Empty for [`Switch::ReadDuringApply`].
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
    pub switch: Switch,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Switch {
    /// Makes a set a list.
    List,
    /// Makes a list a set.
    Set,
    Computed(bool),
    ForceNew(bool),
    /// The default as JSON; `null` for none.
    Default(String),
    /// The fields of its elements that a set's hash takes.
    HashedFields(Vec<String>),
    Returned(Returned),
    /// The data source is never read while planning a change.
    ReadDuringApply,
}

/// How the API hands back a value that it was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Returned {
    AsSent,
    Sorted,
    Reversed,
    Lowercase,
    Uppercase,
    /// Left out of the reply.
    Nothing,
}

/// A change made to a remote object behind Terraform's back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Drift {
    Deleted,
    /// The JSON text of an object that holds the new values of some top-level attributes or blocks.
    Changed(String),
}
