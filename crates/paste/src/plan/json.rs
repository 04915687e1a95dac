//! The output of `terraform show -json PLAN`. A large plan is mostly what does not change, so values stay
//! unread text until they are wanted.

mod configuration;
mod find;
mod values;

use std::collections::BTreeMap;

use planscope_scenario::report::ChangeAction;
use planscope_value::{Path, Step, Value};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};

pub use find::{may_hold_secrets, split, whole};
pub use values::decoded;

use super::{Change, Form, Plan, Values};
use crate::schemas::Schemas;
use crate::secrets::Secrets;
use values::RawChange;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Document<'a> {
    pub terraform_version: Option<String>,
    #[serde(borrow)]
    planned_values: Option<&'a RawValue>,
    #[serde(borrow)]
    pub resource_changes: Option<Vec<Resource<'a>>>,
    #[serde(borrow)]
    resource_drift: Vec<Resource<'a>>,
    #[serde(borrow)]
    output_changes: BTreeMap<String, RawChange<'a>>,
    variables: Json,
    #[serde(borrow)]
    configuration: Option<&'a RawValue>,
    errored: bool,
    /// Not Terraform's: it marks what was saved of a plan that was cut off.
    is_cut: bool,
}

#[derive(Deserialize)]
pub struct Resource<'a> {
    pub address: String,
    previous_address: Option<String>,
    #[serde(default)]
    pub provider_name: String,
    deposed: Option<String>,
    pub action_reason: Option<String>,
    #[serde(borrow)]
    pub change: RawChange<'a>,
}

impl Resource<'_> {
    pub fn action(&self) -> ChangeAction {
        match self.change.actions.join(" ").as_str() {
            "no-op" => ChangeAction::NoOp,
            "create" | "create forget" | "forget create" => ChangeAction::Create,
            "read" => ChangeAction::Read,
            "delete" => ChangeAction::Delete,
            "delete create" => ChangeAction::DeleteThenCreate,
            "create delete" => ChangeAction::CreateThenDelete,
            "forget" => ChangeAction::Forget,
            _ => ChangeAction::Update,
        }
    }

    /// The provider's type, such as `aws`.
    pub fn provider(&self) -> &str {
        self.provider_name.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default()
    }

    pub fn is_data(&self) -> bool {
        crate::address::resource(&self.address).starts_with("data.")
    }

    /// Whether Terraform's text shows it.
    pub fn is_shown(&self) -> bool {
        match self.action() {
            ChangeAction::NoOp => self.previous_address.is_some() || self.change.importing.is_some(),
            ChangeAction::Delete => !self.is_data(),
            _ => true,
        }
    }

    /// Before, after and the mask of unknowns, with nothing sensitive left in them.
    pub fn concealed(&self, secrets: &Secrets, schemas: &Schemas, in_full: bool) -> [Json; 3] {
        let schema = schemas.of(&self.address, self.provider());
        self.change.concealed_object(secrets, schema.as_ref().map(|schema| &*schema.block), in_full)
    }

    fn change<'a>(&'a self, secrets: &'a Secrets, schemas: &'a Schemas) -> Change<'a> {
        let deposed = self.deposed.as_ref().map(|key| format!(" (deposed object {key})")).unwrap_or_default();
        let step = |step: &Json| match step {
            Json::String(name) => Step::Attribute(name.into()),
            index => Step::Index(index.as_u64().and_then(|index| index.try_into().ok()).unwrap_or(0)),
        };
        let values = move || {
            let [before, after, unknown] = self.concealed(secrets, schemas, false);
            let paths = self.change.replace_paths.iter();
            Values {
                before: decoded(&before, &Json::Null),
                after: decoded(&after, &unknown),
                replace_paths: paths.map(|path| Path(path.iter().map(step).collect())).collect(),
                is_cut: false,
            }
        };
        let change = Change {
            texts: self.change.texts(),
            is_plainly_real: self.change.is_plainly_real(),
            ..Change::new((self.address.clone() + &deposed).into(), self.action(), values)
        };
        change.explained(
            self.action_reason.as_deref(),
            self.previous_address.as_deref(),
            self.change.importing.is_some(),
        )
    }

    fn to_json(&self, secrets: &Secrets, schemas: &Schemas) -> Json {
        let [before, after, unknown] = self.concealed(secrets, schemas, true);
        // A path may lead on into a sensitive value, and name its keys.
        let known_part = |path: &Vec<Json>| {
            let mut places = [&before, &after, &unknown].map(Some);
            let exists = |step: &&Json| {
                let index = step.as_u64().and_then(|index| usize::try_from(index).ok());
                places = places
                    .map(|place| step.as_str().map_or_else(|| place?.get(index?), |name| place?.get(name)));
                places.iter().any(Option::is_some)
            };
            path.iter().take_while(exists).cloned().collect::<Json>()
        };
        let replace_paths: Json = self.change.replace_paths.iter().map(known_part).collect();
        json!({
            "address": self.address,
            "previous_address": self.previous_address,
            "provider_name": self.provider_name,
            "deposed": self.deposed,
            "action_reason": self.action_reason,
            "change": {
                "actions": self.change.actions,
                "before": before,
                "after": after,
                "after_unknown": unknown,
                "replace_paths": replace_paths,
                "importing": self.change.importing.map(|_| json!({})),
            },
        })
    }
}

impl Document<'_> {
    fn is_plan(&self) -> bool {
        self.planned_values.is_some() || self.resource_changes.is_some()
    }

    pub fn shown(&self) -> impl Iterator<Item = &Resource<'_>> {
        self.resource_changes.iter().flatten().filter(|resource| resource.is_shown())
    }

    pub fn learn_secrets(&self, secrets: &mut Secrets) {
        let resources = self.resource_changes.iter().flatten().chain(&self.resource_drift);
        for change in resources.map(|resource| &resource.change).chain(self.output_changes.values()) {
            change.learn_secrets(secrets);
        }
        if self.variables.as_object().is_some_and(|variables| !variables.is_empty()) {
            for name in self.sensitive_variables() {
                secrets.learn(&self.variables[&name]["value"], &Json::Bool(true));
            }
        }
    }

    fn changed_outputs(
        &self,
        secrets: &Secrets,
    ) -> impl Iterator<Item = (&String, &RawChange<'_>, [Json; 3])> {
        let changed = self.output_changes.iter().filter(|(_, change)| change.actions != ["no-op"]);
        changed.map(|(name, change)| (name, change, change.concealed_value(secrets)))
    }

    pub fn plan<'a>(&'a self, secrets: &'a Secrets, schemas: &'a Schemas) -> Plan<'a> {
        let outputs = self.changed_outputs(secrets).map(|(name, _, [before, after, unknown])| {
            ((name, decoded(&before, &Json::Null)), (name, decoded(&after, &unknown)))
        });
        let (before, after): (Vec<_>, Vec<_>) = outputs.unzip();
        let drift = self.resource_drift.iter().filter(|resource| resource.action() != ChangeAction::NoOp);
        Plan {
            form: Form::Json,
            changes: self.shown().map(|resource| resource.change(secrets, schemas)).collect(),
            drift: drift.map(|resource| resource.change(secrets, schemas).into_drift()).collect(),
            outputs: (!before.is_empty()).then(|| (Value::object(before), Value::object(after))),
            is_cut: self.is_cut,
            errored: self.errored,
            ..Plan::default()
        }
    }

    /// Plan JSON with only what is explained, and nothing sensitive. None if that is over `limit` bytes.
    pub fn redacted(&self, secrets: &Secrets, schemas: &Schemas, limit: usize) -> Option<String> {
        let size = |resource: &Resource| resource.change.size();
        (self.shown().chain(&self.resource_drift).map(size).sum::<usize>() <= 2 * limit).then_some(())?;
        let outputs = self.changed_outputs(secrets).map(|(name, change, [before, after, unknown])| {
            (name.clone(), json!({ "actions": change.actions, "before": before, "after": after, "after_unknown": unknown }))
        });
        let to_json = |resource: &Resource| resource.to_json(secrets, schemas);
        let parts = [
            ("format_version", json!("1.2")),
            ("terraform_version", json!(self.terraform_version)),
            ("is_cut", json!(self.is_cut)),
            ("errored", json!(self.errored)),
            ("resource_drift", self.resource_drift.iter().map(to_json).collect()),
            ("resource_changes", self.shown().map(to_json).collect()),
            ("output_changes", Json::Object(outputs.collect())),
            ("configuration", self.outline().to_json()),
        ];
        let parts = parts.map(|(name, json)| format!("\"{name}\":{json}"));
        Some(format!("{{{}}}", parts.join(",\n")))
    }
}
