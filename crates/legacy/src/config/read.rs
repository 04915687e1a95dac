//! From the items of a module's files to its declarations.

use std::collections::BTreeMap;

use planscope_core::config::ProviderRef;
use planscope_core::{Mode, ResourceName};
use planscope_scenario::{Behaviour, Terraform};
use planscope_syntax::{FileId, Sources};
use planscope_value::go_quote;

use super::{Call, Lifecycle, Local, Module, Output, Provider, Raw, Reader, Resource, Shape, Variable};
use crate::go;
use crate::hcl::{self, Item, Key, Kind, Node};
use crate::problem::{Origin, Problem};

/// A top-level block, with any overrides merged into it.
pub struct Block {
    pub kind: Key,
    labels: Vec<Key>,
    body: Node,
}

pub struct ModuleReader<'a> {
    pub sources: &'a Sources,
    pub terraform: Terraform,
    pub problems: &'a mut Vec<Problem>,
}

/// The blocks of one file. Labels may also be written as nested objects, as JSON has to.
pub fn blocks(sources: &Sources, file: FileId) -> Result<Vec<Block>, Problem> {
    let name = sources.name(file);
    let items = hcl::parse(sources, file)
        .map_err(|problem| problem.prefixed(format_args!("Error parsing {name}")))?;
    let mut blocks = vec![];
    for Item { keys, value } in items {
        unfold(sources, keys, value, &mut blocks)
            .map_err(|problem| problem.prefixed(format_args!("Error loading {name}")))?;
    }
    Ok(blocks)
}

fn unfold(sources: &Sources, mut keys: Vec<Key>, body: Node, blocks: &mut Vec<Block>) -> Result<(), Problem> {
    let (wanted, rule) = match keys[0].text.as_str() {
        "resource" => (2, "resource must be followed by exactly two strings, a type and a name"),
        "data" => (2, "'data' must be followed by exactly two strings: a type and a name"),
        "variable" => (1, "'variable' must be followed by exactly one strings: a name"),
        "module" | "output" | "provider" => (1, "the block must be followed by a name"),
        "locals" | "terraform" | "atlas" => (0, "the block takes no name"),
        _ => (keys.len() - 1, ""),
    };
    let is_block = |node: &Node| matches!(node.kind, Kind::Object(_));
    if keys.len() == wanted + 1 && (is_block(&body) || rule.is_empty()) {
        let labels = keys.split_off(1);
        blocks.extend(keys.pop().map(|kind| Block { kind, labels, body }));
        return Ok(());
    }
    let unfolds = keys.len() <= wanted && (hcl::is_json(sources, body.span.file) || !body.items().is_empty());
    if !unfolds || !is_block(&body) || !body.items().iter().all(|item| is_block(&item.value)) {
        let span = keys.get(1).unwrap_or(&keys[0]).span;
        return Err(Problem::new(format!("position {}: {rule}", hcl::position(sources, span)), span));
    }
    let inner = body.items().iter().cloned();
    inner
        .into_iter()
        .try_for_each(|item| unfold(sources, [keys.clone(), item.keys].concat(), item.value, blocks))
}

/// Each argument of an override replaces the one of the same name.
pub fn override_with(blocks: &mut Vec<Block>, new: Block) {
    let alias = |block: &Block| {
        block.body.get("alias").and_then(Node::text).filter(|_| block.kind.text == "provider").cloned()
    };
    let names = |block: &Block| block.labels.iter().map(|label| label.text.clone()).collect::<Vec<_>>();
    let is_same = |old: &&mut Block| {
        old.kind.text == new.kind.text && names(old) == names(&new) && alias(old) == alias(&new)
    };
    let mut last = None;
    for old in blocks.iter_mut().filter(is_same) {
        if let Kind::Object(items) = &mut old.body.kind {
            items.retain(|item| new.body.get(item.name()).is_none());
            last = Some(items);
        }
    }
    match last {
        Some(items) => items.extend_from_slice(new.body.items()),
        None => blocks.push(new),
    }
}

impl ModuleReader<'_> {
    pub fn read(&mut self, blocks: &[Block]) -> Module {
        let mut module = Module::default();
        for block in blocks {
            if let Err(problem) = self.declare(&mut module, block) {
                let file = self.sources.name(block.kind.span.file);
                self.problems
                    .push(problem.prefixed(format_args!("Error loading {file}")).raised_by(Origin::Reading));
            }
        }
        module
    }

    fn declare(&mut self, module: &mut Module, block: &Block) -> Result<(), Problem> {
        let name = block.labels.last().map(|label| label.text.clone()).unwrap_or_default();
        let (span, quoted) = (block.span(), go_quote(&name));
        let repeated = match block.kind.text.as_str() {
            "variable" => (module.variables.insert(name.clone(), self.variable(block)?))
                .map(|_| format!("Variable '{name}': duplicate found. Variable names must be unique.")),
            "output" => (module.outputs.insert(name, self.output(block)?))
                .map(|_| format!("output {quoted}: an output of this name was already defined")),
            "module" => (module.calls.insert(name, self.call(block)?))
                .map(|_| format!("module {quoted}: module repeated multiple times")),
            "provider" => {
                let reference =
                    ProviderRef { name: name.clone(), alias: block.text("alias").map(|alias| alias.text) };
                let body = self.rest(block, &["alias", "version"], &format!("provider config {name}"))?;
                let provider = Provider { span, version: block.text("version"), body };
                module.providers.insert(reference.clone(), provider).map(|_| {
                    format!("provider.{reference}: multiple configurations present; only one configuration is allowed per provider")
                })
            }
            kind @ ("resource" | "data")
                if kind == "resource" || self.terraform.has(Behaviour::DataSources) =>
            {
                let mode = if kind == "data" { Mode::Data } else { Mode::Managed };
                let name = ResourceName { mode, type_name: block.labels[0].text.clone(), name };
                let resource = self.resource(block, &format!("{}[{}]", name.type_name, name.name))?;
                module
                    .resources
                    .insert(name.clone(), resource)
                    .map(|_| format!("{name}: resource repeated multiple times"))
            }
            "locals" if self.terraform.has(Behaviour::Locals) => {
                let body = self.rest(block, &[], "locals")?;
                let locals = body.entries().iter().filter_map(|(name, entry)| {
                    let local =
                        Local { span: entry.key.span.to(entry.value.span), value: entry.value.clone() };
                    module.locals.insert(name.clone(), local).map(|_| name)
                });
                locals.max().map(|name| format!("{name}: duplicate local. local value names must be unique"))
            }
            "terraform" if self.terraform.has(Behaviour::TerraformBlock) => {
                let backend = block.body.items().iter().find(|item| item.name() == "backend");
                module.required_version = block.text("required_version").or(module.required_version.take());
                module.backend = backend.and_then(|item| item.keys.last().cloned()).or(module.backend.take());
                None
            }
            "atlas" => None,
            other => Some(format!("Unknown root level key: {other}")),
        };
        self.problems.extend(repeated.map(|message| Problem::new(message, span)));
        Ok(())
    }

    fn variable(&self, block: &Block) -> Result<Variable, Problem> {
        let name = &block.labels[0].text;
        refuse_others(&block.body, &["type", "default", "description"])
            .map_err(|problem| problem.prefixed(format_args!("variable[{name}]")))?;
        let default = block.body.get("default").map(|node| self.reader().value(node));
        let default = default.transpose().or_else(|_| {
            block
                .body
                .get("default")
                .map(|node| Reader { terraform: None, ..self.reader() }.value(node))
                .transpose()
        })?;
        let found = default.as_ref().map(|default| Shape::of(&default.as_written()));
        let shape = match block.text("type") {
            None => found.unwrap_or(Shape::String),
            Some(Key { text, span }) => {
                let shape = [Shape::String, Shape::Map, Shape::List]
                    .into_iter()
                    .find(|shape| shape.to_string() == *text);
                let message = format!(
                    "Variable '{name}' type must be one of [string, map, list] - '{text}' is not a valid type"
                );
                shape.ok_or_else(|| Problem::new(message, span))?
            }
        };
        if let Some(found) = found.filter(|found| *found != shape) {
            let message =
                format!("'{name}' has a default value which is not of type '{shape}' (got '{found}')");
            return Err(Problem::new(message, block.span()));
        }
        Ok(Variable {
            span: block.span(),
            shape,
            default,
            description: block.text("description").map(|key| key.text),
        })
    }

    fn output(&mut self, block: &Block) -> Result<Output, Problem> {
        let (name, span) = (&block.labels[0].text, block.span());
        let body =
            self.rest(block, &["depends_on", "description", "sensitive"], &format!("output {name}"))?;
        let others: Vec<_> =
            body.entries().keys().filter(|key| *key != "value").map(ecow::EcoString::as_str).collect();
        let (value, sensitive) =
            (body.entries().get("value"), block.body.get("sensitive").map(|node| &node.kind));
        let faults = [
            (!others.is_empty()).then(|| format!("invalid keys: {}", others.join(", "))),
            value.is_none().then(|| "missing required 'value' argument".to_owned()),
            (!matches!(sensitive, None | Some(Kind::Literal(_))))
                .then(|| "value for 'sensitive' must be boolean".to_owned()),
        ];
        let problems = faults
            .into_iter()
            .flatten()
            .map(|fault| Problem::new(format!("output {}: {fault}", go_quote(name)), span));
        self.problems.extend(problems);
        let value = value.map_or_else(|| body.clone(), |entry| entry.value.clone());
        Ok(Output { span, value, sensitive: flag(&block.body, "sensitive")?, depends_on: block.depends_on() })
    }

    fn call(&self, block: &Block) -> Result<Call, Problem> {
        let passed = block.body.get("providers").map_or(&[][..], Node::items).iter();
        let passed =
            passed.filter_map(|item| Some((provider_ref(item.name()), provider_ref(item.value.text()?))));
        Ok(Call {
            span: block.span(),
            source: block.text("source").unwrap_or(Key { text: "".into(), span: block.span() }),
            arguments: self.rest(block, &["source", "version", "providers"], &block.labels[0].text)?,
            providers: passed.collect::<BTreeMap<_, _>>(),
        })
    }

    fn resource(&self, block: &Block, name: &str) -> Result<Resource, Problem> {
        let is_managed = block.kind.text == "resource";
        let meta = ["count", "depends_on", "provider", "lifecycle", "connection", "provisioner"];
        let provisioning =
            block.body.items().iter().filter(|item| is_managed && meta[4..].contains(&item.name()));
        let within = |what: &'static str| {
            move |problem: Problem| problem.prefixed(format_args!("Error {what} for {name}"))
        };
        let lifecycle = block.body.get("lifecycle").filter(|_| is_managed).map(|node| self.lifecycle(node));
        Ok(Resource {
            span: block.span(),
            type_span: block.labels[0].span,
            body: self.rest(block, if is_managed { &meta } else { &meta[..3] }, name)?,
            count: block
                .body
                .get("count")
                .map(|node| self.reader().value(node))
                .transpose()
                .map_err(within("parsing count"))?,
            provider: block.text("provider").map(|key| provider_ref(&key.text)),
            depends_on: block.depends_on(),
            lifecycle: lifecycle.transpose().map_err(within("parsing lifecycle"))?.unwrap_or_default(),
            provisioning: self
                .reader()
                .map(provisioning, block.span())
                .map_err(within("reading provisioners"))?,
        })
    }

    fn lifecycle(&self, body: &Node) -> Result<Lifecycle, Problem> {
        let ignored = body.get("ignore_changes");
        let known = ["create_before_destroy", "prevent_destroy", "ignore_changes"];
        let has_all = ignored.is_some() && self.terraform.has(Behaviour::IgnoreChanges);
        refuse_others(body, if has_all { &known } else { &known[..2] })?;
        let single = |node: &Node| Some(vec![Key { text: node.text()?.clone(), span: node.span }]);
        Ok(Lifecycle {
            create_before_destroy: flag(body, known[0])?,
            prevent_destroy: flag(body, known[1])?,
            ignore_changes: ignored
                .map(|node| single(node).unwrap_or_else(|| node.texts()))
                .unwrap_or_default(),
        })
    }

    /// The block's arguments but for those named.
    fn rest(&self, block: &Block, meta: &[&str], subject: &str) -> Result<Raw, Problem> {
        let items = block.body.items().iter().filter(|item| !meta.contains(&item.name()));
        let map = self.reader().map(items, block.body.span);
        map.map_err(|problem| problem.prefixed(format_args!("Error reading config for {subject}")))
    }

    fn reader(&self) -> Reader<'_> {
        Reader { sources: self.sources, terraform: Some(self.terraform) }
    }
}

impl Block {
    fn span(&self) -> planscope_syntax::Span {
        self.labels.iter().fold(self.kind.span, |header, label| header.to(label.span))
    }

    fn text(&self, name: &str) -> Option<Key> {
        let node = self.body.get(name)?;
        Some(Key { text: node.text()?.clone(), span: node.span })
    }

    fn depends_on(&self) -> Vec<Key> {
        self.body.get("depends_on").map(Node::texts).unwrap_or_default()
    }
}

fn refuse_others(body: &Node, known: &[&str]) -> Result<(), Problem> {
    match body.items().iter().find(|item| !known.contains(&item.name())) {
        Some(item) => Err(Problem::new(format!("invalid key: {}", item.name()), item.header())),
        None => Ok(()),
    }
}

fn flag(body: &Node, name: &str) -> Result<bool, Problem> {
    let Some(node) = body.get(name) else { return Ok(false) };
    match &node.kind {
        Kind::Literal(value) => Ok(super::as_text(value).as_str() != Some("0")),
        _ => go::parse_bool(node.text().map_or("", |text| text)).map_err(|why| {
            Problem::new(format!("cannot parse '{name}' as bool: {why}"), node.span)
                .advising("It cannot be interpolated.")
        }),
    }
}

fn provider_ref(text: &str) -> ProviderRef {
    let (name, alias) = text.split_once('.').map_or((text, None), |(name, alias)| (name, Some(alias.into())));
    ProviderRef { name: name.into(), alias }
}
