//! Writes the block that plans a resource's values.

use std::fmt::Write;

use planscope_explain::{assign, is_blank};
use planscope_provider::schema::{Block, Member};
use planscope_value::{Data, Type, Value};
use serde_json::Value as Json;

use crate::hcl::key;

/// What tells an argument from a value that the provider chose.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    /// The names that the real configuration has here. It lacks `dynamic` blocks.
    pub outline: Option<&'a Json>,
    pub schema: Option<&'a Block>,
}

pub fn resource(
    kind: &str,
    name: &str,
    written: Written,
    (before, after): &(Value, Value),
    creates_first: bool,
) -> String {
    let mut text = format!("\nresource {} {} {{\n", string(kind), string(name));
    body(&mut text, "  ", written, before, after);
    if creates_first {
        text += "\n  lifecycle {\n    create_before_destroy = true\n  }\n";
    }
    text + "}\n"
}

fn body(text: &mut String, indent: &str, written: Written, before: &Value, after: &Value) {
    let (mut arguments, mut blocks) = (vec![], String::new());
    for (name, value) in after
        .entries()
        .iter()
        .filter(|(name, value)| !value.is_null() && planscope_syntax::is_identifier(name))
    {
        let member = written.schema.and_then(|schema| schema.member(name));
        let outline = written.outline.map(|outline| &outline[name.as_str()]);
        let is_named = outline.map(|outline| !outline.is_null());
        let old = &before.get(name).cloned().unwrap_or(Value::NULL);
        let is_block = match member {
            Some(Member::Attribute(attribute)) => attribute.fields.is_some() && attribute.is_argument(),
            Some(Member::Block(_)) => true,
            None => outline.is_some_and(Json::is_array) && written.schema.is_none(),
        };
        if is_block && value.element_count() > 0 {
            // All blocks of one type may write what any of them writes.
            let merged = outline.and_then(Json::as_array).map(|blocks| merge(blocks.iter()));
            let inner = Written {
                outline: merged.as_ref(),
                schema: member.and_then(Member::inner).map(|(_, block)| &**block),
            };
            let items = value.as_items().unwrap_or(std::slice::from_ref(value));
            for (item, counterpart) in items.iter().zip(assign(old.items(), items)) {
                let _ = write!(blocks, "\n{indent}{name} {{\n");
                body(
                    &mut blocks,
                    &format!("{indent}  "),
                    inner,
                    counterpart.map_or(old, |index| &old.items()[index]),
                    item,
                );
                let _ = writeln!(blocks, "{indent}}}");
            }
        } else if !is_block && is_argument(name, member, written.schema.is_some(), is_named, value) {
            let ty =
                if let Some(Member::Attribute(attribute)) = member { &attribute.ty } else { &Type::String };
            arguments.push((name, expression(value, old, ty)));
        }
    }
    let width = arguments.iter().map(|(name, _)| name.len()).max().unwrap_or(0).min(60);
    for (name, expression) in &arguments {
        let _ = writeln!(text, "{indent}{:width$} = {expression}", name.as_str());
    }
    text.push_str(if arguments.is_empty() { blocks.trim_start_matches('\n') } else { &blocks });
}

fn is_argument(
    name: &str,
    member: Option<Member>,
    has_schema: bool,
    is_named: Option<bool>,
    value: &Value,
) -> bool {
    match (member, is_named) {
        (Some(Member::Attribute(attribute)), _) if attribute.required => true,
        (Some(Member::Attribute(attribute)), Some(is_named)) => attribute.optional && is_named,
        (Some(Member::Attribute(attribute)), None) => {
            let is_chosen =
                attribute.computed && (name == "id" || !value.is_known() || name.ends_with("_all"));
            attribute.optional
                && !is_chosen
                && !is_blank(value)
                && attribute.facts.default.as_ref() != Some(value)
        }
        _ => !has_schema && is_named.unwrap_or(name != "id" && value.is_known() && !is_blank(value)),
    }
}

fn merge<'a>(blocks: impl Iterator<Item = &'a Json>) -> Json {
    let mut merged = serde_json::Map::new();
    for (name, inner) in blocks.filter_map(Json::as_object).flatten() {
        match (merged.get_mut(name), inner) {
            (Some(Json::Array(all)), Json::Array(more)) => all.extend(more.iter().cloned()),
            _ => drop(merged.insert(name.clone(), inner.clone())),
        }
    }
    Json::Object(merged)
}

/// An unknown turns out to be what was there before, if anything was.
fn expression(value: &Value, old: &Value, ty: &Type) -> String {
    let inner = ty.element().unwrap_or(&Type::String);
    match value.data() {
        Data::Unknown(_) => {
            let later = match ty {
                _ if old.is_present() && !is_blank(old) => expression(old, &Value::NULL, ty),
                Type::Number => "1".to_owned(),
                Type::Bool => "true".to_owned(),
                Type::List(_) | Type::Set(_) => "[]".to_owned(),
                Type::Map(_) => "{}".to_owned(),
                _ => string("later"),
            };
            format!("(local.during_apply ? {later} : null)")
        }
        Data::String(text) if value.is_sensitive() => format!("sensitive({})", string(text)),
        Data::String(text) => string(text),
        Data::Object(entries) if !entries.is_empty() => {
            let entry = |(name, value): &(planscope_value::EcoString, Value)| {
                let name_text =
                    if key(name) == *name && name != "for" { name.to_string() } else { string(name) };
                format!("{name_text} = {}", expression(value, old.get(name).unwrap_or(&Value::NULL), inner))
            };
            format!("{{ {} }}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        Data::Tuple(items) => {
            let item =
                |(index, item)| expression(item, old.items().get(index).unwrap_or(&Value::NULL), inner);
            format!("[{}]", items.iter().enumerate().map(item).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_json().to_string(),
    }
}

/// A literal in which nothing is a template.
pub fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.replace("${", "$${").replace("%{", "%%{").chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            _ if character.is_control() => quoted.extend([format!("\\u{:04x}", u32::from(character))]),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
