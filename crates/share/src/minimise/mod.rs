//! Shrinks a scenario by taking out halves, quarters and at last single parts, while it still fails.

mod pieces;

use std::collections::{BTreeMap, BTreeSet};

use planscope_scenario::{Revision, Scenario};

/// Makes one trial at a time, so that the caller can show progress and stop.
pub struct Minimiser {
    pub smallest: Scenario,
    pub trials: usize,
    /// What is left to try in this round, last first.
    groups: Vec<Group>,
    /// How many parts of the last group a trial takes out, and how many it leaves before them.
    window: Option<(usize, usize)>,
    has_shrunk: bool,
}

/// Parts of a scenario that are tried together.
#[derive(Clone)]
enum Group {
    Revisions,
    Inputs,
    Files,
    /// The pieces at a depth of one file, in every revision that has them alike, or else in one.
    File {
        path: String,
        depth: usize,
        only: Option<usize>,
    },
    State {
        depth: usize,
    },
}

impl Minimiser {
    pub fn new(scenario: Scenario) -> Self {
        Self { smallest: scenario, trials: 0, groups: vec![], window: None, has_shrunk: true }
    }

    /// Returns `false` once no single part can go.
    pub fn try_next(&mut self, still_fails: &mut dyn FnMut(&Scenario) -> bool) -> bool {
        loop {
            let Some(group) = self.groups.last().cloned() else {
                if !std::mem::take(&mut self.has_shrunk) {
                    return self.tidy(still_fails);
                }
                self.groups = groups(&self.smallest);
                continue;
            };
            let count = group.count(&self.smallest);
            let total = count.unwrap_or(0);
            // From the end, since what refers to something is usually written after it.
            let (size, end) = match self.window {
                Some((size, 0)) => (size / 2, total),
                Some((size, end)) => (size, end.min(total)),
                None => (total.div_ceil(2), total),
            };
            if size == 0 || end == 0 {
                self.window = None;
                self.groups.pop();
                self.groups.extend(group.deeper().filter(|_| count.is_some()));
                continue;
            }
            let start = end.saturating_sub(size);
            self.window = Some((size, start));
            let trial = group.without(&self.smallest, start, end);
            self.trials += 1;
            if trial != self.smallest && !trial.revisions.is_empty() && still_fails(&trial) {
                (self.smallest, self.has_shrunk) = (trial, true);
            }
            return true;
        }
    }

    fn tidy(&mut self, still_fails: &mut dyn FnMut(&Scenario) -> bool) -> bool {
        let mut trial = self.smallest.clone();
        for (_, text) in
            trial.revisions.iter_mut().flat_map(|each| &mut each.files).filter(|(path, _)| is_code(path))
        {
            *text = pieces::tidied(text);
        }
        if still_fails(&trial) {
            self.smallest = trial;
        }
        false
    }
}

fn is_code(path: &str) -> bool {
    matches!(path.rsplit('.').next(), Some("tf" | "tofu" | "tfvars" | "json" | "tfstate"))
}

fn paths(scenario: &Scenario) -> BTreeSet<&String> {
    scenario
        .revisions
        .iter()
        .flat_map(|revision| revision.files.keys().chain(revision.binary_files.keys()))
        .collect()
}

fn groups(scenario: &Scenario) -> Vec<Group> {
    let mut groups = vec![Group::Revisions, Group::Inputs, Group::Files];
    let mut files: Vec<_> = paths(scenario).into_iter().filter(|path| is_code(path)).collect();
    // The root module first: each call that goes from it frees a whole module.
    files.sort_by_key(|path| path.matches('/').count());
    let several = scenario.revisions.len() > 1;
    for only in [None].into_iter().chain((0..scenario.revisions.len()).map(Some).filter(|_| several)) {
        groups.extend(files.iter().map(|path| Group::File { path: (*path).clone(), depth: 0, only }));
    }
    groups.push(Group::State { depth: 1 });
    groups.reverse();
    groups
}

impl Group {
    fn deeper(mut self) -> Option<Self> {
        let (Self::File { depth, .. } | Self::State { depth }) = &mut self else { return None };
        *depth += 1;
        Some(self)
    }

    /// `None` past the deepest piece.
    fn count(&self, scenario: &Scenario) -> Option<usize> {
        Some(match self {
            Self::Revisions => scenario.revisions.len(),
            Self::Inputs => keep_inputs(&mut scenario.clone(), 0, 0),
            Self::Files => paths(scenario).len(),
            Self::File { path, depth, only } => {
                pieces::pieces(scenario.revisions.get(only.unwrap_or(0))?.files.get(path)?, *depth)?.len()
            }
            Self::State { depth } => pieces::pieces(scenario.state.as_ref()?, *depth)?.len(),
        })
    }

    fn without(&self, scenario: &Scenario, start: usize, end: usize) -> Scenario {
        let mut trial = scenario.clone();
        match self {
            Self::Revisions => drop(trial.revisions.drain(start..end)),
            Self::Inputs => drop(keep_inputs(&mut trial, start, end)),
            Self::Files => {
                let gone: BTreeSet<_> = paths(scenario).into_iter().take(end).skip(start).collect();
                for Revision { files, binary_files, .. } in &mut trial.revisions {
                    files.retain(|path, _| !gone.contains(path));
                    binary_files.retain(|path, _| !gone.contains(path));
                }
            }
            Self::File { path, depth, only } => {
                let leader = &scenario.revisions[only.unwrap_or(0)].files[path];
                let chosen = &pieces::pieces(leader, *depth).unwrap_or_default()[start..end];
                let revisions = trial.revisions.iter_mut().enumerate();
                for (_, revision) in revisions.filter(|(index, _)| only.is_none_or(|only| only == *index)) {
                    if let Some(text) = revision.files.get_mut(path) {
                        *text = without_twins(text, leader, chosen, *depth);
                    }
                }
            }
            Self::State { depth } => {
                if let Some(state) = &mut trial.state {
                    *state = pieces::without(
                        state,
                        &pieces::pieces(state, *depth).unwrap_or_default()[start..end],
                    );
                }
            }
        }
        trial
    }
}

/// Takes out of a later version of a file the pieces that read the same as the chosen ones, repeat for repeat.
fn without_twins(text: &str, leader: &str, chosen: &[std::ops::Range<usize>], depth: usize) -> String {
    let numbered = |text: &str| {
        let mut seen = BTreeMap::<String, usize>::new();
        let number = |range: std::ops::Range<usize>| {
            let first_line = text[range.clone()].trim().lines().next().unwrap_or_default().to_owned();
            let repeat = *seen.entry(first_line.clone()).and_modify(|count| *count += 1).or_default();
            (range, (first_line, repeat))
        };
        pieces::pieces(text, depth).unwrap_or_default().into_iter().map(number).collect::<Vec<_>>()
    };
    let span = chosen.first().map_or(0, |first| first.end)..=chosen.last().map_or(0, |last| last.end);
    let wanted: BTreeSet<_> = numbered(leader)
        .into_iter()
        .filter(|(range, _)| span.contains(&range.end))
        .map(|(_, key)| key)
        .collect();
    let twins = numbered(text).into_iter().filter(|(_, key)| wanted.contains(key));
    pieces::without(text, &twins.map(|(range, _)| range).collect::<Vec<_>>())
}

/// Takes out the inputs numbered from `start` up to `end`, and returns how many there were.
fn keep_inputs(scenario: &mut Scenario, start: usize, end: usize) -> usize {
    let mut count = 0;
    let mut stays = || {
        count += 1;
        !(start..end).contains(&(count - 1))
    };
    scenario.state.take_if(|_| !stays());
    scenario.paste.take_if(|_| !stays());
    scenario.data.retain(|_, _| stays());
    scenario.schemas.retain(|_, _| stays());
    scenario.tweaks.retain(|_| stays());
    for revision in &mut scenario.revisions {
        revision.variables.retain(|_, _| stays());
        revision.environment_variables.retain(|_, _| stays());
        revision.variable_files.retain(|_| stays());
        revision.drift.retain(|_, _| stays());
        revision.options.replace.retain(|_| stays());
        revision.options.target.retain(|_| stays());
    }
    count
}
