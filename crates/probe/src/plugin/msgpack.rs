//! Values as the plugin protocol carries them.

use anyhow::{Context, Result, anyhow, bail};
use planscope_value::{Data, Number, Type, Value};
use rmpv::Value as Packed;

pub fn encode(value: &Value, ty: &Type) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &pack(value, ty)).expect("a vector has room");
    bytes
}

pub fn decode(mut bytes: &[u8], ty: &Type) -> Result<Value> {
    unpack(&rmpv::decode::read_value(&mut bytes)?, ty)
}

fn pack(value: &Value, ty: &Type) -> Packed {
    if *ty == Type::Dynamic && value.ty() != Type::Dynamic {
        let ty = value.ty();
        return Packed::Array(vec![Packed::Binary(ty.to_json().to_string().into()), pack(value, &ty)]);
    }
    match value.data() {
        Data::Null(_) => Packed::Nil,
        Data::Unknown(_) => Packed::Ext(0, vec![0]),
        Data::Bool(truth) => Packed::Boolean(*truth),
        Data::Number(number) => number.to_i64().map_or_else(|| number.to_f64().into(), Packed::from),
        Data::String(text) => text.as_str().into(),
        Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
            items.iter().enumerate().map(|(index, item)| pack(item, item_type(ty, index))).collect()
        }
        Data::Map(entries) | Data::Object(entries) => Packed::Map(
            entries
                .iter()
                .map(|(key, each)| (key.as_str().into(), pack(each, entry_type(ty, key))))
                .collect(),
        ),
    }
}

fn unpack(packed: &Packed, ty: &Type) -> Result<Value> {
    let not_a_number = |error| anyhow!("{packed} is not a number: {error}");
    Ok(match (packed, ty) {
        (Packed::Nil, _) => Value::null(ty.clone()),
        (Packed::Ext(..), _) => Value::unknown(ty.clone()),
        (Packed::Array(pair), Type::Dynamic) if pair.len() == 2 => {
            let ty = serde_json::from_slice(pair[0].as_slice().unwrap_or_default())?;
            unpack(&pair[1], &Type::from_json(&ty).context("a dynamic value has no type")?)?
        }
        (Packed::Boolean(truth), _) => Value::bool(*truth),
        (Packed::String(text), Type::String) => {
            Value::string(String::from_utf8_lossy(text.as_bytes()).as_ref())
        }
        (_, Type::Number) => {
            let digits = packed.as_str().map_or_else(|| packed.to_string(), str::to_owned);
            Value::number(Number::parse(&digits).map_err(not_a_number)?)
        }
        (Packed::Array(items), _) => {
            let items = items.iter().enumerate().map(|(index, item)| unpack(item, item_type(ty, index)));
            Value::sequence(ty.clone(), items.collect::<Result<_>>()?)
        }
        (Packed::Map(entries), _) => {
            let entries = entries.iter().map(|(key, each)| {
                let key = key.as_str().context("a key is not a string")?;
                Ok((key.into(), unpack(each, entry_type(ty, key))?))
            });
            Value::mapping(ty.clone(), entries.collect::<Result<_>>()?)
        }
        _ => bail!("{packed} is not a {}", ty.friendly_name()),
    })
}

fn item_type(ty: &Type, index: usize) -> &Type {
    match ty {
        Type::Tuple(items) => items.get(index),
        _ => ty.element(),
    }
    .unwrap_or(&Type::Dynamic)
}

fn entry_type<'a>(ty: &'a Type, key: &str) -> &'a Type {
    ty.element().or_else(|| ty.attribute(key)).unwrap_or(&Type::Dynamic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_match_the_documented_wire_format() {
        let cases: [(Value, Type, &[u8]); 5] = [
            (Value::null(Type::String), Type::String, b"\xc0"),
            (Value::unknown(Type::Number), Type::Number, b"\xd4\x00\x00"),
            (Value::set(Type::Number, [Value::number(7)]), Type::set(Type::Number), b"\x91\x07"),
            (Value::object([("a", Value::bool(true))]), Type::object([("a", Type::Bool)]), b"\x81\xa1a\xc3"),
            (Value::string("x"), Type::Dynamic, b"\x92\xc4\x08\"string\"\xa1x"),
        ];
        for (value, ty, bytes) in cases {
            assert_eq!(encode(&value, &ty), bytes);
            assert_eq!(decode(bytes, &ty).unwrap(), value);
        }
    }
}
