//! `format` and `formatlist`. They are Go's own `Sprintf`, which converts nothing and writes its complaints
//! into the result: `format("%d", var.n)` gives `%!d(string=5)`.

use planscope_value::{Value, go_quote};

use super::{Call, Outcome, joined, modern};
use crate::go;
use crate::hil::term::{Term, Type};

pub fn format(call: &Call, mut pattern: &str, arguments: &[Term]) -> Outcome {
    let (mut pieces, mut next, mut is_reordered) = (Vec::<String>::new(), 0, false);
    let mut size = 0;
    while let Some((plain, rest)) = pattern.split_once('%') {
        size += pieces.last().map_or(0, String::len);
        if size > super::MAX_TEXT_BYTES {
            break;
        }
        pieces.push(plain.to_owned());
        let (settings, rest) =
            rest.split_at(rest.find(|each| !"+-# .0123456789[]".contains(each)).unwrap_or(rest.len()));
        let Some(verb) = rest.chars().next() else {
            pattern = "%!(NOVERB)";
            break;
        };
        pattern = &rest[verb.len_utf8()..];
        let mut settings = settings.to_owned();
        if let Some((before, (number, after))) =
            settings.split_once('[').and_then(|(a, b)| Some((a, b.split_once(']')?)))
        {
            is_reordered = true;
            let Some(at) = number.parse::<usize>().ok().filter(|at| (1..=arguments.len()).contains(at))
            else {
                pieces.push(format!("%!{verb}(BADINDEX)"));
                continue;
            };
            (next, settings) = (at - 1, [before, after].concat());
        }
        pieces.push(match arguments.get(next) {
            _ if verb == '%' => "%".to_owned(),
            Some(argument) => one(call, &settings, verb, argument)?,
            None => format!("%!{verb}(MISSING)"),
        });
        next += usize::from(verb != '%');
    }
    pieces.push(pattern.to_owned());
    if let Some(extra @ [_, ..]) = arguments.get(next..).filter(|_| !is_reordered) {
        pieces.push(format!("%!(EXTRA {})", extra.iter().map(typed).collect::<Vec<_>>().join(", ")));
    }
    joined(pieces.iter().map(String::as_str), "")
}

pub fn format_list(call: &Call) -> Outcome {
    let arguments = &call.arguments[1..];
    if arguments.is_empty() {
        return Err("no arguments to formatlist".into());
    }
    let lengths: Vec<_> = arguments.iter().filter_map(|term| Some(term.data().as_items()?.len())).collect();
    let count = *lengths.first().ok_or("formatlist requires at least one list argument")?;
    if let Some(other) = lengths.iter().find(|other| **other != count) {
        return Err(format!("format: mismatched list lengths: {count} != {other}"));
    }
    if arguments.iter().flat_map(Term::items).any(|item| item.as_str().is_none()) {
        return Err("list has non-string element (string)".into());
    }
    let mut weight = 0;
    let line = |at: usize| {
        let pick =
            |term: &Term| term.items().get(at).map_or_else(|| term.clone(), |item| Term::Data(item.clone()));
        let line = format(call, call[0].text(), &arguments.iter().map(pick).collect::<Vec<_>>())?;
        weight += line.text().len();
        if weight > super::MAX_TEXT_BYTES {
            Err("the result is too large for Planscope".into())
        } else {
            Ok(line.to_value())
        }
    };
    (0..count).map(line).collect()
}

/// As `%v` writes it.
pub fn plain(term: &Term) -> String {
    written(term, str::to_owned)
}

/// `text` writes a string, and each key and element of a collection.
fn written(term: &Term, text: fn(&str) -> String) -> String {
    let variable = |value: &Value| {
        text(&format!("{{Variable ({}): {}}}", Type::of(value).constant(), plain(&Term::Data(value.clone()))))
    };
    match term {
        Term::Bool(flag) => flag.to_string(),
        Term::Int(number) => number.to_string(),
        Term::Float(number) => go::format_float(*number, 21),
        Term::Data(value) if value.as_entries().is_some() => {
            let entries =
                value.entries().iter().map(|(key, value)| format!("{}:{}", text(key), variable(value)));
            format!("map[{}]", entries.collect::<Vec<_>>().join(" "))
        }
        Term::Data(value) if value.as_items().is_some() => {
            format!("[{}]", value.values().map(variable).collect::<Vec<_>>().join(" "))
        }
        Term::Data(_) => text(term.text()),
    }
}

fn typed(term: &Term) -> String {
    format!("{}={}", term.go_type(), plain(term))
}

fn one(call: &Call, settings: &str, verb: char, argument: &Term) -> Result<String, String> {
    let (verb, argument) = match (verb, argument) {
        ('v', Term::Int(_)) => ('d', argument.clone()),
        ('d' | 'b' | 'o' | 'x' | 'X', Term::Int(_)) | ('e' | 'E' | 'f' | 'g' | 'G', Term::Float(_)) => {
            (verb, argument.clone())
        }
        ('q', Term::Data(_)) => ('s', written(argument, go_quote).into()),
        ('x' | 'X', Term::Data(_)) => {
            let digits: Vec<_> = argument.text().bytes().map(|byte| format!("{byte:02x}")).collect();
            ('s', if verb == 'X' { digits.concat().to_uppercase() } else { digits.concat() }.into())
        }
        ('v', _) | ('s', Term::Data(_)) | ('t', Term::Bool(_)) => ('s', plain(argument).into()),
        _ => {
            let width = settings.split('.').next().filter(|_| argument.ty() == Type::Bool);
            let shown = one(call, width.unwrap_or(settings), 'v', argument)?;
            return Ok(format!("%!{verb}({}={shown})", argument.go_type()));
        }
    };
    if settings.is_empty() && matches!(verb, 's' | 'd') {
        return Ok(plain(&argument));
    }
    let arguments = &[format!("%{settings}{verb}").into(), argument];
    Ok(modern(&Call { name: "format", arguments, ..*call })?.text().to_owned())
}
