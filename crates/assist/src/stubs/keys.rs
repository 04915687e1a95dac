//! The keys with which a snippet looks into its stubs, which only a run can tell.

use std::collections::BTreeMap;

use planscope_core::Step;
use planscope_explain::locate::Spot;
use planscope_syntax::{Accessor, ExprKind};
use planscope_value::Value;

/// The values that computed keys turned out to have, by their source text.
#[derive(Default)]
pub struct Keys(BTreeMap<String, Vec<Value>>);

impl Keys {
    pub fn of(&self, text: &str) -> Option<&Vec<Value>> {
        self.0.get(text).filter(|keys| !keys.is_empty())
    }

    /// Takes note of the keys that a step did not find, and returns whether any were new.
    pub fn learn(&mut self, step: &Step) -> bool {
        let mut is_new = false;
        for spot in step.diagnostics.iter().filter_map(|error| Spot::find(step, error.span?)) {
            let keys: Vec<_> = match &*spot.expr().kind {
                ExprKind::Access { accessors, .. } => accessors
                    .iter()
                    .filter_map(
                        |accessor| if let Accessor::Index { key, .. } = accessor { Some(key) } else { None },
                    )
                    .collect(),
                ExprKind::Call(call) => call.arguments.iter().skip(1).take(1).collect(),
                _ => vec![],
            };
            for key in keys {
                let known = self.0.entry(step.config.sources.snippet(key.span).to_owned()).or_default();
                let values = spot.sites().into_iter().filter_map(|site| site.value(key));
                for value in values.filter(|value| value.is_present() && value.marks().is_empty()) {
                    is_new |= !known.contains(&value);
                    known.push(value);
                }
            }
        }
        is_new
    }
}
