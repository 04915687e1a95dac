//! A schema as the SDK sees it, where attributes and blocks are all alike.

use planscope_value::{Type, Value};

use crate::schema::{Block, Facts, Member, Nesting};

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub member: Member<'a>,
    pub shape: Shape<'a>,
    pub computed: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Shape<'a> {
    Primitive(&'a Type),
    List(Element<'a>),
    Set(Element<'a>),
    /// Of primitives.
    Map(&'a Type),
    /// An element of a list or set.
    Object(&'a Block),
    /// What a flatmap cannot hold. The shim carries it around the SDK, as it does `timeouts`.
    Opaque,
}

#[derive(Clone, Copy)]
pub(super) enum Element<'a> {
    Object(&'a Block),
    Value(&'a Type),
}

impl<'a> Field<'a> {
    pub fn new(member: Member<'a>) -> Self {
        let shape = match (member.inner(), member) {
            (Some((Nesting::List, block)), _) => Shape::List(Element::Object(block)),
            (Some((Nesting::Set, block)), _) => Shape::Set(Element::Object(block)),
            (None, Member::Attribute(attribute)) => Shape::of(&attribute.ty),
            _ => Shape::Opaque,
        };
        let computed = match member {
            Member::Attribute(attribute) => attribute.computed,
            Member::Block(block) => block.computed,
        };
        Self { member, shape, computed }
    }

    pub fn name(self) -> &'a str {
        self.member.name()
    }

    pub fn facts(self) -> &'a Facts {
        self.member.facts()
    }

    pub fn is_block(self) -> bool {
        matches!(self.member, Member::Block(_))
    }

    /// The field that stands for each element of this list or set.
    pub fn element(self) -> Self {
        let shape = match self.shape {
            Shape::List(element) | Shape::Set(element) => match element {
                Element::Object(block) => Shape::Object(block),
                Element::Value(ty) => Shape::of(ty),
            },
            _ => Shape::Opaque,
        };
        Self { shape, computed: false, ..self }
    }

    pub fn ty(self) -> Type {
        let element = |element| match element {
            Element::Object(block) => Block::implied_type(block).clone(),
            Element::Value(ty) => Type::clone(ty),
        };
        match self.shape {
            Shape::Primitive(ty) => ty.clone(),
            Shape::List(inner) => Type::list(element(inner)),
            Shape::Set(inner) => Type::set(element(inner)),
            Shape::Map(ty) => Type::map(ty.clone()),
            Shape::Object(block) => block.implied_type().clone(),
            Shape::Opaque => self.member.ty(),
        }
    }

    pub fn null(self) -> Value {
        Value::null(self.ty())
    }
}

impl<'a> Shape<'a> {
    fn of(ty: &'a Type) -> Self {
        match ty {
            Type::Bool | Type::Number | Type::String => Self::Primitive(ty),
            Type::Map(element) if element.is_primitive() => Self::Map(element),
            Type::List(element) | Type::Set(element) if matches!(Self::of(element), Self::Opaque) => {
                Self::Opaque
            }
            Type::List(element) => Self::List(Element::Value(element)),
            Type::Set(element) => Self::Set(Element::Value(element)),
            _ => Self::Opaque,
        }
    }
}

pub(super) fn fields(block: &Block) -> impl Iterator<Item = Field<'_>> {
    block.members().map(Field::new)
}
