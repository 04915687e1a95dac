use std::rc::Rc;

use ecow::EcoString;
use planscope_scenario::Span;

use crate::{Data, Number, Path, Type, Value};

/// A value that is known only after apply.
#[derive(Clone, Debug)]
pub struct Unknown {
    pub ty: Type,
    pub refinement: Refinement,
    /// Never affects a result: it is kept only for explanations.
    pub origin: Option<Rc<Origin>>,
}

/// What is known about an unknown. Each field applies only to the types that it makes sense for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Refinement {
    pub not_null: bool,
    pub prefix: EcoString,
    /// Few unknowns have bounds, and a plan holds many unknowns.
    pub lower: Option<Rc<Bound>>,
    pub upper: Option<Rc<Bound>>,
    pub min_length: usize,
    pub max_length: Option<usize>,
    /// Before Terraform 0.12: the string as written, `${...}` and all, which providers get in its place.
    pub source_text: EcoString,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub number: Number,
    pub inclusive: bool,
}

/// Where an unknown came from.
#[derive(Debug)]
pub struct Origin {
    /// A resource instance, or whatever else is unknown of itself, such as `timestamp()`.
    pub subject: EcoString,
    /// The place inside the subject.
    pub path: Path,
    pub span: Option<Span>,
    /// The unknown that made this one unknown, if the subject only passed it on.
    pub cause: Option<Rc<Origin>>,
}

impl Origin {
    /// The start of the chain of causes.
    pub fn root(&self) -> &Self {
        std::iter::successors(Some(self), |origin| origin.cause.as_deref()).last().unwrap_or(self)
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}{}", self.subject, self.path)
    }
}

impl Refinement {
    pub fn not_null() -> Self {
        Self { not_null: true, ..Self::default() }
    }

    /// Whether the unknown could turn out to be this known value.
    pub fn admits(&self, value: &Value) -> bool {
        match value.data() {
            Data::Null(_) => !self.not_null,
            Data::String(text) => text.starts_with(self.prefix.as_str()),
            // Once a number is refined at all, Terraform takes it to be finite.
            Data::Number(number) if number.is_infinite() && self.not_null => {
                [&self.lower, &self.upper].into_iter().flatten().any(|bound| bound.number == *number)
            }
            Data::Number(number) => {
                let at = |bound: &Bound| bound.inclusive && *number == bound.number;
                self.lower.as_ref().is_none_or(|bound| *number > bound.number || at(bound))
                    && self.upper.as_ref().is_none_or(|bound| *number < bound.number || at(bound))
            }
            Data::List(_) | Data::Set(_) | Data::Map(_) => {
                let (least, most) = value.length_range();
                most.is_none_or(|most| most >= self.min_length)
                    && self.max_length.is_none_or(|max| least <= max)
            }
            _ => true,
        }
    }

    /// The one value of the type `ty` that fits, if there is only one.
    fn only_value(&self, ty: &Type) -> Option<Value> {
        if !self.not_null {
            return None;
        }
        if let (Type::Number, Some(lower)) = (ty, &self.lower) {
            return (lower.inclusive && self.upper == self.lower)
                .then(|| Value::number(lower.number.clone()));
        }
        let length = self.max_length.filter(|max| *max == self.min_length)?;
        match (ty, length) {
            (Type::Set(_) | Type::Map(_), 0) => Some(Value::empty(ty.clone())),
            (Type::List(element), _) | (Type::Set(element), 1) => {
                Some(Value::sequence(ty.clone(), vec![Value::unknown((**element).clone()); length]))
            }
            _ => None,
        }
    }
}

impl Value {
    pub fn unknown(ty: Type) -> Self {
        Self::new(Data::Unknown(Rc::new(Unknown { ty, refinement: Refinement::default(), origin: None })))
    }

    /// An unknown whose type is not known either.
    pub fn dynamic() -> Self {
        Self::unknown(Type::Dynamic)
    }

    pub fn as_unknown(&self) -> Option<&Unknown> {
        match &self.data {
            Data::Unknown(unknown) => Some(unknown),
            _ => None,
        }
    }

    /// Narrows an unknown, which becomes known if only one value is left. Known values, and
    /// unknowns without a type, stay as they are.
    pub fn refined(self, narrow: impl FnOnce(&mut Refinement)) -> Self {
        let Some(unknown) = self.as_unknown().filter(|unknown| unknown.ty != Type::Dynamic) else {
            return self;
        };
        let mut unknown = unknown.clone();
        narrow(&mut unknown.refinement);
        match unknown.refinement.only_value(&unknown.ty) {
            Some(value) => value.with_origin(unknown.origin).marked(self.marks),
            None => Self { data: Data::Unknown(Rc::new(unknown)), marks: self.marks },
        }
    }

    pub fn refined_not_null(self) -> Self {
        self.refined(|refinement| refinement.not_null = true)
    }

    /// The value with nothing known about any of its unknowns but their types.
    pub fn unrefined(&self) -> Self {
        match self.as_unknown() {
            Some(_) => self.clone().refined(|refinement| *refinement = Refinement::default()),
            None if self.is_wholly_known() => self.clone(),
            None => self.map_children(&mut |_, child| child.unrefined()),
        }
    }

    /// Whether the value is certain not to be null, even if it is unknown.
    pub fn is_never_null(&self) -> bool {
        self.as_unknown().map_or(!self.is_null(), |unknown| unknown.refinement.not_null)
    }

    /// The fewest and the most elements that a container can turn out to have.
    pub fn length_range(&self) -> (usize, Option<usize>) {
        let count = match &self.data {
            Data::Unknown(unknown) => match &unknown.ty {
                Type::Tuple(items) => items.len(),
                Type::Object(attributes) => attributes.len(),
                _ => return (unknown.refinement.min_length, unknown.refinement.max_length),
            },
            Data::Set(items) if !self.is_wholly_known() => return (1, Some(items.len())),
            _ => self.element_count(),
        };
        (count, Some(count))
    }

    /// The origin of this unknown, or of the first unknown inside that has one.
    pub fn origin(&self) -> Option<Rc<Origin>> {
        match &self.data {
            Data::Unknown(unknown) => unknown.origin.clone(),
            _ if self.is_wholly_known() => None,
            _ => self.values().find_map(Self::origin),
        }
    }

    /// Whether some unknown here has no origin.
    pub fn lacks_origin(&self) -> bool {
        self.summary().lacks_origin
    }

    /// Gives an origin to every unknown here that has none.
    pub fn with_origin(self, origin: Option<Rc<Origin>>) -> Self {
        fn fill(value: &Value, origin: &Rc<Origin>) -> Value {
            match value.as_unknown() {
                Some(unknown) if unknown.origin.is_none() => value.with_new_origin(origin.clone()),
                None if value.lacks_origin() => value.map_children(&mut |_, child| fill(child, origin)),
                _ => value.clone(),
            }
        }
        match origin {
            Some(origin) if self.lacks_origin() => fill(&self, &origin),
            _ => self,
        }
    }

    /// Replaces the origin of this unknown. A known value stays as it is.
    pub fn with_new_origin(&self, origin: Rc<Origin>) -> Self {
        let Some(unknown) = self.as_unknown() else { return self.clone() };
        let unknown = Unknown { origin: Some(origin), ..unknown.clone() };
        Self { data: Data::Unknown(Rc::new(unknown)), marks: self.marks }
    }

    /// The value with a null in the place of each unknown.
    pub fn unknown_as_null(&self) -> Self {
        match self.as_unknown() {
            Some(unknown) => Self::null(unknown.ty.clone()).marked(self.marks),
            None if self.is_wholly_known() => self.clone(),
            None => self.map_children(&mut |_, child| child.unknown_as_null()),
        }
    }
}
