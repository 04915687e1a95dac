//! Tells where two plans differ.

use planscope_value::{Data, Path, Value};

pub fn first_difference(ours: &Value, real: &Value, path: &Path) -> Option<String> {
    let same_keys = ours.entries().iter().map(|(key, _)| key).eq(real.entries().iter().map(|(key, _)| key));
    let shown = |value: &Value| shown(value, &|_| true);
    if shown(ours) == shown(real) {
        return None;
    }
    if ours.element_count() > 0 && ours.element_count() == real.element_count() && same_keys {
        return ours
            .children()
            .zip(real.values())
            .find_map(|((step, ours), real)| first_difference(ours, real, &path.join(step)));
    }
    Some(format!("{path}: the model has {}, the provider {}", shown(ours), shown(real)))
}

/// A value without what a configuration would leave out.
pub fn written(value: &Value) -> String {
    shown(value, &|inner| {
        !inner.is_null() && (inner.element_count() > 0 || !inner.is_known() || inner.ty().is_primitive())
    })
}

/// Sets are sorted by this text, which is the same for equal values and for any two unknowns.
fn shown(value: &Value, keeps: &dyn Fn(&Value) -> bool) -> String {
    match value.data() {
        Data::Unknown(_) => "unknown".into(),
        Data::List(items) | Data::Tuple(items) | Data::Set(items) => {
            let mut items: Vec<_> = items.iter().map(|item| shown(item, keeps)).collect();
            if matches!(value.data(), Data::Set(_)) {
                items.sort();
            }
            format!("[{}]", items.join(", "))
        }
        Data::Map(entries) | Data::Object(entries) => {
            let kept = entries.iter().filter(|(_, inner)| keeps(inner));
            let entries: Vec<_> =
                kept.map(|(key, inner)| format!("{key} = {}", shown(inner, keeps))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        _ => value.to_json().to_string(),
    }
}
