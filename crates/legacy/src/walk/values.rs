//! Variables, locals, outputs and provider blocks.

use std::rc::Rc;

use planscope_core::config::{ProviderRef, ROOT};
use planscope_core::graph::{NodeId, ProviderNode};
use planscope_core::{ProviderAddress, assumed};
use planscope_scenario::Behaviour;
use planscope_syntax::Span;
use planscope_value::{Data, Marks, Path, Type, Value};

use super::Walk;
use crate::config::{Braces, Module, Provider, Raw, as_text};
use crate::decode::Decoder;
use crate::problem::{Origin, Problem};
use crate::scope::{Place, Stage};

pub fn provider_block<'m>(module: &'m Module, address: &ProviderAddress) -> Option<&'m Provider> {
    module.providers.get(&ProviderRef { name: address.source.name.clone(), alias: address.alias.clone() })
}

impl Walk<'_> {
    pub(super) fn variable(&mut self, id: NodeId, name: &str) -> Option<()> {
        let (program, module) = (&self.setting.program, self.setting.graph.nodes[id].module);
        let (variable, node) = (&program.modules[module].variables[name], &program.lowered.modules[module]);
        let Some((parent, call)) = &node.parent else {
            self.scope.values.insert(id, program.inputs.get(name).cloned().unwrap_or_else(Value::dynamic));
            return Some(());
        };
        let subject = node.address.qualify(format_args!("var.{name}"));
        let Some(argument) = program.modules[*parent].calls[&call.name].arguments.entries().get(name) else {
            self.scope
                .values
                .extend(variable.default.as_ref().map(|default| (id, as_text(&default.as_written()))));
            return Some(());
        };
        let value = self.value(&argument.value, *parent, &subject).and_then(|value| {
            // Terraform 0.6 passes a list as a string.
            let admitted = variable.shape.admit(&value);
            let admitted = admitted.or_else(|why| {
                if self.scope.terraform.has(Behaviour::TypedState) { Err(why) } else { Ok(as_text(&value)) }
            });
            admitted.map_err(|why| {
                let calls: Vec<_> = node.address.calls().map(ecow::EcoString::as_str).collect();
                Problem::new(
                    format!("variable {name} in module {} {why}", calls.join(".")),
                    argument.value.span,
                )
            })
        });
        self.keep(id, subject, argument.value.span, value)
    }

    pub(super) fn local(&mut self, id: NodeId, name: &str) -> Option<()> {
        let (program, module) = (&self.setting.program, self.setting.graph.nodes[id].module);
        let local = &program.modules[module].locals[name];
        let subject = program.lowered.modules[module].address.qualify(format_args!("local.{name}"));
        let value = self.value(&local.value, module, &subject).map(|value| all_or_nothing(&as_text(&value)));
        self.keep(
            id,
            subject,
            local.span,
            value.map_err(|problem| problem.prefixed(format_args!("local.{name}"))),
        )
    }

    pub(super) fn output(&mut self, id: NodeId, name: &str) -> Option<()> {
        let (program, module) = (&self.setting.program, self.setting.graph.nodes[id].module);
        let output = &program.modules[module].outputs[name];
        let subject = program.lowered.modules[module].address.qualify(format_args!("output.{name}"));
        let value = self.value(&output.value, module, &subject).and_then(|value| {
            let ty = match value.data() {
                Data::Bool(_) => "bool",
                Data::Number(number) if number.is_integer() => "int",
                Data::Number(_) => "float64",
                _ => return Ok(value),
            };
            Err(Problem::new(format!("output {name} is not a valid type ({ty})"), output.value.span)
                .advising("Put it in quotes."))
        });
        if value.is_err() && !self.scope.terraform.has(Behaviour::OutputErrorsFail) {
            return Some(());
        }
        let marks = if output.sensitive { Marks::SENSITIVE } else { Marks::empty() };
        if let (Ok(value), ROOT, Stage::Apply) = (&value, module, self.scope.stage) {
            self.state
                .outputs
                .insert(name.into(), assumed::invented(value).marked(marks | value.deep_marks()));
        }
        self.keep(id, subject, output.span, value.map(|value| all_or_nothing(&as_text(&value)).marked(marks)))
    }

    pub(super) fn provider(&mut self, id: NodeId, node: &ProviderNode) -> Option<()> {
        let module = self.setting.graph.nodes[id].module;
        let block = provider_block(&self.setting.program.modules[module], &node.address);
        let name = ProviderRef { name: node.address.source.name.clone(), alias: node.address.alias.clone() };
        let subject = node.address.module.qualify(format_args!("provider.{name}"));
        let place = Place { module, count_index: None };
        let written = match block.map(|block| self.evaluate(&block.body, Braces::Blocks, place, &subject)) {
            Some(Ok(written)) => written,
            Some(Err(problem)) => return self.fail(problem, Origin::Node(subject)),
            None => Value::object::<&str>([]),
        };
        let mut decoder = Decoder::default();
        let settings =
            node.provider.config_schema().map(|schema| decoder.object(&schema.block, "", &written));
        self.providers.insert(id, node.provider.configure(&settings.unwrap_or(written).unmarked_deep()));
        if let (Some(block), Stage::Validate) = (block, self.scope.stage) {
            self.report(decoder, &block.body, &Origin::Schema(subject));
        }
        Some(())
    }

    fn value(&mut self, raw: &Raw, module: usize, subject: &str) -> Result<Value, Problem> {
        self.evaluate(raw, Braces::Map, Place { module, count_index: None }, &subject)
    }

    fn keep(&mut self, id: NodeId, subject: String, span: Span, value: Result<Value, Problem>) -> Option<()> {
        let value = match value {
            Ok(value) if value.is_known() => value,
            Ok(value) => {
                let origin = planscope_value::Origin {
                    subject: subject.into(),
                    path: Path::default(),
                    span: Some(span),
                    cause: value.origin(),
                };
                value.with_new_origin(Rc::new(origin))
            }
            // The plan will meet the same error.
            Err(_) if self.scope.stage == Stage::Refresh => Value::dynamic(),
            Err(problem) => return self.fail(problem, Origin::Node(subject)),
        };
        self.scope.values.insert(id, value);
        Some(())
    }
}

/// A local value or an output with one unknown inside is unknown as a whole.
fn all_or_nothing(value: &Value) -> Value {
    if value.is_wholly_known() {
        value.clone()
    } else {
        Value::unknown(Type::String).with_origin(value.origin()).marked(value.deep_marks())
    }
}
