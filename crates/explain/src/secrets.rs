//! Copies of sensitive values. Providers drop the mark when they copy an argument into a computed
//! attribute, such as `tags` into `tags_all`. Terraform then prints the copy, but explanations do not.

use planscope_value::{Data, Marks, Value};
use rustc_hash::FxHashSet;

/// The value, marked as sensitive if it repeats a text that is sensitive in `holder`.
pub fn concealed(value: &Value, holder: &Value) -> Value {
    let mut secrets = FxHashSet::default();
    add_secrets(holder, false, &mut secrets);
    let is_copy = !secrets.is_empty() && repeats(value, &secrets);
    value.clone().marked(if is_copy { Marks::SENSITIVE } else { Marks::empty() })
}

fn add_secrets<'a>(value: &'a Value, is_hidden: bool, secrets: &mut FxHashSet<&'a str>) {
    let is_hidden = is_hidden || value.is_sensitive();
    match value.data() {
        Data::String(text) if is_hidden && !text.is_empty() => drop(secrets.insert(text)),
        // One secret marks a whole set, and its other texts are everyday ones.
        Data::Set(_) => {}
        _ if is_hidden || value.deep_marks().contains(Marks::SENSITIVE) => {
            value.values().for_each(|child| add_secrets(child, is_hidden, secrets));
        }
        _ => {}
    }
}

fn repeats(value: &Value, secrets: &FxHashSet<&str>) -> bool {
    !value.is_sensitive()
        && (value.as_str().is_some_and(|text| secrets.contains(text))
            || value.values().any(|child| repeats(child, secrets)))
}
