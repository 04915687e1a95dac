//! What the SDK makes of an evaluated block: a typed value, and its validation errors.

use planscope_provider::schema::{Block, Check, Member, Nesting, RelationKind};
use planscope_value::{Number, Type, Value, go_quote};

use crate::config::{as_text, merged};
use crate::go;

#[derive(Default)]
pub struct Decoder {
    pub faults: Vec<Fault>,
    /// The unknowns that stand where a block should, by key, each with the required fields that it lacks.
    pub unknown_blocks: Vec<(String, Value, Vec<String>)>,
}

pub struct Fault {
    /// Such as `ingress.0.from_port`.
    pub key: String,
    pub message: String,
    pub advice: String,
    pub is_warning: bool,
}

const UNKNOWN_BLOCK: &str = "The block is given as an interpolation that is not wholly known yet, so validation sees \
    only its source text, which has no fields. Write the block out, and interpolate each argument.";

impl Decoder {
    pub fn object(&mut self, block: &Block, key: &str, written: &Value) -> Value {
        let path = |name: &str| if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") };
        if !written.is_known() {
            let missing: Vec<_> = block
                .members()
                .filter(|member| is_required(*member))
                .map(|member| member.name().to_string())
                .collect();
            for key in missing.iter().map(|name| path(name)) {
                self.fail(&key, format!("\"{key}\": required field is not set"), UNKNOWN_BLOCK);
            }
            self.unknown_blocks
                .extend((!missing.is_empty()).then(|| (key.to_owned(), written.clone(), missing)));
            return unknown(block.implied_type().clone(), written);
        }
        if written.as_entries().is_none() {
            let kind = if written.as_items().is_some() { "slice" } else { "string" };
            self.fail(key, format!("{key}: expected object, got {kind}"), "");
        }
        for (name, _) in
            written.entries().iter().filter(|(name, _)| name != "timeouts" && !declares(block, name))
        {
            let advice =
                planscope_syntax::did_you_mean(name, block.members().map(|member| member.name().as_str()));
            self.fail(&path(name), format!("{key}: invalid or unknown key: {name}"), advice.trim_start());
        }
        let members = block.members().map(|member| {
            let name = member.name();
            let value = match written.get(name).filter(|_| name != "timeouts" && declares(block, name)) {
                Some(value) if self.allows(member, &path(name), written) => {
                    self.member(member, &path(name), value).marked(value.marks())
                }
                None if is_required(member) && written.as_entries().is_some() => {
                    self.fail(&path(name), format!("\"{}\": required field is not set", path(name)), "");
                    Value::null(member.ty())
                }
                _ => Value::null(member.ty()),
            };
            (name.clone(), value)
        });
        Value::object(members.collect::<Vec<_>>()).marked(written.marks())
    }

    /// An object of the state, in the shape of a made-up schema.
    pub fn stored(mut self, block: &Block, stored: &Value) -> Value {
        fn without_nulls(value: &Value) -> Value {
            let value = value.map_children(&mut |_, child| without_nulls(child));
            if value.as_entries().is_none() {
                return value;
            }
            value
                .with_entries(value.entries().iter().filter(|(_, child)| !child.is_null()).cloned().collect())
        }
        if stored.is_null() { Value::NULL } else { self.object(block, "", &without_nulls(stored)) }
    }

    fn allows(&mut self, member: Member, key: &str, siblings: &Value) -> bool {
        let conflicts =
            member.facts().relations.iter().filter(|relation| relation.kind == RelationKind::ConflictsWith);
        let conflict =
            conflicts.flat_map(|relation| &relation.peers).find(|peer| siblings.get(peer).is_some());
        match (member, conflict) {
            (Member::Attribute(attribute), _) if !attribute.is_argument() => {
                self.fail(
                    key,
                    format!("\"{key}\": this field cannot be set"),
                    "The provider works it out itself.",
                );
            }
            (_, Some(peer)) => {
                let advice = "Leave one out. An empty string counts as set, and there is no null before Terraform 0.12.";
                self.fail(key, format!("\"{key}\": conflicts with {peer}"), advice);
            }
            _ => return true,
        }
        false
    }

    fn member(&mut self, member: Member, key: &str, written: &Value) -> Value {
        let is_deprecated = match member {
            Member::Attribute(attribute) => attribute.deprecated,
            Member::Block(nested) => nested.block.deprecated,
        };
        if is_deprecated {
            let message = format!("\"{key}\": [DEPRECATED] The provider may remove it in a later version.");
            self.faults.push(Fault { key: key.to_owned(), message, advice: String::new(), is_warning: true });
        }
        let Some((nesting, block)) = member.inner() else {
            return self.value(&member.ty(), member.facts().integer, key, written);
        };
        let Some(items) = self.list(key, written) else { return Value::null(member.ty()) };
        let (least, most) = match member {
            Member::Block(nested) => (nested.min_items as usize, nested.max_items as usize),
            Member::Attribute(_) => (0, 0),
        };
        if most > 0 && items.len() > most {
            self.fail(
                key,
                format!("{key}: attribute supports {most} item maximum, config has {} declared", items.len()),
                "",
            );
        } else if least > 1 && items.len() < least {
            self.fail(
                key,
                format!(
                    "{key}: attribute supports {least} item as a minimum, config has {} declared",
                    items.len()
                ),
                "",
            );
        }
        let objects =
            items.iter().enumerate().map(|(at, item)| self.object(block, &format!("{key}.{at}"), item));
        let objects: Vec<_> = objects.collect();
        match nesting {
            Nesting::List | Nesting::Set => collection(member.ty(), objects),
            _ => Value::null(member.ty()),
        }
    }

    fn list<'a>(&mut self, key: &str, written: &'a Value) -> Option<&'a [Value]> {
        if written.as_items().is_none() {
            let advice = "While an interpolation is unknown it counts as a string. Put brackets around it: [\"${...}\"].";
            self.fail(key, format!("{key}: should be a list"), if written.is_known() { "" } else { advice });
        }
        written.as_items()
    }

    fn value(&mut self, ty: &Type, is_integer: bool, key: &str, written: &Value) -> Value {
        let value = match ty {
            Type::List(element) | Type::Set(element) => self.list(key, written).map(|items| {
                let items = items
                    .iter()
                    .enumerate()
                    .map(|(at, item)| self.value(element, is_integer, &format!("{key}.{at}"), item));
                collection(ty.clone(), items.collect())
            }),
            Type::Map(element) => {
                self.map(ty, element, key, &written.as_items().map_or_else(|| written.clone(), merged))
            }
            _ if written.as_items().is_some() || written.as_entries().is_some() => {
                let kind = if written.as_items().is_some() { "list" } else { "map" };
                self.fail(key, format!("{key} must be a single value, not a {kind}"), "");
                None
            }
            _ => primitive(ty, is_integer, written)
                .map_err(|why| self.fail(key, format!("{key}: {why}"), ""))
                .ok(),
        };
        value.map_or_else(|| Value::null(ty.clone()), |value| value.marked(written.marks()))
    }

    fn map(&mut self, ty: &Type, element: &Type, key: &str, written: &Value) -> Option<Value> {
        if !written.is_known() {
            return Some(unknown(ty.clone(), written));
        }
        if written.as_entries().is_none() {
            self.fail(key, format!("{key}: should be a map"), "");
            return None;
        }
        let entry = |(name, value): &(ecow::EcoString, Value)| {
            let converted = primitive(element, false, value)
                .map_err(|why| self.fail(key, format!("{key} ({name}): {why}"), ""));
            Some((name.clone(), converted.ok()?.marked(value.marks())))
        };
        Some(Value::mapping(ty.clone(), written.entries().iter().filter_map(entry).collect()))
    }

    fn fail(&mut self, key: &str, message: String, advice: &str) {
        self.faults.push(Fault {
            key: key.to_owned(),
            message,
            advice: advice.to_owned(),
            is_warning: false,
        });
    }
}

fn is_required(member: Member) -> bool {
    match member {
        Member::Attribute(attribute) => attribute.required,
        Member::Block(nested) => nested.min_items > 0,
    }
}

/// The `id` of a pack's schema is the shim's addition.
fn declares(block: &Block, name: &str) -> bool {
    let checks = |member: Member<'_>| {
        member.facts().validators.iter().any(|validator| validator.any_of.contains(&Check::Undeclared))
    };
    block.member(name).is_some_and(|member| !checks(member))
}

/// With one unknown element, which may stand for any number, the whole is unknown.
fn collection(ty: Type, items: Vec<Value>) -> Value {
    match items.iter().find(|item| !item.is_known()) {
        Some(item) => unknown(ty, item),
        None => Value::sequence(ty, items),
    }
}

fn unknown(ty: Type, written: &Value) -> Value {
    let source_text =
        written.as_unknown().map(|unknown| unknown.refinement.source_text.clone()).unwrap_or_default();
    let unknown = Value::unknown(ty).refined(|refinement| refinement.source_text = source_text);
    unknown.with_origin(written.origin()).marked(written.marks())
}

fn primitive(ty: &Type, is_integer: bool, written: &Value) -> Result<Value, String> {
    if !written.is_known() {
        return Ok(unknown(ty.clone(), written));
    }
    let text = as_text(written);
    let Some(text) = text.as_str() else {
        let found = if written.as_items().is_some() { "[]interface {}" } else { "map[string]interface {}" };
        return Err(format!("'' expected type 'string', got unconvertible type '{found}'"));
    };
    let hidden =
        |why: String| if written.is_sensitive() { why.replace(&go_quote(text), "<sensitive>") } else { why };
    let refusal = |kind: &'static str| move |why| format!("cannot parse '' as {kind}: {}", hidden(why));
    match ty {
        Type::Bool if text.is_empty() => Ok(Value::bool(false)),
        Type::Bool => go::parse_bool(text).map(Value::bool).map_err(refusal("bool")),
        Type::Number if text.is_empty() => Ok(Value::number(0)),
        Type::Number if is_integer => go::parse_int(text).map(Value::number).map_err(refusal("int")),
        Type::Number => go::parse_float(text)
            .and_then(|number| Number::parse(&number.to_string()).map_err(|error| error.to_string()))
            .map(Value::number)
            .map_err(refusal("float")),
        _ => Ok(text.into()),
    }
}
