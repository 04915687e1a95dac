//! Why a value was one thing and is now another, judged by how the two differ.

use planscope_explain::is_blank;
use planscope_scenario::report::Likelihood::{Likely, Possible, Shown};
use planscope_scenario::report::LikelyCause;
use planscope_value::{Step, Value};

use super::{report, unstable, upstream};
use crate::advice::cause;
use crate::hcl::{inline, quoted};
use crate::inconsistency::Check;
use crate::inconsistency::evidence::Evidence;
use crate::inconsistency::problem::Problem;

pub fn causes(evidence: &Evidence, from: &Value, to: &Value) -> Vec<LikelyCause> {
    let name = evidence.name();
    let check = evidence.first().check;
    let actor = if check == Some(Check::Result) { "service" } else { "provider" };
    let fallback = report(evidence);
    let write_it = format!("Write `{name}` as the {actor} gives it back. {fallback}");
    if is_reordered(evidence) {
        let why = format!(
            "The same values stand at other positions of `{name}`, which the provider keeps as a list."
        );
        return vec![cause(Shown, "Only the order differs", why, write_it)];
    }
    if let Some(difference) = spelling(from, to) {
        let why = format!("Both mean the same to the {actor}, but Terraform compares exactly.");
        return vec![cause(Shown, format!("They differ only in {difference}"), why, write_it)];
    }
    if let Some((old, new)) = clock(from).zip(clock(to)) {
        // Zones are whole quarters of an hour apart, so the seconds stay.
        if old[6..] == new[6..] && check == Some(Check::Result) {
            let why = "The seconds agree, so it is probably the same moment, in another zone or precision.";
            return vec![cause(Likely, "The service writes the time in its own way", why, write_it)];
        }
        return vec![cause(
            Likely,
            "It holds the current time",
            format!("`{name}` was planned as a fixed time, but is taken from a clock again."),
            format!("If you compute it, take it from a resource that stores the time once. {fallback}"),
        )];
    }
    match check {
        Some(Check::Plan) => vec![cause(
            Likely,
            "The provider overrides what is configured",
            format!("A plan must keep `{name}` as it is written, or as it is in the state."),
            format!("Write the planned value in the configuration, or leave `{name}` out. {fallback}"),
        )],
        Some(Check::Result) if is_blank(to) => vec![cause(
            Likely,
            "The service does not return the value",
            format!(
                "`{name}` was sent, but reading the object back gave {}. It may be ignored with these settings, or not be visible yet.",
                quoted(to)
            ),
            format!(
                "Check that `{name}` applies to this kind of object, and leave it out if not. {fallback}"
            ),
        )],
        Some(Check::Result) if from.is_null() => vec![cause(
            Likely,
            "The service fills in a default",
            format!("`{name}` was planned as null, where the provider should have planned it as unknown."),
            write_it,
        )],
        Some(Check::Result) => vec![
            cause(
                Likely,
                "The service stores another value than it was sent",
                "It may normalise, round or override it.",
                write_it,
            ),
            cause(
                Possible,
                "The provider promised that a computed value would stay",
                format!(
                    "If you do not set `{name}`, the plan kept its old value, and the update changed it."
                ),
                "The change was made and the new value saved, so plan again.",
            ),
        ],
        _ if is_digest(from) && is_digest(to) => {
            vec![unstable(evidence, Likely), upstream(evidence, Possible)]
        }
        _ if is_blank(from) || !to.is_known() => vec![
            cause(
                Likely,
                "The provider planned it without waiting for an unknown",
                format!(
                    "`{name}` depends on something that was unknown in the plan, and the provider planned a definite value all the same."
                ),
                format!("Apply again, as the value is known by then. {fallback}"),
            ),
            upstream(evidence, Possible),
        ],
        _ => vec![upstream(evidence, Likely), unstable(evidence, Possible)],
    }
}

fn is_reordered(evidence: &Evidence) -> bool {
    let pairs = evidence.errors.iter().filter_map(|error| match &error.problem {
        Problem::Changed { from, to } if error.path.iter().any(|step| matches!(step, Step::Index(_))) => {
            Some((inline(&from.value), inline(&to.value)))
        }
        _ => None,
    });
    let (mut olds, mut news): (Vec<_>, Vec<_>) = pairs.unzip();
    olds.sort();
    news.sort();
    olds.len() > 1 && olds == news
}

/// How two values that mean the same are spelt differently.
fn spelling(from: &Value, to: &Value) -> Option<&'static str> {
    let is_empty =
        |value: &Value| is_blank(value) && value.as_bool().is_none() && value.as_number().is_none();
    if is_empty(from) && is_empty(to) {
        return Some("null against empty");
    }
    if let Some((from, to)) = from.as_number().zip(to.as_number()) {
        let (from, to) = (from.to_f64(), to.to_f64());
        return ((from - to).abs() <= from.abs() * 1e-6 && from.fract() != 0.0).then_some("rounding");
    }
    // People mask both values with one word.
    let (from, to) = from.as_str().zip(to.as_str()).filter(|(from, to)| from != to)?;
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
    let tests: [(bool, &str); 4] = [
        (from.to_lowercase() == to.to_lowercase(), "upper and lower case"),
        (from.split_whitespace().eq(to.split_whitespace()), "white space"),
        (from.trim_end_matches(['.', '/']) == to.trim_end_matches(['.', '/']), "a dot or slash at the end"),
        (json(from).is_some_and(|from| Some(from) == json(to)), "how the same JSON is laid out"),
    ];
    tests.into_iter().find(|(holds, _)| *holds).map(|(_, difference)| difference)
}

/// The `hh:mm:ss` of a timestamp.
fn clock(value: &Value) -> Option<&[u8]> {
    let is_clock = |text: &&[u8]| {
        text.iter()
            .enumerate()
            .all(|(at, byte)| if at % 3 == 2 { *byte == b':' } else { byte.is_ascii_digit() })
    };
    value.as_str().filter(|text| text.len() < 50 && text.contains("20"))?.as_bytes().windows(8).find(is_clock)
}

/// MD5, SHA-1 or SHA-2, in hexadecimal or Base64.
fn is_digest(value: &Value) -> bool {
    value.as_str().is_some_and(|text| match text.len() {
        32 | 40 | 64 | 128 => text.bytes().all(|byte| byte.is_ascii_hexdigit()),
        24 | 28 | 44 | 88 => text.ends_with('='),
        _ => false,
    })
}
