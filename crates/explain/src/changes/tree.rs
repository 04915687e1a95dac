//! The diff that Terraform's text is printed from, as a tree linked to the source.

use planscope_provider::schema::{Block, Member, Nesting};
use planscope_render::{BlockGroup, Diff, Shape};
use planscope_scenario::report::{ChangeAction, ChangeNode, NodeKind, Shown, ShownKind};
use planscope_value::{EcoString, Marks, Step, Value};

use crate::leaves::{extended, is_blank, is_plain};
use crate::shown::shown_by;
use crate::{Viewer, Written};

/// Where in a resource a node is.
#[derive(Clone, Default)]
pub struct Position<'a> {
    /// None outside a run.
    pub viewer: Option<Viewer<'a>>,
    pub written: Option<Written>,
    /// The schema of the objects here.
    pub block: Option<&'a Block>,
    pub is_schemaless: bool,
    pub blanks_are_noise: bool,
    pub schema_path: String,
    /// Up to the outermost set; none where no set can be traced.
    pub path: Option<String>,
}

impl Position<'_> {
    pub fn node(&self, diff: &Diff) -> ChangeNode {
        let of_elements = |kind, elements: &[Diff], is_set| {
            let (children, reading) = self.elements(&elements.iter().collect::<Vec<_>>(), is_set);
            (kind, children, reading)
        };
        let (kind, children, reading) = match &diff.shape {
            Shape::Json(inner) => {
                (NodeKind::Json, vec![Self { viewer: self.viewer, ..Self::default() }.node(inner)], None)
            }
            // Without a schema, null counts as a kind of value of its own.
            Shape::Retyped { after, .. } if diff.before.is_none() && self.is_schemaless => {
                return self.node(after);
            }
            Shape::Retyped { before, .. } if diff.after.is_none() && self.is_schemaless => {
                return self.node(before);
            }
            Shape::Retyped { .. } if self.is_schemaless => (NodeKind::Leaf, vec![], None),
            Shape::Retyped { before, after } => {
                let untraced = Self { path: None, ..self.clone() };
                (NodeKind::List, vec![untraced.node(before), self.node(after)], None)
            }
            Shape::List { elements, .. } => of_elements(NodeKind::List, elements, self.is_unordered(diff)),
            Shape::Set { elements, .. } => of_elements(NodeKind::Set, elements, true),
            Shape::Map { entries, .. } => (NodeKind::Map, self.entries(diff, entries, Step::Key), None),
            Shape::Object { attributes, .. } => {
                (NodeKind::Object, self.entries(diff, attributes, Step::Attribute), None)
            }
            Shape::Block { attributes, blocks } => {
                let mut children = self.entries(diff, attributes, Step::Attribute);
                children.extend(blocks.iter().flat_map(|group| self.blocks(group)));
                (NodeKind::Block, children, None)
            }
            _ => (NodeKind::Leaf, vec![], None),
        };
        let is_leaf = children.is_empty() && kind != NodeKind::Block;
        let (before, after) = if is_leaf { self.sides(diff) } else { (None, None) };
        with_noise(ChangeNode {
            kind: if is_leaf { NodeKind::Leaf } else { kind },
            action: diff.action,
            before: before.filter(|_| matches!(diff.action, ChangeAction::Update | ChangeAction::Delete)),
            after: after.filter(|_| diff.action != ChangeAction::Delete),
            forces_replacement: diff.forces_replacement,
            range: self.range(),
            set: self.path.clone().filter(|_| kind == NodeKind::Set && !is_leaf),
            children,
            reading,
            ..ChangeNode::default()
        })
    }

    fn range(&self) -> Option<planscope_scenario::Range> {
        Some(self.viewer?.range(self.written.as_ref()?.span))
    }

    fn sides(&self, diff: &Diff) -> (Option<Shown>, Option<Shown>) {
        let shown = |value: Option<&Value>, otherwise: Value| {
            Some(shown_by(self.viewer, value.unwrap_or(&otherwise)))
        };
        let (before, after) = (diff.before.as_ref(), diff.after.as_ref());
        let hidden = || shown(None, Value::NULL.marked(Marks::SENSITIVE));
        let empty = |empty: Value| (shown(None, empty.clone()), shown(None, empty));
        match &diff.shape {
            Shape::Sensitive { .. } => (hidden(), hidden()),
            Shape::WriteOnly => {
                let text = Shown {
                    text: "(write-only attribute)".to_owned(),
                    kind: ShownKind::Sensitive,
                    ..Shown::default()
                };
                (Some(text.clone()), Some(text))
            }
            Shape::Unknown { before: removed } => {
                let is_hidden =
                    removed.as_ref().is_some_and(|removed| matches!(removed.shape, Shape::Sensitive { .. }));
                (
                    if is_hidden { hidden() } else { before.map(|value| shown_by(self.viewer, value)) },
                    shown(after, Value::dynamic()),
                )
            }
            Shape::List { .. } | Shape::Set { .. } => empty(Value::tuple([])),
            Shape::Map { .. } | Shape::Object { .. } => empty(Value::object::<EcoString>([])),
            _ => (shown(before, Value::NULL), shown(after, Value::NULL)),
        }
    }

    fn entries(
        &self,
        holder: &Diff,
        entries: &[(EcoString, Diff)],
        step: fn(EcoString) -> Step,
    ) -> Vec<ChangeNode> {
        let entry = |(name, diff): &(EcoString, Diff)| {
            let sides = [&holder.before, &holder.after].map(|side| side.as_ref()?.get(name));
            // Without a schema, the diff also lists the attributes that are not set.
            if self.is_schemaless && sides.iter().flatten().all(|value| value.is_null()) {
                return None;
            }
            let (inner, schema_path) = self.member(&step(name.clone()));
            let mut node = ChangeNode { name: name.to_string(), schema_path, ..inner.node(diff) };
            node.is_noise |= self.blanks_are_noise
                && !(diff.is_unchanged() || diff.forces_replacement)
                && sides.iter().all(|side| side.is_some_and(|value| is_blank(value) && is_plain(value)));
            Some(node)
        };
        entries.iter().filter_map(entry).collect()
    }

    /// The blocks of a set stand under one node; others stand one by one, as they are written.
    fn blocks(&self, group: &BlockGroup) -> Vec<ChangeNode> {
        let (inner, schema_path) = self.member(&Step::Attribute(group.name.clone()));
        let diffs: Vec<_> = group.blocks.iter().map(|(_, diff)| diff).collect();
        let nesting = self.block.and_then(|block| Some(block.block(&group.name)?.nesting));
        let (nodes, reading) = match nesting {
            Some(Nesting::Single | Nesting::Group) => {
                (diffs.iter().map(|diff| inner.node(diff)).collect(), None)
            }
            _ => inner.elements(&diffs, group.is_set),
        };
        if let (true, Some(first)) = (group.is_set, diffs.first()) {
            let is_uniform = diffs.iter().all(|diff| diff.action == first.action);
            return vec![with_noise(ChangeNode {
                name: group.name.to_string(),
                kind: NodeKind::Set,
                action: if is_uniform { first.action } else { ChangeAction::Update },
                forces_replacement: group.forces_replacement,
                range: inner.range(),
                set: inner.path,
                schema_path,
                children: nodes,
                reading,
                ..ChangeNode::default()
            })];
        }
        let named = |(node, (label, _)): (ChangeNode, &(Option<EcoString>, Diff))| ChangeNode {
            name: label
                .as_ref()
                .map_or_else(|| group.name.to_string(), |label| format!("{} {label:?}", group.name)),
            schema_path: schema_path.clone(),
            forces_replacement: node.forces_replacement || group.forces_replacement,
            ..node
        };
        nodes.into_iter().zip(&group.blocks).map(named).collect()
    }

    /// One name further in, with its path in the schema if the schema knows it.
    fn member(&self, step: &Step) -> (Self, Option<String>) {
        let name = step.name().unwrap_or_default();
        let mut inner = Self {
            written: self.written.as_ref().and_then(|written| written.member(name)),
            schema_path: self.schema_path.clone(),
            path: self.path.as_ref().map(|path| extended(path, step, 0)),
            ..*self
        };
        if let Step::Key(_) = step {
            return (inner, None);
        }
        let member = self.block.and_then(|block| block.member(name));
        inner.block = member.and_then(Member::inner).map(|(_, block)| &**block);
        inner.schema_path = extended(&self.schema_path, step, 0);
        let schema_path = member.map(|_| inner.schema_path.clone());
        (inner, schema_path)
    }
}

/// A container that stays is noise if all that changes in it is.
fn with_noise(node: ChangeNode) -> ChangeNode {
    let mut changes =
        node.readable_children().iter().filter(|child| child.action != ChangeAction::NoOp).peekable();
    let is_noise = changes.peek().is_some() && changes.all(|child| child.is_noise);
    ChangeNode { is_noise: is_noise && !node.forces_replacement, ..node }
}
