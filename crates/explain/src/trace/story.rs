//! What all the steps of one trace share: the elements at each moment, their codes, and their names.

use std::cell::OnceCell;

use planscope_provider::HashedSet;
use planscope_scenario::Span;
use planscope_scenario::report::{Recipe, SetLink, Verdict};
use planscope_value::Value;

use super::hashing::{hashed, hashed_moment};
use crate::history::Moment;
use crate::labels::{label_by, label_paths, labels};
use crate::pairing::letter;
use crate::place::Place;
use crate::sets::check_verdict;
use crate::words::listed;

pub struct Story<'a> {
    pub set: &'a Place<'a>,
    pub threads: Vec<Thread>,
    /// Terraform's check during apply refuses this set.
    pub fails: bool,
    moments: [AtMoment; Moment::ALL.len()],
    pub blamed: OnceCell<Vec<bool>>,
}

/// One element through all the steps.
#[derive(Default)]
pub struct Thread {
    /// Its place in the order of the source.
    pub rank: usize,
    pub span: Option<Span>,
    pub sets: OnceCell<Vec<SetLink>>,
    label_paths: Vec<String>,
}

#[derive(Default)]
struct AtMoment {
    elements: Vec<Value>,
    hashed: OnceCell<Option<HashedSet>>,
    labels: OnceCell<Vec<String>>,
}

/// An element at one moment, by its position there.
pub type At = (Moment, usize);

impl<'a> Story<'a> {
    pub fn of(set: &'a Place<'a>) -> Self {
        let moments =
            Moment::ALL.map(|moment| AtMoment { elements: set.elements(moment), ..AtMoment::default() });
        let mut firsts: Vec<Value> = vec![];
        for (moment, at) in Moment::ALL.into_iter().zip(&moments) {
            // Threads are numbered as they first appear.
            for (thread, element) in set.threads(moment).iter().zip(&at.elements) {
                if *thread == firsts.len() {
                    firsts.push(element.clone());
                }
            }
        }
        let mut threads: Vec<_> = label_paths(&firsts)
            .into_iter()
            .map(|label_paths| Thread { label_paths, ..Thread::default() })
            .collect();
        if let Some(written) = set.written() {
            for moment in [Moment::Config, Moment::FinalConfig] {
                let owners = set.threads(moment);
                if owners.iter().any(|thread| threads[*thread].span.is_none()) {
                    let sources = written.elements(&moments[moment as usize].elements, false);
                    for (source, thread) in sources.into_iter().zip(owners) {
                        threads[*thread].span = threads[*thread].span.or(source.map(|source| source.span));
                    }
                }
            }
        }
        let mut order: Vec<usize> = (0..threads.len()).collect();
        order.sort_by_key(|thread| (threads[*thread].span.is_none(), threads[*thread].span));
        for (rank, thread) in order.into_iter().enumerate() {
            threads[thread].rank = rank;
        }
        let fails = check_verdict(set) == Some(Verdict::Inconsistent);
        Self { set, threads, fails, moments, blamed: OnceCell::new() }
    }

    pub fn has(&self, moment: Moment) -> bool {
        self.set.value(moment).is_some()
    }

    pub fn elements(&self, moment: Moment) -> &[Value] {
        &self.moments[moment as usize].elements
    }

    pub fn thread(&self, (moment, position): At) -> usize {
        self.set.threads(moment)[position]
    }

    pub fn rank(&self, at: At) -> usize {
        self.threads[self.thread(at)].rank
    }

    /// The positions of the elements that pass the test, in the order of the source.
    pub fn those(&self, moment: Moment, test: impl Fn(usize, &Value) -> bool) -> Vec<At> {
        let elements = self.elements(moment).iter().enumerate();
        let mut found: Vec<_> =
            elements.filter(|(at, value)| test(*at, value)).map(|(at, _)| (moment, at)).collect();
        found.sort_by_key(|at| self.rank(*at));
        found
    }

    pub fn hashed(&self, moment: Moment) -> Option<&HashedSet> {
        self.moments[moment as usize].hashed.get_or_init(|| hashed(self.set, moment)).as_ref()
    }

    /// The key that the provider knows an element by. It must not be shown if the set is sensitive.
    pub fn key(&self, at: At) -> Option<&str> {
        let (moment, position) = self.as_hashed(at)?;
        Some(&self.hashed(moment)?.elements.get(position)?.key)
    }

    pub fn is_provisional(&self, at: At) -> bool {
        self.key(at).is_some_and(|key| key.starts_with('~'))
    }

    /// The version of an element that the provider hashed.
    pub fn as_hashed(&self, at: At) -> Option<At> {
        let source = hashed_moment(at.0);
        Some((source, if source == at.0 { at.1 } else { self.set.position(source, self.thread(at))? }))
    }

    /// The code for use in a sentence.
    pub fn code(&self, at: At) -> String {
        let key = self.key(at).filter(|_| !self.set.is_sensitive());
        key.map_or_else(|| "(hidden)".to_owned(), |key| format!("`{key}`"))
    }

    pub fn recipe(&self) -> Recipe {
        let moments = [Moment::Prior, Moment::Proposed, Moment::FinalProposed];
        match moments.into_iter().filter_map(|moment| Some(self.hashed(moment)?.is_real)).min() {
            None => Recipe::NotHashed,
            Some(true) => Recipe::Real,
            Some(false) => Recipe::Assumed,
        }
    }

    pub fn label(&self, at: At) -> String {
        let AtMoment { elements, labels: own, .. } = &self.moments[at.0 as usize];
        label_by(&elements[at.1], &self.threads[self.thread(at)].label_paths)
            .unwrap_or_else(|| own.get_or_init(|| labels(elements))[at.1].clone())
    }

    /// The letter and the label of a thread.
    pub fn name_of(&self, thread: usize) -> (String, String) {
        let first =
            Moment::ALL.into_iter().find_map(|moment| Some((moment, self.set.position(moment, thread)?)));
        first.map(|at| (letter(self.rank(at)), self.label(at))).unwrap_or_default()
    }

    /// `element A`, `elements A and C`.
    pub fn named(&self, elements: &[At]) -> String {
        let letters: Vec<_> = elements.iter().map(|at| letter(self.rank(*at))).collect();
        format!("element{} {}", if letters.len() == 1 { "" } else { "s" }, listed(&letters))
    }
}
