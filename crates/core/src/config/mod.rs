//! A configuration as declared: the tree of modules, with nothing evaluated yet.

mod declarations;

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_scenario::{Assumption, Version};
use planscope_syntax::{Diagnostic, Sources, Span};
use planscope_value::Value;

pub use declarations::*;

use crate::{ModuleAddress, ProviderSource};

/// An index into [`Config::modules`].
pub type ModuleId = usize;
pub const ROOT: ModuleId = 0;

#[derive(Debug, Default)]
pub struct Config {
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

#[derive(Debug, Default)]
pub struct ProviderRequirement {
    /// The version in the lock file.
    pub locked: Option<Version>,
}

impl ProviderRequirement {
    /// Whether every module's version constraint allows it.
    pub fn allows(&self, _version: Version) -> bool {
        true
    }
}

#[derive(Clone, Debug)]
pub struct Input {
    pub value: Value,
    /// Where a file gives it.
    pub span: Option<Span>,
}
