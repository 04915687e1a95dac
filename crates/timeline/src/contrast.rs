//! Two runs side by side.

use planscope_scenario::Scenario;
use planscope_scenario::report::{Choice, Contrast, ContrastStep, Side, Step};
use rustc_hash::FxHashSet;

use crate::sample::step_title;
use crate::{Runner, experiment};

/// Terraform can print a whole set of deep blocks on one line.
const MAX_LINE_CHARS: usize = 400;
const MAX_LINES: usize = 1_000;

pub fn contrast<E>(scenario: &Scenario, choices: &[Choice; 2], runner: Runner<E>) -> Result<Contrast, E> {
    let reports = [runner(&experiment(scenario, &choices[0]))?, runner(&experiment(scenario, &choices[1]))?];
    let key = |step: &Step| (step.revision, step.kind as u8);
    let mut all: Vec<&Step> = reports.iter().flat_map(|report| &report.steps).collect();
    all.sort_by_key(|step| key(step));
    all.dedup_by_key(|step| key(step));
    let longer = &reports[usize::from(reports[1].steps.len() > reports[0].steps.len())];
    let steps: Vec<_> = all
        .into_iter()
        .map(|step| {
            let [a, b] =
                reports.each_ref().map(|report| report.steps.iter().find(|own| key(own) == key(step)));
            ContrastStep { title: step_title(longer, step), sides: [side(a, b), side(b, a)] }
        })
        .collect();
    let other_status = steps.iter().position(|step| step.sides[0].status != step.sides[1].status);
    let other_text =
        || steps.iter().skip(1).position(|step| step.sides[0] != step.sides[1]).map(|index| index + 1);
    Ok(Contrast { parting: other_status.or_else(other_text).unwrap_or_default(), steps })
}

fn side(step: Option<&Step>, other: Option<&Step>) -> Side {
    let Some(step) = step else { return Side::default() };
    // A line that is only aligned differently is the same line.
    let squeezed = |line: &str| line.split_whitespace().collect::<String>();
    let others: Option<FxHashSet<_>> = other.map(|other| other.text.lines().map(squeezed).collect());
    let all = step.text.trim_matches('\n').lines();
    let mut lines: Vec<_> = all
        .clone()
        .take(MAX_LINES)
        .map(|line| {
            let is_own =
                !line.is_empty() && others.as_ref().is_some_and(|others| !others.contains(&squeezed(line)));
            match line.char_indices().nth(MAX_LINE_CHARS) {
                Some((cut, _)) => (is_own, format!("{}…", &line[..cut])),
                None => (is_own, line.to_owned()),
            }
        })
        .collect();
    let left_out = all.count() - lines.len();
    lines.extend((left_out > 0).then(|| (false, format!("… and {left_out} more lines"))));
    Side { status: Some(step.status), lines }
}
