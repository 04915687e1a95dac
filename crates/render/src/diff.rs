//! The difference between two values, as Terraform's plan shows it, apart from how it is printed.

mod align;
mod blocks;
mod datum;
mod earlier;
mod pair;
mod strings;
mod values;

use planscope_core::{Action, InstanceAddress, OutputChange, Plan, ResourceChange};
use planscope_provider::schema::Block;
use planscope_scenario::report::ChangeAction;
use planscope_value::{EcoString, Path, Value};
use rustc_hash::FxHashMap;

use datum::Datum;
use pair::Pair;
use values::Guide;

/// One node of the tree. Nothing below a sensitive value is kept.
#[derive(Clone, Debug)]
pub struct Diff {
    /// `NoOp`, `Create`, `Update` or `Delete`.
    pub action: ChangeAction,
    /// Whether one of the plan's replace paths ends here.
    pub forces_replacement: bool,
    /// `None` for a value that is absent, null or sensitive, and for a container inside a JSON string.
    /// A container may still hold values that are marked sensitive.
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub shape: Shape,
}

/// In containers, `nested` means that the schema describes the elements as nested attributes, which
/// Terraform prints a little differently from plain values.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A primitive or null, each side as Terraform writes it. An absent side is `null`.
    Scalar {
        before: EcoString,
        after: EcoString,
    },
    /// A string with line breaks. No line has the action `Update`.
    Lines(Vec<(ChangeAction, EcoString)>),
    /// A string that holds a JSON object or array. If only its spacing changes, the inner diff is a no-op.
    Json(Box<Diff>),
    /// The removal of one kind of value and the creation of another.
    Retyped {
        before: Box<Diff>,
        after: Box<Diff>,
    },
    /// Known after apply, with the removal of what was there.
    Unknown {
        before: Option<Box<Diff>>,
    },
    /// `hidden` is what happens to the value itself, whatever happens to its mark.
    Sensitive {
        was: bool,
        is: bool,
        hidden: ChangeAction,
    },
    WriteOnly,
    List {
        elements: Vec<Diff>,
        nested: bool,
    },
    Set {
        elements: Vec<Diff>,
        nested: bool,
    },
    Map {
        entries: Vec<(EcoString, Diff)>,
        nested: bool,
    },
    Object {
        attributes: Vec<(EcoString, Diff)>,
        nested: bool,
    },
    /// Attributes that are null on both sides are left out.
    Block {
        attributes: Vec<(EcoString, Diff)>,
        blocks: Vec<BlockGroup>,
    },
}

/// The nested blocks of one type.
#[derive(Clone, Debug)]
pub struct BlockGroup {
    pub name: EcoString,
    pub is_set: bool,
    /// Null on both sides, and not merely empty.
    pub is_null: bool,
    /// Whether a replace path ends at the block type, and so applies to each block.
    pub forces_replacement: bool,
    /// Each block, with its label in a map of blocks. If the blocks are unknown as a whole, a
    /// [`Shape::Unknown`] comes first and the removal of the old ones follows.
    pub blocks: Vec<(Option<EcoString>, Diff)>,
}

impl Diff {
    /// The change to a resource instance. An object that is only forgotten does not change.
    pub fn of_change(change: &ResourceChange) -> Self {
        let after = if change.action == Action::Forget { &change.before } else { &change.after };
        let (before, after) = (Datum::of(&change.before), Datum::of(after));
        Pair::new(&before, &after).replacing(&change.replace_paths).diff(Guide::Block(&change.schema.block))
    }

    /// The change from one object to another, either of which may be null.
    pub fn between(before: &Value, after: &Value, schema: Option<&Block>) -> Self {
        let (before, after) = (Datum::of(before), Datum::of(after));
        Pair::new(&before, &after).diff(schema.map_or(Guide::Plain, Guide::Block))
    }

    /// What the refresh found in attributes that the planned changes depend on. The rest counts as unchanged.
    pub fn of_relevant_drift(plan: &Plan) -> Vec<(&ResourceChange, Self)> {
        let mut relevant: FxHashMap<&InstanceAddress, Vec<Path>> = FxHashMap::default();
        for (address, path) in &plan.relevant_attributes {
            relevant.entry(address).or_default().push(path.clone());
        }
        let diffs = plan.drift.iter().filter_map(|change| {
            let paths = relevant.get(&change.address)?;
            let (before, after) = (Datum::of(&change.before), Datum::of(&change.after));
            Some((change, Pair::new(&before, &after).only(paths).diff(Guide::Block(&change.schema.block))))
        });
        diffs.filter(|(_, diff)| !diff.is_unchanged()).collect()
    }

    /// The change to an output. Terraform shows it without its type, so a set reads as a list.
    pub fn of_output(output: &OutputChange) -> Self {
        let (before, after) = (Datum::of(&output.before), Datum::of(&output.after));
        Pair::new(&before, &after).with_sensitivity(output.sensitive).diff(Guide::Output)
    }

    pub fn is_unchanged(&self) -> bool {
        self.action == ChangeAction::NoOp
    }
}
