//! Reads facts out of a provider's complaints.

use std::sync::LazyLock;

use planscope_provider::schema::{Bounds, Check, Format, RelationKind, Wording};
use planscope_provider::validate::{Problem, Subject};
use planscope_value::EcoString;
use regex_lite::Regex;

macro_rules! regex {
    ($pattern:literal) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("the pattern is valid"));
        &*REGEX
    }};
}

/// A complaint about how members are combined, with the peers as names from the top of the type.
pub struct Combination {
    pub kind: RelationKind,
    pub peers: Vec<Vec<String>>,
}

pub fn combination(problem: &Problem) -> Option<Combination> {
    use RelationKind::{AtLeastOneOf, ConflictsWith, ExactlyOneOf, RequiredWith};
    let detail = problem.detail.as_str();
    let between = |start: &str, end: &str| Some(detail.split_once(start)?.1.split_once(end)?.0);
    // The same words followed by a value, as in `when "a" is "true"`, are a rule about that value only.
    let peer = |end: &str| {
        between("Attribute \"", end).filter(|_| detail.trim_end_matches('.').ends_with("\" is specified"))
    };
    let (kind, list) = match problem.summary.as_str() {
        "Conflicting configuration arguments" => (ConflictsWith, detail.split_once(": conflicts with ")?.1),
        "Invalid combination of arguments" => (ExactlyOneOf, between("one of `", "`")?),
        "Missing required argument" => match between("all of `", "`") {
            Some(list) => (RequiredWith, list),
            None => (AtLeastOneOf, between("one of `", "`")?),
        },
        "Invalid Attribute Combination" | "Missing Attribute Configuration" => [
            (ConflictsWith, peer("\" cannot be specified when")),
            (RequiredWith, peer("\" must be specified when")),
            (ExactlyOneOf, between("(and only one) of [", "] is required")),
            (AtLeastOneOf, between("At least one attribute out of [", "] must be specified")),
        ]
        .into_iter()
        .find_map(|(kind, list)| Some((kind, list?)))?,
        _ => return None,
    };
    Some(Combination { kind, peers: with_plain_indexes(list).split(',').map(names).collect() })
}

/// Turns the framework's `[0]` and `[Value({...})]` into the SDK's `.0`.
pub fn with_plain_indexes(list: &str) -> String {
    let (mut plain, mut depth) = (String::new(), 0);
    for character in list.chars() {
        depth += i32::from(character == '[') - i32::from(character == ']');
        match character {
            ']' if depth == 0 => plain.push_str(".0"),
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    plain
}

/// The framework's `<` takes back one step.
fn names(key: &str) -> Vec<String> {
    let mut steps = Vec::new();
    for step in key.split('.') {
        if step == "<" {
            steps.pop();
        } else {
            steps.push(step);
        }
    }
    steps.into_iter().filter(|step| step.parse::<usize>().is_err()).map(str::to_owned).collect()
}

/// The check behind a complaint about `subject`. It counts only if it gives back the very same headline.
pub fn check(problem: &Problem, subject: Subject) -> Option<(Check, Wording)> {
    use Wording::{Framework, FrameworkType, Google, OldSdkKey, OldSdkName, SdkKey, SdkName};
    let (parsed, wordings) = if let Some(check) = framework_check(problem, subject) {
        (vec![check], &[Framework, FrameworkType][..])
    } else if problem.summary.starts_with("Invalid ") {
        (Format::ALL.map(Check::Format).into(), &[FrameworkType][..])
    } else {
        let checks = sdk_check(problem, subject)
            .map_or_else(|| Format::ALL.map(Check::Format).into(), |check| vec![check]);
        (checks, &[SdkKey, SdkName, OldSdkKey, OldSdkName, Google][..])
    };
    parsed.into_iter().find_map(|check| {
        let repeats = |wording: &&Wording| {
            check.refusal(**wording, subject).is_some_and(|refusal| refusal.summary == problem.summary)
        };
        wordings.iter().find(repeats).map(|&wording| (check.clone(), wording))
    })
}

fn sdk_check(problem: &Problem, subject: Subject) -> Option<Check> {
    let summary = problem.summary.as_str();
    if summary.ends_with(" list items") {
        let limit = problem.detail.split_once(" item m")?.0.rsplit(' ').next()?.parse().ok();
        let too_many = summary.starts_with("Too many");
        return Some(Check::Size(if too_many {
            Bounds { min: None, max: limit }
        } else {
            Bounds { min: limit, max: None }
        }));
    }
    if let Some((_, pattern)) = summary.split_once(") doesn't match regexp ") {
        return Some(Check::Pattern(quoted_strings(pattern).next()?));
    }
    let claim = summary.strip_prefix("expected ")?.rsplit_once(", got ")?.0;
    if let Some((_, pattern)) = claim.split_once(" to match regular expression ") {
        return Some(Check::Pattern(quoted_strings(pattern).next()?));
    }
    let (what, rule) = claim.split_once(" to be ")?;
    if let Some(list) = rule.strip_prefix("one of [").and_then(|rest| rest.strip_suffix(']')) {
        return Some(match subject.value.as_number() {
            Some(_) => Check::NumberOneOf(list.split(' ').map(str::parse).collect::<Result<_, _>>().ok()?),
            None if list.starts_with('"') => one_of(quoted_strings(list)),
            None => one_of(list.split(' ').map(EcoString::from)),
        });
    }
    if what.starts_with("length of ") { bounds(rule).map(Check::Length) } else { number_range(rule) }
}

fn framework_check(problem: &Problem, subject: Subject) -> Option<Check> {
    let detail = problem.detail.as_str();
    let claim = detail.rsplit_once(", got: ").map_or(detail, |(claim, _)| claim);
    let after = |words: &str| claim.rsplit_once(words).map(|(_, rest)| rest);
    match problem.summary.as_str() {
        "Invalid String Enum Value" => Some(one_of(
            after("Valid Values: [")
                .or(after("Valid values are: ["))?
                .trim_end()
                .strip_suffix(']')?
                .trim_end()
                .split(' ')
                .map(EcoString::from),
        )),
        "Invalid Attribute Value Match" => match after("value must be one of: ") {
            Some(list) if subject.value.as_number().is_some() => Some(Check::NumberOneOf(
                quoted_strings(list).map(|number| number.parse()).collect::<Result<_, _>>().ok()?,
            )),
            Some(list) => Some(one_of(quoted_strings(list))),
            None => Some(Check::Pattern(
                after("value must match regular expression '")?.strip_suffix('\'')?.into(),
            )),
        },
        "Invalid Attribute Value Length" => bounds(after(" must be ")?).map(Check::Length),
        "Invalid Attribute Value" => match after(" must contain ") {
            Some(rule) if rule.ends_with("elements") => bounds(rule).map(Check::Size),
            _ => number_range(after("value must be ")?),
        },
        _ => None,
    }
}

fn one_of(values: impl Iterator<Item = EcoString>) -> Check {
    Check::OneOf { values: values.collect(), ignore_case: false }
}

fn number_range(rule: &str) -> Option<Check> {
    if rule.contains('.') { bounds(rule).map(Check::FloatRange) } else { bounds(rule).map(Check::Range) }
}

fn bounds<T: std::str::FromStr + Copy>(rule: &str) -> Option<Bounds<T>> {
    let numbers = regex!(r"-?\d+(\.\d+)?").find_iter(rule).map(|number| number.as_str().parse().ok());
    match numbers.collect::<Option<Vec<T>>>()?[..] {
        [min, max] if ["in the range", "between", "at least"].iter().any(|words| rule.starts_with(words)) => {
            Some(Bounds { min: Some(min), max: Some(max) })
        }
        [min] if rule.starts_with("at least") => Some(Bounds { min: Some(min), max: None }),
        [max] if rule.starts_with("at most") => Some(Bounds { min: None, max: Some(max) }),
        _ => None,
    }
}

/// Go's quoting is JSON's, for all that providers quote.
fn quoted_strings(text: &str) -> impl Iterator<Item = EcoString> {
    regex!(r#""([^"\\]|\\.)*""#)
        .find_iter(text)
        .filter_map(|quoted| serde_json::from_str(quoted.as_str()).ok())
}

#[cfg(test)]
mod tests {
    use planscope_value::{Path, Value};

    use super::*;

    fn read(summary: &str, detail: &str, value: &Value) -> String {
        let found = check(
            &Problem::error(summary, detail, Path::default()),
            Subject { key: "a.0.b", name: "b", value },
        );
        found.map_or("nothing".into(), |(check, wording)| format!("{wording:?} {check:?}"))
    }

    #[test]
    fn checks_are_read_from_both_libraries() {
        let (x, seven) = (Value::from("x"), Value::number(7));
        for (summary, detail, value, expected) in [
            (
                r#"expected b to be one of ["A B" "C"], got x"#,
                "",
                &x,
                r#"SdkName OneOf { values: ["A B", "C"], ignore_case: false }"#,
            ),
            (
                "expected a.0.b to be one of [A B], got x",
                "",
                &x,
                r#"OldSdkKey OneOf { values: ["A", "B"], ignore_case: false }"#,
            ),
            (
                "expected a.0.b to be in the range (-1 - 5), got 7",
                "",
                &seven,
                "SdkKey Range(Bounds { min: Some(-1), max: Some(5) })",
            ),
            (r#""a.0.b" (x) is an invalid ARN: arn: invalid prefix"#, "", &x, "SdkKey Format(AwsArn)"),
            (
                "Invalid Attribute Value",
                "Attribute a[0].b value must be at most 5, got: 7",
                &seven,
                "Framework Range(Bounds { min: None, max: Some(5) })",
            ),
            ("expected a.0.b to be in the range (1 - 9), got 7", "", &seven, "nothing"),
            ("invalid value for a.0.b (must be nice)", "", &x, "nothing"),
        ] {
            assert_eq!(read(summary, detail, value), expected);
        }
    }

    #[test]
    fn a_rule_about_one_value_is_no_relation() {
        let kind = |ending| {
            let detail = format!(r#"Attribute "a" must be specified when "b" is {ending}"#);
            combination(&Problem::error("Invalid Attribute Combination", detail, Path::default()))
                .map(|found| found.kind)
        };
        assert_eq!([kind("specified"), kind("\"true\".")], [Some(RelationKind::RequiredWith), None]);
    }

    #[test]
    fn peers_are_named_from_the_top() {
        for (summary, detail) in [
            ("Invalid combination of arguments", "\"a.0.b\": one of `a.0.c,d` must be specified"),
            (
                "Invalid Attribute Combination",
                r#"No attribute specified when one (and only one) of [a[Value({"b":[1,2]})].b.<.c,a[0].b.<.<.<.d] is required"#,
            ),
        ] {
            let found = combination(&Problem::error(summary, detail, Path::default())).unwrap();
            assert_eq!(
                (found.kind, found.peers),
                (RelationKind::ExactlyOneOf, vec![vec!["a".into(), "c".into()], vec!["d".into()]])
            );
        }
    }
}
