//! The string that stands for a set element, its CRC-32 code, and its flatmap key.

use std::collections::BTreeMap;

use ecow::{EcoString, eco_format};
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::{Type, Value};
use rustc_hash::FxHashMap;

use super::field::{Field, Shape, fields};
use super::node::{Node, Source};
use super::text;
use crate::overlay::{Context, Formula};
use crate::schema::{Block, Member, Plugin, ResourceSchema, SetHash};

/// How the SDK keys the elements of one set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HashedSet {
    /// Whether the recipe is known to be the provider's own. If not, the codes only show the principle.
    pub is_real: bool,
    /// In the order of the value's elements. Empty if the SDK takes the whole set for unknown.
    pub elements: Vec<HashedElement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HashedElement {
    /// Joined, these are the string that is hashed.
    pub parts: Vec<HashPart>,
    pub code: u32,
    /// The code, with `~` before it if the element holds an unknown, and a counter after it if that is taken.
    pub key: EcoString,
    /// The last element with the same key, which the SDK keeps in place of this one.
    pub merged_into: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HashPart {
    pub text: String,
    /// The element's attribute or block that it comes from; empty for an element that is not an object.
    pub field: EcoString,
}

/// Which side of a diff a value is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// A configured or proposed value, which gets defaults.
    Configuration,
    /// The same under Terraform 0.11 or older, whose rules for `~` differ.
    Interpolated(Terraform),
    State,
}

impl Side {
    pub fn configuration(terraform: Terraform) -> Self {
        if terraform.has(Behaviour::Hcl2) { Self::Configuration } else { Self::Interpolated(terraform) }
    }
}

/// Whether an element's key starts with `~`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    None,
    /// Two such elements with one code merge.
    Tilde,
    /// A counter keeps them apart.
    TildeAndCounter,
}

impl Mark {
    pub fn of(set: Field, value: &Value, node: &Node, source: Source) -> Self {
        match (source, set.element().shape) {
            _ if value.is_wholly_known() => Self::None,
            (Source::Interpolated { terraform, .. }, Shape::Object(block))
                if !terraform.has(Behaviour::NestedUnknownsMarkSetElements) =>
            {
                // An unknown takes only its own key out of the configuration, so its parents look known.
                let is_unknown = |(index, field): (usize, Field)| {
                    let is_map = matches!(field.shape, Shape::Map(_));
                    node.field(index).unknown().is_some_and(|value| !is_map || !value.is_known())
                };
                if fields(block).enumerate().any(is_unknown) { Self::Tilde } else { Self::None }
            }
            (Source::Interpolated { .. }, _) => Self::Tilde,
            _ => Self::TildeAndCounter,
        }
    }
}

/// Keys the elements of `set`, the value of the set that `names` lead to. `None` if the SDK hashes no set there.
pub fn hash_set(schema: &ResourceSchema, names: &[&str], set: &Value, side: Side) -> Option<HashedSet> {
    let (name, parents) = names.split_last()?;
    let block =
        parents.iter().try_fold(&*schema.block, |block, name| Some(&**block.member(name)?.inner()?.1))?;
    let field = Field::new(block.member(name)?);
    if schema.plugin != Plugin::Sdk || !matches!(field.shape, Shape::Set(_)) {
        return None;
    }
    let source = match side {
        Side::Configuration => Source::Config { creating: false },
        Side::Interpolated(terraform) => Source::Interpolated { creating: false, terraform },
        Side::State => Source::State,
    };
    let mut hashed = HashedSet { is_real: has_real_recipe(field), elements: vec![] };
    let items = if set.values().all(Value::is_known) { set.items() } else { &[] };
    let mut keys = Keys::default();
    for (index, item) in items.iter().enumerate() {
        let node = Node::read(field.element(), item, source);
        let writer = Writer::element(field, &node);
        let code = writer.code();
        let key = keys.insert(code, Mark::of(field, item, &node, source), index);
        hashed.is_real &= !writer.has_assumed_order;
        hashed.elements.push(HashedElement { parts: writer.parts(), code, key, merged_into: None });
    }
    let kept = keys.into_inner();
    for (index, element) in hashed.elements.iter_mut().enumerate() {
        element.merged_into = kept.get(&element.key).copied().filter(|last| *last != index);
    }
    Some(hashed)
}

pub(super) fn code(set: Field, element: &Node) -> u32 {
    Writer::element(set, element).code()
}

fn has_real_recipe(set: Field) -> bool {
    matches!(set.facts().set_hash, SetHash::Default | SetHash::Text) || !recipe(set).is_empty()
}

fn recipe(set: Field<'_>) -> &[Formula] {
    set.facts().overlay.as_ref().map_or(&[], |rules| &rules.hash)
}

/// Hands out the flatmap keys of one set.
pub(super) struct Keys<T> {
    elements: BTreeMap<EcoString, T>,
    /// How many keys have been tried for each code of an element with an unknown.
    tried: FxHashMap<u32, usize>,
}

impl<T> Default for Keys<T> {
    fn default() -> Self {
        Self { elements: BTreeMap::new(), tried: FxHashMap::default() }
    }
}

impl<T> Keys<T> {
    /// Returns the element's key. It takes the place of any earlier element with that key.
    pub fn insert(&mut self, code: u32, mark: Mark, element: T) -> EcoString {
        let key = loop {
            match mark {
                Mark::None => break eco_format!("{code}"),
                Mark::Tilde => break eco_format!("~{code}"),
                Mark::TildeAndCounter => {}
            }
            let tried = self.tried.entry(code).or_default();
            let key = if *tried == 0 { eco_format!("~{code}") } else { eco_format!("~{code}{tried}") };
            *tried += 1;
            if !self.elements.contains_key(&key) {
                break key;
            }
        };
        self.elements.insert(key.clone(), element);
        key
    }

    pub fn into_inner(self) -> BTreeMap<EcoString, T> {
        self.elements
    }
}

#[derive(Default)]
struct Writer<'a> {
    text: String,
    /// Each field of the element, with where its part of the text ends.
    ends: Vec<(&'a str, usize)>,
    /// The recipe is the provider's own and not known, so it is taken to ignore what diffs ignore.
    is_lenient: bool,
    /// The text lists an inner set in the order of codes that are not known to be real.
    has_assumed_order: bool,
}

impl<'a> Writer<'a> {
    fn element(set: Field<'a>, element: &Node) -> Self {
        let mut writer = Self { is_lenient: !has_real_recipe(set), ..Self::default() };
        if !recipe(set).is_empty() {
            writer.follow(recipe(set), &element.to_argument(set.element()));
            return writer;
        }
        let Shape::Object(block) = set.element().shape else {
            writer.value(set.element(), element);
            if set.facts().set_hash == SetHash::Text {
                writer.text.pop();
            }
            writer.end_part("");
            return writer;
        };
        let ignored = match &set.facts().set_hash {
            SetHash::Custom { ignored } => ignored.as_slice(),
            _ => &[],
        };
        for (field, node) in hashed_fields(block, element) {
            if !ignored.contains(field.member.name()) {
                writer.named(field, node);
                writer.end_part(field.name());
            }
        }
        writer
    }

    fn follow(&mut self, recipe: &'a [Formula], element: &Value) {
        let names = |name: &str| element.get(name).cloned();
        for part in recipe {
            self.text.push_str(&part.text(Context::new(&names), &[("element", element)]).unwrap_or_default());
            self.end_part(if element.get(part.subject()).is_some() { part.subject() } else { "" });
        }
    }

    fn end_part(&mut self, field: &'a str) {
        self.ends.push((field, self.text.len()));
    }

    fn named(&mut self, field: Field, node: &Node) {
        self.text.extend([field.name(), ":"]);
        self.value(field, node);
    }

    /// The SDK's default serialisation.
    fn value(&mut self, field: Field, node: &Node) {
        match field.shape {
            Shape::Primitive(Type::Bool) => {
                self.text.push(if node.text(&Type::Bool) == "true" { '1' } else { '0' });
            }
            Shape::Primitive(ty) if self.is_lenient && node.unknown().is_none() => {
                self.text.push_str(&text::canonical(field.facts(), node.text(ty)));
            }
            Shape::Primitive(ty) => self.text.push_str(node.text(ty)),
            Shape::List(_) => self.members(field, node, ['(', ')']),
            Shape::Set(_) => {
                self.has_assumed_order |= node.count() > 1 && !has_real_recipe(field);
                self.members(field, node, ['{', '}']);
            }
            Shape::Map(_) => {
                self.text.push('[');
                self.text.extend(node.entries().iter().flat_map(|(key, value)| [key, ":", value, ";"]));
                self.text.push(']');
            }
            Shape::Object(block) => {
                self.text.push('<');
                for (field, node) in hashed_fields(block, node) {
                    self.named(field, node);
                }
                self.text.push('>');
            }
            Shape::Opaque => {}
        }
        self.text.push(';');
    }

    fn members(&mut self, field: Field, node: &Node, [open, close]: [char; 2]) {
        self.text.push(open);
        node.elements().for_each(|element| self.value(field.element(), element));
        self.text.push(close);
    }

    fn code(&self) -> u32 {
        crc32fast::hash(self.text.as_bytes())
    }

    fn parts(&self) -> Vec<HashPart> {
        let starts = std::iter::once(0).chain(self.ends.iter().map(|(_, end)| *end));
        let parts = starts.zip(&self.ends).filter(|(start, (_, end))| start < end);
        parts
            .map(|(start, (field, end))| HashPart {
                text: self.text[start..*end].into(),
                field: (*field).into(),
            })
            .collect()
    }
}

/// Sorted by name. Fields that are only computed are left out, unless all are.
fn hashed_fields<'a, 'n>(block: &'a Block, object: &'n Node) -> Vec<(Field<'a>, &'n Node)> {
    let Node::Object(nodes) = object else { return vec![] };
    let is_argument =
        |member: Member| !matches!(member, Member::Attribute(attribute) if !attribute.is_argument());
    let any_argument = block.members().any(is_argument);
    let mut hashed: Vec<_> =
        fields(block).zip(nodes).filter(|(field, _)| !any_argument || is_argument(field.member)).collect();
    hashed.sort_by_key(|(field, _)| field.name());
    hashed
}
