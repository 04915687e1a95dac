use planscope_value::{Type, Value};

use super::*;
use crate::schema::{Block, Check, Nesting, Plugin, Validator, Wording};

const SCHEMA: &str = r#"{"format_version": "1.0", "provider_schemas": {"example.org/acme/toy": {
  "provider": {"block": {"attributes": {"token": {"type": "string", "optional": true, "sensitive": true}}}},
  "resource_schemas": {
    "toy_box": {"version": 2, "block": {
      "attributes": {
        "id": {"type": "string", "optional": true, "computed": true},
        "size": {"type": "number", "required": true, "description": "Ignored."},
        "rule": {"type": ["set", ["object", {"port": "number"}]], "optional": true}},
      "block_types": {
        "lid": {"nesting_mode": "list", "max_items": 1, "block": {"attributes": {"on": {"type": "bool", "optional": true}}}},
        "base": {"nesting_mode": "set", "block": {"attributes": {"on": {"type": "bool", "optional": true}}}}}}},
    "toy_ball": {"block": {"attributes": {
      "skin": {"optional": true, "nested_type": {"nesting_mode": "map", "attributes": {"shape": {"type": ["tuple", ["bool", "dynamic"]], "required": true}}}}}}}},
  "data_source_schemas": {"toy_box": {"block": {}}}}}}"#;

fn toy() -> Pack {
    Pack::from_schema_json(SCHEMA).unwrap().remove(0)
}

fn resource(pack: &Pack, name: &str) -> Rc<ResourceSchema> {
    pack.schema(SchemaKind::Resource, name).unwrap().unwrap()
}

fn bytes_of(schema: &ResourceSchema) -> Vec<u8> {
    let mut writer = PackWriter::new("toy", Some(Version::new(1, 2, 3)));
    writer.add(schema);
    writer.finish()
}

#[test]
fn schema_json_gives_every_kind_of_type() {
    let pack = toy();
    assert_eq!((pack.provider(), pack.version()), ("toy", None));
    assert_eq!(pack.names(SchemaKind::Resource).collect::<Vec<_>>(), ["toy_ball", "toy_box"]);
    assert_eq!(pack.coverage(SchemaKind::DataSource), Coverage { schema_only: 1, ..Coverage::default() });
    assert!(pack.provider_config().unwrap().unwrap().block.attribute("token").unwrap().sensitive);
    assert_eq!(pack.schema(SchemaKind::Ephemeral, "toy_box"), Ok(None));
}

#[test]
fn the_library_is_guessed_from_the_shape() {
    let pack = toy();
    let (sdk, framework) = (resource(&pack, "toy_box"), resource(&pack, "toy_ball"));
    assert_eq!((sdk.plugin, sdk.version, framework.plugin), (Plugin::Sdk, 2, Plugin::Framework));
    let fields = sdk.block.attribute("rule").unwrap().fields.as_ref().unwrap();
    assert_eq!(fields.nesting, Nesting::Set);
    assert_eq!(fields.block.attribute("port").unwrap().ty, Type::Number);
    assert_eq!(
        framework.block.implied_type().to_string(),
        "object({skin = map(object({shape = tuple([bool, any])}))})"
    );
}

#[test]
fn equal_blocks_are_shared() {
    let block = &resource(&toy(), "toy_box").block;
    assert!(Rc::ptr_eq(&block.block("lid").unwrap().block, &block.block("base").unwrap().block));
}

#[test]
fn facts_survive_writing_and_reading() {
    let mut schema = ResourceSchema::clone(&resource(&toy(), "toy_box"));
    let facts = &mut Block::edit(&mut schema.block).attributes[2].facts;
    facts.default = Some(Value::number(3));
    facts.force_new = true;
    facts.probed.update = true;
    let validator = |count| Validator {
        any_of: vec![Check::NumberOneOf((0..count).collect())],
        wording: Wording::SdkKey,
        allows_empty: false,
    };
    facts.validators = vec![validator(2), validator(500), validator(3)];
    assert_eq!(*resource(&Pack::open(bytes_of(&schema)).unwrap(), "toy_box"), schema);
}

#[test]
fn bad_input_is_named() {
    let bytes = bytes_of(&resource(&toy(), "toy_box"));
    let mut newer = bytes.clone();
    newer[record::MAGIC.len()] = 200;
    assert_eq!(Pack::open(newer).unwrap_err(), PackError::OtherFormat(200));
    assert_eq!(Pack::open(&b"<html>"[..]).unwrap_err(), PackError::NotAPack);
    assert_eq!(Pack::open(bytes[..bytes.len() - 1].to_vec()).unwrap_err(), PackError::Damaged);
    assert!(
        Pack::from_schema_json("{}").unwrap_err().to_string().contains("missing field `provider_schemas`")
    );
}

#[test]
fn damage_behind_a_good_checksum_is_an_error_or_another_schema() {
    let bytes = bytes_of(&resource(&toy(), "toy_box"));
    let start = record::MAGIC.len() + 5;
    let mut refused = 0;
    for position in start..bytes.len() {
        for byte in [0, 1, 0x7f, 0xff] {
            let mut bytes = bytes.clone();
            bytes[position] = byte;
            let checksum = crc32fast::hash(&bytes[start..]);
            bytes[start - 4..start].copy_from_slice(&checksum.to_le_bytes());
            refused += usize::from(
                Pack::open(bytes).and_then(|pack| pack.schema(SchemaKind::Resource, "toy_box")).is_err(),
            );
        }
    }
    assert!(refused > bytes.len());
}
