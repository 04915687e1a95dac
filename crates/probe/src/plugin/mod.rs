//! A client for Terraform's plugin protocols 5 and 6.

mod client;
mod journal;
mod msgpack;
mod process;
mod protobuf;
mod schema;

use planscope_provider::schema::{ResourceSchema, SchemaKind};
use planscope_provider::validate::Problem;
use planscope_value::{Path, Value};

pub use client::Client;

/// A provider that can be questioned. `None` means that it gave no answer.
pub trait Subject {
    fn validate(&mut self, schema: &ResourceSchema, config: &Value) -> Option<Vec<Problem>>;
    fn plan(&mut self, schema: &ResourceSchema, request: PlanRequest) -> Option<PlanReply>;
}

#[derive(Clone, Copy)]
pub struct PlanRequest<'a> {
    pub prior: &'a Value,
    pub proposed: &'a Value,
    pub config: &'a Value,
}

pub struct PlanReply {
    pub planned: Value,
    pub requires_replace: Vec<Path>,
    pub private: serde_json::Value,
    pub problems: Vec<Problem>,
    pub legacy_type_system: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    GetSchema,
    Configure,
    Validate(SchemaKind),
    Plan,
}

impl Method {
    fn name(self, protocol: u8) -> &'static str {
        let (in_5, in_6) = match self {
            Self::GetSchema => ("GetSchema", "GetProviderSchema"),
            Self::Configure => ("Configure", "ConfigureProvider"),
            Self::Validate(SchemaKind::Provider) => ("PrepareProviderConfig", "ValidateProviderConfig"),
            Self::Validate(SchemaKind::Resource) => ("ValidateResourceTypeConfig", "ValidateResourceConfig"),
            Self::Validate(SchemaKind::DataSource) => {
                ("ValidateDataSourceConfig", "ValidateDataResourceConfig")
            }
            Self::Validate(SchemaKind::Ephemeral) => return "ValidateEphemeralResourceConfig",
            Self::Plan => return "PlanResourceChange",
        };
        if protocol == 5 { in_5 } else { in_6 }
    }
}
