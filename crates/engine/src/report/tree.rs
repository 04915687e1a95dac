//! The diff that Terraform's text is printed from, as a tree linked to the source.

use planscope_core::ResourceChange;
use planscope_explain::{Viewer, Written, extended};
use planscope_provider::schema::{Block, Member, Nesting};
use planscope_render::{BlockGroup, Diff, Shape};
use planscope_scenario::report::{ChangeAction, ChangeNode, NodeKind, Shown, ShownKind};
use planscope_value::{EcoString, Marks, Step, Value};

pub fn of_resource(viewer: Viewer, change: &ResourceChange) -> Vec<ChangeNode> {
    let written = change.declaration.as_deref().map(Written::resource);
    let at = Position {
        block: Some(&change.schema.block),
        path: Some(String::new()),
        written,
        ..Position::new(viewer)
    };
    let mut nodes = at.node(&Diff::of_change(change)).children;
    drop_own_origins(&mut nodes, &format!("{}.", change.address));
    nodes
}

/// A resource's own computed attributes come from nowhere else.
fn drop_own_origins(nodes: &mut [ChangeNode], prefix: &str) {
    for node in nodes {
        node.after
            .iter_mut()
            .for_each(|value| drop(value.origin.take_if(|origin| origin.label.starts_with(prefix))));
        drop_own_origins(&mut node.children, prefix);
    }
}

pub fn of_output(viewer: Viewer, diff: &Diff) -> ChangeNode {
    Position::new(viewer).node(diff)
}

/// Where in a resource a node is.
#[derive(Clone)]
struct Position<'a> {
    viewer: Viewer<'a>,
    written: Option<Written>,
    /// The schema of the objects here.
    block: Option<&'a Block>,
    /// The blocks here are one object, not a list of them.
    is_single: bool,
    schema_path: String,
    /// Up to the outermost set; none where no set can be traced.
    path: Option<String>,
}

impl<'a> Position<'a> {
    fn new(viewer: Viewer<'a>) -> Self {
        Self { viewer, written: None, block: None, is_single: false, schema_path: String::new(), path: None }
    }

    fn node(&self, diff: &Diff) -> ChangeNode {
        let untraced = || Self { path: None, ..self.clone() };
        let (kind, children) = match &diff.shape {
            Shape::Json(inner) => (NodeKind::Json, vec![Self::new(self.viewer).node(inner)]),
            Shape::Retyped { before, after } => {
                (NodeKind::List, vec![untraced().node(before), self.node(after)])
            }
            Shape::List { elements, .. } => {
                (NodeKind::List, self.elements(&elements.iter().collect::<Vec<_>>(), false))
            }
            Shape::Set { elements, .. } => {
                (NodeKind::Set, self.elements(&elements.iter().collect::<Vec<_>>(), true))
            }
            Shape::Map { entries, .. } => (NodeKind::Map, self.entries(entries, Step::Key)),
            Shape::Object { attributes, .. } => (NodeKind::Object, self.entries(attributes, Step::Attribute)),
            Shape::Block { attributes, blocks } => {
                let mut children = self.entries(attributes, Step::Attribute);
                children.extend(blocks.iter().flat_map(|group| self.blocks(group)));
                (NodeKind::Block, children)
            }
            _ => (NodeKind::Leaf, vec![]),
        };
        let is_leaf = children.is_empty() && kind != NodeKind::Block;
        let (before, after) = if is_leaf { self.sides(diff) } else { (None, None) };
        ChangeNode {
            kind: if is_leaf { NodeKind::Leaf } else { kind },
            action: diff.action,
            before: before.filter(|_| matches!(diff.action, ChangeAction::Update | ChangeAction::Delete)),
            after: after.filter(|_| diff.action != ChangeAction::Delete),
            forces_replacement: diff.forces_replacement,
            range: self.written.as_ref().map(|written| self.viewer.range(written.span)),
            set: self.path.clone().filter(|_| kind == NodeKind::Set && !is_leaf),
            children,
            ..ChangeNode::default()
        }
    }

    fn sides(&self, diff: &Diff) -> (Option<Shown>, Option<Shown>) {
        let shown =
            |value: Option<&Value>, otherwise: Value| Some(self.viewer.shown(value.unwrap_or(&otherwise)));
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
                    if is_hidden { hidden() } else { before.map(|value| self.viewer.shown(value)) },
                    shown(after, Value::dynamic()),
                )
            }
            Shape::List { .. } | Shape::Set { .. } => empty(Value::tuple([])),
            Shape::Map { .. } | Shape::Object { .. } => empty(Value::object::<EcoString>([])),
            _ => (shown(before, Value::NULL), shown(after, Value::NULL)),
        }
    }

    fn entries(&self, entries: &[(EcoString, Diff)], step: fn(EcoString) -> Step) -> Vec<ChangeNode> {
        let entry = |(name, diff): &(EcoString, Diff)| {
            let (inner, schema_path) = self.member(&step(name.clone()));
            ChangeNode { name: name.to_string(), schema_path, ..inner.node(diff) }
        };
        entries.iter().map(entry).collect()
    }

    fn blocks(&self, group: &BlockGroup) -> Vec<ChangeNode> {
        let (inner, schema_path) = self.member(&Step::Attribute(group.name.clone()));
        let nodes =
            inner.elements(&group.blocks.iter().map(|(_, diff)| diff).collect::<Vec<_>>(), group.is_set);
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
            viewer: self.viewer,
            written: self.written.as_ref().and_then(|written| written.member(name)),
            block: self.block,
            is_single: false,
            schema_path: self.schema_path.clone(),
            path: self.path.as_ref().map(|path| extended(path, step, 0)),
        };
        if let Step::Key(_) = step {
            return (inner, None);
        }
        let member = self.block.and_then(|block| block.member(name));
        inner.block = member.and_then(|member| Some(&**member.inner()?.1));
        inner.is_single = matches!(member, Some(Member::Block(block)) if matches!(block.nesting, Nesting::Single | Nesting::Group));
        inner.schema_path = extended(&self.schema_path, step, 0);
        let schema_path = member.map(|_| inner.schema_path.clone());
        (inner, schema_path)
    }

    fn elements(&self, diffs: &[&Diff], is_set: bool) -> Vec<ChangeNode> {
        let is_kept = |diff: &Diff| diff.action != ChangeAction::Delete;
        let kept: Vec<_> = diffs
            .iter()
            .filter(|diff| is_kept(diff))
            .map(|diff| diff.after.clone().unwrap_or(Value::NULL))
            .collect();
        let sources = self.written.as_ref().map(|written| written.elements(&kept, !is_set));
        let mut sources = sources.unwrap_or_default().into_iter();
        let mut position = 0;
        let element = |diff: &&Diff| {
            let path = self.path.as_ref().filter(|_| !is_set && is_kept(diff));
            let inner = Self {
                viewer: self.viewer,
                written: if is_kept(diff) { sources.next().flatten() } else { None },
                block: self.block,
                is_single: false,
                schema_path: self.schema_path.clone(),
                path: path
                    .map(|path| if self.is_single { path.clone() } else { format!("{path}[{position}]") }),
            };
            position += usize::from(is_kept(diff));
            let node = inner.node(diff);
            ChangeNode { set: if is_set { self.path.clone() } else { node.set.clone() }, ..node }
        };
        diffs.iter().map(element).collect()
    }
}
