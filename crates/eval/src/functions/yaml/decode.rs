//! YAML as Terraform reads it: the booleans of YAML 1.1, the numbers of 1.2, and no custom tags.

use planscope_value::{Number, Type, Value, convert};
use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use crate::functions::encoding::decode_base64;
use crate::functions::timestamp::Timestamp;
use crate::functions::{Failure, Outcome, fail};
use crate::limits::{Limit, MAX_VALUE_DEPTH, allow_elements};

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: FxHashMap<usize, Value>,
    line: usize,
    /// The last character, if the last event ran to the end of the text.
    ends_with: Option<char>,
    source: &'a str,
    characters: usize,
}

pub(super) fn decode(source: &str) -> Outcome {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    let (parser, characters) = (Parser::new_from_str(source), source.chars().count());
    let mut reader =
        Reader { parser, anchors: FxHashMap::default(), line: 1, ends_with: None, source, characters };
    reader.document().map_err(|failure| match failure {
        Failure::Call(why) => format!("on line {}, {why}", reader.line).into(),
        other => other,
    })
}

impl<'a> Reader<'a> {
    fn document(&mut self) -> Outcome {
        let (Event::StreamStart, Event::DocumentStart(_)) = (self.next()?, self.next()?) else {
            return fail("there is no document");
        };
        let first = self.next()?;
        let value = self.node(first, 0)?;
        let (Event::DocumentEnd, Event::StreamEnd) = (self.next()?, self.next()?) else {
            return fail("a second document starts, and only one is allowed");
        };
        Ok(value)
    }

    fn next(&mut self) -> Result<Event<'a>, Failure> {
        let (event, place) = self.parser.next_event().ok_or("the text ends early")?.map_err(|error| {
            self.line = error.marker().line();
            error.info().to_owned()
        })?;
        self.line = place.start.line();
        self.ends_with = self.source.chars().next_back().filter(|_| place.end.index() == self.characters);
        Ok(event)
    }

    fn node(&mut self, event: Event, depth: usize) -> Outcome {
        if depth > MAX_VALUE_DEPTH {
            return Err(Limit::Depth.into());
        }
        let (value, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let text = self.without_added_break(&text, style);
                (scalar(text, style, core_tag(tag.as_deref())?)?, anchor)
            }
            Event::SequenceStart(anchor, tag) if matches!(core_tag(tag.as_deref())?, "" | "seq") => {
                (self.sequence(depth)?, anchor)
            }
            Event::MappingStart(anchor, tag) if matches!(core_tag(tag.as_deref())?, "" | "map") => {
                (self.mapping(depth)?, anchor)
            }
            Event::Alias(anchor) => {
                (self.anchors.get(&anchor).ok_or("an anchor is used inside itself")?.clone(), 0)
            }
            _ => return fail("the tag does not suit its value"),
        };
        // Aliases can double a value with each line.
        allow_elements(value.weight() as usize)?;
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    /// The parser ends a `|` or `>` block with a line break even where the text stops without one.
    fn without_added_break<'t>(&self, text: &'t str, style: ScalarStyle) -> &'t str {
        let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
        let last = self.ends_with.filter(|last| is_block && *last != '\n');
        text.strip_suffix('\n').filter(|rest| last.is_some_and(|last| rest.ends_with(last))).unwrap_or(text)
    }

    fn sequence(&mut self, depth: usize) -> Outcome {
        let mut items = vec![];
        loop {
            match self.next()? {
                Event::SequenceEnd => return Ok(Value::tuple(items)),
                event => items.push(self.node(event, depth + 1)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Outcome {
        let mut entries = vec![];
        loop {
            let key = match self.next()? {
                Event::MappingEnd => return Ok(Value::object(entries)),
                event => convert(&self.node(event, depth + 1)?, &Type::String).unwrap_or(Value::NULL),
            };
            let key = key.as_string().ok_or("a key must be a string, a number or a bool")?;
            let first = self.next()?;
            let value = self.node(first, depth + 1)?;
            if key == "<<" {
                entries.extend_from_slice(
                    value.as_entries().ok_or("<< merges one mapping, and not a list of them")?,
                );
                allow_elements(entries.len())?;
            } else {
                entries.push((key.clone(), value));
            }
        }
    }
}

/// The name of a tag such as `!!str`; empty for no tag.
fn core_tag(tag: Option<&Tag>) -> Result<&str, Failure> {
    match tag {
        None => Ok(""),
        Some(tag) if tag.is_yaml_core_schema() => Ok(&tag.suffix),
        Some(_) => fail("there is a custom tag, which Terraform does not read"),
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: &str) -> Outcome {
    let is_quoted = matches!(style, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted);
    let implied = match tag {
        "str" => return Ok(text.into()),
        "binary" => return decode_base64(text).and(Ok(text.into())),
        "" | "bool" | "int" | "float" | "null" | "timestamp" if is_quoted => Value::string(text),
        "" | "bool" | "int" | "float" | "null" | "timestamp" => implied(text)?,
        _ => return fail("there is a tag that Terraform does not read"),
    };
    match tag {
        // Even a block of text is interpreted first, so `yes` comes back as "true".
        "" if style != ScalarStyle::Plain => Ok(convert(&implied, &Type::String)?),
        "" => Ok(implied),
        _ if is_quoted || implied.as_str() != Some(text) || Timestamp::parse_yaml(text).is_some() => {
            Ok(implied)
        }
        "null" => Ok(Value::NULL),
        "int" | "float" => Ok(Value::number(Number::parse(&text.replace('_', ""))?)),
        _ => fail(format!("a value is not a valid !!{tag}")),
    }
}

/// What a value without quotes or a tag stands for.
fn implied(text: &str) -> Outcome {
    let radix = |prefix: &str, radix| {
        let digits = text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+'))?;
        Number::from_integer(u64::from_str_radix(digits, radix).ok()?.into()).ok()
    };
    let decimal = || Number::parse(text).ok().filter(|_| !text.contains(['p', 'P', 'f']));
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::NULL,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => true.into(),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => false.into(),
        ".nan" | ".NaN" | ".NAN" => return fail("Terraform has no NaN"),
        _ if matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF") => {
            Value::number(Number::infinity(text.starts_with('-')))
        }
        _ if let Some(time) = Timestamp::parse_yaml(text) => Value::string(time.to_string()),
        _ => radix("0x", 16)
            .or_else(|| radix("0o", 8))
            .or_else(decimal)
            .map_or_else(|| text.into(), Value::number),
    })
}
