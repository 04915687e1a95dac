use std::collections::{BTreeMap, BTreeSet};

use planscope_core::{Attributes, ModuleAddress, Object, State};
use planscope_provider::flatten;
use planscope_scenario::{Behaviour, Terraform};
use serde_json::{Map, Value as Json, json};

use crate::config::Shape;

/// For a state that Planscope started.
const LINEAGE: &str = "00000000-0000-4000-8000-706c616e7363";

/// Format 1 for Terraform 0.6, and else 3. It holds sensitive values in the clear, as Terraform's does.
pub fn to_json(state: &State, terraform: Terraform) -> String {
    let is_first = !terraform.has(Behaviour::TypedState);
    let mut modules: BTreeMap<ModuleAddress, Map<String, Json>> =
        [(ModuleAddress::default(), Map::new())].into();
    for (key, object) in &state.objects {
        let resources = modules.entry(key.address.module.clone()).or_default();
        let resource = resources.entry(super::key(&key.address)).or_insert_with(|| {
            let needs: BTreeSet<_> = object.dependencies.iter().filter_map(|need| local_name(&key.address.module, need)).collect();
            let provider = provider(object, terraform);
            json!({ "type": key.address.resource.type_name.as_str(), "depends_on": needs, "primary": null, "deposed": [], "provider": provider })
        });
        let mut instance = instance(object, terraform);
        if !is_first {
            instance["tainted"] = object.tainted.into();
        }
        match (resource["deposed"].as_array_mut(), &key.deposed) {
            (Some(deposed), Some(_)) => deposed.push(instance),
            _ if is_first && object.tainted => resource["tainted"] = json!([instance]),
            _ => resource["primary"] = instance,
        }
    }
    let outputs = state.outputs.iter().map(|(name, value)| {
        let typed = || json!({ "sensitive": value.is_sensitive(), "type": Shape::of(value).to_string(), "value": value.to_json() });
        (name.as_str(), if is_first { value.to_json() } else { typed() })
    });
    let outputs: Json = outputs.collect();
    let modules = modules.into_iter().map(|(address, resources)| {
        let path: Vec<_> = std::iter::once("root").chain(address.calls().map(ecow::EcoString::as_str)).collect();
        json!({ "path": path, "outputs": if address.is_root() { outputs.clone() } else { json!({}) }, "resources": resources })
    });
    let mut file = json!({ "version": if is_first { 1 } else { 3 }, "serial": state.serial, "modules": modules.collect::<Json>() });
    if !is_first {
        file["terraform_version"] = terraform.version.to_string().into();
        file["lineage"] = state.lineage.as_deref().unwrap_or(LINEAGE).into();
    }
    format!("{file:#}\n")
}

fn instance(object: &Object, terraform: Terraform) -> Json {
    let (mut attributes, version) = (Map::new(), object.attributes.stored().1);
    match &object.attributes {
        Attributes::Decoded { value, schema } => {
            let flat = flatten(&schema.block, &value.unmarked_deep(), terraform);
            attributes.extend(flat.into_iter().map(|(key, text)| (key, text.as_str().into())));
        }
        Attributes::Stored { json, .. } => flatten_json(&mut attributes, "", json, false),
    }
    let meta = if version == 0 { json!({}) } else { json!({ "schema_version": version.to_string() }) };
    json!({ "id": attributes.get("id"), "attributes": attributes, "meta": meta })
}

/// For an object that no plan has decoded. A provider reads any numbers in the place of a set's codes.
fn flatten_json(flat: &mut Map<String, Json>, key: &str, json: &Json, is_map: bool) {
    let path = |step: &str| if key.is_empty() { step.to_owned() } else { format!("{key}.{step}") };
    match json {
        Json::Null => {}
        Json::Array(items) => {
            flat.insert(path("#"), items.len().to_string().into());
            for (at, item) in items.iter().enumerate() {
                flatten_json(flat, &path(&at.to_string()), item, false);
            }
        }
        Json::Object(entries) => {
            flat.extend(is_map.then(|| (path("%"), entries.len().to_string().into())));
            for (name, item) in entries {
                flatten_json(flat, &path(name), item, true);
            }
        }
        _ => drop(
            flat.insert(key.to_owned(), json.as_str().map_or_else(|| json.to_string(), str::to_owned).into()),
        ),
    }
}

fn provider(object: &Object, terraform: Terraform) -> String {
    let provider = &object.provider;
    let name = provider.alias.as_ref().map(|alias| format!("{}.{alias}", provider.source.name));
    if terraform.has(Behaviour::ProvidersInState) {
        provider.module.qualify(format_args!("provider.{}", name.as_deref().unwrap_or(&provider.source.name)))
    } else {
        name.unwrap_or_default()
    }
}

/// A dependency as its dependent's module names it: a resource of its own, or a module that it calls.
fn local_name(module: &ModuleAddress, address: &str) -> Option<String> {
    let local = address.strip_prefix(&module.qualify(""))?;
    let steps = if local.starts_with("data.") { 3 } else { 2 };
    Some(local.split('.').take(steps).collect::<Vec<_>>().join("."))
}
