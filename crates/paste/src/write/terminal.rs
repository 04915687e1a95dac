//! An explanation as text.

use planscope_render::{Ink, Page};
use planscope_scenario::report::{ChangeAction, Explanation, Failure, PastedPlan, ResourceDiff};

use super::changes::{self, Line};

pub fn text(explanation: &Explanation, page: &mut Page) {
    let mut is_first = true;
    let mut section = |page: &mut Page| {
        page.push(if std::mem::take(&mut is_first) { "" } else { "\n" });
    };
    for failure in &explanation.failures {
        section(page);
        write_failure(page, failure);
    }
    if !explanation.other_errors.is_empty() {
        section(page);
        page.paint(Ink::Bold, "Other errors in the paste:").push("\n");
        for headline in &explanation.other_errors {
            page.push(&format!("  {headline}\n"));
        }
    }
    for plan in &explanation.plans {
        section(page);
        write_plan(page, plan);
    }
    if let Some(report) = &explanation.bug_report {
        section(page);
        page.prose(
            "",
            &[super::contents(report)].iter().chain(&report.notes).cloned().collect::<Vec<_>>().join(" "),
        );
    }
}

fn write_failure(page: &mut Page, failure: &Failure) {
    page.paint(Ink::BoldRed, "Error: ").paint(Ink::Bold, &failure.headline).push("\n");
    page.push(&format!("  in {}\n\n", super::place(failure).replace('`', ""))).prose("", &failure.title);
    for excerpt in &failure.excerpts {
        page.push("\n").paint(Ink::Bold, &format!("{}:", excerpt.caption)).push("\n");
        for line in excerpt.code.lines() {
            page.push("  ").push(line).push("\n");
        }
    }
    if !failure.notes.is_empty() {
        page.push("\n").prose("", &failure.notes.join(" "));
    }
    for (index, cause) in failure.causes.iter().enumerate() {
        page.push("\n").paint(Ink::Bold, &format!("{}. {}", index + 1, cause.title));
        page.push(&format!(" ({})\n", cause.likelihood.label()));
        page.prose("   ", &cause.why).prose("   ", &format!("Next: {}", cause.next_step));
    }
}

fn write_plan(page: &mut Page, plan: &PastedPlan) {
    if !plan.label.is_empty() {
        page.paint(Ink::BoldCyan, &format!("[{}] ", plan.label));
    }
    page.paint(Ink::Bold, &plan.summary).push("\n");
    for note in &super::notes(plan) {
        page.prose("", note);
    }
    write_resources(page, &plan.step.changes);
    if !plan.step.outputs.is_empty() {
        page.push("\n").paint(Ink::Bold, "Outputs:").push("\n");
        write_lines(page, &changes::of_nodes(&plan.step.outputs));
    }
    if !plan.step.drift.is_empty() {
        page.push("\n").paint(Ink::Bold, "Changed outside Terraform:").push("\n");
        write_resources(page, &plan.step.drift);
    }
}

fn write_resources(page: &mut Page, diffs: &[ResourceDiff]) {
    let mut needs_gap = true;
    for diff in diffs {
        let lines = changes::of_resource(diff);
        page.push(if needs_gap || !lines.is_empty() { "\n" } else { "" });
        page.paint(ink(diff.action), changes::symbol(diff.action)).push(" ").paint(Ink::Bold, &diff.address);
        page.push(" ").push(&changes::heading(diff)).push("\n");
        write_lines(page, &lines);
        needs_gap = !lines.is_empty();
    }
}

fn write_lines(page: &mut Page, lines: &[Line]) {
    for line in lines {
        page.push(&" ".repeat(4 + line.indent)).paint(ink(line.action), changes::symbol(line.action));
        page.push(" ").push(&line.text).push("\n");
    }
}

fn ink(action: ChangeAction) -> Ink {
    match action {
        ChangeAction::NoOp => Ink::Grey,
        ChangeAction::Create => Ink::Green,
        ChangeAction::Read => Ink::Cyan,
        ChangeAction::Update => Ink::Yellow,
        _ => Ink::Red,
    }
}
