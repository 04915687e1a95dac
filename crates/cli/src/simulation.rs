//! From arguments and files to a finished run.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, anyhow, ensure};
use planscope_core::{Host, Run};
use planscope_provider::pack::{Pack, catalogue};
use planscope_scenario::report::StepKind;
use planscope_scenario::{Files, PlanOptions, Revision, Scenario, Version};
use serde_json::{Map, Value as Json};

use crate::arguments::{Common, Planning};
use crate::disk::{self, Folder};

/// A scenario, with the folders and the user's own packs that it runs on.
pub struct Simulation {
    pub scenario: Scenario,
    folders: Vec<Folder>,
    own_packs: Vec<Rc<Pack>>,
    last_step: StepKind,
}

impl Simulation {
    pub fn new(
        common: &Common,
        planning: &Planning,
        edits: &[PathBuf],
        last_step: StepKind,
    ) -> anyhow::Result<Self> {
        let folders = [&common.folder].into_iter().chain(edits).map(|path| Folder::open(path));
        let folders = folders.collect::<anyhow::Result<Vec<_>>>()?;
        let revisions =
            (0..folders.len()).map(|index| revision(common, planning, last_step, index == edits.len()));
        let scenario = Scenario {
            state: planning.state.as_deref().map(disk::read_text).transpose()?,
            data: planning.data.as_deref().map(read_data).transpose()?.unwrap_or_default(),
            revisions: revisions.collect::<anyhow::Result<_>>()?,
            ..Scenario::default()
        };
        let mut own_packs = vec![];
        for path in &common.schemas {
            own_packs.extend(disk::read_packs(path)?.into_iter().map(Rc::new));
        }
        Ok(Self { scenario, folders, own_packs, last_step })
    }

    /// Runs its scenario, or a variation of it.
    pub fn run(&self, scenario: &Scenario) -> anyhow::Result<Run> {
        let Self { folders, own_packs, last_step, .. } = self;
        let packs = |provider: &str, version: Option<Version>| match version {
            None => own_packs.iter().rfind(|pack| pack.provider() == provider).cloned(),
            Some(version) => {
                let listing = catalogue::versions(provider).find(|listing| listing.version == version)?;
                Some(Rc::new(planscope_packs::open(listing)))
            }
        };
        let files: Vec<&dyn Files> = folders.iter().map(|folder| folder as &dyn Files).collect();
        planscope_core::run(scenario, &Host { packs: &packs, files: &files, last_step: *last_step })
            .map_err(|missing| anyhow!("this build lacks the packs {missing:?}"))
    }
}

pub fn run(
    common: &Common,
    planning: &Planning,
    edits: &[PathBuf],
    last_step: StepKind,
) -> anyhow::Result<Run> {
    let simulation = Simulation::new(common, planning, edits, last_step)?;
    let mut run = simulation.run(&simulation.scenario)?;
    // `terraform plan` prints the warnings of its validation too.
    if let (StepKind::Plan, [validation, plan]) = (last_step, &mut run.steps[..]) {
        let said: HashSet<_> =
            plan.diagnostics.iter().map(|each| (each.summary.clone(), each.span)).collect();
        let unsaid =
            validation.diagnostics.iter().filter(|each| !said.contains(&(each.summary.clone(), each.span)));
        plan.diagnostics.splice(0..0, unsaid.cloned());
    }
    Ok(run)
}

fn revision(
    common: &Common,
    planning: &Planning,
    last_step: StepKind,
    is_last: bool,
) -> anyhow::Result<Revision> {
    let mut options = PlanOptions::default();
    options.refresh = planning.refresh.unwrap_or(last_step == StepKind::Replan);
    options.workspace = planning.workspace.clone().unwrap_or(options.workspace);
    if is_last {
        options.destroy = planning.destroy;
        options.replace.clone_from(&planning.replace);
        options.target.clone_from(&planning.target);
    }
    let from_environment = std::env::vars_os().filter_map(|(name, value)| {
        Some((name.to_str()?.strip_prefix("TF_VAR_")?.to_owned(), value.into_string().ok()?))
    });
    // The user names these from the working folder, and a run looks for files from the root module.
    let absolute = |path: &PathBuf| Ok(std::path::absolute(path)?.to_string_lossy().into_owned());
    Ok(Revision {
        terraform: common.terraform,
        providers: common.providers.iter().cloned().collect(),
        variables: planning.variables.iter().cloned().collect(),
        variable_files: planning.variable_files.iter().map(absolute).collect::<anyhow::Result<_>>()?,
        environment_variables: from_environment.collect(),
        options,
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
