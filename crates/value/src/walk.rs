//! Visiting and rebuilding the inside of a value.

use crate::{Data, Path, Step, Value};

impl Value {
    /// The values directly inside a container.
    pub fn values(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.entries().iter().map(|(_, value)| value))
    }

    /// The values directly inside a container, each with the step that leads to it.
    pub fn children(&self) -> impl Iterator<Item = (Step, &Self)> {
        self.values().enumerate().map(|(index, child)| {
            let step = match &self.data {
                Data::Object(entries) => Step::Attribute(entries[index].0.clone()),
                Data::Map(entries) => Step::Key(entries[index].0.clone()),
                Data::Set(_) => Step::Element(child.clone()),
                _ => Step::Index(index),
            };
            (step, child)
        })
    }

    /// The value one step in. Attributes and keys stand in for each other.
    pub fn child(&self, step: &Step) -> Option<&Self> {
        match step {
            Step::Attribute(name) | Step::Key(name) => self.get(name),
            Step::Index(index) => self.items().get(*index),
            Step::Element(element) => self.items().iter().find(|item| *item == element),
        }
    }

    pub fn at(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, Self::child)
    }

    /// The same kind of container, with each child replaced. Any other value stays as it is.
    pub fn map_children(&self, change: &mut dyn FnMut(Step, &Self) -> Self) -> Self {
        if self.element_count() == 0 {
            return self.clone();
        }
        let children = self.children().map(|(step, child)| change(step, child));
        match self.as_entries() {
            Some(entries) => {
                self.with_entries(entries.iter().map(|(key, _)| key.clone()).zip(children).collect())
            }
            None => self.with_items(children.collect()),
        }
    }

    /// The value with the place at `path` replaced, if there is such a place.
    pub fn updated_at(&self, path: &[Step], change: &mut dyn FnMut(&Self) -> Self) -> Self {
        let Some((first, rest)) = path.split_first() else { return change(self) };
        let Some(target) = self.child(first) else { return self.clone() };
        self.map_children(&mut |_, child| {
            if std::ptr::eq(child, target) { child.updated_at(rest, change) } else { child.clone() }
        })
    }

    /// Visits the value and its inside, parents first. `visit` says whether to go further in.
    pub fn walk(&self, visit: &mut dyn FnMut(&Path, &Self) -> bool) {
        fn walk(value: &Value, path: &mut Path, visit: &mut dyn FnMut(&Path, &Value) -> bool) {
            if !visit(path, value) {
                return;
            }
            for (step, child) in value.children() {
                path.push(step);
                walk(child, path, visit);
                path.pop();
            }
        }
        walk(self, &mut Path::default(), visit);
    }
}
