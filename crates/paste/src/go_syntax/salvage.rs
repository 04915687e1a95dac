//! What is left of a value when part of its text is missing.

use planscope_value::{EcoString, Value};

use super::Reader;
use crate::cursor::Cursor;

/// Stands for a value that was cut off, and names the entries whose place was.
pub const CUT: &str = "…";

/// Adds to `start` the entries that `rest` still holds. If `rest` reaches the end of the value, those
/// just before its last brace belong to the value itself. Where the others belong is lost.
pub fn salvaged(start: &Value, rest: &str, reaches_end: bool) -> Value {
    let (mut strays, mut group, mut last_group) = (vec![], vec![], vec![]);
    let mut cursor = Cursor::new(rest);
    while let Some(at) = cursor.rest.find(['"', '}']) {
        let skipped = &cursor.rest[..at];
        cursor.rest = &cursor.rest[at..];
        if skipped.contains(|c: char| !", )".contains(c)) {
            strays.append(&mut group);
        }
        if cursor.eat("}") {
            strays.append(&mut last_group);
            last_group = std::mem::take(&mut group);
        } else if let Some(entry) = entry(&mut cursor) {
            strays.append(&mut last_group);
            group.push(entry);
        }
    }
    if !reaches_end {
        strays.append(&mut last_group);
    }
    strays.append(&mut group);
    if start.as_entries().is_none() && (start.as_str() != Some(CUT) || last_group.len() + strays.len() == 0) {
        return start.clone();
    }
    let strays = Value::object(strays);
    let strays = (strays.element_count() > 0).then(|| (CUT.into(), strays));
    Value::object(start.entries().iter().cloned().chain(last_group).chain(strays))
}

/// Always moves on, so that no text is read twice.
fn entry(cursor: &mut Cursor) -> Option<(EcoString, Value)> {
    cursor.eat("\"");
    let key = cursor.take_while(|c| c.is_alphanumeric() || "_-".contains(c));
    cursor.expect("\":")?;
    let mut reader = Reader::new(*cursor);
    let value = reader.value();
    *cursor = reader.cursor;
    (value.as_str() != Some(CUT)).then(|| (key.into(), value))
}
