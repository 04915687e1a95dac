//! The log of an apply. Simulated operations take no time, and run one after another.

use planscope_core::{Action, Applied, Operation, Plan};
use planscope_scenario::Behaviour;
use planscope_value::Value;

use super::page::{Ink, Page};
use super::value::{format_untyped, format_value};
use crate::heading::object_name;

const STATE_PATH: &str = "
The state of your infrastructure has been saved to the path
below. This state is required to modify and destroy your
infrastructure, so keep it safe. To inspect the complete state
use the `terraform show` command.

State path: terraform.tfstate
";

impl Page {
    pub(super) fn apply(&mut self, plan: &Plan, applied: &Applied, failed: bool) {
        applied.operations.iter().for_each(|operation| self.operation(plan, operation));
        if failed {
            return;
        }
        let counts = plan.counts();
        let imported =
            if counts.import > 0 { format!("{} imported, ", counts.import) } else { String::new() };
        let summary = format!(
            "Apply complete! Resources: {imported}{} added, {} changed, {} destroyed.",
            counts.add, counts.change, counts.destroy
        );
        self.push("\n").paint(Ink::BoldGreen, &summary).push("\n");
        if counts.add + counts.change > 0 && self.has(Behaviour::StatePathAfterApply) {
            self.push(STATE_PATH);
        }
        if !applied.state.outputs.is_empty() {
            self.push("\n").paint(Ink::BoldGreen, "Outputs:").push("\n\n");
        }
        for (name, value) in &applied.state.outputs {
            let shown = match value.as_str() {
                _ if value.is_sensitive() => "<sensitive>".to_owned(),
                _ if self.has(Behaviour::TypedOutputValues) => format_value(value),
                Some(text) => text.to_owned(),
                None => format_untyped(value),
            };
            self.push(&format!("{name} = {shown}\n"));
        }
    }

    fn operation(&mut self, plan: &Plan, operation: &Operation) {
        let change = &plan.changes[operation.change];
        let (mut before, mut after) = (identity(&operation.before), identity(&operation.after));
        let (begun, done) = match operation.action {
            Action::Create => ("Creating", "Creation complete after 0s"),
            Action::Read => ("Reading", "Read complete after 0s"),
            Action::Update => ("Modifying", "Modifications complete after 0s"),
            Action::Delete => ("Destroying", "Destruction complete after 0s"),
            _ => {
                let Some(id) = &change.importing else { return };
                before = format!(" [id={id}]");
                after.clone_from(&before);
                ("Importing", "Import complete")
            }
        };
        let name = object_name(change, operation.deposed.as_deref());
        self.paint(Ink::Bold, &format!("{name}: {begun}...{before}")).push("\n");
        self.paint(Ink::Bold, &format!("{}: {done}{after}", change.address)).push("\n");
    }
}

/// ` [id=...]`, or failing that the name, if the object has one that may be shown.
fn identity(object: &Value) -> String {
    let shown = |key: &str| {
        let value = object.get(key).filter(|value| !value.is_sensitive() && !object.is_sensitive())?;
        value.as_str().filter(|text| !text.is_empty()).map(|text| format!(" [{key}={text}]"))
    };
    shown("id").or_else(|| shown("name")).unwrap_or_default()
}
