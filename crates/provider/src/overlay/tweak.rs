//! The scenario's what-if switches, applied on top of the overlay.

use planscope_scenario::{Returned, Span, Switch, Tweak};
use planscope_syntax::parse_expression;
use planscope_value::Value;
use serde_json::Value as Json;

use super::edit::{MemberMut, edit_member};
use super::rules::Returns;
use super::{Formula, TypeRules};
use crate::schema::{Nesting, Plugin, ResourceSchema, SchemaKind, SetHash};

pub(crate) fn is_about(tweak: &Tweak, kind: SchemaKind, name: &str) -> bool {
    match tweak.subject.strip_prefix("data.") {
        Some(subject) => kind == SchemaKind::DataSource && subject == name,
        None => kind == SchemaKind::Resource && tweak.subject == name,
    }
}

pub(super) fn apply(tweak: &Tweak, schema: &mut ResourceSchema, rules: &mut TypeRules) {
    if let Switch::Returned(returned) = tweak.switch {
        return rules.set_returns(schema, &tweak.path, returns(returned).as_ref());
    }
    let plugin = schema.plugin;
    edit_member(&mut schema.block, &tweak.path, &mut |mut member| match &tweak.switch {
        Switch::List => member.set_nesting(Nesting::List),
        Switch::Set => member.set_nesting(Nesting::Set),
        Switch::Computed(computed) => {
            member.set_computed(*computed);
            // The SDK refuses a default on a computed attribute, and the framework on any other.
            if *computed == (plugin == Plugin::Sdk) {
                member.facts().default = None;
            }
        }
        Switch::ForceNew(force_new) => {
            member.facts().force_new = *force_new;
            member.facts().rules_mut().replace_if = None;
        }
        Switch::Default(text) => set_default(member, text, plugin),
        Switch::HashedFields(hashed) => {
            let names = member.view().inner().into_iter().flat_map(|(_, block)| block.members());
            let ignored = names
                .map(|field| field.name().clone())
                .filter(|name| !hashed.iter().any(|other| name == other));
            member.facts().set_hash = SetHash::Custom { ignored: ignored.collect() };
            member.facts().rules_mut().hash.clear();
        }
        Switch::Returned(_) | Switch::ReadDuringApply => {}
    });
}

/// Text that is not JSON stands for itself. A default of the wrong type changes nothing.
fn set_default(mut member: MemberMut, text: &str, plugin: Plugin) {
    let json = serde_json::from_str(text).unwrap_or_else(|_| Json::from(text));
    let Ok(default) = Value::from_json(&json, &member.ty()) else { return };
    if !default.is_null() {
        member.make_optional();
        member.set_computed(plugin == Plugin::Framework);
    }
    member.facts().default = Some(default).filter(|default| !default.is_null());
}

fn returns(returned: Returned) -> Option<Returns> {
    let (formula, how) = match returned {
        Returned::AsSent => return None,
        Returned::Sorted => ("in_order(sent)", "sorted"),
        Returned::Reversed => ("reverse(in_order(sent))", "sorted backwards"),
        Returned::Lowercase => ("lowercased(sent)", "in lower case"),
        Returned::Uppercase => ("uppercased(sent)", "in upper case"),
        Returned::Nothing => ("null", "not at all"),
    };
    let value = Formula(parse_expression(formula, Span::default()).ok()?);
    Some(Returns { value, why: format!("A what-if switch has the API return it {how}.").into() })
}
