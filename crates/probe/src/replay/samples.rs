//! The resources of real configurations, as Terraform would hand them to the provider.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use planscope_core::{Host, Stages};
use planscope_scenario::report::StepKind;
use planscope_scenario::{Revision, Scenario};
use planscope_value::{EcoString, Path as ValuePath, Step, Value};

/// Block values by resource type. Each sets some argument, or leaves one unknown, that no earlier one does.
#[derive(Default)]
pub struct Samples {
    pub by_type: BTreeMap<EcoString, Vec<Value>>,
    seen: BTreeSet<(EcoString, String, bool)>,
}

impl Samples {
    /// Runs the root module in `folder`, and takes each block as it is in the plan and in the apply.
    pub fn add_module(&mut self, folder: &Path, host: &Host) -> Result<()> {
        let mut revision = Revision::default();
        read_into(&mut revision, folder, "").with_context(|| format!("cannot read {}", folder.display()))?;
        let scenario = Scenario { revisions: vec![revision], ..Scenario::default() };
        let run =
            planscope_core::run(&scenario, host).ok().context("a pack is missing beside the given one")?;
        for step in &run.steps {
            let changes = step.plan.iter().flat_map(|plan| &plan.changes).enumerate();
            for (index, change) in changes {
                let stages = match &step.applied {
                    Some(applied) => applied.final_plans.get(&index).map(|plan| &plan.stages),
                    None => change.stages.as_ref().filter(|_| step.kind == StepKind::Plan),
                };
                stages.inspect(|stages| self.add(&change.schema.name, stages));
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &EcoString, stages: &Stages) {
        let (config, known) = (stages.config.unmarked_deep(), self.seen.len());
        let is_settled = config.is_wholly_known();
        config.walk(&mut |path, value| {
            if !value.is_null() && (is_settled || !value.is_known()) {
                let choice = value.as_bool().map_or(usize::from(value.element_count() > 0), usize::from);
                self.seen.insert((name.clone(), format!("{} {choice}", schema_path(path)), is_settled));
            }
            true
        });
        if self.seen.len() > known {
            self.by_type.entry(name.clone()).or_default().push(config);
        }
    }
}

/// A path less its keys and indexes.
pub fn schema_path(path: &ValuePath) -> String {
    let names = path.iter().filter(|step| matches!(step, Step::Attribute(_))).filter_map(Step::name);
    names.collect::<Vec<_>>().join(".")
}

fn read_into(revision: &mut Revision, folder: &Path, prefix: &str) -> std::io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            read_into(revision, &entry.path(), &format!("{name}/"))?;
        } else {
            revision.files.insert(name, String::from_utf8_lossy(&std::fs::read(entry.path())?).into_owned());
        }
    }
    Ok(())
}
