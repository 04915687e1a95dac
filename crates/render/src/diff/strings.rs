//! Primitives, among them strings that hold lines or JSON.

use planscope_scenario::report::ChangeAction;
use planscope_value::{EcoString, go_quote};

use super::datum::{Datum, Form};
use super::pair::{Pair, Side};
use super::values::Guide;
use super::{Diff, Shape, align};

/// JSON strings can hold JSON strings without end. Deeper ones are shown as plain strings.
const MAX_DECODING_DEPTH: usize = 64;

impl Pair<'_> {
    pub fn primitive(&self) -> Diff {
        let action = self.action();
        let (old, new) = (self.decode(self.before), self.decode(self.after));
        let shape = if action == ChangeAction::Update && old.is_some() != new.is_some() {
            let part = |pair: Self| Box::new(pair.without_replace_paths().primitive());
            Shape::Retyped { before: part(self.removal()), after: part(self.creation()) }
        } else if old.is_some() || new.is_some() {
            let mut decoded = Pair::of_sides(Side::element(old.as_ref()), Side::element(new.as_ref()));
            decoded.depth = self.depth + 1;
            Shape::Json(Box::new(decoded.diff(Guide::Plain)))
        } else if has_lines(self.before) || has_lines(self.after) {
            Shape::Lines(changed_lines(&lines(self.before), &lines(self.after)))
        } else {
            Shape::Scalar { before: literal(self.before), after: literal(self.after) }
        };
        self.node(action, shape)
    }

    fn decode(&self, side: Side) -> Option<Datum> {
        let Form::String(text) = side.form() else { return None };
        if !text.starts_with(['{', '[']) || self.depth > MAX_DECODING_DEPTH {
            return None;
        }
        serde_json::from_str(text).ok().as_ref().map(Datum::decoded)
    }
}

fn literal(side: Side) -> EcoString {
    match side.form() {
        Form::Bool(flag) => if *flag { "true" } else { "false" }.into(),
        Form::Number(text) => text.clone(),
        Form::String(text) => go_quote(text).into(),
        _ => "null".into(),
    }
}

fn has_lines(side: Side) -> bool {
    matches!(side.form(), Form::String(text) if text.contains('\n'))
}

fn lines(side: Side<'_>) -> Vec<&str> {
    match side.form() {
        // A carriage return stays part of its line.
        Form::String(text) => if has_lines(side) { text.trim() } else { text }.split('\n').collect(),
        _ if side.is_absent() => vec![],
        _ => vec!["null"],
    }
}

fn changed_lines(old: &[&str], new: &[&str]) -> Vec<(ChangeAction, EcoString)> {
    // Only a change has its lines marked.
    if old.is_empty() || new.is_empty() {
        return old.iter().chain(new).map(|&line| (ChangeAction::NoOp, line.into())).collect();
    }
    let mut lines = vec![];
    for (from, to) in align::in_order(old, new, &|_, _| false) {
        match (from.map(|index| old[index]), to.map(|index| new[index])) {
            (Some(removed), Some(added)) if removed == added => {
                lines.push((ChangeAction::NoOp, added.into()));
            }
            (removed, added) => {
                lines.extend(removed.map(|line| (ChangeAction::Delete, line.into())));
                lines.extend(added.map(|line| (ChangeAction::Create, line.into())));
            }
        }
    }
    lines
}
