//! Our own guess at which elements of two sets are versions of one another.

use std::hash::{BuildHasher, Hash};

use planscope_value::{Data, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::leaves::{is_blank, is_identifying};

/// Past this many candidate pairs, the elements that have no twin are left alone.
const MOST_CANDIDATES: usize = 2_000_000;
/// How many ordinary leaves an identifying one is worth.
const IDENTIFYING_WEIGHT: f64 = 8.0;

/// For each element of `to`, the index of its counterpart in `from`, one to one.
///
/// Elements that differ only in blanks go together first. The rest are assigned so that they share
/// as many leaves as possible.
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
    if rows.len().saturating_mul(columns.len()) > MOST_CANDIDATES {
        return assigned;
    }
    let to = &to;
    let scores: Vec<f64> = (rows.iter().map(|row| &from[*row]))
        .flat_map(|profile| columns.iter().map(move |column| profile.likeness(&to[*column])))
        .collect();
    let (chosen_rows, chosen_columns) =
        lsap::solve(rows.len(), columns.len(), &scores, true).unwrap_or_default();
    for (row, column) in chosen_rows.into_iter().zip(chosen_columns) {
        if scores[row * columns.len() + column] > 0.0 {
            assigned[columns[column]] = Some(rows[row]);
        }
    }
    assigned
}

/// What an element says, blanks aside, in a form that is quick to compare.
#[derive(Default, PartialEq, Eq, Hash)]
struct Profile {
    /// A digest of each known leaf and its place, sorted, and whether the leaf is identifying.
    leaves: Vec<(u64, bool)>,
    /// Digests of the places that are unknown.
    unknowns: Vec<u64>,
}

impl Profile {
    fn of(element: &Value) -> Self {
        let mut profile = Self::default();
        profile.add(element, 0, false);
        profile.leaves.sort_unstable();
        profile
    }

    fn add(&mut self, value: &Value, place: u64, identifying: bool) {
        match value.data() {
            Data::Unknown(_) => self.unknowns.push(place),
            _ if is_blank(value) => {}
            Data::Bool(_) => self.leaves.push((place, false)),
            Data::Number(number) => self.leaves.push((digest(place, &number.to_string()), identifying)),
            Data::String(text) => self.leaves.push((digest(place, text), identifying)),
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

    /// Positive if the two could be versions of one element.
    fn likeness(&self, other: &Self) -> f64 {
        let shared = self.leaves.iter().filter(|leaf| other.leaves.binary_search(leaf).is_ok());
        let score: f64 =
            shared.map(|(_, identifying)| if *identifying { IDENTIFYING_WEIGHT } else { 1.0 }).sum();
        // An unknown can turn out to be anything, so it is a weak match for whatever is left.
        if self.unknowns.is_empty() && other.unknowns.is_empty() { score } else { score + 0.5 }
    }
}

fn digest(place: u64, part: &str) -> u64 {
    FxBuildHasher.hash_one((place, part))
}
