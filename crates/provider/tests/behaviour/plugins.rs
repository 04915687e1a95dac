//! The two plugin models on one small schema, with no overlay.

use std::rc::Rc;

use planscope_core::propose;
use planscope_provider::Provider;
use planscope_provider::schema::{
    Attribute, Block, NestedBlock, Nesting, Plugin, ResourceSchema, SchemaKind,
};
use planscope_scenario::Terraform;
use planscope_value::{Type, Value};
use serde_json::{Value as Json, json};

fn schema(plugin: Plugin) -> ResourceSchema {
    let optional = |name: &str, ty| Attribute { optional: true, ..Attribute::new(name, ty) };
    let computed = |name: &str| Attribute { computed: true, ..Attribute::new(name, Type::String) };
    let (mut id, mut name) = (computed("id"), optional("name", Type::String));
    (id.facts.keeps_prior, name.facts.force_new) = (true, true);
    let mut size = Attribute { computed: plugin == Plugin::Framework, ..optional("size", Type::Number) };
    size.facts.default = Some(Value::number(1));
    let rule =
        Rc::new(Block::new(vec![optional("note", Type::String), optional("port", Type::Number)], vec![]));
    let block = Block::new(
        vec![id, name, size, computed("etag")],
        vec![NestedBlock::new("rule", Nesting::Set, rule)],
    );
    ResourceSchema::unprobed(SchemaKind::Resource, "thing", 0, Rc::new(block)).written_with(plugin)
}

/// Asserts on the attributes that the plan changes, with `"?"` for an unknown, and on what forces replacement.
#[track_caller]
fn check(plugin: Plugin, prior: &Json, config: &Json, changes: &Json, replaces: &[&str]) {
    let (schema, provider) = (schema(plugin), Provider::without_schema());
    let prior = provider.upgrade_state(&schema, prior, 0).unwrap().value;
    let config = Value::from_json(config, schema.block.implied_type()).unwrap();
    let config = config.with_entry(
        "rule",
        Value::sequence(config.attribute("rule").ty(), config.attribute("rule").items().to_vec()),
    );
    let proposed = propose(Terraform::LATEST, &schema.block, &prior, &config);
    let planned = provider.configure(&Value::NULL).plan(&schema, &prior, &proposed, &config);
    let differing = planned.value.entries().iter().filter(|(name, value)| prior.attribute(name) != *value);
    let found = differing
        .map(|(name, value)| (name.as_str(), if value.is_known() { value.to_json() } else { "?".into() }));
    assert_eq!(found.collect::<Json>(), *changes);
    assert_eq!(planned.requires_replace.iter().map(ToString::to_string).collect::<Vec<_>>(), replaces);
}

#[test]
fn both_fill_defaults_and_replace() {
    for plugin in [Plugin::Sdk, Plugin::Framework] {
        check(
            plugin,
            &Json::Null,
            &json!({}),
            &json!({ "etag": "?", "id": "?", "rule": [], "size": 1 }),
            &[],
        );
    }
    let prior = json!({ "id": "1", "etag": "e", "name": "a", "size": 2, "rule": [] });
    check(Plugin::Sdk, &prior, &json!({ "name": "b" }), &json!({ "name": "b", "size": 1 }), &[".name"]);
    check(
        Plugin::Framework,
        &prior,
        &json!({ "name": "b" }),
        &json!({ "etag": "?", "name": "b", "size": 1 }),
        &[".name"],
    );
}

#[test]
fn only_the_framework_tells_null_from_empty() {
    let prior = json!({ "id": "1", "etag": "e", "name": "", "size": 1, "rule": [] });
    check(Plugin::Sdk, &prior, &json!({}), &json!({}), &[]);
    check(Plugin::Framework, &prior, &json!({}), &json!({ "etag": "?", "name": null }), &[".name"]);
}

#[test]
fn the_sdk_rebuilds_the_untouched_elements_of_a_changed_set() {
    let prior = json!({ "id": "1", "size": 1, "rule": [{ "note": "", "port": 1 }] });
    check(Plugin::Sdk, &prior, &json!({ "rule": [{ "port": 1 }] }), &json!({}), &[]);
    let rebuilt = json!({ "rule": [{ "note": "", "port": 2 }, { "note": null, "port": 1 }] });
    check(Plugin::Sdk, &prior, &json!({ "rule": [{ "port": 1 }, { "port": 2 }] }), &rebuilt, &[]);
}

#[test]
fn state_of_an_older_shape_is_carried_over() {
    let schema = ResourceSchema { version: 2, ..schema(Plugin::Sdk) };
    let stored = json!({ "id": "1", "gone": true, "size": "big", "rule": { "port": "80" } });
    let upgraded = Provider::without_schema().upgrade_state(&schema, &stored, 1).unwrap();
    let expected = json!({ "etag": null, "id": "1", "name": null, "rule": [{ "note": null, "port": 80 }], "size": null });
    assert_eq!((upgraded.value.to_json(), upgraded.migrated), (expected, true));
}
