//! "Open as a scenario": a state and a configuration that give the plan in pasted plan JSON.

mod configuration;

use std::collections::{BTreeMap, BTreeSet};

use planscope_scenario::report::ChangeAction;
use planscope_scenario::{Revision, Scenario};
use serde_json::{Value as Json, json};

use crate::address::{resource_type, without_keys};
use crate::context::Context;
use crate::plan::json::{Document, Resource, decoded};

/// More than this is no longer something to try a fix on.
const MOST_RESOURCES: usize = 200;

const PREFACE: &str = "\
# Rebuilt from a plan. Values are written out, modules and instances are flattened, resources that do not
# change are left out, and sensitive values are stand-ins.
";
const UNKNOWN: &str = "
locals {
  # Unknown in the plan, and true during the apply.
  during_apply = timestamp() != \"\"
}
";

pub fn build(document: &Document, context: &Context) -> Result<Scenario, String> {
    let resources: Vec<&Resource> = document.shown().filter(|resource| !resource.is_data()).collect();
    if resources.is_empty() || resources.len() > MOST_RESOURCES {
        return Err(format!(
            "A scenario can be made of 1 to {MOST_RESOURCES} changed resources, and this plan has {}.",
            resources.len()
        ));
    }
    let outline = document.outline();
    let (mut names, mut sources, mut blocks, mut stored) =
        (BTreeSet::new(), BTreeMap::new(), String::new(), vec![]);
    for resource in resources {
        let (kind, name) = (resource_type(&resource.address), free_name(&resource.address, &mut names));
        let source = source(resource);
        let schema = context.schemas.of(&resource.address, resource.provider());
        let [before, after, unknown] = resource.concealed(context.secrets, context.schemas, true);
        if !after.is_null() {
            if resource.address != format!("{kind}.{name}") {
                blocks.extend(["\n# ", &resource.address.replace(char::is_control, " ")]);
            }
            let written = configuration::Written {
                outline: outline.0.get(&without_keys(&resource.address)),
                schema: schema.as_ref().map(|schema| &*schema.block),
            };
            let values = (decoded(&before, &Json::Null), decoded(&after, &unknown));
            blocks += &configuration::resource(
                kind,
                &name,
                written,
                &values,
                resource.action() == ChangeAction::CreateThenDelete,
            );
        }
        if !before.is_null() {
            let mut instance =
                json!({ "schema_version": schema.map_or(0, |schema| schema.version), "attributes": before });
            if resource.action_reason.as_deref() == Some("replace_because_tainted") {
                instance["status"] = "tainted".into();
            }
            stored.push(json!({ "mode": "managed", "type": kind, "name": name, "provider": format!("provider[\"{source}\"]"), "instances": [instance] }));
        }
        if !source.contains("/builtin/") {
            sources.insert(kind.split('_').next().unwrap_or_default().to_owned(), source);
        }
    }
    let required = sources.iter().map(|(name, source)| {
        format!("    {} = {{ source = {} }}\n", crate::hcl::key(name), configuration::string(source))
    });
    let required = required.collect::<String>();
    let settings = if required.is_empty() {
        required
    } else {
        format!("\nterraform {{\n  required_providers {{\n{required}  }}\n}}\n")
    };
    let unknown = if blocks.contains("local.during_apply") { UNKNOWN } else { "" };
    let mut revision =
        Revision::from_files([("main.tf", format!("{PREFACE}{settings}{unknown}{blocks}").as_str())]);
    revision.terraform = context.versions.terraform.unwrap_or_default();
    revision.providers.clone_from(&context.versions.providers);
    // The plan starts from what its refresh found.
    revision.options.refresh = false;
    let state = json!({ "version": 4, "terraform_version": revision.terraform.version, "serial": 1, "lineage": "pasted-plan", "outputs": {}, "resources": stored });
    Ok(Scenario { state: Some(format!("{state:#}")), revisions: vec![revision], ..Scenario::default() })
}

/// Terraform 0.12 names a provider by its type alone.
fn source(resource: &Resource) -> String {
    if resource.provider_name.contains('/') {
        return resource.provider_name.clone();
    }
    let kind = resource_type(&resource.address);
    format!("registry.terraform.io/hashicorp/{}", kind.split('_').next().unwrap_or_default())
}

/// The resource's name with its key, and a number if another has that.
fn free_name(address: &str, taken: &mut BTreeSet<(String, String)>) -> String {
    let kind = resource_type(address);
    let own = address.rsplit_once(&format!("{kind}.")).map_or(address, |(_, name)| name);
    let words = own
        .split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'))
        .filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    let name = if planscope_syntax::is_identifier(&name) { name } else { format!("_{name}") };
    let mut candidates =
        std::iter::once(name.clone()).chain((2..=MOST_RESOURCES).map(|number| format!("{name}_{number}")));
    candidates.find(|name| taken.insert((kind.to_owned(), name.clone()))).unwrap_or_default()
}
