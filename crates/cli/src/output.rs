//! Printing. Standard output gets what Terraform would print; Planscope's own words go to standard error.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use planscope_core::Run;
use planscope_render::{Ink, Page};
use planscope_scenario::report::{Finding, Fix, StepKind};
use serde_json::{Value as Json, json};

use crate::findings::write_finding;

pub struct Output<'a> {
    pub run: &'a Run,
    pub findings: &'a [Finding],
    /// Those of each of the first findings.
    pub fixes: &'a [Vec<Fix>],
    /// The step that the command ends with if nothing fails.
    pub goal: StepKind,
}

impl Output<'_> {
    pub fn print_json(&self) -> io::Result<()> {
        let mut json = planscope_engine::json(self.run, self.findings, self.goal);
        for (index, fixes) in self.fixes.iter().enumerate() {
            let plain =
                |fix: &Fix| json!({ "title": fix.title, "outcome": fix.outcome, "patches": fix.patches });
            json["findings"][index]["fixes"] = fixes.iter().map(plain).collect();
        }
        write_json(&json)
    }

    pub fn print_text(&self, may_colour: bool) -> io::Result<()> {
        let page = |choice| Page::new(may_colour && choice != ColorChoice::Never);
        let (mut out, mut notes) =
            (page(AutoStream::choice(&io::stdout())), page(AutoStream::choice(&io::stderr())));
        match (self.goal, self.run.steps.last()) {
            (StepKind::Validate | StepKind::Plan, Some(step)) => {
                out.outcome(step);
                notes.diagnostics(step);
            }
            _ => {
                for (index, step) in self.run.steps.iter().enumerate() {
                    let title = format!(
                        "── {}: {} ──",
                        step.name(),
                        json!(step.status()).as_str().unwrap_or_default()
                    );
                    out.push(if index == 0 { "" } else { "\n" }).paint(Ink::BoldCyan, &title).push("\n");
                    out.step(step);
                }
            }
        }
        self.write_assumptions(&mut notes);
        for (index, finding) in self.findings.iter().enumerate() {
            write_finding(&mut notes, finding, self.fixes.get(index).map_or(&[], Vec::as_slice));
        }
        let (out, notes) = (out.finish(), notes.finish());
        // `validate` refers to the warnings "above".
        if self.goal == StepKind::Validate && !notes.is_empty() {
            write(&mut io::stderr(), &(notes + "\n"))?;
            return write(&mut io::stdout(), &out);
        }
        write(&mut io::stdout(), &out)?;
        write(&mut io::stderr(), &notes)
    }

    fn write_assumptions(&self, page: &mut Page) {
        for (index, assumption) in planscope_engine::assumptions(self.run).enumerate() {
            if index == 0 {
                page.push("\n").paint(Ink::BoldCyan, "Planscope assumed:").push("\n");
            }
            page.push("  ")
                .paint(Ink::Bold, &assumption.subject)
                .push("\n")
                .prose("    ", &assumption.message);
        }
    }
}

pub fn write_json(json: &Json) -> io::Result<()> {
    write_json_text(format!("{json}\n"))
}

pub fn write_json_text(mut text: String) -> io::Result<()> {
    // JSON allows these control characters raw, and a terminal would obey them.
    let controls: BTreeSet<char> = text.chars().filter(|c| c.is_control() && *c != '\n').collect();
    for control in controls {
        text = text.replace(control, &format!("\\u{:04x}", u32::from(control)));
    }
    write(&mut io::stdout(), &text)
}

/// A reader that stops early, such as `head`, is no error.
pub fn write(stream: &mut dyn Write, text: &str) -> io::Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
