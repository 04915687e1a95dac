//! The `container_definitions` of an ECS task definition.

use planscope_value::Value;
use serde_json::{Map, Value as Json};

use super::policy::is_blank;
use crate::builtin::{Call, Outcome};
use crate::json;
use crate::overlay::Failure;

/// Maps whose keys and empty values are the user's own.
const FREE_MAPS: [&str; 2] = ["dockerLabels", "options"];

/// The keys of several words. Go takes them in any case.
const KEYS: &str = "appProtocol containerName containerPath containerPort containerPortRange credentialSpecs \
    credentialsParameter dependsOn disableNetworking dnsSearchDomains dnsServers dockerLabels dockerSecurityOptions \
    entryPoint environmentFiles extraHosts firelensConfiguration hardLimit healthCheck hostPath hostPort \
    initProcessEnabled ipAddress linuxParameters logConfiguration logDriver maxSwap memoryReservation mountOptions \
    mountPoints portMappings pseudoTerminal readOnly readonlyRootFilesystem repositoryCredentials \
    resourceRequirements restartPolicy secretOptions sharedMemorySize softLimit sourceContainer sourceVolume \
    startPeriod startTimeout stopTimeout systemControls valueFrom versionConsistency volumesFrom workingDirectory";

/// The text that the provider plans: what it decoded, in order, written again.
pub(super) fn normalised(call: &Call) -> Outcome {
    Ok(Value::string(json::escaped(&Json::from(decoded(call.text(0)?)?).to_string())))
}

/// Whether two texts differ only in order, or in what ECS fills in. The third argument is the network mode.
pub(super) fn are_equivalent(call: &Call) -> Outcome {
    let uses_vpc = call.text(2)? == "awsvpc";
    let filled = |text| -> Result<Vec<Json>, Failure> {
        Ok(decoded(text)?.into_iter().map(|container| with_defaults(container, uses_vpc)).collect())
    };
    Ok((filled(call.text(0)?)? == filled(call.text(1)?)?).into())
}

fn decoded(text: &str) -> Result<Vec<Json>, Failure> {
    let containers: Vec<Map<String, Json>> = serde_json::from_str(text).map_err(|_| Failure::Inapplicable)?;
    let mut containers: Vec<Json> =
        containers.into_iter().map(|container| as_struct(container.into())).collect();
    sort_by_name(&mut containers);
    for container in containers.iter_mut().filter_map(Json::as_object_mut) {
        container.retain(|key, value| !(key == "cpu" && value == 0));
        for key in ["environment", "secrets"] {
            container
                .get_mut(key)
                .and_then(Json::as_array_mut)
                .into_iter()
                .for_each(|items| sort_by_name(items));
        }
    }
    Ok(containers)
}

/// Decoding into Go structs forgets nulls, and the case of keys.
fn as_struct(json: Json) -> Json {
    match json {
        Json::Array(items) => {
            items.into_iter().map(as_struct).filter(|item| *item != Json::Object(Map::new())).collect()
        }
        Json::Object(entries) => {
            let entries =
                entries.into_iter().filter(|(_, value)| !value.is_null()).map(|(mut key, value)| {
                    key.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
                    let key =
                        KEYS.split(' ').find(|own| own.eq_ignore_ascii_case(&key)).map_or(key, str::to_owned);
                    let value = if FREE_MAPS.contains(&key.as_str()) { value } else { as_struct(value) };
                    (key, value)
                });
            entries.collect()
        }
        other => other,
    }
}

fn sort_by_name(items: &mut [Json]) {
    items.sort_by(|a, b| a["name"].as_str().cmp(&b["name"].as_str()));
}

fn with_defaults(mut container: Json, uses_vpc: bool) -> Json {
    let fill = |object: &mut Json, key: &str, value: Json| {
        object.as_object_mut().map(|object| object.entry(key).or_insert(value));
    };
    fill(&mut container, "essential", true.into());
    if let Some(check) = container.get_mut("healthCheck") {
        for (key, value) in [("interval", 30), ("retries", 3), ("timeout", 5)] {
            fill(check, key, value.into());
        }
    }
    for mapping in container.get_mut("portMappings").and_then(Json::as_array_mut).into_iter().flatten() {
        mapping
            .as_object_mut()
            .into_iter()
            .for_each(|mapping| mapping.retain(|key, port| !(key == "hostPort" && port == 0)));
        fill(mapping, "protocol", "tcp".into());
        if uses_vpc {
            fill(mapping, "hostPort", mapping["containerPort"].clone());
        }
    }
    container
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, value| !(value.is_array() && is_blank(value))));
    container
}
