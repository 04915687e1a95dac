//! From arguments and files to a finished run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use planscope_core::Run;
use planscope_engine::Library;
use planscope_scenario::report::StepKind;
use planscope_scenario::{Files, Outcome, Revision, Scenario};
use serde_json::{Map, Value as Json};

use crate::arguments::{Common, Planning, Steps};
use crate::disk::{self, Folder, Overlaid};
use crate::gathering::Gathering;
use crate::link;

/// A scenario, with the folders and the packs that it runs on.
pub struct Simulation {
    pub scenario: Scenario,
    folders: Vec<Folder>,
    library: Library,
    last_step: StepKind,
}

impl Simulation {
    pub fn new(
        common: &Common,
        planning: &Planning,
        edits: &[PathBuf],
        last_step: StepKind,
    ) -> anyhow::Result<Self> {
        let (mut scenario, folders) = if let Some(link) = link::given(&common.folder)? {
            ensure!(
                edits.is_empty() && planning.variable_files.is_empty(),
                "a link or scenario file reads only its own files, so it takes no --edit or --var-file"
            );
            ensure!(
                last_step == StepKind::Replan || link.scenario.revisions.len() == 1,
                "this scenario has several steps; use `planscope run`"
            );
            (link.scenario, vec![])
        } else {
            let folders = [&common.folder].into_iter().chain(edits).map(|path| Folder::open(path));
            let folders = folders.collect::<anyhow::Result<Vec<_>>>()?;
            let revisions = vec![revision_on_disk(planning)?; folders.len()];
            (Scenario { revisions, ..Scenario::default() }, folders)
        };
        apply_options(&mut scenario, common, planning, last_step)?;
        for path in &common.schemas {
            scenario.schemas.extend(disk::read_schemas(path)?);
        }
        Ok(Self { scenario, folders, library: Library::built_in(planscope_packs::open), last_step })
    }

    /// For a command that goes through the whole cycle.
    pub fn of_steps(common: &Common, steps: &Steps) -> anyhow::Result<Self> {
        Self::new(common, &steps.planning, &steps.edits, StepKind::Replan)
    }

    /// Runs its scenario, or a variation of it.
    pub fn run(&self, scenario: &Scenario) -> anyhow::Result<Run> {
        // A revision that a fix adds repeats the last one.
        let folders = self.folders.iter().chain(self.folders.last().into_iter().cycle());
        let overlaid: Vec<_> = scenario
            .revisions
            .iter()
            .zip(folders)
            .map(|(revision, folder)| Overlaid(revision, folder))
            .collect();
        self.run_on(scenario, &overlaid.iter().map(|files| files as &dyn Files).collect::<Vec<_>>())
    }

    pub fn files(&self, revision: usize) -> &dyn Files {
        self.folders.get(revision).map_or(&self.scenario.revisions[revision], |folder| folder)
    }

    /// Its scenario with the files and schemas inside, and how that ends on the disk.
    pub fn self_contained(&self) -> anyhow::Result<(Scenario, Outcome)> {
        let gatherings: Vec<_> = self.folders.iter().map(Gathering::new).collect();
        let files: Vec<_> = gatherings.iter().map(|gathering| gathering as &dyn Files).collect();
        let report = planscope_engine::report(&self.run_on(&self.scenario, &files)?);
        // A run stops at its first failed plan, and the steps after that need their files too.
        for (revision, files) in self.scenario.revisions.iter().zip(&files).skip(1) {
            self.run_on(&Scenario { revisions: vec![revision.clone()], ..Scenario::default() }, &[*files])?;
        }
        let mut scenario = self.scenario.clone();
        for (revision, gathering) in scenario.revisions.iter_mut().zip(gatherings) {
            gathering.fill(revision);
            revision
                .environment_variables
                .retain(|name, _| report.variables.iter().any(|each| each.name == *name));
        }
        Ok((planscope_engine::with_schemas_cut(scenario), Outcome::of(&report)))
    }

    fn run_on(&self, scenario: &Scenario, files: &[&dyn Files]) -> anyhow::Result<Run> {
        let run = self.library.run_on(scenario, files, self.last_step);
        run.map_err(|missing| anyhow!("this build lacks the packs {missing:?}"))
    }
}

/// An option that is not given leaves what a link says.
fn apply_options(
    scenario: &mut Scenario,
    common: &Common,
    planning: &Planning,
    last_step: StepKind,
) -> anyhow::Result<()> {
    scenario.state = planning.state.as_deref().map(disk::read_text).transpose()?.or(scenario.state.take());
    scenario.data.extend(planning.data.as_deref().map(read_data).transpose()?.unwrap_or_default());
    for revision in &mut scenario.revisions {
        revision.terraform = common.terraform.unwrap_or(revision.terraform);
        revision.providers.extend(common.providers.iter().cloned());
        revision.variables.extend(planning.variables.iter().cloned());
        let options = &mut revision.options;
        options.refresh = planning.refresh.unwrap_or(options.refresh && last_step == StepKind::Replan);
        options.workspace = planning.workspace.clone().unwrap_or(options.workspace.clone());
    }
    if let Some(Revision { options, .. }) = scenario.revisions.last_mut() {
        options.destroy |= planning.destroy;
        options.replace.extend_from_slice(&planning.replace);
        options.target.extend_from_slice(&planning.target);
    }
    Ok(())
}

fn revision_on_disk(planning: &Planning) -> anyhow::Result<Revision> {
    let from_environment = std::env::vars_os().filter_map(|(name, value)| {
        Some((name.to_str()?.strip_prefix("TF_VAR_")?.to_owned(), value.into_string().ok()?))
    });
    // The user names these from the working folder, and a run looks for files from the root module.
    let absolute = |path: &PathBuf| Ok(std::path::absolute(path)?.to_string_lossy().into_owned());
    Ok(Revision {
        variable_files: planning.variable_files.iter().map(absolute).collect::<anyhow::Result<_>>()?,
        environment_variables: from_environment.collect(),
        ..Revision::default()
    })
}

fn read_data(path: &Path) -> anyhow::Result<BTreeMap<String, String>> {
    let problem =
        || format!("{} must be a JSON object with an object for each data source's address", path.display());
    let data: Map<String, Json> = serde_json::from_str(&disk::read_text(path)?).with_context(problem)?;
    ensure!(data.values().all(Json::is_object), problem());
    Ok(data.into_iter().map(|(address, value)| (address, value.to_string())).collect())
}
