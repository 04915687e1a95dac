//! Walking a value beside its schema.

use ecow::{EcoString, eco_format};
use planscope_value::{Step, Value};

use crate::schema::{Block, Member, Nesting};

/// An object with each member's value replaced. A null or unknown object stays as it is.
pub(crate) fn map_members(
    block: &Block,
    object: &Value,
    change: &mut dyn FnMut(Member, &Value) -> Value,
) -> Value {
    object.map_children(&mut |step, value| match step.name().and_then(|name| block.member(name)) {
        Some(member) => change(member, value),
        None => value.clone(),
    })
}

/// The value of a nested block or attribute with each of its objects replaced. A single object has no step.
pub(crate) fn map_objects(
    nesting: Nesting,
    value: &Value,
    change: &mut dyn FnMut(Option<Step>, &Value) -> Value,
) -> Value {
    match nesting {
        Nesting::Single | Nesting::Group => change(None, value),
        _ => value.map_children(&mut |step, object| change(Some(step), object)),
    }
}

/// The object as a provider stores it: no write-only values, and no null in the place of a list or set of blocks.
pub(crate) fn as_stored(block: &Block, object: &Value) -> Value {
    map_members(block, object, &mut |member, value| match (member, member.inner()) {
        (Member::Block(nested), _) if value.is_null() => nested.empty_value(),
        (Member::Attribute(attribute), _) if attribute.write_only => member.empty_value(),
        (_, Some((nesting, inner))) => map_objects(nesting, value, &mut |_, object| as_stored(inner, object)),
        _ => value.clone(),
    })
}

pub(crate) fn without_write_only(block: &Block, object: &Value) -> Value {
    map_members(block, object, &mut |member, value| match (member, member.inner()) {
        (Member::Attribute(attribute), _) if attribute.write_only => member.empty_value(),
        // No set may hold a write-only attribute.
        (_, Some((nesting, inner))) if nesting != Nesting::Set => {
            map_objects(nesting, value, &mut |_, object| without_write_only(inner, object))
        }
        _ => value.clone(),
    })
}

impl Block {
    /// The members at every depth by their dotted paths, the outer ones first, as far as `limit` allows.
    pub fn paths(&self, limit: usize) -> Vec<(EcoString, Member<'_>)> {
        let mut found: Vec<_> = self.members().map(|member| (member.name().clone(), member)).collect();
        let mut next = 0;
        while let Some((path, member)) = found.get(next).cloned().filter(|_| found.len() < limit) {
            let inner = member.inner().into_iter().flat_map(|(_, block)| block.members());
            found.extend(inner.map(|inner| (eco_format!("{path}.{}", inner.name()), inner)));
            next += 1;
        }
        found
    }
}
