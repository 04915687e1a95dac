//! `format` and `formatlist`.

use planscope_value::{Data, Number, Type, Value, convert};

use super::strings::{count_characters, split_after, text};
use super::{Any, Call, Failure, Function, List, Outcome, Parameter, Text, blame, fail, function};
use crate::limits::allow_text;
use crate::template::text_starting_with;

const PARAMETERS: &[Parameter] = &[Text.named("format"), Any.named("args").or_absent().repeated()];

pub(super) const FUNCTIONS: &[Function] = &[
    function(
        "format",
        PARAMETERS,
        Text,
        "Fills the % verbs of a format with the arguments, like printf.",
        |call| {
            if !call.is_wholly_known() {
                return Ok(text_starting_with(call.text(0).split_once('%').map_or("", |(start, _)| start)));
            }
            text(format(call.text(0), &call.arguments[1..])?)
        },
    ),
    function(
        "formatlist",
        PARAMETERS,
        List(&Text),
        "Formats once for each element of the lists among the arguments.",
        format_list,
    ),
];

fn format_list(call: &mut Call) -> Outcome {
    let arguments = &call.arguments[1..];
    let is_sequence = |value: &Value| {
        !value.is_null() && matches!(value.ty(), Type::List(_) | Type::Set(_) | Type::Tuple(_))
    };
    let (mut length, mut is_unknown) = (None, false);
    for (index, argument) in arguments.iter().enumerate() {
        if !is_sequence(argument) {
            is_unknown |= *argument == Value::dynamic();
            continue;
        }
        let (least, most) = argument.length_range();
        let is_counted = most == Some(least) && (argument.is_known() || !argument.ty().is_collection());
        is_unknown |= !is_counted || !argument.is_known();
        if is_counted && *length.get_or_insert(least) != least {
            return blame(index + 1, "all the lists must have the same length");
        }
    }
    if is_unknown {
        return Ok(call.unknown());
    }
    // Terraform stops reading a row at its first unknown, so the lists after that fall behind.
    let mut columns: Vec<_> =
        arguments.iter().map(|argument| argument.as_items().map(<[Value]>::iter)).collect();
    let mut bytes = 0;
    let rows = (0..length.unwrap_or(1)).map(|index| {
        let cells = columns
            .iter_mut()
            .zip(arguments)
            .map(|(column, whole)| column.as_mut().map_or(Some(whole), Iterator::next));
        let Some(row) =
            cells.map(|cell| cell.filter(|cell| cell.is_wholly_known()).cloned()).collect::<Option<Vec<_>>>()
        else {
            return Ok(Value::unknown(Type::String).refined_not_null());
        };
        let formatted = format(call.text(0), &row).map_err(|failure| match failure {
            Failure::Argument(_, why) | Failure::Call(why) => format!("for element {index}, {why}").into(),
            limit @ Failure::Limit(_) => limit,
        })?;
        bytes += formatted.len();
        allow_text(bytes)?;
        text(formatted)
    });
    Ok(Value::list(Type::String, rows.collect::<Result<Vec<_>, _>>()?))
}

/// `%`, flags, width, `.precision`, `[argument]` and a letter.
struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    argument: Option<usize>,
    letter: char,
}

fn format(pattern: &str, arguments: &[Value]) -> Result<String, Failure> {
    let (mut result, mut rest, mut position, mut highest) = (String::new(), pattern, 0, 0);
    while let Some((literal, after)) = rest.split_once('%') {
        result.push_str(literal);
        if let Some(after) = after.strip_prefix('%') {
            result.push('%');
            rest = after;
            continue;
        }
        let offset = pattern.len() - after.len() - 1;
        let (verb, after) = Verb::parse(after)
            .ok_or_else(|| format!("the % at offset {offset} starts no verb; write %% for a percent sign"))?;
        position = verb.argument.unwrap_or(position + 1);
        highest = highest.max(position);
        let Some(argument) = arguments.get(position - 1) else {
            return fail(format!(
                "the verb at offset {offset} needs argument {position}, but there are {}",
                arguments.len()
            ));
        };
        allow_text(result.len().saturating_add(verb.width).saturating_add(verb.precision.unwrap_or(0)))?;
        result += &verb
            .apply(argument)
            .map_err(|why| format!("%{} can't show argument {position}: {why}", verb.letter))?;
        rest = after;
    }
    if highest < arguments.len() {
        return blame(
            highest + 1,
            format!("the format uses only {highest} of the {} arguments", arguments.len()),
        );
    }
    Ok(result + rest)
}

fn leading_number(text: &str) -> (usize, &str) {
    let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    (if digits.is_empty() { 0 } else { digits.parse().unwrap_or(usize::MAX) }, rest)
}

impl<'a> Verb<'a> {
    /// Reads what follows a `%`, and returns the text after it too.
    fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let rest = text.trim_start_matches(['0', '#', '-', '+', ' ']);
        let flags = &text[..text.len() - rest.len()];
        let (width, rest) = leading_number(rest);
        let (precision, rest) =
            rest.strip_prefix('.').map(leading_number).map_or((None, rest), |(n, rest)| (Some(n), rest));
        let (argument, rest) =
            match rest.strip_prefix('[').filter(|inside| !inside.starts_with('0')).map(leading_number) {
                Some((index @ 1.., rest)) => (Some(index), rest.strip_prefix(']')?),
                _ => (None, rest),
            };
        let letter = rest.chars().next().filter(char::is_ascii_alphabetic)?;
        Some((Self { flags, width, precision, argument, letter }, &rest[1..]))
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn apply(&self, value: &Value) -> Result<String, String> {
        let converted = |ty| convert(value, &ty).map_err(|error| error.to_string());
        let number = || converted(Type::Number).map(|number| number.as_number().cloned().unwrap_or(0.into()));
        let json = |value: &Value| value.to_json_text().map_err(|error| error.to_string());
        Ok(match (self.letter, value.data()) {
            ('v', Data::String(text)) if !self.has('#') => self.pad(text),
            ('v', Data::Number(number)) if !self.has('#') => self.pad(&number.to_general(None)),
            ('v', _) => self.pad(&json(value)?),
            (_, Data::Null(_)) => return Err("it is null".into()),
            ('t', _) => json(&converted(Type::Bool)?)?,
            ('b' | 'd' | 'o' | 'x' | 'X', _) => self.integer(&number()?)?,
            ('e' | 'E' | 'f' | 'g' | 'G', _) => self.real(&number()?),
            ('s' | 'q', _) => {
                let whole = converted(Type::String)?;
                let whole = whole.as_str().unwrap_or_default();
                let shown = self
                    .precision
                    .filter(|count| *count > 0)
                    .map_or(whole, |count| split_after(whole, count).0);
                if self.letter == 's' { self.pad(shown) } else { self.pad(&json(&shown.into())?) }
            }
            _ => return Err("there is no such verb".into()),
        })
    }

    fn pad(&self, text: &str) -> String {
        let missing = if self.width == 0 { 0 } else { self.width.saturating_sub(count_characters(text)) };
        let padding = if self.has('0') { "0" } else { " " }.repeat(missing);
        if self.has('-') { [text, &padding] } else { [&padding, text] }.concat()
    }

    fn integer(&self, number: &Number) -> Result<String, String> {
        let integer =
            number.truncated().filter(|_| number.is_integer()).ok_or("a whole number is required")?;
        if self.precision == Some(0) && number.is_zero() {
            return Ok(String::new());
        }
        let (radix, prefix) = match self.letter {
            'b' => (2, "0b"),
            'o' => (8, "0"),
            'x' | 'X' => (16, "0x"),
            _ => (10, ""),
        };
        let digits = integer.magnitude().to_str_radix(radix);
        let digits = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len())) + &digits;
        let head = [
            self.sign(number.is_sign_negative() && !number.is_zero()),
            if self.has('#') { prefix } else { "" },
        ]
        .concat();
        let result = self.align(&head, &digits, self.has('0') && !self.has('-') && self.precision.is_none());
        Ok(if self.letter == 'X' { result.to_ascii_uppercase() } else { result })
    }

    fn real(&self, number: &Number) -> String {
        let shown = match self.letter {
            'e' | 'E' => number.to_scientific(self.precision.or(Some(6))),
            'f' => number.to_fixed(self.precision.or(Some(6))),
            _ => number.to_general(self.precision),
        };
        let digits = shown.trim_start_matches(['-', '+']);
        let digits =
            if self.letter.is_ascii_uppercase() { digits.replace('e', "E") } else { digits.to_owned() };
        let sign = match number.is_sign_negative() {
            false if number.is_infinite() => {
                if self.has(' ') {
                    " "
                } else {
                    "+"
                }
            }
            negative => self.sign(negative),
        };
        self.align(sign, &digits, self.has('0') && !number.is_infinite())
    }

    fn sign(&self, negative: bool) -> &'static str {
        if negative {
            "-"
        } else {
            ["+", " "].into_iter().find(|sign| self.flags.contains(sign)).unwrap_or("")
        }
    }

    fn align(&self, head: &str, digits: &str, with_zeros: bool) -> String {
        let padding =
            if with_zeros { "0" } else { " " }.repeat(self.width.saturating_sub(head.len() + digits.len()));
        match (with_zeros, self.has('-')) {
            (true, _) => [head, &padding, digits],
            (_, true) => [head, digits, &padding],
            _ => [&padding, head, digits],
        }
        .concat()
    }
}
