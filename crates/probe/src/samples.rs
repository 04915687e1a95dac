//! Values that a provider may accept, guessed from types, names, checks and the words of its complaints.

use planscope_provider::schema::{Bounds, Check, Format};
use planscope_value::{Number, Type, Value};
use regex_syntax::hir::{Class, Hir, HirKind};

pub const ARNS: [&str; 2] = ["arn:aws:iam::123456789012:role/alpha", "arn:aws:iam::123456789012:role/bravo"];

/// Policies, since two JSON texts that are not policies may count as the same empty one.
pub const JSONS: [&str; 2] = [
    r#"{"Statement":[{"Action":"s3:GetObject","Effect":"Allow","Resource":"*"}],"Version":"2012-10-17"}"#,
    r#"{"Statement":[{"Action":"s3:PutObject","Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}"#,
];

const CIDRS: [&str; 2] = ["10.1.0.0/24", "10.2.0.0/24"];
const IPV6_CIDRS: [&str; 2] = ["2001:db8:1::/56", "2001:db8:2::/56"];
const ADDRESSES: [&str; 2] = ["10.1.0.4", "10.1.0.5"];
const IPV6_ADDRESSES: [&str; 2] = ["2001:db8::1", "2001:db8::2"];
const UUIDS: [&str; 2] = ["11111111-1111-4111-8111-11111111111a", "22222222-2222-4222-8222-22222222222b"];
const TIMES: [&str; 2] = ["2090-01-02T03:04:05Z", "2091-01-02T03:04:05Z"];
const ACCOUNTS: [&str; 2] = ["111122223333", "444455556666"];
const BASE64S: [&str; 2] = ["YWxwaGE=", "YnJhdm8="];
const URLS: [&str; 2] = ["https://alpha.example.com", "https://bravo.example.com"];

/// Words in a name or a complaint, and the values that they suggest.
const HINTS: &[(&[&str], [&str; 2])] = &[
    (&["json", "policy", "document", "definition"], JSONS),
    (&["definitions"], [r#"[{"image":"alpha","name":"alpha"}]"#, r#"[{"image":"bravo","name":"alpha"}]"#]),
    (&["arn", "arns"], ARNS),
    (&["ipv6"], IPV6_CIDRS),
    (&["cidr", "cidrs"], CIDRS),
    (&["ipv6"], IPV6_ADDRESSES),
    (&["ip", "ips", "ipv4"], ADDRESSES),
    (&["uuid", "guid"], UUIDS),
    (&["rfc3339", "timestamp", "date", "utc"], TIMES),
    (&["account"], ACCOUNTS),
    (&["base64"], BASE64S),
    (&["url", "uri", "http", "https"], URLS),
    (&["s3"], ["s3://alpha/key", "s3://bravo/key"]),
    (&["region"], ["us-west-2", "us-east-2"]),
    (&["duration"], ["3600s", "7200s"]),
    (&["8601", "iso8601", "duration"], ["PT30M", "PT1H"]),
    (&["email"], ["alpha@example.com", "bravo@example.com"]),
    (&["ddd"], ["mon:01:00-mon:03:00", "tue:01:00-tue:03:00"]),
    (&["hh24"], ["04:00-06:00", "07:00-09:00"]),
    (&["hh"], ["04:00", "07:00"]),
    (&["boolean", "true"], ["true", "false"]),
    (&["integer", "int", "float", "number"], ["10", "20"]),
    (&["patch"], ["1.2.3", "1.2.4"]),
    (&["version"], ["1.0", "2.0"]),
    (&["path", "slash"], ["/alpha/", "/bravo/"]),
    (&["domain", "dns", "fqdn"], ["alpha.example.com", "bravo.example.com"]),
];

/// Two values for a member that has not been tried yet.
pub fn untested(name: &str, ty: &Type) -> [Value; 2] {
    let hint = hinted(name).into_iter().next().filter(|_| *ty == Type::String);
    hint.map_or_else(|| [0, 1].map(|variant| plain(ty, variant)), |pair| pair.map(Value::string))
}

pub fn plain(ty: &Type, variant: usize) -> Value {
    match ty {
        Type::Bool => Value::bool(variant == 0),
        Type::Number => Value::number(variant + 1),
        Type::String | Type::Dynamic => ["alpha", "bravo"][variant].into(),
        Type::List(element) | Type::Set(element) | Type::Map(element) => holding(ty, plain(element, variant)),
        Type::Tuple(items) => Value::tuple(items.iter().map(|item| plain(item, variant))),
        Type::Object(fields) => Value::object(fields.iter().map(|(name, ty)| {
            (name.clone(), if ty.is_primitive() { plain(ty, variant) } else { Value::null(ty.clone()) })
        })),
    }
}

/// A collection of the type `ty` with this one element, or for any other type the element itself.
pub fn holding(ty: &Type, element: Value) -> Value {
    match ty {
        Type::List(_) | Type::Set(_) => Value::sequence(ty.clone(), vec![element]),
        Type::Map(_) => Value::mapping(ty.clone(), vec![("key".into(), element)]),
        _ => element,
    }
}

/// Pairs of strings suggested by a name or a complaint, the likeliest first.
pub fn hinted(text: &str) -> Vec<[String; 2]> {
    let lowercase = text.to_lowercase();
    let words: Vec<_> = lowercase.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    // Azure's parsers of resource IDs show an example of what they want.
    let example =
        text.split_whitespace().find(|word| word.starts_with("/subscriptions/") && !word.contains('{'));
    let example = example.map(|id| [id.to_owned(), sibling(id)]);
    let hints = HINTS.iter().filter(|(clues, _)| clues.iter().any(|clue| words.contains(clue)));
    let pattern = text.find('^').zip(text.rfind('$')).and_then(|(start, end)| text.get(start..=end));
    let matches = pattern
        .and_then(|pattern| regex_syntax::parse(&pattern.replace(r"\\", r"\")).ok())
        .map(|hir| [0, 1].map(|variant| matching(&hir, variant)));
    // A quoted word may be an allowed value, or the start of one.
    let quoted =
        text.split('\'').skip(1).step_by(2).filter(|word| !word.is_empty() && !word.contains(' ')).take(2);
    let quoted =
        quoted.map(
            |word| if word.ends_with(['-', '/', '_']) { format!("{word}0123abcd") } else { word.to_owned() },
        );
    let quoted = quoted.map(|word| [word.clone(), sibling(&word)]);
    example
        .into_iter()
        .chain(matches)
        .chain(hints.map(|(_, pair)| pair.map(str::to_owned)))
        .chain(quoted)
        .collect()
}

/// Another string of the same kind.
pub fn sibling(text: &str) -> String {
    let (start, last) = text.split_at(text.floor_char_boundary(text.len().saturating_sub(1)));
    let choices = match last.chars().next() {
        Some('0'..='9') => ["7", "6"],
        Some('A'..='Z') => ["B", "C"],
        _ => ["b", "c"],
    };
    listed_sibling(text)
        .map_or_else(|| [start, choices[usize::from(last == choices[0])]].concat(), str::to_owned)
}

pub fn listed_sibling(text: &str) -> Option<&'static str> {
    HINTS.iter().find(|(_, pair)| pair[0] == text).map(|(_, pair)| pair[1])
}

/// Values that pass a check.
pub fn passing(check: &Check) -> Vec<Value> {
    let strings = |texts: &[&str]| texts.iter().copied().map(Value::from).collect();
    match check {
        Check::OneOf { values, .. } => {
            values.iter().filter(|text| !text.is_empty()).take(2).cloned().map(Value::string).collect()
        }
        Check::NumberOneOf(values) => values
            .iter()
            .filter(|&&number| number != 0)
            .chain(values)
            .take(2)
            .map(|&n| Value::number(n))
            .collect(),
        Check::Range(bounds) => inside(*bounds).map(Value::number).into(),
        Check::FloatRange(Bounds { min, max }) => {
            let low = min.unwrap_or(max.unwrap_or(0.0) - 4.0);
            let step = (max.unwrap_or(low + 4.0) - low).min(4.0) / 4.0;
            [low + step, low + 2.0 * step]
                .into_iter()
                .filter_map(|n| Number::from_f64(n).ok())
                .map(Value::number)
                .collect()
        }
        Check::Length(bounds) => {
            let length = usize::try_from(inside(*bounds)[0]).unwrap_or(1);
            ["a", "b"].map(|letter| Value::string(letter.repeat(length))).into()
        }
        Check::Pattern(pattern) => regex_syntax::parse(pattern)
            .map_or(vec![], |hir| [0, 1].map(|variant| Value::string(matching(&hir, variant))).into()),
        Check::Format(format) => match format {
            Format::Json | Format::AwsPolicy => strings(&JSONS),
            Format::Cidr | Format::Network | Format::AwsNetwork | Format::AwsIpv4Network => strings(&CIDRS),
            Format::AwsIpv6Network => strings(&IPV6_CIDRS),
            Format::IpAddress | Format::Ipv4Address => strings(&ADDRESSES),
            Format::Ipv6Address => strings(&IPV6_ADDRESSES),
            Format::Uuid => strings(&UUIDS),
            Format::Rfc3339 => strings(&TIMES),
            Format::Base64 => strings(&BASE64S),
            Format::AwsArn => strings(&ARNS),
            Format::AwsAccountId => strings(&ACCOUNTS),
            _ => vec![],
        },
        Check::Size(_) | Check::Required | Check::Undeclared => vec![],
    }
}

/// Two numbers within the bounds, positive where they allow it: the SDK takes 0 for no value.
fn inside(bounds: Bounds<i64>) -> [i64; 2] {
    let (min, max) = (bounds.min.unwrap_or(i64::MIN), bounds.max.unwrap_or(i64::MAX));
    let first = 1.min(max).max(min);
    [first, if first < max { first + 1 } else { (first - 1).max(min) }]
}

fn matching(hir: &Hir, variant: usize) -> String {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => String::new(),
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => {
            let allowed =
                |c: &char| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(c));
            let choices: Vec<_> =
                "ab12AB".chars().chain('!'..='~').filter(allowed).take(variant + 1).collect();
            choices.last().into_iter().collect()
        }
        HirKind::Repetition(repeat) => {
            let times = repeat.min.max(repeat.max.unwrap_or(3).min(3));
            matching(&repeat.sub, variant).repeat(times as usize)
        }
        HirKind::Capture(capture) => matching(&capture.sub, variant),
        HirKind::Concat(parts) => parts.iter().map(|part| matching(part, variant)).collect(),
        HirKind::Alternation(choices) => matching(&choices[variant % choices.len()], variant),
    }
}

#[cfg(test)]
mod tests {
    use planscope_provider::schema::Wording;
    use planscope_provider::validate::Subject;

    use super::*;

    #[test]
    fn each_check_gets_two_different_values_that_pass_it() {
        for check in [
            Check::Range(Bounds { min: Some(0), max: Some(1) }),
            Check::FloatRange(Bounds { min: Some(0.0), max: Some(1.0) }),
            Check::Length(Bounds { min: Some(12), max: None }),
            Check::Pattern(r"^(vpc|sg)-[0-9a-f]{8}(\.\w+)?$".into()),
            Check::Format(Format::AwsIpv6Network),
        ] {
            let [first, second] = &passing(&check)[..] else { panic!("{check:?}") };
            assert_ne!(first, second);
            for value in [first, second] {
                assert_eq!(check.refusal(Wording::SdkKey, Subject { key: "k", name: "k", value }), None);
            }
        }
    }
}
