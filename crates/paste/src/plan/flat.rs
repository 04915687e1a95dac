//! The plan text of Terraform 0.6 to 0.11.

use planscope_scenario::report::ChangeAction;
use planscope_value::{Path, Step, Value};

use super::{Change, Form, NO_ADDRESS, Plan, stated_counts, symbol};
use crate::clean::is_cut_mark;
use crate::cursor::Cursor;
use crate::flatmap::{Entry, Node, is_index};
use crate::secrets::stand_in;

pub fn plans(text: &str) -> Vec<Plan<'static>> {
    let new_plan = || Plan { form: Form::Flat, ..Plan::default() };
    let (mut plans, mut plan) = (vec![], new_plan());
    let mut lines = text.lines().filter(|line| !line.trim().is_empty()).peekable();
    let (mut is_announced, mut is_applying) = (false, false);
    while let Some(line) = lines.next() {
        is_announced |=
            line.contains("execution plan has been generated") || line.contains("will perform the following");
        if let Some(counts) = stated_counts(line) {
            plans.push(Plan { stated: Some(counts), ..std::mem::replace(&mut plan, new_plan()) });
            is_announced = false;
            continue;
        }
        // An apply prints each diff again, under a line such as `a.b: Creating...`.
        let first = entry(line);
        is_applying = line.contains("ing...") || (is_applying && first.is_some());
        let is_orphan = first.is_some() && line.contains("=>") && !is_applying;
        let Some((action, address, note)) =
            heading(line).or(is_orphan.then_some((ChangeAction::Update, NO_ADDRESS, "")))
        else {
            continue;
        };
        let mut entries: Vec<_> = first.into_iter().collect();
        let mut is_cut = is_orphan;
        while let Some(line) = lines.peek() {
            match entry(line) {
                Some(entry) => entries.push(entry),
                None if is_cut_mark(line) || is_broken_entry(line) => is_cut = true,
                None => break,
            }
            lines.next();
        }
        // Without attributes, it could be an item of a list in Markdown.
        if is_announced || !entries.is_empty() || !plan.changes.is_empty() {
            let mut change = change(address, action, entries);
            change.reasons.extend((!note.is_empty()).then(|| note.to_owned()));
            plan.changes.push(Change { is_cut, ..change });
        }
    }
    plans.push(plan);
    plans.retain(|plan| !plan.changes.is_empty());
    plans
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
    line.contains("\" => ")
        || (line.starts_with("    ") && line.contains(':') && stated_counts(line).is_none())
}

/// Reads `key: "old" => "new" (forces new resource)`.
fn entry(line: &str) -> Option<(&str, Entry)> {
    let line = line.trim();
    let is_value = |at: &usize| line[at + 1..].trim_start().starts_with(['"', '<']);
    let colon = line.match_indices(": ").map(|(at, _)| at).find(is_value)?;
    let key = Some(&line[..colon])
        .filter(|key| key.split('.').next().is_some_and(|name| !name.contains([' ', '"'])))?;
    let mut cursor = Cursor::new(&line[colon + 1..]);
    let first = value(&mut cursor, 1)?;
    let (old, new) = if cursor.eat("=>") {
        let is_changed = cursor.rest.contains("attribute changed") || cursor.rest.contains("forces new");
        (first, value(&mut cursor, 1 + usize::from(is_changed))?)
    } else {
        (Value::string(""), first)
    };
    let rest = cursor.rest.trim();
    (rest.is_empty() || rest.starts_with('('))
        .then(|| (key, Entry { old, new, forces_replacement: rest.contains("forces new") }))
}

fn value(cursor: &mut Cursor, secret: usize) -> Option<Value> {
    if cursor.eat("<computed>") || cursor.eat("\"<computed>\"") {
        Some(Value::dynamic())
    } else if cursor.eat("<sensitive>") || cursor.eat("\"<sensitive>\"") {
        Some(stand_in(secret))
    } else {
        cursor.string().map(Value::string)
    }
}

fn change(address: &str, action: ChangeAction, entries: Vec<(&str, Entry)>) -> Change<'static> {
    let (mut keys, mut replace_paths) = (Node::default(), vec![]);
    for (key, entry) in entries {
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
    let values = match action {
        ChangeAction::Create | ChangeAction::Read => (Value::NULL, after),
        ChangeAction::Delete => (before, Value::NULL),
        _ => (before, after),
    };
    Change { replace_paths, ..Change::new(address, action, values) }
}
