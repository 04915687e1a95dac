//! A request for a plan, and the provider's own part in it, which both plugin models share.

use std::collections::BTreeMap;

use ecow::EcoString;
use planscope_scenario::Files;
use planscope_value::{Path, Type, Value};

use crate::Problem;
use crate::overlay::{Context, Failure, Formula, TypeRules, fitted};
use crate::schema::{Member, Plugin, ResourceSchema};
use crate::sdk::{zero, zeroed};

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub schema: &'a ResourceSchema,
    pub rules: &'a TypeRules,
    /// The `provider` block, and what the overlay derives from it.
    pub settings: &'a Value,
    pub locals: &'a Value,
    pub files: Option<&'a dyn Files>,
    pub prior: &'a Value,
    pub proposed: &'a Value,
    pub config: &'a Value,
}

/// What `CustomizeDiff` or `ModifyPlan` does.
#[derive(Default)]
pub(crate) struct Customisation {
    /// Planned values for top-level computed attributes.
    pub values: BTreeMap<EcoString, Value>,
    pub problems: Vec<Problem>,
}

impl Request<'_> {
    /// What a name means in a formula about `object`.
    pub fn name(&self, object: &Value, name: &str) -> Option<Value> {
        self.special_name(name).or_else(|| attribute_or_default(self.schema, object, name))
    }

    pub fn special_name(&self, name: &str) -> Option<Value> {
        match name {
            "local" => Some(self.locals.clone()),
            "creating" => Some(self.prior.is_null().into()),
            "prior" => Some(self.prior.clone()),
            "written" => Some(self.config.clone()),
            "type_name" => Some(Value::string(self.schema.name.clone())),
            _ => None,
        }
    }

    pub fn customise(&self, object: &Value, changed: &[Member]) -> Customisation {
        let mut customisation = Customisation { values: self.probed_values(changed), problems: vec![] };
        let names = |name: &str| match name {
            "changes" => {
                Some(Value::list(Type::String, changed.iter().map(|member| member.name().as_str().into())))
            }
            "planned" => Some(object.clone()),
            _ => self.name(object, name).map(|value| self.as_customised(value)),
        };
        let context = Context { schema: Some(self.schema), ..Context::new(&names) };
        let mut errors = errors(&self.rules.plan_errors, context);
        for member in self.schema.block.members() {
            let Some(formula) = member.facts().rule(|rules| &rules.plan) else { continue };
            customisation.values.remove(member.name());
            let field = Value::string(member.name().clone());
            match formula.evaluate(context, &[("field", &field)]).map(|value| fitted(&value, &member.ty())) {
                Ok(value) => customisation.values.extend(value.map(|value| (member.name().clone(), value))),
                Err(Failure::Refused(why)) => errors.push(why),
                Err(Failure::Inapplicable) => {}
            }
        }
        customisation.problems.extend((!errors.is_empty()).then(|| refusal(errors.join("\n"))));
        customisation
    }

    /// The SDK's own diff code reads an unknown primitive as a zero value.
    fn as_customised(&self, value: Value) -> Value {
        let is_zeroed = self.schema.plugin == Plugin::Sdk && !value.is_known() && value.ty().is_primitive();
        if is_zeroed { zero(value.ty()) } else { value }
    }

    /// The values that the probe saw the provider plan.
    fn probed_values(&self, changed: &[Member]) -> BTreeMap<EcoString, Value> {
        let block = &self.schema.block;
        let left_out = block
            .attributes
            .iter()
            .filter(|each| each.computed && self.config.attribute(&each.name).is_null());
        let values = left_out.filter_map(|attribute| {
            let facts = &attribute.facts;
            let value = if let Some(default) = facts.default.as_ref().filter(|_| facts.reverts) {
                default.clone()
            } else if self.prior.is_null() || facts.reverts {
                fitted(self.settings.get(facts.default_setting.as_ref()?)?, &attribute.ty)?
            } else {
                let mut causes = changed.iter();
                causes.find(|member| member.facts().unknown_on_change.contains(&attribute.name))?;
                Value::unknown(attribute.ty.clone())
            };
            Some((attribute.name.clone(), value))
        });
        values.collect()
    }
}

fn attribute_or_default(schema: &ResourceSchema, object: &Value, name: &str) -> Option<Value> {
    let value = object.get(name)?;
    let default = schema.block.member(name)?.facts().default.as_ref().filter(|_| value.is_null());
    Some(zeroed(default.unwrap_or(value)))
}

/// The messages of those checks that give one.
pub(crate) fn errors(checks: &[Formula], context: Context) -> Vec<String> {
    checks.iter().filter_map(|check| Some(check.text(context, &[])?.to_string())).collect()
}

/// An error as providers give it: all in the summary.
pub(crate) fn refusal(summary: String) -> Problem {
    Problem::error(summary, "", Path::default())
}
