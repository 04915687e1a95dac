//! Values and types in the JSON forms of state files, plans and provider schemas.

use serde_json::{Value as Json, json};

use crate::{Data, Number, Step, Type, Value, ValueError, convert};

impl Type {
    /// Reads a type such as `["list", "string"]`.
    pub fn from_json(json: &Json) -> Option<Self> {
        let Some(parts) = json.as_array() else {
            return match json.as_str()? {
                "dynamic" => Some(Self::Dynamic),
                "bool" => Some(Self::Bool),
                "number" => Some(Self::Number),
                "string" => Some(Self::String),
                _ => None,
            };
        };
        let inner = parts.get(1)?;
        match parts[0].as_str()? {
            "list" => Self::from_json(inner).map(Self::list),
            "set" => Self::from_json(inner).map(Self::set),
            "map" => Self::from_json(inner).map(Self::map),
            "tuple" => {
                inner.as_array()?.iter().map(Self::from_json).collect::<Option<Vec<_>>>().map(Self::tuple)
            }
            "object" => {
                let attributes =
                    inner.as_object()?.iter().map(|(k, ty)| Some((k.into(), Self::from_json(ty)?)));
                let optional = parts.get(2).and_then(Json::as_array).into_iter().flatten();
                let optional = optional.filter_map(Json::as_str).map(Into::into).collect();
                Some(Self::object_with_optional(attributes.collect::<Option<_>>()?, optional))
            }
            _ => None,
        }
    }

    pub fn to_json(&self) -> Json {
        match self {
            Self::Dynamic => "dynamic".into(),
            Self::List(element) => json!(["list", element.to_json()]),
            Self::Set(element) => json!(["set", element.to_json()]),
            Self::Map(element) => json!(["map", element.to_json()]),
            Self::Tuple(items) => {
                Json::Array(vec!["tuple".into(), items.iter().map(Self::to_json).collect()])
            }
            Self::Object(object) => Json::Array(vec![
                "object".into(),
                object.iter().map(|(name, ty)| (name.as_str(), ty.to_json())).collect(),
            ]),
            _ => self.to_string().into(),
        }
    }
}

impl Value {
    /// Reads JSON as `jsondecode` does: arrays become tuples and objects become objects.
    pub fn from_plain_json(json: &Json) -> Result<Self, ValueError> {
        Ok(match json {
            Json::Null => Self::NULL,
            Json::Bool(flag) => Self::bool(*flag),
            Json::Number(text) => Self::number(
                Number::parse(text.as_str()).map_err(|error| ValueError::new(error.to_string()))?,
            ),
            Json::String(text) => Self::string(text),
            Json::Array(items) => {
                Self::tuple(items.iter().map(Self::from_plain_json).collect::<Result<Vec<_>, _>>()?)
            }
            Json::Object(entries) => {
                let entries = entries.iter().map(|(key, json)| Ok((key, Self::from_plain_json(json)?)));
                Self::object(entries.collect::<Result<Vec<_>, ValueError>>()?)
            }
        })
    }

    /// Reads JSON as a value of the type `ty`. Attributes that the JSON lacks are null, and those
    /// that the type lacks are dropped. Where the type says `any`, the JSON may be the
    /// `{"value", "type"}` pair of a state file.
    pub fn from_json(json: &Json, ty: &Type) -> Result<Self, ValueError> {
        let child = |step: Step, json: &Json, ty: &Type| {
            Self::from_json(json, ty).map_err(|error| error.within(step))
        };
        match (json, ty) {
            (Json::Null, _) => Ok(Self::null(ty.without_optional())),
            (Json::Object(pair), Type::Dynamic) if pair.len() == 2 && pair.contains_key("value") => {
                match pair.get("type").and_then(Type::from_json) {
                    Some(ty) => Self::from_json(&pair["value"], &ty),
                    None => Self::from_plain_json(json),
                }
            }
            (Json::Array(items), Type::List(element) | Type::Set(element)) => {
                let items =
                    items.iter().enumerate().map(|(index, item)| child(Step::Index(index), item, element));
                Ok(Self::sequence(ty.clone(), items.collect::<Result<_, _>>()?))
            }
            (Json::Array(items), Type::Tuple(types)) if items.len() == types.len() => {
                let items =
                    (0..items.len()).map(|index| child(Step::Index(index), &items[index], &types[index]));
                Ok(Self::tuple(items.collect::<Result<Vec<_>, _>>()?))
            }
            (Json::Object(entries), Type::Map(element)) => {
                let entries = entries
                    .iter()
                    .map(|(k, json)| Ok((k.into(), child(Step::Key(k.into()), json, element)?)));
                Ok(Self::mapping(ty.clone(), entries.collect::<Result<_, ValueError>>()?))
            }
            (Json::Object(entries), Type::Object(attributes)) => {
                let attributes = attributes.iter().map(|(name, ty)| {
                    let json = entries.get(name.as_str()).unwrap_or(&Json::Null);
                    Ok((name.clone(), child(Step::Attribute(name.clone()), json, ty)?))
                });
                Ok(Self::object(attributes.collect::<Result<Vec<_>, ValueError>>()?))
            }
            _ => convert(&Self::from_plain_json(json)?, ty),
        }
    }

    /// Plain JSON, without marks. An unknown or an infinity becomes null.
    pub fn to_json(&self) -> Json {
        match self.data() {
            Data::Null(_) | Data::Unknown(_) => Json::Null,
            Data::Bool(flag) => Json::Bool(*flag),
            Data::Number(number) => number.to_string().parse().map_or(Json::Null, Json::Number),
            Data::String(text) => text.as_str().into(),
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
                items.iter().map(Self::to_json).collect()
            }
            Data::Map(entries) | Data::Object(entries) => {
                entries.iter().map(|(key, value)| (key.as_str(), value.to_json())).collect()
            }
        }
    }

    /// The text that `jsonencode` gives: no spaces, and Go's escapes for what is unsafe in HTML.
    pub fn to_json_text(&self) -> Result<String, ValueError> {
        let mut has_infinity = false;
        self.walk(&mut |_, value| {
            has_infinity |= value.as_number().is_some_and(Number::is_infinite);
            true
        });
        if has_infinity {
            return Err(ValueError::new("JSON has no way to write an infinite number"));
        }
        let escape = |text: String, character: char| {
            if text.contains(character) {
                text.replace(character, &format!("\\u{:04x}", u32::from(character)))
            } else {
                text
            }
        };
        Ok(['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(self.to_json().to_string(), escape))
    }

    /// JSON as a state file holds it: where `ty` says `any`, the value comes with its type.
    pub fn to_typed_json(&self, ty: &Type) -> Json {
        if !ty.has_dynamic() {
            return self.to_json();
        }
        let own = self.ty();
        match self.data() {
            _ if *ty == Type::Dynamic && own != Type::Dynamic => {
                json!({ "value": self.to_typed_json(&own), "type": own.to_json() })
            }
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
                items.iter().zip(ty.parts().iter().cycle()).map(|(item, ty)| item.to_typed_json(ty)).collect()
            }
            Data::Map(entries) | Data::Object(entries) => {
                let part = |key: &str| ty.attribute(key).or(ty.element()).unwrap_or(&Type::Dynamic);
                entries.iter().map(|(key, value)| (key.as_str(), value.to_typed_json(part(key)))).collect()
            }
            _ => self.to_json(),
        }
    }
}
