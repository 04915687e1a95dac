//! Says what the errors at one place show.

use planscope_explain::labels;
use planscope_explain::words::{counted, listed};
use planscope_scenario::report::Excerpt;
use planscope_value::{Path, Value};

use super::Check;
use super::evidence::{Evidence, is_placeholder};
use super::problem::Problem;
use crate::hcl::{excerpt, inline, quoted};

/// How many elements, or pairs of values, one failure shows.
const MOST_EXCERPTS: usize = 3;
const MOST_VALUES: usize = 8;

pub fn path_text(path: &Path) -> String {
    path.to_string().trim_start_matches('.').replace('`', "'")
}

pub fn title(evidence: &Evidence, conceal: &dyn Fn(&Value) -> Value) -> String {
    let first = evidence.first();
    let place = if first.path.is_empty() {
        "the resource".to_owned()
    } else {
        format!("`{}`", path_text(&first.path))
    };
    let (stage, earlier, later) = match first.check {
        Some(Check::Plan) if first.is_tolerated => ("Tolerated", "in the configuration", "in the plan"),
        _ if first.is_tolerated => ("Tolerated", "in the plan", "in the provider's result"),
        Some(Check::Plan) => ("Plan fails", "in the configuration", "in the plan"),
        Some(Check::Result) => ("Apply fails", "in the plan", "in the provider's result"),
        _ => ("Apply fails", "in the plan", "at apply"),
    };
    let keys = |wanted: fn(&Problem) -> Option<&String>| {
        listed(&evidence.problems().filter_map(wanted).map(|key| format!("`{key}`")).collect::<Vec<_>>())
    };
    let what = match &first.problem {
        Problem::Unmatched { is_planned, element } => {
            let name = if first.path.is_empty() {
                "set element".to_owned()
            } else {
                format!("`{}`", evidence.name())
            };
            let label = labels(&[conceal(&element.value)]).concat().replace('`', "'");
            let subject = match evidence.elements().count() {
                1 if is_placeholder(&element.value) => format!("an unknown {name} has"),
                1 if element.value.as_entries().is_none() => format!("`{label}` in {name} has"),
                1 if label == "{}" => format!("one {name} has"),
                1 => format!("the {name} with `{label}` has"),
                count => format!("{count} elements of {name} have"),
            };
            format!("{subject} no twin {}", if *is_planned { later } else { earlier })
        }
        Problem::Changed { from, to }
            if evidence.errors.len() == 1 && from.is_whole && to.is_whole && to.value.is_known() =>
        {
            format!(
                "{place} is {} {earlier}, but {} {later}",
                quoted(&conceal(&from.value)),
                quoted(&conceal(&to.value))
            )
        }
        Problem::Changed { to, .. } if !to.value.is_known() => {
            format!("{place} is known {earlier}, but unknown {later}")
        }
        Problem::CutOff => "the error is cut off before it says what differs".to_owned(),
        Problem::Changed { .. } => {
            format!("{place} is one thing {earlier} and another {later}")
        }
        Problem::Hidden => format!("{place}, which is sensitive, is one thing {earlier} and another {later}"),
        Problem::Length { from, to } => {
            format!("{place} has {} {earlier}, but {to} {later}", counted(*from, "element"))
        }
        Problem::Appeared(Some(_)) => {
            format!(
                "{place} gains {} {later}",
                keys(|problem| if let Problem::Appeared(key) = problem { key.as_ref() } else { None })
            )
        }
        Problem::Vanished(Some(_)) => {
            format!(
                "{place} lacks {} {later}",
                keys(|problem| if let Problem::Vanished(key) = problem { key.as_ref() } else { None })
            )
        }
        Problem::Appeared(None) => format!("{place} is absent {earlier}, but present {later}"),
        Problem::Vanished(None) => format!("{place} is present {earlier}, but absent {later}"),
        Problem::Action { from, to } => format!("the action is `{from}` {earlier}, but `{to}` {later}"),
        Problem::NotComputed(_) => {
            format!("the provider fills in {place}, which is neither set nor computed")
        }
        Problem::StillUnknown => format!("the provider leaves {place} unknown after the apply"),
        Problem::ReplacesMissing(path) => {
            format!("the provider wants a replacement for `{path}`, which does not exist")
        }
        Problem::Other(words) => format!("{place}: {words}"),
    };
    format!("{stage}: {what}")
}

pub fn excerpts(evidence: &Evidence, conceal: &dyn Fn(&Value) -> Value) -> Vec<Excerpt> {
    let first = evidence.first();
    let (earlier, later) = match first.check {
        Some(Check::Plan) => ("Configured", "Planned"),
        Some(Check::Result) => ("Planned", "Returned"),
        _ => ("Planned", "At apply"),
    };
    let shown = |caption: &str, value: &Value| Excerpt {
        caption: caption.to_owned(),
        code: excerpt(evidence.name(), &conceal(value)),
    };
    let elements = evidence.elements().take(MOST_EXCERPTS);
    let mut excerpts: Vec<_> = elements
        .map(|(is_planned, element)| shown(if is_planned { earlier } else { later }, &element.value))
        .collect();
    let pairs = evidence.errors.iter().filter_map(|error| match &error.problem {
        Problem::Changed { from, to } if to.value.is_known() => Some((&error.path, &from.value, &to.value)),
        _ => None,
    });
    match &pairs.take(MOST_VALUES).collect::<Vec<_>>()[..] {
        [] => {}
        [(_, from, to)]
            if [from, to].iter().all(|value| !quoted(value).contains('…')) && evidence.errors.len() == 1 => {
        }
        [(_, from, to)] => excerpts.extend([shown(earlier, from), shown(later, to)]),
        pairs => {
            let line = |(path, from, to): &(&Path, &Value, &Value)| {
                format!("{} = {} -> {}", path_text(path), inline(&conceal(from)), inline(&conceal(to)))
            };
            let code = pairs.iter().map(line).collect::<Vec<_>>().join("\n");
            excerpts.push(Excerpt { caption: format!("{earlier} -> {}", later.to_lowercase()), code });
        }
    }
    if let Problem::NotComputed(Some(planned)) = &first.problem {
        excerpts.push(shown(later, &planned.value));
    }
    excerpts
}

pub fn notes(evidence: &Evidence, is_in_plan: bool) -> Vec<String> {
    let first = evidence.first();
    let is_cut = |problem: &Problem| match problem {
        Problem::Unmatched { element, .. } | Problem::NotComputed(Some(element)) => !element.is_whole,
        Problem::Changed { from, to } => !from.is_whole || !to.is_whole,
        other => *other == Problem::CutOff,
    };
    let (elements, errors) = (evidence.elements().count(), evidence.errors.len());
    let counterpart = match (is_in_plan, evidence.plan.is_some()) {
        (true, _) => {
            "Terraform does not print the element's counterpart, but the pasted plan has the element and its neighbours."
        }
        (false, true) => {
            "Terraform does not print the element's counterpart, and the pasted plan does not show this element."
        }
        (false, false) => {
            "Terraform does not print the element's counterpart, so the error cannot say which field differs. Paste the \
             plan with it to narrow the cause."
        }
    };
    let lengths = evidence.problems().skip(1).find_map(|problem| match problem {
        Problem::Length { from, to } => Some(format!("Its length also goes from {from} to {to}.")),
        _ => None,
    });
    let notes = [
        first
            .address
            .is_empty()
            .then(|| "The start of the error is missing, and with it the resource's address.".to_owned()),
        evidence
            .problems()
            .any(is_cut)
            .then(|| "Part of the error is cut off, so this shows only what is left of it.".to_owned()),
        (elements > MOST_EXCERPTS)
            .then(|| format!("These are the first {MOST_EXCERPTS} of {elements} elements.")),
        (elements == 0 && errors > MOST_VALUES)
            .then(|| format!("Terraform reports {errors} such errors here.")),
        first.is_tolerated.then(|| "This is only a warning in the debug log. Providers of the old SDK do it all the time, and it matters only if a resource that uses the value fails.".to_owned()),
        lengths,
        (elements > 0).then(|| counterpart.to_owned()),
    ];
    notes.into_iter().flatten().collect()
}
