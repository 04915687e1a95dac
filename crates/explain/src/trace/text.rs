//! A trace for a terminal.

use planscope_render::{Ink, Page};
use planscope_scenario::report::{
    Column, Comparison, ElementHash, Joint, Recipe, Row, SetElement, SetStepKind, SetTrace, Shown, Weight,
};

use crate::words::counted;

/// A step where nothing happened gets its sentence only.
pub fn write_trace(page: &mut Page, trace: &SetTrace) {
    page.paint(Ink::Bold, &format!("{}.{}", trace.set.address, trace.set.path)).push("\n");
    for outer in &trace.trail {
        page.push(&format!("  inside element {} of {}: {}\n", outer.letter, outer.set.path, outer.label));
    }
    for (index, step) in trace.steps.iter().enumerate() {
        let (ink, remark) = match step.weight {
            Weight::Quiet => (Ink::Grey, ""),
            Weight::Plain => (Ink::BoldCyan, ""),
            Weight::Cause => (Ink::BoldYellow, ", part of the cause"),
            Weight::Failure => (Ink::BoldRed, ", fails"),
        };
        let command = if step.kind.is_during_apply() { "apply" } else { "plan" };
        let title = format!("{}. {} (during {command}{remark})", index + 1, step.kind.title());
        page.push("\n").paint(ink, &title).push("\n").prose("   ", &step.sentence);
        if step.weight != Weight::Quiet {
            write_comparison(page.push("\n"), &step.elements);
            if step.kind == SetStepKind::Hashing && trace.recipe == Recipe::Assumed {
                page.push("\n").prose("   ", trace.recipe.words());
            }
        }
    }
    let elements = trace.steps.iter().flat_map(|step| &step.elements.rows).flat_map(|row| &row.to);
    let inner: std::collections::BTreeSet<_> =
        elements.flat_map(|it| &it.sets).map(|link| &link.set.path).collect();
    if !inner.is_empty() {
        page.push("\n").paint(Ink::Bold, "Sets inside, to trace in turn:").push("\n");
        for path in inner {
            page.push(&format!("   {path}\n"));
        }
    }
}

pub fn write_comparison(page: &mut Page, comparison: &Comparison) {
    let heading = |column: &Column| {
        let size =
            column.whole.as_ref().map_or_else(|| counted(column.length, "element"), |it| it.text.clone());
        format!("{}, {size}", column.title)
    };
    let headings: Vec<_> = comparison.from.iter().chain([&comparison.to]).map(heading).collect();
    page.push("   ").paint(Ink::Grey, &headings.join(" -> ")).push("\n");
    comparison.rows.iter().for_each(|row| write_row(page, row));
    if comparison.omitted > 0 {
        page.push(&format!("   ... and {} more\n", comparison.omitted));
    }
}

fn write_row(page: &mut Page, row: &Row) {
    let names = |elements: &[SetElement]| {
        let name = |element: &SetElement| format!("{}  {}", element.letter, element.label);
        elements.iter().map(name).collect::<Vec<_>>().join(" | ")
    };
    let mut sides: Vec<_> =
        [names(&row.from), names(&row.to)].into_iter().filter(|it| !it.is_empty()).collect();
    sides.dedup();
    page.push("   ").push(&sides.join(" -> "));
    if !row.verdict.is_empty() {
        page.push("  ")
            .paint(if row.fails { Ink::BoldRed } else { Ink::Bold }, &format!("[{}]", row.verdict));
    }
    page.push(if row.joint == Joint::Nearest { " (paired by Planscope's guess)\n" } else { "\n" });
    let is_settled = row.from.first().zip(row.to.first()).is_some_and(|(from, to)| from.hash == to.hash);
    for element in row.from.iter().filter(|_| !is_settled).chain(&row.to) {
        for leaf in &element.leaves {
            page.push(&format!("        {} = {}\n", leaf.path, leaf.value.text));
        }
        element.hash.iter().for_each(|hash| write_hash(page, hash, "        "));
    }
    for leaf in &row.differences {
        let side = |value: &Option<Shown>| value.as_ref().map_or("(absent)".to_owned(), |it| it.text.clone());
        let path = if leaf.path.is_empty() { "value" } else { &leaf.path };
        page.push("      ").paint(Ink::Yellow, "~");
        page.push(&format!(" {path}: {} -> {}\n", side(&leaf.from), side(&leaf.to)));
    }
}

fn write_hash(page: &mut Page, hash: &ElementHash, margin: &str) {
    const INKS: [Ink; 3] = [Ink::Cyan, Ink::Green, Ink::Yellow];
    page.push(margin).push("code ").paint(Ink::Bold, hash.code.as_deref().unwrap_or("(hidden)"));
    page.push(if hash.parts.is_empty() { "" } else { " from " });
    for (part, ink) in hash.parts.iter().zip(INKS.into_iter().cycle()) {
        page.paint(ink, &part.text.replace('\n', "\\n"));
    }
    page.push("\n");
    for part in &hash.parts {
        if let Some(note) = part.note {
            page.push(&format!("{margin}  {}: {}\n", part.field, note.words()));
        }
        part.inner.iter().for_each(|inner| write_hash(page, &inner.hash, &format!("{margin}    ")));
    }
}
