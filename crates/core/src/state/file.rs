//! State files, format 4.

use std::rc::Rc;

use planscope_scenario::Terraform;
use planscope_value::{Marks, Path, Step, Type, Value};
use serde_json::{Map, Value as Json, json};

use super::{Attributes, Object, ObjectKey, ProviderAddress, State};
use crate::{
    AddressPattern, InstanceAddress, InstanceKey, Mode, ModuleAddress, ProviderSource, ResourceName,
};

const FORMAT: u64 = 4;
const OPAQUE_FIELDS: [&str; 3] = ["private", "identity", "identity_schema_version"];
/// For a state that Planscope started.
const LINEAGE: &str = "00000000-0000-4000-8000-706c616e7363";

impl State {
    /// The error is a sentence for users.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        if text.is_empty() {
            return Ok(Self::default());
        }
        let file: Json =
            serde_json::from_str(text).map_err(|error| format!("The state is not valid JSON: {error}."))?;
        match file["version"].as_u64() {
            Some(FORMAT) => {}
            Some(other) => {
                return Err(format!("The state has format {other}. Planscope reads format {FORMAT}."));
            }
            None if file.get("format_version").is_some() => {
                return Err(
                    "This is the output of `terraform show -json`. Use `terraform state pull`.".into()
                );
            }
            None => {
                return Err("The JSON has no whole number as \"version\", so it is not a state file.".into());
            }
        }
        if !matches!(file["resources"], Json::Array(_) | Json::Null) {
            return Err("The state's \"resources\" is not a list.".into());
        }
        let mut state = Self {
            lineage: file["lineage"].as_str().map(str::to_owned),
            serial: file["serial"].as_u64().unwrap_or_default(),
            ..Self::default()
        };
        for (name, output) in file["outputs"].as_object().into_iter().flatten() {
            let ty = Type::from_json(&output["type"]).unwrap_or(Type::Dynamic);
            let value = Value::from_json(&output["value"], &ty)
                .map_err(|error| format!("The state's output {name:?} does not fit its type: {error}."))?;
            let marks = if output["sensitive"] == true { Marks::SENSITIVE } else { Marks::empty() };
            state.outputs.insert(name.into(), value.marked(marks));
        }
        for (index, resource) in items(&file["resources"]).enumerate() {
            for instance in items(&resource["instances"]) {
                let (key, object) = read_object(resource, instance).ok_or_else(|| {
                    format!("The state's resource number {} is damaged or incomplete.", index + 1)
                })?;
                state.objects.insert(key, object);
            }
        }
        Ok(state)
    }

    /// The text of a state file. It holds sensitive values in the clear, as Terraform's does.
    pub fn to_json(&self, terraform: Terraform) -> String {
        let outputs = self.outputs.iter().map(|(name, value)| {
            let ty = value.ty();
            let mut output = json!({ "value": value.to_typed_json(&ty), "type": ty.to_json() });
            if value.is_sensitive() {
                output["sensitive"] = true.into();
            }
            (name.as_str(), output)
        });
        let objects: Vec<_> = self.objects.iter().collect();
        let resources = objects.chunk_by(|(a, _), (b, _)| {
            (&a.address.module, &a.address.resource) == (&b.address.module, &b.address.resource)
        });
        let file = json!({
            "version": FORMAT,
            "terraform_version": terraform.version.to_string(),
            "serial": self.serial,
            "lineage": self.lineage.as_deref().unwrap_or(LINEAGE),
            "outputs": outputs.collect::<Json>(),
            "resources": resources.map(write_resource).collect::<Json>(),
            "check_results": null,
        });
        format!("{file:#}\n")
    }
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn read_object(resource: &Json, instance: &Json) -> Option<(ObjectKey, Object)> {
    let name = ResourceName {
        mode: [Mode::Managed, Mode::Data].into_iter().find(|mode| resource["mode"] == mode.to_string())?,
        type_name: resource["type"].as_str()?.into(),
        name: resource["name"].as_str()?.into(),
    };
    let key = match &instance["index_key"] {
        Json::Null => InstanceKey::None,
        key => InstanceKey::from_value(&Value::from_plain_json(key).ok()?)?,
    };
    let address = InstanceAddress {
        module: read_module(resource["module"].as_str().unwrap_or_default())?,
        resource: name,
        key,
    };
    let object = Object {
        provider: read_provider(resource["provider"].as_str()?)?,
        attributes: Attributes::Stored {
            json: Rc::new(instance.get("attributes")?.clone()),
            schema_version: instance["schema_version"].as_u64().unwrap_or_default().try_into().ok()?,
            sensitive: items(&instance["sensitive_attributes"]).map(read_path).collect(),
        },
        tainted: instance["status"] == "tainted",
        create_before_destroy: instance["create_before_destroy"] == true,
        dependencies: items(&instance["dependencies"]).filter_map(Json::as_str).map(str::to_owned).collect(),
        opaque: OPAQUE_FIELDS
            .iter()
            .filter_map(|name| Some(((*name).to_owned(), instance.get(name)?.clone())))
            .collect(),
    };
    Some((ObjectKey { address, deposed: instance["deposed"].as_str().map(Into::into) }, object))
}

fn read_module(text: &str) -> Option<ModuleAddress> {
    if text.is_empty() {
        Some(ModuleAddress::default())
    } else {
        Some(AddressPattern::parse(text).ok()?.module)
    }
}

/// `module.a.provider["host/namespace/name"].alias`, or before Terraform 0.13, `provider.name.alias`.
fn read_provider(text: &str) -> Option<ProviderAddress> {
    let (module, name, alias) = if let Some((module, rest)) = text.split_once("provider[\"") {
        let (name, alias) = rest.split_once("\"]")?;
        (module, name, alias.strip_prefix('.'))
    } else {
        let (module, rest) = text.rsplit_once("provider.")?;
        let mut names = rest.split('.');
        (module, names.next()?, names.next())
    };
    let (module, source) = (read_module(module.trim_end_matches('.'))?, ProviderSource::parse(name)?);
    Some(ProviderAddress { module, source, alias: alias.map(Into::into) })
}

/// Stops at a step that it can't read, which marks more rather than less.
fn read_path(steps: &Json) -> Path {
    let step = |step: &Json| match (&step["value"], &step["value"]["value"]) {
        (Json::String(name), _) => Some(Step::Attribute(name.into())),
        (_, Json::String(key)) => Some(Step::Key(key.into())),
        (_, index) => Some(Step::Index(index.as_u64()?.try_into().ok()?)),
    };
    Path(items(steps).map_while(step).collect())
}

fn write_path(path: &Path) -> Json {
    let index = |value: Json, ty: &str| json!({ "type": "index", "value": { "value": value, "type": ty } });
    let step = |step: &Step| match step {
        Step::Attribute(name) => Some(json!({ "type": "get_attr", "value": name.as_str() })),
        Step::Key(key) => Some(index(key.as_str().into(), "string")),
        Step::Index(position) => Some(index((*position).into(), "number")),
        Step::Element(_) => None,
    };
    path.iter().map_while(step).collect()
}

fn write_resource(objects: &[(&ObjectKey, &Object)]) -> Json {
    let (ObjectKey { address, .. }, object) = objects[0];
    let mut resource = json!({
        "mode": address.resource.mode.to_string(),
        "type": address.resource.type_name.as_str(),
        "name": address.resource.name.as_str(),
        "provider": object.provider.to_string(),
        "instances": objects.iter().map(|(key, object)| write_object(key, object)).collect::<Json>(),
    });
    if !address.module.is_root() {
        resource["module"] = address.module.to_string().into();
    }
    resource
}

fn write_object(key: &ObjectKey, object: &Object) -> Json {
    let (attributes, schema_version, sensitive) = object.attributes.stored();
    let fields = [
        ("index_key", key.address.key.to_value().map(|key| key.to_json())),
        ("status", object.tainted.then(|| "tainted".into())),
        ("deposed", key.deposed.as_deref().map(Into::into)),
        ("schema_version", Some(schema_version.into())),
        ("attributes", Some(Rc::unwrap_or_clone(attributes))),
        ("sensitive_attributes", Some(sensitive.iter().map(write_path).collect())),
        ("dependencies", (!object.dependencies.is_empty()).then(|| object.dependencies[..].into())),
        ("create_before_destroy", object.create_before_destroy.then(|| true.into())),
    ];
    let fields = fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    fields.chain(object.opaque.iter().cloned()).collect::<Map<_, _>>().into()
}
