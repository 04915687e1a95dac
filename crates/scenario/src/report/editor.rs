//! Completion and hover.

use serde::{Deserialize, Serialize};

/// A place in a file as the editor holds it, which may be newer than the last run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    pub revision: usize,
    /// A key of [`Revision::files`](crate::Revision::files).
    pub file: String,
    pub text: String,
    /// UTF-16 code units from the start of `text`.
    pub offset: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completions {
    /// An item replaces the text from this offset to the cursor.
    pub from: usize,
    /// Best first. The editor filters them by what has been typed.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// A few words beside the label, such as `string, required`.
    pub detail: String,
    /// What to insert if not the label, as a snippet: `${}` is a place for the cursor, and a tab
    /// at the start of a line is one level of indentation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snippet: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CompletionKind {
    Keyword,
    Type,
    Argument,
    Block,
    Value,
    Reference,
    Function,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hover {
    /// The offsets of the text that it describes.
    pub from: usize,
    pub to: usize,
    /// Such as `aws_instance.ami` or a function's signature.
    pub title: String,
    pub description: Option<String>,
    pub facts: Vec<Fact>,
}

/// One row of a hover, such as `Default` and `false`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fact {
    pub label: String,
    /// Code, which may run over several lines.
    pub text: String,
    /// The text holds a value that the simulated API made up.
    pub invented: bool,
}
