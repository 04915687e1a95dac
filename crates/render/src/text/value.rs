//! A value as `terraform output` and `terraform console` write it.

use planscope_value::{Data, Type, Value, go_quote};

/// Sensitive parts are never shown.
pub fn format_value(value: &Value) -> String {
    let mut text = String::new();
    write(&mut text, value, "\n");
    text
}

/// As Terraform 0.12 and 0.13 write it: with no hint of its type, and without the entries that are null.
pub fn format_untyped(value: &Value) -> String {
    let block = |open: &str, lines: Vec<String>, close: &str| {
        let body: String =
            lines.iter().flat_map(|item| item.lines()).flat_map(|line| ["\n  ", line]).collect();
        format!("{open}{body}{}{close}", if body.is_empty() { "" } else { "\n" })
    };
    match value.data() {
        _ if value.is_sensitive() => format_value(value),
        Data::Null(_) => "null".to_owned(),
        Data::String(text) => go_quote(text),
        Data::Tuple(_) | Data::List(_) | Data::Set(_) => {
            block("[", value.items().iter().map(|item| format_untyped(item) + ",").collect(), "]")
        }
        Data::Object(_) | Data::Map(_) => {
            let present = value.entries().iter().filter(|(_, item)| !item.is_null());
            block(
                "{",
                present.map(|(key, item)| format!("{} = {}", go_quote(key), format_untyped(item))).collect(),
                "}",
            )
        }
        _ => format_value(value),
    }
}

/// `newline` is a line break with the current indentation.
fn write(out: &mut String, value: &Value, newline: &str) {
    if value.is_sensitive() {
        return out.push_str("(sensitive value)");
    }
    let (open, close) = match value.data() {
        Data::Unknown(_) => return out.push_str("(known after apply)"),
        Data::Null(ty) => return out.push_str(&null(ty)),
        Data::Bool(flag) => return out.push_str(&flag.to_string()),
        Data::Number(number) => return out.push_str(&number.to_string()),
        Data::String(text) => return string(out, text, newline),
        Data::Tuple(_) => ("[", "]"),
        Data::List(_) => ("tolist([", "])"),
        Data::Set(_) => ("toset([", "])"),
        Data::Object(_) => ("{", "}"),
        Data::Map(_) => ("tomap({", "})"),
    };
    let inner = format!("{newline}  ");
    out.push_str(open);
    for item in value.items() {
        out.push_str(&inner);
        write(out, item, &inner);
        out.push(',');
    }
    for (key, item) in value.entries() {
        out.push_str(&inner);
        string(out, key, &inner);
        out.push_str(" = ");
        write(out, item, &inner);
    }
    if value.element_count() > 0 {
        out.push_str(newline);
    }
    out.push_str(close);
}

fn null(ty: &Type) -> String {
    let collection =
        |kind: &str, element: &Type| format!("to{kind}(null) /* of {} */", element.friendly_name());
    match ty {
        Type::Dynamic => "null".to_owned(),
        Type::Bool | Type::Number | Type::String => format!("to{}(null)", ty.friendly_name()),
        Type::List(element) => collection("list", element),
        Type::Set(element) => collection("set", element),
        Type::Map(element) => collection("map", element),
        Type::Tuple(_) | Type::Object(_) => format!("null /* {} */", ty.friendly_name()),
    }
}

fn string(out: &mut String, text: &str, newline: &str) {
    if !text.contains('\n') {
        return out.push_str(&go_quote(text));
    }
    let lines: rustc_hash::FxHashSet<&str> = text.split('\n').map(str::trim).collect();
    let mut marker = "EOT".to_owned();
    while lines.contains(marker.as_str()) {
        marker.push('_');
    }
    let opener = if newline == "\n" { "<<" } else { "<<-" };
    out.extend([opener, &marker, newline, &text.replace('\n', newline), newline, &marker]);
}
