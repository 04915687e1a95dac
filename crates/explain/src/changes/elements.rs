//! The nodes of the elements of a list or set.

use planscope_render::Diff;
use planscope_scenario::report::{ChangeAction, ChangeNode, Reading};
use planscope_value::{Data, Value};

use super::reading::{Element, Outcome, pair, summary};
use super::tree::Position;
use crate::Written;
use crate::assignment::assign;
use crate::labels::labels;

impl Position<'_> {
    /// Terraform's view of the elements, and the readable one where that differs.
    pub fn elements(&self, diffs: &[&Diff], is_set: bool) -> (Vec<ChangeNode>, Option<Box<Reading>>) {
        let is_kept = |diff: &Diff| diff.action != ChangeAction::Delete;
        let value = |diff: &&Diff| diff.after.clone().or(diff.before.clone()).unwrap_or(Value::NULL);
        let kept: Vec<_> = diffs.iter().filter(|diff| is_kept(diff)).map(value).collect();
        let sources = self.written.as_ref().map(|written| written.elements(&kept, !is_set));
        let mut sources = sources.unwrap_or_default().into_iter();
        let sources: Vec<_> =
            diffs.iter().map(|diff| is_kept(diff).then(|| sources.next().flatten()).flatten()).collect();

        let mut position = 0;
        let element = |(diff, written): (&&Diff, &Option<Written>)| {
            let path = self.path.as_ref().filter(|_| !is_set && is_kept(diff));
            let path = path.map(|path| format!("{path}[{position}]"));
            position += usize::from(is_kept(diff));
            Position { written: written.clone(), path, ..self.clone() }.node(diff)
        };
        let mut nodes: Vec<_> = diffs.iter().zip(&sources).map(element).collect();
        // Pasted text leaves out the elements that stay, so one alone still needs a name.
        if nodes.len() > 1 || (is_set && self.is_schemaless) {
            label(&mut nodes, diffs);
        }
        let reading = if is_set { self.reading(diffs, &nodes, &sources) } else { None };
        (nodes, reading.map(Box::new))
    }

    fn reading(&self, diffs: &[&Diff], nodes: &[ChangeNode], sources: &[Option<Written>]) -> Option<Reading> {
        let side = |value: fn(&Diff) -> &Option<Value>| -> (Vec<usize>, Vec<Value>) {
            let changed = diffs.iter().enumerate().filter(|(_, diff)| !diff.is_unchanged());
            changed.filter_map(|(index, diff)| Some((index, value(diff).clone().filter(is_object)?))).unzip()
        };
        let ((old_at, olds), (new_at, news)) = (side(|diff| &diff.before), side(|diff| &diff.after));
        let has_objects = |diff: &&Diff| diff.before.iter().chain(&diff.after).all(is_object);
        let is_seen = |diff: &&Diff| diff.before.is_some() || diff.after.is_some();
        if olds.is_empty() || news.is_empty() || !diffs.iter().all(|diff| has_objects(diff) && is_seen(diff))
        {
            return None;
        }
        let elements = pair(&olds, &news, self.blanks_are_noise);
        let is_paired = |element: &Element| matches!(element, Element::Paired { .. });
        if !elements.iter().any(is_paired) && diffs.iter().all(|diff| diff.action != ChangeAction::Update) {
            return None;
        }
        let node = |element: &Element| {
            let (before, after, at) = match *element {
                Element::Removed(old) => (&olds[old], &Value::NULL, old_at[old]),
                Element::Added(new) => (&Value::NULL, &news[new], new_at[new]),
                Element::Paired { old, new, .. } => (&olds[old], &news[new], new_at[new]),
            };
            let inner = Position { written: sources[at].clone(), path: None, ..self.clone() };
            let node = inner.node(&Diff::between(before, after, self.block));
            let is_noise = matches!(element, Element::Paired { outcome: Outcome::Noise, .. });
            ChangeNode {
                action: if is_paired(element) { ChangeAction::Update } else { node.action },
                label: nodes[at].label.clone(),
                forces_replacement: nodes[at].forces_replacement,
                is_noise: is_noise && !nodes[at].forces_replacement,
                ..node
            }
        };
        let unchanged = nodes.iter().filter(|node| node.action == ChangeAction::NoOp).cloned();
        Some(Reading {
            summary: summary(&elements, self.blanks_are_noise),
            elements: elements.iter().map(node).chain(unchanged).collect(),
        })
    }

    /// Whether what Terraform's plan shows as a list is, or without a schema may well be, a set.
    pub fn is_unordered(&self, list: &Diff) -> bool {
        let is_set = |value: &Value| matches!(value.data(), Data::Set(_));
        match (&list.before, &list.after) {
            (Some(old), Some(new)) if self.is_schemaless && !is_set(old) && !is_set(new) => {
                let (olds, news) = (old.items(), new.items());
                let keeps_order = || {
                    let same = |(old, new): (Option<usize>, &Value)| old.filter(|old| olds[*old] == *new);
                    assign(olds, news).into_iter().zip(news).filter_map(same).is_sorted()
                };
                olds.len().max(news.len()) > 1 && olds != news && olds.iter().all(is_object) && keeps_order()
            }
            (old, new) => old.iter().chain(new).any(is_set),
        }
    }
}

fn is_object(value: &Value) -> bool {
    value.as_entries().is_some()
}

/// Each side is labelled by itself, so that an element's two versions do not crowd out its name.
fn label(nodes: &mut [ChangeNode], diffs: &[&Diff]) {
    for side in [(|diff| &diff.before) as fn(&Diff) -> &Option<Value>, |diff| &diff.after] {
        let objects = diffs.iter().enumerate();
        let (indexes, objects): (Vec<usize>, Vec<Value>) =
            objects.filter_map(|(index, diff)| Some((index, side(diff).clone().filter(is_object)?))).unzip();
        for (index, label) in indexes.into_iter().zip(labels(&objects)) {
            nodes[index].label = Some(label);
        }
    }
}
