use std::rc::Rc;

use ecow::EcoString;
use unicode_normalization::UnicodeNormalization;

use crate::containers::Summary;
use crate::{Entries, Items, Marks, Number, Type, Unknown, set_order};

/// A Terraform value.
///
/// `==` asks whether two values are identical, unknowns and marks included; [`Value::equals`] is
/// the language's `==`. Accessors look through marks, and what they return does not carry the
/// marks of its container.
#[derive(Clone, Debug)]
pub struct Value {
    pub(crate) data: Data,
    pub(crate) marks: Marks,
}

#[derive(Clone, Debug)]
pub enum Data {
    Null(Type),
    Unknown(Rc<Unknown>),
    Bool(bool),
    Number(Number),
    String(EcoString),
    List(Rc<Items>),
    /// In Terraform's order, without duplicates, and with no marks inside.
    Set(Rc<Items>),
    Tuple(Rc<Items>),
    Map(Rc<Entries>),
    Object(Rc<Entries>),
}

impl Value {
    /// The bare `null` of the language, which has no type yet.
    pub const NULL: Self = Self::new(Data::Null(Type::Dynamic));

    pub(crate) const fn new(data: Data) -> Self {
        Self { data, marks: Marks::empty() }
    }

    pub const fn null(ty: Type) -> Self {
        Self::new(Data::Null(ty))
    }

    pub const fn bool(value: bool) -> Self {
        Self::new(Data::Bool(value))
    }

    pub fn number(value: impl Into<Number>) -> Self {
        Self::new(Data::Number(value.into()))
    }

    /// Terraform keeps every string in Unicode normal form C.
    pub fn string(text: impl Into<EcoString>) -> Self {
        Self::new(Data::String(normalised(text.into())))
    }

    /// Every item must have the type `element`.
    pub fn list(element: Type, items: impl IntoIterator<Item = Self>) -> Self {
        Self::sequence(Type::list(element), items.into_iter().collect())
    }

    /// Sorts the items and drops duplicates. Their marks move to the set.
    pub fn set(element: Type, items: impl IntoIterator<Item = Self>) -> Self {
        Self::sequence(Type::set(element), items.into_iter().collect())
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Data::Tuple(Items::new(None, items.into_iter().collect())))
    }

    /// Of two entries with one key, the last stays.
    pub fn map<K: Into<EcoString>>(element: Type, entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::mapping(
            Type::map(element),
            entries.into_iter().map(|(k, v)| (normalised(k.into()), v)).collect(),
        )
    }

    /// Of two attributes with one name, the last stays.
    pub fn object<K: Into<EcoString>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        let pairs = entries.into_iter().map(|(key, value)| (normalised(key.into()), value)).collect();
        Self::new(Data::Object(Entries::new(None, pairs)))
    }

    /// A list or set of exactly the type `ty`, or a tuple if that is neither. Where the element type
    /// holds `any`, the items decide it.
    pub fn sequence(ty: Type, items: Vec<Self>) -> Self {
        let ty = narrowed(ty, items.iter());
        match ty {
            Type::List(_) => Self::new(Data::List(Items::new(Some(ty), items))),
            Type::Set(_) => {
                let marks = items.iter().fold(Marks::empty(), |marks, item| marks | item.deep_marks());
                let items =
                    if marks.is_empty() { items } else { items.iter().map(Self::unmarked_deep).collect() };
                Self { data: Data::Set(Items::new(Some(ty), set_order::arrange(items))), marks }
            }
            _ => Self::new(Data::Tuple(Items::new(None, items))),
        }
    }

    /// A map of the type `ty`, or an object if that is not a map type.
    pub fn mapping(ty: Type, entries: Vec<(EcoString, Self)>) -> Self {
        match narrowed(ty, entries.iter().map(|(_, value)| value)) {
            ty @ Type::Map(_) => Self::new(Data::Map(Entries::new(Some(ty), entries))),
            _ => Self::new(Data::Object(Entries::new(None, entries))),
        }
    }

    /// An empty list, set or map of the type `ty`; for any other type, its null.
    pub fn empty(ty: Type) -> Self {
        match ty {
            Type::List(_) | Type::Set(_) => Self::sequence(ty, vec![]),
            Type::Map(_) => Self::mapping(ty, vec![]),
            _ => Self::null(ty),
        }
    }

    pub fn data(&self) -> &Data {
        &self.data
    }

    pub fn ty(&self) -> Type {
        match &self.data {
            Data::Null(ty) => ty.clone(),
            Data::Unknown(unknown) => unknown.ty.clone(),
            Data::Bool(_) => Type::Bool,
            Data::Number(_) => Type::Number,
            Data::String(_) => Type::String,
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => {
                items.ty.get_or_init(|| Type::tuple(items.iter().map(Self::ty))).clone()
            }
            Data::Map(entries) | Data::Object(entries) => entries
                .ty
                .get_or_init(|| Type::object(entries.iter().map(|(k, v)| (k.clone(), v.ty()))))
                .clone(),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null(_))
    }

    /// Whether the value itself is known. It may still hold unknowns.
    pub fn is_known(&self) -> bool {
        !matches!(self.data, Data::Unknown(_))
    }

    /// Whether the value is known and not null.
    pub fn is_present(&self) -> bool {
        self.is_known() && !self.is_null()
    }

    pub fn is_wholly_known(&self) -> bool {
        !self.summary().has_unknown
    }

    /// The number of values inside, plus one for every 32 bytes of text, as if nothing were shared.
    pub fn weight(&self) -> u32 {
        self.summary().weight
    }

    /// How many containers nest inside one another here.
    pub fn depth(&self) -> u16 {
        self.summary().depth
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.data {
            Data::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<&Number> {
        match &self.data {
            Data::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_string(&self) -> Option<&EcoString> {
        match &self.data {
            Data::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_string().map(EcoString::as_str)
    }

    /// The elements of a known list, set or tuple.
    pub fn as_items(&self) -> Option<&[Self]> {
        match &self.data {
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The entries of a known map or object.
    pub fn as_entries(&self) -> Option<&Entries> {
        match &self.data {
            Data::Map(entries) | Data::Object(entries) => Some(entries),
            _ => None,
        }
    }

    /// The elements of a list, set or tuple; none for any other value.
    pub fn items(&self) -> &[Self] {
        self.as_items().unwrap_or_default()
    }

    /// The entries of a map or object; none for any other value.
    pub fn entries(&self) -> &[(EcoString, Self)] {
        self.as_entries().map_or(&[], |entries| entries)
    }

    /// An attribute of a known object, or an element of a known map.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_entries()?.get(key)
    }

    /// Like [`Value::get`], but the attribute of a null object is null and that of an unknown
    /// object is unknown, each with its own type.
    pub fn attribute(&self, name: &str) -> Self {
        if let Some(value) = self.get(name) {
            return value.clone();
        }
        let ty = self.ty();
        let ty = ty.attribute(name).or(ty.element()).cloned().unwrap_or(Type::Dynamic);
        if self.is_known() { Self::null(ty) } else { Self::unknown(ty).with_origin(self.origin()) }
    }

    /// This map or object with one entry added or replaced.
    pub fn with_entry(&self, key: &str, value: Self) -> Self {
        let mut entries = self.entries().to_vec();
        match entries.binary_search_by(|(name, _)| name.as_str().cmp(key)) {
            Ok(index) => entries[index].1 = value,
            Err(index) => entries.insert(index, (key.into(), value)),
        }
        self.with_entries(entries)
    }

    /// A map or object like this one, marks included, with other entries.
    pub fn with_entries(&self, entries: Vec<(EcoString, Self)>) -> Self {
        // Asking an object for its type would build one that is not needed.
        let ty = if matches!(self.data, Data::Object(_)) { Type::Dynamic } else { self.ty() };
        Self::mapping(ty, entries).marked(self.marks)
    }

    /// A list, set or tuple like this one, marks included, with other elements.
    pub fn with_items(&self, items: Vec<Self>) -> Self {
        let ty = if matches!(self.data, Data::Tuple(_)) { Type::Dynamic } else { self.ty() };
        Self::sequence(ty, items).marked(self.marks)
    }

    /// The number of elements or entries held. A set with unknowns may turn out smaller.
    pub fn element_count(&self) -> usize {
        self.items().len() + self.entries().len()
    }

    pub(crate) fn summary(&self) -> Summary {
        let leaf = |weight, has_unknown| Summary { weight, has_unknown, ..Summary::default() };
        let inner = match &self.data {
            Data::List(items) | Data::Set(items) | Data::Tuple(items) => items.summary,
            Data::Map(entries) | Data::Object(entries) => entries.summary,
            Data::String(text) => leaf(u32::try_from(text.len() / 32 + 1).unwrap_or(u32::MAX), false),
            Data::Unknown(unknown) => Summary { lacks_origin: unknown.origin.is_none(), ..leaf(1, true) },
            _ => leaf(1, false),
        };
        Summary { marks: inner.marks | self.marks, ..inner }
    }
}

fn normalised(text: EcoString) -> EcoString {
    if text.is_ascii() { text } else { text.nfc().collect() }
}

fn narrowed<'a>(ty: Type, elements: impl Iterator<Item = &'a Value>) -> Type {
    if !ty.is_collection() || !ty.has_dynamic() {
        return ty;
    }
    match elements.map(Value::ty).find(|element| *element != Type::Dynamic) {
        Some(element) => ty.with_element(element),
        None => ty,
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::bool(value)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::string(text)
    }
}
