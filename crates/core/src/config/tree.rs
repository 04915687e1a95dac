//! Loads the root module, and from its calls all the others.

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_eval::{Environment, Phase};
use planscope_scenario::{Assumption, AssumptionKind, Files, Revision, join_path};
use planscope_syntax::{BodySchema, Diagnostic};
use rustc_hash::FxHashMap;

use super::constants::Constants;
use super::installed::InstalledModules;
use super::module_source::ModuleSource;
use super::read::read_module;
use super::{Config, Input, Module, ModuleCall, ModuleId, ModuleNode, ROOT};
use crate::InstanceKey;

/// How deep module calls may nest.
const MAX_MODULE_DEPTH: usize = 32;

/// How many module calls a configuration may hold, counting a module's own at each of its uses.
const MAX_MODULES: usize = 10_000;

/// How much text the modules may hold, counting a module's at each of its uses.
const MAX_TOTAL_BYTES: usize = 128 << 20;

/// A declaration counts as at least this much text.
const BYTES_PER_DECLARATION: usize = 256;

struct Loader<'a> {
    config: &'a mut Config,
    files: &'a dyn Files,
    environment: &'a Environment<'a>,
    installed: InstalledModules,
    /// Each folder is read once. It has no module if that gave an error.
    folders: FxHashMap<String, Option<Rc<Module>>>,
    calls: usize,
    bytes: usize,
}

impl Config {
    pub fn load(revision: &Revision, files: &dyn Files) -> Self {
        let mut config = Self { terraform: revision.terraform, ..Self::default() };
        let folder = config.parse_folder(files, ".");
        if folder.primary.is_empty() && folder.overrides.is_empty() && !revision.options.destroy {
            let detail = "There is no file whose name ends in .tf or .tf.json in the root module's folder.";
            config.input_diagnostics.push(Diagnostic::error("No configuration files", detail));
        }
        let root = Rc::new(read_module(folder, &mut config));
        config.modules.push(ModuleNode { module: Rc::clone(&root), ..ModuleNode::default() });
        if !config.has_errors_since(0) {
            config.read_inputs(revision, files, &root);
        }
        if !config.has_errors_since(0) {
            let environment = &Environment::new(revision.terraform, files, Phase::Plan, 0);
            let (installed, inputs) = (InstalledModules::read(files), config.inputs.clone());
            let mut loader = Loader {
                config: &mut config,
                files,
                environment,
                installed,
                folders: FxHashMap::default(),
                calls: 0,
                bytes: 0,
            };
            loader.load_calls(ROOT, &inputs);
            if loader.is_past_limit() {
                // Later stages would still build a graph of all that was loaded.
                config.modules.truncate(1);
                config.modules[ROOT].children.clear();
            }
            if !config.has_errors_since(0) {
                config.check_provider_wiring();
            }
            config.check_terraform_version(revision.terraform);
        }
        config.gather_providers();
        config.read_lock_file(files);
        config.drop_repeated_diagnostics();
        config
    }
}

impl Loader<'_> {
    fn is_past_limit(&self) -> bool {
        self.calls > MAX_MODULES || self.bytes > MAX_TOTAL_BYTES
    }

    fn load_calls(&mut self, parent: ModuleId, inputs: &BTreeMap<EcoString, Input>) {
        let module = Rc::clone(&self.config.modules[parent].module);
        let before = self.config.diagnostics.len();
        let constants = Constants::new(self.environment, &module, inputs, &mut self.config.diagnostics);
        if self.config.has_errors_since(before) {
            return;
        }
        for call in module.calls.values() {
            self.calls += 1;
            if self.is_past_limit() {
                let detail = format!(
                    "Planscope loads up to {MAX_MODULES} module calls and {} MB of modules, counting each at every use.",
                    MAX_TOTAL_BYTES >> 20
                );
                return self.config.diagnostics.push(Diagnostic::error("Too many modules", detail));
            }
            let Some(child) = self.find(parent, call, &constants).and_then(|folder| self.read(folder)) else {
                continue;
            };
            self.bytes += child.source_bytes.max(child.declaration_count() * BYTES_PER_DECLARATION);
            let before = self.config.diagnostics.len();
            let inputs = self.constant_arguments(call, &child, &constants);
            let modules = &mut self.config.modules;
            let (id, address) =
                (modules.len(), modules[parent].address.child(call.name.clone(), InstanceKey::None));
            modules[parent].children.insert(call.name.clone(), id);
            let parent = Some((parent, Rc::clone(call)));
            modules.push(ModuleNode { address, parent, children: BTreeMap::new(), module: child });
            if !self.config.has_errors_since(before) {
                self.load_calls(id, &inputs);
            }
        }
    }

    /// The folder that a call leads to.
    fn find(&mut self, parent: ModuleId, call: &ModuleCall, constants: &Constants) -> Option<String> {
        let source = ModuleSource::evaluate(call, constants, &mut self.config.diagnostics)?;
        let modules = &self.config.modules;
        let address = modules[parent].address.child(call.name.clone(), InstanceKey::None);
        let found = match source.local_path() {
            Some(path) => Ok(join_path(&modules[parent].module.folder, &path)),
            None => self.installed.folder(self.files, &address, &source),
        };
        let folder = found
            .map_err(|reason| {
                self.config.assumptions.push(Assumption {
                    kind: AssumptionKind::MissingModule,
                    subject: address.to_string(),
                    message: format!(
                        "{reason}, so its resources are left out and its outputs are unknown. To include it, run \
                         `terraform init` and give the folder with its .terraform/modules."
                    ),
                    range: Some(self.config.sources.range(call.source.span)),
                });
            })
            .ok()?;
        let mut callers =
            std::iter::successors(Some(parent), |id| modules[*id].parent.as_ref().map(|(id, _)| *id));
        let error = if callers.any(|id| modules[id].module.folder == folder) {
            let detail =
                format!("{address} leads back to the folder {folder:?}, so its calls would never end.");
            Diagnostic::error("Module includes itself", detail)
        } else if address.0.len() > MAX_MODULE_DEPTH {
            Diagnostic::error(
                "Modules nested too deeply",
                format!("Planscope loads {MAX_MODULE_DEPTH} levels."),
            )
        } else if !self.folders.contains_key(&folder) && self.files.list(&folder).is_empty() {
            let detail =
                format!("There is no folder {folder:?} among the files. Add it, or correct the source.");
            Diagnostic::error("Unreadable module directory", detail)
        } else {
            return Some(folder);
        };
        self.config.diagnostics.push(error.at(call.source.span));
        None
    }

    fn read(&mut self, path: String) -> Option<Rc<Module>> {
        let module = self.folders.entry(path).or_insert_with_key(|path| {
            let before = self.config.diagnostics.len();
            let folder = self.config.parse_folder(self.files, path);
            let module = read_module(folder, self.config);
            (!self.config.has_errors_since(before)).then(|| Rc::new(module))
        });
        module.clone()
    }

    /// Checks a call's arguments against the module's variables, and evaluates those that are `const`.
    fn constant_arguments(
        &mut self,
        call: &ModuleCall,
        child: &Module,
        constants: &Constants,
    ) -> BTreeMap<EcoString, Input> {
        let diagnostics = &mut self.config.diagnostics;
        let mut inputs = BTreeMap::new();
        for argument in call.body.read(child, diagnostics).attributes {
            if child.variables[&argument.name].constant {
                let before = diagnostics.len();
                let value = constants.evaluate(&argument.expr, diagnostics);
                if !value.is_wholly_known() && diagnostics.len() == before {
                    let detail = "The module marks this variable const, so its value can rest only on const variables.";
                    diagnostics.push(
                        Diagnostic::error("Const variables must be known", detail).at(argument.expr.span),
                    );
                }
                inputs.insert(argument.name, Input { value, span: Some(argument.expr.span) });
            } else if !child.calls.is_empty() && constants.takes_every_variable() {
                let value = constants.evaluate(&argument.expr, &mut vec![]);
                inputs.insert(argument.name, Input { value, span: Some(argument.expr.span) });
            }
        }
        inputs
    }
}

/// The arguments that a call to the module takes.
impl BodySchema for Module {
    fn has_attribute(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    fn block_labels(&self, _name: &str) -> Option<&[&str]> {
        None
    }

    fn required(&self) -> Vec<&str> {
        let required = self.variables.values().filter(|variable| variable.default.is_none());
        required.map(|variable| variable.name.as_str()).collect()
    }

    fn names(&self) -> Vec<&str> {
        self.variables.keys().map(EcoString::as_str).collect()
    }
}
