//! Learns each argument's validators, and two values that pass them, trying one value of every argument per call.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use planscope_provider::schema::{Check, Nesting, Validator, Wording};
use planscope_provider::validate::{Problem, Subject};
use planscope_value::{Number, Type, Value};

use super::blame::MARK;
use super::slots::{Draft, Id, Slot};
use super::{Survey, messages};
use crate::samples;

/// Longer than most limits, and short enough to send for every argument at once.
const LONG_TEXT: usize = 4200;
const MAX_ROUNDS: usize = 14;

/// What one argument has been tried with.
#[derive(Default)]
struct Trial {
    /// Tried whatever happens.
    tests: VecDeque<Value>,
    /// Tried until two values have passed.
    guesses: VecDeque<Value>,
    results: Vec<Verdict>,
}

struct Verdict {
    value: Value,
    failed: Vec<(Check, Wording)>,
    /// There was a complaint that we cannot read.
    unread: bool,
}

impl Survey<'_> {
    pub(super) fn learn_validators(&mut self, covers: &[Draft]) {
        for cover in covers {
            // The framework checks the values in a state as it does those in a configuration.
            let needs_filler = |slot: &Slot| {
                !self.sdk
                    && slot.computed
                    && !slot.argument
                    && slot.ty == Type::String
                    && slot.parent.is_none_or(|parent| cover.has(parent))
            };
            let is_fresh = |id: &Id| {
                (cover.has(*id) || needs_filler(&self.slots[*id])) && !self.slots[*id].facts.probed.validation
            };
            let fresh: Vec<_> = self.slots.ids().filter(is_fresh).collect();
            let testable = |id: &&Id| {
                !self.slots[**id].is_group()
                    && matches!(self.slots[**id].primitive(), Type::String | Type::Number)
            };
            let mut trials: BTreeMap<_, _> =
                fresh.iter().filter(testable).map(|&id| (id, Trial::new(id, &self.slots[id]))).collect();
            let answered = (0..MAX_ROUNDS).map_while(|_| self.round(cover, &mut trials)).count() > 0
                || trials.is_empty();
            for (id, trial) in trials {
                trial.conclude(&mut self.slots[id]);
            }
            self.learn_sizes(cover, &fresh);
            for &id in &fresh {
                self.slots[id].facts.probed.validation = answered;
            }
        }
    }

    /// `None` when nothing is left to try.
    fn round(&mut self, cover: &Draft, trials: &mut BTreeMap<Id, Trial>) -> Option<()> {
        let tried: BTreeMap<_, _> =
            trials.iter_mut().filter_map(|(&id, trial)| Some((id, trial.next()?))).collect();
        tried.first_key_value()?;
        // Arguments that are done are left out, since long lists of allowed values cost the provider most.
        let mut draft = Draft::default();
        let needed: BTreeSet<_> = tried.keys().flat_map(|&id| self.with_needs(id)).collect();
        for id in needed {
            let value = tried.get(&id).map(|value| self.slots[id].holding(value.clone()));
            self.slots.put(&mut draft, id, value.or_else(|| cover.value(id).cloned()));
        }
        let complaints = self.complaints(&draft)?;
        for (id, value) in tried {
            // The SDK does not look further into a member that breaks a relation or a limit.
            let hides = |problem: &Problem| {
                messages::combination(problem).is_some() || problem.summary.ends_with(" list items")
            };
            if self.sdk
                && self
                    .slots
                    .lineage(id)
                    .any(|id| complaints.get(&id).is_some_and(|all| all.iter().any(hides)))
            {
                continue;
            }
            let is_about_value = |problem: &&Problem| {
                !problem.summary.contains("Combination") && !problem.summary.contains("Read-Only")
            };
            let own = complaints.get(&id).into_iter().flatten().filter(is_about_value);
            // A complaint that could be traced only to a set may be about anything in it.
            let untraced =
                self.slots[id].outer_set.and_then(|set| complaints.get(&set)).into_iter().flatten();
            let is_doubtful = !complaints.contains_key(&id)
                && untraced.filter(is_about_value).any(|problem| !problem.summary.starts_with("Missing"));
            let trial = trials.get_mut(&id)?;
            if is_doubtful {
                trial.results.push(Verdict { value, failed: vec![], unread: true });
            } else {
                trial.note(&mut self.slots[id], value, own);
            }
        }
        Some(())
    }

    fn complaints(&mut self, draft: &Draft) -> Option<BTreeMap<Id, Vec<Problem>>> {
        let mut by_slot: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for problem in self.validate(&self.slots.config(draft))?.into_iter().filter(Problem::is_error) {
            if let Some(id) = self.blamed(&problem, draft) {
                by_slot.entry(id).or_default().push(problem);
            }
        }
        Some(by_slot)
    }

    /// Tries collections with no element and with two. The schema itself gives the limits of SDK blocks.
    fn learn_sizes(&mut self, cover: &Draft, fresh: &[Id]) {
        let (groups, mut lists): (Vec<_>, Vec<_>) = fresh.iter().partition(|&&id| self.slots[id].is_group());
        lists.retain(|&id| self.slots[id].ty.is_collection());
        let mut attempts: Vec<Vec<(Id, Value)>> = vec![
            lists.iter().map(|&id| (id, Value::empty(self.slots[id].ty.clone()))).collect(),
            lists
                .iter()
                .map(|&id| {
                    (
                        id,
                        self.slots[id].samples[0].with_items(
                            self.slots[id].samples.iter().flat_map(Value::items).cloned().collect(),
                        ),
                    )
                })
                .filter(|(_, value)| value.as_items().is_some_and(|items| items.len() == 2))
                .collect(),
        ];
        for level in self.by_depth(groups).into_iter().filter(|_| !self.sdk) {
            let doubled = |id: Id| {
                let elements = [cover, &Draft::default()]
                    .map(|draft| self.slots.build(draft, Some(id), &|_, value| value.cloned()));
                (id, self.slots.wrap(id, elements.into()))
            };
            attempts.push(
                level
                    .into_iter()
                    .filter(|&id| matches!(self.slots[id].nesting, Some(Nesting::List | Nesting::Set)))
                    .map(doubled)
                    .collect(),
            );
        }
        for attempt in attempts.into_iter().filter(|attempt| !attempt.is_empty()) {
            let mut draft = cover.clone();
            for (id, value) in &attempt {
                self.slots.put(&mut draft, *id, Some(value.clone()));
            }
            let complaints = self.complaints(&draft).unwrap_or_default();
            for (id, value) in &attempt {
                let read = |problem| messages::check(problem, Subject { key: "", name: "", value });
                for (check, wording) in complaints.get(id).into_iter().flatten().filter_map(read) {
                    let validator = Validator { any_of: vec![check], wording, allows_empty: false };
                    let known = &mut self.slots[*id].facts.validators;
                    if matches!(validator.any_of[..], [Check::Size(_)]) && !known.contains(&validator) {
                        known.push(validator);
                    }
                }
            }
        }
    }
}

impl Trial {
    fn new(id: Id, slot: &Slot) -> Self {
        if *slot.primitive() == Type::Number {
            let fraction = Number::parse(&format!("{id}.5")).map(Value::number);
            let tests = [1, 2, 0, 2_000_000_011, -2_000_000_011]
                .map(Value::number)
                .into_iter()
                .chain(fraction)
                .collect();
            return Self {
                tests,
                guesses: [10, 60, 100, 3600, 1024].map(Value::number).into(),
                results: vec![],
            };
        }
        let mark = format!("{MARK}{id}");
        if !slot.argument {
            return Self { tests: [Value::string(mark)].into(), ..Self::default() };
        }
        let tests = [
            format!("{mark}a"),
            "alpha".into(),
            String::new(),
            format!("{mark}{}", "a".repeat(LONG_TEXT)),
            format!("{mark} A~*"),
            samples::ARNS[0].into(),
        ];
        let hinted = samples::hinted(slot.name()).into_iter().next().map(|[first, _]| first);
        let mut trial = Self { tests: tests.into_iter().map(Value::string).collect(), ..Self::default() };
        trial.tests.extend(hinted.map(Value::string));
        trial
    }

    fn next(&mut self) -> Option<Value> {
        loop {
            let enough = self.results.iter().any(|verdict| verdict.passed() && !is_edge(&verdict.value));
            let value = self.tests.pop_front().or_else(|| self.guesses.pop_front().filter(|_| !enough))?;
            if self.results.iter().all(|verdict| verdict.value != value) {
                return Some(value);
            }
        }
    }

    fn note<'p>(&mut self, slot: &mut Slot, value: Value, complaints: impl Iterator<Item = &'p Problem>) {
        let mut verdict = Verdict { value, failed: vec![], unread: false };
        let key = key_of(slot);
        for problem in complaints {
            if problem.summary.starts_with("Attribute must be a whole number") {
                slot.facts.integer = true;
                return;
            }
            let subject = Subject { key: &key, name: slot.name(), value: &verdict.value };
            if let Some(found) = messages::check(problem, subject) {
                // That is about the collection that holds the value.
                if matches!(found.0, Check::Size(_)) {
                    continue;
                }
                if !self.results.iter().any(|earlier| earlier.fails(&found.0)) {
                    self.suggest(&found.0);
                }
                verdict.failed.push(found);
                continue;
            }
            verdict.unread = true;
            if self.results.is_empty() && verdict.value.as_str().is_some() {
                let hints = samples::hinted(&format!("{} {}", problem.summary, problem.detail));
                self.guesses.extend(hints.into_iter().map(|[first, _]| Value::string(first)));
                self.guesses.extend(["Alpha-Bravo-12345", "ALPHA"].map(Value::from));
            }
        }
        self.results.push(verdict);
    }

    /// A value that passes one check and fails another tells whether both must pass, or either.
    fn suggest(&mut self, check: &Check) {
        let passing = samples::passing(check);
        if let (Check::OneOf { .. }, Some(text)) = (check, passing.first().and_then(Value::as_str)) {
            self.tests.push_back(Value::string(other_case(text)));
        }
        let loose = matches!(check, Check::Length(_));
        if loose { &mut self.guesses } else { &mut self.tests }.extend(passing.into_iter().take(1));
    }

    fn conclude(self, slot: &mut Slot) {
        let validators = self.validators(slot);
        match self.samples(slot) {
            Some(pair) => slot.samples = pair.map(|value| slot.holding(value)),
            None => slot.samples_fail = true,
        }
        let facts = if slot.ty.is_collection() {
            &mut slot.facts.element_validators
        } else {
            &mut slot.facts.validators
        };
        facts.extend(validators.into_iter().filter(|_| slot.argument));
    }

    /// Checks that always fail together may be alternatives, and are kept as such: that can hide an error,
    /// but never invent one. For the same reason, checks are dropped if an unread complaint may be among their
    /// alternatives, or if they would refuse a value that the provider took.
    fn validators(&self, slot: &Slot) -> Vec<Validator> {
        let mut families: Vec<(Vec<bool>, Validator)> = Vec::new();
        for (check, wording) in self.results.iter().flat_map(|verdict| &verdict.failed) {
            let failures: Vec<_> = self.results.iter().map(|verdict| verdict.fails(check)).collect();
            match families.iter_mut().find(|(pattern, _)| *pattern == failures) {
                Some((_, family)) if family.any_of.contains(check) => {}
                Some((_, family)) => family.any_of.push(check.clone()),
                None => families.push((
                    failures,
                    Validator { any_of: vec![check.clone()], wording: *wording, allows_empty: false },
                )),
            }
        }
        let keep = |(failures, mut validator): (Vec<bool>, Validator)| {
            let verdicts = || self.results.iter().zip(&failures);
            verdicts().find(|(verdict, failed)| **failed && !verdict.unread)?;
            let passed = || {
                verdicts()
                    .filter(|(verdict, failed)| !**failed && !verdict.unread)
                    .map(|(verdict, _)| &verdict.value)
            };
            let refuses = |validator: &Validator, value| {
                !validator.refusals(Subject { key: "", name: slot.name(), value }).is_empty()
            };
            let empty = Value::from("");
            validator.allows_empty = refuses(&validator, &empty)
                && !verdicts().any(|(verdict, failed)| *failed && verdict.value == empty);
            if passed().any(|value| refuses(&validator, value)) {
                for check in &mut validator.any_of {
                    if let Check::OneOf { ignore_case, .. } = check {
                        *ignore_case = true;
                    }
                }
            }
            (!passed().any(|value| refuses(&validator, value))).then_some(validator)
        };
        families.into_iter().filter_map(keep).collect()
    }

    /// A value that passed, and a second one like it. One that suits the argument's name is best.
    fn samples(&self, slot: &Slot) -> Option<[Value; 2]> {
        let passed =
            |value: &Value| self.results.iter().any(|verdict| verdict.passed() && verdict.value == *value);
        let failed = |value: &Value| {
            self.results.iter().any(|verdict| !verdict.failed.is_empty() && verdict.value == *value)
        };
        let checks = self
            .results
            .iter()
            .flat_map(|verdict| &verdict.failed)
            .filter(|(check, _)| !matches!(check, Check::Length(_)));
        let from_checks = checks
            .map(|(check, _)| samples::passing(check))
            .filter_map(|values| Some([values.first()?.clone(), values.last()?.clone()]));
        let from_name = samples::hinted(slot.name()).into_iter().map(|pair| pair.map(Value::string));
        // The same plain values everywhere let one argument refer to another.
        let plain = [0, 1].map(|variant| samples::plain(slot.primitive(), variant));
        let best = from_checks.clone().chain(from_name).chain([plain]).find(|pair: &[Value; 2]| {
            passed(&pair[0]) && (pair[0].as_number().is_none() || !failed(&pair[1]))
        });
        best.or_else(|| from_checks.clone().find(|[first, _]| !failed(first))).or_else(|| {
            let mut values = self
                .results
                .iter()
                .map(|verdict| &verdict.value)
                .filter(|value| passed(value) && !is_edge(value));
            let first = values.next()?;
            Some([
                first.clone(),
                first.as_str().map_or_else(
                    || values.next().cloned().unwrap_or(Value::number(3)),
                    |text| Value::string(samples::sibling(text)),
                ),
            ])
        })
    }
}

impl Verdict {
    fn passed(&self) -> bool {
        self.failed.is_empty() && !self.unread
    }

    fn fails(&self, check: &Check) -> bool {
        self.failed.iter().any(|(failed, _)| failed == check)
    }
}

/// The SDK's key for the value that is tried: the argument, or its one element.
fn key_of(slot: &Slot) -> String {
    if matches!(slot.ty, Type::List(_) | Type::Set(_)) { slot.key() + ".0" } else { slot.key() }
}

/// A value that tests a limit, and makes a poor sample.
fn is_edge(value: &Value) -> bool {
    match value.as_str() {
        Some(text) => text.is_empty() || text.len() > LONG_TEXT,
        None => !value.as_number().is_some_and(|number| number.to_f64() > 0.0 && number.to_f64() < 1e9),
    }
}

pub fn other_case(text: &str) -> String {
    if text == text.to_uppercase() { text.to_lowercase() } else { text.to_uppercase() }
}
