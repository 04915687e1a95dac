//! What the names in an expression stand for, in one instance of a module.

use ecow::EcoString;
use planscope_eval::{Environment, Phase, Scope};
use planscope_syntax::{Diagnostic, MAX_CANDIDATES, StepKind, Traversal, did_you_mean};
use planscope_value::{Marks, Type, Value};

use crate::config::{Module, ModuleCall, Output, Repetition};
use crate::frames::{Frame, Frames, Place};
use crate::graph::{Graph, Item, NodeId, ResourceNode};
use crate::reference::{Reference, Subject};
use crate::schema_paths::check_traversal;
use crate::{InstanceKey, Mode, ResourceName, assumed};

#[derive(Clone, Copy)]
pub struct FrameScope<'a> {
    pub graph: &'a Graph,
    pub frames: &'a Frames,
    pub place: &'a Place,
    pub environment: &'a Environment<'a>,
    pub workspace: &'a str,
    /// The node being evaluated, if any.
    pub node: Option<NodeId>,
}

type Resolved = Result<(Value, usize), Diagnostic>;

impl Scope for FrameScope<'_> {
    fn resolve(&self, traversal: &Traversal) -> Resolved {
        let reference = Reference::parse(traversal)?;
        let value = match &reference.subject {
            Subject::Resource(name) => return self.resource(name, &reference, traversal),
            Subject::Module(name) => return self.module_call(name, &reference, traversal),
            Subject::Variable(name) => self.variable(name),
            Subject::Local(name) => self.stored(Item::Local(name.clone())).ok_or_else(|| {
                undeclared(
                    "Reference to undeclared local value",
                    "local value",
                    name,
                    self.module().locals.keys(),
                )
            }),
            Subject::Count(name) => self.count(name),
            Subject::Each(name) => self.each(name),
            Subject::Path(name) => self.path(name),
            Subject::Terraform(name) => self.terraform(name),
            Subject::SelfObject => self.place.self_value.clone().ok_or_else(|| {
                let detail =
                    "`self` exists only in a resource's provisioners, connections and postconditions.";
                Diagnostic::error(r#"Invalid "self" reference"#, detail)
            }),
        };
        value
            .map(|value| (value, reference.length))
            .map_err(|error| error.at(traversal.span_through(reference.length)))
    }

    fn provider_type(&self, local_name: &str) -> Option<EcoString> {
        self.module().required_providers.get(local_name).map(|required| required.source.name.clone())
    }
}

impl FrameScope<'_> {
    fn frame(&self) -> &Frame {
        &self.frames[self.place.frame]
    }

    fn module(&self) -> &Module {
        &self.graph.config.modules[self.frame().module].module
    }

    /// `None` if nothing is declared by that name. What has not been evaluated is unknown.
    fn stored(&self, item: Item) -> Option<Value> {
        let id = self.graph.find(self.frame().module, item)?;
        Some(self.frame().values.get(&id).cloned().unwrap_or_else(Value::dynamic))
    }

    fn variable(&self, name: &EcoString) -> Result<Value, Diagnostic> {
        let variables = &self.module().variables;
        let (Some(variable), Some(value)) = (variables.get(name), self.stored(Item::Variable(name.clone())))
        else {
            return Err(undeclared(
                "Reference to undeclared input variable",
                "variable",
                name,
                variables.keys(),
            ));
        };
        // Validation must hold for any input, so only a variable's own rules see its value.
        let is_own_rule =
            || self.node == self.graph.find(self.frame().module, Item::Validation(name.clone()));
        if self.environment.phase == Phase::Validate && !is_own_rule() {
            return Ok(Value::unknown(variable.constraint.ty.without_optional()).marked(variable.marks()));
        }
        Ok(value)
    }

    fn resource(&self, name: &ResourceName, reference: &Reference, traversal: &Traversal) -> Resolved {
        let item = Item::Resource(name.clone());
        let Some(node) =
            self.graph.find(self.frame().module, item.clone()).and_then(|id| self.graph.resource(id))
        else {
            return Err(self.undeclared_resource(name).at(traversal.span_through(reference.length)));
        };
        if self.environment.phase == Phase::Validate {
            self.check_resource_reference(node, reference, traversal)?;
        }
        let value = self.stored(item).unwrap_or_else(Value::dynamic);
        if !node.is_schemaless {
            return Ok((value, reference.length));
        }
        // Without a schema, any attribute that is not written in the block may exist all the same.
        let unknown = assumed::unknown(self.frame().address.qualify(name), node.declaration.span);
        let inner = reference.first_inner_step(traversal);
        let is_single = matches!(node.declaration.repetition, Repetition::Single);
        let instance = if is_single { Some(&value) } else { value.values().next() };
        Ok(match traversal.attribute(inner) {
            Some(attribute) if instance.is_none_or(|object| object.get(attribute).is_some()) => {
                (value, reference.length)
            }
            Some(_) => (unknown, inner + 1),
            None if is_single => (unknown, reference.length),
            None => (value.map_children(&mut |_, _| unknown.clone()), reference.length),
        })
    }

    fn undeclared_resource(&self, name: &ResourceName) -> Diagnostic {
        let resources = &self.module().resources;
        let hint = match resources
            .keys()
            .find(|other| (&other.type_name, &other.name) == (&name.type_name, &name.name))
        {
            Some(other_mode) => format!(" Did you mean {other_mode}?"),
            None if matches!(name.type_name.as_str(), "locals" | "vars" | "variable")
                && name.mode == Mode::Managed =>
            {
                format!(
                    " Did you mean {}.{}?",
                    if name.type_name == "locals" { "local" } else { "var" },
                    name.name
                )
            }
            None => {
                let names: Vec<_> = resources.keys().take(MAX_CANDIDATES).map(ToString::to_string).collect();
                did_you_mean(&name.to_string(), names.iter().map(String::as_str))
            }
        };
        Diagnostic::error(
            "Reference to undeclared resource",
            format!("This module does not declare {name}.{hint}"),
        )
    }

    /// What can be told from the declaration and the schema alone.
    fn check_resource_reference(
        &self,
        node: &ResourceNode,
        reference: &Reference,
        traversal: &Traversal,
    ) -> Result<(), Diagnostic> {
        let (name, span) = (&node.declaration.name, traversal.span_through(reference.length));
        let attribute = traversal.attribute(reference.length);
        if let Some(check) = &node.declaration.check
            && self.node != self.graph.find(self.frame().module, Item::Check(check.clone()))
            && self.node != self.graph.find(self.frame().module, Item::Resource(name.clone()))
        {
            let detail = format!("{name} is declared inside check.{check}, and can be used only there.");
            return Err(Diagnostic::error("Reference to scoped resource", detail).at(span));
        }
        match (node.declaration.repetition.keyword(), attribute) {
            (None, Some(attribute)) if attribute == "count" => {
                let detail = format!("Since Terraform 0.12, the number of instances is `length({name})`.");
                Err(Diagnostic::error("Invalid resource count attribute", detail).at(traversal.span))
            }
            (Some(keyword), Some(attribute)) => {
                let key = if keyword == "count" { "0" } else { "\"key\"" };
                let detail = format!(
                    "{name} has `{keyword}`, so it is a collection of instances. Pick one, as in `{name}[{key}].{attribute}`."
                );
                Err(Diagnostic::error("Missing resource instance key", detail).at(span))
            }
            (None, None) if reference.has_key(traversal) => {
                let detail =
                    format!("{name} has neither `count` nor `for_each`, so it takes no key in brackets.");
                Err(Diagnostic::error("Unexpected resource instance key", detail).at(span))
            }
            _ => match &node.typed {
                Some((schema, _)) if !node.is_schemaless => {
                    check_traversal(&schema.block, &traversal.steps[reference.first_inner_step(traversal)..])
                }
                _ => Ok(()),
            },
        }
    }

    fn module_call(&self, name: &EcoString, reference: &Reference, traversal: &Traversal) -> Resolved {
        let Some(call) = self.module().calls.get(name) else {
            let error =
                undeclared("Reference to undeclared module", "module", name, self.module().calls.keys());
            return Err(error.at(traversal.span_through(reference.length)));
        };
        // Naming one output waits for that output alone, so the others may not be there yet.
        let inner = reference.first_inner_step(traversal);
        let key = match traversal.steps.get(reference.length).map(|step| &step.kind) {
            Some(StepKind::Index(key)) => InstanceKey::from_value(key),
            _ => Some(InstanceKey::None),
        };
        if let (Some(key), Some(output)) = (key, traversal.attribute(inner))
            && (self.environment.phase != Phase::Validate || matches!(call.repetition, Repetition::Single))
            && let Some(child) = self.frames.at(&self.frame().address.child(name.clone(), key))
            && let Some(output) = self.graph.config.modules[child.module].module.outputs.get(output)
        {
            return Ok((self.output(child, output), inner + 1));
        }
        let closed = self.graph.find(self.frame().module, Item::Close(name.clone()));
        let value = closed.and_then(|id| self.frame().values.get(&id).cloned());
        Ok((value.unwrap_or_else(|| self.whole_module(call)), reference.length))
    }

    /// The value of `module.NAME`.
    pub fn whole_module(&self, call: &ModuleCall) -> Value {
        let frame = self.frame();
        let unknown =
            || assumed::unknown(frame.address.qualify(format_args!("module.{}", call.name)), call.span);
        let is_repeated = !matches!(call.repetition, Repetition::Single);
        let keys =
            self.graph.find(frame.module, Item::Expand(call.name.clone())).and_then(|id| frame.keys.get(&id));
        let Some(keys) = keys.filter(|_| !is_repeated || self.environment.phase != Phase::Validate) else {
            return unknown();
        };
        let instance = |key: &InstanceKey| match self
            .frames
            .at(&frame.address.child(call.name.clone(), key.clone()))
        {
            Some(child) => {
                let outputs = &self.graph.config.modules[child.module].module.outputs;
                Value::object(outputs.iter().map(|(name, output)| (name.clone(), self.output(child, output))))
            }
            None => unknown(),
        };
        call.repetition.gather(keys.iter().map(|key| (key.clone(), instance(key))))
    }

    fn output(&self, child: &Frame, output: &Output) -> Value {
        if self.environment.phase == Phase::Validate {
            return Value::unknown(
                output.constraint.as_ref().map_or(Type::Dynamic, |given| given.ty.without_optional()),
            );
        }
        let id = self.graph.find(child.module, Item::Output(output.name.clone()));
        id.and_then(|id| child.values.get(&id).cloned()).unwrap_or_else(Value::dynamic)
    }

    fn count(&self, name: &str) -> Result<Value, Diagnostic> {
        if name != "index" {
            return Err(Diagnostic::error(r#"Invalid "count" attribute"#, "`count` has only `count.index`."));
        }
        self.place.count_index.clone().ok_or_else(|| {
            let detail = "`count.index` exists only inside a resource or module block that sets `count`.";
            Diagnostic::error(r#"Reference to "count" in non-counted context"#, detail)
        })
    }

    fn each(&self, name: &str) -> Result<Value, Diagnostic> {
        let detail = "`each` exists only inside a block that sets `for_each`. In a `dynamic` block, use the \
                      block's own name instead, as in `ingress.value`.";
        match (name, &self.place.each) {
            ("key", Some((key, _))) => Ok(key.clone()),
            ("value", Some((_, value))) => Ok(value.clone()),
            ("key", None) => {
                Err(Diagnostic::error(r#"Reference to "each" in context without for_each"#, detail))
            }
            ("value", None) => Err(Diagnostic::error("each.value cannot be used in this context", detail)),
            _ => Err(Diagnostic::error(
                r#"Invalid "each" attribute"#,
                "`each` has only `each.key` and `each.value`.",
            )),
        }
    }

    fn path(&self, name: &str) -> Result<Value, Diagnostic> {
        match name {
            "module" => Ok(self.module().folder.as_str().into()),
            "root" => Ok(".".into()),
            "cwd" => Ok(Value::string(self.environment.working_folder())),
            _ => Err(Diagnostic::error(
                r#"Invalid "path" attribute"#,
                "`path` has only `module`, `root` and `cwd`.",
            )),
        }
    }

    fn terraform(&self, name: &str) -> Result<Value, Diagnostic> {
        match name {
            "workspace" => Ok(self.workspace.into()),
            _ if let Some(behaviour) = self.environment.version.lacks_syntax("terraform", name) => {
                let detail = self.environment.version.where_to_find(behaviour, &format!("terraform.{name}"));
                Err(Diagnostic::error(r#"Invalid "terraform" attribute"#, detail))
            }
            "applying" => Ok(Value::bool(self.environment.phase == Phase::Apply).marked(Marks::EPHEMERAL)),
            _ => {
                let detail = "`terraform` has only `workspace` (once called `env`) and `applying`.";
                Err(Diagnostic::error(r#"Invalid "terraform" attribute"#, detail))
            }
        }
    }
}

fn undeclared<'a>(
    summary: &str,
    kind: &str,
    name: &str,
    declared: impl Iterator<Item = &'a EcoString>,
) -> Diagnostic {
    let hint = did_you_mean(name, declared.map(EcoString::as_str));
    Diagnostic::error(summary, format!("This module declares no {kind} named {name:?}.{hint}"))
}
