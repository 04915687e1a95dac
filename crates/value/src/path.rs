use std::fmt;
use std::ops::{Deref, DerefMut};

use ecow::EcoString;

use crate::{Value, go_quote};

/// The way to a place inside a value. Displays as `.rule[0].tags["Name"]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Into an object.
    Attribute(EcoString),
    /// Into a map.
    Key(EcoString),
    /// Into a list or tuple.
    Index(usize),
    /// Into a set, whose elements have no identity but their content.
    Element(Value),
}

/// Why a value was refused, and where inside it.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueError {
    pub path: Path,
    pub message: String,
}

impl Path {
    pub fn attribute(name: impl Into<EcoString>) -> Self {
        Self(vec![Step::Attribute(name.into())])
    }

    pub fn join(&self, step: Step) -> Self {
        Self(self.iter().cloned().chain([step]).collect())
    }
}

impl Step {
    /// The key that a loop over the container sees.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Attribute(name) | Self::Key(name) => Value::string(name.clone()),
            Self::Index(index) => Value::number(*index),
            Self::Element(element) => element.clone(),
        }
    }

    /// The name of an attribute or the key of a map element.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Attribute(name) | Self::Key(name) => Some(name),
            _ => None,
        }
    }
}

impl ValueError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { path: Path::default(), message: message.into() }
    }

    /// The same error as seen from the container that `step` leads out of.
    pub fn within(mut self, step: Step) -> Self {
        self.path.insert(0, step);
        self
    }
}

impl Deref for Path {
    type Target = Vec<Step>;

    fn deref(&self) -> &Vec<Step> {
        &self.0
    }
}

impl DerefMut for Path {
    fn deref_mut(&mut self) -> &mut Vec<Step> {
        &mut self.0
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.iter().try_for_each(|step| match step {
            Step::Attribute(name) => write!(f, ".{name}"),
            Step::Key(key) => write!(f, "[{}]", go_quote(key)),
            Step::Index(index) => write!(f, "[{index}]"),
            Step::Element(_) => f.write_str("[...]"),
        })
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.path.is_empty() {
            f.write_str(&self.message)
        } else {
            write!(f, "{}: {}", self.path, self.message)
        }
    }
}
