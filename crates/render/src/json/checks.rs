//! The results of conditions, validations and check blocks.

use planscope_core::{CheckInstance, CheckResult, CheckSubject, ModuleAddress};
use planscope_value::Value;
use serde_json::{Value as Json, json};

use super::{Field, filled, object};

pub fn result(check: &CheckResult) -> Json {
    let (name, resource) = match &check.subject {
        CheckSubject::Resource(resource) => (&resource.name, Some(resource)),
        CheckSubject::Check(name) | CheckSubject::Output(name) | CheckSubject::Variable(name) => (name, None),
    };
    let address = object([
        ("kind", Some(check.subject.kind().into())),
        ("to_display", Some(check.module.qualify(&check.subject).into())),
        module(&check.module),
        ("mode", resource.map(|resource| resource.mode.to_string().into())),
        ("type", resource.map(|resource| resource.type_name.as_str().into())),
        ("name", Some(name.as_str().into())),
    ]);
    object([
        ("address", Some(address)),
        ("status", Some(check.status.name().into())),
        ("instances", filled(check.instances.iter().map(|each| instance(&check.subject, each)).collect())),
    ])
}

fn instance(subject: &CheckSubject, instance: &CheckInstance) -> Json {
    let address = object([
        ("to_display", Some(instance.module.qualify(format_args!("{subject}{}", instance.key)).into())),
        module(&instance.module),
        ("instance_key", instance.key.to_value().as_ref().map(Value::to_json)),
    ]);
    object([
        ("address", Some(address)),
        ("status", Some(instance.status.name().into())),
        ("problems", filled(instance.problems.iter().map(|message| json!({ "message": message })).collect())),
    ])
}

fn module(address: &ModuleAddress) -> Field {
    ("module", (!address.is_root()).then(|| address.to_string().into()))
}
