//! `planscope link`, and opening the links and scenario files that other commands are given.

use std::io;
use std::path::Path;

use anyhow::{Context, bail};
use planscope_engine::Session;
use planscope_render::Page;
use planscope_scenario::report::{Request, Response};
use planscope_scenario::{Link, Outcome, Scenario, ShareRequest, Shared};
use planscope_share::link::{OpenError, open};

use crate::arguments::{Common, Steps};
use crate::simulation::Simulation;
use crate::{disk, output};

#[derive(Debug, clap::Args)]
pub struct MakeLink {
    #[command(flatten)]
    common: Common,
    /// The address of the page that the link opens
    #[arg(long, value_name = "URL", env = "PLANSCOPE_URL", default_value = "http://127.0.0.1:8080/")]
    base: String,
    /// What to print
    #[arg(long, value_enum, default_value_t = Form::Link)]
    form: Form,
    /// First take out all that the failure does not need
    #[arg(long, alias = "minimize")]
    minimise: bool,
    /// Leave secrets as they are
    #[arg(long)]
    keep_secrets: bool,
    #[command(flatten)]
    steps: Steps,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Form {
    Link,
    /// A scenario file, for what is too long for a link
    File,
    /// A bug report in Markdown
    Report,
}

impl MakeLink {
    pub fn run(&self) -> anyhow::Result<()> {
        let simulation = Simulation::of_steps(&self.common, &self.steps)?;
        let (mut scenario, on_disk) = simulation.self_contained()?;
        let mut session = Session::default();
        let mut ask = |request: &Request| session.handle_with(request, planscope_packs::bytes);
        let mut notes = vec![];
        if let Response::Report(report) = ask(&Request::Run(scenario.clone()))
            && let Some(difference) = on_disk.difference(&Outcome::of(&report))
        {
            notes.push(format!(
                "A link holds no file that is named by an absolute path. On disk, {difference}"
            ));
        }
        if self.minimise {
            scenario = minimised(scenario, &mut ask);
        }
        let request = ShareRequest {
            scenario,
            base: self.base.clone(),
            keep_secrets: self.keep_secrets,
            ..Default::default()
        };
        let Response::Shared(shared) = ask(&Request::Share(Box::new(request))) else {
            bail!("this build lacks a pack that the scenario needs");
        };
        self.print(&shared, notes).context("cannot write the output")
    }

    fn print(&self, shared: &Shared, mut notes: Vec<String>) -> io::Result<()> {
        let replaced = shared.replaced.iter();
        notes
            .extend(replaced.map(|each| format!("Replaced {} in {}.", each.title(), each.places.join(", "))));
        notes.extend(
            shared
                .difference
                .iter()
                .map(|difference| format!("That changes the result. Before, {difference}")),
        );
        if shared.link.len() > Shared::MAX_LINK && matches!(self.form, Form::Link) {
            notes.push("The link is too long for GitHub. Try --minimise, or --form file.".into());
        }
        let (mut out, mut err) = (Page::default(), Page::default());
        for note in &notes {
            err.prose("", note);
        }
        output::write(&mut io::stderr(), &err.finish())?;
        match self.form {
            _ if self.common.json => {
                let Shared { link, replaced, difference, .. } = shared;
                return output::write_json(
                    &serde_json::json!({ "link": link, "replaced": replaced, "difference": difference }),
                );
            }
            Form::File => return output::write_json_text(shared.file.clone()),
            Form::Link => out.push(&shared.link).push("\n"),
            Form::Report => out.push(&shared.bug_report),
        };
        output::write(&mut io::stdout(), &out.finish())
    }
}

fn minimised(scenario: Scenario, ask: &mut impl FnMut(&Request) -> Response) -> Scenario {
    let request = Request::Minimise(scenario.clone());
    while let Response::Minimising(progress) = ask(&request) {
        if let Some(smallest) = progress.smallest {
            return smallest;
        }
    }
    scenario
}

/// The link that stands in place of a folder, as a URL or in a file. `None` if it is neither.
pub fn given(argument: &Path) -> anyhow::Result<Option<Link>> {
    let text = match argument {
        _ if argument.is_dir() => return Ok(None),
        _ if argument.is_file() => disk::read_text(argument)?,
        _ => argument.to_string_lossy().into_owned(),
    };
    match open(&text) {
        Err(OpenError::NotOurs) => Ok(None),
        // A folder that is missing, such as `1.x`.
        Err(_) if !argument.exists() && !text.contains('#') && text.len() < 40 => Ok(None),
        opened => opened.map(Some).context("cannot open the link or scenario file"),
    }
}
