//! What the names in an interpolation stand for during one walk.

mod instances;

use std::cell::RefCell;
use std::rc::Rc;

use ecow::EcoString;
use planscope_core::config::{ModuleId, Repetition};
use planscope_core::graph::{Graph, Item, NodeId};
use planscope_core::legacy::Values;
use planscope_core::{InstanceKey, ModuleAddress, State, assumed};
use planscope_eval::{Environment, Phase};
use planscope_scenario::{Behaviour, Revision, Terraform, join_path};
use planscope_syntax::{Sources, Span};
use planscope_value::Value;
use rustc_hash::FxHashMap;

use crate::config::{Braces, Raw, Reader};
use crate::hil::{Context, Reference, Target};
use crate::problem::Problem;
use crate::{hcl, state};
pub use instances::{Instance, Instances};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Validate,
    Refresh,
    Plan,
    Apply,
}

pub struct Scope {
    pub graph: Rc<Graph>,
    pub terraform: Terraform,
    pub stage: Stage,
    pub workspace: String,
    /// Of variables, locals and outputs.
    pub values: FxHashMap<NodeId, Value>,
    pub resources: FxHashMap<NodeId, Instances>,
    /// The splats read since this was last emptied that are not in the order of their indexes.
    pub sorted_splats: RefCell<Vec<(Reference, Rc<[usize]>)>>,
}

/// Where an interpolation is evaluated.
#[derive(Clone, Copy)]
pub struct Place {
    pub module: ModuleId,
    pub count_index: Option<usize>,
}

/// For the functions that are shared. Here the clock and chance have a value at every stage.
pub fn environment(files: &dyn planscope_scenario::Files, round: u32) -> Environment<'_> {
    Environment::new(Terraform::LATEST, files, Phase::Apply, round)
}

impl Scope {
    pub fn evaluate(
        &self,
        raw: &Raw,
        braces: Braces,
        place: Place,
        environment: &Environment,
    ) -> Result<Value, Problem> {
        let resolve = &|reference: &Reference| {
            self.resolve(reference, place, environment)
                .map_err(|message| Problem::new(message, reference.span))
        };
        raw.evaluate(braces, Context { terraform: self.terraform, environment, resolve })
    }

    /// In the modern engine's form, for explanations.
    pub fn node_values(&self) -> impl Iterator<Item = (NodeId, Value, Vec<InstanceKey>)> {
        let resources = self.resources.iter().filter_map(|(id, instances)| {
            let mut values = instances.all.values().map(|instance| instance.value.clone());
            let value = match self.graph.resource(*id)?.declaration.repetition {
                Repetition::Single => values.next()?,
                _ => Value::tuple(values),
            };
            Some((*id, value, instances.all.values().map(|instance| instance.address.key.clone()).collect()))
        });
        self.values.iter().map(|(id, value)| (*id, value.clone(), vec![])).chain(resources)
    }

    fn resolve(
        &self,
        reference: &Reference,
        place: Place,
        environment: &Environment,
    ) -> Result<Value, String> {
        let (module, written) = (&self.graph.config.modules[place.module], &reference.name);
        let stored = |module: ModuleId, item: Item| {
            Some(self.values.get(&self.graph.find(module, item)?).cloned().unwrap_or_else(Value::dynamic))
        };
        let folder = |folder: &str| Some(Value::string(join_path(&environment.working_folder(), folder)));
        let is_workspace = |field: &EcoString| {
            field == "env" || (field == "workspace" && self.terraform.has(Behaviour::Workspaces))
        };
        let value = match &reference.target {
            Target::Variable(name, None) => stored(place.module, Item::Variable(name.clone())),
            Target::Variable(name, Some(key)) => stored(place.module, Item::Variable(name.clone()))
                .and_then(|map| if map.is_known() { map.get(key).cloned() } else { Some(map) }),
            Target::Local(name) => Some(
                stored(place.module, Item::Local(name.clone()))
                    .ok_or_else(|| format!("{written}: no local value of this name has been declared"))?,
            ),
            Target::Output { module: call, name } => match module.children.get(call) {
                Some(child) => stored(*child, Item::Output(name.clone())),
                None => Some(assumed::unknown(module.address.qualify(written), reference.span)),
            },
            Target::Resource { name, index, field } => {
                let id = self.graph.find(place.module, Item::Resource(name.clone()));
                id.map(|id| self.attribute(id, reference, *index, field)).transpose()?
            }
            Target::Count(_) => Some(Value::number(
                place
                    .count_index
                    .ok_or_else(|| format!("{written}: count.index is only valid within resources"))?,
            )),
            Target::Path(field) => folder(if field == "module" { &module.module.folder } else { "." }),
            Target::Terraform(field) if is_workspace(field) => Some(self.workspace.as_str().into()),
            Target::Terraform(_) => {
                return Err(format!(
                    "{written}: only supported key for 'terraform.X' interpolations is 'workspace'"
                ));
            }
            Target::OwnAttribute => {
                return Err(format!("{written}: invalid scope, self variables are only valid on resources"));
            }
            Target::Bare => {
                return Err(format!(
                    "invalid variable syntax: \"{written}\". Did you mean 'var.{written}'? If this is part of inline \
                     `template` parameter\nthen you must escape the interpolation with two dollar signs. For\n\
                     example: ${{a}} becomes $${{a}}."
                ));
            }
        };
        value.ok_or_else(|| format!("unknown variable accessed: {written}"))
    }

    /// `text` is the right-hand side of an argument.
    fn argument(&self, module: ModuleId, text: &str) -> Option<Value> {
        let mut sources = Sources::default();
        let file = sources.add("", format!("value = {text}\n"));
        let reader = Reader { sources: &sources, terraform: Some(self.terraform) };
        let map = reader.map(&hcl::parse(&sources, file).ok()?, Span::default()).ok()?;
        let (no_files, place) = (Revision::default(), Place { module, count_index: None });
        let value = self.evaluate(&map, Braces::Map, place, &environment(&no_files, 0)).ok()?;
        value.get("value").cloned()
    }
}

impl Values for Scope {
    fn evaluate(&self, module: ModuleId, text: &str) -> Option<(ModuleAddress, Value)> {
        let whole_resource = || {
            let is_named = |id: &NodeId| {
                self.graph.nodes[*id].module == module
                    && self
                        .graph
                        .resource(*id)
                        .is_some_and(|resource| resource.declaration.name.to_string() == text)
            };
            self.node_values().find(|(id, ..)| is_named(id)).map(|(_, value, _)| value)
        };
        let value =
            self.argument(module, &format!("\"${{{text}}}\"")).or_else(|| self.argument(module, text));
        Some((self.graph.config.modules[module].address.clone(), value.or_else(whole_resource)?))
    }

    fn state_file(&self, state: &State) -> String {
        state::to_json(state, self.terraform)
    }
}
