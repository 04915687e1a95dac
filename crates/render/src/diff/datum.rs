//! Values as the plan shows them. Terraform compares what its plan JSON holds, so types are gone, an
//! unknown equals an absent value, and a number in a JSON string keeps its spelling.

use std::hash::{DefaultHasher, Hash, Hasher};

use planscope_value::{Data, EcoString, Value, eco_format};
use serde_json::Value as Json;

pub struct Datum {
    pub form: Form,
    pub value: Option<Value>,
    /// Equal for equal content, whatever is marked sensitive.
    pub digest: u64,
}

pub enum Form {
    Null,
    Unknown,
    Bool(bool),
    Number(EcoString),
    String(EcoString),
    Items(Vec<Datum>),
    /// Sorted by key.
    Entries(Vec<(EcoString, Datum)>),
}

impl Datum {
    pub fn of(value: &Value) -> Self {
        // Plan JSON says nothing of the marks inside a sensitive value.
        let content = if value.is_sensitive() { &value.unmarked_deep() } else { value };
        let form = match content.data() {
            Data::Null(_) => Form::Null,
            Data::Unknown(_) => Form::Unknown,
            Data::Bool(flag) => Form::Bool(*flag),
            Data::Number(number) => Form::Number(eco_format!("{}", number.as_saved())),
            Data::String(text) => Form::String(text.clone()),
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
                Form::Items(items.iter().map(Self::of).collect())
            }
            Data::Map(entries) | Data::Object(entries) => {
                Form::Entries(entries.iter().map(|(key, value)| (key.clone(), Self::of(value))).collect())
            }
        };
        Self::new(form, Some(value.clone()))
    }

    pub fn decoded(json: &Json) -> Self {
        let form = match json {
            Json::Null => Form::Null,
            Json::Bool(flag) => Form::Bool(*flag),
            Json::Number(number) => Form::Number(number.as_str().into()),
            Json::String(text) => Form::String(text.into()),
            Json::Array(items) => Form::Items(items.iter().map(Self::decoded).collect()),
            Json::Object(entries) => {
                Form::Entries(entries.iter().map(|(key, json)| (key.into(), Self::decoded(json))).collect())
            }
        };
        let is_container = json.is_array() || json.is_object();
        Self::new(form, if is_container { None } else { Value::from_plain_json(json).ok() })
    }

    fn new(form: Form, value: Option<Value>) -> Self {
        let mut hasher = DefaultHasher::new();
        match &form {
            Form::Null | Form::Unknown => {}
            Form::Bool(flag) => ('b', flag).hash(&mut hasher),
            Form::Number(text) => ('n', text).hash(&mut hasher),
            Form::String(text) => ('s', text).hash(&mut hasher),
            Form::Items(items) => {
                'i'.hash(&mut hasher);
                for item in items {
                    item.digest.hash(&mut hasher);
                }
            }
            Form::Entries(entries) => {
                'e'.hash(&mut hasher);
                for (key, datum) in entries.iter().filter(|(_, datum)| !datum.is_unknown()) {
                    (key, datum.digest).hash(&mut hasher);
                }
            }
        }
        Self { form, value, digest: hasher.finish() }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.form, Form::Unknown)
    }

    pub fn is_sensitive(&self) -> bool {
        self.value.as_ref().is_some_and(Value::is_sensitive)
    }
}
