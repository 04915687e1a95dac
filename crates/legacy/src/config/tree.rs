//! Loads the root module, and from its calls all the others.

use std::collections::BTreeMap;
use std::rc::Rc;

use planscope_core::InstanceKey;
use planscope_core::config::{self as modern, Config, ModuleId, ModuleNode, ROOT, VersionConstraint};
use planscope_scenario::{Assumption, AssumptionKind, Files, Revision, Terraform, join_path};
use planscope_syntax::{FileId, Sources};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::read::{self, ModuleReader};
use super::{Call, Module, Program, check, inputs, lower};
use crate::problem::{Origin, Problem};

const MAX_FILE_BYTES: usize = 16 << 20;
const MAX_MODULE_DEPTH: usize = 32;
const MAX_MODULES: usize = 10_000;
/// Counting a module at each use.
const MAX_DECLARATIONS: usize = 500_000;

type Loaded = (Rc<Module>, Rc<modern::Module>);

struct Loader<'a> {
    files: &'a dyn Files,
    terraform: Terraform,
    config: Config,
    modules: Vec<Rc<Module>>,
    problems: Vec<Problem>,
    folders: FxHashMap<String, Loaded>,
    declarations: usize,
    /// What `terraform init` has listed.
    installed: Json,
}

impl Program {
    pub fn load(revision: &Revision, files: &dyn Files) -> Self {
        let installed = files
            .read(".terraform/modules/modules.json")
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let mut loader = Loader {
            files,
            terraform: revision.terraform,
            config: Config::default(),
            modules: vec![],
            problems: vec![],
            folders: FxHashMap::default(),
            declarations: 0,
            installed: installed.unwrap_or_default(),
        };
        let (root, module) = loader.folder(".");
        if files.list(".").iter().all(|entry| stem(&entry.name).is_none()) && !revision.options.destroy {
            let problem = Problem::new("No configuration files found!", None).raised_by(Origin::Reading);
            loader
                .problems
                .push(problem.advising("No file in the root module's folder ends in .tf or .tf.json."));
        }
        loader.config.modules.push(ModuleNode { module, ..ModuleNode::default() });
        loader.modules.push(root.clone());
        loader.load_calls(ROOT);
        let Loader { mut config, modules, mut problems, .. } = loader;
        if problems.iter().any(|problem| problem.origin == Origin::Reading) {
            problems.retain(|problem| problem.origin == Origin::Reading);
        } else {
            problems.extend(check::all(&modules, &config, revision.terraform));
        }
        if !problems.iter().any(Problem::is_error) && !revision.terraform.is_trial {
            problems.extend(unmet_version(&modules, &config, revision.terraform));
        }
        config.gather_providers();
        let (inputs, input_problems) = inputs::read(&root, revision, files, &mut config.sources);
        Self { modules, lowered: Rc::new(config), problems, inputs, input_problems }
    }
}

/// `None` if there is no such file.
pub fn open(files: &dyn Files, path: &str, sources: &mut Sources) -> Option<Result<FileId, Problem>> {
    let bytes = files.read(path)?;
    Some(match str::from_utf8(&bytes) {
        _ if bytes.len() > MAX_FILE_BYTES => Err(Problem::new(
            format!("Planscope reads files of up to {} MB, and {path} is larger", MAX_FILE_BYTES >> 20),
            None,
        )),
        Ok(text) => Ok(sources.add(path, text)),
        Err(_) => Err(Problem::new(format!("Error parsing {path}: illegal UTF-8 encoding"), None).advising(
            "This file is not UTF-8. It may be UTF-16, which PowerShell writes. Save it again as UTF-8.",
        )),
    })
}

fn stem(name: &str) -> Option<&str> {
    name.strip_suffix(".tf").or_else(|| name.strip_suffix(".tf.json")).filter(|_| !name.starts_with('.'))
}

impl Loader<'_> {
    fn folder(&mut self, path: &str) -> Loaded {
        if let Some(loaded) = self.folders.get(path) {
            return loaded.clone();
        }
        let (mut blocks, mut overrides) = (vec![], vec![]);
        for entry in self.files.list(path).iter().filter(|entry| !entry.is_folder) {
            let Some(stem) = stem(&entry.name) else { continue };
            let Some(file) = open(self.files, &join_path(path, &entry.name), &mut self.config.sources) else {
                continue;
            };
            match file.and_then(|file| read::blocks(&self.config.sources, file)) {
                Ok(found) if stem == "override" || stem.ends_with("_override") => overrides.extend(found),
                Ok(found) => blocks.extend(found),
                Err(problem) => self.problems.push(problem.raised_by(Origin::Reading)),
            }
        }
        for block in overrides {
            read::override_with(&mut blocks, block);
        }
        let (sources, problems) = (&self.config.sources, &mut self.problems);
        let module = ModuleReader { sources, terraform: self.terraform, problems }.read(&blocks);
        let lowered = Rc::new(lower::module(&module, path));
        self.folders.entry(path.to_owned()).or_insert((Rc::new(module), lowered)).clone()
    }

    fn load_calls(&mut self, parent: ModuleId) {
        for (name, call) in &self.modules[parent].clone().calls {
            let address = self.config.modules[parent].address.child(name.clone(), InstanceKey::None);
            let Some(folder) = self.find(parent, name, call) else {
                let message = format!(
                    "{} is not among the files, so its resources are left out and its outputs are unknown. To include \
                     it, run `terraform init` and give the folder with its .terraform/modules.",
                    call.source.text
                );
                let (subject, range) =
                    (address.to_string(), Some(self.config.sources.range(call.source.span)));
                self.config.assumptions.push(Assumption {
                    kind: AssumptionKind::MissingModule,
                    subject,
                    message,
                    range,
                });
                continue;
            };
            let refusal = if address.0.len() > MAX_MODULE_DEPTH || self.modules.len() > MAX_MODULES {
                Some(format!("Planscope loads {MAX_MODULES} module calls, {MAX_MODULE_DEPTH} levels deep"))
            } else if self.declarations > MAX_DECLARATIONS {
                Some(format!(
                    "Planscope loads {MAX_DECLARATIONS} declarations, counting a module at each use"
                ))
            } else if self.ancestors(parent).any(|node| node.module.folder == folder) {
                Some("it includes itself".to_owned())
            } else {
                let is_empty = self.files.list(&folder).iter().all(|entry| stem(&entry.name).is_none());
                is_empty.then(|| format!("No Terraform configuration files found in directory: {folder}"))
            };
            if let Some(why) = refusal {
                let problem =
                    Problem::new(format!("Error loading modules: module {name}: {why}"), call.source.span);
                return self.problems.push(problem.raised_by(Origin::Reading));
            }
            let (module, lowered) = self.folder(&folder);
            self.declarations +=
                module.variables.len() + module.locals.len() + module.resources.len() + module.outputs.len();
            let call = Rc::new(lower::call(name, call, self.ancestors(parent).map(|node| &*node.module)));
            let id = self.modules.len();
            self.modules.push(module);
            self.config.modules[parent].children.insert(name.clone(), id);
            let node = ModuleNode {
                address,
                parent: Some((parent, call)),
                children: BTreeMap::new(),
                module: lowered,
            };
            self.config.modules.push(node);
            self.load_calls(id);
        }
    }

    fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = &ModuleNode> {
        let modules = &self.config.modules;
        std::iter::successors(Some(&modules[module]), |node| Some(&modules[node.parent.as_ref()?.0]))
    }

    /// The folder that a call leads to. `None` for a remote module that is not installed.
    fn find(&self, parent: ModuleId, name: &str, call: &Call) -> Option<String> {
        let source = call.source.text.as_str();
        let nearby = join_path(&self.config.modules[parent].module.folder, source);
        // Any path is local, with or without `./`.
        if source.starts_with(['.', '/']) || !self.files.list(&nearby).is_empty() {
            return Some(nearby);
        }
        let is_ours = |record: &&Json| {
            let own_key = record["Key"].as_str().and_then(|key| key.rsplit('|').next()).unwrap_or_default();
            record["Source"] == source && own_key.trim_start_matches("1.").starts_with(&format!("{name};"))
        };
        let record = self.installed["Modules"].as_array()?.iter().find(is_ours)?;
        let folder = join_path(record["Dir"].as_str()?, record["Root"].as_str().unwrap_or_default());
        Some(folder).filter(|folder| !self.files.list(folder).is_empty())
    }
}

fn unmet_version(modules: &[Rc<Module>], config: &Config, terraform: Terraform) -> Option<Problem> {
    modules.iter().zip(&config.modules).find_map(|(module, node)| {
        let wanted = module.required_version.as_ref()?;
        let message = match VersionConstraint::parse(&wanted.text, wanted.span) {
            Ok(constraint) if constraint.allows(terraform.version) => return None,
            Ok(_) => format!(
                "The currently running version of Terraform doesn't meet the\nversion requirements explicitly specified \
                 by the configuration.\n\n  Module: {}\n  Required version: {}\n  Current version: {}",
                if node.address.is_root() { "root".to_owned() } else { node.address.to_string() },
                wanted.text,
                terraform.version
            ),
            Err(_) => format!("terraform.required_version: invalid syntax: Malformed constraint: {}", wanted.text),
        };
        let problem = Problem::new(message, wanted.span).raised_by(Origin::Reading);
        Some(problem.advising("Choose another version of Terraform, or change the constraint."))
    })
}
