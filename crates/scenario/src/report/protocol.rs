//! The messages between the page and the engine's worker.
//!
//! In a response, every [`Range`](crate::Range) is made for an editor: `filename` is a key of
//! [`Revision::files`](crate::Revision::files), and `column` counts UTF-16 code units from 1.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{
    Assist, Assistance, Chain, ChangeNode, Choice, Completions, Contrast, Cursor, DependencyGraph,
    GraphQuery, Hover, Offer, Reach, Report, SchemaFacts, SetRef, SetTrace, StepKind, Timeline,
};
use crate::{Link, Minimising, Scenario, ShareRequest, Shared, Version};

/// Each request gets one response with the same id, in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Envelope<T> {
    pub id: u32,
    pub body: T,
}

/// From `Offer` on, they are about the last run that gave a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Request {
    Run(Scenario),
    /// Runs up to this step, for what the command line prints with `--json`, and `text` beside it.
    Json(Scenario, StepKind),
    /// The bytes of a pack file, as it is on disk.
    AddPack(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Turns a dropped file, either schema JSON or a pack, into what a scenario can carry.
    ReadSchemas(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Output of a real run.
    Paste(String, super::PasteProduct),
    /// A URL, its fragment, or the text of a scenario file.
    OpenLink(String),
    Share(Box<ShareRequest>),
    /// Turns [`Shared::file`] into files that real Terraform runs.
    Runnable(String),
    /// Makes a few more trials. Send it again until the answer holds the smallest scenario.
    Minimise(Scenario),
    /// Makes one more run toward a timeline. Send it again until the timeline is complete.
    Compare(Scenario, Reach),
    Contrast(Scenario, [Choice; 2]),
    /// A release that suits this revision of the last run better.
    Offer(usize),
    /// The tree of a resource whose `attributes` the report left out.
    Change {
        step: usize,
        address: String,
    },
    /// The facts behind a [`ChangeNode::schema_path`].
    Schema {
        step: usize,
        address: String,
        path: String,
    },
    /// The state file that the apply at this step left, even if it failed.
    State(usize),
    /// The simulated remote object, as the apply at this step left it.
    Remote {
        step: usize,
        address: String,
    },
    Trace(SetRef),
    /// The cause chains of a resource instance, a block whose repetition fails, or `output.NAME`.
    Why {
        step: usize,
        address: String,
    },
    Assist(Assist),
    Graph(GraphQuery),
    Complete(Cursor),
    Hover(Cursor),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Response {
    Report(Report),
    Json(String),
    /// Add these packs, then send the same request again.
    NeedPacks(Vec<PackFile>),
    PackAdded,
    /// Packs in Base64, by provider type.
    Schemas(BTreeMap<String, String>),
    Paste(Box<super::ReadPaste>),
    Markdown(String),
    Rebuilt(Scenario),
    Link(Box<Link>),
    Shared(Shared),
    /// By relative path.
    Files(BTreeMap<String, ByteBuf>),
    Minimising(Minimising),
    Timeline(Timeline),
    Contrast(Contrast),
    Offer(Option<Offer>),
    Change(Vec<ChangeNode>),
    Schema(SchemaFacts),
    State(String),
    /// The JSON text of an object, without its sensitive attributes.
    Remote(String),
    Trace(SetTrace),
    Chains(Vec<Chain>),
    Assistance(Box<Assistance>),
    Graph(DependencyGraph),
    Completions(Completions),
    Hover(Option<Hover>),
    /// The request could not be answered; the text says why.
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PackFile {
    /// Such as `aws`.
    pub provider: String,
    pub version: Version,
    /// Its name in the `packs` folder.
    pub file: String,
}
