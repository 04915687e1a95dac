//! The elements of a set in one or two columns, with the lines between them.

use serde::{Deserialize, Serialize};

use super::{SetLink, SetRef, Shown};
use crate::Range;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// None if there is one column only.
    pub from: Option<Column>,
    pub to: Column,
    /// In a large set, those that need a look come first.
    pub rows: Vec<Row>,
    /// How many further rows are left out.
    pub omitted: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Such as `Planned`.
    pub title: String,
    pub length: usize,
    /// Stands in place of the elements when the set is null or unknown as a whole.
    pub whole: Option<Shown>,
}

/// Elements that belong together. Matches need not be one to one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    pub from: Vec<SetElement>,
    pub to: Vec<SetElement>,
    pub joint: Joint,
    /// What Terraform or the provider makes of them, in a few words. It is never a guess.
    pub verdict: String,
    /// This is what makes the step fail.
    pub fails: bool,
    /// The most telling come first.
    pub differences: Vec<Difference>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Joint {
    /// There is nothing on the other side.
    #[default]
    Alone,
    /// Terraform or the provider takes them for the same element.
    Matched,
    /// Nobody compares them: the later is made from the earlier.
    Becomes,
    /// Terraform sees unrelated elements. That they belong together is Planscope's guess.
    Nearest,
    /// They are in one column and have one code, so only the first is kept.
    Merged,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SetElement {
    /// Such as `B`. It marks the same element, or our best guess at it, in every step.
    pub letter: String,
    /// Its index among the elements of its column.
    pub position: usize,
    /// The few fields that tell it from the others, such as `from_port = 443`.
    pub label: String,
    /// A later step fails over it.
    pub is_blamed: bool,
    /// What it holds, without nulls and empty collections. Left out where the row's differences say enough.
    pub leaves: Vec<Leaf>,
    pub hash: Option<ElementHash>,
    /// The block or argument that wrote it.
    pub range: Option<Range>,
    /// The sets directly inside it.
    pub sets: Vec<SetLink>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Leaf {
    /// From the element down, such as `custom_origin_config[0].http_port`.
    pub path: String,
    pub value: Shown,
}

/// A leaf that differs between two elements. A side that lacks it has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub path: String,
    pub from: Option<Shown>,
    pub to: Option<Shown>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ElementHash {
    /// Joined, their texts are the string that is hashed. Only the steps about hashing have them.
    pub parts: Vec<HashPart>,
    /// The CRC-32 code as it keys the element, with `~` before it if it is marked as provisional.
    /// None if it was made from a sensitive value.
    pub code: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HashPart {
    pub text: String,
    /// The field that it came from; empty for a plain value.
    pub field: String,
    pub note: Option<HashNote>,
    /// The elements of a nested set whose codes went into this part.
    pub inner: Vec<InnerHash>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InnerHash {
    pub set: SetRef,
    pub hash: ElementHash,
}

/// Why a part of a hashed string is not simply what the configuration says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HashNote {
    Marker,
    SourceText,
    UnknownAsEmpty,
    Default,
    Zero,
    InnerCode,
    InnerCodes,
}

impl HashNote {
    pub fn words(self) -> &'static str {
        match self {
            Self::Marker => "unknown, so a fixed marker stands in",
            Self::SourceText => "unknown, so its source text stands in",
            Self::UnknownAsEmpty => "unknown, so hashed as if empty",
            Self::Default => "not set, so its default is filled in",
            Self::Zero => "not set, so hashed as empty, 0 or false",
            Self::InnerCode => "the code of the set inside",
            Self::InnerCodes => "made from the codes of the set inside",
        }
    }

    pub fn is_unknown(self) -> bool {
        matches!(self, Self::Marker | Self::SourceText | Self::UnknownAsEmpty)
    }
}
