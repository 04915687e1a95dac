//! The arguments that say which provider to question.

use std::path::PathBuf;

use anyhow::{Context, Result};
use planscope_provider::pack::Pack;
use planscope_scenario::Version;

use crate::plugin::Client;
use crate::settings::Settings;
use crate::{isolation, mock};

#[derive(Debug, clap::Args)]
pub struct Target {
    /// The provider's executable, such as terraform-provider-aws_v6.46.0
    binary: PathBuf,
    /// The provider's type and version, if the file's name does not give them
    #[arg(long, value_name = "NAME=VERSION")]
    provider: Option<String>,
    /// JSON with the provider block's arguments under "config", and variables under "environment"
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Where the provider's replies are kept, so that a stopped run resumes [default: under ~/.cache/planscope]
    #[arg(long, value_name = "DIR")]
    journal: Option<PathBuf>,
    /// Ask only about the types whose names match this regular expression
    #[arg(long, value_name = "REGEX")]
    only: Option<regex_lite::Regex>,
    /// Ask nothing about the types whose names match this regular expression
    #[arg(long, value_name = "REGEX")]
    except: Option<regex_lite::Regex>,
    /// Print the provider's reason for each plan that it refuses
    #[arg(long)]
    verbose: bool,
}

/// A provider that is ready for questions.
pub struct Connection {
    pub client: Client,
    pub schemas: Pack,
    pub settings: Settings,
    pub version: Version,
}

impl Target {
    /// Restarts the whole command without a network first, so call it before anything that has an effect.
    pub fn connect(&self) -> Result<Connection> {
        let binary =
            self.binary.canonicalize().with_context(|| format!("cannot find {}", self.binary.display()))?;
        let (name, version) = self.identity()?;
        let settings = Settings::new(&name, self.settings.as_deref())?;
        let isolated = isolation::isolate()?;
        mock::start(isolated)?;
        let cache = std::env::home_dir().map(|home| home.join(".cache/planscope/probe"));
        let journal = self.journal.clone().or(cache).context("there is no home folder; give --journal")?;
        // Another build of the same version, or other settings, may answer otherwise.
        let build = format!("{name}-{version}-{}-{:08x}", binary.metadata()?.len(), settings.fingerprint());
        let (mut client, schemas) = Client::open(isolated, &binary, &settings, &journal.join(build))?;
        client.verbose = self.verbose;
        Ok(Connection { client, schemas, settings, version })
    }

    pub fn includes(&self, name: &str) -> bool {
        self.only.as_ref().is_none_or(|pattern| pattern.is_match(name))
            && !self.except.as_ref().is_some_and(|pattern| pattern.is_match(name))
    }

    fn identity(&self) -> Result<(String, Version)> {
        let file = self.binary.file_name().unwrap_or_default().to_string_lossy();
        let (name, version) = match &self.provider {
            Some(given) => given.split_once('='),
            None => file.strip_prefix("terraform-provider-").and_then(|rest| rest.split_once("_v")),
        }
        .context("name the provider and its version, as in --provider aws=6.46.0")?;
        let version = version.split('_').next().unwrap_or_default();
        Ok((name.to_owned(), version.parse().map_err(anyhow::Error::msg)?))
    }
}
