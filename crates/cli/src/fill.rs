//! `planscope fill`: a snippet, completed with stubs.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use planscope_render::Ink;
use planscope_scenario::report::StepKind;
use planscope_scenario::safe_path;
use serde_json::json;

use crate::arguments::{Common, Planning};
use crate::output::print;
use crate::simulation::Simulation;

#[derive(Debug, clap::Args)]
pub struct Fill {
    #[command(flatten)]
    common: Common,
    /// Write the completed files to this new folder, rather than printing them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Fill {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let simulation = Simulation::new(&self.common, &Planning::default(), &[], StepKind::Plan)?;
        let filled =
            planscope_assist::fill_in(&|scenario| simulation.run(scenario), &simulation.scenario, 0)?;
        let mut files = filled.scenario.revisions[0].files.clone();
        if let Some(out) = &self.out {
            let sources = &simulation.run(&filled.scenario)?.steps[0].config.sources;
            for file in sources.files().filter(|file| !sources.name(*file).starts_with(['/', '.'])) {
                files.entry(sources.name(file).to_owned()).or_insert_with(|| sources.text(file).to_owned());
            }
            std::fs::create_dir(out)
                .with_context(|| format!("cannot make the new folder {}", out.display()))?;
            // A link may name any path.
            for (name, text) in &files {
                let path = out.join(safe_path(name));
                let written = std::fs::create_dir_all(path.parent().unwrap_or(out))
                    .and_then(|()| std::fs::write(&path, text));
                written.with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        print(
            &self.common,
            || json!({ "filled": filled.notes, "files": files }),
            |page| {
                for (name, text) in files.iter().filter(|_| self.out.is_none()) {
                    page.paint(Ink::BoldCyan, &format!("── {name} ──"))
                        .push("\n")
                        .push(text.trim_end())
                        .push("\n\n");
                }
                page.prose(
                    "",
                    &match &filled.notes[..] {
                        [] => "Nothing is missing that Planscope can fill in.".to_owned(),
                        notes => format!("Filled in {}.", notes.join(", ")),
                    },
                );
            },
        )?;
        Ok(ExitCode::SUCCESS)
    }
}
