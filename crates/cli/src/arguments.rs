//! What the command line accepts.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser};
use planscope_scenario::{Terraform, Version};

const EXAMPLES: &str = "\
Examples:
  planscope validate ./infra
  planscope plan ./infra --var env=prod --provider aws=5.100.0
  planscope run ./before --edit ./after
  planscope versions ./infra

Exit status: 0 for success, 1 for an error, and with --detailed-exitcode, 2 if changes are planned.";

/// Predicts what Terraform will do with a configuration, and explains why.
///
/// Nothing is sent anywhere: Terraform, its providers and their APIs are all simulated.
#[derive(Debug, Parser)]
#[command(name = "planscope", version, after_help = EXAMPLES)]
pub enum Command {
    /// Check a configuration, as `terraform validate` does
    Validate(Common),
    /// Show the changes that `terraform plan -refresh=false` would propose
    Plan {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        planning: Planning,
    },
    /// Validate, plan, simulate the apply, and plan again
    Run {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        planning: Planning,
        #[command(flatten)]
        cycle: Cycle,
    },
    /// Explain an error, a plan or a bug report from a real run, with no configuration
    Explain(crate::explain::Explain),
    /// Run the whole cycle on every version of Terraform and of the providers, and say why the outcome changes
    Versions(crate::versions::Versions),
    /// Say why a resource is replaced, read late or unknown, link by link
    Why(crate::assist::Why),
    /// Evaluate an expression in the scope of a step
    Console(crate::assist::Console),
    /// Complete a snippet with stubs, so that it can be planned
    Fill(crate::fill::Fill),
    /// Follow one set through the plan and the apply, step by step
    Trace(crate::trace::Trace),
    /// Print a link that opens the configuration in the playground, without its secrets
    Link(crate::link::MakeLink),
    /// Copy the files of `<planscope-embed>`, with only the packs that some pages need
    Bundle(crate::docs::Bundle),
    /// As a preprocessor of mdBook, check fenced examples and turn them into embeds
    Mdbook(crate::docs::Mdbook),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Make a pack by questioning a provider binary, with no network
    #[cfg(unix)]
    Pack(planscope_probe::PackCommand),
    /// Cut packs down to the types in use
    Cut(crate::cut::Cut),
}

#[derive(Debug, Args)]
pub struct Common {
    /// The folder of the root module, or a link or scenario file
    #[arg(value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
    /// The version of Terraform to simulate [default: the newest]
    #[arg(long, value_name = "VERSION")]
    pub terraform: Option<Terraform>,
    /// A provider's version, such as aws=6.46.0 [default: by the lock file and `required_providers`]
    #[arg(long = "provider", value_name = "NAME=VERSION", value_parser = provider_version)]
    pub providers: Vec<(String, Version)>,
    /// The output of `terraform providers schema -json`, or a pack, for a provider that is not built in
    #[arg(long = "schema", value_name = "FILE")]
    pub schemas: Vec<PathBuf>,
    /// Print JSON instead of text
    #[arg(long)]
    pub json: bool,
    /// Simulate no fixes for the findings
    #[arg(long)]
    pub no_fixes: bool,
    /// Print no colour, even on a terminal
    #[arg(long, alias = "no-colour")]
    pub no_color: bool,
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Planning")]
pub struct Planning {
    /// Set an input variable
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = assignment)]
    pub variables: Vec<(String, String)>,
    /// Read input variables from a file
    #[arg(long = "var-file", value_name = "FILE")]
    pub variable_files: Vec<PathBuf>,
    /// The state to start from; it is only read [default: the workspace's local state in DIR]
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
    /// What data sources return: a JSON object with an object for each address
    #[arg(long, value_name = "FILE")]
    pub data: Option<PathBuf>,
    /// Plan to destroy everything
    #[arg(long)]
    pub destroy: bool,
    /// Replace this resource instance, even if it would not change
    #[arg(long, value_name = "ADDRESS", conflicts_with = "destroy")]
    pub replace: Vec<String>,
    /// Plan only this resource or module, and what it depends on
    #[arg(long, value_name = "ADDRESS")]
    pub target: Vec<String>,
    /// The value of terraform.workspace [default: default]
    #[arg(long, value_name = "NAME")]
    pub workspace: Option<String>,
    /// Read objects back from the simulated API first [default: false for plan, true for run]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub refresh: Option<bool>,
    /// Exit with 2 if the last plan has changes
    #[arg(long)]
    pub detailed_exitcode: bool,
}

#[derive(Debug, Args)]
pub struct Steps {
    /// Go on with the configuration in this folder
    #[arg(long = "edit", value_name = "DIR")]
    pub edits: Vec<PathBuf>,
    #[command(flatten)]
    pub planning: Planning,
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Applying")]
pub struct Cycle {
    /// Go on with the configuration in this folder; --destroy, --replace and --target apply to the last one
    #[arg(long = "edit", value_name = "DIR")]
    pub edits: Vec<PathBuf>,
    /// Save the simulated state to a new file
    #[arg(long, value_name = "FILE")]
    pub state_out: Option<PathBuf>,
    /// Let --state-out replace a file that exists
    #[arg(long, requires = "state_out")]
    pub overwrite: bool,
}

impl Command {
    /// Long options may have one dash, as Terraform's do.
    pub fn from_environment() -> Result<Self, clap::Error> {
        Self::try_parse_from(std::env::args_os().map(|argument| match argument.as_encoded_bytes() {
            [b'-', b'a'..=b'z', b'a'..=b'z', ..] => [OsString::from("-"), argument].into_iter().collect(),
            _ => argument,
        }))
    }
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write a name, an equals sign and a value")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn provider_version(text: &str) -> Result<(String, Version), String> {
    let (name, version) = assignment(text)?;
    Ok((name, version.parse()?))
}
