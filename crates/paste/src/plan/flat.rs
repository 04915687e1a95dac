//! The plan text of Terraform 0.6 to 0.11.

use planscope_scenario::report::ChangeAction;
use planscope_value::{Path, Step, Value};

use super::balance::Balance;
use super::{Change, Form, NO_ADDRESS, Plan, Printed, Values, stated_counts, symbol};
use crate::clean::is_cut_mark;
use crate::cursor::Cursor;
use crate::flatmap::{Entry, Node, is_index};
use crate::scan::{self, Lines};
use crate::secrets::stand_in;

const FORCES: &str = "forces new";

/// `key: "old" => "new" (forces new resource)`, with its values as they are printed.
struct Line<'a> {
    key: &'a str,
    old: Option<&'a str>,
    new: &'a str,
    note: &'a str,
}

pub fn plans(text: &str) -> Printed<'_> {
    let new_plan = || Plan { form: Form::Flat, ..Plan::default() };
    let (mut plans, mut plan, mut rest) = (vec![], new_plan(), String::new());
    let (mut lines, mut is_announced, mut applied) = (scan::lines(text), false, new_plan());
    while let (start, Some(line)) = (lines, lines.peek()) {
        let is_orphan = Line::of(line).is_some_and(|first| first.old.is_some());
        if !is_orphan {
            lines.next();
        }
        let progress = progress(line);
        let orphan = is_orphan.then_some((ChangeAction::Update, NO_ADDRESS, ""));
        if let Some((action, address, note)) = orphan.or(progress).or_else(|| heading(line)) {
            let (body, balance, is_cut) = extent(&mut lines);
            let action =
                if is_orphan && body.contains(FORCES) { ChangeAction::DeleteThenCreate } else { action };
            let change = Change {
                reasons: (!note.is_empty()).then(|| note.to_owned()).into_iter().collect(),
                is_plainly_real: balance.is_upset(),
                is_cut: is_cut || is_orphan,
                ..Change::new(address.into(), action, move || values(body, action))
            };
            let has_entries = scan::lines(body).any(|line| Line::of(line).is_some());
            if progress.is_some() {
                applied.changes.extend(has_entries.then_some(change));
            // Without attributes, it could be an item of a list in Markdown.
            } else if has_entries || is_announced || !plan.changes.is_empty() {
                plan.changes.push(change);
                rest.push_str(if is_cut { body } else { "" });
                continue;
            }
        } else if let Some(counts) = stated_counts(line) {
            plans.push(Plan { stated: Some(counts), ..std::mem::replace(&mut plan, new_plan()) });
            is_announced = false;
        }
        is_announced |=
            line.contains("execution plan has been generated") || line.contains("will perform the following");
        rest.push_str(lines.since(start));
    }
    plans.push(plan);
    plans.retain(|plan| !plan.changes.is_empty());
    // An apply prints each diff again. That matters only where there is neither a plan nor an error.
    if plans.is_empty() && !applied.changes.is_empty() && !scan::contains(text, "Error applying plan") {
        plans.push(applied);
    }
    Printed { plans, rest }
}

/// Reads `a.b: Modifying...`.
fn progress(line: &str) -> Option<(ChangeAction, &str, &str)> {
    let (address, verb) = line.trim_ascii().split_once(": ")?;
    let verbs = [("Creating...", ChangeAction::Create), ("Modifying...", ChangeAction::Update)];
    verbs.into_iter().find(|(word, _)| verb.starts_with(word)).map(|(_, action)| (action, address, ""))
}

/// Takes the lines under a heading, and tells whether any is broken.
fn extent<'a>(lines: &mut Lines<'a>) -> (&'a str, Balance, bool) {
    let (start, mut balance, mut is_cut) = (*lines, Balance::default(), false);
    while let Some(line) = lines.peek() {
        match Line::of(line) {
            Some(Line { old, new, .. }) => {
                balance.remove(old.unwrap_or("null"));
                balance.add(new);
            }
            None if progress(line).is_some() => break,
            None if is_cut_mark(line) || is_broken_entry(line) => is_cut = true,
            None => break,
        }
        lines.next();
    }
    (lines.since(start), balance, is_cut)
}

fn heading(line: &str) -> Option<(ChangeAction, &str, &str)> {
    let (action, rest) = symbol(line);
    let (address, note) = rest.split_once(' ').unwrap_or((rest, ""));
    let is_address = address
        .split_once('.')
        .is_some_and(|(first, _)| first.contains('_') || matches!(first, "module" | "data"))
        && address.chars().all(|c| c.is_alphanumeric() || "._-[]".contains(c));
    let is_noted = note.is_empty() || (note.starts_with('(') && note.ends_with(')'));
    let note = if note.contains("tainted") {
        "it is tainted"
    } else if note.contains("deposed") {
        "deposed"
    } else {
        ""
    };
    (action != ChangeAction::NoOp && is_address && is_noted).then_some((action, address, note))
}

fn is_broken_entry(line: &str) -> bool {
    let is_key = line.contains(':') || !line.trim().contains(' ');
    line.contains("\" => ")
        || (line.starts_with("    ") && is_key && stated_counts(line).is_none() && !line.contains("```"))
}

impl<'a> Line<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let line = line.trim_ascii();
        let mut colons = memchr::memchr_iter(b':', line.as_bytes()).map(|at| line.split_at(at));
        let (key, mut cursor) = colons.find_map(|(key, rest)| {
            let value = rest.strip_prefix(": ")?.trim_ascii_start();
            value.starts_with(['"', '<']).then_some((key, Cursor::new(value)))
        })?;
        key.bytes().take_while(|byte| *byte != b'.').all(|byte| !matches!(byte, b' ' | b'"')).then_some(())?;
        let printed = |cursor: &mut Cursor<'a>| {
            cursor
                .quoted()
                .or_else(|| ["<computed>", "<sensitive>"].into_iter().find(|word| cursor.eat(word)))
        };
        let first = printed(&mut cursor)?;
        let (old, new) = if cursor.eat("=>") { (Some(first), printed(&mut cursor)?) } else { (None, first) };
        let note = cursor.rest.trim_ascii();
        (note.is_empty() || note.starts_with('(')).then_some(Self { key, old, new, note })
    }

    fn entry(&self) -> Entry {
        let value = |printed: &str, secret: usize| match printed.trim_matches('"') {
            "<computed>" => Value::dynamic(),
            "<sensitive>" => stand_in(secret),
            _ => Value::string(Cursor::new(printed).string().unwrap_or_else(|| printed.into())),
        };
        let forces_replacement = self.note.contains(FORCES);
        let is_changed = forces_replacement || self.note.contains("attribute changed");
        Entry {
            old: value(self.old.unwrap_or("\"\""), 1),
            new: value(self.new, 1 + usize::from(is_changed)),
            forces_replacement,
        }
    }
}

fn values(body: &str, action: ChangeAction) -> Values {
    let (mut keys, mut replace_paths) = (Node::default(), vec![]);
    for line in scan::lines(body).filter_map(Line::of) {
        let (key, entry) = (line.key, line.entry());
        // Each replacement is said of `id` as well.
        if entry.forces_replacement && key != "id" {
            let steps = key.split('.').filter(|step| !matches!(*step, "#" | "%"));
            let step =
                |step: &str| if is_index(step) { Step::Index(0) } else { Step::Attribute(step.into()) };
            replace_paths.push(Path(steps.map(step).collect()));
        }
        keys.insert(key, entry);
    }
    let (before, after) = keys.object();
    let (before, after) = match action {
        ChangeAction::Create | ChangeAction::Read => (Value::NULL, after),
        ChangeAction::Delete => (before, Value::NULL),
        _ => (before, after),
    };
    Values { before, after, replace_paths, is_cut: false }
}
