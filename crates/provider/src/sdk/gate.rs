//! Members that the provider ignores while a sibling switches them off.

use super::field::{Field, Shape, fields};
use super::node::Node;
use crate::schema::{Block, Relation, RelationKind};

/// Whether changes to a field of `block` count. `new` gives the configured field at a position.
pub(super) fn is_open<'n>(block: &Block, field: Field, new: impl Fn(usize) -> &'n Node) -> bool {
    let Some(gate) = &field.facts().gate else { return true };
    // A member that may not stand beside its switch is absent when the gate is shut, and is planned as such.
    let excludes = |relation: &Relation| {
        matches!(relation.kind, RelationKind::ConflictsWith | RelationKind::ExactlyOneOf)
            && relation.peers.contains(&gate.switch)
    };
    field.facts().relations.iter().any(excludes)
        || fields(block).enumerate().all(|(index, switch)| match switch.shape {
            Shape::Primitive(ty) if switch.name() == gate.switch => {
                // The provider's code reads an unknown as the zero value.
                let node = if new(index).unknown().is_some() { &Node::Absent } else { new(index) };
                gate.is_open_at(node.text(ty))
            }
            _ => true,
        })
}
