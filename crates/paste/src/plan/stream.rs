//! The stream of `terraform plan -json` and `terraform apply -json`: one message on each line.

use std::fmt::Write;

use planscope_scenario::report::{ChangeAction, Counts};
use planscope_value::Value;
use serde_json::Value as Json;

use super::{Change, Form, Plan, Values};
use crate::scan;

const START: &str = "{\"@level\"";

pub struct Stream {
    pub plan: Option<Plan<'static>>,
    /// The versions, the progress and the errors, as Terraform prints them without `-json`.
    pub text: String,
}

pub fn read(text: &str) -> Option<Stream> {
    scan::contains(text, START).then_some(())?;
    let (mut plan, mut log) = (Plan { form: Form::Stream, ..Plan::default() }, String::new());
    let (mut pieces, mut outputs) = (scan::split(text, START), vec![]);
    log.extend(pieces.next());
    for piece in pieces {
        // JSON has no line breaks of its own, so any are a terminal's.
        let line = format!("{START}{}", piece.replace('\n', ""));
        let Some(Ok(message)) = serde_json::Deserializer::from_str(&line).into_iter::<Json>().next() else {
            plan.is_cut = true;
            log += &cut_diagnostic(&line);
            continue;
        };
        let text = |pointer: &str| message.pointer(pointer).and_then(Json::as_str).unwrap_or_default();
        let count = |name: &str| {
            message["changes"][name].as_u64().and_then(|count| count.try_into().ok()).unwrap_or(0)
        };
        match text("/type") {
            "planned_change" => plan.changes.push(change(&message["change"])),
            "resource_drift" => plan.drift.push(change(&message["change"]).into_drift()),
            "change_summary" if text("/changes/operation") == "plan" => {
                plan.stated = Some(Counts {
                    import: count("import"),
                    add: count("add"),
                    change: count("change"),
                    destroy: count("remove"),
                });
            }
            "outputs" => {
                let changed = message["outputs"].as_object().into_iter().flatten();
                let changed = changed
                    .filter(|(_, output)| output["action"].as_str().is_some_and(|action| action != "noop"));
                outputs.extend(changed.map(|(name, _)| name.clone()));
            }
            "diagnostic" if text("/diagnostic/severity") == "error" => {
                plan.errored |= plan.stated.is_none();
                let _ = writeln!(
                    log,
                    "Error: {}\n{}\n╵",
                    text("/diagnostic/summary"),
                    text("/diagnostic/detail")
                );
            }
            "diagnostic" => {}
            _ => log.extend([text("/@message"), "\n"]),
        }
    }
    let side = |id| Value::object(outputs.iter().map(|name| (name, planscope_explain::hidden(id))));
    plan.outputs = (!outputs.is_empty()).then(|| (side(0), side(1)));
    let has_plan = plan.stated.is_some() || !plan.changes.is_empty();
    Some(Stream { plan: has_plan.then_some(plan), text: log })
}

/// Logs cut long lines, and an error's is the longest.
fn cut_diagnostic(line: &str) -> String {
    let detail =
        line.split_once("\"detail\":").map(|(_, detail)| format!("{}\"", detail.trim_end_matches('\\')));
    let detail = detail.and_then(|detail| crate::cursor::Cursor::new(&detail).string());
    detail.map(|detail| format!("╷\n{detail}\n╵\n")).unwrap_or_default()
}

fn change(change: &Json) -> Change<'static> {
    let action = match change["action"].as_str().unwrap_or_default() {
        "noop" | "move" | "import" => ChangeAction::NoOp,
        "create" => ChangeAction::Create,
        "read" => ChangeAction::Read,
        "replace" => ChangeAction::DeleteThenCreate,
        "delete" => ChangeAction::Delete,
        "remove" => ChangeAction::Forget,
        _ => ChangeAction::Update,
    };
    let address = change["resource"]["addr"].as_str().unwrap_or_default();
    let bare = Change::new(address.to_owned().into(), action, || Values::NONE);
    // With no values, there is nothing to compare.
    Change { is_plainly_real: true, ..bare }.explained(
        change["reason"].as_str(),
        change["previous_resource"]["addr"].as_str(),
        !change["importing"].is_null(),
    )
}
