//! The plan text of Terraform 0.12 and later. Indentation is ignored, since pastes often lose it.

mod blocks;
mod body;
mod extent;
mod heredoc;
mod lines;
mod values;

use planscope_scenario::report::{ChangeAction, Counts};

use super::{Change, NO_ADDRESS, Plan, Printed, Values, stated_counts, symbol};
use crate::scan::{self, Lines};
use body::Reader;
use extent::Extent;
use lines::{OUTPUTS, Opening, heading};

pub fn plans(text: &str) -> Printed<'_> {
    let (mut plans, mut rest, mut lines) = (vec![Plan::default()], String::new(), scan::lines(text));
    while let (start, Some(line)) = (lines, lines.peek()) {
        let counts = stated_counts(line);
        let starts_plan = || counts.is_some() || heading(line).is_some() || Opening::of(line).is_some();
        if plans.last().is_some_and(|plan| plan.stated.is_some()) && starts_plan() {
            plans.push(Plan::default());
        }
        let Some(plan) = plans.last_mut() else { break };
        if counts.is_some() {
            plan.stated = counts;
            lines.next();
        } else if line.trim_ascii() == OUTPUTS {
            lines.next();
            let Values { before, after, .. } = Reader::loose_entries(&mut lines);
            plan.outputs = Some((before, after));
            if plan.changes.is_empty() {
                plan.stated.get_or_insert(Counts::default());
            }
        } else if let Some(change) = resource(&mut lines, &mut rest).or_else(|| orphan(&mut lines, &mut rest))
        {
            if change.is_drift() { &mut plan.drift } else { &mut plan.changes }.push(change);
        } else if lines.peek() == Some(line) {
            plan.errored |= line.contains("but then encountered a problem");
            lines.next();
            rest.push_str(lines.since(start));
        }
    }
    // A last line with nothing above it may end a plan of the older form.
    let says_nothing = |plan: &Plan| plan.stated == Some(Counts::default());
    plans.retain(|plan| {
        !plan.changes.is_empty() || !plan.drift.is_empty() || plan.outputs.is_some() || says_nothing(plan)
    });
    Printed { plans, rest }
}

fn resource<'a>(lines: &mut Lines<'a>, rest: &mut String) -> Option<Change<'a>> {
    let heading = heading(lines.peek()?);
    let mut reasons = vec![];
    if heading.is_some() {
        lines.next();
        let note =
            |line: &'a str| line.trim_ascii().strip_prefix("# ").filter(|_| self::heading(line).is_none());
        while let Some(note) = lines.peek().and_then(note) {
            reasons.push(note.trim_start_matches('(').trim_end_matches(')').to_owned());
            lines.next();
        }
    }
    // Without a symbol it is part of a configuration, unless only the state changes.
    let stays = heading.is_some_and(|(_, headline)| {
        ["moved to", "imported", "no longer"].iter().any(|words| headline.contains(words))
    });
    let opening = lines.peek().and_then(Opening::of);
    let opening = opening.filter(|opening| stays || opening.action != ChangeAction::NoOp);
    let (address, action) = match (heading, &opening) {
        (Some((address, _)), Some(opening)) => (address.into(), opening.action),
        (Some((address, headline)), None) => (address.into(), action_of(headline)),
        (None, opening) => opening.as_ref().map(|opening| (opening.address().into(), opening.action))?,
    };
    let extent = opening.map_or(Extent { is_cut: true, ..Extent::default() }, |opening| {
        lines.next();
        if opening.has_body { Extent::take(lines) } else { Extent::default() }
    });
    // Where a resource that is cut off really ends is anyone's guess.
    rest.push_str(if extent.is_cut { extent.body } else { "" });
    let body = extent.body;
    let mut change = Change::new(address, action, move || Reader::resource(body, action));
    change.headline = heading.map_or(change.headline, |(_, headline)| headline);
    if let Some(target) = change.headline.strip_prefix("has moved to ") {
        reasons.push(format!("moved from {}", std::mem::replace(&mut change.address, target.into())));
        change.headline = "has moved";
    }
    Some(Change {
        reasons,
        texts: if action == ChangeAction::Update { vec![body] } else { vec![] },
        is_cut: extent.is_cut,
        is_plainly_real: extent.balance.is_upset(),
        ..change
    })
}

/// The lines of a resource whose start is missing. If they turn out to be none, they go to the `rest`.
fn orphan<'a>(lines: &mut Lines<'a>, rest: &mut String) -> Option<Change<'a>> {
    let (action, words) = symbol(lines.peek()?);
    (action != ChangeAction::NoOp && body::starts_entry(words)).then_some(())?;
    let start = *lines;
    let values = Reader::loose_entries(lines);
    let text = lines.since(start);
    if [" -> ", "(known after apply)", " hidden)"].iter().any(|sign| text.contains(sign)) {
        let action = if values.replace_paths.is_empty() {
            ChangeAction::Update
        } else {
            ChangeAction::DeleteThenCreate
        };
        return Some(Change {
            is_cut: true,
            ..Change::new(NO_ADDRESS.into(), action, move || values.clone())
        });
    }
    rest.push_str(text);
    None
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
