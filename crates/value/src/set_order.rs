//! The order in which Terraform lists the elements of a set.

use std::cmp::Ordering;

use crate::go_syntax::push_go_quoted;
use crate::{Data, Value};

/// Sorts the elements and drops duplicates. Elements that hold an unknown might differ, so they all stay.
pub(crate) fn arrange(items: Vec<Value>) -> Vec<Value> {
    if items.len() < 2 {
        return items;
    }
    let mut keyed: Vec<_> = items.into_iter().map(|item| (sort_text(&item), item)).collect();
    keyed.sort_by(compare);
    if keyed[0].1.ty().is_primitive() {
        keyed.dedup_by(|(_, a), (_, b)| a.is_equal(b));
        keyed.shrink_to_fit();
        return keyed.into_iter().map(|(_, item)| item).collect();
    }
    // The text rounds numbers, so elements with one text can still differ.
    let mut distinct: Vec<Value> = Vec::with_capacity(keyed.len());
    for run in keyed.chunk_by(|a, b| a.0 == b.0) {
        let start = distinct.len();
        for (_, item) in run {
            if !item.is_wholly_known() || !distinct[start..].iter().any(|kept| kept.is_equal(item)) {
                distinct.push(item.clone());
            }
        }
    }
    distinct
}

/// Sorts anything by a value without marks, as a set would list those values.
pub fn in_set_order<T>(items: Vec<T>, value_of: impl Fn(&T) -> Value) -> Vec<T> {
    let key = |value: Value| (sort_text(&value), value);
    let mut keyed: Vec<_> = items.into_iter().map(|item| (key(value_of(&item)), item)).collect();
    keyed.sort_by(|(a, _), (b, _)| compare(a, b));
    keyed.into_iter().map(|(_, item)| item).collect()
}

fn compare((a_text, a): &(String, Value), (b_text, b): &(String, Value)) -> Ordering {
    let rank = |value: &Value| (value.is_null(), !value.is_known());
    match (a.data(), b.data()) {
        (Data::String(a), Data::String(b)) => a.cmp(b),
        (Data::Number(a), Data::Number(b)) => a.cmp(b),
        _ => rank(a).cmp(&rank(b)).then_with(|| a_text.cmp(b_text)),
    }
}

/// Containers are ordered by a text form of their content.
fn sort_text(value: &Value) -> String {
    let mut text = String::new();
    if !matches!(value.data(), Data::String(_) | Data::Number(_)) {
        push_sort_text(&mut text, value);
    }
    text
}

fn push_sort_text(text: &mut String, value: &Value) {
    let (open, close) = match value.data() {
        Data::Unknown(_) => return text.push('?'),
        Data::Null(_) => return text.push('~'),
        Data::Bool(flag) => return text.push(if *flag { 'T' } else { 'F' }),
        Data::Number(number) => return text.push_str(&number.to_general(Some(10))),
        Data::String(string) => return push_go_quoted(text, string),
        Data::List(_) | Data::Set(_) => ('[', ']'),
        Data::Map(_) => ('{', '}'),
        Data::Tuple(_) | Data::Object(_) => ('<', '>'),
    };
    text.push(open);
    for (index, child) in value.values().enumerate() {
        if let Data::Map(entries) = value.data() {
            push_go_quoted(text, &entries[index].0);
            text.push(':');
        }
        push_sort_text(text, child);
        text.push(';');
    }
    text.push(close);
}
