//! Which old element Terraform shows against which new one.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// An index into the old elements and one into the new; a removal or an addition lacks one.
pub type Match = (Option<usize>, Option<usize>);

/// The largest table built to find common elements. A longer stretch between a common start and a common
/// end is shown as removed and added.
const MAX_TABLE_CELLS: usize = 1 << 22;

/// Lines up two lists. `may_update` says whether two unequal elements that meet are shown as one change.
pub fn in_order<T: Eq + Hash>(old: &[T], new: &[T], may_update: &dyn Fn(usize, usize) -> bool) -> Vec<Match> {
    if old.len() == new.len() && !is_reordering(old, new) {
        return (0..old.len()).map(|index| (Some(index), Some(index))).collect();
    }
    by_common_elements(old, new, may_update)
}

pub fn by_common_elements<T: Eq>(
    old: &[T],
    new: &[T],
    may_update: &dyn Fn(usize, usize) -> bool,
) -> Vec<Match> {
    let mut matches = vec![];
    let (mut from, mut to) = (0, 0);
    for anchor in common_subsequence(old, new).into_iter().map(Some).chain([None]) {
        let precedes = |items: &[T], index: usize| items.get(index).is_some_and(|item| Some(item) != anchor);
        while precedes(old, from) {
            let updated = precedes(new, to) && may_update(from, to);
            matches.push((Some(from), updated.then_some(to)));
            from += 1;
            to += usize::from(updated);
        }
        while precedes(new, to) {
            matches.push((None, Some(to)));
            to += 1;
        }
        if anchor.is_some() {
            matches.push((Some(from), Some(to)));
            (from, to) = (from + 1, to + 1);
        }
    }
    matches
}

/// Pairs equal elements of two sets: the old ones in order, then the additions. `None` equals nothing.
pub fn unordered<T: Eq + Hash>(old: &[Option<T>], new: &[Option<T>]) -> Vec<Match> {
    let mut waiting: FxHashMap<&T, VecDeque<usize>> = FxHashMap::default();
    for (index, item) in new.iter().enumerate() {
        if let Some(item) = item {
            waiting.entry(item).or_default().push_back(index);
        }
    }
    let mut twin = |item: &Option<T>| waiting.get_mut(item.as_ref()?)?.pop_front();
    let mut matches: Vec<Match> =
        old.iter().enumerate().map(|(index, item)| (Some(index), twin(item))).collect();
    let taken: FxHashSet<usize> = matches.iter().filter_map(|(_, to)| *to).collect();
    matches.extend((0..new.len()).filter(|index| !taken.contains(index)).map(|index| (None, Some(index))));
    matches
}

/// Terraform only asks whether each old element is still there, not how often.
fn is_reordering<T: Eq + Hash>(old: &[T], new: &[T]) -> bool {
    let kept: FxHashSet<&T> = new.iter().collect();
    old.iter().all(|item| kept.contains(item))
}

/// Of several longest common subsequences, the one that Terraform shows. Diff libraries pick others.
fn common_subsequence<'a, T: Eq>(old: &'a [T], new: &[T]) -> Vec<&'a T> {
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, end) = old.split_at(old.len() - tail);
    let new = &new[..new.len() - tail];
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (start, old) = old.split_at(head);
    let new = &new[head..];

    let mut middle = vec![];
    let width = old.len() + 1;
    if width.saturating_mul(new.len() + 1) <= MAX_TABLE_CELLS {
        // The cell at `row * width + column` holds the answer's length for `new[..row]` and `old[..column]`.
        let mut lengths = vec![0_u16; width * (new.len() + 1)];
        for (row, added) in new.iter().enumerate() {
            for (column, removed) in old.iter().enumerate() {
                let corner = row * width + column;
                let best = lengths[corner + 1].max(lengths[corner + width]);
                lengths[corner + width + 1] = if added == removed { lengths[corner] + 1 } else { best };
            }
        }
        let (mut row, mut column) = (new.len(), old.len());
        while row > 0 && column > 0 {
            let cell = row * width + column;
            if old[column - 1] == new[row - 1] {
                middle.push(&old[column - 1]);
                (row, column) = (row - 1, column - 1);
            } else if lengths[cell - 1] > lengths[cell - width] {
                column -= 1;
            } else {
                row -= 1;
            }
        }
    }
    start.iter().chain(middle.into_iter().rev()).chain(end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(old: &str, new: &str) -> String {
        let (old, new): (Vec<char>, Vec<char>) = (old.chars().collect(), new.chars().collect());
        let words = in_order(&old, &new, &|_, _| false).into_iter().map(|found| match found {
            (Some(from), Some(to)) if old[from] == new[to] => old[from].to_string(),
            (Some(from), Some(to)) => format!("{}>{}", old[from], new[to]),
            (Some(from), None) => format!("-{}", old[from]),
            (_, to) => format!("+{}", new[to.unwrap()]),
        });
        words.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn lines_up_lists_as_terraform_does() {
        for (old, new, want) in [
            ("abc", "bcd", "a>b b>c c>d"),
            ("abcd", "dcba", "-a -b -c d +c +b +a"),
            ("aab", "bab", "+b a -a b"),
            ("abc", "caa", "a>c b>a c>a"),
            ("caa", "abc", "-c a -a +b +c"),
            ("abc", "abXcd", "a b +X c +d"),
            ("", "a", "+a"),
        ] {
            assert_eq!(shown(old, new), want, "{old} to {new}");
        }
    }

    #[test]
    fn keeps_the_common_ends_of_lists_too_long_to_compare() {
        let old: Vec<u32> = (0..50_000).collect();
        let new: Vec<u32> = [0].into_iter().chain(60_000..70_000).chain([49_999]).collect();
        let matches = in_order(&old, &new, &|_, _| false);
        let kept: Vec<_> = matches.iter().filter(|(from, to)| from.is_some() && to.is_some()).collect();
        assert_eq!(kept, [&(Some(0), Some(0)), &(Some(49_999), Some(10_001))]);
        assert_eq!(matches.len(), 60_000);
    }
}
