use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use ecow::EcoString;
use rustc_hash::FxHasher;

/// A type, or with [`Type::Dynamic`] and optional attributes, a type constraint.
///
/// Provider schemas hold types with thousands of parts. Comparing two of them stops at a shared
/// pointer or a differing fingerprint, so it rarely walks them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// `any`, or the type of a value whose type is not known yet.
    Dynamic,
    Bool,
    Number,
    String,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<TupleType>),
    Object(Rc<ObjectType>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct TupleType {
    digest: Digest,
    items: Vec<Type>,
}

/// Dereferences to its attributes, sorted by name.
#[derive(Debug, PartialEq, Eq)]
pub struct ObjectType {
    digest: Digest,
    attributes: Vec<(EcoString, Type)>,
    optional: Vec<EcoString>,
}

#[derive(Debug, PartialEq, Eq)]
struct Digest {
    fingerprint: u64,
    has_dynamic: bool,
    has_optional: bool,
}

impl Digest {
    fn new<'a>(content: &impl Hash, mut parts: impl Iterator<Item = &'a Type> + Clone) -> Self {
        let mut hasher = FxHasher::default();
        content.hash(&mut hasher);
        Self {
            fingerprint: hasher.finish(),
            has_dynamic: parts.clone().any(Type::has_dynamic),
            has_optional: parts.any(Type::has_optional),
        }
    }
}

impl Type {
    pub fn list(element: Self) -> Self {
        Self::List(Rc::new(element))
    }

    pub fn set(element: Self) -> Self {
        Self::Set(Rc::new(element))
    }

    pub fn map(element: Self) -> Self {
        Self::Map(Rc::new(element))
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        let items: Vec<_> = items.into_iter().collect();
        Self::Tuple(Rc::new(TupleType { digest: Digest::new(&items, items.iter()), items }))
    }

    pub fn object<K: Into<EcoString>>(attributes: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::object_with_optional(
            attributes.into_iter().map(|(name, ty)| (name.into(), ty)).collect(),
            vec![],
        )
    }

    /// An object constraint whose `optional` attributes may be left out.
    pub fn object_with_optional(
        mut attributes: Vec<(EcoString, Self)>,
        mut optional: Vec<EcoString>,
    ) -> Self {
        crate::containers::sort_by_key_keeping_last(&mut attributes);
        optional.sort_unstable();
        let mut digest = Digest::new(&attributes, attributes.iter().map(|(_, ty)| ty));
        digest.has_optional |= !optional.is_empty();
        Self::Object(Rc::new(ObjectType { digest, attributes, optional }))
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::Bool | Self::Number | Self::String)
    }

    /// Whether this is a list, set or map.
    pub fn is_collection(&self) -> bool {
        self.element().is_some()
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Object(object) => object.get(name),
            _ => None,
        }
    }

    /// The same kind of collection with other elements. Any other type is returned unchanged.
    pub fn with_element(&self, element: Self) -> Self {
        match self {
            Self::List(_) => Self::list(element),
            Self::Set(_) => Self::set(element),
            Self::Map(_) => Self::map(element),
            _ => self.clone(),
        }
    }

    /// The types directly inside this one.
    pub(crate) fn parts(&self) -> Vec<Self> {
        match self {
            Self::Tuple(items) => items.to_vec(),
            Self::Object(object) => object.iter().map(|(_, ty)| ty.clone()).collect(),
            _ => self.element().cloned().into_iter().collect(),
        }
    }

    /// Whether [`Type::Dynamic`] appears at any depth.
    pub fn has_dynamic(&self) -> bool {
        match self {
            Self::Dynamic => true,
            Self::Tuple(tuple) => tuple.digest.has_dynamic,
            Self::Object(object) => object.digest.has_dynamic,
            _ => self.element().is_some_and(Self::has_dynamic),
        }
    }

    fn has_optional(&self) -> bool {
        match self {
            Self::Tuple(tuple) => tuple.digest.has_optional,
            Self::Object(object) => object.digest.has_optional,
            _ => self.element().is_some_and(Self::has_optional),
        }
    }

    /// The type that values have once they meet this constraint.
    pub fn without_optional(&self) -> Self {
        match self {
            _ if !self.has_optional() => self.clone(),
            Self::Tuple(items) => Self::tuple(items.iter().map(Self::without_optional)),
            Self::Object(object) => {
                Self::object(object.iter().map(|(n, ty)| (n.clone(), ty.without_optional())))
            }
            _ => {
                self.element().map_or(Self::Dynamic, |element| self.with_element(element.without_optional()))
            }
        }
    }

    /// Whether this type is `constraint`, but for the places where that says `any`.
    pub fn conforms_to(&self, constraint: &Self) -> bool {
        match (self, constraint) {
            (_, Self::Dynamic) => true,
            _ if self == constraint => true,
            (Self::List(a), Self::List(b)) | (Self::Set(a), Self::Set(b)) | (Self::Map(a), Self::Map(b)) => {
                a.conforms_to(b)
            }
            (Self::Tuple(a), Self::Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.conforms_to(b))
            }
            (Self::Object(a), Self::Object(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.0 == b.0 && a.1.conforms_to(&b.1))
            }
            _ => false,
        }
    }

    /// A short name for messages, such as "list of object".
    pub fn friendly_name(&self) -> String {
        match self {
            Self::Dynamic => "dynamic".into(),
            Self::List(element) => format!("list of {}", element.friendly_name()),
            Self::Set(element) => format!("set of {}", element.friendly_name()),
            Self::Map(element) => format!("map of {}", element.friendly_name()),
            Self::Tuple(_) => "tuple".into(),
            Self::Object(_) => "object".into(),
            _ => self.to_string(),
        }
    }
}

/// The type as written in a `type` argument.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Dynamic => f.write_str("any"),
            Self::Bool => f.write_str("bool"),
            Self::Number => f.write_str("number"),
            Self::String => f.write_str("string"),
            Self::List(element) => write!(f, "list({element})"),
            Self::Set(element) => write!(f, "set({element})"),
            Self::Map(element) => write!(f, "map({element})"),
            Self::Tuple(items) => {
                write!(f, "tuple([{}])", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Object(object) => {
                let attribute = |(name, ty): &(EcoString, Self)| {
                    if object.is_optional(name) {
                        format!("{name} = optional({ty})")
                    } else {
                        format!("{name} = {ty}")
                    }
                };
                write!(f, "object({{{}}})", object.iter().map(attribute).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl ObjectType {
    pub fn get(&self, name: &str) -> Option<&Type> {
        crate::containers::find(&self.attributes, name)
    }

    pub fn is_optional(&self, name: &str) -> bool {
        self.optional.binary_search_by(|optional| optional.as_str().cmp(name)).is_ok()
    }

    pub(crate) fn has_same_names(&self, other: &Self) -> bool {
        self.iter().map(|(name, _)| name).eq(other.iter().map(|(name, _)| name))
    }
}

impl Deref for ObjectType {
    type Target = [(EcoString, Type)];

    fn deref(&self) -> &Self::Target {
        &self.attributes
    }
}

impl Deref for TupleType {
    type Target = [Type];

    fn deref(&self) -> &[Type] {
        &self.items
    }
}

impl Hash for ObjectType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest.fingerprint);
    }
}

impl Hash for TupleType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest.fingerprint);
    }
}
