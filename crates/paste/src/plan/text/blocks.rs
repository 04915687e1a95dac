//! From the printed elements of a list or set to the collection before and after.

use std::collections::BTreeMap;

use planscope_explain::{assign, hidden};
use planscope_scenario::report::ChangeAction::{self, Create, Delete};
use planscope_value::{Data, EcoString, Value};

use super::values::Sides;
use crate::plan::{UNPRINTED, collection};

/// Objects with more names than this among them are maps, not versions of one block.
const MOST_NAMES: usize = 200;

pub struct Element {
    pub action: ChangeAction,
    pub sides: Sides,
}

pub fn collections(mut elements: Vec<Element>, are_blocks: bool, number: &mut dyn FnMut() -> usize) -> Sides {
    let has = |action| elements.iter().any(|element| element.action == action);
    // Terraform pairs the blocks of a list by index, so only a set both loses and gains some.
    let churns = has(Create) && has(Delete);
    if churns {
        align(&mut elements);
        part_twins(&mut elements, are_blocks, number);
    } else if elements.len() > 1 && has(ChangeAction::Update) && elements.iter().all(is_object) {
        // Terraform has paired these itself. With more than objects in it, the list is not paired again as a set.
        elements.push(Element { action: ChangeAction::NoOp, sides: Sides::both(hidden(number())) });
    }
    let side = |value: fn(&Sides) -> &Option<Value>| {
        let items: Vec<_> = elements.iter().filter_map(|element| value(&element.sides).clone()).collect();
        let is_unknown = are_blocks && items.iter().any(|block| !block.is_known());
        Some(if is_unknown { Value::dynamic() } else { collection(items, churns && are_blocks) })
    };
    let empty_strings =
        elements.iter().fold(0, |sum: usize, element| sum.saturating_add(element.sides.empty_strings));
    Sides { before: side(|sides| &sides.before), after: side(|sides| &sides.after), empty_strings }
}

fn is_object(element: &Element) -> bool {
    element.sides.before.iter().chain(&element.sides.after).all(|value| value.as_entries().is_some())
}

/// The names of the attributes at each depth.
#[derive(Default)]
struct Shape(BTreeMap<EcoString, Shape>);

/// The text leaves out what is null, so each object gets a null for what only the others have.
fn align(elements: &mut [Element]) {
    let mut shape = Shape::default();
    let mut values: Vec<_> = elements
        .iter_mut()
        .flat_map(|element| element.sides.before.iter_mut().chain(&mut element.sides.after))
        .collect();
    for value in &values {
        shape.learn(value);
    }
    for value in &mut values {
        **value = shape.filled(value);
    }
}

impl Shape {
    fn learn(&mut self, value: &Value) {
        value.items().iter().for_each(|item| self.learn(item));
        if let Data::Object(entries) = value.data() {
            for (name, child) in entries.iter() {
                self.0.entry(name.clone()).or_default().learn(child);
            }
        }
    }

    fn filled(&self, value: &Value) -> Value {
        match value.data() {
            _ if self.0.is_empty() || self.0.len() > MOST_NAMES || value.is_sensitive() => value.clone(),
            Data::Object(entries) => Value::object(self.0.iter().map(|(name, shape)| {
                (name.clone(), entries.get(name).map_or(Value::NULL, |child| shape.filled(child)))
            })),
            Data::Map(_) => value.clone(),
            _ => value.map_children(&mut |_, item| self.filled(item)),
        }
    }
}

/// An element that is removed and added with the same text differs in what is not printed. Old versions
/// leave out empty strings in silence, and new ones count them; if those counts agree, it is anyone's guess.
fn part_twins(elements: &mut [Element], are_blocks: bool, number: &mut dyn FnMut() -> usize) {
    let side = |action| -> (Vec<usize>, Vec<Value>) {
        let chosen = elements.iter().enumerate().filter(|(_, element)| element.action == action);
        let values = chosen.filter_map(|(index, Element { sides, .. })| {
            Some((index, sides.before.clone().or(sides.after.clone())?))
        });
        values.filter(|(_, value)| matches!(value.data(), Data::Object(_))).unzip()
    };
    let ((old_at, olds), (new_at, news)) = (side(Delete), side(Create));
    let pairs = assign(&olds, &news).into_iter().enumerate().filter_map(|(new, old)| Some((old?, new)));
    for (old, new) in pairs.filter(|(old, new)| olds[*old] == news[*new]) {
        let counts = [old_at[old], new_at[new]].map(|index| elements[index].sides.empty_strings);
        let (before, after) = match counts {
            // The elements of an attribute are printed in full, so this one has moved.
            [0, 0] if !are_blocks => continue,
            [old, new] if old == new && old > 0 => (hidden(number()), hidden(number())),
            [old, new] if old >= new => ("".into(), Value::NULL),
            _ => (Value::NULL, "".into()),
        };
        elements[old_at[old]].sides.before = Some(olds[old].with_entry(UNPRINTED, before));
        elements[new_at[new]].sides.after = Some(news[new].with_entry(UNPRINTED, after));
    }
}
