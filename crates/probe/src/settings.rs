//! How each provider is set up so that it plans without a cloud behind it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use planscope_provider::schema::{Block, Member, Nesting};
use planscope_value::Value;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::{mock, samples};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(skip)]
    pub provider: String,
    /// The arguments of the `provider` block.
    config: Map<String, Json>,
    environment: BTreeMap<String, String>,
}

impl Settings {
    /// From `file` if there is one, else the built-in settings, else none.
    pub fn new(provider: &str, file: Option<&Path>) -> Result<Self> {
        let settings = if let Some(file) = file {
            let read = || {
                anyhow::Ok(serde_json::from_str(
                    std::fs::read_to_string(file)?.trim_start_matches('\u{feff}'),
                )?)
            };
            read().with_context(|| format!("cannot read the settings in {}", file.display()))?
        } else {
            let mut built_in: BTreeMap<String, Self> = serde_json::from_str(include_str!("settings.json"))?;
            built_in.remove(provider).unwrap_or_default()
        };
        Ok(Self { provider: provider.to_owned(), ..settings })
    }

    /// Sends every request to the mock, and spares the provider its logging and most of its garbage collection.
    pub fn environment(&self) -> Vec<(String, String)> {
        let proxies =
            ["HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name.to_owned(), format!("http://{}", mock::ADDRESS)));
        let own_log = format!("PROVIDER_{}", self.provider.to_uppercase());
        let logs = ["SDK", "SDK_PROTO", "SDK_MUX", "SDK_FRAMEWORK", "SDK_HELPER_SCHEMA", &own_log];
        let logs = logs.map(|name| (format!("TF_LOG_{name}"), "off".to_owned()));
        let runtime =
            [("GOGC", "400"), ("GOMAXPROCS", "1")].map(|(name, value)| (name.to_owned(), value.to_owned()));
        proxies.into_iter().chain(logs).chain(runtime).chain(self.environment.clone()).collect()
    }

    /// The value of the `provider` block. Required arguments that have no setting get made-up values.
    pub fn config(&self, block: &Block) -> Result<Value> {
        complete(block, &self.config)
    }

    pub fn fingerprint(&self) -> u32 {
        crc32fast::hash(serde_json::json!([self.config, self.environment]).to_string().as_bytes())
    }

    /// The name of the setting that has this value, if one has. A plain word such as `none` is a coincidence.
    pub fn name_of(&self, value: &str) -> Option<&str> {
        self.config
            .iter()
            .find(|(_, setting)| *setting == value && value.contains(|c: char| !c.is_alphabetic()))
            .map(|(name, _)| name.as_str())
    }
}

fn complete(block: &Block, given: &Map<String, Json>) -> Result<Value> {
    let member = |member: Member| match (member, given.get(member.name().as_str())) {
        (Member::Attribute(attribute), None) if attribute.required => {
            Ok(samples::untested(&attribute.name, &attribute.ty)[0].clone())
        }
        (_, None) => Ok(member.empty_value()),
        (Member::Block(nested), Some(Json::Array(items)))
            if matches!(nested.nesting, Nesting::List | Nesting::Set) =>
        {
            let items = items
                .iter()
                .map(|item| complete(&nested.block, item.as_object().context("a block is an object")?));
            Ok(Value::sequence(nested.ty(), items.collect::<Result<_>>()?))
        }
        (_, Some(json)) => Value::from_json(json, &member.ty())
            .map_err(|error| anyhow!("the setting {}: {error}", member.name())),
    };
    Ok(Value::object(
        block.members().map(|each| Ok((each.name().clone(), member(each)?))).collect::<Result<Vec<_>>>()?,
    ))
}
