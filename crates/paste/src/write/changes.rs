//! The readable tree of a change, as lines that hold only what changes.

use planscope_scenario::report::ChangeAction::{self, Create, Delete, NoOp};
use planscope_scenario::report::{ChangeNode, NodeKind, ResourceDiff, Shown, ShownKind};

use crate::cursor::shortened;
use crate::plan::UNPRINTED;
use crate::plan::tree::forces_replacement;

const MOST_LINES: usize = 60;
const LONGEST_VALUE: usize = 120;
const INDENT: usize = 2;

pub struct Line {
    /// `NoOp` for a remark.
    pub action: ChangeAction,
    pub indent: usize,
    pub text: String,
}

pub fn symbol(action: ChangeAction) -> &'static str {
    match action {
        NoOp => "#",
        Create => "+",
        ChangeAction::Read => "<=",
        ChangeAction::Update => "~",
        Delete => "-",
        ChangeAction::DeleteThenCreate => "-/+",
        ChangeAction::CreateThenDelete => "+/-",
        ChangeAction::Forget => ".",
    }
}

/// What follows the address.
pub fn heading(diff: &ResourceDiff) -> String {
    let remark = if diff.is_noise() { Some(ResourceDiff::ONLY_NOISE) } else { diff.reason.as_deref() };
    remark.map_or_else(|| diff.headline.clone(), |remark| format!("{} ({remark})", diff.headline))
}

pub fn of_resource(diff: &ResourceDiff) -> Vec<Line> {
    let nodes =
        diff.attributes.as_deref().filter(|_| !matches!(diff.action, Create | Delete)).unwrap_or_default();
    let is_replaced = diff.action != ChangeAction::Update;
    // A new object has a new value for everything that the provider chooses.
    let is_recomputed = |node: &&ChangeNode| {
        is_replaced
            && !node.forces_replacement
            && node.after.as_ref().is_some_and(|after| after.kind == ShownKind::Unknown)
    };
    let (recomputed, mut rest): (Vec<_>, Vec<_>) = nodes
        .iter()
        .filter(|node| node.action != NoOp && !(is_replaced && node.is_noise))
        .partition(is_recomputed);
    rest.sort_by_key(|node| !forces_replacement(node));
    let mut lines = of_nodes(rest);
    if !recomputed.is_empty() {
        let names: Vec<_> = recomputed.iter().map(|node| node.name.clone()).collect();
        lines.push(Line {
            action: NoOp,
            indent: 0,
            text: format!("known after apply: {}", planscope_explain::words::listed(&names)),
        });
    }
    lines
}

pub fn of_nodes<'a>(nodes: impl IntoIterator<Item = &'a ChangeNode>) -> Vec<Line> {
    let mut lines = vec![];
    for node in nodes {
        write(&mut lines, 0, &node.name, node);
    }
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES);
        lines.push(Line { action: NoOp, indent: 0, text: "and more".to_owned() });
    }
    lines
}

fn write(lines: &mut Vec<Line>, indent: usize, path: &str, node: &ChangeNode) {
    if node.action == NoOp || lines.len() > MOST_LINES {
        return;
    }
    let mut add = |action, text: String| {
        let marker = if node.forces_replacement { "  # forces replacement" } else { "" };
        lines.push(Line { action, indent, text: text + marker });
    };
    let named = |value: String| if path.is_empty() { value } else { format!("{path} = {value}") };
    let children = node.readable_children();
    if let Some(reading) = &node.reading {
        add(if node.is_noise { NoOp } else { node.action }, format!("{path}: {}", reading.summary));
        let name = path.rsplit('.').next().unwrap_or(path);
        for element in children.iter().filter(|element| !element.is_noise) {
            write(lines, indent + INDENT, name, element);
        }
    } else if node.is_noise {
        let values = if children.is_empty() { named(sides(node)) } else { path.to_owned() };
        add(NoOp, format!("{values}: noise, one kind of empty becomes another"));
    } else if children.is_empty() {
        match changed_lines(node) {
            Some(changed) => {
                add(node.action, format!("{path}: these lines change"));
                lines.extend(changed.into_iter().map(|(action, text)| Line {
                    action,
                    indent: indent + INDENT,
                    text,
                }));
            }
            None => add(node.action, named(sides(node))),
        }
    } else if matches!(node.action, Create | Delete) {
        let label = node.label.as_ref().filter(|_| inline(node).len() > LONGEST_VALUE);
        let value = label
            .map_or_else(|| shortened(&inline(node), LONGEST_VALUE), |label| format!("{{ {label}, … }}"));
        add(
            node.action,
            if node.name.is_empty() && node.kind == NodeKind::Object {
                format!("{path} {value}")
            } else {
                named(value)
            },
        );
    } else if children.iter().all(|child| child.action == NoOp) {
        add(node.action, format!("{path}: only the white space in its JSON changes"));
    } else if let Some((before, after)) = short_lists(node) {
        add(node.action, named(format!("{before} -> {after}")));
    } else if let Some(label) = node.label.clone().or_else(|| own_name(node)).filter(|_| node.name.is_empty())
    {
        add(node.action, format!("{path} with {label}"));
        for child in children {
            write(lines, indent + INDENT, &child.name, child);
        }
    } else {
        if node.forces_replacement {
            add(node.action, path.to_owned());
        }
        for child in children {
            write(lines, indent, &joined(path, node, child), child);
        }
    }
}

/// Terraform shows an element's name even if it stays.
fn own_name(node: &ChangeNode) -> Option<String> {
    let name = node.children.iter().find(|child| child.name == "name" && child.action == NoOp)?;
    Some(format!("name = {}", shortened(&name.after.as_ref()?.text, LONGEST_VALUE)))
}

/// Both sides of a list of plain values, if they fit on a line.
fn short_lists(node: &ChangeNode) -> Option<(String, String)> {
    let is_plain = |child: &ChangeNode| child.children.is_empty() && child.name.is_empty();
    (node.kind == NodeKind::List && node.children.iter().all(is_plain)).then_some(())?;
    let side = |text: fn(&ChangeNode) -> Option<&Shown>| {
        let items: Vec<_> = node.children.iter().filter_map(text).map(|shown| shown.text.as_str()).collect();
        format!("[{}]", items.join(", "))
    };
    let before =
        side(|child| if child.action == NoOp { child.after.as_ref() } else { child.before.as_ref() });
    let after = side(|child| child.after.as_ref());
    (before.len() + after.len() <= LONGEST_VALUE).then_some((before, after))
}

fn joined(path: &str, parent: &ChangeNode, child: &ChangeNode) -> String {
    match child.name.as_str() {
        "" if child.children.is_empty() && parent.kind != NodeKind::Json => format!("{path}[…]"),
        "" => path.to_owned(),
        name if path.is_empty() => name.to_owned(),
        name if planscope_syntax::is_identifier(name) => format!("{path}.{name}"),
        name => format!("{path}[{name:?}]"),
    }
}

fn sides(node: &ChangeNode) -> String {
    let [before, after] =
        [&node.before, &node.after].map(|side| side.as_ref().map(|side| side.text.as_str()));
    let (Some(before), Some(after)) = (before, after) else {
        let removal = if node.name.is_empty() || after.is_some() { "" } else { " -> null" };
        return shortened(before.or(after).unwrap_or("{}"), LONGEST_VALUE) + removal;
    };
    // Of two long texts, show where they part.
    let shared = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
    let start = if shared > LONGEST_VALUE - 20 { before.floor_char_boundary(shared - 20) } else { 0 };
    let side = |text: &str| {
        format!("{}{}", if start > 0 { "…" } else { "" }, shortened(&text[start..], LONGEST_VALUE))
    };
    format!("{} -> {}", side(before), side(after))
}

/// For a text of several lines, those that only one side has.
fn changed_lines(node: &ChangeNode) -> Option<Vec<(ChangeAction, String)>> {
    let text = |side: &Option<Shown>| {
        crate::cursor::Cursor::new(&side.as_ref()?.text).string().filter(|text| text.trim().contains('\n'))
    };
    let (before, after) = (text(&node.before)?, text(&node.after)?);
    let only = |action, own: &str, other: &str| {
        let others: rustc_hash::FxHashSet<&str> = other.lines().collect();
        own.lines()
            .filter(|line| !others.contains(line))
            .map(|line| (action, shortened(line, LONGEST_VALUE)))
            .collect::<Vec<_>>()
    };
    Some([only(Delete, &before, &after), only(Create, &after, &before)].concat())
        .filter(|lines| !lines.is_empty())
}

/// All that is added or removed, without what is empty.
fn inline(node: &ChangeNode) -> String {
    let is_empty = |text: &str| matches!(text, "null" | "\"\"" | "[]" | "{}");
    let mut parts = vec![];
    for child in node.children.iter().take(LONGEST_VALUE) {
        match (child.name.as_str(), inline(child)) {
            ("", value) => parts.push(value),
            (UNPRINTED, value) => parts.extend((!is_empty(&value)).then_some(value)),
            (name, value) => parts.extend((!is_empty(&value)).then(|| format!("{name} = {value}"))),
        }
    }
    match node.kind {
        NodeKind::Leaf => {
            node.after.as_ref().or(node.before.as_ref()).map(|side| side.text.clone()).unwrap_or_default()
        }
        NodeKind::List | NodeKind::Set => format!("[{}]", parts.join(", ")),
        NodeKind::Json => format!("jsonencode({})", parts.concat()),
        _ if parts.is_empty() => "{}".to_owned(),
        _ => format!("{{ {} }}", parts.join(", ")),
    }
}
