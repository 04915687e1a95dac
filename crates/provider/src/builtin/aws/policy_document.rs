//! The `aws_iam_policy_document` data source.

use std::collections::{BTreeMap, BTreeSet};

use planscope_value::Value;
use serde::Serialize;
use serde::ser::SerializeMap;
use serde_json::{Map, Value as Json};

use super::policy::listed;
use crate::builtin::{Call, Outcome, plain_text};
use crate::overlay::Failure;
use crate::{Side, hash_set, json};

/// A statement's keys in the order that they are written, each with the argument that sets it.
const KEYS: [(&str, &str); 9] = [
    ("Sid", "sid"),
    ("Effect", "effect"),
    ("Action", "actions"),
    ("NotAction", "not_actions"),
    ("Resource", "resources"),
    ("NotResource", "not_resources"),
    ("Principal", "principals"),
    ("NotPrincipal", "not_principals"),
    ("Condition", "condition"),
];

#[derive(Default, Serialize)]
#[serde(rename_all = "PascalCase")]
struct Document {
    #[serde(skip_serializing_if = "String::is_empty")]
    version: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    id: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    statement: Vec<Statement>,
}

/// By the names in [`KEYS`].
struct Statement(Map<String, Json>);

/// The document that the data source's arguments describe; compact if the argument is true.
pub(super) fn render(call: &Call) -> Outcome {
    let refuse = |why: String| Failure::Refused(format!("writing IAM Policy Document: {why}"));
    let texts = |names: [&str; 2]| {
        let [single, list] = names.map(|name| call.context.get(name));
        std::iter::once(&single)
            .chain(list.items())
            .filter_map(Value::as_string)
            .filter(|text| !text.is_empty())
            .cloned()
            .collect::<Vec<_>>()
    };
    let mut document = Document::default();
    for (index, text) in texts(["source_json", "source_policy_documents"]).iter().enumerate() {
        let source =
            Document::parse(text).map_err(|why| refuse(format!("merging source document {index}: {why}")))?;
        if let Some((position, sid)) = repeated_sid(&document.statement, &source.statement) {
            return Err(refuse(format!(
                "merging source document {index}: duplicate Sid ({sid}) in source_policy_documents (statement {position}). \
                 Remove the Sid or ensure Sids are unique."
            )));
        }
        document.merge(source);
    }
    let statement: Vec<_> = call
        .context
        .get("statement")
        .items()
        .iter()
        .map(|block| Statement::configured(call, block))
        .collect();
    if let Some((_, sid)) = repeated_sid(&[], &statement) {
        return Err(refuse(format!("duplicate Sid ({sid}). Remove the Sid or ensure the Sid is unique.")));
    }
    let [version, id] = ["version", "policy_id"].map(|name| plain_text(&call.context.get(name)));
    document.merge(Document { version, id, statement });
    for (index, text) in texts(["override_json", "override_policy_documents"]).iter().enumerate() {
        document.merge(
            Document::parse(text)
                .map_err(|why| refuse(format!("merging override document {index}: {why}")))?,
        );
    }
    let is_compact = call.value(0)?.as_bool() == Some(true);
    let text =
        if is_compact { serde_json::to_string(&document) } else { serde_json::to_string_pretty(&document) };
    Ok(Value::string(json::escaped(&text.map_err(|_| Failure::Inapplicable)?)))
}

fn repeated_sid<'a>(earlier: &'a [Statement], statements: &'a [Statement]) -> Option<(usize, &'a str)> {
    let mut seen: BTreeSet<&str> = earlier.iter().filter_map(Statement::sid).collect();
    statements
        .iter()
        .enumerate()
        .find_map(|(index, each)| Some((index, each.sid().filter(|sid| !seen.insert(sid))?)))
}

impl Document {
    fn parse(text: &str) -> Result<Self, serde_json::Error> {
        let json: Json = serde_json::from_str(text)?;
        let text = |key| entry(&json, key).as_str().unwrap_or_default().to_owned();
        let statement = listed(entry(&json, "Statement")).iter().map(Statement::parsed).collect();
        Ok(Self { version: text("Version"), id: text("Id"), statement })
    }

    /// A statement takes the place of an earlier one with the same Sid.
    fn merge(&mut self, other: Self) {
        if !other.id.is_empty() {
            self.id = other.id;
        }
        self.version = other.version.max(std::mem::take(&mut self.version));
        for statement in other.statement {
            match statement.sid().and_then(|sid| self.statement.iter().position(|own| own.sid() == Some(sid)))
            {
                Some(index) => self.statement[index] = statement,
                None => self.statement.push(statement),
            }
        }
    }
}

impl Statement {
    fn configured(call: &Call, block: &Value) -> Self {
        let strings = |value: &Value| {
            value.values().map(|item| plain_text(item).replace("&{", "${")).collect::<Vec<_>>()
        };
        let text = |object: &Value, name| plain_text(&object.attribute(name));
        Self::new(|key, argument| {
            let value = block.attribute(argument);
            let elements = || in_sdk_order(call, argument, &value).into_iter();
            match key {
                "Sid" | "Effect" => value.to_json(),
                "Principal" | "NotPrincipal" => principals(elements().map(|each| {
                    (text(each, "type"), one_or_many(descending(strings(&each.attribute("identifiers")))))
                })),
                "Condition" => conditions(elements().map(|each| {
                    (text(each, "test"), text(each, "variable"), strings(&each.attribute("values")))
                })),
                _ if value.element_count() == 0 => Json::Null,
                _ => one_or_many(descending(strings(&value))),
            }
        })
    }

    fn parsed(json: &Json) -> Self {
        let entries = |json: &Json| json.as_object().cloned().unwrap_or_default().into_iter();
        let strings = |json: &Json| {
            listed(json)
                .iter()
                .map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned))
                .collect::<Vec<_>>()
        };
        Self::new(|key, _| match (key, entry(json, key)) {
            ("Principal" | "NotPrincipal", Json::String(_)) => "*".into(),
            ("Principal" | "NotPrincipal", value) => principals(entries(value).map(|(kind, ids)| {
                (kind, if ids.is_array() { descending(strings(&ids)).into() } else { ids })
            })),
            ("Condition", value) => conditions(entries(value).flat_map(|(test, variables)| {
                entries(&variables).map(move |(variable, values)| (test.clone(), variable, strings(&values)))
            })),
            (_, value) => value.clone(),
        })
    }

    fn new(value: impl Fn(&str, &str) -> Json) -> Self {
        let entries = KEYS.iter().map(|(key, argument)| ((*key).to_owned(), value(key, argument)));
        Self(entries.filter(|(_, value)| !value.is_null() && value != "").collect())
    }

    fn sid(&self) -> Option<&str> {
        self.0.get("Sid")?.as_str()
    }
}

impl Serialize for Statement {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        for (key, value) in KEYS.iter().filter_map(|(key, _)| self.0.get_key_value(*key)) {
            map.serialize_entry(key, value)?;
        }
        map.end()
    }
}

/// Go matches the keys of a struct whatever their case.
fn entry<'a>(object: &'a Json, key: &str) -> &'a Json {
    let mut entries = object.as_object().into_iter().flatten();
    entries.find(|(name, _)| name.eq_ignore_ascii_case(key)).map_or(&Json::Null, |(_, value)| value)
}

/// Principals of one type, and conditions on one variable, are joined in the order of their hash codes.
fn in_sdk_order<'a>(call: &Call, name: &str, set: &'a Value) -> Vec<&'a Value> {
    let hashed = call
        .context
        .schema
        .and_then(|schema| hash_set(schema, &["statement", name], set, Side::Configuration));
    let keys = hashed.into_iter().flat_map(|hashed| hashed.elements).map(|element| element.key);
    let mut keyed: Vec<_> = set.items().iter().zip(keys.map(Some).chain(std::iter::repeat(None))).collect();
    keyed.sort_by(|a, b| a.1.cmp(&b.1));
    keyed.into_iter().map(|(item, _)| item).collect()
}

fn principals(principals: impl Iterator<Item = (String, Json)>) -> Json {
    let mut by_type = Map::new();
    for (kind, identifiers) in principals {
        let joined =
            by_type.get(&kind).map(|earlier| [listed(earlier), listed(&identifiers)].concat().into());
        by_type.insert(kind, joined.unwrap_or(identifiers));
    }
    match by_type.len() {
        0 => Json::Null,
        1 if by_type.get("*").is_some_and(|identifiers| listed(identifiers) == ["*"]) => "*".into(),
        _ => by_type.into(),
    }
}

fn conditions(conditions: impl Iterator<Item = (String, String, Vec<String>)>) -> Json {
    let mut by_test: BTreeMap<String, BTreeMap<String, Vec<String>>> = BTreeMap::new();
    for (test, variable, values) in conditions {
        by_test.entry(test).or_default().entry(variable).or_default().extend(values);
    }
    let variables = |variables: BTreeMap<_, _>| {
        variables.into_iter().map(|(name, values)| (name, one_or_many(values))).collect::<Json>()
    };
    if by_test.is_empty() {
        Json::Null
    } else {
        by_test.into_iter().map(|(test, each)| (test, variables(each))).collect()
    }
}

fn descending(mut texts: Vec<String>) -> Vec<String> {
    texts.sort_by(|a, b| b.cmp(a));
    texts
}

fn one_or_many(texts: Vec<String>) -> Json {
    match <[String; 1]>::try_from(texts) {
        Ok([one]) => one.into(),
        Err(many) => many.into(),
    }
}
