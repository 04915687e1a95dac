//! How a function is declared.

use planscope_value::{Type, Value};

use super::{Call, Failure};
use crate::evaluator::Setting;

/// A type that can be written in a constant.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Any,
    Bool,
    Number,
    Text,
    List(&'static Shape),
    Set(&'static Shape),
    Map(&'static Shape),
}

impl Shape {
    pub fn ty(self) -> Type {
        match self {
            Self::Any => Type::Dynamic,
            Self::Bool => Type::Bool,
            Self::Number => Type::Number,
            Self::Text => Type::String,
            Self::List(element) => Type::list(element.ty()),
            Self::Set(element) => Type::set(element.ty()),
            Self::Map(element) => Type::map(element.ty()),
        }
    }

    /// A parameter of this type that takes only known values without marks, and not null.
    pub const fn named(self, name: &'static str) -> Parameter {
        Parameter { name, shape: self, takes: Takes::empty() }
    }
}

bitflags::bitflags! {
    /// The arguments that a function's body deals with itself.
    #[derive(Clone, Copy)]
    struct Takes: u8 {
        const NULL = 1;
        const UNKNOWN = 1 << 1;
        const UNTYPED = 1 << 2;
        const MARKS = 1 << 3;
        const EXPRESSION = 1 << 4;
        const MANY = 1 << 5;
        const TYPE = 1 << 6;
    }

    #[derive(Clone, Copy)]
    pub(crate) struct Trait: u8 {
        /// An unknown result is not refined as "not null".
        const MAY_BE_NULL = 1;
        /// The result is unknown before the apply.
        const IMPURE = 1 << 1;
        const READS_FILES = 1 << 2;
        const RENDERS_TEMPLATE = 1 << 3;
        /// Known only so that a call fails with advice.
        const REMOVED = 1 << 4;
        /// It takes no longer on a larger collection.
        const CONSTANT_TIME = 1 << 5;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub name: &'static str,
    pub shape: Shape,
    takes: Takes,
}

impl Parameter {
    const fn taking(self, takes: Takes) -> Self {
        Self { takes: self.takes.union(takes), ..self }
    }

    /// Without this, a null is an error.
    pub const fn or_null(self) -> Self {
        self.taking(Takes::NULL)
    }

    /// Without this, an unknown makes the result unknown.
    pub const fn or_unknown(self) -> Self {
        self.taking(Takes::UNKNOWN)
    }

    /// Without this, a value of unknown type makes even the type of the result unknown.
    pub const fn or_untyped(self) -> Self {
        self.taking(Takes::UNTYPED)
    }

    /// Null, unknown and untyped.
    pub const fn or_absent(self) -> Self {
        self.or_null().or_unknown().or_untyped()
    }

    /// Without this, marks at any depth move to the result as a whole.
    pub const fn with_marks(self) -> Self {
        self.taking(Takes::MARKS)
    }

    /// The body gets the expression and no value.
    pub const fn unevaluated(self) -> Self {
        self.taking(Takes::EXPRESSION)
    }

    /// The expression is a type, whose errors count with those of the other arguments.
    pub const fn written_as_type(self) -> Self {
        self.unevaluated().taking(Takes::TYPE)
    }

    /// The last parameter can stand for any number of arguments.
    pub const fn repeated(self) -> Self {
        self.taking(Takes::MANY)
    }

    pub fn takes_unknown(&self) -> bool {
        self.takes.contains(Takes::UNKNOWN)
    }

    pub fn takes_marks(&self) -> bool {
        self.takes.contains(Takes::MARKS)
    }

    pub fn is_type(&self) -> bool {
        self.takes.contains(Takes::TYPE)
    }

    pub fn is_unevaluated(&self) -> bool {
        self.takes.contains(Takes::EXPRESSION)
    }

    /// Whether the call can go on with this converted argument, or else has an untyped result.
    pub fn admits(&self, argument: &Value) -> Result<bool, String> {
        match self.shape {
            _ if argument.is_null() && !self.takes.contains(Takes::NULL) => Err("it must not be null".into()),
            Shape::Any => Ok(argument.is_present()
                || argument.ty() != Type::Dynamic
                || self.takes.contains(Takes::UNTYPED)),
            // A set that holds unknowns becomes a list without its elements being converted.
            Shape::List(_) if !argument.is_known() && !argument.ty().conforms_to(&self.shape.ty()) => {
                Err(format!("{} required", self.shape.ty().friendly_name()))
            }
            _ => Ok(true),
        }
    }
}

pub(crate) type Body = fn(&mut Call) -> Result<Value, Failure>;
pub(crate) type ResultType = fn(&mut Call) -> Result<Type, Failure>;

#[derive(Clone, Copy)]
pub(crate) struct Function {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    pub returns: Shape,
    pub help: &'static str,
    pub body: Body,
    pub result_type: Option<ResultType>,
    traits: Trait,
}

pub(crate) const fn function(
    name: &'static str,
    parameters: &'static [Parameter],
    returns: Shape,
    help: &'static str,
    body: Body,
) -> Function {
    Function { name, parameters, returns, help, body, result_type: None, traits: Trait::empty() }
}

impl Function {
    /// Checks the arguments and gives the type of the result. It runs before the body, and also when
    /// an unknown argument keeps the body from running.
    pub const fn typed(self, result_type: ResultType) -> Self {
        Self { result_type: Some(result_type), ..self }
    }

    pub const fn with(self, more: Trait) -> Self {
        Self { traits: self.traits.union(more), ..self }
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(wanted)
    }

    pub fn is_variadic(&self) -> bool {
        self.parameters.last().is_some_and(|last| last.takes.contains(Takes::MANY))
    }

    pub fn is_lazy(&self) -> bool {
        self.parameters.iter().any(Parameter::is_unevaluated)
    }

    pub fn required(&self) -> usize {
        self.parameters.len() - usize::from(self.is_variadic())
    }

    /// The parameter for the argument at `index`.
    pub fn parameter(&self, index: usize) -> &Parameter {
        &self.parameters[index.min(self.parameters.len() - 1)]
    }

    /// `join(separator string, lists ...list(string)) string`
    pub fn signature(&self) -> String {
        let parameters = self.parameters.iter().map(|parameter| {
            let dots = if parameter.takes.contains(Takes::MANY) { "..." } else { "" };
            format!("{} {dots}{}", parameter.name, parameter.shape.ty())
        });
        format!("{}({}) {}", self.name, parameters.collect::<Vec<_>>().join(", "), self.returns.ty())
    }

    /// Why a template may not call this function.
    pub fn refusal_in(&self, setting: Setting) -> Option<&'static str> {
        match setting {
            Setting::TemplateFile | Setting::TemplateString if self.has(Trait::RENDERS_TEMPLATE) => {
                Some("a template can't render another template")
            }
            Setting::TemplateString if self.has(Trait::READS_FILES) => {
                Some("a templatestring template can't read files")
            }
            _ => None,
        }
    }
}
