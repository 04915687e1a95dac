//! Files that a snippet reads and does not bring.

use std::collections::BTreeMap;

use planscope_core::Step;
use planscope_explain::locate::{Spot, encloses};
use planscope_scenario::join_path;
use planscope_syntax::ExprKind;

use super::keys::Keys;
use super::uses::Uses;
use crate::edits::Edits;

pub fn missing(step: &Step, edits: &mut Edits, notes: &mut Vec<String>) {
    let (keys, mut found) = (Keys::default(), BTreeMap::new());
    let errors = step.diagnostics.iter().filter(|error| error.summary == "Invalid function argument");
    let mut spans = errors.filter_map(|error| error.span).peekable();
    let needs = spans.peek().map(|_| Uses::of(step, &keys).files).unwrap_or_default();
    for span in spans {
        let Some(spot) = Spot::find(step, span) else { continue };
        let call = spot.nesting.iter().rev().find_map(|expr| match &*expr.kind {
            ExprKind::Call(call) => {
                Some((call.arguments.first().filter(|path| encloses(path.span, span)), needs.get(&expr.span)))
            }
            _ => None,
        });
        let Some((Some(path), Some(need))) = call else { continue };
        for path in
            spot.sites().iter().filter_map(|site| site.value(path)).filter(|path| path.marks().is_empty())
        {
            let name = join_path("", path.as_str().unwrap_or("."));
            // Nothing outside the configuration's folder can be among its files.
            if !name.starts_with(['/', '~', '.']) {
                let extension = name.rsplit('.').next().unwrap_or_default();
                found.insert(name.clone(), need.value(extension).as_str().unwrap_or_default().to_owned());
            }
        }
    }
    for (name, text) in found {
        edits.append(&name, &text);
        notes.push(format!("the file `{name}`"));
    }
}
