//! A user's own pack or schema JSON, and a run of its first resource types.

#![no_main]

use planscope_fuzz::{ask, explore};
use planscope_provider::pack::Pack;
use planscope_provider::schema::SchemaKind;
use planscope_scenario::Scenario;
use planscope_scenario::report::{Request, Response};

/// After the magic and the format.
const CHECKSUM: std::ops::Range<usize> = 16..20;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    // Otherwise almost no input would get past the checksum.
    if bytes.starts_with(b"planscope") && bytes.len() > CHECKSUM.end {
        let checksum = crc32fast::hash(&bytes[CHECKSUM.end..]);
        bytes[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    }
    let Response::Schemas(schemas) = ask(&Request::ReadSchemas(bytes.clone())) else { return };
    let from_json = Pack::from_schema_json(&String::from_utf8_lossy(&bytes)).into_iter().flatten();
    for pack in Pack::open(bytes).into_iter().chain(from_json) {
        for name in pack.names(SchemaKind::Resource).take(8) {
            let text = format!("resource {name:?} \"a\" {{ provider = {} }}", pack.provider());
            explore(Scenario {
                schemas: schemas.clone(),
                ..Scenario::from_files([("main.tf", text.as_str())])
            });
        }
    }
});
