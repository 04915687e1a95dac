//! The built-in functions, and those of the providers that Planscope models.

mod aws;
mod charsets;
mod conversion;
mod definition;
mod encoding;
mod files;
mod format;
mod glob;
mod gzip;
mod hashes;
mod invocation;
mod maps;
mod network;
mod numbers;
mod queries;
mod re2;
mod regex;
mod releases;
mod rsa;
mod sequences;
mod sets;
mod strings;
mod templates;
mod tfvars;
mod time;
mod timestamp;
mod unicode_class;
mod yaml;

use std::sync::LazyLock;

use planscope_scenario::Terraform;
use rustc_hash::FxHashMap;

use definition::Shape::{Any, Bool, List, Map, Number as Num, Set, Text};
pub(crate) use definition::{Function, Trait};
use definition::{Parameter, function};
use invocation::{Blame, blame, fail};
pub(crate) use invocation::{Call, Failure};
pub(crate) use releases::departure;

pub use timestamp::{Reading, Timestamp};

type Outcome = Result<planscope_value::Value, Failure>;

const BUILT_IN: &[&[Function]] = &[
    conversion::FUNCTIONS,
    charsets::FUNCTIONS,
    encoding::FUNCTIONS,
    files::FUNCTIONS,
    hashes::FUNCTIONS,
    rsa::FUNCTIONS,
    templates::FUNCTIONS,
    time::FUNCTIONS,
    yaml::FUNCTIONS,
    format::FUNCTIONS,
    maps::FUNCTIONS,
    network::FUNCTIONS,
    numbers::FUNCTIONS,
    queries::FUNCTIONS,
    regex::FUNCTIONS,
    releases::FUNCTIONS,
    sequences::FUNCTIONS,
    sets::FUNCTIONS,
    strings::FUNCTIONS,
];

const PROVIDERS: &[(&str, &[Function])] = &[("aws", aws::FUNCTIONS), ("terraform", tfvars::FUNCTIONS)];

/// Stands in for any function of a provider that is not among [`PROVIDERS`].
pub(crate) static UNMODELLED: Function =
    function("provider function", &[Any.named("arguments").or_absent().repeated()], Any, "", |call| {
        call.approximate("Planscope does not have this provider's functions, so the result is left unknown.");
        Ok(call.unknown())
    });

/// What is costly to make again, and often asked for again.
#[derive(Default)]
pub(crate) struct Caches {
    patterns: regex::Cache,
    templates: templates::Cache,
}

/// A function as an editor offers it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionHelp {
    /// A provider's function is named for the provider's type: `provider::aws::arn_parse`.
    pub name: String,
    /// Such as `join(separator string, lists ...list(string)) string`.
    pub signature: String,
    pub parameters: Vec<planscope_value::Type>,
    pub help: &'static str,
}

/// Every function, sorted by name.
pub fn function_help() -> Vec<FunctionHelp> {
    let describe = |namespace: &str, function: &Function| FunctionHelp {
        name: format!("{namespace}{}", function.name),
        signature: format!("{namespace}{}", function.signature()),
        parameters: function.parameters.iter().map(|parameter| parameter.shape.ty()).collect(),
        help: function.help,
    };
    let mut help: Vec<_> = all().map(|function| describe("", function)).collect();
    for (provider, functions) in PROVIDERS {
        help.extend(functions.iter().map(|function| describe(&format!("provider::{provider}::"), function)));
    }
    help.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    help
}

/// The built-in functions that work in today's Terraform.
pub(crate) fn all() -> impl Iterator<Item = &'static Function> {
    let is_current = |function: &&Function| Terraform::LATEST.lacks_function(function.name).is_none();
    BUILT_IN.iter().copied().flatten().filter(|function| !function.has(Trait::REMOVED)).filter(is_current)
}

pub(crate) fn built_in(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Function>> = LazyLock::new(|| {
        BUILT_IN.iter().copied().flatten().map(|function| (function.name, function)).collect()
    });
    BY_NAME.get(name).copied()
}

pub(crate) fn of_provider(provider_type: &str) -> Option<&'static [Function]> {
    PROVIDERS.iter().find(|(name, _)| *name == provider_type).map(|(_, functions)| *functions)
}
