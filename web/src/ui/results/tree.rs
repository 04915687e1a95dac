//! The foldable tree of one resource's attributes, or of the outputs.

use planscope_scenario::report::{
    ChangeAction, ChangeNode, NodeKind, ResourceDiff, SetRef, ShownKind, Source, StepKind,
};
use planscope_scenario::{Switch, Tweak};
use yew::prelude::*;

use super::changes::Cursor;
use super::what_if;
use crate::state::{Page, ShownStep};
use crate::ui::parts::{button, flag, icon, prose, source_link, span, value};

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

/// The folds that the user has opened or closed. They outlive the rows, which come and go with scrolling.
#[derive(Clone, PartialEq)]
pub struct Folds(UseStateHandle<Vec<(String, bool)>>);

#[hook]
pub fn use_folds() -> Folds {
    Folds(use_state(Vec::new))
}

impl Folds {
    pub fn is_open(&self, key: &str, at_first: bool) -> bool {
        self.0.iter().find(|(known, _)| known == key).map_or(at_first, |(_, is_open)| *is_open)
    }

    pub fn set(&self, key: &str, is_open: bool) -> Callback<MouseEvent> {
        let (folds, key) = (self.0.clone(), key.to_owned());
        Callback::from(move |_| {
            let mut all = Vec::clone(&folds);
            all.retain(|(known, _)| *known != key);
            all.push((key.clone(), is_open));
            folds.set(all);
        })
    }
}

pub struct Tree<'a> {
    /// Without it, the tree links to nothing.
    pub run: Option<InRun<'a>>,
    pub as_terraform: bool,
    pub folds: &'a Folds,
}

#[derive(Clone, Copy)]
pub struct InRun<'a> {
    pub page: &'a Page,
    pub shown: &'a ShownStep,
    pub resource: Option<&'a ResourceDiff>,
    pub cursor: Option<&'a Cursor>,
}

impl Tree<'_> {
    /// `key` keeps this tree's folds apart from those of others.
    pub fn draw(&self, nodes: &[ChangeNode], key: &str) -> Html {
        self.rows(nodes, key, true)
    }

    fn rows(&self, nodes: &[ChangeNode], parent: &str, is_top: bool) -> Html {
        let rest_key = format!("{parent}/*");
        let shows_all = self.folds.is_open(&rest_key, false);
        let is_quiet =
            |node: &ChangeNode| is_quiet(node) || (self.is_noise(node) && !is_top && node.reading.is_none());
        let is_plain = |node: &ChangeNode| node.action == ChangeAction::NoOp;
        let are_all_quiet = !is_top && nodes.iter().all(is_quiet);
        let has_noise = nodes.iter().any(|node| self.is_noise(node));
        let is_loud = |node: &ChangeNode| {
            !is_quiet(node) || self.is_at_cursor(node) || (are_all_quiet && !(has_noise && is_plain(node)))
        };
        let first: Vec<_> =
            nodes.iter().enumerate().filter(|(_, node)| is_loud(node)).take(FIRST_ROWS).collect();
        let hidden = nodes.len() - first.len();
        let is_null =
            |node: &ChangeNode| node.after.as_ref().is_some_and(|after| after.kind == ShownKind::Null);
        let label = if shows_all {
            "Show fewer".to_owned()
        } else if first.len() == FIRST_ROWS {
            format!("{hidden} more")
        } else if has_noise || nodes.iter().any(|node| is_plain(node) && !is_null(node)) {
            format!("{hidden} unchanged")
        } else if nodes.iter().any(is_plain) {
            format!("{hidden} not set")
        } else {
            format!("{hidden} that the provider fills in")
        };
        let drawn = if shows_all { nodes.iter().enumerate().collect() } else { first };
        let branches = drawn.iter().filter(|(_, node)| !node.children.is_empty()).count();
        let row = |(index, node): (usize, &ChangeNode)| {
            let is_repeated = node.name.is_empty() || node.kind == NodeKind::Block;
            let key = format!("{parent}/{}{}", node.name, if is_repeated { index } else { 0 });
            self.row(node, &key, branches <= MAX_OPEN_SIBLINGS && !is_plain(node) && !self.is_noise(node))
        };
        html! {
            <ul class="tree">
                { for drawn.into_iter().map(row) }
                if hidden > 0 { <li>{ button("more", &label, self.folds.set(&rest_key, !shows_all)) }</li> }
            </ul>
        }
    }

    fn row(&self, node: &ChangeNode, key: &str, starts_open: bool) -> Html {
        let children = self.children(node);
        let is_branch = !children.is_empty();
        let is_open = is_branch && self.folds.is_open(key, starts_open);
        let is_current =
            self.is_at_cursor(node) && !(is_open && children.iter().any(|child| self.is_at_cursor(child)));
        let label = node.label.as_ref().map(|label| label.replace("[0].", "."));
        let name = match (node.name.as_str(), &label) {
            ("", Some(label)) => label,
            ("", None) if is_branch => "element",
            (name, _) => name,
        };
        let reading = node.reading.as_ref().filter(|_| !self.as_terraform);
        html! {
            <li>
                <div class={classes!("row", is_current.then_some("current"))}>
                    if is_branch {
                        <button class="fold" aria-expanded={flag(is_open)} aria-label={format!("Fold {name}")}
                            onclick={self.folds.set(key, !is_open)}>{ icon("right") }</button>
                    }
                    { sign(if self.is_noise(node) { ChangeAction::NoOp } else { node.action }) }
                    <span class="row-text">
                        if !name.is_empty() {
                            <span class={if node.name.is_empty() { "name unnamed" } else { "name" }}>
                                { self.link(&Source { label: name.replace('`', "'"), range: node.range.clone() }) }
                            </span>
                        }
                        { self.values(node) }
                        { self.tags(node) }
                        { reading.map(|reading| html! { <span class="reading">{ prose(&reading.summary) }</span> }) }
                    </span>
                    { self.run.and_then(|run| run.switches(node)) }
                </div>
                if is_open { { self.rows(children, key, false) } }
            </li>
        }
    }

    /// The inside of a JSON string, or of the only object of a list or set, needs no row of its own.
    fn children<'n>(&self, node: &'n ChangeNode) -> &'n [ChangeNode] {
        let children = if self.as_terraform { &node.children } else { node.readable_children() };
        match (node.kind, children) {
            (NodeKind::Json, [only]) if !only.children.is_empty() => self.children(only),
            (NodeKind::List | NodeKind::Set, [only])
                if matches!(only.kind, NodeKind::Block | NodeKind::Object)
                    && only.action == node.action
                    && !only.forces_replacement =>
            {
                &only.children
            }
            _ => children,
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
                if let Some(origin) = origin { <span class="origin">{ " from " }{ self.link(origin) }</span> }
            </>
        }
    }

    fn tags(&self, node: &ChangeNode) -> Html {
        html! {
            <>
                { self.run.and_then(|run| run.set_button(node)) }
                if node.kind == NodeKind::Json { { span("tag", "JSON") } }
                if node.forces_replacement { { span("tag error", "forces replacement") } }
                if self.is_noise(node) { { span("tag", "no real change") } }
            </>
        }
    }

    fn link(&self, source: &Source) -> Html {
        match self.run {
            Some(run) => source_link(run.page, run.shown.step().revision, source),
            None => source.label.as_str().into(),
        }
    }

    fn is_noise(&self, node: &ChangeNode) -> bool {
        node.is_noise && !self.as_terraform
    }

    fn is_at_cursor(&self, node: &ChangeNode) -> bool {
        // The range of a set of blocks is the header of its first one only.
        let is_at = |node: &ChangeNode| {
            self.run.and_then(|run| run.cursor).is_some_and(|at| at.is_in(node.range.as_ref()))
        };
        is_at(node) || (node.kind == NodeKind::Set && node.children.iter().any(is_at))
    }
}

impl InRun<'_> {
    fn set_button(self, node: &ChangeNode) -> Option<Html> {
        // An apply's sets are traced from its plan, the step before.
        let step = self.shown.index - usize::from(self.shown.step().kind == StepKind::Apply);
        let set = SetRef { step, address: self.resource?.address.clone(), path: node.set.clone()? };
        let onclick = self.page.click(move |state| state.show_set(set.clone()));
        let label = format!("Trace the set {}", node.name);
        Some(html! { <button class="tag accent" aria-label={label} {onclick}>{ "set ›" }</button> })
    }

    fn switches(self, node: &ChangeNode) -> Option<Html> {
        let (resource, path) = (self.resource?, node.schema_path.clone()?);
        let attribute = what_if::attribute(self.shown.index, resource, path.clone());
        let reshape = match node.kind {
            NodeKind::List => Some((Switch::Set, "set")),
            NodeKind::Set => Some((Switch::List, "list")),
            _ => None,
        };
        let reshape = reshape.map(|(switch, shape)| {
            let tweak = Tweak { subject: attribute.subject.clone(), path: path.clone(), switch };
            let onclick = self.page.click(move |state| state.flip(&tweak));
            html! { <button class="mini" aria-label={format!("What if {path} were a {shape}")} {onclick}>{ "as a " }{ shape }</button> }
        });
        let more = what_if::opener(self.page, format!("More what-ifs for {path}"), attribute);
        Some(html! { <span class="row-actions">{ reshape }{ more }</span> })
    }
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
