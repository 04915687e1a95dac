//! Our own guess at which elements of two sets are versions of one another.

use std::hash::{BuildHasher, Hash};

use planscope_value::{Data, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::leaves::{is_blank, is_identifying};
use crate::shown::is_hidden;

/// Past this many candidate pairs, only elements that share a leaf with no other go together.
const MOST_CANDIDATES: usize = 2_000_000;
/// How many ordinary leaves an identifying one is worth.
const IDENTIFYING_WEIGHT: f64 = 8.0;
/// An unknown can turn out to be anything, so it is a weak match for whatever is left.
const UNKNOWN_WEIGHT: f64 = 0.5;

/// For each element of `to`, the index of its counterpart in `from`, one to one.
///
/// Elements that differ only in blanks go together first. The rest are assigned so that they share
/// as many leaves as possible; a name, id or key counts for more, and so does a leaf that few have.
pub fn assign(from: &[Value], to: &[Value]) -> Vec<Option<usize>> {
    let (from, to): (Vec<_>, Vec<_>) =
        (from.iter().map(Profile::of).collect(), to.iter().map(Profile::of).collect());
    let mut twins: FxHashMap<&Profile, Vec<usize>> = FxHashMap::default();
    for (index, profile) in from.iter().enumerate().rev() {
        twins.entry(profile).or_default().push(index);
    }
    let mut assigned: Vec<_> = to.iter().map(|profile| twins.get_mut(profile)?.pop()).collect();

    let mut rows: Vec<usize> = twins.into_values().flatten().collect();
    rows.sort_unstable();
    let columns: Vec<usize> = (0..to.len()).filter(|column| assigned[*column].is_none()).collect();
    if rows.is_empty() || columns.is_empty() {
        return assigned;
    }
    let olds: Vec<_> = rows.iter().map(|row| &from[*row]).collect();
    let news: Vec<_> = columns.iter().map(|column| &to[*column]).collect();
    let is_small = rows.len().saturating_mul(columns.len()) <= MOST_CANDIDATES;
    for (row, column) in if is_small { optimal(&olds, &news) } else { by_unique_leaves(&olds, &news) } {
        assigned[columns[column]] = Some(rows[row]);
    }
    assigned
}

fn optimal(olds: &[&Profile], news: &[&Profile]) -> Vec<(usize, usize)> {
    let holders = holders(news);
    let mut scores = vec![0.0; olds.len() * news.len()];
    for (old, row) in olds.iter().zip(scores.chunks_mut(news.len())) {
        for (leaf, columns) in old.leaves.iter().filter_map(|leaf| Some((leaf, holders.get(leaf)?))) {
            let rarity = 1.0 / f64::from(u32::try_from(columns.len()).unwrap_or(u32::MAX));
            let weight = (1.0 + rarity) * if leaf.is_identifying { IDENTIFYING_WEIGHT } else { 1.0 };
            for column in columns {
                row[*column] += weight;
            }
        }
        for (new, score) in news.iter().zip(row) {
            *score += if old.unknowns.is_empty() && new.unknowns.is_empty() { 0.0 } else { UNKNOWN_WEIGHT };
        }
    }
    let (rows, columns) = lsap::solve(olds.len(), news.len(), &scores, true).unwrap_or_default();
    rows.into_iter().zip(columns).filter(|(row, column)| scores[row * news.len() + column] > 0.0).collect()
}

fn by_unique_leaves(olds: &[&Profile], news: &[&Profile]) -> Vec<(usize, usize)> {
    let (rows, columns) = (holders(olds), holders(news));
    let mut is_taken = vec![false; news.len()];
    let partner = |(row, old): (usize, &&Profile)| {
        let unique = old.leaves.iter().filter_map(|leaf| match (&rows[leaf][..], &columns.get(leaf)?[..]) {
            ([_], [column]) if !is_taken[*column] => Some((leaf.is_identifying, *column)),
            _ => None,
        });
        let (_, column) = unique.max()?;
        is_taken[column] = true;
        Some((row, column))
    };
    olds.iter().enumerate().filter_map(partner).collect()
}

/// For each leaf, the indexes of the profiles that have it.
fn holders(profiles: &[&Profile]) -> FxHashMap<Leaf, Vec<usize>> {
    let mut holders: FxHashMap<Leaf, Vec<usize>> = FxHashMap::default();
    for (index, profile) in profiles.iter().enumerate() {
        for same in profile.leaves.chunk_by(PartialEq::eq) {
            holders.entry(same[0]).or_default().push(index);
        }
    }
    holders
}

/// What an element says, blanks aside, in a form that is quick to compare.
#[derive(Default, PartialEq, Eq, Hash)]
struct Profile {
    /// Sorted.
    leaves: Vec<Leaf>,
    /// Digests of the places that are unknown.
    unknowns: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Leaf {
    /// Of the value and its place.
    digest: u64,
    is_identifying: bool,
}

impl Profile {
    fn of(element: &Value) -> Self {
        let mut profile = Self::default();
        profile.add(element, 0, false);
        profile.leaves.sort_unstable();
        profile
    }

    fn add(&mut self, value: &Value, place: u64, identifies: bool) {
        let leaf = |text: &str| Leaf { digest: digest(place, text), is_identifying: identifies };
        match value.data() {
            Data::Unknown(_) => self.unknowns.push(place),
            _ if is_blank(value) || is_hidden(value) => {}
            Data::Bool(_) => self.leaves.push(leaf("true")),
            Data::Number(number) => self.leaves.push(leaf(&number.to_string())),
            Data::String(text) => self.leaves.push(leaf(text)),
            _ => {
                for (name, child) in value.entries() {
                    self.add(child, digest(place, name), place == 0 && is_identifying(name));
                }
                for item in value.items() {
                    self.add(item, digest(place, ""), false);
                }
            }
        }
    }
}

fn digest(place: u64, part: &str) -> u64 {
    FxBuildHasher.hash_one((place, part))
}
