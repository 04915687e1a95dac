//! Finds the member that a complaint is about.

use planscope_provider::validate::Problem;

use super::Survey;
use super::slots::{Draft, Id};

/// Starts each test string, followed by the slot's number, so that a complaint that quotes it can be traced.
pub const MARK: &str = "zq";

impl Survey<'_> {
    /// A complaint's path stops at the first set, and deep in an SDK resource may end in a sibling's name.
    /// Its text is a better guide.
    pub(super) fn blamed(&self, problem: &Problem, draft: &Draft) -> Option<Id> {
        let at_path = self.slots.at(&problem.path)?;
        let slot = &self.slots[at_path];
        if !slot.is_group() && (slot.parent.is_none() || !self.sdk) {
            return Some(at_path);
        }
        let text = format!("{} {}", problem.summary, problem.detail);
        let top = self.slots.lineage(at_path).last();
        let in_reach = |id: &Id| self.slots.ids().contains(id) && self.slots.lineage(*id).last() == top;
        let plain = super::messages::with_plain_indexes(&text);
        let words: Vec<_> = plain.split(|c: char| !(c.is_ascii_alphanumeric() || "_.".contains(c))).collect();
        let by_key = || {
            let key = |word: &&str| {
                self.slots
                    .find(word.split('.').filter(|part| !part.is_empty() && part.parse::<usize>().is_err()))
            };
            // The framework's messages about combinations name the peer first.
            let mut keys = words.iter().filter(|word| word.contains(".0")).filter_map(key).filter(in_reach);
            if self.sdk { keys.next() } else { keys.next_back() }
        };
        let by_mark = || {
            let number = |rest: &str| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
            let fraction = problem.summary.strip_prefix("Attribute must be a whole number, got ");
            fraction.into_iter().chain(plain.split(MARK).skip(1)).filter_map(number).find(in_reach)
        };
        let by_name = || {
            let scope = if slot.is_group() { at_path } else { slot.parent? };
            let named =
                |id: &Id| draft.has(*id) && words.iter().take(4).any(|word| self.slots[*id].name() == word);
            let mut found = self
                .slots
                .ids()
                .filter(named)
                .filter(|&id| self.slots.lineage(id).any(|group| group == scope));
            found.next().filter(|_| found.next().is_none())
        };
        let is_combination = problem.summary.to_lowercase().contains("combination")
            || problem.summary.starts_with("Conflicting")
            || problem.summary.starts_with("Missing required");
        if is_combination && self.sdk {
            // Its first quoted key is the member's own, which has no dot at the top level.
            return self.slots.find(problem.detail.split('"').nth(1)?.split(".0."));
        }
        if !self.sdk && slot.nesting != Some(planscope_provider::schema::Nesting::Set) {
            return Some(at_path);
        }
        by_key().or_else(by_mark).or_else(by_name).or(Some(at_path))
    }
}
