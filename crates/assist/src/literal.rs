//! Values as source text.

use planscope_syntax::is_identifier;
use planscope_value::{Data, Value, go_quote};

/// `indent` is that of the line on which the text starts. A set is written as a list.
pub fn literal(value: &Value, indent: &str) -> String {
    let inner = format!("{indent}  ");
    match value.data() {
        Data::Null(_) | Data::Unknown(_) => "null".to_owned(),
        Data::Bool(flag) => flag.to_string(),
        Data::Number(number) => number.to_string(),
        Data::String(text) => quoted(text),
        Data::List(_) | Data::Set(_) | Data::Tuple(_) => {
            let items: Vec<_> = value.values().map(|item| literal(item, indent)).collect();
            format!("[{}]", items.join(", "))
        }
        _ if value.element_count() == 0 => "{}".to_owned(),
        _ => {
            let key = |name: &str| if is_identifier(name) { name.to_owned() } else { quoted(name) };
            let entries = value.entries().iter().map(|(name, value)| (key(name), literal(value, &inner)));
            format!("{{\n{}{indent}}}", assignments(&entries.collect::<Vec<_>>(), &inner))
        }
    }
}

pub fn quoted(text: &str) -> String {
    go_quote(text).replace("${", "$${").replace("%{", "%%{")
}

/// One line for each name and value, with the equals signs lined up.
pub fn assignments(entries: &[(String, String)], indent: &str) -> String {
    let width = entries.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    let lines: Vec<_> =
        entries.iter().map(|(name, value)| format!("{indent}{name:width$} = {value}\n")).collect();
    lines.concat()
}

/// Each line that has something on it, further in.
pub fn indented(text: &str, indent: &str) -> String {
    let lines = text.split_inclusive('\n');
    lines.flat_map(|line| [if line.trim().is_empty() { "" } else { indent }, line]).collect()
}
