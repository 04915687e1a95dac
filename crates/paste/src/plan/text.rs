//! The plan text of Terraform 0.12 and later. Indentation is ignored, since pastes often lose it.

mod blocks;
mod body;
mod values;

use planscope_scenario::report::{ChangeAction, Counts};
use planscope_value::{Path, Step};

use super::{Change, NO_ADDRESS, Plan, stated_counts, symbol};
use crate::cursor::Cursor;

/// What follows the address in a heading.
const VERBS: [&str; 7] = [
    " will be ",
    " must be ",
    " is tainted, so ",
    " has moved to ",
    " has changed",
    " has been ",
    " will no longer ",
];

struct Reader<'a> {
    lines: Vec<&'a str>,
    next: usize,
    /// Down to the value that is being read.
    path: Vec<Step>,
    depth: usize,
    replace_paths: Vec<Path>,
    /// Some line of the current resource could not be read, or is missing.
    is_cut: bool,
    is_in_json: bool,
    /// Numbers the stand-ins of what the text does not show.
    unseen: usize,
}

pub fn plans(text: &str) -> Vec<Plan<'static>> {
    let lines = text.lines().collect();
    let mut reader = Reader {
        lines,
        next: 0,
        path: vec![],
        depth: 0,
        replace_paths: vec![],
        is_cut: false,
        is_in_json: false,
        unseen: 0,
    };
    let mut plans = vec![Plan::default()];
    while let Some(line) = reader.peek() {
        let counts = stated_counts(line);
        let starts_plan = counts.is_some() || heading(line).is_some() || opening(line).is_some();
        if starts_plan && plans.last().is_some_and(|plan| plan.stated.is_some()) {
            plans.push(Plan::default());
        }
        let Some(plan) = plans.last_mut() else { break };
        if counts.is_some() {
            plan.stated = counts;
            reader.next += 1;
        } else if line.trim() == "Changes to Outputs:" {
            reader.next += 1;
            plan.outputs = Some(reader.loose_entries());
            if plan.changes.is_empty() {
                plan.stated.get_or_insert(Counts::default());
            }
        } else if let Some(change) = reader.resource().or_else(|| reader.orphan()) {
            if change.is_drift() { &mut plan.drift } else { &mut plan.changes }.push(change);
        } else {
            plan.errored |= line.contains("but then encountered a problem");
            reader.next += 1;
        }
    }
    // A last line with nothing above it may end a plan of the older form.
    let says_nothing = |plan: &Plan| plan.stated == Some(Counts::default());
    plans.retain(|plan| {
        !plan.changes.is_empty() || !plan.drift.is_empty() || plan.outputs.is_some() || says_nothing(plan)
    });
    plans
}

/// The address and the headline in `# a.b will be created`.
fn heading(line: &str) -> Option<(&str, &str)> {
    let words = line.trim_ascii().trim_start_matches('`').strip_prefix("# ")?;
    // A key may hold any words.
    let keyed = words.rfind("\"]").filter(|_| !words.contains(" has moved to ")).unwrap_or(0);
    let at = keyed + VERBS.iter().filter_map(|verb| words[keyed..].find(verb)).min()?;
    let first_word = words.split([' ', '[']).next()?;
    (first_word.contains('.') && !first_word.ends_with('.')).then(|| (&words[..at], &words[at + 1..]))
}

/// The action and the address in `~ resource "a" "b" {`, and whether the body is empty.
fn opening(line: &str) -> Option<(ChangeAction, String, bool)> {
    let (action, rest) = symbol(line);
    let (mode, labels) =
        rest.split_once(' ').filter(|(mode, _)| matches!(*mode, "resource" | "data" | "ephemeral"))?;
    let mut cursor = Cursor::new(labels);
    let address = format!("{}.{}", cursor.string()?, cursor.string()?);
    let address = if mode == "resource" { address } else { format!("{mode}.{address}") };
    cursor.eat("{").then(|| (action, address, cursor.sees("}")))
}

impl<'a> Reader<'a> {
    fn peek(&mut self) -> Option<&'a str> {
        while self.lines.get(self.next)?.trim_ascii().is_empty() {
            self.next += 1;
        }
        Some(self.lines[self.next])
    }

    fn resource(&mut self) -> Option<Change<'static>> {
        let heading = heading(self.peek()?);
        let mut reasons = vec![];
        if heading.is_some() {
            self.next += 1;
            while let Some(note) = self
                .peek()
                .filter(|line| self::heading(line).is_none())
                .and_then(|line| line.trim().strip_prefix("# "))
            {
                reasons.push(note.trim_start_matches('(').trim_end_matches(')').to_owned());
                self.next += 1;
            }
        }
        // With neither a heading nor a symbol, it is part of a configuration.
        let opening = self
            .peek()
            .and_then(opening)
            .filter(|(action, ..)| heading.is_some() || *action != ChangeAction::NoOp);
        let mut change = match (&opening, heading) {
            (Some((action, address, is_empty)), _) => {
                self.next += 1;
                self.is_cut = false;
                let sides = if *is_empty { values::Sides::default() } else { self.block(*action) };
                Change::new(address, *action, sides.under(*action).into_values())
            }
            (None, Some((address, headline))) => {
                self.is_cut = true;
                Change::new(address, action_of(headline), values::Sides::default().into_values())
            }
            (None, None) => return None,
        };
        if let Some((address, headline)) = heading {
            (change.address, change.headline) = (address.to_owned(), headline.to_owned());
        }
        if let Some(target) = change.headline.strip_prefix("has moved to ").map(str::to_owned) {
            reasons.push(format!("moved from {}", std::mem::replace(&mut change.address, target)));
            "has moved".clone_into(&mut change.headline);
        }
        Some(Change {
            reasons,
            replace_paths: std::mem::take(&mut self.replace_paths),
            is_cut: self.is_cut,
            ..change
        })
    }

    /// The lines of a resource whose start is missing.
    fn orphan(&mut self) -> Option<Change<'static>> {
        let (action, rest) = symbol(self.peek()?);
        (action != ChangeAction::NoOp && body::starts_entry(rest)).then_some(())?;
        let start = self.next;
        let values = self.loose_entries();
        let signs = [" -> ", "(known after apply)", " hidden)"];
        let is_plan =
            self.lines[start..self.next].iter().any(|line| signs.iter().any(|sign| line.contains(sign)));
        let replace_paths = std::mem::take(&mut self.replace_paths);
        // The caller steps over one line if this is no plan.
        self.next -= usize::from(!is_plan && self.next > start);
        is_plan.then(|| Change {
            replace_paths,
            is_cut: true,
            ..Change::new(NO_ADDRESS, ChangeAction::Update, values)
        })
    }
}

fn action_of(headline: &str) -> ChangeAction {
    let words = [
        ("replaced", ChangeAction::DeleteThenCreate),
        ("no longer", ChangeAction::Forget),
        ("destroyed", ChangeAction::Delete),
        ("created", ChangeAction::Create),
        ("read", ChangeAction::Read),
        ("moved", ChangeAction::NoOp),
    ];
    words
        .into_iter()
        .find(|(word, _)| headline.contains(word))
        .map_or(ChangeAction::Update, |(_, action)| action)
}
