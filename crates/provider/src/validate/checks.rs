//! Whether a value passes a check, and the provider's headline when it does not.

use std::fmt::Display;

use ecow::EcoString;
use planscope_value::{Value, go_quote};

use crate::schema::{Bounds, Check, Validator, Wording};

/// More allowed values than this are not listed in a detail.
const MAX_LISTED: usize = 30;

/// A value, and the two ways in which the SDK may name it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub key: &'a str,
    pub name: &'a str,
    pub value: &'a Value,
}

/// The summary is the provider's, and the detail is ours.
#[derive(Debug, PartialEq, Eq)]
pub struct Refusal {
    pub summary: String,
    pub detail: String,
}

impl Validator {
    /// None if the value passes.
    pub fn refusals(&self, subject: Subject) -> Vec<Refusal> {
        if self.allows_empty && subject.value.as_str() == Some("") {
            return vec![];
        }
        self.any_of
            .iter()
            .map(|check| check.refusal(self.wording, subject))
            .collect::<Option<_>>()
            .unwrap_or_default()
    }
}

impl Check {
    /// `None` if the value passes, is not known, or is not of the type that is checked.
    pub fn refusal(&self, wording: Wording, subject: Subject) -> Option<Refusal> {
        let Subject { value, name, .. } = subject;
        let key = if matches!(wording, Wording::SdkName | Wording::OldSdkName) { name } else { subject.key };
        // The SDK's headline says all; the framework's needs a detail.
        let refusal = |sdk: String, framework: &str, rule: String| {
            Some(if wording.is_framework() {
                Refusal { summary: framework.into(), detail: format!("{name:?} must {rule}.") }
            } else {
                Refusal { summary: sdk, detail: String::new() }
            })
        };
        let invalid = "Invalid Attribute Value";
        match self {
            Self::OneOf { values, ignore_case } => {
                one_of(values, *ignore_case, wording, key, value.as_str()?)
            }
            Self::NumberOneOf(values) => {
                let number = value.as_number()?.to_i64().filter(|number| !values.contains(number))?;
                let values: Vec<_> = values.iter().map(i64::to_string).collect();
                let sdk = format!("expected {key} to be one of [{}], got {number}", values.join(" "));
                refusal(sdk, "Invalid Attribute Value Match", format!("be one of {}", values.join(", ")))
            }
            Self::Range(bounds) => {
                let number = value.as_number()?.to_i64().filter(|&number| !bounds.contains(number))?;
                refusal(
                    format!("expected {key} to be {}, got {number}", sdk_range(bounds)),
                    invalid,
                    format!("be {}", range(bounds)),
                )
            }
            Self::FloatRange(bounds) => {
                let number = Some(value.as_number()?.to_f64()).filter(|&number| !bounds.contains(number))?;
                let [min, max] = [bounds.min, bounds.max].map(|end| end.map(|end| format!("{end:.6}")));
                let sdk =
                    format!("expected {key} to be {}, got {number:.6}", sdk_range(&Bounds { min, max }));
                refusal(sdk, invalid, format!("be {}", range(bounds)))
            }
            Self::Length(bounds) => {
                // Some checks count bytes and some characters, in the same words.
                let text = value
                    .as_str()
                    .filter(|text| !fits(bounds, text.len()) && !fits(bounds, text.chars().count()))?;
                let sdk = format!("expected length of {key} to be {}, got {text}", sdk_range(bounds));
                refusal(sdk, "Invalid Attribute Value Length", format!("have a length of {}", range(bounds)))
            }
            Self::Size(bounds) => size(bounds, wording, name, value),
            Self::Pattern(pattern) => {
                let text = value.as_str().filter(|text| {
                    regex_lite::Regex::new(pattern).is_ok_and(|regex| !regex.is_match(text))
                })?;
                let sdk = if wording == Wording::Google {
                    format!("{key:?} ({}) doesn't match regexp {}", go_quote(text), go_quote(pattern))
                } else {
                    format!(
                        "expected value of {key} to match regular expression {}, got {text}",
                        go_quote(pattern)
                    )
                };
                refusal(
                    sdk,
                    "Invalid Attribute Value Match",
                    format!("match the regular expression {pattern}"),
                )
            }
            Self::Format(format) if wording.is_framework() => {
                let (summary, rule) = format.framework_words()?;
                refusal(format.sdk_headline(key, value)?, summary, format!("be {rule}"))
            }
            Self::Format(format) => refusal(format.sdk_headline(key, value)?, invalid, String::new()),
            Self::Required | Self::Undeclared => None,
        }
    }
}

fn one_of(
    values: &[EcoString],
    ignore_case: bool,
    wording: Wording,
    key: &str,
    text: &str,
) -> Option<Refusal> {
    let other_case = values.iter().find(|allowed| allowed.eq_ignore_ascii_case(text));
    if values.iter().any(|allowed| allowed == text) || (ignore_case && other_case.is_some()) {
        return None;
    }
    // From a list without quotes, a value with a space in it was read as several.
    let was_unquoted = matches!(wording, Wording::FrameworkType | Wording::OldSdkKey | Wording::OldSdkName);
    if was_unquoted && text.contains(' ') && values.join(" ").to_lowercase().contains(&text.to_lowercase()) {
        return None;
    }
    let quoted: Vec<_> = values.iter().map(|allowed| go_quote(allowed)).collect();
    let summary = match wording {
        Wording::Framework => "Invalid Attribute Value Match".into(),
        Wording::FrameworkType => "Invalid String Enum Value".into(),
        Wording::OldSdkKey | Wording::OldSdkName => {
            format!("expected {key} to be one of [{}], got {text}", values.join(" "))
        }
        _ => format!("expected {key} to be one of [{}], got {text}", quoted.join(" ")),
    };
    let detail = match other_case {
        Some(allowed) => format!("Case matters here. Did you mean {}?", go_quote(allowed)),
        None if !wording.is_framework() => String::new(),
        None if values.len() > MAX_LISTED => {
            format!("Use one of the {} allowed values, such as {}.", values.len(), quoted[0])
        }
        None => format!("Use one of {}.", quoted.join(", ")),
    };
    Some(Refusal { summary, detail })
}

fn size(bounds: &Bounds<i64>, wording: Wording, name: &str, value: &Value) -> Option<Refusal> {
    // A set that holds unknowns may yet shrink.
    let (fewest, count) = (value.length_range().0, value.element_count());
    if !value.is_present() || fits(bounds, count) || fits(bounds, fewest) {
        return None;
    }
    let summary = match wording {
        Wording::Framework | Wording::FrameworkType => "Invalid Attribute Value",
        _ if fits(&Bounds { max: None, ..*bounds }, count) => "Too many list items",
        _ => "Not enough list items",
    };
    Some(Refusal {
        summary: summary.into(),
        detail: format!("{name:?} takes {} items, and has {count}.", range(bounds)),
    })
}

fn fits(bounds: &Bounds<i64>, count: usize) -> bool {
    bounds.contains(count.try_into().unwrap_or(i64::MAX))
}

fn sdk_range(bounds: &Bounds<impl Display>) -> String {
    match (&bounds.min, &bounds.max) {
        (Some(min), Some(max)) => format!("in the range ({min} - {max})"),
        (Some(min), None) => format!("at least ({min})"),
        (None, Some(max)) => format!("at most ({max})"),
        (None, None) => String::new(),
    }
}

fn range(bounds: &Bounds<impl Display>) -> String {
    match (&bounds.min, &bounds.max) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        _ => sdk_range(bounds).replace(['(', ')'], ""),
    }
}
