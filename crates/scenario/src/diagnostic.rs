use serde::{Deserialize, Serialize};

/// A file's place among the sources of one revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// Byte offsets into a file: the compact form of a [`Range`], used while running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `other`.
    pub fn to(self, other: Self) -> Self {
        Self { end: other.end, ..self }
    }
}

/// A stretch of a file, in the shape of Terraform's JSON output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    /// Relative to the root module.
    pub filename: String,
    pub start: Position,
    pub end: Position,
}

/// Lines and columns count from 1, and a column is a grapheme cluster. Bytes count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
    pub byte: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// An error or warning that Terraform would print. The summary is Terraform's; the detail is ours.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub summary: String,
    pub detail: String,
    /// The resource instance that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
}

/// Something that a result rests on but that Planscope could not know, or does not model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assumption {
    pub kind: AssumptionKind,
    /// The address, module or provider that it is about.
    pub subject: String,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AssumptionKind {
    /// A data source, ephemeral resource or imported object was given made-up values.
    StandInData,
    /// A module's source is not among the files.
    MissingModule,
    /// No pack describes the provider.
    MissingSchema,
    /// The pack of another version stands in.
    NearestVersion,
    /// The probe could not learn how this part of the provider behaves.
    Unprobed,
    /// Accepted but never run, such as a backend or a provisioner.
    NotRun,
    /// Real Terraform or the real provider does something here that Planscope does not.
    NotModelled,
    /// The state file has nothing in it, which is also what a failed export leaves.
    EmptyState,
}
