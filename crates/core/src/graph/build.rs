//! Making the nodes, and the edges that references and nesting imply.

use std::rc::Rc;

use planscope_syntax::{Body, Diagnostic, Expr, Traversal};
use rustc_hash::FxHashMap;

use super::{Graph, Item, Node, NodeId, NodeKind, ProviderNode, ResourceNode};
use crate::config::{Condition, Config, Import, ModuleId, ROOT, Resource};
use crate::form::Form;
use crate::providers::{Providers, made_up_schema, provider_block, resolve_provider};
use crate::reference::{Reference, Subject};
use crate::{ModuleAddress, ProviderAddress, State, provisioners};

impl Graph {
    /// The state matters because its objects need their providers, even if their blocks are gone.
    pub fn new(config: Rc<Config>, providers: &Providers, state: &State) -> Self {
        let mut graph =
            Self { config, nodes: vec![], order: vec![], diagnostics: vec![], index: FxHashMap::default() };
        for module in 0..graph.config.modules.len() {
            graph.add_module(module, providers);
        }
        for object in state.objects.values() {
            graph.add_provider(&object.provider, providers);
        }
        graph.attach_imports();
        for id in 0..graph.nodes.len() {
            graph.connect(id);
        }
        graph.close_modules();
        graph.sort();
        graph.spread_create_before_destroy();
        graph
    }

    /// Gives nodes the references that another reader of their blocks has found, and orders the graph again.
    pub fn replace_references(&mut self, found: Vec<(NodeId, Vec<Traversal>)>) {
        for (id, traversals) in found {
            let module = self.nodes[id].module;
            let references =
                traversals.into_iter().filter_map(|each| Some((self.target(id, module, &each)?, each)));
            let references: Vec<_> = references.map(|(target, traversal)| (traversal, target)).collect();
            let node = &mut self.nodes[id];
            node.needs.extend(references.iter().map(|(_, target)| *target).filter(|target| *target != id));
            node.needs.sort_unstable();
            node.needs.dedup();
            node.references = references;
        }
        self.order.clear();
        self.diagnostics.retain(|diagnostic| !diagnostic.summary.starts_with("Cycle"));
        self.sort();
        self.spread_create_before_destroy();
    }

    fn add(&mut self, module: ModuleId, item: Item, kind: NodeKind) -> NodeId {
        self.nodes.push(Node { module, kind, needs: vec![], references: vec![], depends_on: vec![] });
        self.index.insert((module, item), self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    fn add_module(&mut self, id: ModuleId, providers: &Providers) {
        let place = &self.config.modules[id];
        let module = place.module.clone();
        let arguments =
            place.parent.as_ref().map(|(_, call)| call.body.read_without_schema()).unwrap_or_default();
        for (name, variable) in &module.variables {
            let argument = arguments.expr(name).cloned();
            self.add(
                id,
                Item::Variable(name.clone()),
                NodeKind::Variable(variable.clone(), argument.clone()),
            );
            if !variable.validations.is_empty() {
                self.add(
                    id,
                    Item::Validation(name.clone()),
                    NodeKind::Validation(variable.clone(), argument),
                );
            }
        }
        for (name, local) in &module.locals {
            self.add(id, Item::Local(name.clone()), NodeKind::Local(local.clone()));
        }
        for resource in module.resources.values() {
            self.add_resource(id, resource, providers);
        }
        for (name, call) in &module.calls {
            self.add(id, Item::Expand(name.clone()), NodeKind::Expand(call.clone()));
            self.add(id, Item::Close(name.clone()), NodeKind::Close(call.clone()));
        }
        for (name, output) in &module.outputs {
            self.add(id, Item::Output(name.clone()), NodeKind::Output(output.clone()));
        }
        for (name, check) in &module.checks {
            self.add(id, Item::Check(name.clone()), NodeKind::Check(check.clone()));
        }
    }

    fn add_resource(&mut self, module: ModuleId, declaration: &Rc<Resource>, providers: &Providers) {
        let address = resolve_provider(&self.config, module, &declaration.provider);
        let Some(provider_node) = self.add_provider(&address, providers) else {
            let resource = self.config.modules[module].address.qualify(&declaration.name);
            let detail = format!("{resource} uses {address}, but no `provider` block has that alias.");
            return self.diagnostics.push(Diagnostic::error("Provider configuration not present", detail));
        };
        let kind = declaration.name.mode.schema_kind();
        let (known, type_name) = (providers.with_schema(&address.source), &declaration.name.type_name);
        let schema = known.and_then(|provider| provider.schema(kind, type_name));
        let is_schemaless =
            known.is_none_or(|provider| provider.pack().is_some_and(|pack| pack.lacks(kind, type_name)));
        let schema =
            if is_schemaless { Some(made_up_schema(kind, declaration, &providers.tweaks)) } else { schema };
        let node = ResourceNode {
            declaration: declaration.clone(),
            provider: provider_node,
            typed: schema.map(|schema| (schema.clone(), Form::new(&declaration.body, &schema.block))),
            is_schemaless,
            provisioners: provisioners::forms(declaration, &mut self.diagnostics),
            imports: vec![],
            create_before_destroy: declaration.lifecycle.create_before_destroy,
        };
        self.add(module, Item::Resource(declaration.name.clone()), NodeKind::Resource(node));
    }

    /// Only a provider's default configuration in the root module may go without a block.
    fn add_provider(&mut self, address: &ProviderAddress, providers: &Providers) -> Option<NodeId> {
        if let Some(id) = self.find_provider(address) {
            return Some(id);
        }
        let module = self.config.module_at(ROOT, &address.module)?;
        let body = match provider_block(&self.config.modules[module].module, address) {
            Some(block) => block.body.clone(),
            None if module == ROOT && address.alias.is_none() => {
                Body::empty(planscope_syntax::Span::default())
            }
            None => return None,
        };
        let provider = providers.get(&address.source);
        let form = provider.config_schema().map(|schema| Form::new(&body, &schema.block));
        let node = ProviderNode { address: address.clone(), provider, form, is_written: !body.is_empty() };
        Some(self.add(module, Item::Provider(address.clone()), NodeKind::Provider(node)))
    }

    pub fn find_provider(&self, address: &ProviderAddress) -> Option<NodeId> {
        self.find(self.config.module_at(ROOT, &address.module)?, Item::Provider(address.clone()))
    }

    fn attach_imports(&mut self) {
        for (module, place) in self.config.clone().modules.iter().enumerate() {
            for import in &place.module.imports {
                let id = self.import_target(module, import);
                if let Some(NodeKind::Resource(resource)) = id.map(|id| &mut self.nodes[id].kind) {
                    resource.imports.push((module, import.clone()));
                }
            }
        }
    }

    pub fn import_target(&self, module: ModuleId, import: &Import) -> Option<NodeId> {
        let (name, _) = import.to_resource.resource.clone()?;
        self.find(self.config.module_at(module, &import.to_resource.module)?, Item::Resource(name))
    }

    /// Whether the address leads into a module that is called, but whose source is not there.
    pub fn is_inside_missing_module(&self, from: ModuleId, address: &ModuleAddress) -> bool {
        let mut place = &self.config.modules[from];
        for call in address.calls() {
            match place.children.get(call) {
                Some(child) => place = &self.config.modules[*child],
                None => return place.module.calls.contains_key(call),
            }
        }
        false
    }

    fn connect(&mut self, id: NodeId) {
        let node = &self.nodes[id];
        let parent = self.config.modules[node.module].parent.as_ref();
        let mut needs = vec![];
        let mut references = vec![];
        let mut refer = |module: ModuleId, traversals: Vec<&Traversal>| {
            references.extend(
                traversals.into_iter().filter_map(|t| Some((t.clone(), self.target(id, module, t)?))),
            );
        };
        let mut depends_on: &[Traversal] = &[];
        match &node.kind {
            NodeKind::Variable(_, argument) => {
                refer(parent.map_or(ROOT, |(module, _)| *module), traversals(argument));
            }
            NodeKind::Validation(variable, _) => {
                needs.extend(self.find(node.module, Item::Variable(variable.name.clone())));
                refer(node.module, traversals(conditions(&variable.validations)));
            }
            NodeKind::Local(local) => refer(node.module, local.expr.traversals()),
            NodeKind::Output(output) => {
                refer(node.module, traversals(conditions(&output.preconditions).chain([&output.value])));
                depends_on = &output.depends_on;
            }
            NodeKind::Expand(call) => {
                refer(node.module, traversals(call.repetition.expr()));
                depends_on = &call.depends_on;
            }
            NodeKind::Close(call) => needs.extend(self.find(node.module, Item::Expand(call.name.clone()))),
            NodeKind::Provider(provider) => {
                refer(node.module, provider.form.iter().flat_map(Form::traversals).collect());
            }
            NodeKind::Resource(resource) => {
                let Resource { repetition, lifecycle, .. } = &*resource.declaration;
                let rules = conditions(&lifecycle.preconditions).chain(conditions(&lifecycle.postconditions));

                let meta = rules.chain(repetition.expr()).chain(&lifecycle.replace_triggered_by);
                refer(node.module, traversals(meta));
                refer(node.module, resource.provisioners.iter().flat_map(Form::traversals).collect());
                refer(node.module, resource.typed.iter().flat_map(|(_, form)| form.traversals()).collect());
                for (module, import) in &resource.imports {
                    let arguments = [&import.id, &import.identity, &import.for_each].into_iter().flatten();
                    refer(*module, traversals(arguments));
                    refer(*module, import.to.traversals().into_iter().skip(1).collect());
                }
                needs.push(resource.provider);
                depends_on = &resource.declaration.depends_on;
            }
            NodeKind::Check(check) => refer(node.module, traversals(conditions(&check.assertions))),
        }
        let depends_on: Vec<_> = depends_on.iter().filter_map(|t| self.target(id, node.module, t)).collect();
        needs.extend(parent.and_then(|(module, call)| self.find(*module, Item::Expand(call.name.clone()))));
        needs.extend(references.iter().map(|(_, target)| *target).chain(depends_on.iter().copied()));
        needs.retain(|need| *need != id);
        needs.sort_unstable();
        needs.dedup();
        let node = &mut self.nodes[id];
        (node.needs, node.references, node.depends_on) = (needs, references, depends_on);
    }

    /// The node that must come before `from` can follow this reference.
    fn target(&self, from: NodeId, module: ModuleId, traversal: &Traversal) -> Option<NodeId> {
        let reference = Reference::parse(traversal).ok()?;
        let inner_step = reference.first_inner_step(traversal);
        match reference.subject {
            Subject::Variable(name) => {
                let validation = self.find(module, Item::Validation(name.clone())).filter(|id| *id != from);
                validation.or_else(|| self.find(module, Item::Variable(name)))
            }
            Subject::Local(name) => self.find(module, Item::Local(name)),
            Subject::Resource(name) => self.find(module, Item::Resource(name)),
            Subject::Module(name) => {
                let output =
                    self.config.modules[module].children.get(&name).zip(traversal.attribute(inner_step));
                let output =
                    output.and_then(|(child, output)| self.find(*child, Item::Output(output.clone())));
                output.or_else(|| self.find(module, Item::Close(name)))
            }
            _ => None,
        }
    }

    fn close_modules(&mut self) {
        for id in 0..self.nodes.len() {
            let parent = self.config.modules[self.nodes[id].module].parent.as_ref();
            if let Some(close) =
                parent.and_then(|(module, call)| self.find(*module, Item::Close(call.name.clone())))
            {
                self.nodes[close].needs.push(id);
            }
        }
    }

    fn spread_create_before_destroy(&mut self) {
        let asks = |id: &NodeId| self.resource(*id).is_some_and(|resource| resource.create_before_destroy);
        for id in self.closure((0..self.nodes.len()).filter(asks), |_| false) {
            if let NodeKind::Resource(resource) = &mut self.nodes[id].kind {
                resource.create_before_destroy = true;
            }
        }
    }
}

impl Config {
    /// The module that the calls of an address lead to, whatever their keys.
    pub fn module_at(&self, from: ModuleId, address: &ModuleAddress) -> Option<ModuleId> {
        address.calls().try_fold(from, |module, call| self.modules[module].children.get(call).copied())
    }
}

fn traversals<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<&'a Traversal> {
    exprs.into_iter().flat_map(Expr::traversals).collect()
}

fn conditions(rules: &[Condition]) -> impl Iterator<Item = &Expr> {
    rules.iter().flat_map(|rule| [&rule.condition, &rule.error_message])
}
