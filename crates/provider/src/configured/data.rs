//! Data sources and ephemeral resources.

use planscope_scenario::Files;
use planscope_value::{Path, Value};
use serde_json::Value as Json;

use super::{Configured, result};
use crate::builtin::terraform;
use crate::cloud::{Dice, Identity};
use crate::objects::{map_members, map_objects};
use crate::request::Request;
use crate::schema::{Block, Member, ResourceSchema};
use crate::{Cloud, Problem, stored};

/// What a data source or an ephemeral resource returned.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub value: Value,
    /// Some of it is made up, where a real provider would have asked an API.
    pub stand_in: bool,
}

impl Configured {
    /// Reads a data source or opens an ephemeral resource. `given` holds the values that the user has set for it.
    pub fn read_data(
        &self,
        schema: &ResourceSchema,
        config: &Value,
        given: Option<&Json>,
        files: &dyn Files,
        cloud: &mut Cloud,
    ) -> Result<Reading, Problem> {
        if self.provider.is_builtin() {
            return Ok(terraform::remote_state(config, given, files));
        }
        if let Some(why) = given.and_then(|given| stored::misfit(schema, given)) {
            let detail = format!("The JSON given for this data source can't be used: {why}.");
            return Err(Problem::error("Invalid stand-in value", detail, Path::default()));
        }
        let rules = self.provider.rules(schema);
        let nothing = Value::null(schema.block.implied_type().clone());
        let with_given = |value: Value| {
            given.map_or_else(|| value.clone(), |given| stored::overlaid(schema, &value, given))
        };
        let asked = with_given(self.with_created(schema, &asked_for(&schema.block, config), cloud));
        let request =
            Request { files: Some(files), ..self.request(schema, &rules, [&nothing, &asked, config]) };
        // The same question gets the same answer, wherever and whenever it is asked.
        let dice = Dice::new(format!("{} {} {}", schema.name, self.scope(config), config.to_json()));
        let remote = self.filled(&request, &dice, 1)?;
        let is_made_up = if self.has_api() { !asked.is_wholly_known() } else { dice.inventions() > 0 };
        cloud.remember(dice);
        Ok(Reading {
            value: with_given(result(&request, &remote, config)),
            stand_in: is_made_up && !rules.is_computed_locally,
        })
    }

    /// If an argument is the id of an object that this run has created, the answers come from that object.
    fn with_created(&self, schema: &ResourceSchema, asked: &Value, cloud: &Cloud) -> Value {
        let identity = |id: &Value| {
            Some(Identity {
                id: id.as_string()?.clone(),
                type_name: schema.name.clone(),
                scope: self.scope(asked),
            })
        };
        let Some(object) = asked.values().find_map(|id| cloud.get(&identity(id)?)) else {
            return asked.clone();
        };
        asked.map_children(&mut |step, value| {
            object
                .child(&step)
                .filter(|found| !value.is_known() && found.ty() == value.ty())
                .unwrap_or(value)
                .clone()
        })
    }
}

/// A configuration with its defaults, and with an unknown for each value that is asked for.
fn asked_for(block: &Block, config: &Value) -> Value {
    map_members(block, config, &mut |member, value| match (member, &member.facts().default) {
        (_, Some(default)) if value.is_null() => default.clone(),
        (Member::Attribute(attribute), _) if attribute.computed && value.is_null() => {
            Value::unknown(member.ty())
        }
        (Member::Block(nested), _) => {
            map_objects(nested.nesting, value, &mut |_, object| asked_for(&nested.block, object))
        }
        _ => value.clone(),
    })
}
