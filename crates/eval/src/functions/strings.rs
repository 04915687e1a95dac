use std::collections::BTreeSet;

use planscope_value::{Type, Value};
use unicode_segmentation::UnicodeSegmentation;

use super::{Bool, Call, Function, List, Num, Outcome, Parameter, Text, Trait, blame, fail, function};
use crate::limits::{allow_elements, allow_text};

pub(super) const ONE: &[Parameter] = &[Text.named("str")];

pub(super) const FUNCTIONS: &[Function] = &[
    function("upper", ONE, Text, "Puts a string in upper case.", |call| {
        text(call.text(0).chars().map(upper).collect::<String>())
    }),
    function("lower", ONE, Text, "Puts a string in lower case.", |call| {
        text(call.text(0).chars().filter_map(|letter| letter.to_lowercase().next()).collect::<String>())
    }),
    function("title", ONE, Text, "Puts the first letter of each word in upper case.", |call| {
        let ends_word =
            |c: char| if c.is_ascii() { !c.is_ascii_alphanumeric() && c != '_' } else { c.is_whitespace() };
        let pairs = std::iter::once(' ').chain(call.text(0).chars()).zip(call.text(0).chars());
        text(
            pairs
                .map(|(before, letter)| if ends_word(before) { title(letter) } else { letter })
                .collect::<String>(),
        )
    }),
    function("strrev", ONE, Text, "Reverses the characters of a string.", |call| {
        text(call.text(0).graphemes(true).rev().collect::<String>())
    }),
    function("chomp", ONE, Text, "Removes the line breaks at the end of a string.", |call| {
        text(call.text(0).trim_end_matches(['\r', '\n']))
    }),
    function("trimspace", ONE, Text, "Removes white space from both ends of a string.", |call| {
        text(call.text(0).trim())
    }),
    function(
        "trim",
        &[Text.named("str"), Text.named("cutset")],
        Text,
        "Removes any of the given characters from both ends of a string.",
        |call| {
            let cutset: BTreeSet<_> = call.text(1).chars().collect();
            text(call.text(0).trim_matches(|character| cutset.contains(&character)))
        },
    ),
    function(
        "trimprefix",
        &[Text.named("str"), Text.named("prefix")],
        Text,
        "Removes a prefix, if it is there.",
        |call| text(call.text(0).strip_prefix(call.text(1)).unwrap_or(call.text(0))),
    ),
    function(
        "trimsuffix",
        &[Text.named("str"), Text.named("suffix")],
        Text,
        "Removes a suffix, if it is there.",
        |call| text(call.text(0).strip_suffix(call.text(1)).unwrap_or(call.text(0))),
    ),
    function(
        "startswith",
        &[Text.named("str").or_unknown(), Text.named("prefix")],
        Bool,
        "Whether a string starts with another.",
        |call| {
            let prefix = call.text(1);
            Ok(match call.value(0).as_unknown().map(|unknown| &unknown.refinement.prefix) {
                None => call.text(0).starts_with(prefix).into(),
                Some(known) if known.len() >= prefix.len() => known.starts_with(prefix).into(),
                Some(_) => call.unknown(),
            })
        },
    ),
    function(
        "endswith",
        &[Text.named("str"), Text.named("suffix")],
        Bool,
        "Whether a string ends with another.",
        |call| Ok(call.text(0).ends_with(call.text(1)).into()),
    ),
    function(
        "strcontains",
        &[Text.named("str"), Text.named("substr")],
        Bool,
        "Whether a string holds another.",
        |call| Ok(call.text(0).contains(call.text(1)).into()),
    )
    .with(Trait::MAY_BE_NULL),
    function(
        "substr",
        &[Text.named("str"), Num.named("offset"), Num.named("length")],
        Text,
        "Part of a string. A negative offset counts from the end, and a length of -1 takes the rest.",
        substring,
    ),
    function(
        "indent",
        &[Num.named("spaces"), Text.named("str")],
        Text,
        "Puts spaces before every line but the first.",
        |call| {
            let spaces =
                usize::try_from(call.integer(0)?).or(Err("the number of spaces can't be negative"))?;
            allow_text(spaces)?;
            replace_all(call.text(1), "\n", &format!("\n{}", " ".repeat(spaces)))
        },
    ),
    function(
        "join",
        &[Text.named("separator"), List(&Text).named("lists").repeated()],
        Text,
        "Joins the strings of a list, with a separator between them.",
        join,
    ),
    function(
        "split",
        &[Text.named("separator"), Text.named("str")],
        List(&Text),
        "Cuts a string at each separator.",
        |call| {
            let (separator, whole) = (call.text(0), call.text(1));
            let parts = whole.split(separator).filter(|part| !separator.is_empty() || !part.is_empty());
            allow_elements(parts.clone().count())?;
            Ok(list_of_texts(parts))
        },
    ),
];

#[expect(clippy::unnecessary_wraps, reason = "it ends function bodies")]
pub(super) fn text(text: impl AsRef<str>) -> Outcome {
    Ok(Value::string(text.as_ref()))
}

pub(super) fn list_of_texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Value {
    Value::list(Type::String, texts.into_iter().map(Value::string))
}

/// Go maps each character to just one, so `ß` stays as it is.
fn upper(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    capitals.next().filter(|_| capitals.next().is_none()).unwrap_or(letter)
}

/// The upper case, but for letters that stand for two, and for Georgian, whose capitals start no word.
fn title(letter: char) -> char {
    match letter {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        'ა'..='ჿ' => letter,
        _ => upper(letter),
    }
}

pub(super) fn count_characters(text: &str) -> usize {
    if text.is_ascii() && !text.contains('\r') { text.len() } else { text.graphemes(true).count() }
}

/// The text before and after the first `count` characters.
pub(super) fn split_after(text: &str, count: usize) -> (&str, &str) {
    text.split_at(text.grapheme_indices(true).nth(count).map_or(text.len(), |(offset, _)| offset))
}

pub(super) fn replace_all(whole: &str, old: &str, new: &str) -> Outcome {
    allow_text(whole.matches(old).count().saturating_mul(new.len()))?;
    text(whole.replace(old, new))
}

fn substring(call: &mut Call) -> Outcome {
    let (whole, offset, length) = (call.text(0), call.integer(1)?, call.integer(2)?);
    let size = |number: i64| usize::try_from(number.unsigned_abs()).unwrap_or(usize::MAX);
    let skipped =
        if offset < 0 { count_characters(whole).saturating_sub(size(offset)) } else { size(offset) };
    let (_, rest) = split_after(whole, skipped);
    // After a negative offset, Terraform takes a length of zero for "the rest".
    text(if length < 0 || (length == 0 && offset < 0) { rest } else { split_after(rest, size(length)).0 })
}

fn join(call: &mut Call) -> Outcome {
    if call.arguments.len() < 2 {
        return fail("it needs a list to join");
    }
    if !call.is_wholly_known() {
        return Ok(call.unknown());
    }
    let mut parts = vec![];
    for index in 1..call.arguments.len() {
        for (position, item) in call.items(index).iter().enumerate() {
            let Some(part) = item.as_str() else {
                return blame(index, format!("element {position} is null"));
            };
            parts.push(part);
        }
    }
    allow_text(parts.len().saturating_mul(call.text(0).len()))?;
    text(parts.join(call.text(0)))
}
