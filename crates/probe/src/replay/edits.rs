//! The one-argument edits of a block that a user might make.

use planscope_provider::schema::{Block, Check, Member, Nesting, ResourceSchema};
use planscope_provider::{Side, hash_set};
use planscope_value::{Number, Path, Step, Value};

use super::samples::schema_path;
use crate::survey::colliding;

pub struct Edit {
    /// The argument and what is done to it, the same for like edits of different blocks.
    pub label: String,
    pub config: Value,
}

pub fn edits(block: &Block, config: &Value) -> Vec<Edit> {
    let mut edits = vec![];
    each_argument(block, config, &Path::default(), &mut |path, member, value| {
        let is_attribute = matches!(member, Member::Attribute(_));
        let variants = [
            ("changed", changed(member, value).filter(|_| member.inner().is_none())),
            ("removed", Some(member.empty_value())),
            ("unknown", is_attribute.then(|| Value::unknown(member.ty()))),
            ("shortened", (value.items().len() > 1).then(|| value.with_items(value.items()[1..].to_vec()))),
        ];
        for (verb, new) in variants {
            edits.extend(new.filter(|new| new != value).map(|new| Edit {
                label: format!("{} {verb}", schema_path(path)),
                config: config.updated_at(path, &mut |_| new.clone()),
            }));
        }
    });
    edits
}

/// Blocks in which a set has two elements that differ in one string, and that the model hashes alike. The provider
/// merges them only if its own recipe gives the same text up to that string.
pub fn collisions(schema: &ResourceSchema, config: &Value) -> Vec<Edit> {
    let mut edits = vec![];
    each_argument(&schema.block, config, &Path::default(), &mut |path, _, set| {
        let names = schema_path(path);
        let hashed = hash_set(schema, &names.split('.').collect::<Vec<_>>(), set, Side::Configuration);
        let elements = hashed.filter(|hashed| hashed.is_real).into_iter().flat_map(|hashed| hashed.elements);
        for (hashed, element) in elements.zip(set.items()) {
            let mut prefix = String::new();
            for part in &hashed.parts {
                let text = element.get(&part.field).and_then(Value::as_str).filter(|text| !text.is_empty());
                if let Some((text, at)) = text.and_then(|text| Some((text, part.text.rfind(text)?))) {
                    let twin = colliding(&[&prefix, &part.text[..at]].concat(), text);
                    let pair = vec![element.clone(), element.with_entry(&part.field, Value::string(twin))];
                    edits.push(Edit {
                        label: format!("{names}.{} collides", part.field),
                        config: config.updated_at(path, &mut |set| set.with_items(pair.clone())),
                    });
                }
                prefix.push_str(&part.text);
            }
        }
    });
    edits
}

fn each_argument(block: &Block, object: &Value, at: &Path, visit: &mut dyn FnMut(&Path, Member, &Value)) {
    for member in block.members().filter(|member| member.name() != "timeouts") {
        let Some(value) = object.get(member.name()).filter(|value| value.is_present()) else { continue };
        let path = at.join(Step::Attribute(member.name().clone()));
        visit(&path, member, value);
        match member.inner() {
            Some((Nesting::Single | Nesting::Group, inner)) => each_argument(inner, value, &path, visit),
            Some((_, inner)) => {
                for (step, element) in value.children() {
                    each_argument(inner, element, &path.join(step), visit);
                }
            }
            None => {}
        }
    }
}

/// Another value that is likely to be valid too.
fn changed(member: Member, value: &Value) -> Option<Value> {
    if let Some((step, first)) = value.children().next() {
        let new = changed(member, first)?;
        return Some(value.updated_at(&[step], &mut |_| new.clone()));
    }
    let number = value.as_number().and_then(Number::to_usize).map(|number| Value::number(number + 1));
    let text = || value.as_str().and_then(|text| other_choice(member, text).or_else(|| misspelt(text)));
    value.as_bool().map(|flag| Value::bool(!flag)).or(number).or_else(|| text().map(Value::string))
}

fn other_choice(member: Member, text: &str) -> Option<String> {
    let facts = member.facts();
    let checks = facts.validators.iter().chain(&facts.element_validators).flat_map(|each| &each.any_of);
    let mut choices = checks.flat_map(|check| match check {
        Check::OneOf { values, .. } => values.as_slice(),
        _ => &[],
    });
    choices.find(|choice| !choice.eq_ignore_ascii_case(text)).map(ToString::to_string)
}

/// With its last letter or digit changed, which keeps most formats, JSON among them.
fn misspelt(text: &str) -> Option<String> {
    let at = text.rfind(|each: char| each.is_ascii_alphanumeric())?;
    let new = match text.as_bytes()[at] {
        last @ (b'9' | b'z' | b'Z' | b'f') => last - 1,
        last => last + 1,
    };
    Some(format!("{}{}{}", &text[..at], char::from(new), &text[at + 1..]))
}
