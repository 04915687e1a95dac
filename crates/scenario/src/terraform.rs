use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Behaviour, Version};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Product {
    #[default]
    Terraform,
    OpenTofu,
}

impl Product {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Terraform => "Terraform",
            Self::OpenTofu => "OpenTofu",
        }
    }

    pub const fn release(self, version: Version) -> Terraform {
        Terraform { product: self, version, is_trial: false, switched: None }
    }
}

/// The program that a revision is run with. Links store it as `1.15.5` or `opentofu-1.11.5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Terraform {
    pub product: Product,
    pub version: Version,
    /// Never stored: the run is one of a comparison, so it sets `required_version` aside.
    pub is_trial: bool,
    /// Never stored: one behaviour that is the opposite of the real release's.
    pub switched: Option<Behaviour>,
}

const OPENTOFU_PREFIX: &str = "opentofu-";

impl Terraform {
    pub const LATEST: Self = Self::new(1, 15, 5);

    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Product::Terraform.release(Version::new(major, minor, patch))
    }

    pub const fn opentofu(major: u32, minor: u32, patch: u32) -> Self {
        Product::OpenTofu.release(Version::new(major, minor, patch))
    }

    pub fn has(self, behaviour: Behaviour) -> bool {
        if self.is_trial {
            behaviour.note_as_consulted();
        }
        behaviour.row().era.includes(self) != (self.switched == Some(behaviour))
    }

    /// Such as `OpenTofu 1.11.5`.
    pub fn title(self) -> String {
        format!("{} {}", self.product.name(), self.version)
    }
}

impl Default for Terraform {
    fn default() -> Self {
        Self::LATEST
    }
}

impl FromStr for Terraform {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_ascii_lowercase();
        let (name, number) = lower.split_at(lower.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let product = match name.trim_end_matches(['v', ' ', '-']) {
            "" | "terraform" => Some(Product::Terraform),
            "opentofu" | "tofu" => Some(Product::OpenTofu),
            _ => None,
        };
        let release = product.zip(number.parse().ok()).map(|(product, version)| product.release(version));
        release.ok_or_else(|| format!("{text:?} is not a version such as 1.15.5 or opentofu-1.11.5"))
    }
}

impl fmt::Display for Terraform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let prefix = if self.product == Product::OpenTofu { OPENTOFU_PREFIX } else { "" };
        write!(f, "{prefix}{}", self.version)
    }
}

impl TryFrom<String> for Terraform {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Terraform> for String {
    fn from(terraform: Terraform) -> Self {
        terraform.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stores_what_people_write_in_one_form() {
        let stored = |text: &str| text.parse::<Terraform>().map(String::from).ok();
        for (written, expected) in [
            ("v1.5", Some("1.5.0")),
            ("Terraform v0.8.0-beta1", Some("0.8.0")),
            ("opentofu-1.11.5", Some("opentofu-1.11.5")),
            ("OpenTofu v1.9.1", Some("opentofu-1.9.1")),
            ("pulumi-3.0", None),
            ("latest", None),
        ] {
            assert_eq!(stored(written).as_deref(), expected, "{written}");
        }
    }
}
