//! Reads values as Go prints them (`%#v`), which is how Terraform's consistency errors quote them.

mod salvage;

use planscope_value::{Bound, EcoString, Marks, Number, Refinement, Type, Value};

pub use salvage::{CUT, salvaged};

use crate::MAX_DEPTH;
use crate::cursor::Cursor;

/// A value, and whether all of it could be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Quoted {
    pub value: Value,
    pub is_whole: bool,
}

/// Reads a value and steps past the phrase that ends it. Without that phrase, the value ends with the text.
pub fn value_before(cursor: &mut Cursor, endings: &[&str]) -> Quoted {
    let mut reader = Reader::new(*cursor);
    let value = reader.value();
    *cursor = reader.cursor;
    if !reader.is_stuck {
        let is_last = cursor.rest.trim().is_empty() || (cursor.sees(".") && !cursor.sees(".."));
        if endings.iter().any(|ending| cursor.eat(ending)) || is_last {
            return Quoted { value, is_whole: true };
        }
    }
    let rest = endings.iter().find_map(|ending| cursor.until(ending));
    let value = salvaged(&value, rest.unwrap_or(cursor.rest), rest.is_some());
    if rest.is_none() {
        cursor.rest = "";
    }
    Quoted { value, is_whole: false }
}

type Constant<T> = (&'static str, fn() -> T);

/// Once stuck, it stays where it is and each container ends with what it has so far.
struct Reader<'a> {
    cursor: Cursor<'a>,
    depth: usize,
    is_stuck: bool,
}

impl<'a> Reader<'a> {
    fn new(cursor: Cursor<'a>) -> Self {
        Self { cursor, depth: 0, is_stuck: false }
    }

    fn eat(&mut self, phrase: &str) -> bool {
        !self.is_stuck && self.cursor.eat(phrase)
    }

    fn expect(&mut self, phrase: &str) {
        self.is_stuck |= !self.eat(phrase);
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let found = if self.depth <= MAX_DEPTH && self.eat("cty.") { read(self) } else { None };
        self.depth -= 1;
        self.is_stuck |= found.is_none();
        found
    }

    fn value(&mut self) -> Value {
        let mut value = self.nested(Self::constructed).unwrap_or_else(|| Value::string(CUT));
        if self.eat(".RefineNotNull()") {
            value = value.refined_not_null();
        } else if self.eat(".Refine()") {
            let refinement = self.refinement();
            self.is_stuck |= refinement.is_none();
            value = value.refined(|empty| *empty = refinement.unwrap_or_default());
        }
        for (call, end) in [(".Mark(", ")"), (".WithMarks(", "))")] {
            if self.eat(call) {
                self.is_stuck |= self.cursor.until(end).is_none();
                value = value.marked(Marks::SENSITIVE);
            }
        }
        value
    }

    fn constructed(&mut self) -> Option<Value> {
        let value = if self.eat("StringVal(") {
            Value::string(self.cursor.string()?)
        } else if self.eat("NullVal(") {
            Value::null(self.ty())
        } else if self.eat("UnknownVal(") {
            Value::unknown(self.ty())
        } else if self.eat("ListValEmpty(") {
            Value::list(self.ty(), [])
        } else if self.eat("SetValEmpty(") {
            Value::set(self.ty(), [])
        } else if self.eat("MapValEmpty(") {
            Value::empty(Type::map(self.ty()))
        } else if self.eat("ObjectVal(map[string]cty.Value") {
            Value::object(self.entries(Self::value))
        } else if self.eat("MapVal(map[string]cty.Value") {
            Value::map(Type::Dynamic, self.entries(Self::value))
        } else if self.eat("ListVal([]cty.Value") {
            Value::list(Type::Dynamic, self.items(Self::value))
        } else if self.eat("SetVal([]cty.Value") {
            Value::set(Type::Dynamic, self.items(Self::value))
        } else if self.eat("TupleVal([]cty.Value") {
            Value::tuple(self.items(Self::value))
        } else if self.eat("NumberIntVal(") || self.eat("NumberFloatVal(") || self.eat("NumberUIntVal(") {
            let digits = self.cursor.take_while(|c| c.is_ascii_alphanumeric() || "+-. ".contains(c));
            Value::number(number(&digits.replace(' ', ""))?)
        } else if self.eat("MustParseNumberVal(") {
            Value::number(Number::parse(&self.cursor.string()?).ok()?)
        } else {
            return self.constant();
        };
        self.expect(")");
        Some(value)
    }

    fn constant(&mut self) -> Option<Value> {
        let constants: [Constant<Value>; 8] = [
            ("True", || true.into()),
            ("False", || false.into()),
            ("EmptyObjectVal", || Value::object::<&str>([])),
            ("EmptyTupleVal", || Value::tuple([])),
            ("DynamicVal", Value::dynamic),
            ("NilVal", || Value::NULL),
            ("PositiveInfinity", || Value::number(Number::infinity(false))),
            ("NegativeInfinity", || Value::number(Number::infinity(true))),
        ];
        constants.iter().find(|(name, _)| self.eat(name)).map(|(_, value)| value())
    }

    fn refinement(&mut self) -> Option<Refinement> {
        let mut refinement = Refinement::default();
        while !self.eat(".NewValue()") {
            if self.eat(".NotNull(") {
                refinement.not_null = true;
            } else if self.eat(".StringPrefixFull(") || self.eat(".StringPrefix(") {
                refinement.prefix = self.cursor.string()?;
            } else if self.eat(".NumberLowerBound(") {
                refinement.lower = Some(self.bound()?.into());
            } else if self.eat(".NumberUpperBound(") {
                refinement.upper = Some(self.bound()?.into());
            } else if self.eat(".CollectionLengthLowerBound(") {
                refinement.min_length = self.cursor.count()?;
            } else if self.eat(".CollectionLengthUpperBound(") {
                refinement.max_length = Some(self.cursor.count()?);
            } else {
                return None;
            }
            self.cursor.expect(")")?;
        }
        Some(refinement)
    }

    fn bound(&mut self) -> Option<Bound> {
        let number = self.nested(Self::constructed)?.as_number()?.clone();
        let inclusive = self.eat(", true");
        (inclusive || self.eat(", false")).then_some(Bound { number, inclusive })
    }

    fn ty(&mut self) -> Type {
        self.nested(Self::constructed_type).unwrap_or(Type::Dynamic)
    }

    fn constructed_type(&mut self) -> Option<Type> {
        let ty = if self.eat("String") {
            return Some(Type::String);
        } else if self.eat("List(") {
            Type::list(self.ty())
        } else if self.eat("Object(map[string]cty.Type") {
            Type::object(self.entries(Self::ty))
        } else if self.eat("Set(") {
            Type::set(self.ty())
        } else if self.eat("Map(") {
            Type::map(self.ty())
        } else if self.eat("Tuple([]cty.Type") {
            Type::tuple(self.items(Self::ty))
        } else if self.eat("ObjectWithOptionalAttrs(map[string]cty.Type") {
            let attributes = self.entries(Self::ty);
            self.expect(", []string");
            self.items(|reader| reader.is_stuck |= reader.cursor.string().is_none());
            Type::object(attributes)
        } else {
            let constants: [Constant<Type>; 5] = [
                ("Number", || Type::Number),
                ("Bool", || Type::Bool),
                ("EmptyObject", || Type::object::<&str>([])),
                ("EmptyTuple", || Type::tuple([])),
                ("DynamicPseudoType", || Type::Dynamic),
            ];
            return constants.iter().find(|(name, _)| self.eat(name)).map(|(_, ty)| ty());
        };
        self.expect(")");
        Some(ty)
    }

    fn items<T>(&mut self, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = vec![];
        self.expect("{");
        while !self.is_stuck && !self.eat("}") {
            items.push(read(self));
            self.is_stuck |= !(self.eat(",") || self.cursor.sees("}"));
        }
        items
    }

    fn entries<T>(&mut self, read: fn(&mut Self) -> T) -> Vec<(EcoString, T)> {
        let entries = self.items(|reader| {
            let mut ahead = reader.cursor;
            let key = ahead.string().filter(|_| ahead.eat(":"));
            reader.is_stuck |= key.is_none();
            let key = key?;
            reader.cursor = ahead;
            Some((key, read(reader)))
        });
        entries.into_iter().flatten().collect()
    }
}

/// Go writes a float with the fewest digits that give the same 64 bits.
fn number(digits: &str) -> Option<Number> {
    match (digits.parse::<i64>(), digits.parse::<f64>().ok()?) {
        (Ok(_), _) => Number::parse(digits).ok(),
        (_, float) if float.is_infinite() => Some(Number::infinity(float < 0.0)),
        (_, float) if float.is_nan() => None,
        (_, float) => Number::from_f64(float).ok(),
    }
}
