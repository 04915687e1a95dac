//! What a consistency error says after its path.

use planscope_value::{Path, Value};

use crate::cursor::{Cursor, shortened};
use crate::go_syntax::{CUT, Quoted, salvaged, value_before};

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// An element of the earlier or the later set matches none of the other.
    Unmatched {
        is_planned: bool,
        element: Quoted,
    },
    Changed {
        from: Quoted,
        to: Quoted,
    },
    /// The values differ, and are sensitive.
    Hidden,
    Length {
        from: usize,
        to: usize,
    },
    /// An element under this key or index; without one, the block or resource itself.
    Appeared(Option<String>),
    Vanished(Option<String>),
    Action {
        from: String,
        to: String,
    },
    /// The planned value of an attribute that is neither set nor computed.
    NotComputed(Option<Quoted>),
    StillUnknown,
    ReplacesMissing(String),
    /// Terraform's own words, which need no translation.
    Other(String),
    CutOff,
}

const NO_ACTUAL: &str = "does not correlate with any element in actual";
const NO_PLANNED: &str = "does not correlate with any element in plan";
const NO_MATCH: &str = "does not correlate with";

/// How each problem starts.
const OPENINGS: [&str; 11] = [
    "planned set element",
    "actual set element",
    "was cty.",
    "was null, but now",
    "was known, but now unknown",
    "block count changed from",
    "length changed from",
    "new element",
    "inconsistent values for sensitive attribute",
    "planned value cty.",
    "Root resource was",
];

impl Problem {
    pub fn read(mut cursor: Cursor) -> Self {
        let words = cursor.rest.trim().trim_end_matches('.');
        let known = Self::with_values(&mut cursor).or_else(|| Self::without_values(Cursor::new(words)));
        known.unwrap_or_else(|| {
            if words.is_empty() || words.contains(CUT) {
                Self::CutOff
            } else {
                Self::Other(shortened(words.split(" cty.").next().unwrap_or(words), 200))
            }
        })
    }

    /// Whether both go from the same value or to the same value, as a reference and its source do.
    pub fn shares_value_with(&self, other: &Self) -> bool {
        let (Self::Changed { from, to }, Self::Changed { from: other_from, to: other_to }) = (self, other)
        else {
            return false;
        };
        [(from, other_from), (to, other_to)]
            .iter()
            .any(|(own, other)| own == other && !planscope_explain::is_blank(&own.value))
    }

    fn with_values(cursor: &mut Cursor) -> Option<Self> {
        let whole = |value| Quoted { value, is_whole: true };
        let is_planned = cursor.eat("planned set element");
        if is_planned || cursor.eat("actual set element") {
            if cursor.sees("(sensitive") {
                return Some(Self::Hidden);
            }
            return Some(Self::Unmatched { is_planned, element: value_before(cursor, &[NO_MATCH]) });
        }
        if cursor.eat("was known, but now unknown") {
            return Some(Self::Changed { from: whole(Value::string(CUT)), to: whole(Value::dynamic()) });
        }
        if cursor.eat("final value") {
            let to = value_before(cursor, &["does not conform to planning placeholder"]);
            return Some(Self::Changed { from: value_before(cursor, &[]), to });
        }
        if cursor.sees("was null") || cursor.sees("was cty.") {
            cursor.eat("was");
            let from = if cursor.eat("null, but now") {
                whole(Value::NULL)
            } else {
                value_before(cursor, &[", but now"])
            };
            let to = if cursor.eat("null") { whole(Value::NULL) } else { value_before(cursor, &[]) };
            return Some(Self::Changed { from, to });
        }
        cursor.expect("planned value")?;
        let start = cursor.rest;
        let endings =
            ["does not match config value", "for a non-computed attribute", "for unknown dynamic block"];
        let planned = value_before(cursor, &endings);
        let said = |ending| Cursor::new(&start[..start.len() - cursor.rest.len()]).until(ending).is_some();
        Some(if said(endings[1]) {
            Self::NotComputed(Some(planned))
        } else if said(endings[2]) {
            Self::Changed { from: whole(Value::dynamic()), to: planned }
        } else {
            Self::Changed { from: value_before(cursor, &["nor prior value"]), to: planned }
        })
    }

    fn without_values(mut cursor: Cursor) -> Option<Self> {
        let mut says = |phrases: &[&str]| phrases.iter().any(|phrase| cursor.eat(phrase));
        says(&["Root resource", "Root object"]);
        if says(&["was absent, but now present", "planned for existence but config wants absence"]) {
            Some(Self::Appeared(None))
        } else if says(&["was present, but now absent", "planned for absence but config wants existence"]) {
            Some(Self::Vanished(None))
        } else if says(&["inconsistent values for sensitive", "sensitive planned value does not match"]) {
            Some(Self::Hidden)
        } else if says(&["sensitive planned value for a non-computed"]) {
            Some(Self::NotComputed(None))
        } else if says(&["block count changed from", "block set length changed from", "length changed from"])
        {
            Some(Self::Length {
                from: cursor.count()?,
                to: cursor.expect("to").and_then(|()| cursor.count())?,
            })
        } else if says(&["block count in plan (", "count in plan ("]) {
            let mut count = || {
                cursor.eat("cty.NumberIntVal(");
                let count = cursor.count();
                cursor.until("count in config (");
                count
            };
            Some(Self::Length { to: count()?, from: count()? })
        } else if says(&["from"]) {
            let from = cursor.until("to").map(str::to_owned);
            let mut words = from
                .iter()
                .map(String::as_str)
                .chain(cursor.rest.split([' ', '.']))
                .filter(|word| !word.is_empty());
            Some(Self::Action { from: words.next()?.to_owned(), to: words.next()?.to_owned() })
        } else {
            let is_new = says(&["new element", "new block key"]);
            (is_new || says(&["element", "block key", "map key"])).then_some(())?;
            let key = cursor
                .string()
                .map(|key| planscope_value::go_quote(&key))
                .or_else(|| Some(cursor.count()?.to_string()))?;
            Some(if is_new || cursor.sees("from plan") {
                Self::Appeared(Some(key))
            } else {
                Self::Vanished(Some(key))
            })
        }
    }
}

/// Reads an error that has lost its first lines.
pub fn without_start(text: &str) -> Option<(Path, Problem)> {
    let opening = OPENINGS.iter().filter_map(|opening| text.find(&format!(": {opening}"))).min();
    if let Some(at) = opening {
        let last_word = text[..at].rsplit(' ').next().unwrap_or_default();
        return Some((super::path(&mut Cursor::new(last_word)), Problem::read(Cursor::new(&text[at + 1..]))));
    }
    let (is_planned, rest) = [NO_ACTUAL, NO_PLANNED]
        .iter()
        .find_map(|ending| Some((*ending == NO_ACTUAL, Cursor::new(text).until(ending)?)))
        .filter(|(_, rest)| rest.contains("cty."))?;
    // The element itself may be whole.
    let start = rest.find("cty.").filter(|at| !rest[..*at].ends_with([':', '{', '(']));
    let whole = start
        .map(|at| value_before(&mut Cursor::new(&text[at..]), &[NO_MATCH]))
        .filter(|element| element.is_whole);
    let element =
        whole.unwrap_or_else(|| Quoted { value: salvaged(&Value::string(CUT), rest, true), is_whole: false });
    Some((Path::default(), Problem::Unmatched { is_planned, element }))
}

/// The names in `cty.Path{cty.GetAttrStep{Name:"a"}, …}`.
pub fn go_path(mut cursor: Cursor) -> String {
    let names = std::iter::from_fn(|| cursor.until("Name:").and_then(|_| cursor.string()));
    names.map(String::from).collect::<Vec<_>>().join(".")
}
