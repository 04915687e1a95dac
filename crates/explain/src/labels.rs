//! A name for an element: the few fields that best tell it from the others.

use planscope_value::Value;
use rustc_hash::FxHashMap;

use crate::leaves::{is_blank, is_identifying, is_leaf, is_plain, leaves};
use crate::shown::{UNKNOWN, brief};

/// How many fields a label may quote.
const LABEL_FIELDS: usize = 2;

/// For each element, such as `name = "common"`.
pub fn labels(elements: &[Value]) -> Vec<String> {
    elements.iter().zip(telling_fields(elements)).map(|(element, fields)| joined(element, &fields)).collect()
}

/// For each element, the paths that its label quotes.
pub fn label_paths(elements: &[Value]) -> Vec<Vec<String>> {
    let paths = |fields: Vec<Field>| fields.into_iter().map(|(path, _)| path).collect();
    telling_fields(elements).into_iter().map(paths).collect()
}

/// The label of another version of an element, by the same paths if it has them.
pub fn label_by(element: &Value, paths: &[String]) -> Option<String> {
    let mut found = fields(element);
    found.retain(|(path, _)| paths.contains(path));
    found.sort_by_key(|(path, _)| paths.iter().position(|wanted| wanted == path));
    (!found.is_empty()).then(|| joined(element, &found))
}

/// A path, and the value there as it is quoted.
type Field = (String, String);

fn fields(element: &Value) -> Vec<Field> {
    let telling = leaves(element).into_iter().filter(|(_, value)| is_plain(value) && !is_blank(value));
    telling.map(|(path, value)| (path, brief(value))).collect()
}

fn telling_fields(elements: &[Value]) -> Vec<Vec<Field>> {
    let all: Vec<_> = elements.iter().map(fields).collect();
    let mut uses = FxHashMap::<&Field, usize>::default();
    for field in all.iter().flatten() {
        *uses.entry(field).or_default() += 1;
    }
    let best = |fields: &Vec<Field>| {
        let mut ranked: Vec<_> = fields.iter().collect();
        ranked.sort_by_cached_key(|field| {
            let (path, text) = field;
            (uses[field], path.matches('.').count(), !is_identifying(path), text.len())
        });
        let enough = if ranked.first().is_some_and(|best| uses[best] == 1) { 1 } else { LABEL_FIELDS };
        ranked.into_iter().take(enough).cloned().collect()
    };
    all.iter().map(best).collect()
}

fn joined(element: &Value, fields: &[Field]) -> String {
    match fields {
        _ if is_leaf(element) => brief(element),
        [] if element.is_wholly_known() => "{}".to_owned(),
        [] => UNKNOWN.to_owned(),
        _ => fields.iter().map(|(path, text)| format!("{path} = {text}")).collect::<Vec<_>>().join(", "),
    }
}
