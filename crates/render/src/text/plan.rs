//! A plan, as `terraform show` prints it.

use planscope_core::{Action, Mode, Plan, ResourceChange};
use planscope_scenario::Behaviour;

use super::changes::{Setting, attribute_name};
use super::page::{Ink, Page, WIDTH};
use crate::{Diff, Heading, change_action};

const LEGEND: [(Action, &str); 6] = [
    (Action::Create, "create"),
    (Action::Update, "update in-place"),
    (Action::Delete, "destroy"),
    (Action::DeleteThenCreate, "destroy and then create replacement"),
    (Action::CreateThenDelete, "create replacement and then destroy"),
    (Action::Read, "read (data resources)"),
];

impl Page {
    pub(super) fn plan(&mut self, plan: &Plan) {
        if plan.errored && !self.has(Behaviour::PartialPlans) {
            return;
        }
        let shows_outputs = self.has(Behaviour::OutputChangesArePlanned)
            && (self.has(Behaviour::FirstPlanShowsOutputs) || plan.prior_state.serial > 0);
        let changes: Vec<&ResourceChange> = plan.changes.iter().filter(|change| is_shown(change)).collect();
        let outputs: Vec<_> = plan
            .outputs
            .iter()
            .map(|output| (&output.name, Diff::of_output(output).in_release(self.terraform)))
            .collect();
        let changed_outputs: Vec<_> = outputs.iter().filter(|(_, diff)| !diff.is_unchanged()).collect();
        if changes.is_empty() && (changed_outputs.is_empty() || !self.has(Behaviour::OutputChangesArePlanned))
        {
            return self.nothing_to_do(plan);
        }
        self.drift(plan);
        let acts = changes.iter().any(|change| change.action != Action::NoOp);
        let always_heads = !self.has(Behaviour::PlansShowDrift);
        if acts || always_heads {
            self.legend(&changes);
        }
        if !changes.is_empty() || always_heads {
            self.changes(plan, &changes);
        }
        if changed_outputs.is_empty() || !shows_outputs {
            return;
        }
        self.push("\nChanges to Outputs:\n");
        let width = outputs.iter().map(|(name, _)| attribute_name(name).len()).max().unwrap_or(0);
        for (name, diff) in changed_outputs {
            self.assignment(&attribute_name(name), width, diff, self.setting(false)).push("\n");
        }
        if !acts && !always_heads {
            self.say(
                "\nYou can apply this plan to save these new output values to the Terraform state, without \
                 changing any real infrastructure.",
            );
        }
    }

    fn setting(&self, shows_unchanged: bool) -> Setting {
        Setting {
            shows_unchanged: shows_unchanged || !self.has(Behaviour::ConcisePlans),
            ..Setting::default()
        }
    }

    fn nothing_to_do(&mut self, plan: &Plan) {
        if plan.errored {
            self.push("\n").paint(Ink::BoldRed, "Planning failed.");
            self.paint(
                Ink::Bold,
                &self.branded(" Terraform encountered an error while generating this plan."),
            )
            .push("\n\n");
            return;
        }
        let (verdict, reason) = if !self.has(Behaviour::PlansShowDrift) {
            (
                " Infrastructure is up-to-date.",
                "This means that Terraform did not detect any differences between your\n\
                 configuration and real physical resources that exist. As a result, no\n\
                 actions need to be performed.",
            )
        } else if plan.is_destroy {
            (
                " No objects need to be destroyed.",
                "Either you have not created any objects yet or the existing objects were already deleted \
                 outside of Terraform.",
            )
        } else {
            (
                " Your infrastructure matches the configuration.",
                "Terraform has compared your real infrastructure against your configuration and found no \
                 differences, so no changes are needed.",
            )
        };
        self.push("\n")
            .paint(Ink::BoldGreen, "No changes.")
            .paint(Ink::Bold, verdict)
            .push("\n\n")
            .say(reason);
    }

    fn drift(&mut self, plan: &Plan) {
        let drift = Diff::of_relevant_drift(plan);
        if drift.is_empty() || !self.has(Behaviour::PlansShowDrift) {
            return;
        }
        let note = self.branded(" Objects have changed outside of Terraform");
        self.push("\n").paint(Ink::BoldCyan, "Note:").paint(Ink::Bold, &note);
        self.say(
            "\n\nTerraform detected the following changes made outside of Terraform since the last \
             \"terraform apply\" which may have affected this plan:",
        );
        for (change, diff) in drift {
            self.resource(change, &Heading::of_drift(change), &diff.in_release(self.terraform));
        }
        self.say(
            "\n\nUnless you have made equivalent changes to your configuration, or ignored the relevant \
             attributes using ignore_changes, the following plan may include actions to undo or respond to \
             these changes.\n",
        );
        self.paint(Ink::Grey, &"─".repeat(WIDTH)).push("\n");
    }

    fn legend(&mut self, changes: &[&ResourceChange]) {
        self.say(if self.has(Behaviour::PlanNamesProviders) {
            "\nTerraform used the selected providers to generate the following execution plan. Resource \
             actions are indicated with the following symbols:"
        } else {
            "\nAn execution plan has been generated and is shown below.\n\
             Resource actions are indicated with the following symbols:"
        });
        for (action, meaning) in LEGEND {
            if changes.iter().any(|change| change.action == action) {
                self.start(0, change_action(action)).push(meaning).push("\n");
            }
        }
    }

    fn changes(&mut self, plan: &Plan, changes: &[&ResourceChange]) {
        self.push(&self.branded(if plan.errored {
            "\nTerraform planned the following actions, but then encountered a problem:\n"
        } else {
            "\nTerraform will perform the following actions:\n"
        }));
        for change in changes {
            self.resource(
                change,
                &Heading::of_change(change).in_release(change, self.terraform),
                &Diff::of_change(change).in_release(self.terraform),
            );
        }
        let counts = plan.counts();
        self.push("\n").paint(Ink::Bold, "Plan:");
        if counts.import > 0 {
            self.push(&format!(" {} to import,", counts.import));
        }
        self.push(&format!(
            " {} to add, {} to change, {} to destroy.\n",
            counts.add, counts.change, counts.destroy
        ));
    }

    fn resource(&mut self, change: &ResourceChange, heading: &Heading, diff: &Diff) {
        let comment = if change.action == Action::Forget { "\n # " } else { "\n  # " };
        self.push(comment).paint(Ink::Bold, &heading.subject).push(" ");
        if change.action.is_replace() || change.action == Action::Delete {
            self.paint(Ink::BoldRed, &heading.headline);
        } else {
            self.push(&self.branded(&heading.headline));
        }
        for note in &heading.notes {
            // Terraform indents the line of a move alike for every action.
            let comment = if note.starts_with("moved from") { "\n  # " } else { comment };
            self.push(comment).push(&format!("({note})"));
        }
        if change.importing.is_some() && change.action.is_replace() {
            self.push(comment).paint(Ink::Yellow, "Warning: this will destroy the imported resource");
        }
        let resource = &change.address.resource;
        let keyword = if resource.mode == Mode::Managed { "resource" } else { "data" };
        self.push("\n").start(0, change_action(change.action));
        self.push(&format!("{keyword} \"{}\" \"{}\" ", resource.type_name, resource.name));
        self.block(diff, self.setting(change.importing.is_some())).push("\n");
    }
}

fn is_shown(change: &ResourceChange) -> bool {
    match change.action {
        Action::NoOp => change.previous_address.is_some() || change.importing.is_some(),
        Action::Delete => change.address.resource.mode == Mode::Managed,
        _ => true,
    }
}
