//! The parts of a resource instance's address, as output spells it.

use crate::cursor::Cursor;

/// `module.a.type.name` for `module.a["x"].type.name[0]`.
pub fn without_keys(address: &str) -> String {
    let (mut names, mut cursor) = (String::new(), Cursor::new(address));
    while !cursor.rest.is_empty() {
        names.push_str(cursor.take_while(|c| c != '['));
        cursor.eat("[");
        cursor.string();
        if cursor.until("]").is_none() {
            break;
        }
    }
    names
}

/// `type.name` or `data.type.name`, without modules and keys.
pub fn resource(address: &str) -> String {
    let names = without_keys(address);
    let mut rest = names.split(' ').next().unwrap_or_default();
    while let Some((_, inner)) = rest.strip_prefix("module.").and_then(|rest| rest.split_once('.')) {
        rest = inner;
    }
    rest.to_owned()
}

pub fn resource_type(address: &str) -> &str {
    let mut cursor = Cursor::new(address);
    while let Some(rest) = cursor.rest.strip_prefix("module.") {
        cursor.rest = rest;
        cursor.take_while(|c| !matches!(c, '.' | '"'));
        cursor.quoted();
        cursor.eat("]");
        cursor.eat(".");
    }
    cursor.eat("data.");
    cursor.take_while(|c| !matches!(c, '.' | ' ' | '['))
}
