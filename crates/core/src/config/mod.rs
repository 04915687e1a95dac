//! A configuration as declared: the tree of modules, with nothing evaluated yet.

mod constants;
mod constraints;
mod declarations;
mod files;
mod inputs;
mod installed;
mod module_source;
mod read;
mod schemas;
mod tree;
mod versions;
mod wiring;

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_scenario::{Assumption, Terraform};
use planscope_syntax::{Diagnostic, Sources, Span};
use planscope_value::Value;
use rustc_hash::FxHashSet;

pub use constraints::VersionConstraint;
pub use declarations::*;
pub use schemas::language_names;
pub use versions::ProviderRequirement;

use crate::{ModuleAddress, ProviderSource};

/// An index into [`Config::modules`].
pub type ModuleId = usize;
pub const ROOT: ModuleId = 0;

#[derive(Debug, Default)]
pub struct Config {
    /// The release that read it.
    pub terraform: Terraform,
    pub sources: Sources,
    /// The root first, and each module after its parent. There is a root even if loading failed.
    pub modules: Vec<ModuleNode>,
    /// From loading. With an error among them, nothing else runs.
    pub diagnostics: Vec<Diagnostic>,
    pub assumptions: Vec<Assumption>,
    /// Every provider that the modules use.
    pub providers: BTreeMap<ProviderSource, ProviderRequirement>,
    /// What variables files and the revision give the root's variables, not yet converted.
    pub inputs: BTreeMap<EcoString, Input>,
    /// From reading the inputs, a missing required one included. Only a plan reports them.
    pub input_diagnostics: Vec<Diagnostic>,
}

/// One place where a module is used.
#[derive(Debug, Default)]
pub struct ModuleNode {
    /// Without keys.
    pub address: ModuleAddress,
    pub parent: Option<(ModuleId, Rc<ModuleCall>)>,
    /// By the name of the call. A call whose source is not among the files has no entry.
    pub children: BTreeMap<EcoString, ModuleId>,
    pub module: Rc<Module>,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub value: Value,
    /// Where a file gives it.
    pub span: Option<Span>,
}

impl Config {
    fn has_errors_since(&self, count: usize) -> bool {
        self.diagnostics[count..].iter().any(Diagnostic::is_error)
    }

    /// A module that is called twice would give each of its diagnostics twice.
    fn drop_repeated_diagnostics(&mut self) {
        let mut seen = FxHashSet::default();
        self.diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
    }
}
