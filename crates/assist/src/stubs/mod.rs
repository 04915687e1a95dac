//! "Fill in what's missing": from a snippet out of a bug report to a configuration that plans.

mod calls;
mod declare;
mod files;
mod keys;
mod members;
mod repair;
mod samples;
mod shape;
mod switch;
mod uses;
mod wrap;

use planscope_core::{Run, Step};
use planscope_scenario::report::{Filled, Status};
use planscope_scenario::{Revision, Scenario, join_path};

pub use switch::{stubs, switch_stub};

use crate::Simulate;
use crate::edits::{Edited, Edits};
use keys::Keys;

const STUBS_FILE: &str = "stubs.tf";

/// How often one kind of edit is tried again, since each may bring further gaps to light.
const ROUNDS: usize = 5;

/// Says what to change, given the last step of a run, and adds a note for each change.
type Pass<'a> = &'a dyn Fn(&Step, &mut Edits, &mut Vec<String>);

/// One revision by itself, on its way to being complete.
#[derive(Clone)]
struct Draft {
    scenario: Scenario,
    notes: Vec<String>,
}

pub fn fill_in<E>(simulate: Simulate<E>, scenario: &Scenario, revision: usize) -> Result<Filled, E> {
    let alone = scenario
        .revisions
        .get(revision)
        .map(|revision| Revision { drift: <_>::default(), ..revision.clone() });
    let mut base = Draft {
        scenario: Scenario { revisions: alone.into_iter().collect(), state: None, ..scenario.clone() },
        notes: vec![],
    };
    let mut run = base.settle(simulate, None, &repair::repair)?;
    if let Some(step) = run.steps.last() {
        let mut edits = Edits::new(&step.config.sources);
        wrap::wrap(simulate, &base.scenario, step, &mut edits, &mut base.notes)?;
        if base.take(edits.finish()) {
            run = simulate(&base.scenario)?;
        }
    }
    let run = base.settle(simulate, Some(run), &declare::surroundings)?;

    // The keys that a stub must have are known only from a run with stubs, so they are written again.
    let (mut draft, mut keys) = (base.clone(), Keys::default());
    for _ in 0..ROUNDS {
        let Some(step) = run.steps.last() else { break };
        draft = base.clone();
        let mut edits = Edits::new(&step.config.sources);
        declare::undeclared(step, &keys, &mut edits, &mut draft.notes);
        draft.take(edits.finish());
        let tried = draft.settle(simulate, None, &|step, edits, notes| {
            members::complete(step, edits, notes);
            files::missing(step, edits, notes);
        })?;
        let failed = tried.steps.iter().find(|step| step.status() == Status::Error);
        if !failed.is_some_and(|step| keys.learn(step)) {
            break;
        }
    }
    let mut filled = scenario.clone();
    if let (Some(target), Some(done)) = (filled.revisions.get_mut(revision), draft.scenario.revisions.pop()) {
        target.files = done.files;
    }
    Ok(Filled { scenario: filled, notes: draft.notes })
}

impl Draft {
    /// Makes a pass's edits until it has no more, and returns the run of the result.
    fn settle<E>(&mut self, simulate: Simulate<E>, run: Option<Run>, pass: Pass) -> Result<Run, E> {
        let mut run = run.map_or_else(|| simulate(&self.scenario), Ok)?;
        for _ in 0..ROUNDS {
            let Some(step) = run.steps.iter().find(|step| step.status() == Status::Error) else { break };
            let mut edits = Edits::new(&step.config.sources);
            pass(step, &mut edits, &mut self.notes);
            if !self.take(edits.finish()) {
                break;
            }
            run = simulate(&self.scenario)?;
        }
        Ok(run)
    }

    /// Returns whether there was anything to take.
    fn take(&mut self, edited: Vec<Edited>) -> bool {
        let is_any = !edited.is_empty();
        for file in edited {
            let revision = &mut self.scenario.revisions[0];
            revision.files.insert(join_path(&revision.root, &file.name), file.text);
        }
        is_any
    }
}

/// Adds blocks to the file of stubs.
fn add_stubs(edits: &mut Edits, blocks: &[String]) {
    if !blocks.is_empty() {
        let is_new = edits.original(STUBS_FILE).is_empty();
        let header = if is_new {
            "# Stubs for what the snippet leaves out. The values are made up: edit them.\n\n"
        } else {
            ""
        };
        edits.append(STUBS_FILE, &format!("{header}{}", blocks.join("\n")));
    }
}

/// The native files of the root module.
fn root_files(step: &Step) -> impl Iterator<Item = planscope_syntax::FileId> {
    let sources = &step.config.sources;
    sources.files().filter(|file| {
        !sources.name(*file).contains('/') && sources.name(*file).strip_suffix(".tf").is_some()
    })
}
