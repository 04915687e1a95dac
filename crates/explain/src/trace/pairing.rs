//! Which elements of two stages Terraform or the provider takes for the same.

use planscope_core::elements_correlate;
use planscope_provider::schema::Member;
use planscope_scenario::report::{Difference, Pair, PairKind, Pairing, Verdict};
use planscope_value::Value;

use super::hashed;
use crate::history::Moment;
use crate::leaves::differences;
use crate::place::Place;
use crate::sets::check_verdict;

/// The moment that this one is compared with.
pub fn earlier(set: &Place, moment: Moment) -> Option<Moment> {
    let has_prior = !set.elements(Moment::Prior).is_empty();
    let is_updated = set.history.stages().is_some_and(|stages| !stages.prior.is_null());
    match moment {
        Moment::Prior => Some(Moment::Stored),
        Moment::Proposed | Moment::Planned if has_prior && (is_updated || moment == Moment::Planned) => {
            Some(Moment::Prior)
        }
        Moment::Proposed | Moment::Planned | Moment::FinalConfig => Some(Moment::Config),
        Moment::FinalPlanned => Some(Moment::Planned),
        Moment::Applied => Some(Moment::FinalPlanned),
        _ => None,
    }
}

/// Pairs the elements at `to` with those of the earlier stage, given by its index and its moment.
pub fn pair(set: &Place, (stage, from): (usize, Moment), to: Moment) -> Pairing {
    let (olds, news) = (set.elements(from), set.elements(to));
    let judge = Judge::of(set, from, to);
    let matches = |old: usize, new: usize| judge.matches(set, (old, &olds[old]), (new, &news[new]));

    let mut links: Vec<_> = set.counterparts(to, from).into_iter().zip((0..).map(Some)).collect();
    let left = set.counterparts(from, to).into_iter().enumerate().filter(|(_, new)| new.is_none());
    links.extend(left.map(|(old, _)| (Some(old), None)));
    if !matches!(judge, Judge::Equality) {
        links =
            links.into_iter().flat_map(|link| rematched(link, (olds.len(), news.len()), &matches)).collect();
        links.sort_by_key(|(old, new)| (new.is_none(), *new, *old));
        links.dedup();
        // An element that found a match needs no line of its own.
        let complete: Vec<_> = links.iter().filter_map(|(old, new)| old.zip(*new)).collect();
        links.retain(|link| match link {
            (Some(old), None) => complete.iter().all(|(other, _)| other != old),
            (None, Some(new)) => complete.iter().all(|(_, other)| other != new),
            _ => true,
        });
    }

    let pair = |(from, to): (Option<usize>, Option<usize>)| {
        let Some((old, new)) = from.zip(to) else {
            return Pair { from, to, kind: PairKind::Alone, differences: vec![] };
        };
        let shown = |value: Option<Value>| value.map(|value| set.history.viewer.shown(&value));
        let mut found = differences(&olds[old], &news[new]);
        found.sort_by_key(|leaf| (leaf.is_resolution(), leaf.is_blank()));
        Pair {
            from,
            to,
            kind: if matches(old, new) { PairKind::Matched } else { PairKind::Nearest },
            differences: found
                .into_iter()
                .map(|leaf| Difference { path: leaf.path, from: shown(leaf.from), to: shown(leaf.to) })
                .collect(),
        }
    };
    let pairs: Vec<_> = links.into_iter().map(pair).collect();
    let is_known = |moment| set.value(moment).is_none_or(Value::is_known);
    let is_same = |pair: &Pair| {
        pair.kind == PairKind::Matched
            && (pair.differences.is_empty() || matches!(judge, Judge::Codes { .. }))
    };
    let verdict = match check_verdict(set).filter(|_| to == Moment::FinalPlanned) {
        Some(verdict) => verdict,
        None if is_known(from) == is_known(to) && pairs.iter().all(is_same) => Verdict::Unchanged,
        None => Verdict::Changed,
    };
    Pairing { from: stage, verdict, pairs }
}

/// The rule by which two elements are the same.
enum Judge {
    /// They are equal and known, as when Terraform prints a plan.
    Equality,
    /// They have the same key in the SDK.
    Codes { olds: Vec<planscope_value::EcoString>, news: Vec<planscope_value::EcoString> },
    /// Each known leaf of the earlier one is kept, as when Terraform checks an apply.
    Compatibility,
    /// Nobody compares them: the later one is made from the earlier one.
    Descent(Vec<Option<usize>>),
}

impl Judge {
    fn of(set: &Place, from: Moment, to: Moment) -> Self {
        let keys =
            |moment| Some(hashed(set, moment)?.elements.into_iter().map(|element| element.key).collect());
        match (from, to) {
            (Moment::Prior, Moment::Proposed) => {
                keys(from).zip(keys(to)).map_or(Self::Equality, |(olds, news)| Self::Codes { olds, news })
            }
            (Moment::Config, Moment::Proposed | Moment::Planned) => Self::Descent(set.counterparts(to, from)),
            (Moment::Config | Moment::Planned | Moment::FinalPlanned, _) => Self::Compatibility,
            _ => Self::Equality,
        }
    }

    fn matches(&self, set: &Place, (old, before): (usize, &Value), (new, after): (usize, &Value)) -> bool {
        match self {
            Self::Equality => before.is_equal(after),
            Self::Codes { olds, news } => olds.get(old).is_some_and(|key| news.get(new) == Some(key)),
            Self::Compatibility => {
                let block = set.block.filter(|_| matches!(set.member, Some(Member::Block(_))));
                elements_correlate(block, before, after)
            }
            Self::Descent(parents) => parents[new] == Some(old),
        }
    }
}

type Link = (Option<usize>, Option<usize>);

/// A guess gives way to real matches, which need not be one to one.
fn rematched(link: Link, (olds, news): (usize, usize), matches: &dyn Fn(usize, usize) -> bool) -> Vec<Link> {
    let (old, new) = link;
    if old.zip(new).is_some_and(|(old, new)| matches(old, new)) {
        return vec![link];
    }
    let for_old = old.and_then(|old| (0..news).find(|new| matches(old, *new)));
    let for_new = new.and_then(|new| (0..olds).find(|old| matches(*old, new)));
    let mut links = vec![];
    links.extend(for_old.map(|found| (old, Some(found))));
    links.extend(for_new.map(|found| (Some(found), new)));
    if (old.is_some() && for_old.is_none()) || (new.is_some() && for_new.is_none()) {
        links.push(link);
    }
    links
}
