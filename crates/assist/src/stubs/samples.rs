//! Made-up values that look right for their name and pass the provider's checks.

use planscope_provider::schema::{Check, Validator};
use planscope_provider::validate::Subject;
use planscope_value::{Type, Value};

pub const PLAIN: &str = "example";
pub const NETWORK: &str = "10.0.0.0/16";

/// The last words of a name, and a text that suits them. Those with no words are there for checks.
const TEXTS: &[(&[&str], &str)] = &[
    (&["ipv6"], "2001:db8::/56"),
    (&["cidr", "cidrs", "prefixes"], NETWORK),
    (&["arn", "arns", "role"], "arn:aws:iam::123456789012:role/example"),
    (
        &["policy", "json"],
        r#"{"Statement":[{"Action":"*","Effect":"Deny","Resource":"*"}],"Version":"2012-10-17"}"#,
    ),
    (&["definitions"], r#"[{"image":"example","name":"example"}]"#),
    (&["ip", "ips"], "10.0.0.4"),
    (&["region"], "us-east-1"),
    (&["zone", "zones", "az", "azs"], "us-east-1a"),
    (&["account"], "123456789012"),
    (&["url", "uri", "endpoint"], "https://example.com"),
    (&["domain", "fqdn", "hostname"], "example.com"),
    (&["email"], "someone@example.com"),
    (&["protocol"], "tcp"),
    (&["path"], "/example/"),
    (&["version"], "1.0"),
    (&[], "11111111-1111-4111-8111-111111111111"),
    (&[], "/subscriptions/11111111-1111-4111-8111-111111111111/resourceGroups/example"),
    (&[], "2090-01-02T03:04:05Z"),
    (&[], "ZXhhbXBsZQ=="),
    (&[], "EXAMPLE"),
    (&[], "example-with-a-name-that-is-long-enough"),
    (&[], "1"),
];

pub fn passes(validators: &[Validator], value: &Value) -> bool {
    validators.iter().all(|validator| validator.refusals(Subject { key: "", name: "", value }).is_empty())
}

/// Nothing, if neither the name nor the checks say more than the type does.
pub fn telling(name: &str, ty: &Type, validators: &[Validator]) -> Option<Value> {
    let listed = validators.iter().flat_map(|validator| &validator.any_of).flat_map(|check| match check {
        Check::OneOf { values, .. } => {
            values.iter().filter(|text| !text.is_empty()).cloned().map(Value::string).collect()
        }
        Check::NumberOneOf(values) => values.iter().copied().map(Value::number).collect(),
        Check::Range(bounds) => bounds.min.into_iter().chain(bounds.max).map(Value::number).collect(),
        _ => vec![],
    });
    let fallbacks = (!validators.is_empty()).then(|| {
        let texts = TEXTS.iter().filter(|_| *ty == Type::String).map(|(_, text)| Value::from(*text));
        [plain(ty)].into_iter().chain(listed).chain(texts)
    });
    by_name(name, ty)
        .into_iter()
        .chain(fallbacks.into_iter().flatten())
        .find(|value| value.ty() == *ty && passes(validators, value))
}

fn by_name(name: &str, ty: &Type) -> Option<Value> {
    let words: Vec<_> = name.split(['_', '-']).collect();
    // The `id` or `name` of a zone is not a zone.
    let is_label = matches!(words.last(), Some(&("id" | "ids" | "name" | "names" | "prefix" | "suffix")))
        && !words.contains(&"domain")
        && !words.contains(&"account");
    match ty {
        Type::Number => words.contains(&"port").then(|| Value::number(443)),
        Type::String if !is_label => TEXTS
            .iter()
            .find(|(clues, _)| clues.iter().any(|clue| words.contains(clue)))
            .map(|(_, text)| Value::from(*text)),
        _ => None,
    }
}

/// True and 1, so that what hangs on them is switched on.
pub fn plain(ty: &Type) -> Value {
    match ty {
        Type::Bool => Value::bool(true),
        Type::Number => Value::number(1),
        _ => PLAIN.into(),
    }
}
