//! Resources written with the plugin SDK: the differ that every Terraform version shares, and the shim
//! that has stood around it since 0.12.

mod diff;
mod field;
mod flat;
mod gate;
mod hash;
mod node;
mod nulls;
mod rebuild;
mod text;

use planscope_value::Value;

use crate::Planned;
use crate::objects::without_write_only;
use crate::overlay::Context;
use crate::request::Request;
use crate::schema::Block;
use diff::{Change, Diff, Differ};
use field::{Field, Shape, fields};
pub(crate) use flat::flat_diff;
pub use flat::{FlatChange, FlatDiff, Flatmap, flatten};
pub use hash::{HashPart, HashedElement, HashedSet, Side, hash_set};
pub use node::UNKNOWN_MARKER;
use node::{Node, Source};
use nulls::Stage;
pub(crate) use nulls::{fingerprint, zero, zeroed};

pub(crate) fn plan(request: &Request) -> Planned {
    let Request { schema, prior, proposed, .. } = *request;
    let (block, creating) = (&*schema.block, prior.is_null());
    let old = Node::Object(Node::read_fields(block, prior, Source::State));
    // The SDK never sees the configuration itself: it takes the proposed state for it.
    let source = Source::Config { creating };
    let new = Node::read_fields(block, proposed, source);
    let names = |name: &str| request.name(proposed, name);
    let (mut diff, mut differ) = (Diff::default(), Differ::new(Context::new(&names), !creating));
    let is_heeded = |field: Field| field.name() != "id" && gate::is_open(block, field, |index| &new[index]);
    for (index, field) in fields(block).enumerate().filter(|(_, field)| is_heeded(*field)) {
        differ.compare(&mut diff, field, old.field(index), &new[index]);
    }
    // To the provider's own code, a primitive that goes from a zero value to an unknown has not changed.
    let looks_unchanged = |name: &str| {
        let (old, new) = (prior.attribute(name), proposed.attribute(name));
        !new.is_known() && new.ty().is_primitive() && fingerprint(&old).is_empty()
    };
    let is_changed = |name: &str| diff.touches(name) && !looks_unchanged(name);
    let changed: Vec<_> = block.members().filter(|member| is_changed(member.name())).collect();
    let customisation = request.customise(proposed, &changed);
    for (index, field) in fields(block).enumerate() {
        if let Some(value) = customisation.values.get(field.name()) {
            differ.customise(&mut diff, field, old.field(index), &Node::read(field, value, source));
        }
    }
    if creating {
        diff.insert("id".into(), Change { unknown: Some(Value::NULL), ..Change::default() });
    }
    let problems = customisation.problems;
    let planned =
        |value, requires_replace| Planned { value, requires_replace, legacy_type_system: true, problems };
    if diff.is_empty() {
        return planned(prior.clone(), vec![]);
    }
    let value = through_shim(block, &diff.apply(block, &old), proposed, Stage::Plan);
    if creating {
        planned(nulls::with_computed_unknown(block, &value), vec![])
    } else if nulls::are_equivalent(prior, &value) {
        planned(prior.clone(), vec![])
    } else {
        planned(value, diff.replacement_paths(block))
    }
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
