//! The resources and outputs of a plan or a state, as a tree of modules.

use std::collections::BTreeMap;

use planscope_core::{
    Action, Attributes, InstanceAddress, InstanceKey, ModuleAddress, Plan, ProviderSource, State,
};
use planscope_value::{EcoString, Value};
use serde_json::{Value as Json, json};

use super::masks::{known_part, sensitive_mask};
use super::{Field, filled, object};

pub fn planned(plan: &Plan) -> Json {
    let mut root = Module::default();
    for change in plan.changes.iter().filter(|change| change.deposed.is_none() && !change.after.is_null()) {
        let fields = identity(&change.address, &change.provider);
        root.add(&change.address, fields.into_iter().chain(contents(&change.after, change.schema.version)));
    }
    let outputs = plan.outputs.iter().filter(|output| output.action != Action::Delete);
    root.with_outputs(outputs.map(|each| (each.name.as_str(), output(&each.after, each.sensitive))).collect())
}

/// `None` for an empty state.
pub fn state(state: &State, terraform: &str) -> Option<Json> {
    if state.objects.is_empty() && state.outputs.is_empty() {
        return None;
    }
    let mut root = Module::default();
    for (key, stored) in &state.objects {
        let contents = match &stored.attributes {
            Attributes::Decoded { value, schema } => contents(value, schema.version).to_vec(),
            Attributes::Stored { json, schema_version, .. } => {
                vec![("schema_version", Some((*schema_version).into())), ("values", Some(Json::clone(json)))]
            }
        };
        let status = [
            ("depends_on", filled(stored.dependencies.iter().map(String::as_str).collect())),
            ("tainted", stored.tainted.then(|| true.into())),
            ("deposed_key", key.deposed.as_deref().map(Json::from)),
        ];
        let fields = identity(&key.address, &stored.provider.source);
        root.add(&key.address, fields.into_iter().chain(contents).chain(status));
    }
    let outputs =
        state.outputs.iter().map(|(name, value)| (name.as_str(), output(value, value.is_sensitive())));
    Some(object([
        ("format_version", Some("1.0".into())),
        ("terraform_version", Some(terraform.into())),
        ("values", Some(root.with_outputs(outputs.collect()))),
    ]))
}

pub fn identity(address: &InstanceAddress, provider: &ProviderSource) -> [Field; 6] {
    [
        ("address", Some(address.to_string().into())),
        ("mode", Some(address.resource.mode.to_string().into())),
        ("type", Some(address.resource.type_name.as_str().into())),
        ("name", Some(address.resource.name.as_str().into())),
        ("index", address.key.to_value().as_ref().map(Value::to_json)),
        ("provider_name", Some(provider.to_string().into())),
    ]
}

fn contents(value: &Value, schema_version: u32) -> [Field; 3] {
    [
        ("schema_version", Some(schema_version.into())),
        ("values", known_part(value)),
        ("sensitive_values", Some(sensitive_mask(value))),
    ]
}

fn output(value: &Value, sensitive: bool) -> Json {
    if !value.is_wholly_known() {
        return json!({ "sensitive": sensitive });
    }
    json!({ "sensitive": sensitive, "type": value.ty().to_json(), "value": value.to_json() })
}

#[derive(Default)]
struct Module {
    resources: Vec<Json>,
    children: BTreeMap<(EcoString, InstanceKey), Module>,
}

impl Module {
    fn add(&mut self, address: &InstanceAddress, fields: impl Iterator<Item = Field>) {
        let module = address
            .module
            .0
            .iter()
            .fold(self, |parent, call| parent.children.entry(call.clone()).or_default());
        module.resources.push(object(fields));
    }

    fn with_outputs(self, outputs: Json) -> Json {
        object([
            ("outputs", filled(outputs)),
            ("root_module", Some(self.into_json(&ModuleAddress::default()))),
        ])
    }

    fn into_json(self, address: &ModuleAddress) -> Json {
        let children =
            self.children.into_iter().map(|((call, key), child)| child.into_json(&address.child(call, key)));
        object([
            ("address", (!address.is_root()).then(|| address.to_string().into())),
            ("resources", filled(self.resources.into())),
            ("child_modules", filled(children.collect())),
        ])
    }
}
