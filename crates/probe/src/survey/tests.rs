//! Planscope's own model of each plugin library stands in for a provider: the probe must recover its facts.

use std::rc::Rc;

use planscope_provider::Provider;
use planscope_provider::schema::{
    Attribute, Block, Bounds, Check, Facts, Format, Gate, NestedBlock, Nesting, SetHash, Validator, Wording,
};
use planscope_value::{Path, Type};

use super::*;
use crate::plugin::{PlanReply, PlanRequest};

struct Model {
    truth: ResourceSchema,
    /// It refuses to plan this attribute, as a provider's own diff code may.
    refuses: &'static str,
}

impl Subject for Model {
    fn validate(&mut self, _: &ResourceSchema, config: &Value) -> Option<Vec<Problem>> {
        Some(planscope_provider::validate::validate(&self.truth, config))
    }

    fn plan(&mut self, _: &ResourceSchema, request: PlanRequest) -> Option<PlanReply> {
        let provider = Provider::without_schema().configure(&Value::NULL);
        let mut planned = provider.plan(&self.truth, request.prior, request.proposed, request.config);
        if request.config.get(self.refuses).is_some_and(|value| !value.is_null()) {
            planned.problems.push(Problem::error("no", "", Path::default()));
        }
        Some(PlanReply {
            planned: planned.value,
            requires_replace: planned.requires_replace,
            private: serde_json::Value::Null,
            problems: planned.problems,
            legacy_type_system: planned.legacy_type_system,
        })
    }
}

fn optional(name: &str, ty: Type, facts: Facts) -> Attribute {
    Attribute { optional: true, facts, ..Attribute::new(name, ty) }
}

fn checked(any_of: Vec<Check>) -> Facts {
    Facts {
        validators: vec![Validator { any_of, wording: Wording::SdkKey, allows_empty: false }],
        ..Facts::default()
    }
}

fn force_new() -> Facts {
    Facts { force_new: true, ..Facts::default() }
}

fn probed(plugin: Plugin, attributes: Vec<Attribute>, blocks: Vec<NestedBlock>) -> ResourceSchema {
    let block = Rc::new(Block::new(attributes, blocks));
    let truth = ResourceSchema::unprobed(SchemaKind::Resource, "toy_box", 0, block).written_with(plugin);
    let bare = ResourceSchema { block: Slots::new(&truth.block).learned(&truth.block), ..truth.clone() };
    survey(&mut Model { truth, refuses: "cursed" }, &bare, &Settings::default())
}

fn sdk_box() -> ResourceSchema {
    let colours = Check::OneOf { values: vec!["red".into(), "blue".into()], ignore_case: true };
    let rule = vec![
        optional("label", Type::String, Facts::default()),
        optional("port", Type::Number, Facts { integer: true, ..force_new() }),
    ];
    let lid =
        vec![optional("hinges", Type::Number, Facts { default: Some(Value::number(4)), ..force_new() })];
    probed(
        Plugin::Sdk,
        vec![
            Attribute { computed: true, ..optional("id", Type::String, Facts::default()) },
            optional("colour", Type::String, checked(vec![colours])),
            optional("cursed", Type::String, force_new()),
            optional("name", Type::String, force_new()),
            optional(
                "size",
                Type::Number,
                checked(vec![Check::Range(Bounds { min: Some(5), max: Some(9) })]),
            ),
            optional(
                "source",
                Type::String,
                checked(vec![Check::Format(Format::Uuid), Check::Format(Format::Cidr)]),
            ),
        ],
        vec![
            NestedBlock {
                computed: true,
                ..NestedBlock::new("lid", Nesting::List, Rc::new(Block::new(lid, vec![])))
            },
            NestedBlock::new("rule", Nesting::Set, Rc::new(Block::new(rule, vec![]))),
        ],
    )
}

fn facts<'a>(schema: &'a ResourceSchema, path: &str) -> &'a Facts {
    let (block, name) = match path.split_once('.') {
        Some((outer, name)) => (&schema.block.block(outer).unwrap().block, name),
        None => (&schema.block, path),
    };
    block.member(name).unwrap().facts()
}

#[test]
fn defaults_and_replacements_are_found_at_every_depth() {
    let schema = sdk_box();
    let paths = ["colour", "name", "size", "lid", "lid.hinges", "rule.label", "rule.port"];
    let replacing: Vec<_> = paths.into_iter().filter(|path| facts(&schema, path).force_new).collect();
    assert_eq!(replacing, ["name", "lid.hinges", "rule.port"]);
    assert_eq!(facts(&schema, "lid.hinges").default, Some(Value::number(4)));
    assert!(schema.block.block("lid").unwrap().computed && !schema.block.block("rule").unwrap().computed);
    assert_eq!(facts(&schema, "rule").set_hash, SetHash::Default);
    assert!(facts(&schema, "rule.port").integer);
}

#[test]
fn validators_are_found_with_their_alternatives() {
    let schema = sdk_box();
    let checks =
        |path| facts(&schema, path).validators.iter().map(|each| each.any_of.clone()).collect::<Vec<_>>();
    assert_eq!(
        checks("colour"),
        [[Check::OneOf { values: vec!["red".into(), "blue".into()], ignore_case: true }]]
    );
    assert_eq!(checks("size"), [[Check::Range(Bounds { min: Some(5), max: Some(9) })]]);
    assert_eq!(checks("source"), [[Check::Format(Format::Uuid), Check::Format(Format::Cidr)]]);
    assert!(checks("name").is_empty());
}

#[test]
fn a_refused_argument_is_marked_and_spoils_no_other() {
    let schema = sdk_box();
    assert_eq!(schema.probing, Probing::Partial);
    assert!(!facts(&schema, "cursed").probed.update);
    assert!(facts(&schema, "colour").probed.update && facts(&schema, "name").probed.update);
}

#[test]
fn framework_plan_modifiers_are_found() {
    let computed = |name, facts| Attribute { computed: true, facts, ..Attribute::new(name, Type::String) };
    let attributes = vec![
        computed("id", Facts { keeps_prior: true, ..Facts::default() }),
        computed("etag", Facts::default()),
        optional("zone", Type::String, Facts { force_new_only_if_configured: true, ..force_new() }),
    ];
    let schema = probed(Plugin::Framework, attributes, vec![]);
    assert_eq!((schema.plugin, schema.probing), (Plugin::Framework, Probing::Full));
    assert!(facts(&schema, "id").keeps_prior && !facts(&schema, "etag").keeps_prior);
    assert!(facts(&schema, "zone").force_new && facts(&schema, "zone").force_new_only_if_configured);
}

fn sdk_id() -> Attribute {
    Attribute { computed: true, ..optional("id", Type::String, Facts::default()) }
}

#[test]
fn the_default_hash_is_recognised_wherever_the_first_string_is() {
    let group = |name, nesting, attributes, blocks| {
        NestedBlock::new(name, nesting, Rc::new(Block::new(attributes, blocks)))
    };
    let plain = |name, ty| optional(name, ty, Facts::default());
    let inner = || {
        vec![group(
            "inner",
            Nesting::List,
            vec![plain("on", Type::Bool), plain("text", Type::String)],
            vec![],
        )]
    };
    let sets = vec![
        group("after_a_block", Nesting::Set, vec![plain("name", Type::String)], inner()),
        group("in_a_block", Nesting::Set, vec![plain("count", Type::Number)], inner()),
        group("in_a_list", Nesting::Set, vec![plain("names", Type::list(Type::String))], vec![]),
        group("in_a_map", Nesting::Set, vec![plain("tags", Type::map(Type::String))], vec![]),
    ];
    for set in &probed(Plugin::Sdk, vec![sdk_id()], sets).block.blocks {
        assert_eq!(set.facts.set_hash, SetHash::Default, "{}", set.name);
    }
}

#[test]
fn a_switch_and_what_it_hides_are_found() {
    let gate = |switch: &str, value: &str| {
        Some(Box::new(Gate { switch: switch.into(), values: vec![value.into()], is_open_at_listed: false }))
    };
    let attributes = vec![
        sdk_id(),
        optional("key", Type::String, Facts::default()),
        optional("key_life", Type::Number, Facts { gate: gate("key", ""), ..Facts::default() }),
        optional("locked", Type::Bool, Facts::default()),
        optional("lock_code", Type::String, Facts { gate: gate("locked", "false"), ..force_new() }),
    ];
    let schema = probed(Plugin::Sdk, attributes, vec![]);
    assert_eq!(facts(&schema, "key_life").gate, gate("key", ""));
    assert_eq!(facts(&schema, "lock_code").gate, gate("locked", "false"));
    assert!(facts(&schema, "lock_code").force_new && facts(&schema, "key").gate.is_none());
}

#[test]
fn a_default_that_comes_back_is_told_from_one_that_does_not() {
    let defaulted = |name, reverts| {
        let facts = Facts { default: Some("keep".into()), reverts, ..Facts::default() };
        Attribute { computed: true, ..optional(name, Type::String, facts) }
    };
    let schema =
        probed(Plugin::Sdk, vec![sdk_id(), defaulted("again", true), defaulted("once", false)], vec![]);
    assert!(facts(&schema, "again").reverts && !facts(&schema, "once").reverts);
}
