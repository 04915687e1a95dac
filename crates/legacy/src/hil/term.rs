//! HIL's values and types. Numbers and booleans exist only inside an interpolation.

use planscope_value::{Number, Value};

use crate::go;

#[derive(Clone, Debug)]
pub enum Term {
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A string, a list or a map, or an unknown.
    Data(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Any,
    Bool,
    Int,
    Float,
    String,
    List,
    Map,
    Unknown,
}

impl Type {
    pub fn of(value: &Value) -> Self {
        match value {
            _ if !value.is_known() => Self::Unknown,
            _ if value.as_items().is_some() => Self::List,
            _ if value.as_entries().is_some() => Self::Map,
            _ => Self::String,
        }
    }

    pub fn converts_to(self, wanted: Self) -> bool {
        self == wanted
            || matches!(
                (self, wanted),
                (Self::Int | Self::Float | Self::String, Self::Int | Self::Float | Self::String)
                    | (Self::String, Self::Bool)
                    | (Self::Bool, Self::String)
                    | (_, Self::Any)
            )
    }

    /// Such as `TypeList`. Some messages have this form, and the others `type list`.
    pub fn constant(self) -> String {
        format!("Type{self:?}")
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "type {}", format!("{self:?}").to_lowercase())
    }
}

impl Term {
    pub fn ty(&self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Data(value) => Type::of(value),
        }
    }

    pub fn count(count: usize) -> Self {
        Self::Int(count.try_into().unwrap_or(i64::MAX))
    }

    /// For a type that [`Type::converts_to`] allows.
    pub fn converted(self, wanted: Type) -> Result<Self, String> {
        let parsed = match (&self, wanted) {
            (Self::Int(number), Type::Float) => Ok(Self::Float(go::to_float(*number))),
            (Self::Float(number), Type::Int) => Ok(Self::Int(go::to_int(*number))),
            (Self::Int(number), Type::String) => Ok(number.to_string().into()),
            (Self::Float(number), Type::String) => Ok(go::format_float(*number, 6).into()),
            (Self::Bool(flag), Type::String) => Ok(flag.to_string().into()),
            (Self::Data(_), Type::Int) => go::parse_int(self.text()).map(Self::Int),
            (Self::Data(_), Type::Float) => go::parse_float(self.text()).map(Self::Float),
            (Self::Data(_), Type::Bool) => go::parse_bool(self.text()).map(Self::Bool),
            _ => Ok(self),
        };
        parsed.map_err(|why| format!("__builtin_StringTo{wanted:?}: {why}"))
    }

    /// In the modern engine's terms.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Bool(flag) => Value::bool(*flag),
            Self::Int(number) => Value::number(*number),
            Self::Float(number) => Number::from_f64(*number).map_or(Value::NULL, Value::number),
            Self::Data(value) => value.clone(),
        }
    }

    /// Null for a number or a boolean.
    pub fn data(&self) -> &Value {
        match self {
            Self::Data(value) => value,
            _ => const { &Value::NULL },
        }
    }

    pub fn text(&self) -> &str {
        self.data().as_str().unwrap_or_default()
    }

    pub fn items(&self) -> &[Value] {
        self.data().items()
    }

    pub fn int(&self) -> i64 {
        if let Self::Int(number) = self { *number } else { 0 }
    }

    pub fn float(&self) -> f64 {
        if let Self::Float(number) = self { *number } else { 0.0 }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// As Go's `%T` names it.
    pub fn go_type(&self) -> &'static str {
        match self.ty() {
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float64",
            Type::List => "[]ast.Variable",
            Type::Map => "map[string]ast.Variable",
            _ => "string",
        }
    }
}

impl From<String> for Term {
    fn from(text: String) -> Self {
        Self::Data(Value::string(text))
    }
}

impl FromIterator<Value> for Term {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::Data(Value::tuple(items))
    }
}
