//! How the API's reply differs from what was sent.

use ecow::EcoString;
use planscope_value::Value;

use crate::objects::{map_members, map_objects};
use crate::overlay::{Context, fitted};
use crate::schema::{Block, Member, Plugin, ResourceSchema};
use crate::sdk::{zero, zeroed};

/// An SDK resource sets nearly every attribute when it reads, so those that the API lacks become zero values.
/// Secrets are the usual exception; the overlay names the others.
pub(crate) fn with_unset_as_zero(block: &Block, object: &Value) -> Value {
    map_members(block, object, &mut |member, value| {
        let is_unread = member.facts().overlay.as_ref().is_some_and(|rules| rules.unread)
            || matches!(member, Member::Attribute(attribute) if attribute.sensitive || attribute.write_only);
        if value.is_null() && !is_unread { zero(member.ty()) } else { value.clone() }
    })
}

/// A read sets every computed collection, also one that the version which stored the object lacked.
pub(crate) fn with_computed_collections(block: &Block, object: &Value) -> Value {
    map_members(block, object, &mut |member, value| match member {
        Member::Attribute(each) if each.computed && value.is_null() && each.ty.is_collection() => {
            zero(member.ty())
        }
        _ => value.clone(),
    })
}

/// The object with the `returns` rule of the member at each of the dotted `paths` applied.
pub(crate) fn as_returned(
    schema: &ResourceSchema,
    paths: &[EcoString],
    object: &Value,
    context: Context,
) -> Value {
    paths.iter().fold(object.clone(), |object, path| {
        returned_at(schema.plugin, &schema.block, path, &object, context)
    })
}

fn returned_at(plugin: Plugin, block: &Block, path: &str, object: &Value, context: Context) -> Value {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let (Some(member), Some(value)) = (block.member(name), object.get(name)) else { return object.clone() };
    let returned = match (member.inner(), member.facts().rule(|rules| &rules.returns)) {
        (Some((nesting, inner)), _) if !rest.is_empty() => {
            map_objects(nesting, value, &mut |_, object| returned_at(plugin, inner, rest, object, context))
        }
        (_, Some(returns)) => {
            let sent = zeroed(value);
            match returns.value.evaluate(context, &[("sent", &sent)]) {
                Ok(reply) if reply.is_null() && plugin == Plugin::Sdk => zero(member.ty()),
                Ok(reply) if reply.is_null() => member.empty_value(),
                reply => {
                    let reply = reply.ok().and_then(|reply| fitted(&reply, &member.ty()));
                    reply
                        .filter(|reply| *reply != sent && reply.is_wholly_known())
                        .unwrap_or_else(|| value.clone())
                }
            }
        }
        _ => value.clone(),
    };
    object.with_entry(name, returned)
}
