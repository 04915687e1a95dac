//! Strings, types and values as Go prints them, which is how Terraform's consistency errors show them.

use std::fmt::{self, Write};

use crate::{Data, Type, Unknown, Value};

/// A string in double quotes, with Go's escapes (`%q`).
pub fn go_quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    push_go_quoted(&mut quoted, text);
    quoted
}

pub(crate) fn push_go_quoted(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        let code = u32::from(character);
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            ' '..='~' => out.push(character),
            '\x07'..='\r' => out.extend(['\\', char::from(b"abtnvfr"[code as usize - 7])]),
            '\0'..='\x7f' => drop(write!(out, "\\x{code:02x}")),
            _ if is_printable(character) => out.push(character),
            '\0'..='\u{ffff}' => drop(write!(out, "\\u{code:04x}")),
            _ => drop(write!(out, "\\U{code:08x}")),
        }
    }
    out.push('"');
}

/// Whether Go prints a character beyond ASCII without an escape.
pub fn is_printable(character: char) -> bool {
    // Rust escapes the same categories, and combining marks too unless they follow a letter.
    String::from_iter(['a', character]).escape_debug().count() == 2
}

/// Displays a value or a type as a Go expression (`%#v`). Marks are not shown.
pub struct GoSyntax<'a, T>(pub &'a T);

impl fmt::Display for GoSyntax<'_, Type> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Type::Dynamic => f.write_str("cty.DynamicPseudoType"),
            Type::Bool => f.write_str("cty.Bool"),
            Type::Number => f.write_str("cty.Number"),
            Type::String => f.write_str("cty.String"),
            Type::List(element) => write!(f, "cty.List({})", GoSyntax(&**element)),
            Type::Set(element) => write!(f, "cty.Set({})", GoSyntax(&**element)),
            Type::Map(element) => write!(f, "cty.Map({})", GoSyntax(&**element)),
            Type::Tuple(items) if items.is_empty() => f.write_str("cty.EmptyTuple"),
            Type::Object(attributes) if attributes.is_empty() => f.write_str("cty.EmptyObject"),
            Type::Tuple(items) => call(f, "Tuple([]cty.Type", items.iter().map(|ty| (None, ty))),
            Type::Object(attributes) => call(
                f,
                "Object(map[string]cty.Type",
                attributes.iter().map(|(name, ty)| (Some(name.as_str()), ty)),
            ),
        }
    }
}

impl fmt::Display for GoSyntax<'_, Value> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let value = self.0;
        let kind = match value.data() {
            Data::Null(ty) => return write!(f, "cty.NullVal({})", GoSyntax(ty)),
            Data::Unknown(unknown) => return write_unknown(f, unknown),
            Data::Bool(flag) => return f.write_str(if *flag { "cty.True" } else { "cty.False" }),
            Data::String(text) => return write!(f, "cty.StringVal({})", go_quote(text)),
            Data::Number(number) if number.to_i64().is_some() => {
                return write!(f, "cty.NumberIntVal({number})");
            }
            Data::Number(number) if number.is_exact_f64() => {
                return write!(f, "cty.NumberFloatVal({})", number.to_general(None));
            }
            Data::Number(number) => return write!(f, "cty.MustParseNumberVal(\"{number}\")"),
            Data::List(_) => "List",
            Data::Set(_) => "Set",
            Data::Map(_) => "Map",
            Data::Tuple(_) => "Tuple",
            Data::Object(_) => "Object",
        };
        match (value.element_count(), value.as_entries()) {
            (0, _) => match value.ty().element() {
                Some(element) => write!(f, "cty.{kind}ValEmpty({})", GoSyntax(element)),
                None => write!(f, "cty.Empty{kind}Val"),
            },
            (_, Some(entries)) => {
                let entries = entries.iter().map(|(key, value)| (Some(key.as_str()), value));
                call(f, &format!("{kind}Val(map[string]cty.Value"), entries)
            }
            (_, None) => {
                call(f, &format!("{kind}Val([]cty.Value"), value.items().iter().map(|item| (None, item)))
            }
        }
    }
}

fn write_unknown(f: &mut fmt::Formatter, Unknown { ty, refinement, .. }: &Unknown) -> fmt::Result {
    if *ty == Type::Dynamic {
        return f.write_str("cty.DynamicVal");
    }
    write!(f, "cty.UnknownVal({})", GoSyntax(ty))?;
    let mut calls = String::new();
    if refinement.not_null {
        calls.push_str(".NotNull()");
    }
    if !refinement.prefix.is_empty() {
        write!(calls, ".StringPrefixFull({})", go_quote(&refinement.prefix))?;
    }
    for (side, bound) in [("Lower", &refinement.lower), ("Upper", &refinement.upper)] {
        if let Some(bound) = bound {
            let number = Value::number(bound.number.clone());
            write!(calls, ".Number{side}Bound({}, {})", GoSyntax(&number), bound.inclusive)?;
        }
    }
    if refinement.min_length > 0 {
        write!(calls, ".CollectionLengthLowerBound({})", refinement.min_length)?;
    }
    if let Some(length) = refinement.max_length {
        write!(calls, ".CollectionLengthUpperBound({length})")?;
    }
    match calls.as_str() {
        "" => Ok(()),
        ".NotNull()" => f.write_str(".RefineNotNull()"),
        _ => write!(f, ".Refine(){calls}.NewValue()"),
    }
}

fn call<'a, T: 'a>(
    f: &mut fmt::Formatter,
    head: &str,
    parts: impl Iterator<Item = (Option<&'a str>, &'a T)>,
) -> fmt::Result
where
    GoSyntax<'a, T>: fmt::Display,
{
    write!(f, "cty.{head}{{")?;
    for (index, (key, part)) in parts.enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        if let Some(key) = key {
            write!(f, "{}:", go_quote(key))?;
        }
        write!(f, "{}", GoSyntax(part))?;
    }
    f.write_str("})")
}
