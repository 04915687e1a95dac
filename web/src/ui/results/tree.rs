//! The foldable tree of one resource's attributes, or of the outputs.

use planscope_scenario::report::{
    ChangeAction, ChangeNode, NodeKind, ResourceDiff, SetRef, ShownKind, Source, StepKind,
};
use planscope_scenario::{Switch, Tweak};
use yew::prelude::*;

use super::changes::Cursor;
use crate::state::{Attribute, Page, ShownStep};
use crate::ui::parts::{button, flag, icon, source_link, span, value};

/// Rows of one parent that are drawn before the user asks for the rest.
const FIRST_ROWS: usize = 40;
/// With more siblings than this, a row's own children start folded.
const MAX_OPEN_SIBLINGS: usize = 24;

pub fn sign(action: ChangeAction) -> Html {
    let (class, symbol, label) = match action {
        ChangeAction::NoOp => ("sign", "", "unchanged"),
        ChangeAction::Create => ("sign create", "+", "create"),
        ChangeAction::Read => ("sign read", "<=", "read"),
        ChangeAction::Update => ("sign update", "~", "update"),
        ChangeAction::Delete => ("sign delete", "−", "delete"),
        ChangeAction::DeleteThenCreate => ("sign delete", "−/+", "replace"),
        ChangeAction::CreateThenDelete => ("sign delete", "+/−", "replace, creating first"),
        ChangeAction::Forget => ("sign delete", ".", "forget"),
    };
    html! { <span {class} role="img" aria-label={label}>{ symbol }</span> }
}

pub struct Tree<'a> {
    pub page: &'a Page,
    pub shown: &'a ShownStep,
    pub resource: Option<&'a ResourceDiff>,
    pub cursor: Option<&'a Cursor>,
    /// The folds that the user has turned from how they start.
    pub toggled: &'a UseStateHandle<Vec<String>>,
}

impl Tree<'_> {
    pub fn draw(&self, nodes: &[ChangeNode]) -> Html {
        self.rows(nodes, "")
    }

    fn rows(&self, nodes: &[ChangeNode], parent: &str) -> Html {
        let rest_key = format!("{parent}/*");
        let shows_all = self.toggled.contains(&rest_key);
        let are_all_quiet = !parent.is_empty() && nodes.iter().all(is_quiet);
        let loud = nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| are_all_quiet || !is_quiet(node) || self.is_at_cursor(node));
        let first: Vec<_> = loud.take(FIRST_ROWS).collect();
        let hidden = nodes.len() - first.len();
        let label = if shows_all {
            "Show fewer".to_owned()
        } else if first.len() == FIRST_ROWS {
            format!("{hidden} more")
        } else if nodes.iter().any(|node| node.action == ChangeAction::NoOp) {
            format!("{hidden} unchanged")
        } else {
            format!("{hidden} that the provider fills in")
        };
        let drawn = if shows_all { nodes.iter().enumerate().collect() } else { first };
        let branches = drawn.iter().filter(|(_, node)| !node.children.is_empty()).count();
        let row = |(index, node): (usize, &ChangeNode)| {
            let is_repeated = node.name.is_empty() || node.kind == NodeKind::Block;
            let key = format!("{parent}/{}{}", node.name, if is_repeated { index } else { 0 });
            self.row(node, &key, branches <= MAX_OPEN_SIBLINGS && node.action != ChangeAction::NoOp)
        };
        html! {
            <ul class="tree">
                { for drawn.into_iter().map(row) }
                if hidden > 0 { <li>{ button("more", &label, self.toggle(rest_key)) }</li> }
            </ul>
        }
    }

    fn row(&self, node: &ChangeNode, key: &str, starts_open: bool) -> Html {
        let children = match (node.kind, node.children.as_slice()) {
            (NodeKind::Json, [only]) if !only.children.is_empty() => &only.children,
            _ => &node.children,
        };
        let is_branch = !children.is_empty();
        let is_open = is_branch && starts_open != self.toggled.iter().any(|toggled| toggled == key);
        let is_current =
            self.is_at_cursor(node) && !(is_open && children.iter().any(|child| self.is_at_cursor(child)));
        let name = match node.name.as_str() {
            "" if is_branch => "element",
            name => name,
        };
        let label = source_link(
            self.page,
            self.shown.step().revision,
            &Source { label: name.replace('`', "'"), range: node.range.clone() },
        );
        html! {
            <li>
                <div class={classes!("row", is_current.then_some("current"))}>
                    if is_branch {
                        <button class="fold" aria-expanded={flag(is_open)} aria-label={format!("Fold {name}")}
                            onclick={self.toggle(key.to_owned())}>{ icon("right") }</button>
                    }
                    { sign(node.action) }
                    <span class="row-text">
                        if !name.is_empty() { <span class={if node.name.is_empty() { "name faint" } else { "name" }}>{ label }</span> }
                        { self.values(node) }
                        { self.tags(node) }
                    </span>
                    { self.switches(node) }
                </div>
                if is_open { { self.rows(children, key) } }
            </li>
        }
    }

    fn values(&self, node: &ChangeNode) -> Html {
        let origin = node.after.as_ref().and_then(|after| after.origin.as_deref());
        html! {
            <>
                if !node.name.is_empty() && (node.before.is_some() || node.after.is_some()) { { span("faint", " = ") } }
                if let Some(before) = &node.before { <span class="before">{ value(before) }</span> }
                if node.before.is_some() && node.after.is_some() { { span("faint", " → ") } }
                { node.after.as_ref().map(value) }
                if let Some(origin) = origin {
                    <span class="origin">{ " from " }{ source_link(self.page, self.shown.step().revision, origin) }</span>
                }
            </>
        }
    }

    fn tags(&self, node: &ChangeNode) -> Html {
        let set = node.set.clone().filter(|_| is_set(node)).zip(self.resource).map(|(path, resource)| {
            // An apply's sets are traced from its plan, the step before.
            let step = self.shown.index - usize::from(self.shown.step().kind == StepKind::Apply);
            let set = SetRef { step, address: resource.address.clone(), path };
            let onclick = self.page.click(move |state| state.show_set(set.clone()));
            html! { <button class="tag accent" aria-label={format!("Trace the set {}", node.name)} {onclick}>{ "set ›" }</button> }
        });
        html! {
            <>
                { set }
                if node.kind == NodeKind::Json { { span("tag", "JSON") } }
                if node.forces_replacement { { span("tag error", "forces replacement") } }
            </>
        }
    }

    fn switches(&self, node: &ChangeNode) -> Option<Html> {
        let (resource, path) = (self.resource?, node.schema_path.clone()?);
        let prefix = if resource.action == ChangeAction::Read { "data." } else { "" };
        let subject = format!("{prefix}{}", resource.resource_type);
        let reshape = match node.kind {
            NodeKind::List => Some((Switch::Set, "set")),
            _ => is_set(node).then_some((Switch::List, "list")),
        };
        let reshape = reshape.map(|(switch, shape)| {
            let tweak = Tweak { subject: subject.clone(), path: path.clone(), switch };
            let onclick = self.page.click(move |state| state.flip(&tweak));
            html! { <button class="mini" aria-label={format!("What if {path} were a {shape}")} {onclick}>{ "as a " }{ shape }</button> }
        });
        let label = format!("More what-ifs for {path}");
        let attribute =
            Attribute { step: self.shown.index, address: resource.address.clone(), subject, path };
        let onclick = self.page.click(move |state| state.view.what_if = Some(attribute.clone()));
        Some(html! {
            <span class="row-actions">{ reshape }<button class="mini" aria-label={label} {onclick}>{ "what if…" }</button></span>
        })
    }

    fn is_at_cursor(&self, node: &ChangeNode) -> bool {
        self.cursor.is_some_and(|cursor| cursor.is_in(node.range.as_ref()))
    }

    fn toggle(&self, key: String) -> Callback<MouseEvent> {
        let toggled = self.toggled.clone();
        Callback::from(move |_| {
            let mut keys = Vec::clone(&toggled);
            keys.retain(|other| *other != key);
            if keys.len() == toggled.len() {
                keys.push(key.clone());
            }
            toggled.set(keys);
        })
    }
}

/// The blocks of a set stand in the tree one by one, as they are written.
fn is_set(node: &ChangeNode) -> bool {
    node.kind == NodeKind::Set
        || (node.kind == NodeKind::Block && node.set.is_some() && !node.name.is_empty())
}

/// Unchanged, or left for the provider to fill in.
fn is_quiet(node: &ChangeNode) -> bool {
    let is_computed =
        node.after.as_ref().is_some_and(|after| after.kind == ShownKind::Unknown && after.origin.is_none());
    node.action == ChangeAction::NoOp
        || (node.action == ChangeAction::Create
            && is_computed
            && node.range.is_none()
            && node.schema_path.is_some())
}
