//! A diff as an earlier release would arrange it.

use planscope_scenario::report::ChangeAction::{Create, Delete, NoOp, Update};
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::{Type, Value, in_set_order};

use super::align::by_common_elements;
use super::{BlockGroup, Diff, Shape};

impl Diff {
    pub(crate) fn in_release(mut self, terraform: Terraform) -> Self {
        if !(terraform.has(Behaviour::ListsPairByPosition)
            && terraform.has(Behaviour::UnknownBlocksInOneLine))
        {
            self.rearrange(terraform);
        }
        self
    }

    fn rearrange(&mut self, terraform: Terraform) {
        let is_structured = terraform.has(Behaviour::StructuredRenderer);
        let pairs_by_position = terraform.has(Behaviour::ListsPairByPosition);
        let inner: Vec<&mut Self> = match &mut self.shape {
            Shape::Json(inner) | Shape::Unknown { before: Some(inner) } => vec![inner],
            Shape::List { elements, .. } => {
                if !pairs_by_position {
                    split_updates(elements);
                }
                elements.iter_mut().collect()
            }
            Shape::Set { elements, .. } => {
                if !is_structured {
                    *elements = in_set_order(std::mem::take(elements), Self::either_side);
                }
                elements.iter_mut().collect()
            }
            Shape::Map { entries, .. } | Shape::Object { attributes: entries, .. } => {
                entries.iter_mut().map(|(_, diff)| diff).collect()
            }
            Shape::Block { attributes, blocks } => {
                // An empty string counts as null, and is not even among the hidden attributes.
                attributes.retain(|(_, diff)| pairs_by_position || !matches!(&diff.shape, Shape::Scalar { before, after } if before == "null" && after == "null"));
                for group in blocks.iter_mut().filter(|_| !terraform.has(Behaviour::UnknownBlocksInOneLine)) {
                    if let Some((_, Self { shape: Shape::Unknown { before: None }, after, .. })) =
                        group.blocks.first()
                    {
                        let element = after.as_ref().and_then(|all| all.ty().element().cloned());
                        let stub = element.filter(|_| !is_structured).map(|ty| (None, unknown_block(&ty)));
                        group.blocks.splice(..1, stub);
                    }
                }
                for group in blocks.iter_mut().filter(|group| group.is_set && !is_structured) {
                    group.blocks =
                        in_set_order(std::mem::take(&mut group.blocks), |(_, diff)| diff.either_side());
                }
                let nested = blocks.iter_mut().flat_map(|group| &mut group.blocks).map(|(_, diff)| diff);
                attributes.iter_mut().map(|(_, diff)| diff).chain(nested).collect()
            }
            _ => vec![],
        };
        for diff in inner {
            diff.rearrange(terraform);
        }
    }

    fn either_side(&self) -> Value {
        self.after.as_ref().or(self.before.as_ref()).map_or(Value::NULL, Value::unmarked_deep)
    }
}

/// One new block of unknowns, which stood for any number of blocks that are not yet known.
fn unknown_block(ty: &Type) -> Diff {
    let new = |shape| Diff { action: Create, forces_replacement: false, before: None, after: None, shape };
    let (mut attributes, mut blocks) = (vec![], vec![]);
    if let Type::Object(fields) = ty {
        for (name, ty) in fields.iter().map(|(name, ty)| (name.clone(), ty)) {
            if let Some(element @ Type::Object(_)) = ty.element() {
                let inner = vec![(None, unknown_block(element))];
                blocks.push(BlockGroup {
                    name,
                    is_set: false,
                    is_null: false,
                    forces_replacement: false,
                    blocks: inner,
                });
            } else {
                attributes.push((name, new(Shape::Unknown { before: None })));
            }
        }
    }
    new(Shape::Block { attributes, blocks })
}

/// Primitives that were paired by their position become removals and additions around the common ones.
fn split_updates(elements: &mut Vec<Diff>) {
    let sides = |diff: &Diff| match &diff.shape {
        Shape::Scalar { before, after } if matches!(diff.action, NoOp | Update) => {
            Some((before.clone(), after.clone()))
        }
        _ => None,
    };
    let Some((old, new)): Option<(Vec<_>, Vec<_>)> = elements.iter().map(sides).collect() else { return };
    let split = by_common_elements(&old, &new, &|_, _| false).into_iter().filter_map(|(from, to)| {
        let action = if to.is_none() { Delete } else { from.map_or(Create, |_| NoOp) };
        let (index, text) = from.map(|from| (from, &old[from])).or(to.map(|to| (to, &new[to])))?;
        Some(Diff {
            action,
            shape: Shape::Scalar { before: text.clone(), after: text.clone() },
            ..elements[index].clone()
        })
    });
    *elements = split.collect();
}
