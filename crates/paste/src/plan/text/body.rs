//! The lines between a pair of braces.

use std::collections::BTreeMap;

use planscope_explain::hidden;
use planscope_scenario::report::ChangeAction::{self, Create, Delete, NoOp, Update};
use planscope_value::{EcoString, Path, Step, Type, Value};

use super::blocks::{Element, collections};
use super::lines::ends_resource;
use super::values::Sides;
use crate::clean::is_cut_mark;
use crate::cursor::{Cursor, is_name};
use crate::plan::{Values, symbol};
use crate::scan::{self, Lines};

pub struct Reader<'a> {
    pub lines: Lines<'a>,
    /// Down to the value that is being read.
    pub path: Vec<Step>,
    pub depth: usize,
    pub replace_paths: Vec<Path>,
    /// Some line could not be read, or is missing.
    pub is_cut: bool,
    pub is_in_json: bool,
    /// Numbers the stand-ins of what the text does not show.
    pub unseen: usize,
}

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
    cursor
        .string()
        .or_else(|| Some(cursor.take_while(is_name)).filter(|name| !name.is_empty()).map(Into::into))
}

pub fn starts_entry(line: &str) -> bool {
    let mut cursor = Cursor::new(line);
    name(&mut cursor).is_some() && (cursor.sees("{") || (cursor.eat("=") && !cursor.sees(">")))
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
    fn new(lines: Lines<'a>) -> Self {
        Self {
            lines,
            path: vec![],
            depth: 0,
            replace_paths: vec![],
            is_cut: false,
            is_in_json: false,
            unseen: 0,
        }
    }

    pub fn resource(body: &'a str, action: ChangeAction) -> Values {
        if body.is_empty() {
            return Values::NONE;
        }
        let mut reader = Self::new(scan::lines(body));
        let (sides, _) = reader.object(action);
        reader.is_cut |= reader.lines.peek().is_some();
        reader.finish(sides.under(action))
    }

    /// Takes entries with no braces around them, up to the first line that is none.
    pub fn loose_entries(lines: &mut Lines<'a>) -> Values {
        let (mut reader, mut body) = (Self::new(*lines), Body::default());
        let belongs = |words: &str| {
            let is_stray = words.starts_with(['}', ']', '"', '{', ')']) || words.starts_with("# (");
            is_stray || starts_entry(words) || is_cut_mark(words)
        };
        while let Some((action, words)) = reader.line_if(belongs) {
            reader.member(&mut body, action, words);
        }
        body.is_map = false;
        *lines = reader.lines;
        let sides = reader.sides(body, Update);
        reader.finish(sides)
    }

    fn finish(self, sides: Sides) -> Values {
        let [before, after] = [sides.before, sides.after].map(|side| side.unwrap_or(Value::NULL));
        Values { before, after, replace_paths: self.replace_paths, is_cut: self.is_cut }
    }

    /// Takes the next line of the resource if its words are wanted, and gives them with its symbol.
    pub fn line_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<(ChangeAction, &'a str)> {
        let mut ahead = self.lines;
        let (action, words) = symbol(ahead.find(|line| !line.trim_ascii_end().is_empty())?);
        (!ends_resource(action, words) && is_wanted(words)).then(|| {
            self.lines = ahead;
            (action, words)
        })
    }

    /// Reads up to the closing brace, and gives the rest of its line too.
    pub fn object(&mut self, action: ChangeAction) -> (Sides, Cursor<'a>) {
        let mut body = Body::default();
        while let Some((own, words)) = self.line_if(|_| true) {
            if let Some(rest) = words.strip_prefix('}') {
                return (self.sides(body, action), Cursor::new(rest));
            }
            self.is_cut |= self.member(&mut body, inherited(own, action), words).is_none();
        }
        self.is_cut = true;
        (self.sides(body, action), Cursor::new(""))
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
