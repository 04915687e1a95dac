//! Of the conversions that evaluation noted, those that changed the outcome.

use std::cell::OnceCell;

use planscope_eval::{Remark, RemarkKind};
use planscope_scenario::report::FindingKind;
use planscope_syntax::{BinaryOperator, ExprKind, Span};
use planscope_value::{Marks, Value, convert, unify};

use super::expressions::quoted;
use super::variables;
use crate::Viewer;
use crate::findings::diagnosis::Draft;
use crate::findings::{Diagnosis, MAX_FINDINGS, Remedy};
use crate::locate::Spot;
use crate::shown::brief;

/// A number with more digits than this was not meant to have them.
const LONG_FRACTION: usize = 100;

pub fn find(viewer: Viewer) -> Vec<Diagnosis> {
    let texts = OnceCell::new();
    let is_planned =
        |part: &str| texts.get_or_init(|| planned_texts(viewer)).iter().any(|text| text.contains(part));
    let explain = |Remark { span, kind }: &Remark| match kind {
        RemarkKind::Unified { chosen, result } => {
            turned_into_strings(viewer, *span, chosen, result, &is_planned)
        }
        RemarkKind::UnlikeOperands(left, right) => never_equal(viewer, *span, left, right),
        RemarkKind::Fraction(number) => long_fraction(viewer, *span, number, &is_planned),
        RemarkKind::Sorted(collection) => sorted_as_text(viewer, *span, collection),
        RemarkKind::Constrained { given, result } => {
            variables::dropped_attribute(viewer, *span, given, result)
        }
    };
    viewer.step.remarks.iter().filter_map(explain).take(MAX_FINDINGS).collect()
}

/// The longer texts and the fractions that reach a provider or an output.
fn planned_texts(viewer: Viewer) -> Vec<String> {
    fn add(value: &Value, texts: &mut Vec<String>) {
        match (value.as_str(), value.as_number()) {
            (Some(text), _) if text.contains('"') || text.len() > LONG_FRACTION => {
                texts.push(text.to_owned());
            }
            (_, Some(number)) if !number.is_integer() => texts.push(number.to_string()),
            _ => value.values().for_each(|child| add(child, texts)),
        }
    }
    let mut texts = vec![];
    if let Some(plan) = &viewer.step.plan {
        let configs = plan.changes.iter().filter_map(|change| Some(&change.stages.as_ref()?.config));
        configs
            .chain(plan.outputs.iter().map(|output| &output.after))
            .for_each(|value| add(value, &mut texts));
    }
    texts
}

fn is_secret(value: &Value) -> bool {
    value.deep_marks().contains(Marks::SENSITIVE)
}

fn turned_into_strings(
    viewer: Viewer,
    span: Span,
    chosen: &Value,
    result: &Value,
    is_planned: &dyn Fn(&str) -> bool,
) -> Option<Diagnosis> {
    // Where a type is expected the string turns back, so only encoded text shows the damage.
    let (key, before, after) =
        chosen.entries().iter().filter(|_| !is_secret(result)).find_map(|(key, before)| {
            let text = result.get(key)?.as_str().filter(|_| before.as_str().is_none())?;
            let is_encoded =
                ["", " "].iter().any(|space| is_planned(&format!("\"{key}\":{space}\"{text}\"")));
            is_encoded.then_some((key, brief(before), text))
        })?;
    let spot = Spot::find(viewer.step, span)?;
    let ExprKind::Conditional { condition, then, otherwise } = &*spot.expr().kind else { return None };
    let title = format!("A conditional turns `{key} = {before}` into the string `\"{after}\"`");
    let mut draft = Draft::new(viewer, FindingKind::TurnedIntoStrings, &spot.address(), title, Some(span));
    draft.why_at(then.span.to(otherwise.span), "Both results must have one type. They have different keys, so each becomes a map, and a map's values all become strings.");
    draft.why(format!("The encoded text in the plan then has `\"{key}\":\"{after}\"`, with the quotes."));
    draft.advise("Encode each result by itself, or use `null` for the other result, or choose by index, which converts nothing.");
    let [condition, then, otherwise] =
        [condition, then, otherwise].map(|part| viewer.step.config.sources.snippet(part.span));
    draft.suggest(Remedy::replace(
        "Choose by index",
        span,
        format!("[{then}, {otherwise}][{condition} ? 0 : 1]"),
    ));
    Some(draft.done())
}

fn never_equal(viewer: Viewer, span: Span, left: &Value, right: &Value) -> Option<Diagnosis> {
    let ty = unify(&[left.ty(), right.ty()]).filter(|_| !is_secret(left) && !is_secret(right))?;
    if convert(left, &ty).ok()?.equals(&convert(right, &ty).ok()?) != Some(true) {
        return None;
    }
    let spot = Spot::find(viewer.step, span)?;
    let ExprKind::Binary { operator, left: first, right: second } = &*spot.expr().kind else { return None };
    // `x == true || x == "true"` allows for both types on purpose.
    let is_alternative = spot.nesting.iter().any(|outer| {
        matches!(*outer.kind, ExprKind::Binary { operator: BinaryOperator::Or | BinaryOperator::And, .. })
    });
    if ty.is_primitive() && is_alternative {
        return None;
    }
    let title = format!(
        "{} is `{}`, though both sides are `{}`",
        quoted(viewer, span),
        *operator == BinaryOperator::NotEqual,
        brief(left).trim_matches('"')
    );
    let mut draft = Draft::new(viewer, FindingKind::NeverEqual, &spot.address(), title, Some(span));
    draft.why_at(span, format!(
        "`{operator}` converts nothing, and values of different types are never equal. Here a {} meets a {}.",
        left.ty().friendly_name(),
        right.ty().friendly_name()
    ));
    let text = |span| viewer.step.config.sources.snippet(span);
    if ty.is_primitive() {
        draft.advise("Convert one side, with `tostring`, `tonumber` or `tobool`.");
        let side = if left.as_str().is_some() { second.span } else { first.span };
        draft.suggest(Remedy::replace("Compare them as strings", side, format!("tostring({})", text(side))));
    } else if left.element_count() == 0 {
        let tested = text(if first.traversals().is_empty() { second.span } else { first.span });
        draft.advise("Test for emptiness with `length`.");
        draft.suggest(Remedy::replace("Test its `length`", span, format!("length({tested}) {operator} 0")));
    } else {
        draft.advise("Convert both sides alike, with `tolist`, `toset` or `tomap`.");
    }
    Some(draft.done())
}

fn long_fraction(
    viewer: Viewer,
    span: Span,
    number: &Value,
    is_planned: &dyn Fn(&str) -> bool,
) -> Option<Diagnosis> {
    let digits = Some(number.as_number()?.to_string())
        .filter(|digits| digits.len() > LONG_FRACTION && !is_secret(number))?;
    // A long run of one digit is the mark of a short decimal that was missed; a third has no short form.
    let is_near_miss = ["9", "0"].iter().any(|digit| digits.contains(&digit.repeat(LONG_FRACTION / 2)));
    let spot = Spot::find(viewer.step, span).filter(|_| is_near_miss && is_planned(&digits))?;
    if spot
        .nesting
        .iter()
        .any(|outer| matches!(*outer.kind, ExprKind::Binary { operator: BinaryOperator::Equal, .. }))
    {
        return None;
    }
    let title = format!(
        "{} gives a number with {} digits",
        quoted(viewer, span),
        digits.bytes().filter(u8::is_ascii_digit).count()
    );
    let mut draft = Draft::new(viewer, FindingKind::LongFraction, &spot.address(), title, Some(span));
    draft.why_at(
        span,
        format!(
            "Terraform's numbers are binary, so most decimals are not exact. The plan gets `{}…`.",
            &digits[..20]
        ),
    );
    draft.advise("Round the result with `format`, or count in whole units such as thousandths.");
    let text = format!("tonumber(format(\"%.15g\", {}))", viewer.step.config.sources.snippet(span));
    draft.suggest(Remedy::replace("Round it to 15 digits", span, text));
    Some(draft.done())
}

/// Names that end in numbers, in an order other than that of the numbers.
fn sorted_as_text(viewer: Viewer, span: Span, collection: &Value) -> Option<Diagnosis> {
    let keys = collection.entries().iter().map(|(key, _)| key.as_str());
    let mut names: Vec<_> = keys.chain(collection.items().iter().filter_map(Value::as_str)).collect();
    names.sort_unstable();
    let numbered = |name: &str| {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Some((stem.to_owned(), name[stem.len()..].parse::<u16>().ok()?))
    };
    let pair = names.windows(2).filter(|_| !is_secret(collection)).find(|pair| {
        numbered(pair[0])
            .zip(numbered(pair[1]))
            .is_some_and(|(first, second)| first.0 == second.0 && first.1 > second.1)
    })?;
    let spot = Spot::find(viewer.step, span)?;
    let (first, second) = (brief(&pair[0].into()), brief(&pair[1].into()));
    let title = format!("{} puts `{first}` before `{second}`", quoted(viewer, span));
    let mut draft = Draft::new(viewer, FindingKind::SortedAsText, &spot.address(), title, Some(span));
    draft.why_at(span, "Maps and sets forget the order in which they were written. Like `sort`, they go by bytes: `10` before `2`, and capitals first.");
    draft.advise("If order matters, keep a list, or pad the numbers with zeros.");
    Some(draft.done())
}
