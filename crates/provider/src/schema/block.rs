use std::cell::OnceCell;
use std::rc::Rc;

use ecow::EcoString;
use planscope_value::{Type, Value};
use serde::{Deserialize, Serialize};

use super::Facts;

/// The attributes and nested block types of one level. Both lists are sorted by name.
#[derive(Debug, Default)]
pub struct Block {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<NestedBlock>,
    pub deprecated: bool,
    implied_type: OnceCell<Type>,
}

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "the protocol's own flags")]
pub struct Attribute {
    pub name: EcoString,
    /// The type of the value, also when `nested` or `fields` describes its parts.
    pub ty: Type,
    /// Framework nested attributes, which Terraform itself looks into.
    pub nested: Option<NestedType>,
    /// For an SDK list or set of objects ("attributes as blocks", and blocks that are only computed): the
    /// fields as the provider sees them. Terraform sees only `ty`. Unprobed fields count as optional.
    pub fields: Option<NestedType>,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub write_only: bool,
    pub deprecated: bool,
    pub facts: Facts,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NestedType {
    pub nesting: Nesting,
    pub block: Rc<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NestedBlock {
    pub name: EcoString,
    pub nesting: Nesting,
    pub block: Rc<Block>,
    pub min_items: u32,
    /// 0 means no limit.
    pub max_items: u32,
    /// Probed: the SDK plans the block as unknown when a new object leaves it out, and keeps it afterwards.
    pub computed: bool,
    pub facts: Facts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Nesting {
    Single,
    /// Like `Single`, but never null.
    Group,
    List,
    Set,
    Map,
}

/// An attribute or a nested block type.
#[derive(Clone, Copy, Debug)]
pub enum Member<'a> {
    Attribute(&'a Attribute),
    Block(&'a NestedBlock),
}

impl Block {
    pub fn new(mut attributes: Vec<Attribute>, mut blocks: Vec<NestedBlock>) -> Self {
        attributes.sort_by(|a, b| a.name.cmp(&b.name));
        blocks.sort_by(|a, b| a.name.cmp(&b.name));
        Self { attributes, blocks, ..Self::default() }
    }

    /// Opens a block for changes, copying it if it is shared. Unlike `Rc::make_mut`, forgets the cached type.
    pub fn edit(block: &mut Rc<Self>) -> &mut Self {
        let block = Rc::make_mut(block);
        block.implied_type.take();
        block
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        let index = self.attributes.binary_search_by(|attribute| attribute.name.as_str().cmp(name)).ok()?;
        Some(&self.attributes[index])
    }

    pub fn block(&self, name: &str) -> Option<&NestedBlock> {
        let index = self.blocks.binary_search_by(|block| block.name.as_str().cmp(name)).ok()?;
        Some(&self.blocks[index])
    }

    pub fn member(&self, name: &str) -> Option<Member<'_>> {
        self.attribute(name).map(Member::Attribute).or_else(|| self.block(name).map(Member::Block))
    }

    /// The attributes, then the nested block types.
    pub fn members(&self) -> impl Iterator<Item = Member<'_>> {
        self.attributes.iter().map(Member::Attribute).chain(self.blocks.iter().map(Member::Block))
    }

    /// The object type of this block's values.
    pub fn implied_type(&self) -> &Type {
        self.implied_type
            .get_or_init(|| Type::object(self.members().map(|member| (member.name().clone(), member.ty()))))
    }

    /// The value of a block with nothing written in it.
    pub fn empty_value(&self) -> Value {
        Value::object(self.members().map(|member| (member.name().clone(), member.empty_value())))
    }
}

/// A copy is made to be changed, so it leaves the cached type behind.
impl Clone for Block {
    fn clone(&self) -> Self {
        let (attributes, blocks) = (self.attributes.clone(), self.blocks.clone());
        Self { attributes, blocks, deprecated: self.deprecated, implied_type: OnceCell::new() }
    }
}

impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.attributes == other.attributes
                && self.blocks == other.blocks
                && self.deprecated == other.deprecated)
    }
}

impl Attribute {
    /// An attribute with no flags set.
    pub fn new(name: impl Into<EcoString>, ty: Type) -> Self {
        Self {
            name: name.into(),
            ty,
            nested: None,
            fields: None,
            required: false,
            optional: false,
            computed: false,
            sensitive: false,
            write_only: false,
            deprecated: false,
            facts: Facts::default(),
        }
    }

    pub fn with_nested(name: impl Into<EcoString>, nested: NestedType) -> Self {
        let ty = nested.ty();
        Self { nested: Some(nested), ..Self::new(name, ty) }
    }

    pub fn with_fields(name: impl Into<EcoString>, fields: NestedType) -> Self {
        let ty = fields.ty();
        Self { fields: Some(fields), ..Self::new(name, ty) }
    }

    /// Whether a configuration may set it.
    pub fn is_argument(&self) -> bool {
        self.required || self.optional
    }
}

impl NestedBlock {
    /// A block type with no limits.
    pub fn new(name: impl Into<EcoString>, nesting: Nesting, block: Rc<Block>) -> Self {
        Self {
            name: name.into(),
            nesting,
            block,
            min_items: 0,
            max_items: 0,
            computed: false,
            facts: Facts::default(),
        }
    }

    /// The type of all the blocks together.
    pub fn ty(&self) -> Type {
        let element = self.block.implied_type();
        match self.nesting {
            // Elements may then differ in type, so Terraform holds them in a tuple or an object.
            Nesting::List | Nesting::Map if element.has_dynamic() => Type::Dynamic,
            nesting => nesting.wrap(element.clone()),
        }
    }

    /// The value when no such block is written.
    pub fn empty_value(&self) -> Value {
        let element = self.block.implied_type().clone();
        match self.nesting {
            Nesting::Single => Value::null(element),
            Nesting::Group => self.block.empty_value(),
            Nesting::List if element.has_dynamic() => Value::tuple([]),
            Nesting::Map if element.has_dynamic() => Value::object::<&str>([]),
            Nesting::List => Value::list(element, []),
            Nesting::Set => Value::set(element, []),
            Nesting::Map => Value::empty(Type::map(element)),
        }
    }
}

impl NestedType {
    pub fn ty(&self) -> Type {
        self.nesting.wrap(self.block.implied_type().clone())
    }
}

impl Nesting {
    /// The type that holds `element` nested in this way.
    pub fn wrap(self, element: Type) -> Type {
        match self {
            Self::Single | Self::Group => element,
            Self::List => Type::list(element),
            Self::Set => Type::set(element),
            Self::Map => Type::map(element),
        }
    }
}

impl<'a> Member<'a> {
    pub fn name(self) -> &'a EcoString {
        match self {
            Self::Attribute(attribute) => &attribute.name,
            Self::Block(block) => &block.name,
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Attribute(attribute) => attribute.ty.clone(),
            Self::Block(block) => block.ty(),
        }
    }

    pub fn facts(self) -> &'a Facts {
        match self {
            Self::Attribute(attribute) => &attribute.facts,
            Self::Block(block) => &block.facts,
        }
    }

    /// The members of its elements as the provider sees them, if its elements are objects with a schema.
    pub fn inner(self) -> Option<(Nesting, &'a Rc<Block>)> {
        match self {
            Self::Attribute(attribute) => attribute
                .nested
                .as_ref()
                .or(attribute.fields.as_ref())
                .map(|inner| (inner.nesting, &inner.block)),
            Self::Block(block) => Some((block.nesting, &block.block)),
        }
    }

    /// The value when the configuration leaves it out.
    pub fn empty_value(self) -> Value {
        match self {
            Self::Attribute(attribute) => Value::null(attribute.ty.clone()),
            Self::Block(block) => block.empty_value(),
        }
    }
}
