use std::fmt::Write;

use planscope_core::{Action, Plan, Reason, ResourceChange};
use planscope_provider::{FlatChange, FlatDiff};
use planscope_scenario::{Behaviour, Terraform};
use planscope_value::go_quote;

use super::{Event, errors, name, padded, progress};
use crate::walk::Trail;

const RULE: &str = "------------------------------------------------------------------------";

const HEADER: &str = "The Terraform execution plan has been generated and is shown below.
Resources are shown in alphabetical order for quick scanning. Green resources
will be created (or destroyed and then created if an existing resource
exists), yellow resources are being changed in-place, and red resources
will be destroyed.";

const OLD_NOTE: &str = "Note: You didn't specify an \"-out\" parameter to save this plan, so when
\"apply\" is called, Terraform can't guarantee this is what will execute.";

const NOTE: &str = "Note: You didn't specify an \"-out\" parameter to save this plan, so Terraform
can't guarantee that exactly these actions will be performed if
\"terraform apply\" is subsequently run.";

const LEGEND: [(Action, &str); 5] = [
    (Action::Create, "create"),
    (Action::Update, "update in-place"),
    (Action::Delete, "destroy"),
    (Action::DeleteThenCreate, "destroy and then create replacement"),
    (Action::Read, "read (data resources)"),
];

type Entry<'a> = (&'a ResourceChange, Option<&'a FlatDiff>);

pub fn text(plan: &Plan, trail: &Trail, terraform: Terraform) -> String {
    let has_legend = terraform.has(Behaviour::PlanLegend);
    let mut text = format!("{}\n\n{}", opening(terraform), progress(&trail.events, terraform));
    if !trail.events.iter().any(|event| matches!(event, Event::RefreshEnded)) {
        return text + &errors::of_walk("Error refreshing state: ", &trail.problems, terraform);
    }
    if has_legend {
        let _ = write!(text, "\n{RULE}\n");
    }
    if plan.errored {
        return text + &errors::of_walk("Error running plan: ", &trail.problems, terraform);
    }
    let entries = plan.changes.iter().enumerate().filter(|(_, change)| change.action != Action::NoOp);
    let mut entries: Vec<Entry> =
        entries.map(|(at, change)| (change, trail.legacy.diffs.get(&at).map(|diff| &**diff))).collect();
    if entries.is_empty() {
        return format!("{text}\nNo changes. Infrastructure is up-to-date.{}\n", no_changes(terraform));
    }
    if !terraform.has(Behaviour::BracketedIndexes) {
        entries.sort_by_cached_key(|(change, _)| {
            (change.address.module.clone(), crate::state::key(&change.address))
        });
    }
    let width =
        has_legend.then(|| entries.iter().map(|(_, diff)| key_width(*diff, true)).max().unwrap_or_default());
    let body: Vec<_> = entries.iter().map(|entry| resource(*entry, width, terraform)).collect();
    let counts = plan.counts();
    let body = format!(
        "{}\nPlan: {} to add, {} to change, {} to destroy.",
        body.join("\n").trim(),
        counts.add,
        counts.change,
        counts.destroy
    );
    if !has_legend {
        let cyan = if terraform.has(Behaviour::NewValuesAlone) {
            " Cyan entries are data sources to be read."
        } else {
            ""
        };
        return format!("{text}\n{HEADER}{cyan}\n\n{OLD_NOTE}\n\n{body}\n");
    }
    text += "\nAn execution plan has been generated and is shown below.\nResource actions are indicated with the following symbols:\n";
    for (action, meaning) in LEGEND {
        if entries.iter().any(|(change, _)| symbol(change.action) == symbol(action)) {
            let _ = writeln!(text, "{:>3} {meaning}", symbol(action));
        }
    }
    format!("{text}\nTerraform will perform the following actions:\n\n{body}\n\n{RULE}\n\n{NOTE}\n")
}

fn opening(terraform: Terraform) -> String {
    let rest = match () {
        () if terraform.has(Behaviour::IdsAndGroupedErrors) => "but will not be\npersisted",
        () if terraform.has(Behaviour::NewValuesAlone) => "but\nwill not be persisted",
        () => return "Refreshing Terraform state prior to plan...".to_owned(),
    };
    format!(
        "Refreshing Terraform state in-memory prior to plan...\nThe refreshed state will be used to calculate this plan, \
         {rest} to local or remote state storage."
    )
}

fn no_changes(terraform: Terraform) -> String {
    let end = match () {
        () if terraform.has(Behaviour::PlanLegend) => "no\nactions need to be performed",
        () if terraform.has(Behaviour::IdsAndGroupedErrors) => "Terraform\ndoesn't need to do anything",
        () => {
            return " This means that Terraform\ncould not detect any differences between your configuration and\nthe real \
                    physical resources that exist. As a result, Terraform\ndoesn't need to do anything."
                .to_owned();
        }
    };
    format!(
        "\n\nThis means that Terraform did not detect any differences between your\nconfiguration and real physical \
         resources that exist. As a result, {end}."
    )
}

fn symbol(action: Action) -> &'static str {
    match action {
        Action::Create => "+",
        Action::Delete => "-",
        Action::Read => "<=",
        Action::DeleteThenCreate | Action::CreateThenDelete => "-/+",
        _ => "~",
    }
}

fn key_width(diff: Option<&FlatDiff>, shows_id: bool) -> usize {
    let keys = diff.into_iter().flat_map(|diff| diff.changes.keys());
    keys.filter(|key| shows_id || *key != "id").map(String::len).max().unwrap_or_default()
}

/// With a `width`, the values of the whole plan line up, and `id` is shown, first.
fn resource((change, diff): Entry, width: Option<usize>, terraform: Terraform) -> String {
    let is_indented = terraform.has(Behaviour::BracketedIndexes);
    let notes = [
        (change.reason == Some(Reason::ReplaceBecauseTainted), " (tainted)"),
        (change.deposed.is_some(), " (deposed)"),
        (change.action.is_replace() && is_indented, " (new resource required)"),
    ];
    let notes: String = notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| *note).collect();
    let (margin, indent) = if is_indented { (3, "      ") } else { (0, "    ") };
    let mut text =
        format!("{:>margin$} {}{notes}\n", symbol(change.action), name(&change.address, terraform));
    let changes = diff.into_iter().flat_map(|diff| &diff.changes);
    let id = changes.clone().filter(|(key, _)| *key == "id" && width.is_some());
    let width = width.unwrap_or_else(|| key_width(diff, false));
    for (key, each) in id.chain(changes.filter(|(key, _)| *key != "id")) {
        let _ = writeln!(text, "{indent}{} {}", padded(key, width), values(each, change.action, terraform));
    }
    text
}

fn values(change: &FlatChange, action: Action, terraform: Terraform) -> String {
    let word =
        |word: &str| if terraform.has(Behaviour::PlanLegend) { word.to_owned() } else { go_quote(word) };
    let shown = |text: &str| if change.sensitive { word("<sensitive>") } else { go_quote(text) };
    let is_blank =
        change.computed && (change.new.is_empty() || !terraform.has(Behaviour::UnknownsAsSourceText));
    let new = if is_blank { word("<computed>") } else { shown(&change.new) };
    if matches!(action, Action::Create | Action::Read) && terraform.has(Behaviour::NewValuesAlone) {
        return new;
    }
    let note = match () {
        () if change.forces_new && action.is_replace() => " (forces new resource)",
        () if change.sensitive => " (attribute changed)",
        () => "",
    };
    format!("{} => {new}{note}", shown(&change.old))
}
