//! Small pieces of English.

/// How many items a sentence lists before it counts the rest.
const LISTED: usize = 3;

/// `no elements`, `1 element`, `2 elements`.
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// The form of a word that goes with the count.
pub fn agreeing(count: usize, one: &'static str, many: &'static str) -> &'static str {
    if count == 1 { one } else { many }
}

/// `a`, `a and b`, `a, b, c and 2 more`.
pub fn listed(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] if items.len() <= LISTED => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and {} more", items[..LISTED].join(", "), items.len() - LISTED),
    }
}
