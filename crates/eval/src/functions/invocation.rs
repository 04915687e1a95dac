//! What a function's body is given, and how it fails.

use planscope_scenario::Span;
use planscope_syntax::Expr;
use planscope_value::{Marks, Number, NumberError, Type, Value, ValueError};

use crate::Evaluator;
use crate::limits::Limit;

/// One call, with arguments that are converted to the types of their parameters.
pub(crate) struct Call<'c, 'e> {
    pub arguments: &'c [Value],
    pub exprs: &'c [Expr],
    pub span: Span,
    /// The type of the result.
    pub ty: Type,
    /// Whether an argument had marks, so that messages must not quote any.
    pub is_secret: bool,
    pub evaluator: &'c mut Evaluator<'e>,
}

/// Terraform has one headline for a failure that blames an argument, and another for the rest.
#[derive(Debug)]
pub(crate) enum Failure {
    Argument(usize, String),
    Call(String),
    Limit(Limit),
}

impl<'c> Call<'c, '_> {
    pub fn value(&self, index: usize) -> &'c Value {
        &self.arguments[index]
    }

    pub fn text(&self, index: usize) -> &'c str {
        self.value(index).as_str().unwrap_or_default()
    }

    pub fn items(&self, index: usize) -> &'c [Value] {
        self.value(index).items()
    }

    pub fn number(&self, index: usize) -> Number {
        self.value(index).as_number().cloned().unwrap_or(0.into())
    }

    pub fn integer(&self, index: usize) -> Result<i64, Failure> {
        self.number(index).to_i64().ok_or_else(|| "a whole number that fits 64 bits is required".into())
    }

    /// The marks on the arguments themselves, and not those inside them.
    pub fn marks(&self) -> Marks {
        self.arguments.iter().fold(Marks::empty(), |marks, argument| marks | argument.marks())
    }

    pub fn is_wholly_known(&self) -> bool {
        self.arguments.iter().all(Value::is_wholly_known)
    }

    pub fn unknown(&self) -> Value {
        Value::unknown(self.ty.clone())
    }

    /// A piece of an argument, fit for a message.
    pub fn quote(&self, text: &str) -> String {
        match text.char_indices().nth(80) {
            _ if self.is_secret => "(sensitive value)".into(),
            Some((end, _)) => format!("{:?}…", &text[..end]),
            None => format!("{text:?}"),
        }
    }

    /// Notes that the result may not be the one that Terraform gives.
    pub fn approximate(&self, why: impl Into<String>) {
        self.evaluator.environment.approximate(self.span, why.into());
    }
}

pub(crate) fn blame<T>(index: usize, why: impl Into<String>) -> Result<T, Failure> {
    Err(Failure::Argument(index, why.into()))
}

pub(crate) fn fail<T>(why: impl Into<String>) -> Result<T, Failure> {
    Err(Failure::Call(why.into()))
}

pub(crate) trait Blame<T> {
    /// Lays a failure on the argument at `index`.
    fn blaming(self, index: usize) -> Result<T, Failure>;
}

impl<T, E: Into<Failure>> Blame<T> for Result<T, E> {
    fn blaming(self, index: usize) -> Result<T, Failure> {
        self.map_err(|error| match error.into() {
            Failure::Call(why) => Failure::Argument(index, why),
            other => other,
        })
    }
}

impl From<&str> for Failure {
    fn from(why: &str) -> Self {
        Self::Call(why.into())
    }
}

impl From<String> for Failure {
    fn from(why: String) -> Self {
        Self::Call(why)
    }
}

impl From<ValueError> for Failure {
    fn from(error: ValueError) -> Self {
        Self::Call(error.to_string())
    }
}

impl From<NumberError> for Failure {
    fn from(error: NumberError) -> Self {
        Self::Call(error.to_string())
    }
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}
