mod decode;
mod encode;

use super::strings::text;
use super::{Any, Function, Text, Trait, function};

pub(super) const FUNCTIONS: &[Function] = &[
    function("yamldecode", &[Text.named("src")], Any, "Reads one YAML document as a value.", |call| {
        decode::decode(call.text(0))
    })
    .with(Trait::MAY_BE_NULL),
    function(
        "yamlencode",
        &[Any.named("value").or_null().or_untyped()],
        Text,
        "Writes a value as YAML.",
        |call| {
            if call.is_wholly_known() { text(encode::encode(call.value(0))) } else { Ok(call.unknown()) }
        },
    )
    .with(Trait::MAY_BE_NULL),
];
