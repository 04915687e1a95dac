//! Terraform's output for people.

mod apply;
mod changes;
mod diagnostics;
mod page;
mod plan;
mod value;

use planscope_core::Step;
use planscope_scenario::report::{Status, StepKind};

pub use page::{Ink, Page};
pub use value::format_value;

/// All that Terraform would print for a step, without colour.
pub fn step_text(step: &Step) -> String {
    let mut page = Page::default();
    page.step(step);
    page.finish()
}

impl Page {
    /// Writes the outcome and the diagnostics, in Terraform's order.
    pub fn step(&mut self, step: &Step) {
        if step.kind == StepKind::Validate && step.legacy.is_none() {
            self.diagnostics(step);
            self.push(if step.diagnostics.is_empty() { "" } else { "\n" }).outcome(step);
        } else {
            self.outcome(step);
            self.diagnostics(step);
        }
    }

    /// Writes what a step came to, without its diagnostics. For a plan, that is the text of `terraform show`.
    pub fn outcome(&mut self, step: &Step) {
        if let Some(legacy) = &step.legacy {
            self.push(&legacy.text);
            return;
        }
        self.terraform = step.terraform;
        let failed = step.status() == Status::Error;
        match (&step.plan, &step.applied) {
            (Some(plan), Some(applied)) => self.apply(plan, applied, failed),
            (Some(plan), None) => self.plan(plan),
            _ if failed => {}
            _ => {
                let warned = ", but there were some validation warnings as shown above";
                self.paint(Ink::BoldGreen, "Success!").push(" The configuration is valid");
                self.push(if step.diagnostics.is_empty() { "" } else { warned }).push(".\n");
            }
        }
    }
}
