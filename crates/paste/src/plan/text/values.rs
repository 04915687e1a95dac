//! What follows the name on a line: a value, or two with an arrow between them.

use planscope_explain::hidden;
use planscope_scenario::report::ChangeAction::{self, Create, Delete, Read, Update};
use planscope_value::{Number, Path, Step, Value};

use super::blocks::{Element, collections};
use super::body::{Reader, inherited};
use super::heredoc;
use crate::MAX_DEPTH;
use crate::cursor::Cursor;
use crate::secrets::stand_in;

/// A value before and after. A side that lacks it has none.
#[derive(Clone, Default)]
pub struct Sides {
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// How many attributes inside are "unchanged" and hidden, although all of it is added or removed.
    pub empty_strings: usize,
}

impl Sides {
    pub fn both(value: Value) -> Self {
        Self { before: Some(value.clone()), after: Some(value), empty_strings: 0 }
    }

    pub fn under(self, action: ChangeAction) -> Self {
        match action {
            Create | Read => Self { before: None, ..self },
            Delete => Self { after: None, ..self },
            _ => self,
        }
    }
}

impl<'a> Reader<'a> {
    pub fn number(&mut self) -> usize {
        self.unseen += 1;
        self.unseen
    }

    pub fn sensitive(&mut self, action: ChangeAction) -> Sides {
        let before = stand_in(self.number());
        let after = if action == Update { stand_in(self.number()) } else { before.clone() };
        Sides { before: Some(before), after: Some(after), empty_strings: 0 }
    }

    pub fn change(&mut self, mut cursor: Cursor<'a>, action: ChangeAction) -> Option<Sides> {
        let mut sides = self.term(&mut cursor, action)?;
        if cursor.eat("->") {
            sides.after = self.term(&mut cursor, Create)?.after;
        } else if action == Update && sides.after.as_ref().is_some_and(|after| !after.is_known()) {
            sides.before = None;
        }
        self.comment(&mut cursor)?;
        // Terraform says that it changes, so it must not pass for unchanged.
        if action == Update && sides.before == sides.after {
            (sides.before, sides.after) = (Some(hidden(self.number())), Some(hidden(self.number())));
        }
        Some(sides.under(action))
    }

    /// Reads the end of a line.
    fn comment(&mut self, cursor: &mut Cursor) -> Option<()> {
        cursor.eat(",");
        let comment = std::mem::take(&mut cursor.rest).trim().trim_end_matches('`');
        if comment.starts_with('#')
            && ["forces replacement", "force replacement"].iter().any(|words| comment.contains(words))
        {
            self.replace_paths.push(Path(self.path.clone()));
        }
        (comment.is_empty() || comment.starts_with('#')).then_some(())
    }

    /// A value of several lines leaves the cursor on its last one.
    fn term(&mut self, cursor: &mut Cursor<'a>, action: ChangeAction) -> Option<Sides> {
        let value = if let Some(text) = cursor.string() {
            Value::string(text)
        } else if cursor.eat("(known after apply)") {
            Value::dynamic()
        } else if cursor.eat("(sensitive value)")
            || cursor.eat("(sensitive)")
            || cursor.eat("(write-only attribute)")
        {
            return Some(self.sensitive(action));
        } else if cursor.eat("[]") {
            Value::tuple([])
        } else if cursor.eat("{}") {
            Value::object::<&str>([])
        } else if ["{", "[", "jsonencode(", "<<"].iter().any(|opener| cursor.sees(opener)) {
            self.depth += 1;
            let sides = if self.depth < MAX_DEPTH { self.container(cursor, action) } else { None };
            self.depth -= 1;
            return sides;
        } else {
            cursor.skip_spaces();
            match cursor.take_while(|c| c.is_ascii_alphanumeric() || "+-.".contains(c)) {
                "null" => Value::NULL,
                "true" => true.into(),
                "false" => false.into(),
                digits => Value::number(Number::parse(digits).ok()?),
            }
        };
        Some(Sides::both(value))
    }

    fn container(&mut self, cursor: &mut Cursor<'a>, action: ChangeAction) -> Option<Sides> {
        if cursor.eat("jsonencode(") {
            let was_in_json = std::mem::replace(&mut self.is_in_json, true);
            let sides = self.json(cursor, action);
            self.is_in_json = was_in_json;
            return sides;
        }
        let read = if cursor.eat("{") {
            Self::object
        } else if cursor.eat("[") {
            Self::list
        } else {
            cursor.until("EOT")?;
            Self::heredoc
        };
        self.comment(cursor)?;
        let sides;
        (sides, *cursor) = read(self, action);
        Some(sides)
    }

    fn list(&mut self, action: ChangeAction) -> (Sides, Cursor<'a>) {
        let (mut elements, mut rest, mut skips) = (vec![], None, false);
        self.path.push(Step::Index(0));
        while rest.is_none()
            && let Some((own, words)) = self.line_if(|words| !words.starts_with('}'))
        {
            rest = words.strip_prefix(']');
            if rest.is_some() || words.starts_with('#') {
                skips |= words.starts_with("# (");
                continue;
            }
            // Hidden elements keep the others apart, so that a move stays a move.
            if std::mem::take(&mut skips) {
                elements
                    .push(Element { action: ChangeAction::NoOp, sides: Sides::both(hidden(self.number())) });
            }
            let action = inherited(own, action);
            match self.change(Cursor::new(words), action) {
                Some(sides) => elements.push(Element { action, sides }),
                None => self.is_cut = true,
            }
        }
        self.path.pop();
        self.is_cut |= rest.is_none();
        (collections(elements, false, &mut || self.number()), Cursor::new(rest.unwrap_or_default()))
    }

    fn json(&mut self, cursor: &mut Cursor<'a>, action: ChangeAction) -> Option<Sides> {
        let mut is_respaced = cursor.rest.contains("# whitespace changes");
        let inner = if cursor.sees("{") || cursor.sees("[") {
            let inner = self.term(cursor, action)?;
            cursor.expect(")")?;
            inner
        } else {
            self.comment(cursor)?;
            let (own, words) = self.line_if(|_| true)?;
            let inner = self.change(Cursor::new(words), inherited(own, action))?;
            let rest = self.line_if(|words| words.starts_with(')')).map(|(_, words)| &words[1..]);
            self.is_cut |= rest.is_none();
            *cursor = Cursor::new(rest.unwrap_or_default());
            inner
        };
        is_respaced &= inner.before == inner.after;
        let encoded = |value: Option<Value>, spacing: &str| {
            value.map(|value| {
                if is_printable(&value) {
                    Value::string(format!("{}{spacing}", value.to_json()))
                } else {
                    value
                }
            })
        };
        Some(Sides {
            before: encoded(inner.before, ""),
            after: encoded(inner.after, if is_respaced { " " } else { "" }),
            empty_strings: 0,
        })
    }

    fn heredoc(&mut self, action: ChangeAction) -> (Sides, Cursor<'a>) {
        let text = heredoc::take(&mut self.lines);
        let closing = self.lines.peek().unwrap_or_default();
        let rest = self.line_if(|words| heredoc::closer(words).is_some()).and(heredoc::closer(closing));
        let (before, after) = heredoc::sides(text, rest.map_or("", |_| closing), action);
        self.is_cut |= rest.is_none();
        let sides = Sides {
            before: Some(Value::string(before)),
            after: Some(Value::string(after)),
            empty_strings: 0,
        };
        (sides, Cursor::new(rest.unwrap_or_default()))
    }
}

/// Whether JSON can hold it.
fn is_printable(value: &Value) -> bool {
    value.is_wholly_known() && value.deep_marks().is_empty()
}
