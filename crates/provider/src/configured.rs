//! A configured provider: the calls that Terraform makes to plan and apply.

use planscope_value::{Path, Value};
use serde_json::Value as Json;

use crate::builtin::terraform;
use crate::cloud::{Dice, Identity, fill};
use crate::objects::map_members;
use crate::schema::{Member, Plugin, ResourceSchema};
use crate::{Cloud, Problem, Provider, framework, sdk, stored};

/// A provider with the settings of one `provider` block. Values come and go without marks.
#[derive(Clone, Debug)]
pub struct Configured {
    provider: Provider,
}

/// The reply to `PlanResourceChange`.
#[derive(Clone, Debug, PartialEq)]
pub struct Planned {
    pub value: Value,
    pub requires_replace: Vec<Path>,
    /// Terraform only logs such a provider's invalid plans and inconsistent results.
    pub legacy_type_system: bool,
    pub problems: Vec<Problem>,
}

/// What a data source or an ephemeral resource returned.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub value: Value,
    /// Some of it is made up, where a real provider would have asked an API.
    pub stand_in: bool,
}

impl Configured {
    pub(crate) fn new(provider: Provider, _config: &Value) -> Self {
        Self { provider }
    }

    pub fn provider(&self) -> &Provider {
        &self.provider
    }

    /// Refreshes an object. Null if it is gone.
    pub fn read(&self, schema: &ResourceSchema, address: &str, prior: &Value, cloud: &Cloud) -> Value {
        match (cloud.find(schema, address, identity(schema, prior).as_ref(), prior), schema.plugin) {
            (None, _) => Value::null(schema.block.implied_type().clone()),
            (Some(remote), Plugin::Sdk) => sdk::refreshed(&schema.block, &remote, prior),
            (Some(remote), Plugin::Framework) => remote,
        }
    }

    pub fn plan(&self, schema: &ResourceSchema, prior: &Value, proposed: &Value, config: &Value) -> Planned {
        match schema.plugin {
            plugin if proposed.is_null() => Planned {
                value: proposed.clone(),
                requires_replace: vec![],
                legacy_type_system: plugin == Plugin::Sdk,
                problems: vec![],
            },
            _ if self.provider.is_builtin() => terraform::plan(prior, proposed),
            Plugin::Sdk => sdk::plan(&schema.block, prior, proposed, config),
            Plugin::Framework => framework::plan(&schema.block, prior, proposed, config),
        }
    }

    /// Creates, updates or, if `planned` is null, deletes an object. The result is wholly known.
    pub fn apply(
        &self,
        schema: &ResourceSchema,
        address: &str,
        prior: &Value,
        planned: &Value,
        _config: &Value,
        cloud: &mut Cloud,
    ) -> Result<Value, Problem> {
        if planned.is_null() {
            identity(schema, prior).into_iter().for_each(|identity| cloud.delete(identity));
            return Ok(planned.clone());
        }
        let dice = cloud.dice(address);
        let sent =
            if self.provider.is_builtin() { terraform::apply(planned, &dice) } else { planned.clone() };
        let remote = fill::filled(&sent, &dice);
        cloud.remember(dice);
        cloud.write(address, identity(schema, &remote), &remote);
        Ok(match schema.plugin {
            Plugin::Sdk => sdk::applied(&schema.block, &remote, planned),
            Plugin::Framework => remote,
        })
    }

    /// Imports and refreshes an object. `hint` is its configuration, as far as that is known.
    pub fn import(
        &self,
        schema: &ResourceSchema,
        address: &str,
        id: &str,
        hint: &Value,
        cloud: &mut Cloud,
    ) -> Result<Value, Problem> {
        if self.provider.is_builtin() {
            return Ok(terraform::import(schema, id));
        }
        let nothing = Value::null(schema.block.implied_type().clone());
        let planned = self.plan(schema, &nothing, hint, hint).value.with_entry("id", id.into());
        self.apply(schema, address, &nothing, &planned, hint, cloud)
    }

    /// Reads a data source. `given` holds the values that the user has set for it.
    pub fn read_data(
        &self,
        schema: &ResourceSchema,
        address: &str,
        config: &Value,
        given: Option<&Json>,
        cloud: &mut Cloud,
    ) -> Result<Reading, Problem> {
        if self.provider.is_builtin() {
            return Ok(terraform::remote_state(config, given));
        }
        let asked = map_members(&schema.block, config, &mut |member, value| match member {
            Member::Attribute(attribute) if attribute.computed && value.is_null() => {
                Value::unknown(member.ty())
            }
            _ => value.clone(),
        });
        let asked = given.map_or_else(|| asked.clone(), |given| stored::overlaid(schema, &asked, given));
        let dice = Dice::new(address.into());
        let value = fill::filled(&asked, &dice);
        cloud.remember(dice);
        Ok(Reading { value, stand_in: !asked.is_wholly_known() })
    }

    pub fn open_ephemeral(
        &self,
        schema: &ResourceSchema,
        address: &str,
        config: &Value,
        cloud: &mut Cloud,
    ) -> Result<Reading, Problem> {
        self.read_data(schema, address, config, None, cloud)
    }
}

fn identity(schema: &ResourceSchema, object: &Value) -> Option<Identity> {
    let id = object.get("id")?.as_string()?.clone();
    Some(Identity { type_name: schema.name.clone(), id, scope: "".into() })
}
