//! Random arguments, unlike the probe's: other values, other combinations, and blocks that repeat.

use fastrand::Rng;
use planscope_provider::schema::{Block, Bounds, Check, Facts, Member, Nesting, Normalisation};
use planscope_value::{EcoString, Type, Value};

use crate::samples;

/// Below this depth, only what is required is written.
const MAX_OPTIONAL_DEPTH: usize = 4;

pub struct Generator {
    pub rng: Rng,
    /// The provider's complaints about the member being generated, which may say what it wants.
    pub complaints: String,
    /// No guess has satisfied the provider, so free text and numbers are left unknown, as references often are.
    pub is_stumped: bool,
}

impl Generator {
    /// The member's value, or with the chance `1 - eagerness`, if it is optional, none.
    pub fn member(&mut self, member: Member, eagerness: f64, depth: usize) -> Value {
        let validators = member.facts().validators.iter().flat_map(|validator| &validator.any_of);
        let (argument, required, min, max) = match member {
            Member::Attribute(each) => (
                each.is_argument() && !(depth == 0 && each.name == "id" && !each.required),
                each.required,
                1,
                0,
            ),
            Member::Block(each) => (true, each.min_items > 0, each.min_items.max(1), each.max_items),
        };
        let required = required || validators.clone().any(|check| *check == Check::Required);
        if !argument || (!required && (depth > MAX_OPTIONAL_DEPTH || self.rng.f64() >= eagerness)) {
            return member.empty_value();
        }
        let single = max == 1
            || validators.clone().any(|check| matches!(check, Check::Size(Bounds { max: Some(1), .. })));
        let count = if single { 1 } else { min + u32::from(self.rng.u8(..3) == 0) };
        match member.inner() {
            Some((Nesting::Single | Nesting::Group, block)) => self.object(block, depth + 1),
            Some((_, block)) => {
                collection(member.ty(), (0..count).map(|_| self.object(block, depth + 1)).collect())
            }
            None => self.value(&member.ty(), member.name(), member.facts(), count),
        }
    }

    pub fn object(&mut self, block: &Block, depth: usize) -> Value {
        Value::object(
            block
                .members()
                .map(|member| (member.name().clone(), self.member(member, 0.3, depth)))
                .collect::<Vec<_>>(),
        )
    }

    fn value(&mut self, ty: &Type, name: &str, facts: &Facts, count: u32) -> Value {
        match ty {
            Type::Bool => Value::bool(self.rng.bool()),
            Type::String | Type::Number | Type::Dynamic => self.primitive(ty, name, facts),
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                collection(ty.clone(), (0..count).map(|_| self.value(element, name, facts, 1)).collect())
            }
            Type::Tuple(items) => Value::tuple(items.iter().map(|item| self.value(item, name, facts, 1))),
            Type::Object(fields) => {
                Value::object(fields.iter().map(|(name, ty)| (name.clone(), self.value(ty, name, facts, 1))))
            }
        }
    }

    fn primitive(&mut self, ty: &Type, name: &str, facts: &Facts) -> Value {
        let checks =
            facts.validators.iter().chain(&facts.element_validators).flat_map(|validator| &validator.any_of);
        let mut passing: Vec<_> = checks.filter_map(|check| self.passing(check)).collect();
        if facts.normalisation == Some(Normalisation::Json) {
            passing.push(samples::JSONS[0].into());
        }
        if self.is_stumped && passing.is_empty() {
            return Value::unknown(ty.clone());
        }
        if *ty == Type::Number {
            passing.push(Value::number(self.rng.i64(3..100)));
        } else {
            let words = if self.rng.bool() { self.complaints.as_str() } else { name };
            let hint = self.rng.choice(samples::hinted(words)).filter(|_| self.rng.u8(..4) > 0);
            passing.push(Value::string(hint.map_or_else(|| "alpha".to_owned(), |[first, _]| first)));
        }
        let chosen = passing.swap_remove(if self.complaints.is_empty() || self.rng.u8(..4) > 0 {
            0
        } else {
            passing.len() - 1
        });
        chosen.as_str().map_or_else(|| chosen.clone(), |text| self.varied(text))
    }

    fn passing(&mut self, check: &Check) -> Option<Value> {
        match check {
            Check::OneOf { values, .. } => self.rng.choice(values).cloned().map(Value::string),
            Check::NumberOneOf(values) => self.rng.choice(values).map(|&number| Value::number(number)),
            Check::Range(Bounds { min, max }) => {
                let low = min.unwrap_or(0).max(-1).min(max.unwrap_or(i64::MAX));
                Some(Value::number(self.rng.i64(low..=max.unwrap_or(i64::MAX).min(low + 100))))
            }
            Check::Length(bounds) if bounds.contains(7) => None,
            _ => samples::passing(check).into_iter().next(),
        }
    }

    /// One of the probe's samples, changed within its format.
    fn varied(&mut self, text: &str) -> Value {
        let word: String = std::iter::repeat_with(|| self.rng.lowercase()).take(7).collect();
        let digits = self.rng.u8(30..90).to_string();
        let swaps = [
            ("alpha", word),
            ("10.1.", format!("10.{digits}.")),
            (":1::", format!(":{digits}::")),
            ("1111", digits.repeat(2)),
            ("2090", format!("20{digits}")),
            ("GetObject", format!("Get{digits}")),
            ("12345678-", digits.repeat(4) + "-"),
        ];
        Value::string(swaps.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new)))
    }
}

fn collection(ty: Type, elements: Vec<Value>) -> Value {
    match ty {
        Type::Map(_) => {
            Value::mapping(ty, ["first", "second"].map(EcoString::from).into_iter().zip(elements).collect())
        }
        _ => Value::sequence(ty, elements),
    }
}
