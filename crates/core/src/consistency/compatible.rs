//! Whether a later value keeps the promises of an earlier one: what was known must not change.

use planscope_provider::schema::{Block, NestedBlock, Nesting};
use planscope_value::{Data, GoSyntax, Marks, Path, Step, Type, Value};

use super::InconsistencyKind::{
    ActualElementUnmatched, ElementAppeared, ElementVanished, LengthChanged, PlannedElementUnmatched,
    ValueChanged,
};
use super::{Checker, Inconsistency};

/// Checks the final plan against the first, or the result of an apply against the final plan.
pub fn incompatibilities(schema: &Block, planned: &Value, actual: &Value) -> Vec<Inconsistency> {
    let mut checker = Checker::default();
    checker.object(schema, planned, actual);
    checker.found
}

/// Whether Terraform takes `actual` for the planned set element. `block` is the elements' schema if
/// the set is one of blocks, and `None` if it is an attribute.
pub fn elements_correlate(block: Option<&Block>, planned: &Value, actual: &Value) -> bool {
    Checker::passes(|checker| match block {
        Some(block) => checker.object(block, planned, actual),
        None => checker.value(planned, actual),
    })
}

impl Checker {
    fn object(&mut self, schema: &Block, planned: &Value, actual: &Value) {
        let subject = if self.path.is_empty() { "Root object " } else { "" };
        match (planned.is_null(), actual.is_null()) {
            _ if planned == actual => return,
            (true, true) => return,
            (true, false) => {
                return self.add(ValueChanged, format_args!("{subject}was absent, but now present"));
            }
            (false, true) => {
                return self.add(ValueChanged, format_args!("{subject}was present, but now absent"));
            }
            (false, false) => {}
        }
        let hidden = planned.is_sensitive() || actual.is_sensitive();
        for attribute in &schema.attributes {
            self.within(Step::Attribute(attribute.name.clone()), |checker| {
                let (planned, actual) =
                    (planned.attribute(&attribute.name), actual.attribute(&attribute.name));
                let marks = planned.deep_marks() | actual.deep_marks();
                if !(hidden || attribute.sensitive || marks.contains(Marks::SENSITIVE)) {
                    checker.value(&planned, &actual);
                } else if !elements_correlate(None, &planned.unmarked_deep(), &actual.unmarked_deep()) {
                    checker.add(ValueChanged, format_args!("inconsistent values for sensitive attribute"));
                }
            });
        }
        for nested in &schema.blocks {
            self.within(Step::Attribute(nested.name.clone()), |checker| {
                checker.blocks(nested, &planned.attribute(&nested.name), &actual.attribute(&nested.name));
            });
        }
    }

    fn blocks(&mut self, nested: &NestedBlock, planned: &Value, actual: &Value) {
        let (planned_count, actual_count) = (planned.element_count(), actual.element_count());
        match nested.nesting {
            _ if !planned.is_known() => {}
            Nesting::Single | Nesting::Group => self.object(&nested.block, planned, actual),
            _ if planned.is_null() || !actual.is_present() => {}
            Nesting::Set => self.set(Some(&nested.block), planned, actual),
            _ if planned_count != actual_count => self.add(
                LengthChanged { planned: planned_count, actual: actual_count },
                format_args!("block count changed from {planned_count} to {actual_count}"),
            ),
            Nesting::List | Nesting::Map => {
                for (step, planned) in planned.children() {
                    if let Some(actual) = actual.child(&step) {
                        self.within(step, |checker| checker.object(&nested.block, planned, actual));
                    }
                }
            }
        }
    }

    fn value(&mut self, planned: &Value, actual: &Value) {
        let (was, now, ty) = (GoSyntax(planned), GoSyntax(actual), planned.ty());
        match (planned.data(), actual.data()) {
            _ if ty == Type::Dynamic || planned == actual => {}
            _ if !actual.ty().conforms_to(&ty) => {
                self.add(
                    ValueChanged,
                    format_args!("wrong final value type: {} required", ty.friendly_name()),
                );
            }
            (Data::Unknown(unknown), _) => {
                if !unknown.refinement.admits(actual) {
                    let message =
                        format_args!("final value {now} does not conform to planning placeholder {was}");
                    self.add(ValueChanged, message);
                }
            }
            (Data::Null(_), Data::Null(_)) => {}
            (_, Data::Null(_)) => self.add(ValueChanged, format_args!("was {was}, but now null")),
            (Data::Null(_), _) => self.add(ValueChanged, format_args!("was null, but now {now}")),
            (_, Data::Unknown(_)) => self.add(ValueChanged, format_args!("was known, but now unknown")),
            (Data::Set(_), _) => self.set(None, planned, actual),
            _ if ty.is_primitive() => self.add(ValueChanged, format_args!("was {was}, but now {now}")),
            _ => self.keyed(planned, actual),
        }
    }

    fn keyed(&mut self, planned: &Value, actual: &Value) {
        let key = |step: &Step| {
            let bracketed = Path(vec![step.clone()]).to_string();
            bracketed[1..bracketed.len() - 1].to_owned()
        };
        for (step, planned) in planned.children() {
            match actual.child(&step) {
                Some(actual) => self.within(step, |checker| checker.value(planned, actual)),
                None => self
                    .add(ElementVanished(step.clone()), format_args!("element {} has vanished", key(&step))),
            }
        }
        for (step, _) in actual.children().filter(|(step, _)| planned.child(step).is_none()) {
            self.add(ElementAppeared(step.clone()), format_args!("new element {} has appeared", key(&step)));
        }
    }

    /// Each element needs a counterpart, but several may share one: a set can shrink, never grow.
    fn set(&mut self, block: Option<&Block>, planned: &Value, actual: &Value) {
        let hidden = planned.is_sensitive() || actual.is_sensitive();
        let shown =
            |element: &Value| if hidden { "(sensitive value)".into() } else { GoSyntax(element).to_string() };
        let (planned, actual) = (planned.items(), actual.items());
        let lost = unmatched(planned, actual, |planned, actual| elements_correlate(block, planned, actual));
        for element in &lost {
            let text = if self.verdict_only { String::new() } else { shown(element) };
            let message =
                format_args!("planned set element {text} does not correlate with any element in actual");
            self.add(PlannedElementUnmatched((*element).clone()), message);
        }
        if lost.is_empty() {
            for element in
                unmatched(actual, planned, |actual, planned| elements_correlate(block, planned, actual))
            {
                let text = if self.verdict_only { String::new() } else { shown(element) };
                let message =
                    format_args!("actual set element {text} does not correlate with any element in plan");
                self.add(ActualElementUnmatched(element.clone()), message);
            }
        }
        let (planned, actual) = (planned.len(), actual.len());
        if planned < actual {
            let subject = if block.is_some() { "block set " } else { "" };
            let message = format_args!("{subject}length changed from {planned} to {actual}");
            self.add(LengthChanged { planned, actual }, message);
        }
    }
}

/// The elements with no counterpart among `others`.
fn unmatched<'a>(
    elements: &'a [Value],
    others: &[Value],
    fits: impl Fn(&Value, &Value) -> bool,
) -> Vec<&'a Value> {
    // Both are sorted alike, so the counterpart is usually at or just after the last one found.
    let mut last = 0;
    let mut has_counterpart = |element: &Value| {
        let found = (last..others.len()).chain(0..last).find(|index| fits(element, &others[*index]));
        last = found.unwrap_or(last);
        found.is_some()
    };
    elements.iter().filter(|element| !has_counterpart(element)).collect()
}
