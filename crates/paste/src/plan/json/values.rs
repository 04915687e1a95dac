//! The values of one change.

use std::collections::{BTreeMap, BTreeSet};

use planscope_provider::schema::Block;
use planscope_value::{EcoString, Marks, Value};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

use crate::cursor::Cursor;
use crate::plan::balance::Balance;
use crate::secrets::{Secrets, is_stand_in};

/// Shown even when they do not change, as Terraform does, since they tell which object this is.
const IDENTIFYING: [&str; 2] = ["id", "name"];

#[derive(Deserialize)]
pub struct RawChange<'a> {
    pub actions: Vec<String>,
    #[serde(borrow)]
    before: Option<&'a RawValue>,
    #[serde(borrow)]
    after: Option<&'a RawValue>,
    #[serde(borrow)]
    after_unknown: Option<&'a RawValue>,
    #[serde(borrow)]
    before_sensitive: Option<&'a RawValue>,
    #[serde(borrow)]
    after_sensitive: Option<&'a RawValue>,
    #[serde(default)]
    pub replace_paths: Vec<Vec<Json>>,
    #[serde(borrow)]
    pub importing: Option<&'a RawValue>,
}

type Attributes<'a> = BTreeMap<EcoString, &'a RawValue>;

fn attributes(object: Option<&RawValue>) -> Option<Attributes<'_>> {
    let attributes: BTreeMap<std::borrow::Cow<str>, _> = serde_json::from_str(object?.get()).ok()?;
    Some(attributes.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

/// What nests too deep to read is unknown to us, so it gets a text of its own, and never counts as unchanged.
fn parsed(raw: Option<&RawValue>) -> Json {
    let too_deep = |raw: &RawValue| format!("(nested too deep to read, at {:p})", raw.get()).into();
    raw.map_or(Json::Null, |raw| serde_json::from_str(raw.get()).unwrap_or_else(|_| too_deep(raw)))
}

/// Most masks mark nothing, and need not be read.
fn mask(raw: Option<&RawValue>) -> Json {
    raw.filter(|raw| raw.get().contains("true"))
        .map_or(Json::Null, |raw| serde_json::from_str(raw.get()).unwrap_or(Json::Bool(true)))
}

/// The strings, numbers and other words in a text of JSON, but for the keys.
fn scalars(json: Option<&RawValue>) -> impl Iterator<Item = &str> {
    let mut cursor = Cursor::new(json.map_or("", RawValue::get));
    let is_between = |c: char| matches!(c, '{' | '}' | '[' | ']' | ',' | ':') || c.is_ascii_whitespace();
    std::iter::from_fn(move || {
        loop {
            cursor.take_while(is_between);
            let word = cursor.quoted().unwrap_or_else(|| cursor.take_while(|c| !is_between(c)));
            if !cursor.sees(":") {
                return (!word.is_empty()).then_some(word);
            }
        }
    })
}

impl RawChange<'_> {
    pub fn size(&self) -> usize {
        self.before.iter().chain(&self.after).map(|raw| raw.get().len()).sum()
    }

    pub fn texts(&self) -> Vec<&str> {
        let parts =
            [self.before, self.after, self.after_unknown, self.before_sensitive, self.after_sensitive];
        parts.map(|raw| raw.map_or("", RawValue::get)).into()
    }

    /// Whether something is unknown, or the two sides hold other values, wherever they stand.
    pub fn is_plainly_real(&self) -> bool {
        let mut balance = Balance::default();
        scalars(self.before).for_each(|value| balance.remove(value));
        scalars(self.after).for_each(|value| balance.add(value));
        balance.is_upset() || self.after_unknown.is_some_and(|mask| mask.get().contains(":true"))
    }

    pub fn learn_secrets(&self, secrets: &mut Secrets) {
        for (value, mask) in
            [(self.before, mask(self.before_sensitive)), (self.after, mask(self.after_sensitive))]
        {
            match (&mask, mask.is_object().then(|| attributes(value)).flatten()) {
                (Json::Null, _) => {}
                (Json::Object(masks), Some(attributes)) => {
                    for (name, mask) in masks.iter().filter(|(_, mask)| crate::secrets::holds_true(mask)) {
                        secrets.learn(&parsed(attributes.get(name.as_str()).copied()), mask);
                    }
                }
                _ => secrets.learn(&parsed(value), &mask),
            }
        }
    }

    /// Before, after and the mask of unknowns.
    pub fn concealed_value(&self, secrets: &Secrets) -> [Json; 3] {
        let masks = [self.before_sensitive, self.after_sensitive].map(mask);
        let [before, after] = [self.before, self.after].map(|raw| {
            let mut value = parsed(raw);
            secrets.conceal(&mut value, [&masks[0], &masks[1]], None);
            value
        });
        let mut unknown = mask(self.after_unknown);
        Secrets::conceal_unknowns(&mut unknown, &after);
        [before, after, unknown]
    }

    /// The same for a resource. Unless it is wanted `in_full`, the attributes that stay are left out.
    pub fn concealed_object(&self, secrets: &Secrets, block: Option<&Block>, in_full: bool) -> [Json; 3] {
        let sides = [self.before, self.after].map(attributes);
        let [was_sensitive, is_sensitive, mut unknown] =
            [self.before_sensitive, self.after_sensitive, self.after_unknown].map(mask);
        let is_wanted = |name: &str| {
            let [before, after] = sides.each_ref().map(|side| Some(side.as_ref()?.get(name)?.get()));
            in_full
                || before != after
                || IDENTIFYING.contains(&name)
                || crate::secrets::holds_true(&unknown[name])
        };
        let [before, after] = sides.each_ref().map(|side| {
            let wanted = side.iter().flatten().filter(|(name, _)| is_wanted(name)).map(|(name, raw)| {
                let masks = [&was_sensitive, &is_sensitive]
                    .map(|mask| if *mask == true { mask } else { &mask[name.as_str()] });
                let mut value = parsed(Some(raw));
                secrets.conceal(&mut value, masks, block.and_then(|block| block.member(name)));
                (name.to_string(), value)
            });
            if side.is_some() { Json::Object(wanted.collect::<Map<_, _>>()) } else { Json::Null }
        });
        Secrets::conceal_unknowns(&mut unknown, &after);
        [before, after, unknown]
    }
}

/// Joins a value and its mask of unknowns.
pub fn decoded(json: &Json, unknown: &Json) -> Value {
    match json {
        _ if *unknown == true => Value::dynamic(),
        Json::String(text) if is_stand_in(text) => Value::string(text).marked(Marks::SENSITIVE),
        Json::Array(items) => {
            Value::tuple(items.iter().enumerate().map(|(index, item)| decoded(item, &unknown[index])))
        }
        Json::Object(entries) => {
            let unknowns = unknown.as_object().into_iter().flatten().filter(|(_, mask)| **mask == true);
            let names: BTreeSet<&String> = entries.keys().chain(unknowns.map(|(name, _)| name)).collect();
            Value::object(names.into_iter().map(|name| (name, decoded(&json[name], &unknown[name]))))
        }
        _ => Value::from_plain_json(json).unwrap_or_else(|_| Value::string(json.to_string())),
    }
}
