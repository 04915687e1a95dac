//! All that the paste says about one failure: the errors, the rest of the log, the plan and the schema.

use std::rc::Rc;

use planscope_explain::{Difference, assign, differences, is_blank, leaves};
use planscope_provider::schema::{Block, Member, ResourceSchema};
use planscope_scenario::{Terraform, Version};
use planscope_value::{Step, Value};

use super::problem::Problem;
use super::{Check, Inconsistency};
use crate::go_syntax::Quoted;

pub struct Evidence<'a> {
    /// All at one place.
    pub errors: Vec<&'a Inconsistency>,
    pub terraform: Option<Terraform>,
    pub provider_version: Option<Version>,
    pub schema: Option<Rc<ResourceSchema>>,
    /// Data sources that were read during the apply, not before it.
    pub late_reads: &'a [String],
    /// Other resources whose results Terraform only warned about.
    pub tolerated: Vec<String>,
    /// The resource before and after, if the plan is in the paste.
    pub plan: Option<(Value, Value)>,
}

/// The element that an error names, as found in the pasted plan.
pub struct Planned {
    /// From its nearest counterpart in the state to the element.
    pub changes: Option<Vec<Difference>>,
    /// Places in the set's other elements that are unknown in the plan and had a value before.
    pub other_unknowns: Vec<String>,
    pub before: Vec<Value>,
    pub after: Vec<Value>,
}

impl Evidence<'_> {
    pub fn first(&self) -> &Inconsistency {
        self.errors[0]
    }

    pub fn is_after_apply(&self) -> bool {
        self.first().check == Some(Check::Result)
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.errors.iter().map(|error| &error.problem)
    }

    pub fn elements(&self) -> impl Iterator<Item = (bool, &Quoted)> {
        self.problems().filter_map(|problem| match problem {
            Problem::Unmatched { is_planned, element } => Some((*is_planned, element)),
            _ => None,
        })
    }

    /// The last name on the path.
    pub fn name(&self) -> &str {
        let mut names = self.first().path.iter().rev().filter(|step| matches!(step, Step::Attribute(_)));
        names.find_map(Step::name).unwrap_or("element")
    }

    pub fn member(&self) -> Option<Member<'_>> {
        let mut names =
            self.first().path.iter().filter(|step| matches!(step, Step::Attribute(_))).filter_map(Step::name);
        let first = self.schema.as_ref()?.block.member(names.next()?)?;
        names.try_fold(first, |member, name| member.inner()?.1.member(name))
    }

    pub fn element_schema(&self) -> Option<&Block> {
        Some(self.member()?.inner()?.1)
    }

    /// The fields of an element that the provider may fill in, and that the plan did not leave unknown.
    pub fn computed_fields(&self, element: &Value) -> Vec<String> {
        let attributes = self.element_schema().map_or(&[][..], |block| &block.attributes);
        let computed = attributes
            .iter()
            .filter(|each| each.computed && element.get(&each.name).is_some_and(Value::is_known));
        computed.map(|attribute| attribute.name.to_string()).collect()
    }

    /// What the pasted plan has at the path, before and after.
    pub fn planned_here(&self) -> Option<(Value, Value)> {
        let (before, after) = self.plan.as_ref().filter(|_| !self.first().path.is_empty())?;
        let at = |value: &Value| {
            // Plan text leaves out the blocks that do not change, so an only block stands for any index.
            self.first().path.iter().try_fold(value.clone(), |value, step| match (step, value.items()) {
                (Step::Index(_), [only]) if only.as_entries().is_some() => Some(only.clone()),
                _ => value.child(step).cloned(),
            })
        };
        Some((at(before).unwrap_or(Value::NULL), at(after)?))
    }

    pub fn planned(&self, element: &Value) -> Option<Planned> {
        let (before, after) = self.planned_here()?;
        let (before, after) = (before.items().to_vec(), after.items().to_vec());
        let position = assign(&after, std::slice::from_ref(element))[0]?;
        let counterparts = assign(&before, &after);
        let changes = |index: usize| Some(differences(&before[counterparts[index]?], &after[index]));
        let others = (0..after.len()).filter(|index| *index != position && !after[*index].is_wholly_known());
        let lost = others.filter_map(changes).flatten().filter(|leaf| {
            leaf.to.as_ref().is_some_and(|to| !to.is_wholly_known())
                && leaf.from.as_ref().is_some_and(|from| !is_blank(from))
        });
        Some(Planned {
            changes: changes(position),
            other_unknowns: lost.map(|leaf| leaf.path).collect(),
            before,
            after,
        })
    }
}

/// The paths of the leaves that pass a test.
pub fn paths(element: &Value, test: fn(&Value) -> bool) -> Vec<String> {
    leaves(element).into_iter().filter(|(_, leaf)| test(leaf)).map(|(path, _)| path).collect()
}

/// Terraform plans a `dynamic` block over an unknown as one element in which nothing is known.
pub fn is_placeholder(element: &Value) -> bool {
    let leaves = leaves(element);
    let unknown = leaves.iter().filter(|(_, leaf)| !leaf.is_wholly_known()).count();
    let filled = leaves.iter().filter(|(_, leaf)| leaf.is_wholly_known() && !is_blank(leaf)).count();
    // The provider adds its defaults.
    unknown > 0 && unknown >= 4 * filled && (unknown > 1 || leaves.len() == 1)
}

/// The name of a block with nothing in it but room for other blocks.
pub fn empty_block(value: &Value) -> Option<&str> {
    let is_empty = |block: &Value| {
        let is_unused =
            |field: &Value| field.is_known() && field.element_count() == 0 && field.ty().is_collection();
        block.as_entries().is_some() && block.element_count() > 0 && block.values().all(is_unused)
    };
    let here = value.entries().iter().find(|(_, blocks)| blocks.items().iter().any(is_empty));
    here.map(|(name, _)| name.as_str()).or_else(|| value.values().find_map(empty_block))
}
