//! The codes here were read from the private data of the real provider's plans.

use planscope_provider::schema::SchemaKind;
use planscope_provider::{HashedSet, Provider, Side, hash_set};
use planscope_scenario::Version;
use planscope_value::{Type, Value};
use serde_json::json;

use crate::support::pack;

/// In the JSON of the elements, `"?"` is an unknown.
fn hashed(type_name: &str, name: &str, elements: &serde_json::Value) -> HashedSet {
    fn with_unknowns(value: &Value) -> Value {
        if value.as_str() == Some("?") {
            Value::unknown(Type::String)
        } else {
            value.map_children(&mut |_, inner| with_unknowns(inner))
        }
    }
    let provider = Provider::new(pack("aws", Some(Version::new(6, 46, 0))).unwrap(), &[]);
    let schema = provider.schema(SchemaKind::Resource, type_name).unwrap();
    let set = Value::from_json(elements, &schema.block.member(name).unwrap().ty()).unwrap();
    hash_set(&schema, &[name], &with_unknowns(&set), Side::Configuration).unwrap()
}

#[track_caller]
fn check(rules: &serde_json::Value, expected: &[(&str, &str)]) {
    let set = hashed("aws_security_group", "ingress", rules);
    assert!(set.is_real);
    let text = |element: &planscope_provider::HashedElement| {
        element.parts.iter().map(|part| &*part.text).collect::<String>()
    };
    let found: Vec<_> = set.elements.iter().map(|element| (text(element), element.key.as_str())).collect();
    assert_eq!(found.iter().map(|(text, key)| (text.as_str(), *key)).collect::<Vec<_>>(), expected);
}

#[test]
fn security_group_rules_have_the_real_codes() {
    check(
        &json!([{ "from_port": 443, "to_port": 443, "protocol": "tcp", "cidr_blocks": ["0.0.0.0/0"] }]),
        &[("443-443-tcp-false-0.0.0.0/0-", "2617001939")],
    );
    check(
        &json!([{ "from_port": 22, "to_port": 22, "protocol": "tcp", "description": "?" }]),
        &[("22-22-tcp-false-74D93920-ED26-11E3-AC10-0800200C9A66-", "~718342155")],
    );
    check(
        &json!([
            { "from_port": 5432, "to_port": 5432, "protocol": "tcp", "security_groups": ["?"] },
            { "from_port": 5432, "to_port": 5432, "protocol": "tcp", "cidr_blocks": ["?"] },
        ]),
        &[("5432-5432-tcp-false-", "~2994424545"), ("5432-5432-tcp-false-", "~29944245451")],
    );
}

#[test]
fn elements_with_one_code_merge_and_parts_name_their_fields() {
    let rule = |protocol| json!({ "from_port": 0, "to_port": 0, "protocol": protocol, "cidr_blocks": ["0.0.0.0/0"] });
    let set = hashed("aws_security_group", "egress", &json!([rule("-1"), rule("ALL")]));
    let merges: Vec<_> = set.elements.iter().map(|element| (element.code, element.merged_into)).collect();
    assert_eq!(merges, [(482_069_346, Some(1)), (482_069_346, None)]);
    let fields: Vec<_> = set.elements[0].parts.iter().map(|part| part.field.as_str()).collect();
    assert_eq!(fields, ["from_port", "to_port", "protocol", "self", "cidr_blocks"]);
}

#[test]
fn a_recipe_that_nobody_measured_is_not_called_real() {
    let set = hashed("aws_cloudfront_distribution", "aliases", &json!(["GET"]));
    assert_eq!((set.is_real, set.elements[0].code), (false, 1_040_875_975));
}
