use std::rc::Rc;

use planscope_core::{
    Attributes, InstanceAddress, InstanceKey, Mode, ModuleAddress, Object, ObjectKey, ProviderAddress,
    ProviderSource, ResourceName, State,
};
use planscope_value::{Marks, Value};
use serde_json::Value as Json;

/// `None` unless the text has one of these formats. The error is a sentence for users.
pub fn parse(text: &str) -> Option<Result<State, String>> {
    // A newer file may be large, and the modern engine is about to parse it too.
    let file: Json = serde_json::from_str(
        Some(text.trim_start_matches('\u{feff}')).filter(|text| text.contains("\"modules\""))?,
    )
    .ok()?;
    matches!(file["version"].as_u64(), Some(1..=3)).then(|| read(&file))
}

fn read(file: &Json) -> Result<State, String> {
    let lineage = file["lineage"].as_str().map(str::to_owned);
    let mut state =
        State { lineage, serial: file["serial"].as_u64().unwrap_or_default(), ..State::default() };
    for module in items(&file["modules"]) {
        let calls = items(&module["path"]).skip(1).filter_map(Json::as_str);
        let address = ModuleAddress(calls.map(|call| (call.into(), InstanceKey::None)).collect());
        for (name, output) in entries(&module["outputs"]).filter(|_| address.is_root()) {
            let value = Value::from_plain_json(output.get("value").unwrap_or(output)).unwrap_or(Value::NULL);
            let marks = if output["sensitive"] == true { Marks::SENSITIVE } else { Marks::empty() };
            state.outputs.insert(name.into(), value.marked(marks));
        }
        for (key, resource) in entries(&module["resources"]) {
            add(&mut state, &address, key, resource)
                .ok_or_else(|| format!("The state's resource {key:?} is damaged or incomplete."))?;
        }
    }
    Ok(state)
}

fn add(state: &mut State, module: &ModuleAddress, key: &str, resource: &Json) -> Option<()> {
    let (mode, key) = key.strip_prefix("data.").map_or((Mode::Managed, key), |rest| (Mode::Data, rest));
    let mut parts = key.split('.');
    let name = ResourceName { mode, type_name: parts.next()?.into(), name: parts.next()?.into() };
    let key =
        parts.next().map_or(Some(InstanceKey::None), |index| index.parse().ok().map(InstanceKey::Index))?;
    let provider = provider(resource["provider"].as_str().unwrap_or_default(), &name.type_name);
    let needs = items(&resource["depends_on"]).filter_map(Json::as_str);
    let needs = needs.map(|need| module.qualify(need.trim_end_matches(".*")));
    let dependencies: Rc<[String]> = needs.collect();
    let address = InstanceAddress { module: module.clone(), resource: name, key };
    // Format 1 keeps a tainted object in a list of its own.
    let primary =
        Some(&resource["primary"]).filter(|primary| primary.is_object()).map(|primary| (primary, false));
    let mut objects = primary.into_iter().chain(items(&resource["tainted"]).map(|instance| (instance, true)));
    let current = objects.next().map(|(instance, tainted)| (None, instance, tainted));
    let deposed = objects.map(|(instance, _)| instance).chain(items(&resource["deposed"])).enumerate();
    for (deposed, instance, tainted) in
        current.into_iter().chain(deposed.map(|(at, instance)| (Some(at), instance, false)))
    {
        let object = Object {
            provider: provider.clone(),
            attributes: attributes(instance)?,
            tainted: tainted || instance["tainted"] == true,
            create_before_destroy: false,
            dependencies: dependencies.clone(),
            opaque: Rc::new([]),
        };
        let deposed = deposed.map(|at| ecow::eco_format!("{:08x}", at + 1));
        state.objects.insert(ObjectKey { address: address.clone(), deposed }, object);
    }
    Some(())
}

fn attributes(instance: &Json) -> Option<Attributes> {
    let flat =
        entries(&instance["attributes"]).map(|(key, text)| Some((key.clone(), Value::from(text.as_str()?))));
    let mut flat = flat.collect::<Option<super::Attributes>>()?;
    flat.entry("id".to_owned()).or_insert(instance["id"].as_str()?.into());
    let flat: Vec<_> = flat.iter().map(|(key, value)| (key.as_str(), value)).collect();
    let version = instance["meta"]["schema_version"].as_str().and_then(|version| version.parse().ok());
    let json = Rc::new(super::structure(&flat, 0).to_json());
    Some(Attributes::Stored { json, schema_version: version.unwrap_or_default(), sensitive: vec![] })
}

/// `module.a.provider.aws.west` from 0.11, `aws.west` before, or nothing.
fn provider(text: &str, type_name: &str) -> ProviderAddress {
    let (module, name) = text.rsplit_once("provider.").unwrap_or(("", text));
    let calls = module.split('.').skip(1).step_by(2).map(|call| (call.into(), InstanceKey::None));
    let (name, alias) = name.split_once('.').map_or((name, None), |(name, alias)| (name, Some(alias.into())));
    let name = if name.is_empty() { type_name.split('_').next().unwrap_or_default() } else { name };
    ProviderAddress {
        module: ModuleAddress(calls.collect()),
        source: ProviderSource::implied_by(name),
        alias,
    }
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn entries(object: &Json) -> impl Iterator<Item = (&String, &Json)> {
    object.as_object().into_iter().flatten()
}
