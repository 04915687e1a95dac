//! What plan JSON tells of the configuration.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json, json};

use super::Document;
use crate::MAX_DEPTH;
use crate::address::without_keys;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Configuration<'a> {
    #[serde(borrow)]
    root_module: Module<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Module<'a> {
    #[serde(borrow)]
    resources: Vec<Declared<'a>>,
    #[serde(borrow, rename = "module_calls")]
    calls: BTreeMap<String, Call<'a>>,
    variables: BTreeMap<String, Variable>,
}

#[derive(Deserialize)]
struct Declared<'a> {
    address: String,
    #[serde(borrow)]
    expressions: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call<'a> {
    #[serde(borrow)]
    module: Module<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Variable {
    sensitive: bool,
}

/// Which arguments and blocks each changed resource writes, by its address without keys. It holds no values:
/// an argument is `{}`, and blocks are a list.
pub struct Outline(pub BTreeMap<String, Json>);

impl Document<'_> {
    fn root_module(&self) -> Module<'_> {
        let configuration =
            self.configuration.and_then(|raw| serde_json::from_str::<Configuration>(raw.get()).ok());
        configuration.unwrap_or_default().root_module
    }

    pub(super) fn sensitive_variables(&self) -> impl Iterator<Item = String> {
        self.root_module()
            .variables
            .into_iter()
            .filter(|(_, variable)| variable.sensitive)
            .map(|(name, _)| name)
    }

    pub fn outline(&self) -> Outline {
        let wanted: BTreeSet<String> = self.shown().map(|resource| without_keys(&resource.address)).collect();
        let (mut outline, mut modules) = (BTreeMap::new(), vec![(String::new(), self.root_module())]);
        while let Some((prefix, module)) = modules.pop() {
            for Declared { address, expressions } in module.resources {
                let address = format!("{prefix}{address}");
                if wanted.contains(&address) {
                    let expressions = expressions.and_then(|raw| serde_json::from_str(raw.get()).ok());
                    outline.insert(address, names(&expressions.unwrap_or_default(), MAX_DEPTH));
                }
            }
            modules.extend(
                module.calls.into_iter().map(|(name, call)| (format!("{prefix}module.{name}."), call.module)),
            );
        }
        Outline(outline)
    }
}

fn names(body: &Json, depth: usize) -> Json {
    let member = |(name, expression): (&String, &Json)| {
        let blocks = expression.as_array().filter(|_| depth > 0);
        (
            name.clone(),
            blocks.map_or_else(
                || json!({}),
                |blocks| blocks.iter().map(|block| names(block, depth - 1)).collect(),
            ),
        )
    };
    Json::Object(body.as_object().into_iter().flatten().map(member).collect::<Map<_, _>>())
}

impl Outline {
    pub fn to_json(&self) -> Json {
        let resource = |(address, expressions)| json!({ "address": address, "expressions": expressions });
        json!({ "root_module": { "resources": self.0.iter().map(resource).collect::<Json>() } })
    }
}
