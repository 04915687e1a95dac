//! The diff of a resource's body, or of a nested block.

use planscope_provider::schema::{Block, NestedBlock, Nesting};
use planscope_scenario::report::ChangeAction;
use planscope_value::Type;

use super::pair::Pair;
use super::values::Guide;
use super::{BlockGroup, Diff, Shape};

impl Pair<'_> {
    pub fn block(&self, schema: &Block) -> Diff {
        let mut pair = self.clone();
        pair.shows_empty_strings |= is_beyond_the_sdk(schema);
        let stored = schema.attributes.iter().filter(|attribute| !attribute.write_only);
        let mut attributes: Vec<_> =
            stored.filter_map(|each| pair.named(&each.name, Guide::of(each))).collect();
        let groups: Vec<_> = schema.blocks.iter().map(|nested| pair.group(nested)).collect();
        let actions = attributes.iter().map(|(_, diff)| diff.action);
        let action = pair.action_with(actions.chain(groups.iter().map(|(action, _)| *action)));

        // Nothing is stored for these, so they come and go with their block, and never count as changed.
        let passive = if action == ChangeAction::Update { ChangeAction::NoOp } else { action };
        for attribute in schema.attributes.iter().filter(|attribute| attribute.write_only) {
            let index = attributes.partition_point(|(name, _)| *name < attribute.name);
            let diff = pair.attribute(&attribute.name).node(passive, Shape::WriteOnly);
            attributes.insert(index, (attribute.name.clone(), diff));
        }

        let mut blocks: Vec<_> = groups.into_iter().map(|(_, group)| group).collect();
        for (_, diff) in blocks.iter_mut().flat_map(|group| &mut group.blocks) {
            if matches!(diff.shape, Shape::Unknown { before: None }) && action != ChangeAction::NoOp {
                diff.action = action;
            }
        }
        pair.node(action, Shape::Block { attributes, blocks })
    }

    fn group(&self, schema: &NestedBlock) -> (ChangeAction, BlockGroup) {
        let all = self.attribute(&schema.name);
        let is_unknown = all.after.unknown.is_some();
        let (name, is_set) = (schema.name.clone(), schema.nesting == Nesting::Set);
        if all.is_null_on_both_sides() && !is_unknown {
            let group = BlockGroup { name, is_set, is_null: true, forces_replacement: false, blocks: vec![] };
            return (ChangeAction::NoOp, group);
        }
        let guide = Guide::Block(&schema.block);
        let known = if is_unknown { all.removal() } else { all.clone() };
        let unlabelled = |diffs: Vec<Diff>| diffs.into_iter().map(|diff| (None, diff)).collect();
        let mut blocks: Vec<_> = match schema.nesting {
            Nesting::Single | Nesting::Group => vec![(None, all.clone().diff(guide))],
            Nesting::List => unlabelled(known.by_position(guide)),
            Nesting::Set => unlabelled(known.by_content(guide)),
            Nesting::Map => known.by_key(guide).into_iter().map(|(key, diff)| (Some(key), diff)).collect(),
        };
        let is_single = matches!(schema.nesting, Nesting::Single | Nesting::Group);
        let action = if is_single {
            blocks[0].1.action
        } else {
            all.action_with(blocks.iter().map(|(_, diff)| diff.action))
        };
        if is_unknown && !is_single {
            blocks.insert(0, (None, all.node(all.action(), Shape::Unknown { before: None })));
        }
        if !is_single {
            for (_, diff) in &mut blocks {
                let is_hidden = match diff.action {
                    ChangeAction::Create => all.after.sensitive,
                    ChangeAction::Delete => all.before.sensitive,
                    _ => all.before.sensitive || all.after.sensitive,
                };
                if is_hidden {
                    *diff =
                        Diff { forces_replacement: diff.forces_replacement, ..all.concealed(diff.action) };
                }
            }
        }
        (
            action,
            BlockGroup { name, is_set, is_null: false, forces_replacement: all.forces_replacement(), blocks },
        )
    }
}

/// Whether the block itself has something that the old SDK cannot declare.
fn is_beyond_the_sdk(schema: &Block) -> bool {
    let is_rich = |ty: &Type| {
        let is_deep = ty.element().and_then(Type::element).is_some_and(|inner| !inner.is_primitive());
        ty.has_dynamic() || matches!(ty, Type::Object(_) | Type::Tuple(_)) || is_deep
    };
    schema.blocks.iter().any(|nested| matches!(nested.nesting, Nesting::Map | Nesting::Group))
        || schema.attributes.iter().any(|attribute| attribute.nested.is_some() || is_rich(&attribute.ty))
}
