//! Prints a [`Diff`].

use std::borrow::Cow;

use planscope_scenario::Behaviour;
use planscope_scenario::report::ChangeAction::{self, Create, Delete, NoOp, Update};
use planscope_syntax::is_identifier;
use planscope_value::{EcoString, go_quote};

use super::page::{Ink, Page};
use crate::{BlockGroup, Diff, Shape};

/// Shown in full even when they do not change, since they tell which object this is.
const IDENTIFYING: [&str; 3] = ["id", "name", "tags"];

/// What a value's surroundings decide about how it is printed.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub depth: usize,
    pub shows_unchanged: bool,
    /// A removal here goes without `-> null`.
    pub quiet_removal: bool,
    /// The container's replacement marker is printed here.
    pub inherits_marker: bool,
}

impl Setting {
    fn inner(self) -> Self {
        Self { depth: self.depth + 1, inherits_marker: false, ..self }
    }

    fn quiet(self, quiet_removal: bool) -> Self {
        Self { quiet_removal, ..self }
    }

    fn in_full(self) -> Self {
        Self { shows_unchanged: true, ..self }
    }

    fn hides(self, diff: &Diff) -> bool {
        diff.is_unchanged() && !self.shows_unchanged
    }
}

/// A name as the key of an attribute.
pub fn attribute_name(name: &str) -> Cow<'_, str> {
    if is_identifier(name) { name.into() } else { go_quote(name).into() }
}

impl Page {
    pub(crate) fn change(&mut self, diff: &Diff, at: Setting) -> &mut Self {
        match &diff.shape {
            Shape::Scalar { before, after } => self.scalar(diff, before, after, at),
            Shape::Lines(lines) => {
                self.push(if self.has(Behaviour::DashedHeredocs) { "<<-EOT" } else { "<<~EOT" })
                    .marker(diff, at)
                    .push("\n");
                for (action, line) in lines {
                    self.start(at.depth + 1, *action).push(&format!("{line}\n"));
                }
                self.start(at.depth, NoOp).push("EOT").removal(diff, at)
            }
            Shape::Json(inner) => self.json(diff, inner, at),
            Shape::Retyped { before, after } => {
                self.change(before, at.quiet(true)).arrow().change(after, at.quiet(true))
            }
            Shape::Unknown { before } => {
                if let Some(before) = before {
                    self.change(before, at.quiet(true)).push(" -> ");
                }
                self.push("(known after apply)").marker(diff, at)
            }
            Shape::Sensitive { .. } => {
                let at = at.quiet(at.quiet_removal || !self.has(Behaviour::StructuredRenderer));
                self.push("(sensitive value)").removal(diff, at).marker(diff, at)
            }
            Shape::WriteOnly => self.push("(write-only attribute)").removal(diff, at).marker(diff, at),
            Shape::List { elements, nested } => self.enclosed(diff, at, &mut |page| {
                if *nested {
                    page.elements(elements, at.inner());
                } else {
                    page.in_context(elements, at.inner());
                }
            }),
            Shape::Set { elements, .. } => {
                self.enclosed(diff, at, &mut |page| page.elements(elements, element_setting(diff, at)))
            }
            Shape::Map { entries, nested } => {
                let inner = element_setting(diff, at).quiet(*nested || diff.action == Delete);
                self.enclosed(diff, at, &mut |page| page.entries(entries, !nested, inner))
            }
            Shape::Object { attributes, nested } => {
                let noun =
                    if *nested || self.has(Behaviour::StructuredRenderer) { "attribute" } else { "element" };
                self.enclosed(diff, at, &mut |page| {
                    page.attributes(attributes, noun, at.inner().quiet(!nested));
                })
            }
            Shape::Block { attributes, blocks } => self.enclosed(diff, at, &mut |page| {
                page.attributes(attributes, "attribute", at.inner());
                page.blocks(blocks, !attributes.is_empty(), at.inner());
            }),
        }
    }

    /// Prints `name = value`, padded so that the `=` comes after `width` characters.
    pub(crate) fn assignment(&mut self, name: &str, width: usize, diff: &Diff, at: Setting) -> &mut Self {
        let padding = " ".repeat(width.saturating_sub(name.chars().count()));
        self.start(at.depth, diff.action).push(name).push(&padding).push(" = ").change(diff, at)
    }

    fn scalar(&mut self, diff: &Diff, before: &str, after: &str, at: Setting) -> &mut Self {
        match diff.action {
            Create => self.literal(after),
            Update => self.literal(before).arrow().literal(after),
            _ if before == "null" => self.literal(before),
            _ => self.literal(before).removal(diff, at),
        }
        .marker(diff, at)
    }

    fn json(&mut self, diff: &Diff, inner: &Diff, at: Setting) -> &mut Self {
        let only_spacing = diff.action == Update && inner.is_unchanged();
        let within = if only_spacing { at.inner().in_full() } else { at.inner() }.quiet(true);
        let note = match (only_spacing, diff.forces_replacement) {
            (true, true) => " # whitespace changes force replacement",
            (true, false) => " # whitespace changes",
            (false, _) => "",
        };
        let is_flat = is_empty(inner);
        self.push("jsonencode(");
        if is_flat {
            self.change(inner, within).push(")").push(note);
        } else {
            let symbol = if inner.action == Update { Update } else { NoOp };
            self.push(note).push("\n").start(within.depth, symbol).change(inner, within);
        }
        if !only_spacing {
            self.marker(diff, at);
        }
        if is_flat { self } else { self.push("\n").start(at.depth, NoOp).push(")").removal(diff, at) }
    }

    /// The brackets of a container, and its markers.
    fn enclosed(&mut self, diff: &Diff, at: Setting, body: &mut dyn FnMut(&mut Self)) -> &mut Self {
        let is_sequence = matches!(diff.shape, Shape::List { .. } | Shape::Set { .. });
        let (open, close) = if is_sequence { ("[", "]") } else { ("{", "}") };
        let at = at.quiet(at.quiet_removal || matches!(diff.shape, Shape::Block { .. }));
        let could_nest = matches!(&diff.shape, Shape::Block { blocks, .. } if !blocks.is_empty());
        if is_empty(diff) && (!could_nest || self.has(Behaviour::StructuredRenderer)) {
            return self.push(open).push(close).removal(diff, at).marker(diff, at);
        }
        body(self.push(open).marker(diff, at).push("\n"));
        self.start(at.depth, NoOp).push(close).removal(diff, at)
    }

    fn attributes(&mut self, attributes: &[(EcoString, Diff)], noun: &str, at: Setting) {
        let width = attributes.iter().map(|(name, _)| attribute_name(name).len()).max().unwrap_or(0);
        let mut hidden = 0;
        for (name, diff) in attributes {
            let at = if IDENTIFYING.contains(&name.as_str()) { at.in_full() } else { at };
            if at.hides(diff) {
                hidden += 1;
            } else {
                self.warning(diff, false, at).assignment(&attribute_name(name), width, diff, at).push("\n");
            }
        }
        self.hidden(hidden, noun, at);
    }

    fn entries(&mut self, entries: &[(EcoString, Diff)], aligned: bool, at: Setting) {
        let keys: Vec<String> = entries.iter().map(|(key, _)| go_quote(key)).collect();
        let width = keys.iter().map(String::len).max().filter(|_| aligned).unwrap_or(0);
        for (key, (_, diff)) in keys.iter().zip(entries).filter(|(_, (_, diff))| !at.hides(diff)) {
            let end = if matches!(diff.shape, Shape::Object { .. }) { ",\n" } else { "\n" };
            self.warning(diff, false, at).assignment(key, width, diff, at).push(end);
        }
        self.hidden(entries.iter().filter(|(_, diff)| at.hides(diff)).count(), "element", at);
    }

    fn elements(&mut self, elements: &[Diff], at: Setting) {
        elements.iter().filter(|diff| !at.hides(diff)).for_each(|diff| self.element(diff, at));
        self.hidden(elements.iter().filter(|diff| at.hides(diff)).count(), "element", at);
    }

    /// The changed elements of a list, with one neighbour on each side.
    fn in_context(&mut self, elements: &[Diff], at: Setting) {
        let mut hidden = 0;
        for (index, diff) in elements.iter().enumerate() {
            let mut nearby = elements[index.saturating_sub(1)..].iter().take(index.min(1) + 2);
            if nearby.all(|diff| at.hides(diff)) {
                hidden += 1;
                continue;
            }
            self.hidden(std::mem::take(&mut hidden), "element", at);
            self.element(diff, if diff.is_unchanged() { at.in_full() } else { at });
        }
        self.hidden(hidden, "element", at);
    }

    fn element(&mut self, diff: &Diff, at: Setting) {
        self.warning(diff, false, at).start(at.depth, diff.action).change(diff, at.quiet(true)).push(",\n");
    }

    fn blocks(&mut self, groups: &[BlockGroup], follow_attributes: bool, at: Setting) {
        for (position, group) in groups.iter().enumerate() {
            let is_set_apart =
                follow_attributes || (position > 0 && !self.has(Behaviour::StructuredRenderer));
            let at = Setting { inherits_marker: group.forces_replacement, ..at };
            let shown = group.blocks.iter().filter(|(_, diff)| !at.hides(diff));
            for (index, (label, diff)) in shown.enumerate() {
                if index == 0 && is_set_apart {
                    self.push("\n");
                }
                self.warning(diff, true, at).start(at.depth, diff.action).push(&attribute_name(&group.name));
                if let Some(label) = label {
                    self.push(" ").push(&go_quote(label));
                }
                self.push(" ").block(diff, at).push("\n");
            }
        }
        let hidden = groups.iter().flat_map(|group| &group.blocks).filter(|(_, diff)| at.hides(diff)).count();
        if hidden > 0 {
            self.push("\n").hidden(hidden, "block", at);
        }
    }

    pub(crate) fn block(&mut self, diff: &Diff, at: Setting) -> &mut Self {
        if !matches!(diff.shape, Shape::Sensitive { .. }) {
            return self.change(diff, at);
        }
        self.push("{").marker(diff, at).push("\n");
        self.start(at.depth, NoOp).push("  # At least one attribute in this block is (or was) sensitive,\n");
        self.start(at.depth, NoOp).push("  # so its contents will not be displayed.\n");
        self.start(at.depth, NoOp).push("}")
    }

    /// Says that a value gains or loses its sensitive mark.
    fn warning(&mut self, diff: &Diff, is_block: bool, at: Setting) -> &mut Self {
        let Shape::Sensitive { was, is, hidden: hidden @ (NoOp | Update) } = diff.shape else { return self };
        if was == is {
            return self;
        }
        let margin = "    ".repeat(at.depth);
        let subject = if is_block { "block" } else { "attribute value" };
        let (first, second) = if is {
            ("be marked as sensitive and will not", "display in UI output after")
        } else {
            ("no longer be marked as sensitive", "after")
        };
        let unchanged = if hidden == NoOp && !is_block { " The value is unchanged." } else { "" };
        self.push(&margin).push("  # ").paint(Ink::Yellow, "Warning");
        self.push(&format!(
            ": this {subject} will {first}\n{margin}  # {second} applying this change.{unchanged}\n"
        ))
    }

    fn hidden(&mut self, count: usize, noun: &str, at: Setting) {
        if count > 0 {
            let plural = if count == 1 { "" } else { "s" };
            let note = format!("# ({count} unchanged {noun}{plural} hidden)");
            self.start(at.depth, NoOp).paint(Ink::Grey, &note).push("\n");
        }
    }

    fn literal(&mut self, text: &str) -> &mut Self {
        if text == "null" { self.paint(Ink::Grey, text) } else { self.push(text) }
    }

    fn arrow(&mut self) -> &mut Self {
        self.push(" ").paint(Ink::Yellow, "->").push(" ")
    }

    fn removal(&mut self, diff: &Diff, at: Setting) -> &mut Self {
        let is_shown = diff.action == ChangeAction::Delete && !at.quiet_removal;
        if is_shown { self.push(" ").paint(Ink::Grey, "-> null") } else { self }
    }

    fn marker(&mut self, diff: &Diff, at: Setting) -> &mut Self {
        let is_shown = (diff.forces_replacement && !marks_elements(diff)) || at.inherits_marker;
        if is_shown { self.push(" ").paint(Ink::Red, "# forces replacement") } else { self }
    }
}

/// A set or map of nested attributes puts its replacement marker on each element.
fn marks_elements(diff: &Diff) -> bool {
    matches!(diff.shape, Shape::Set { nested: true, .. } | Shape::Map { nested: true, .. })
}

fn element_setting(container: &Diff, at: Setting) -> Setting {
    Setting { inherits_marker: container.forces_replacement && marks_elements(container), ..at.inner() }
}

/// Whether it is a container with nothing to print inside.
fn is_empty(diff: &Diff) -> bool {
    match &diff.shape {
        Shape::List { elements, .. } | Shape::Set { elements, .. } => elements.is_empty(),
        Shape::Map { entries: members, .. } | Shape::Object { attributes: members, .. } => members.is_empty(),
        Shape::Block { attributes, blocks } => {
            attributes.is_empty() && blocks.iter().all(|group| group.is_null)
        }
        Shape::Retyped { before, after } => is_empty(before) && is_empty(after),
        _ => false,
    }
}
