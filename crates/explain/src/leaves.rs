//! Taking values apart: their leaves, and the leaves in which two differ.

use std::collections::BTreeSet;

use planscope_value::{Data, Marks, Step, Value, go_quote};

use crate::assignment::assign;
pub use crate::labels::labels;
use crate::shown::{brief, is_hidden};

/// A place where two values differ. A side that lacks the place has none.
#[derive(Clone, Debug)]
pub struct Difference {
    pub path: String,
    pub from: Option<Value>,
    pub to: Option<Value>,
}

impl Difference {
    /// Only one kind of nothing became another, such as `""` and null.
    pub fn is_blank(&self) -> bool {
        self.from.iter().chain(&self.to).all(is_blank) && self.from.is_some() && self.to.is_some()
    }

    /// A blank gave way to an unknown, as a computed attribute does when its element changes.
    pub fn is_recomputed(&self) -> bool {
        self.from.as_ref().is_some_and(is_blank) && self.to.as_ref().is_some_and(|value| !value.is_known())
    }

    /// An unknown turned out to be something.
    pub fn is_resolution(&self) -> bool {
        self.from.as_ref().is_some_and(|value| !value.is_known())
    }
}

/// Null, or the zero value that the SDK cannot tell from it.
pub fn is_blank(value: &Value) -> bool {
    match value.data() {
        Data::Null(_) => true,
        Data::Unknown(_) | Data::Object(_) => false,
        Data::Bool(value) => !value,
        Data::Number(number) => number.is_zero(),
        Data::String(text) => text.is_empty(),
        _ => value.element_count() == 0,
    }
}

/// Nothing in it is unknown, sensitive or hidden.
pub fn is_plain(value: &Value) -> bool {
    fn hides(value: &Value) -> bool {
        is_hidden(value) || value.values().any(hides)
    }
    value.is_wholly_known() && !value.deep_marks().contains(Marks::SENSITIVE) && !hides(value)
}

/// The last attribute on a path: `name` for `header[0].name`, and `tags` for `tags["a.b"]`.
pub fn last_name(path: &str) -> &str {
    let names = path.split_once("[\"").map_or(path, |(names, _)| names);
    names.rsplit('.').next().and_then(|name| name.split('[').next()).unwrap_or_default()
}

/// Whether a field of this name usually tells an element from its neighbours.
pub fn is_identifying(name: &str) -> bool {
    matches!(name.rsplit('_').next(), Some("name" | "id" | "key" | "sid"))
}

/// The path one step further. An element of a set goes by its position.
pub fn extended(path: &str, step: &Step, position: usize) -> String {
    match step {
        Step::Attribute(name) if path.is_empty() => name.to_string(),
        Step::Attribute(name) => format!("{path}.{name}"),
        Step::Key(key) => format!("{path}[{}]", go_quote(key)),
        Step::Index(_) | Step::Element(_) => format!("{path}[{position}]"),
    }
}

/// Lists of plain values read best on one line, and the inside of a sensitive value is never shown.
pub fn is_leaf(value: &Value) -> bool {
    value.is_sensitive()
        || value.element_count() == 0
        || (value.as_items().is_some()
            && value.values().all(|item| item.as_entries().is_none() && item.depth() == 0))
}

pub fn leaves(value: &Value) -> Vec<(String, &Value)> {
    fn add<'a>(path: String, value: &'a Value, leaves: &mut Vec<(String, &'a Value)>) {
        if is_leaf(value) {
            return leaves.push((path, value));
        }
        for (position, (step, child)) in value.children().enumerate() {
            add(extended(&path, &step, position), child, leaves);
        }
    }
    let mut leaves = vec![];
    add(String::new(), value, &mut leaves);
    leaves
}

/// The places where two values differ. Elements of sets are compared with their nearest counterparts.
pub fn differences(from: &Value, to: &Value) -> Vec<Difference> {
    let mut found = vec![];
    compare(String::new(), Some(from), Some(to), &mut found);
    found
}

/// Whether the two are the same to an SDK provider, which cannot tell null from a zero value.
pub fn differ_only_in_blanks(from: &Value, to: &Value) -> bool {
    differences(from, to).iter().all(Difference::is_blank)
}

fn compare(path: String, from: Option<&Value>, to: Option<&Value>, found: &mut Vec<Difference>) {
    let (Some(old), Some(new)) = (from, to) else {
        return found.push(Difference { path, from: from.cloned(), to: to.cloned() });
    };
    let opaque = |value: &Value| !value.is_present() || value.is_sensitive();
    if old == new || !(old.is_known() || new.is_known()) {
        return;
    }
    if opaque(old) || opaque(new) || (is_leaf(old) && is_leaf(new) && old.as_entries().is_none()) {
        let marks = old.deep_marks() | new.deep_marks();
        if old.unmarked_deep() != new.unmarked_deep() {
            found.push(Difference {
                path,
                from: Some(old.clone().marked(marks)),
                to: Some(new.clone().marked(marks)),
            });
        }
        return;
    }
    let keys: BTreeSet<_> = old.entries().iter().chain(new.entries()).map(|(key, _)| key).collect();
    for key in keys {
        let step = if matches!(new.data(), Data::Map(_)) { Step::Key } else { Step::Attribute };
        compare(extended(&path, &step(key.clone()), 0), old.get(key), new.get(key), found);
    }
    let (olds, news) = (old.items(), new.items());
    let counterparts = match new.data() {
        Data::Set(_) => assign(olds, news),
        _ => (0..news.len()).map(|index| (index < olds.len()).then_some(index)).collect(),
    };
    let mut left: Vec<_> = olds.iter().map(Some).collect();
    for (position, (counterpart, item)) in counterparts.into_iter().zip(news).enumerate() {
        let counterpart = counterpart.and_then(|index| left[index].take());
        compare(format!("{path}[{position}]"), counterpart, Some(item), found);
    }
    for (position, item) in left.into_iter().enumerate().filter(|(_, item)| item.is_some()) {
        compare(format!("{path}[{position}]"), item, None, found);
    }
}

/// Such as `` `port` goes from `80` to `443` ``.
pub fn described(leaf: &Difference) -> String {
    let subject = if leaf.path.is_empty() { "it".to_owned() } else { format!("`{}`", leaf.path) };
    match (leaf.from.as_ref().map(brief), leaf.to.as_ref().map(brief)) {
        (Some(from), Some(to)) => format!("{subject} goes from `{from}` to `{to}`"),
        (None, Some(to)) => format!("{subject} appears, as `{to}`"),
        _ => format!("{subject} disappears"),
    }
}
