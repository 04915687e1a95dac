//! The diff of a value of any kind.

use std::mem::discriminant;

use planscope_provider::schema::{Attribute, Block, Nesting};
use planscope_scenario::report::ChangeAction;
use planscope_value::{EcoString, Type};

use super::datum::{Datum, Form};
use super::pair::{Pair, Side};
use super::{Diff, Shape, align};

/// What is known about the shape of a value.
#[derive(Clone, Copy)]
pub enum Guide<'a> {
    Block(&'a Block),
    /// Nested attributes.
    Nested(Nesting, &'a Block),
    Type(&'a Type),
    /// A whole output.
    Output,
    /// Inside an output, a value of any type or a JSON string: only the value itself.
    Plain,
}

impl<'a> Guide<'a> {
    pub fn of(attribute: &'a Attribute) -> Self {
        match &attribute.nested {
            Some(nested) => Self::Nested(nested.nesting, &nested.block),
            None => Self::Type(&attribute.ty),
        }
    }
}

impl Pair<'_> {
    pub fn diff(mut self, guide: Guide) -> Diff {
        if matches!(guide, Guide::Type(_)) && !self.shows_empty_strings {
            self = self.without_empty_strings();
        }
        if self.before.sensitive || self.after.sensitive {
            let hidden = self.clone().with_sensitivity(false).hiding_empty_strings().diff(guide).action;
            return self.concealed(hidden);
        }
        if self.after.unknown.is_some() {
            return self.unknown(guide);
        }
        match guide {
            Guide::Block(block) => self.block(block),
            Guide::Nested(nesting, block) => self.nested(nesting, block),
            Guide::Type(ty) => self.typed(ty),
            Guide::Output | Guide::Plain => self.plain(),
        }
    }

    /// Stands in for a value, to which `hidden` happens, that is or was sensitive.
    pub fn concealed(&self, hidden: ChangeAction) -> Diff {
        let (was, is) = (self.before.sensitive, self.after.sensitive);
        let is_remarked = was != is && !(self.before.is_absent() && self.after.is_absent());
        let action = if hidden == ChangeAction::NoOp && is_remarked { ChangeAction::Update } else { hidden };
        Diff { before: None, after: None, ..self.node(action, Shape::Sensitive { was, is, hidden }) }
    }

    fn unknown(&self, guide: Guide) -> Diff {
        let before = self.before.datum.map(|_| match guide {
            Guide::Block(block) => self.block(block),
            Guide::Nested(Nesting::Single | Nesting::Group, block) => self.nested(Nesting::Single, block),
            Guide::Output => self.removal().diff(Guide::Type(&Type::Dynamic)),
            _ => self.removal().diff(guide),
        });
        let before = before.map(|diff| Box::new(Diff { forces_replacement: false, ..diff }));
        let is_new = matches!(guide, Guide::Plain) && before.is_none();
        self.node(if is_new { ChangeAction::Create } else { self.action() }, Shape::Unknown { before })
    }

    fn typed(self, ty: &Type) -> Diff {
        match ty {
            Type::Dynamic => self.plain(),
            Type::Bool | Type::Number | Type::String => self.primitive(),
            Type::List(element) => {
                let of_objects = matches!(**element, Type::Object(_));
                self.list(self.in_order(Guide::Type(element), &|_| of_objects), false)
            }
            Type::Tuple(types) => {
                let elements =
                    types.iter().enumerate().map(|(index, ty)| self.position(index).diff(Guide::Type(ty)));
                self.list(elements.collect(), false)
            }
            Type::Set(element) => self.set(Guide::Type(element), false),
            Type::Map(element) => self.map(Guide::Type(element), false),
            Type::Object(types) => {
                let attributes = types.iter().filter_map(|(name, ty)| self.named(name, Guide::Type(ty)));
                self.object(attributes.collect(), false)
            }
        }
    }

    fn nested(&self, nesting: Nesting, block: &Block) -> Diff {
        let element = Guide::Nested(Nesting::Single, block);
        match nesting {
            Nesting::Single | Nesting::Group => {
                let attributes = block.attributes.iter();
                self.object(
                    attributes.filter_map(|each| self.named(&each.name, Guide::of(each))).collect(),
                    true,
                )
            }
            Nesting::List => self.list(self.by_position(element), true),
            Nesting::Set => self.set(element, true),
            Nesting::Map => self.map(element, true),
        }
    }

    /// Terraform marks nothing in a value of any type as forcing a replacement.
    fn plain(self) -> Diff {
        let pair = self.without_replace_paths();
        let (old, new) = (pair.before.form(), pair.after.form());
        if discriminant(old) != discriminant(new) && !pair.before.is_absent() && !pair.after.is_absent() {
            let (before, after) = (Box::new(pair.removal().plain()), Box::new(pair.creation().plain()));
            return pair.node(ChangeAction::Update, Shape::Retyped { before, after });
        }
        match if pair.before.is_absent() { new } else { old } {
            Form::Entries(_) => pair.object(pair.by_key(Guide::Plain), false),
            Form::Items(_) => {
                pair.list(pair.in_order(Guide::Plain, &|item| matches!(item.form, Form::Entries(_))), false)
            }
            _ => pair.primitive(),
        }
    }

    /// An attribute, unless it is null and stays so.
    pub fn named(&self, name: &EcoString, guide: Guide) -> Option<(EcoString, Diff)> {
        let attribute = self.attribute(name);
        let is_null = attribute.is_null_on_both_sides() && attribute.after.unknown.is_none();
        (!is_null).then(|| (name.clone(), attribute.diff(guide)))
    }

    pub fn by_key(&self, guide: Guide) -> Vec<(EcoString, Diff)> {
        self.keys().into_iter().map(|key| (key.clone(), self.entry(key).diff(guide))).collect()
    }

    pub fn by_position(&self, guide: Guide) -> Vec<Diff> {
        let length = self.before.items().len().max(self.after.items().len());
        (0..length).map(|index| self.position(index).diff(guide)).collect()
    }

    pub fn by_content(&self, guide: Guide) -> Vec<Diff> {
        let identities = |side: Side| -> Vec<_> {
            let identity = |item: &Datum| (!item.is_unknown()).then(|| (item.digest, item.is_sensitive()));
            side.items().iter().map(identity).collect()
        };
        self.diffs_of(align::unordered(&identities(self.before), &identities(self.after)), guide)
    }

    fn in_order(&self, guide: Guide, is_object: &dyn Fn(&Datum) -> bool) -> Vec<Diff> {
        let (old, new) = (self.before.items(), self.after.items());
        let digests = |items: &[Datum]| -> Vec<u64> { items.iter().map(|item| item.digest).collect() };
        let both_objects = |from: usize, to: usize| is_object(&old[from]) && is_object(&new[to]);
        self.diffs_of(align::in_order(&digests(old), &digests(new), &both_objects), guide)
    }

    fn diffs_of(&self, matches: Vec<align::Match>, guide: Guide) -> Vec<Diff> {
        matches.into_iter().map(|(from, to)| self.matched(from, to).diff(guide)).collect()
    }

    fn list(&self, elements: Vec<Diff>, nested: bool) -> Diff {
        self.node(self.action_with(elements.iter().map(|diff| diff.action)), Shape::List { elements, nested })
    }

    fn set(&self, element: Guide, nested: bool) -> Diff {
        let elements = self.by_content(element);
        self.node(self.action_with(elements.iter().map(|diff| diff.action)), Shape::Set { elements, nested })
    }

    fn map(&self, element: Guide, nested: bool) -> Diff {
        let entries = self.by_key(element);
        self.node(
            self.action_with(entries.iter().map(|(_, diff)| diff.action)),
            Shape::Map { entries, nested },
        )
    }

    fn object(&self, attributes: Vec<(EcoString, Diff)>, nested: bool) -> Diff {
        let action = self.action_with(attributes.iter().map(|(_, diff)| diff.action));
        self.node(action, Shape::Object { attributes, nested })
    }
}
