//! The checks that evaluate nothing: every name must lead somewhere, and stand where it is allowed.

use std::rc::Rc;

use planscope_core::config::Config;
use planscope_core::{Mode, ResourceName};
use planscope_scenario::{Behaviour, Terraform};
use planscope_syntax::{Span, did_you_mean};
use planscope_value::go_quote;
use rustc_hash::FxHashSet;

use super::{Module, Raw, Resource, Shape};
use crate::go;
use crate::hcl::Key;
use crate::hil::{Index, Reference, Target};
use crate::problem::Problem;

struct Checker<'a> {
    module: &'a Module,
    child: &'a dyn Fn(&str) -> Option<&'a Module>,
    terraform: Terraform,
    problems: &'a mut Vec<Problem>,
}

pub fn all(modules: &[Rc<Module>], config: &Config, terraform: Terraform) -> Vec<Problem> {
    let (mut problems, mut seen) = (vec![], FxHashSet::default());
    for (module, node) in
        modules.iter().zip(&config.modules).filter(|(module, _)| seen.insert(Rc::as_ptr(module)))
    {
        let child = &|name: &str| node.children.get(name).map(|id| &*modules[*id]);
        Checker { module, child, terraform, problems: &mut problems }.module();
    }
    problems
}

impl Checker<'_> {
    fn module(&mut self) {
        let module = self.module;
        for (name, variable) in &module.variables {
            if variable.shape == Shape::List && !self.terraform.has(Behaviour::ListsAndMaps) {
                self.fail(format!("Variable '{name}': must be a string or a map"), variable.span);
            }
            if let Some(template) = variable.default.iter().flat_map(Raw::templates).next() {
                self.fail(
                    format!("variable {}: default may not contain interpolations", go_quote(name)),
                    template.span,
                );
            }
        }
        for (reference, provider) in &module.providers {
            self.references(&format!("provider config '{}'", reference.name), &provider.body);
        }
        for (name, local) in &module.locals {
            self.references(&format!("local '{name}'"), &local.value);
            self.refuse_count(&format!("local {name}"), &local.value);
        }
        for (name, call) in &module.calls {
            let subject = format!("module {}", go_quote(name));
            self.references(&format!("module '{name}'"), &call.arguments);
            self.refuse_count(&subject, &call.arguments);
            if call.source.text.contains("${") {
                self.fail(
                    format!("{subject}: module source cannot contain interpolations"),
                    call.source.span,
                );
            }
            let (Some(child), given) = ((self.child)(name), call.arguments.entries()) else { continue };
            for (key, entry) in given.iter().filter(|(key, _)| !child.variables.contains_key(*key)) {
                self.fail(format!("{subject}: {} is not a valid argument", go_quote(key)), entry.key.span);
            }
            for (key, _) in child
                .variables
                .iter()
                .filter(|(key, each)| each.default.is_none() && !given.contains_key(*key))
            {
                self.fail(format!("{subject}: missing required argument {}", go_quote(key)), call.span);
            }
        }
        for (name, resource) in &module.resources {
            self.resource(name, resource);
        }
        for (name, output) in &module.outputs {
            let subject = format!("output {}", go_quote(name));
            self.references(&format!("output '{name}'"), &output.value);
            self.refuse_count(&subject, &output.value);
            output.value.references().for_each(|reference| self.suggest_splat(&subject, reference));
        }
    }

    fn resource(&mut self, name: &ResourceName, resource: &Resource) {
        self.references(&format!("resource '{name}' config"), &resource.body);
        self.references(&format!("resource '{name}' provisioner"), &resource.provisioning);
        if let Some(count) = &resource.count {
            self.references(&format!("resource '{name}' count"), count);
            self.count(name, count);
        }
        for Key { text, span } in &resource.depends_on {
            let fault = match text.strip_prefix("module.") {
                _ if text.contains("${") => format!("depends on value cannot contain interpolations: {text}"),
                Some(call) if self.module.calls.contains_key(call) => continue,
                Some(call) => format!("resource depends on non-existent module '{call}'"),
                None if resource_name(text).is_some_and(|name| self.module.resources.contains_key(&name)) => {
                    continue;
                }
                None => format!("resource depends on non-existent resource '{text}'"),
            };
            self.fail(format!("{name}: {fault}"), *span);
        }
        for Key { text, span } in &resource.lifecycle.ignore_changes {
            if text.contains("${") {
                self.fail(format!("{name}: lifecycle ignore_changes cannot contain interpolations"), *span);
            } else if text.contains('*') && text != "*" {
                let fault = "ignore_changes does not support using a partial string together with a wildcard";
                self.fail(format!("{name}: {fault}: {text}"), *span);
            }
        }
    }

    fn count(&mut self, name: &ResourceName, count: &Raw) {
        if count.templates().is_empty()
            && super::as_text(&count.as_written()).as_str().is_none_or(|text| go::parse_int(text).is_err())
        {
            self.fail(format!("{name}: resource count must be an integer"), count.span);
        }
        for reference in count.references() {
            let kind = match reference.target {
                Target::Count(_) => "count ",
                Target::Bare => "",
                Target::Resource { .. } if !self.terraform.has(Behaviour::CountReadsResources) => "resource ",
                Target::Output { .. } if !self.terraform.has(Behaviour::CountReadsResources) => "module ",
                _ => continue,
            };
            self.fail(
                format!("{name}: resource count can't reference {kind}variable: {}", reference.name),
                reference.span,
            );
        }
    }

    fn references(&mut self, source: &str, raw: &Raw) {
        let module = self.module;
        for Reference { name: written, span, target } in raw.references() {
            let mut advice = String::new();
            let fault = match target {
                Target::Variable(name, _) if !module.variables.contains_key(name) => {
                    advice = did_you_mean(name, module.variables.keys().map(ecow::EcoString::as_str));
                    format!("unknown variable referenced: '{name}'; define it with a 'variable' block")
                }
                Target::Count(field) if field != "index" => format!("invalid count variable: {written}"),
                Target::Path(field) if !matches!(field.as_str(), "cwd" | "module" | "root") => {
                    format!("invalid path variable: {written}")
                }
                Target::Output { module: call, .. } if !module.calls.contains_key(call) => {
                    format!("unknown module referenced: {call}")
                }
                Target::Output { module: call, name }
                    if (self.child)(call).is_some_and(|child| !child.outputs.contains_key(name)) =>
                {
                    format!("{} is not a valid output for module {}", go_quote(name), go_quote(call))
                }
                Target::Resource { name, .. } if !module.resources.contains_key(name) => {
                    format!("unknown resource '{name}' referenced in variable {written}")
                }
                Target::OwnAttribute if !source.ends_with("provisioner") => {
                    format!("cannot contain self-reference {written}")
                }
                _ => continue,
            };
            self.problems
                .push(Problem::new(format!("{source}: {fault}"), *span).advising(advice.trim_start()));
        }
    }

    fn refuse_count(&mut self, subject: &str, raw: &Raw) {
        if let Some(reference) =
            raw.references().find(|reference| matches!(reference.target, Target::Count(_)))
        {
            self.fail(format!("{subject}: count variables are only valid within resources"), reference.span);
        }
    }

    fn suggest_splat(&mut self, subject: &str, reference: &Reference) {
        let Target::Resource { name, index: Index::None, field } = &reference.target else { return };
        let count = self.module.resources.get(name).and_then(|resource| resource.count.as_ref());
        let is_counted = count.is_some_and(|count| super::as_text(&count.as_written()).as_str() != Some("1"));
        if is_counted && field != "count" && self.terraform.has(Behaviour::OutputErrorsFail) {
            let message = format!(
                "{subject}: must use splat syntax to access {name} attribute {}, because it has \"count\" set; use \
                 {name}.*.{field} to obtain a list of the attributes across all instances",
                go_quote(field)
            );
            self.problems.push(Problem::new(message, reference.span).into_warning());
        }
    }

    fn fail(&mut self, message: String, span: Span) {
        self.problems.push(Problem::new(message, span));
    }
}

fn resource_name(text: &str) -> Option<ResourceName> {
    let (mode, text) = text.strip_prefix("data.").map_or((Mode::Managed, text), |rest| (Mode::Data, rest));
    let (type_name, name) = text.split_once('.')?;
    Some(ResourceName { mode, type_name: type_name.into(), name: name.into() })
}
