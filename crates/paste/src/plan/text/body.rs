//! The lines between a pair of braces.

use std::collections::BTreeMap;

use planscope_explain::hidden;
use planscope_scenario::report::ChangeAction::{self, Create, Delete, NoOp, Update};
use planscope_value::{EcoString, Step, Type, Value};

use super::blocks::{Element, collections};
use super::values::Sides;
use super::{Reader, heading, opening};
use crate::clean::{is_box_corner, is_cut_mark};
use crate::cursor::Cursor;
use crate::plan::{stated_counts, symbol};

#[derive(Default)]
struct Body {
    attributes: Vec<(EcoString, Sides)>,
    blocks: BTreeMap<EcoString, Vec<Element>>,
    /// Its keys are quoted.
    is_map: bool,
    is_sensitive: bool,
    empty_strings: usize,
}

fn name(cursor: &mut Cursor) -> Option<EcoString> {
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    cursor
        .string()
        .or_else(|| Some(cursor.take_while(is_name)).filter(|name| !name.is_empty()).map(Into::into))
}

pub fn starts_entry(line: &str) -> bool {
    let mut cursor = Cursor::new(line);
    name(&mut cursor).is_some() && (cursor.sees("{") || (cursor.eat("=") && !cursor.sees(">")))
}

/// No resource goes on past such a line.
pub fn ends_resource(line: &str) -> bool {
    heading(line).is_some()
        || opening(line).is_some()
        || stated_counts(line).is_some()
        || is_box_corner(line)
        || ["```", "Changes to Outputs:", "Error: "]
            .iter()
            .any(|start| line.trim_ascii_start().starts_with(start))
}

/// Inside what is added or removed, a line without a symbol goes with the rest.
pub fn inherited(own: ChangeAction, outer: ChangeAction) -> ChangeAction {
    match (own, outer) {
        (NoOp, Create | ChangeAction::Read) => Create,
        (NoOp, Delete) => Delete,
        _ => own,
    }
}

impl<'a> Reader<'a> {
    /// The body of a resource.
    pub(super) fn block(&mut self, action: ChangeAction) -> Sides {
        self.object(action).0
    }

    /// Reads up to the closing brace, and gives the rest of its line too.
    pub(super) fn object(&mut self, action: ChangeAction) -> (Sides, Cursor<'a>) {
        let mut body = Body::default();
        let mut rest = None;
        while let Some(line) = self.peek().filter(|line| rest.is_none() && !ends_resource(line)) {
            self.next += 1;
            let (own, words) = symbol(line);
            rest = words.strip_prefix('}');
            if rest.is_none() && self.member(&mut body, inherited(own, action), words).is_none() {
                self.is_cut = true;
            }
        }
        self.is_cut |= rest.is_none();
        (self.sides(body, action), Cursor::new(rest.unwrap_or_default()))
    }

    /// Entries with no braces around them, up to the first line that is none.
    pub(super) fn loose_entries(&mut self) -> (Value, Value) {
        let mut body = Body::default();
        while let Some(line) = self.peek().filter(|line| !ends_resource(line)) {
            let (action, words) = symbol(line);
            let is_stray = words.starts_with(['}', ']', '"', '{', ')'])
                || words.starts_with("# (")
                || is_cut_mark(words);
            if !is_stray && !starts_entry(words) {
                break;
            }
            self.next += 1;
            self.member(&mut body, action, words);
        }
        body.is_map = false;
        self.sides(body, Update).into_values()
    }

    fn member(&mut self, body: &mut Body, action: ChangeAction, words: &'a str) -> Option<()> {
        if let Some(comment) = words.strip_prefix('#') {
            let mut cursor = Cursor::new(comment);
            body.is_sensitive |= cursor.sees("At least one attribute");

            let count = cursor.expect("(").and_then(|()| cursor.count());
            match count.filter(|_| matches!(action, Create | Delete)) {
                // To Terraform's printer, an empty string that comes or goes is no change.
                Some(count) if cursor.sees("unchanged attribute") => {
                    body.empty_strings = body.empty_strings.saturating_add(count);
                }
                Some(_) => {
                    let unseen = Sides::both(hidden(self.number())).under(action);
                    body.attributes.push(("(hidden)".into(), unseen));
                }
                None => {}
            }
            return Some(());
        }
        let mut cursor = Cursor::new(words);
        let mut name = name(&mut cursor)?;
        let is_attribute = cursor.eat("=");
        if let Some(label) = (!is_attribute).then(|| cursor.string()).flatten() {
            name = format!("{name} {label:?}").into();
        }
        (is_attribute || cursor.sees("{") || cursor.sees("(known")).then_some(())?;
        self.path.push(Step::Attribute(name.clone()));
        self.path.extend((!is_attribute).then_some(Step::Index(0)));
        let sides = self.change(cursor, action);
        self.path.truncate(self.path.len() - 1 - usize::from(!is_attribute));
        let sides = sides?;
        body.empty_strings = body.empty_strings.saturating_add(sides.empty_strings);
        if is_attribute {
            body.is_map = words.starts_with('"') && (body.is_map || body.attributes.is_empty());
            body.attributes.push((name, sides));
        } else {
            body.blocks.entry(name).or_default().push(Element { action, sides });
        }
        Some(())
    }

    fn sides(&mut self, mut body: Body, action: ChangeAction) -> Sides {
        if body.is_sensitive {
            return self.sensitive(action);
        }
        for (name, elements) in std::mem::take(&mut body.blocks) {
            body.attributes.push((name, collections(elements, true, &mut || self.number())));
        }
        let side = |value: fn(&Sides) -> &Option<Value>| {
            let entries = body.attributes.iter().map(|(name, sides)| (name.clone(), value(sides).clone()));
            // An attribute that comes or goes is null on the other side. A key is not there at all.
            let absent = (!body.is_map && !self.is_in_json).then_some(Value::NULL);
            let present = entries.filter_map(|(name, value)| Some((name, value.or(absent.clone())?)));
            Some(if body.is_map { Value::map(Type::Dynamic, present) } else { Value::object(present) })
        };
        Sides {
            before: side(|sides| &sides.before),
            after: side(|sides| &sides.after),
            empty_strings: body.empty_strings,
        }
    }
}
