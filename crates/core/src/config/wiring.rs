//! Checks how modules name providers and hand their configurations to one another.

use planscope_syntax::{Diagnostic, Span};

use super::read::{PROVIDER_NAME_RULE, is_provider_name};
use super::{Config, Module, ModuleCall, ModuleNode, ProviderRef, Repetition};
use crate::ProviderSource;

const UNDEFINED: &str = "Reference to undefined provider";
const MISSING: &str = "Missing required provider configuration";

impl Config {
    pub(super) fn check_provider_wiring(&mut self) {
        let mut found = vec![];
        for node in &self.modules {
            check_local_names(&node.module, &mut found);
            check_imports(&node.module, &mut found);
            check_handed_on(node, &mut found);
            let Some((parent, call)) = &node.parent else { continue };
            check_received(&self.modules[*parent].module, call, &node.module, &mut found);
            check_empty_blocks(&node.module, &mut found);
            let mut calls =
                std::iter::successors(node.parent.as_ref(), |(id, _)| self.modules[*id].parent.as_ref());
            if !node.module.providers.is_empty()
                && let Some(span) = calls.find_map(|(_, call)| repetition_or_dependency(call))
            {
                let detail = format!(
                    "{} has provider blocks of its own. Move them to the root module, and pass them in with providers.",
                    node.address
                );
                found.push(
                    Diagnostic::error("Module is incompatible with count, for_each, and depends_on", detail)
                        .at(span),
                );
            }
        }
        self.diagnostics.append(&mut found);
    }
}

fn repetition_or_dependency(call: &ModuleCall) -> Option<Span> {
    match &call.repetition {
        Repetition::Count(expr) | Repetition::ForEach(expr) => Some(expr.span),
        Repetition::Single => call.depends_on.first().map(|traversal| traversal.span),
    }
}

/// One provider under two local names is a trap: each name has configurations of its own.
fn check_local_names(module: &Module, found: &mut Vec<Diagnostic>) {
    let first_name = |source: &ProviderSource| {
        module
            .required_providers
            .iter()
            .find(|(_, required)| required.source == *source)
            .map(|(name, _)| name)
    };
    let duplicate = |source: &ProviderSource, first: &str, second: &str, span| {
        let detail =
            format!("This module calls {source} both {first:?} and {second:?}. Use one name throughout.");
        Diagnostic::warning("Duplicate required provider", detail).at(span)
    };
    for (name, required) in &module.required_providers {
        let source = &required.source;
        let has_implied_block = *source == ProviderSource::implied_by(&source.name)
            && module.providers.keys().any(|provider| provider.name == source.name);
        let other = first_name(source).filter(|first| *first != name);
        if let Some(other) =
            other.or(Some(&source.name).filter(|implied| has_implied_block && *implied != name))
        {
            found.push(duplicate(source, other, name, required.span));
        }
    }
    for resource in module.resources.values().filter(|resource| !resource.names_provider) {
        let name = &resource.provider.name;
        let source = module.provider_source(name);
        if !is_provider_name(name) {
            let detail =
                format!("A type starts with its provider's name and an underscore. {PROVIDER_NAME_RULE}");
            found.push(Diagnostic::error("Invalid provider local name", detail).at(resource.span));
        } else if let Some(other) =
            first_name(&source).filter(|_| !module.required_providers.contains_key(name))
        {
            found.push(duplicate(&source, other, name, resource.span));
        }
    }
}

fn check_imports(module: &Module, found: &mut Vec<Diagnostic>) {
    for import in &module.imports {
        if let (Some((provider, span)), Some((name, _))) = (&import.provider, &import.to_resource.resource)
            && module
                .resources
                .get(name)
                .is_some_and(|target| !target.names_provider || target.provider != *provider)
        {
            let detail = "The resource's own block decides its provider. Set it there, and remove it here.";
            found.push(Diagnostic::error("Invalid import provider argument", detail).at(*span));
        }
    }
}

/// The default configurations that a module passes to those it calls.
fn check_handed_on(node: &ModuleNode, found: &mut Vec<Diagnostic>) {
    let module = &node.module;
    for call in module.calls.values() {
        for (inside, ours) in call.providers.iter().filter(|(_, ours)| ours.alias.is_none()) {
            if module
                .providers
                .get(ours)
                .is_some_and(|block| !block.body.is_empty() || block.version.is_some())
            {
                continue;
            }
            if !module.required_providers.contains_key(&ours.name) {
                found.push(
                    Diagnostic::warning(UNDEFINED, undeclared(ours, "This module"))
                        .at(call.provider_spans[inside]),
                );
            } else if let Some((_, caller)) =
                node.parent.as_ref().filter(|(_, caller)| !caller.providers.contains_key(ours))
            {
                let detail = format!(
                    "{} hands {ours} on, so pass it in: providers = {{ {ours} = {ours} }}.",
                    node.address
                );
                found.push(Diagnostic::warning(MISSING, detail).at(caller.span));
            }
        }
    }
}

fn check_received(parent: &Module, call: &ModuleCall, child: &Module, found: &mut Vec<Diagnostic>) {
    let aliases = || child.required_providers.values().flat_map(|required| &required.aliases);
    for alias in
        aliases().filter(|alias| !child.providers.contains_key(alias) && !call.providers.contains_key(alias))
    {
        let detail = format!(
            "The module lists {alias} in configuration_aliases. Pass it: providers = {{ {alias} = ... }}."
        );
        found.push(Diagnostic::error(MISSING, detail).at(call.span));
    }
    for (inside, outside) in &call.providers {
        let span = call.provider_spans[inside];
        if child.providers.contains_key(inside) {
            let detail =
                format!("The module has its own provider block for {inside}, which a caller cannot replace.");
            found.push(Diagnostic::error("Cannot override provider configuration", detail).at(span));
        }
        let (wanted, given) = (child.provider_source(&inside.name), parent.provider_source(&outside.name));
        let is_declared = (inside.alias.is_none() && child.required_providers.contains_key(&inside.name))
            || aliases().any(|alias| alias == inside)
            || child.empty_providers.contains_key(inside);
        if !is_declared {
            let report = if wanted == ProviderSource::implied_by(&wanted.name) {
                Diagnostic::warning
            } else {
                Diagnostic::error
            };
            found.push(report(UNDEFINED, undeclared(inside, "The called module")).at(span));
        }
        if wanted != given {
            let detail = format!(
                "Here {outside} is {given}, but in the module {inside} is {wanted}. Give both the same source in \
                 required_providers."
            );
            found.push(Diagnostic::error("Provider type mismatch", detail).at(span));
        }
    }
}

fn check_empty_blocks(module: &Module, found: &mut Vec<Diagnostic>) {
    let mut previous = None;
    for (provider, span) in &module.empty_providers {
        if previous.replace(&provider.name) != Some(&provider.name) {
            let detail = format!(
                "Remove it, and list {} in required_providers, with configuration_aliases for any aliases.",
                provider.name
            );
            found.push(Diagnostic::warning("Redundant empty provider block", detail).at(*span));
        }
    }
}

fn undeclared(provider: &ProviderRef, module: &str) -> String {
    let place = if provider.alias.is_some() { "configuration_aliases" } else { "required_providers" };
    format!("{module} does not list {provider} in its {place}.")
}
