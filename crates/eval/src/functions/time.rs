use planscope_value::Value;

use super::strings::text;
use super::timestamp::{NANOS_PER_SECOND, Timestamp};
use super::{Blame, Call, Failure, Function, Num, Outcome, Text, Trait, blame, function};
use crate::Phase;

const MONTHS: &str = "January February March April May June July August September October November December";
const WEEKDAYS: &str = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";

pub(super) const FUNCTIONS: &[Function] = &[
    function("timestamp", &[], Text, "The time of the apply. It is unknown in the plan, and changes with each run.", |call| {
        text(plan_time(call).plus(60 + i64::from(call.evaluator.environment.draw()), 0).to_string())
    })
    .with(Trait::IMPURE),
    function("plantimestamp", &[], Text, "The time at which the plan was made.", |call| {
        if call.evaluator.environment.phase == Phase::Validate {
            return Ok(call.unknown());
        }
        call.approximate("Planscope reads no clock: the time of the plan is made up, and each plan is ten minutes after the last.");
        text(plan_time(call).to_string())
    })
    .with(Trait::MAY_BE_NULL),
    function(
        "timeadd",
        &[Text.named("timestamp"), Text.named("duration")],
        Text,
        "Adds a duration, such as \"1h30m\" or \"-10s\", to a timestamp.",
        |call| {
            let time = timestamp(call, 0)?;
            let nanos = duration(call.text(1)).ok_or("a duration looks like \"1h30m\"; its units are h, m, s, ms, us and ns")?;
            text(time.plus(nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND).to_string())
        },
    )
    .with(Trait::MAY_BE_NULL),
    function(
        "timecmp",
        &[Text.named("timestamp_a"), Text.named("timestamp_b")],
        Num,
        "-1, 0 or 1, as the first timestamp is before, at or after the second.",
        |call| {
            let (a, b) = (timestamp(call, 0).blaming(0)?, timestamp(call, 1).blaming(1)?);
            Ok(Value::number(a.instant().cmp(&b.instant()) as i32))
        },
    ),
    function(
        "formatdate",
        &[Text.named("format"), Text.named("time")],
        Text,
        "Writes a timestamp in a format such as \"YYYY-MM-DD hh:mm\".",
        format_date,
    ),
];

fn plan_time(call: &Call) -> Timestamp {
    Timestamp::new_year(2026).plus(i64::from(call.evaluator.environment.round) * 600, 0)
}

fn timestamp(call: &Call, index: usize) -> Result<Timestamp, Failure> {
    let text = call.text(index);
    Ok(Timestamp::parse(text)
        .ok_or_else(|| format!("{} is not a timestamp such as 2026-01-31T09:30:00Z", call.quote(text)))?)
}

/// In nanoseconds.
fn duration(text: &str) -> Option<i64> {
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total: i128 = 0;
    loop {
        let (amount, after) = rest.split_at(rest.find(|character| !is_numeric(character))?);
        let unit;
        (unit, rest) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let nanos = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
        let fraction = &fraction[..fraction.len().min(18)];
        let digits: i128 = [whole, fraction].concat().parse().ok()?;
        total =
            total.checked_add(digits.checked_mul(nanos)? / 10i128.pow(fraction.len().try_into().ok()?))?;
        if rest.is_empty() {
            return (if text.starts_with('-') { -total } else { total }).try_into().ok();
        }
    }
}

fn format_date(call: &mut Call) -> Outcome {
    let time = timestamp(call, 1).blaming(1)?;
    let (mut result, mut rest, mut is_quoted) = (String::new(), call.text(0), false);
    let mut ends_doubled = false;
    while let Some(first) = rest.chars().next() {
        let mut after = &rest[first.len_utf8()..];
        ends_doubled = rest == "''";
        if let Some(beyond) = rest.strip_prefix("''") {
            result.push('\'');
            after = beyond;
        } else if first == '\'' {
            is_quoted = !is_quoted;
        } else if is_quoted || !first.is_ascii_alphabetic() {
            result.push(first);
        } else {
            after = after.trim_start_matches(first);
            let verb = &rest[..rest.len() - after.len()];
            let advice = || {
                format!("{} is not a date field; put literal letters in 'single quotes'", call.quote(verb))
            };
            result += &date_field(verb, time).ok_or_else(advice).blaming(0)?;
        }
        rest = after;
    }
    // Terraform lets a doubled quote at the very end close a literal too.
    if is_quoted && !ends_doubled { blame(0, "a quote is never closed") } else { text(result) }
}

fn date_field(verb: &str, time: Timestamp) -> Option<String> {
    let now = time.reading();
    let name = |names: &str, index: i64| {
        let name = names.split(' ').nth(index.try_into().ok()?)?;
        Some(if verb.len() == 3 { &name[..3] } else { name }.to_owned())
    };
    let number = match verb {
        "YYYY" => now.year,
        "YY" => now.year % 100,
        "M" | "MM" => now.month,
        "D" | "DD" => now.day,
        "h" | "hh" => now.hour,
        "H" | "HH" => (now.hour + 11) % 12 + 1,
        "m" | "mm" => now.minute,
        "s" | "ss" => now.second,
        "MMM" | "MMMM" => return name(MONTHS, now.month - 1),
        "EEE" | "EEEE" => return name(WEEKDAYS, now.weekday),
        "AA" => return Some(if now.hour < 12 { "AM" } else { "PM" }.into()),
        "aa" => return Some(if now.hour < 12 { "am" } else { "pm" }.into()),
        "Z" => return Some(time.zone()),
        "ZZZ" if time.offset == 0 => return Some("UTC".into()),
        "ZZZ" | "ZZZZ" => return Some(time.offset_text("")),
        "ZZZZZ" => return Some(time.offset_text(":")),
        _ => return None,
    };
    Some(format!("{number:0width$}", width = verb.len()))
}
