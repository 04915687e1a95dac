use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Drift, Terraform, Tweak, Version};

/// Everything that a run depends on. Drafts and links store this shape, so fields may be added
/// (with a default) but never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scenario {
    /// The text of the state file to start from. Without it, the first revision's
    /// `terraform.tfstate` is used, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// What data sources return: the JSON text of an object, by instance address.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub data: BTreeMap<String, String>,
    /// The user's own packs, in Base64, by provider type.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub schemas: BTreeMap<String, String>,
    /// Applied to the providers of every revision, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tweaks: Vec<Tweak>,
    /// Planned and applied in turn, each from the state that the one before left.
    pub revisions: Vec<Revision>,
    /// Output of a real run, to explain and to compare the run with. It holds nothing that plan JSON
    /// marks as sensitive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paste: Option<String>,
}

/// One state of the configuration, and how Terraform is run on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Revision {
    /// Text files by `/`-separated path.
    pub files: BTreeMap<String, String>,
    /// Files that are not UTF-8, in Base64.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub binary_files: BTreeMap<String, String>,
    /// The folder of the root module among the files; empty for the top.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub root: String,
    /// Values as they would follow `-var NAME=`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, String>,
    /// Paths as they would follow `-var-file`. They outrank the automatic files, and `variables` outranks them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variable_files: Vec<String>,
    /// Values as they would follow `TF_VAR_NAME=`. Every other source outranks them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub environment_variables: BTreeMap<String, String>,
    pub terraform: Terraform,
    /// Versions by provider type (`aws`). Others follow the lock file and `required_providers`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub providers: BTreeMap<String, Version>,
    /// What happens to remote objects, by instance address, before this revision is planned.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub drift: BTreeMap<String, Drift>,
    pub options: PlanOptions,
}

/// The flags of `terraform plan`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlanOptions {
    pub refresh: bool,
    pub destroy: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replace: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub target: Vec<String>,
    pub workspace: String,
}

impl Default for PlanOptions {
    fn default() -> Self {
        Self { refresh: true, destroy: false, replace: vec![], target: vec![], workspace: "default".into() }
    }
}

impl Scenario {
    /// A scenario of one revision, from paths and their texts.
    pub fn from_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self { revisions: vec![Revision::from_files(files)], ..Self::default() }
    }
}

impl Revision {
    pub fn from_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let files = files.into_iter().map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
        Self { files, ..Self::default() }
    }
}
