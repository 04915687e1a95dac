//! What a set's removals and additions amount to, once they are paired.

use planscope_value::Value;

use crate::assignment::assign;
use crate::labels::labels;
use crate::leaves::{Difference, differences, is_blank, is_plain, last_name, leaves};
use crate::shown::{brief, is_hidden};
use crate::words::{agreeing, listed};

/// One element of the readable view, by its indexes among those removed and those added.
pub enum Element {
    Removed(usize),
    Added(usize),
    Paired { old: usize, new: usize, outcome: Outcome, differences: Vec<Difference> },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Changed,
    /// It differs only where a value is unknown or can't be seen.
    Unsure,
    /// It differs only in blanks that are the same to the provider.
    Noise,
}

/// The added elements in their order, then those that are only removed.
pub fn pair(olds: &[Value], news: &[Value], blanks_are_noise: bool) -> Vec<Element> {
    let (old_labels, new_labels) = (labels(olds), labels(news));
    let mut is_paired = vec![false; olds.len()];
    let element = |(new, old): (usize, Option<usize>)| {
        let Some(old) = old else { return Element::Added(new) };
        let differences = differences(&olds[old], &news[new]);
        let real = differences.iter().filter(|leaf| is_real(leaf, blanks_are_noise)).count();
        let is_named_alike = olds.len() > 1 && old_labels[old] == new_labels[new];
        if real > 1 && real > kept_leaves(&olds[old], &differences) && !is_named_alike {
            return Element::Added(new);
        }
        is_paired[old] = true;
        let outcome = match real {
            0 if is_plain(&olds[old]) && is_plain(&news[new]) && blanks_are_noise => Outcome::Noise,
            0 => Outcome::Unsure,
            _ => Outcome::Changed,
        };
        Element::Paired { old, new, outcome, differences }
    };
    let mut elements: Vec<_> = assign(olds, news).into_iter().enumerate().map(element).collect();
    elements.extend((0..olds.len()).filter(|old| !is_paired[*old]).map(Element::Removed));
    elements
}

fn is_real(leaf: &Difference, blanks_are_noise: bool) -> bool {
    let is_unseen = |value: &Value| !value.is_known() || is_hidden(value);
    !(leaf.from.iter().chain(&leaf.to).any(is_unseen) || (blanks_are_noise && leaf.is_blank()))
}

/// About how many leaves of the old element hold something and stay as they are.
fn kept_leaves(old: &Value, differences: &[Difference]) -> usize {
    let filled = leaves(old).into_iter().filter(|(_, leaf)| !is_blank(leaf)).count();
    let lost = differences.iter().filter(|leaf| leaf.from.as_ref().is_some_and(|from| !is_blank(from)));
    filled.saturating_sub(lost.count())
}

/// Such as ``1 changed: `domain_name`; 2 unchanged, shown only because `""` became `null` ``.
pub fn summary(elements: &[Element], blanks_are_noise: bool) -> String {
    let with = |wanted: Outcome| {
        let found = elements.iter().filter_map(move |element| match element {
            Element::Paired { outcome, differences, .. } if *outcome == wanted => Some(differences),
            _ => None,
        });
        (found.clone().count(), found.flatten())
    };
    let count =
        |is_wanted: fn(&Element) -> bool| elements.iter().filter(|element| is_wanted(element)).count();
    let (changed, edits) = with(Outcome::Changed);
    let (unsure, doubts) = with(Outcome::Unsure);
    let (noise, blanks) = with(Outcome::Noise);
    let edits = names(edits.filter(|leaf| is_real(leaf, blanks_are_noise)));
    let doubts = names(doubts.filter(|leaf| !leaf.is_blank()));
    let blanks = distinct(blanks.filter_map(|leaf| {
        Some(format!("`{}` became `{}`", brief(leaf.from.as_ref()?), brief(leaf.to.as_ref()?)))
    }));
    let after = |lead: &str, items: &[String]| {
        if items.is_empty() { String::new() } else { format!("{lead}{}", listed(items)) }
    };
    let doubt = match doubts.len() {
        0 => ": not all of it can be seen".to_owned(),
        count => format!("{} {} not known", after(": ", &doubts), agreeing(count, "is", "are")),
    };
    let parts = [
        (changed, format!("changed{}", after(": ", &edits))),
        (count(|element| matches!(element, Element::Added(_))), "added".to_owned()),
        (count(|element| matches!(element, Element::Removed(_))), "removed".to_owned()),
        (unsure, format!("may change{doubt}")),
        (noise, format!("unchanged{}", after(", shown only because ", &blanks))),
    ];
    let present = parts.into_iter().filter(|(count, _)| *count > 0);
    present.map(|(count, words)| format!("{count} {words}")).collect::<Vec<_>>().join("; ")
}

fn names<'a>(leaves: impl Iterator<Item = &'a Difference>) -> Vec<String> {
    let names = leaves.map(|leaf| last_name(&leaf.path)).filter(|name| !name.is_empty());
    distinct(names.map(|name| format!("`{name}`")))
}

fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = rustc_hash::FxHashSet::default();
    texts.filter(|text| seen.insert(text.clone())).collect()
}
