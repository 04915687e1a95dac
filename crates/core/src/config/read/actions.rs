//! `action` blocks and their triggers, which are checked but never invoked.

use planscope_scenario::AssumptionKind;
use planscope_syntax::Block;

use super::Reader;
use super::overrides::Declaration;
use crate::config::schemas;

const EVENTS: [&str; 4] = ["before_create", "after_create", "before_update", "after_update"];

impl Reader<'_> {
    pub(super) fn action(&mut self, declaration: &Declaration) {
        let block = &declaration.block;
        let (kind, name) = (&block.labels[0], &block.labels[1]);
        self.check_name(kind, "Invalid action type name");
        self.check_name(name, "Invalid action name");
        let content = self.content(&declaration.body(), &schemas::ACTION);
        self.repetition(&content);
        self.single(&content, "config", "Duplicate config block");
        if let Some(provider) = content.expr("provider") {
            self.provider_reference(provider);
        }
        let address = format!("{}.{}", kind.text, name.text);
        let message =
            "Actions are not modelled: its arguments are not checked, and no plan shows it being invoked.";
        self.assume(AssumptionKind::NotModelled, format!("action.{address}"), message, block.header);
        self.claim(
            "action",
            address,
            block.header,
            &format!("Duplicate action {:?} configuration", kind.text),
        );
    }

    pub(super) fn action_trigger(&mut self, block: &Block) {
        let content = self.content(&block.body, &schemas::ACTION_TRIGGER);
        let choices = format!("The events are {}, without quotes.", EVENTS.join(", "));
        let mut events = vec![];
        for item in self.list(content.expr("events")) {
            let event = item.as_keyword().unwrap_or_default();
            if !EVENTS.contains(&event.as_str()) {
                self.error(item.span, &format!("Invalid \"event\" value {event}"), &choices);
            } else if events.contains(&event) {
                self.error(item.span, &format!("Duplicate {event:?} event"), "List each event once.");
            } else {
                events.push(event);
            }
        }
        if events.is_empty() {
            self.error(block.header, "No events specified", &choices);
        }
        let rule = "List actions of this module, each as action.TYPE.NAME.";
        let actions = self.list(content.expr("actions"));
        if actions.is_empty() {
            self.error(block.header, "No actions specified", rule);
        }
        for item in actions {
            let expr = item.as_native().unwrap_or_else(|| item.clone());
            if expr.traversals().first().is_none_or(|found| found.root != "action") {
                self.error(item.span, "Invalid action argument inside action_triggers", rule);
                self.error(item.span, "No actions specified", rule);
            }
        }
    }
}
