//! The values that the last run gave to what is written in the cursor's module.

use planscope_core::config::ModuleId;
use planscope_core::{ResourceChange, Step};
use planscope_explain::Written;
use planscope_scenario::join_path;
use planscope_scenario::report::StepKind;
use planscope_syntax::{Span, parse_expression};
use planscope_value::{Data, Value};

use super::Site;

/// A value, and the instance that it belongs to; empty if there is nothing to tell apart.
pub type Instance = (String, Value);

impl Site<'_> {
    pub(super) fn step(&self, kind: StepKind) -> Option<&Step> {
        self.workspace
            .run
            .steps
            .iter()
            .find(|step| step.revision == self.cursor.revision && step.kind == kind)
    }

    /// The value of an expression in each instance of the module.
    pub(super) fn evaluate(&self, step: &Step, expression: &str) -> Vec<Instance> {
        if let Some(values) = step.legacy.as_ref().and_then(|legacy| legacy.values.as_ref()) {
            let instances = self.modules(step).filter_map(|module| values.evaluate(module, expression));
            return instances.map(|(module, value)| (module.to_string(), value)).collect();
        }
        let Ok(expr) = parse_expression(expression, Span::default()) else { return vec![] };
        let instances = self.modules(step).flat_map(|module| step.evaluate(module, &expr));
        instances.map(|(module, value)| (module.to_string(), value)).collect()
    }

    /// The best-known value of an expression, for finding out what is inside it.
    pub(super) fn sample(&self, expression: &str) -> Option<Value> {
        let steps = [StepKind::Apply, StepKind::Plan].into_iter().filter_map(|kind| self.step(kind));
        steps.flat_map(|step| self.evaluate(step, expression)).map(|(_, value)| value).find(Value::is_present)
    }

    /// What each instance of the resource around the cursor has for one of its arguments.
    pub(super) fn argument_values(&self, step: &Step, name: &str) -> Vec<Instance> {
        let (Some(top), Some(names)) = (self.enclosing().next(), self.nested_names()) else { return vec![] };
        let modules: Vec<_> = self.modules(step).map(|module| &step.config.modules[module].address).collect();
        let resource = super::references::address(top.item);
        let is_instance = |address: &planscope_core::InstanceAddress| {
            address.resource.name == top.item.label(1)
                && address.resource.to_string() == resource
                && modules.contains(&&address.module.without_keys())
        };
        let changes = step.plan.as_ref().map_or(&[][..], |plan| &plan.changes);
        let objects: Vec<(&ResourceChange, &Value)> = match &step.applied {
            Some(applied) => {
                applied.operations.iter().map(|done| (&changes[done.change], &done.after)).collect()
            }
            None => changes.iter().map(|change| (change, &change.after)).collect(),
        };
        let objects = objects
            .into_iter()
            .map(|(change, value)| (&change.address, change.declaration.as_deref(), value));
        let reads = step
            .data
            .iter()
            .filter(|_| step.applied.is_none())
            .map(|read| (&read.address, None, &read.value));

        let mut found = vec![];
        for (address, declaration, object) in
            objects.chain(reads).filter(|(address, _, value)| is_instance(address) && !value.is_null())
        {
            let is_current = declaration
                .is_some_and(|block| step.config.sources.text(block.span.file) == self.cursor.text);
            let written = declaration.filter(|_| is_current).map(Written::resource);
            let label = if address.key.is_none() && address.module.is_root() {
                String::new()
            } else {
                address.to_string()
            };
            let holders = self.objects_at(object, written, &names).into_iter();
            found
                .extend(holders.map(|holder| (label.clone(), holder.attribute(name).marked(holder.marks()))));
        }
        found
    }

    /// The nested objects that the names lead to. Where the source is known, only those that the
    /// blocks around the cursor wrote.
    fn objects_at(&self, object: &Value, written: Option<Written>, names: &[&str]) -> Vec<Value> {
        let Some((name, rest)) = names.split_first() else { return vec![object.clone()] };
        let blocks = object.attribute(name).marked(object.marks());
        let elements = blocks.as_items().unwrap_or(std::slice::from_ref(&blocks));
        let is_ordered = !matches!(blocks.data(), Data::Set(_));
        let mut sources = written
            .and_then(|written| written.member(name))
            .map(|all| all.elements(elements, is_ordered).into_iter());
        let mut found = vec![];
        for element in elements {
            let source = sources.as_mut().and_then(Iterator::next).flatten();
            let holds_cursor = |source: &Written| {
                (source.span.start as usize..source.span.end as usize).contains(&self.offset)
            };
            if sources.is_none() || source.as_ref().is_some_and(holds_cursor) {
                found.extend(self.objects_at(&element.clone().marked(blocks.marks()), source, rest));
            }
        }
        found
    }

    /// The places where the cursor's module is used.
    fn modules<'s>(&'s self, step: &'s Step) -> impl Iterator<Item = ModuleId> + 's {
        let folders =
            step.config.modules.iter().map(|node| join_path(&self.revision.root, &node.module.folder));
        folders.enumerate().filter(|(_, folder)| *folder == self.folder).map(|(module, _)| module)
    }
}
