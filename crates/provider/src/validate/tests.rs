use std::rc::Rc;

use planscope_value::Type;

use super::*;
use crate::schema::{Bounds, Facts, Format, NestedBlock, Relation, RelationKind, SchemaKind, Wording};

fn optional(name: &str, ty: Type, facts: Facts) -> Attribute {
    Attribute { optional: true, facts, ..Attribute::new(name, ty) }
}

fn related(name: &str, kind: RelationKind, peer: &str) -> Attribute {
    optional(
        name,
        Type::String,
        Facts { relations: vec![Relation { kind, peers: vec![peer.into()] }], ..Facts::default() },
    )
}

fn schema(plugin: Plugin) -> ResourceSchema {
    let wording = if plugin == Plugin::Sdk { Wording::SdkKey } else { Wording::Framework };
    let validators = |check| vec![Validator { any_of: vec![check], wording, allows_empty: false }];
    let checked = |check| Facts { validators: validators(check), ..Facts::default() };
    let rule = vec![
        optional(
            "action",
            Type::String,
            checked(Check::OneOf { values: vec!["allow".into(), "deny".into()], ignore_case: false }),
        ),
        optional(
            "port",
            Type::Number,
            Facts { integer: true, ..checked(Check::Range(Bounds { min: Some(1), max: Some(9) })) },
        ),
        related("note", RelationKind::RequiredWith, "^name"),
    ];
    let attributes = vec![
        Attribute { computed: true, ..Attribute::new("arn", Type::String) },
        Attribute { deprecated: true, ..optional("old", Type::String, Facts::default()) },
        related("name", RelationKind::ConflictsWith, "prefix"),
        related("prefix", RelationKind::ConflictsWith, "name"),
        optional(
            "roles",
            Type::list(Type::String),
            Facts {
                element_validators: validators(Check::Length(Bounds { min: Some(2), max: Some(3) })),
                ..Facts::default()
            },
        ),
    ];
    let blocks = vec![NestedBlock::new("rule", Nesting::Set, Rc::new(Block::new(rule, vec![])))];
    ResourceSchema::unprobed(SchemaKind::Resource, "toy", 0, Rc::new(Block::new(attributes, blocks)))
        .written_with(plugin)
}

fn check(plugin: Plugin, config: &str, expected: &[&str]) {
    check_against(&schema(plugin), config, expected);
}

/// In `config`, the string "?" stands for an unknown.
fn check_against(schema: &ResourceSchema, config: &str, expected: &[&str]) {
    fn with_unknowns(value: &Value) -> Value {
        if value.as_str() == Some("?") {
            Value::unknown(Type::String)
        } else {
            value.map_children(&mut |_, child| with_unknowns(child))
        }
    }
    let value =
        Value::from_json(&serde_json::from_str(config).unwrap(), schema.block.implied_type()).unwrap();
    let problems = validate(schema, &with_unknowns(&value));
    assert_eq!(
        problems.iter().map(|each| format!("{}: {}", each.path, each.summary)).collect::<Vec<_>>(),
        expected,
        "{config}"
    );
}

#[test]
fn the_sdk_names_values_by_key_and_points_no_further_than_a_set() {
    for (config, expected) in [
        (
            r#"{"name": "a", "roles": ["ab", "äöü"], "rule": [{"action": "deny", "port": 9, "note": ""}]}"#,
            &[][..],
        ),
        (
            r#"{"rule": [{"action": "Deny"}]}"#,
            &[r#".rule: expected rule.0.action to be one of ["allow" "deny"], got Deny"#],
        ),
        (r#"{"rule": [{"port": 1.5}]}"#, &[".rule: Attribute must be a whole number, got 1.5"]),
        (r#"{"rule": [{"note": "n"}]}"#, &[".rule: Missing required argument"]),
        (
            r#"{"roles": ["ab", "a"]}"#,
            &[".roles[1]: expected length of roles.1 to be in the range (2 - 3), got a"],
        ),
        (
            r#"{"name": "a", "prefix": "b"}"#,
            &[".name: Conflicting configuration arguments", ".prefix: Conflicting configuration arguments"],
        ),
        (
            r#"{"arn": "a", "old": "b"}"#,
            &[".arn: Value for unconfigurable attribute", ".old: Argument is deprecated"],
        ),
    ] {
        check(Plugin::Sdk, config, expected);
    }
}

#[test]
fn the_framework_has_headlines_of_its_own() {
    for (config, expected) in [
        (
            r#"{"rule": [{"action": "x", "port": 0}]}"#,
            &[".rule: Invalid Attribute Value Match", ".rule: Invalid Attribute Value"][..],
        ),
        (
            r#"{"name": "a", "prefix": "b"}"#,
            &[".name: Invalid Attribute Combination", ".prefix: Invalid Attribute Combination"],
        ),
        (
            r#"{"arn": "a", "old": "b"}"#,
            &[".arn: Invalid Configuration for Read-Only Attribute", ".old: Attribute Deprecated"],
        ),
    ] {
        check(Plugin::Framework, config, expected);
    }
}

#[test]
fn unknowns_are_no_errors_and_the_sdk_skips_all_that_holds_one() {
    let config = r#"{"name": "?", "prefix": "b", "rule": [{"action": "?", "port": 0, "note": "n"}]}"#;
    check(Plugin::Sdk, config, &[]);
    check(Plugin::Framework, config, &[".rule: Invalid Attribute Value"]);
}

#[test]
fn exactly_one_of_does_not_count_a_member_that_holds_an_unknown() {
    let list = |name, peer| {
        optional(name, Type::list(Type::String), related(name, RelationKind::ExactlyOneOf, peer).facts)
    };
    let block = Rc::new(Block::new(vec![list("a", "b"), list("b", "a")], vec![]));
    let schema = ResourceSchema::unprobed(SchemaKind::Resource, "toy", 0, block).written_with(Plugin::Sdk);
    check_against(&schema, r#"{"a": ["x", "?"], "b": ["y"]}"#, &[]);
    check_against(&schema, r#"{"a": ["?"]}"#, &[]);
    let both = [".a: Invalid combination of arguments", ".b: Invalid combination of arguments"];
    check_against(&schema, r#"{"a": ["x"], "b": ["y"]}"#, &both);
}

#[test]
fn formats_pass_their_unusual_forms() {
    for (format, good, bad) in [
        (Format::AwsArn, "arn:aws:s3:::bucket/a:b", "arn:aws:s3"),
        (Format::AwsIpv4Network, "0.0.0.0/0", "10.0.0.1/16"),
        (Format::AwsIpv6Network, "::/0", "10.0.0.0/16"),
        (Format::Cidr, "10.0.0.1/32", "10.0.0.1/33"),
        (Format::Ipv4Address, "::ffff:10.0.0.1", "::1"),
        (Format::Base64, "YWxw\naGE=", "YWxwaGE"),
        (Format::Uuid, "AAAAAAAA-0000-0000-0000-00000000000f", "0-0-0-0-0"),
        (Format::AwsPolicy, "{}\n", "[]"),
    ] {
        assert_eq!(format.sdk_headline("k", &good.into()), None, "{good}");
        assert!(format.sdk_headline("k", &bad.into()).is_some(), "{bad}");
    }
}
