//! Changing one member of a schema whose blocks are shared with other types.

use std::rc::Rc;

use planscope_value::Type;

use crate::schema::{Attribute, Block, Facts, Member, NestedBlock, Nesting};

pub(super) enum MemberMut<'a> {
    Attribute(&'a mut Attribute),
    Block(&'a mut NestedBlock),
}

/// Calls `change` with the member at a dotted path, if there is one.
pub(super) fn edit_member(block: &mut Rc<Block>, path: &str, change: &mut dyn FnMut(MemberMut)) {
    let (name, rest) = path.split_once('.').map_or((path, None), |(name, rest)| (name, Some(rest)));
    if block.member(name).is_none() {
        return;
    }
    let block = Block::edit(block);
    if let Some(nested) = block.blocks.iter_mut().find(|nested| nested.name == name) {
        match rest {
            None => change(MemberMut::Block(nested)),
            Some(rest) => edit_member(&mut nested.block, rest, change),
        }
    } else if let Some(attribute) = block.attributes.iter_mut().find(|attribute| attribute.name == name) {
        match (rest, attribute.nested.as_mut().or(attribute.fields.as_mut())) {
            (None, _) => change(MemberMut::Attribute(attribute)),
            (Some(rest), Some(inner)) => {
                edit_member(&mut inner.block, rest, change);
                attribute.ty = inner.ty();
            }
            (Some(_), None) => {}
        }
    }
}

impl MemberMut<'_> {
    pub fn view(&self) -> Member<'_> {
        match self {
            Self::Attribute(attribute) => Member::Attribute(attribute),
            Self::Block(block) => Member::Block(block),
        }
    }

    pub fn ty(&self) -> Type {
        self.view().ty()
    }

    pub fn facts(&mut self) -> &mut Facts {
        match self {
            Self::Attribute(attribute) => &mut attribute.facts,
            Self::Block(block) => &mut block.facts,
        }
    }

    pub fn set_computed(&mut self, computed: bool) {
        match self {
            Self::Attribute(attribute) if attribute.computed != computed => {
                attribute.computed = computed;
                self.make_optional();
            }
            Self::Attribute(_) => {}
            Self::Block(block) => block.computed = computed,
        }
    }

    pub fn make_optional(&mut self) {
        if let Self::Attribute(attribute) = self {
            (attribute.required, attribute.optional) = (false, true);
        }
    }

    /// Makes a list or a set into one of the given kind.
    pub fn set_nesting(&mut self, nesting: Nesting) {
        match self {
            Self::Block(block) if matches!(block.nesting, Nesting::List | Nesting::Set) => {
                block.nesting = nesting;
            }
            Self::Block(_) => {}
            Self::Attribute(attribute) => {
                let (Type::List(element) | Type::Set(element)) = &attribute.ty else { return };
                attribute.ty = nesting.wrap(Type::clone(element));
                attribute
                    .nested
                    .iter_mut()
                    .chain(&mut attribute.fields)
                    .for_each(|inner| inner.nesting = nesting);
                let default = attribute.facts.default.take();
                attribute.facts.default =
                    default.and_then(|value| planscope_value::convert(&value, &attribute.ty).ok());
            }
        }
    }
}
