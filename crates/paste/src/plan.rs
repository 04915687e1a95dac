//! Plans in each form that Terraform writes them, read into one shape.

mod balance;
mod flat;
pub mod json;
pub mod listing;
mod pattern;
mod reading;
pub mod stream;
mod text;
pub mod tree;

use std::borrow::Cow;

use planscope_scenario::report::{ChangeAction, Counts};
use planscope_value::{Marks, Path, Type, Value};

use crate::cursor::Cursor;

/// Stands for the address of a resource whose heading is missing.
pub const NO_ADDRESS: &str = "(a resource whose name is cut off)";
/// Stands for the attributes that Terraform's printer leaves out.
pub const UNPRINTED: &str = "(not printed)";

#[derive(Default)]
pub struct Plan<'a> {
    pub label: String,
    pub form: Form,
    pub changes: Vec<Change<'a>>,
    pub drift: Vec<Change<'a>>,
    /// Two objects, with an attribute for each output that changes.
    pub outputs: Option<(Value, Value)>,
    /// What Terraform's last line says. None if it is missing.
    pub stated: Option<Counts>,
    pub is_cut: bool,
    /// Terraform stopped at an error.
    pub errored: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Text,
    /// The text of 0.11 and older.
    Flat,
    Json,
    /// It has no values.
    Stream,
}

pub struct Change<'a> {
    pub address: Cow<'a, str>,
    pub action: ChangeAction,
    pub headline: &'a str,
    pub reasons: Vec<String>,
    /// Reads them anew each time.
    pub values: Box<dyn Fn() -> Values + 'a>,
    /// All that they are read from, where a [`Pattern`](pattern::Pattern) of it may save the reading.
    pub texts: Vec<&'a str>,
    /// It is real beyond doubt, which is much quicker to tell than what changes.
    pub is_plainly_real: bool,
    pub is_cut: bool,
}

/// The object before and after. Attributes that do not change may be missing from both.
#[derive(Clone)]
pub struct Values {
    pub before: Value,
    pub after: Value,
    pub replace_paths: Vec<Path>,
    /// Some line could not be read.
    pub is_cut: bool,
}

impl Values {
    const NONE: Self = Self { before: Value::NULL, after: Value::NULL, replace_paths: vec![], is_cut: false };
}

/// A text, parted into its plans and the rest.
pub struct Printed<'a> {
    pub plans: Vec<Plan<'a>>,
    pub rest: String,
}

impl<'a> Printed<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut modern = text::plans(text);
        // The text of a value may look like the other form.
        if modern.plans.iter().flat_map(|plan| &plan.changes).any(|change| change.address != NO_ADDRESS) {
            return modern;
        }
        let mut flat = flat::plans(text);
        if flat.plans.is_empty() {
            return modern;
        }
        modern.plans.retain(|plan| plan.stated.is_some() && plan.changes.is_empty());
        flat.plans.append(&mut modern.plans);
        flat
    }
}

impl<'a> Change<'a> {
    fn new(address: Cow<'a, str>, action: ChangeAction, values: impl Fn() -> Values + 'a) -> Self {
        Self {
            address,
            action,
            headline: headline(action),
            reasons: vec![],
            values: Box::new(values),
            texts: vec![],
            is_plainly_real: false,
            is_cut: false,
        }
    }

    /// Adds what plan JSON and the stream say beside the action.
    fn explained(mut self, reason: Option<&str>, moved_from: Option<&str>, is_import: bool) -> Self {
        let reason = reason.map(|reason| reason.rsplit("because_").next().unwrap_or(reason));
        self.headline = match reason.unwrap_or_default() {
            "tainted" => "is tainted, so must be replaced",
            "replace_by_request" | "requested" => "will be replaced, as requested",
            "replace_by_triggers" | "replace_triggered_by" => {
                "will be replaced due to changes in replace_triggered_by"
            }
            _ => headline(self.action),
        };
        let words = match reason.filter(|_| self.action != ChangeAction::Forget).unwrap_or_default() {
            "no_resource_config" | "no_module" | "no_move_target" => "because it is not in configuration",
            "wrong_repetition" => "because count or for_each was added or removed",
            "count_index" => "because its index is out of range for count",
            "each_key" => "because its key is not in the for_each map",
            "config_unknown" => "config refers to values not yet known",
            "dependency_pending" => "depends on a resource or a module with changes pending",
            _ => "",
        };
        self.reasons.extend((!words.is_empty()).then(|| words.to_owned()));
        self.reasons.extend(moved_from.map(|previous| format!("moved from {previous}")));
        match (self.action, is_import) {
            (ChangeAction::NoOp, true) => self.headline = "will be imported",
            (_, true) => self.reasons.push("will be imported first".to_owned()),
            _ => {}
        }
        self
    }

    fn is_drift(&self) -> bool {
        self.headline.starts_with("has changed") || self.headline.starts_with("has been")
    }

    fn into_drift(mut self) -> Self {
        self.headline = if self.action == ChangeAction::Delete { "has been deleted" } else { "has changed" };
        self
    }
}

fn headline(action: ChangeAction) -> &'static str {
    match action {
        ChangeAction::NoOp => "has moved",
        ChangeAction::Create => "will be created",
        ChangeAction::Read => "will be read during apply",
        ChangeAction::Update => "will be updated in-place",
        ChangeAction::Delete => "will be destroyed",
        ChangeAction::DeleteThenCreate | ChangeAction::CreateThenDelete => "must be replaced",
        ChangeAction::Forget => "will no longer be managed by Terraform, but will not be destroyed",
    }
}

/// The action for the symbol that starts a line, and the rest. Atlantis writes `!` for `~`.
fn symbol(line: &str) -> (ChangeAction, &str) {
    let line = line.trim_ascii();
    let (first, rest) = line.split_at(line.bytes().position(|byte| byte == b' ').unwrap_or(line.len()));
    let action = match first {
        "+" => ChangeAction::Create,
        "-" => ChangeAction::Delete,
        "~" | "!" => ChangeAction::Update,
        "-/+" => ChangeAction::DeleteThenCreate,
        "+/-" => ChangeAction::CreateThenDelete,
        "<=" => ChangeAction::Read,
        "." => ChangeAction::Forget,
        _ => return (ChangeAction::NoOp, line),
    };
    (action, rest.trim_ascii_start())
}

/// Reads `Plan: 1 to add, 0 to change, 2 to destroy.`, or the line that says there is nothing to do.
fn stated_counts(line: &str) -> Option<Counts> {
    let line = line.trim_ascii_start();
    if line.starts_with("No changes. ") || line.starts_with("This plan does nothing.") {
        return Some(Counts::default());
    }
    let (mut counts, mut cursor) = (Counts::default(), Cursor::new(line.strip_prefix("Plan:")?));
    cursor.rest.trim_start().starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
    while let Some(count) = cursor.count() {
        for (verb, total) in [
            ("to import", &mut counts.import),
            ("to add", &mut counts.add),
            ("to change", &mut counts.change),
            ("to destroy", &mut counts.destroy),
        ] {
            if cursor.eat(verb) {
                *total = count;
            }
        }
        cursor.until(",");
    }
    Some(counts)
}

/// A set would take over the marks of its elements and be hidden whole, so such a one stays a tuple.
pub fn collection(items: Vec<Value>, is_set: bool) -> Value {
    if is_set && items.iter().all(|item| !item.deep_marks().contains(Marks::SENSITIVE)) {
        Value::set(Type::Dynamic, items)
    } else {
        Value::tuple(items)
    }
}
