//! Resources written with the plugin SDK: the differ that every Terraform version shares, and the shim
//! that has stood around it since 0.12.

mod diff;
mod field;
mod hash;
mod node;
mod nulls;
mod rebuild;
mod text;

use planscope_value::{Path, Value};

use crate::Planned;
use crate::objects::without_write_only;
use crate::schema::Block;
use diff::{Change, Diff, Differ};
use field::{Shape, fields};
pub use hash::{HashPart, HashedElement, HashedSet, Side, hash_set};
pub use node::UNKNOWN_MARKER;
use node::{Node, Source};
use nulls::Stage;
pub(crate) use nulls::zero;

pub(crate) fn plan(block: &Block, prior: &Value, proposed: &Value, config: &Value) -> Planned {
    let creating = prior.is_null();
    let old = Node::Object(Node::read_fields(block, prior, Source::State));
    // The SDK never sees the configuration itself: it takes the proposed state for it.
    let new = Node::read_fields(block, proposed, Source::Config { creating });
    let (mut diff, mut differ) = (Diff::default(), Differ::new(!creating));
    for (index, field) in fields(block).enumerate().filter(|(_, field)| field.name() != "id") {
        differ.compare(&mut diff, field, old.field(index), &new[index]);
    }
    if creating {
        diff.insert("id".into(), Change { unknown: Some(Value::NULL), ..Change::default() });
    } else {
        let changed = block.members().filter(|member| diff.touches(member.name()));
        let unknown: Vec<_> = changed.flat_map(|member| &member.facts().unknown_on_change).collect();
        for (index, field) in fields(block).enumerate() {
            if unknown.contains(&field.member.name()) && config.attribute(field.name()).is_null() {
                differ.customise(&mut diff, field, old.field(index), &Node::Unknown(Value::dynamic()));
            }
        }
    }
    let unchanged = || planned(prior.clone(), vec![]);
    if diff.is_empty() {
        return unchanged();
    }
    let value = through_shim(block, &diff.apply(block, &old), proposed, Stage::Plan);
    if creating {
        planned(nulls::with_computed_unknown(block, &value), vec![])
    } else if nulls::are_equivalent(prior, &value) {
        unchanged()
    } else {
        planned(value, diff.replacement_paths(block))
    }
}

fn planned(value: Value, requires_replace: Vec<Path>) -> Planned {
    Planned { value, requires_replace, legacy_type_system: true, problems: vec![] }
}

/// The state after a refresh that found `remote`.
pub(crate) fn refreshed(block: &Block, remote: &Value, prior: &Value) -> Value {
    through_shim(block, &through_flatmap(block, remote), prior, Stage::Plan)
}

/// The state after an apply that left `remote`.
pub(crate) fn applied(block: &Block, remote: &Value, planned: &Value) -> Value {
    through_shim(block, &through_flatmap(block, remote), planned, Stage::Apply)
}

fn through_flatmap(block: &Block, remote: &Value) -> Value {
    let nodes = Node::read_fields(block, remote, Source::Api);
    Value::object(
        fields(block).zip(nodes).map(|(field, node)| (field.member.name().clone(), node.to_value(field))),
    )
}

fn through_shim(block: &Block, result: &Value, given: &Value, stage: Stage) -> Value {
    let mut result = nulls::restored(result, given, stage);
    for field in fields(block).filter(|field| matches!(field.shape, Shape::Opaque)) {
        let value = given.attribute(field.name());
        let is_dropped = !value.is_wholly_known() && (field.name() == "timeouts" || stage == Stage::Apply);
        result = result.with_entry(field.name(), if is_dropped { field.null() } else { value });
    }
    without_write_only(block, &result)
}
