//! The plain data of a run: the [`Scenario`] that goes in and the [`report`] that comes out.

mod behaviour;
mod diagnostic;
mod embed;
mod era;
mod files;
mod link;
mod lookup;
mod releases;
pub mod report;
mod scenario;
mod terraform;
mod version;
mod viewpoint;
mod what_if;

pub use behaviour::{Behaviour, BehaviourRow};
pub use diagnostic::{Assumption, AssumptionKind, Diagnostic, FileId, Position, Range, Severity, Span};
pub use embed::{Embed, EmbedView};
pub use era::Era;
pub use files::{DirEntry, Files, join_path, safe_path};
pub use link::{Ending, Link, Minimising, Outcome, Replacement, SecretKind, ShareRequest, Shared};
pub use releases::{RELEASES, Release};
pub use scenario::{PlanOptions, Revision, Scenario};
pub use terraform::{Product, Terraform};
pub use version::Version;
pub use viewpoint::{Tab, Viewpoint};
pub use what_if::{Drift, Returned, Switch, Tweak};
