//! A diff of Terraform 0.11 or older, as Go prints it.

use planscope_value::{Marks, Value};

use crate::cursor::Cursor;
use crate::flatmap::{Entry, Node};

#[derive(Default)]
pub struct Dump {
    pub keys: Node,
    pub is_whole: bool,
}

impl Dump {
    pub fn read(text: &str) -> Self {
        let text =
            ["Diff Two (", "diff two:"].iter().find_map(|end| Cursor::new(text).until(end)).unwrap_or(text);
        let mut dump = Self::default();
        let mut cursor = Cursor::new(text);
        if cursor.eat("(*terraform.InstanceDiff)(nil)") || cursor.eat("<nil>") {
            return Self { is_whole: true, ..dump };
        }
        dump.is_whole =
            cursor.until("ResourceAttrDiff").is_some() && (cursor.eat("{") || cursor.eat("(nil)"));
        while !cursor.sees("}") && !cursor.sees(", Destroy") {
            let start = cursor;
            if let Some((key, entry)) = entry(&mut cursor) {
                dump.keys.insert(&key, entry);
                cursor.eat(",");
                continue;
            }
            dump.is_whole = false;
            cursor = start;
            if cursor.until("},").is_none() {
                break;
            }
        }
        dump
    }
}

/// Markdown takes the asterisks for emphasis, so they may be gone.
fn entry(cursor: &mut Cursor) -> Option<(String, Entry)> {
    let key = cursor.string()?;
    cursor.expect(":")?;
    cursor.eat("*");
    cursor.expect("terraform.ResourceAttrDiff{Old:")?;
    let old = Value::string(cursor.string()?);
    let new = Value::string(cursor.expect(", New:").and_then(|()| cursor.string())?);
    // Between these flags stands `NewExtra`, which may hold anything.
    let is_computed = cursor.eat(", NewComputed:true");
    let (flags, rest) = cursor.rest.split_at(cursor.rest.floor_char_boundary(20_000));
    let mut within = Cursor::new(flags);
    let skipped = within.until("RequiresNew:")?;
    if skipped.contains("ResourceAttrDiff") {
        return None;
    }
    let forces_replacement = within.eat("true");
    let marks = if within.until("}")?.contains("Sensitive:true") { Marks::SENSITIVE } else { Marks::empty() };
    cursor.rest = &cursor.rest[cursor.rest.len() - rest.len() - within.rest.len()..];
    let is_bare = is_computed && !new.as_str().is_some_and(|text| text.contains("${"));
    let new = if is_bare { Value::dynamic() } else { new };
    Some((key.into(), Entry { old: old.marked(marks), new: new.marked(marks), forces_replacement }))
}
