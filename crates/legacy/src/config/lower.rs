//! The declarations in the modern engine's form. They keep their places, constants and references, which is
//! what the graph and the explanations read. They are never evaluated.

use std::collections::BTreeMap;
use std::rc::Rc;

use ecow::EcoString;
use planscope_core::ResourceName;
use planscope_core::config::{self as modern, ProviderRef, Repetition, VersionConstraint};
use planscope_syntax::{
    Attribute, Block, Body, Content, Expr, ExprKind, ObjectItem, Span, Step, StepKind, TemplatePart,
    Traversal,
};
use planscope_value::{Type, Value};

use super::raw::Kind;
use super::{Call, Module, Raw, Resource, Shape, Variable, as_text};
use crate::hcl::Key;

pub fn module(module: &Module, folder: &str) -> modern::Module {
    let mut lowered = modern::Module { folder: folder.to_owned(), ..modern::Module::default() };
    for (name, declared) in &module.variables {
        lowered.variables.insert(name.clone(), Rc::new(variable(name, declared)));
    }
    for (name, local) in &module.locals {
        let local = modern::Local { name: name.clone(), span: local.span, expr: expr(&local.value) };
        lowered.locals.insert(name.clone(), Rc::new(local));
    }
    for (name, output) in &module.outputs {
        let output = modern::Output {
            name: name.clone(),
            span: output.span,
            value: expr(&output.value),
            constraint: None,
            sensitive: output.sensitive,
            ephemeral: false,
            deprecated: None,
            depends_on: traversals(&output.depends_on),
            preconditions: vec![],
        };
        lowered.outputs.insert(name.clone(), Rc::new(output));
    }
    for (name, declared) in &module.resources {
        lowered.resources.insert(name.clone(), Rc::new(resource(name, declared)));
    }
    for (name, declared) in &module.calls {
        lowered.calls.insert(name.clone(), Rc::new(call(name, declared, std::iter::empty())));
    }
    for (reference, provider) in &module.providers {
        if provider.body.entries().is_empty() && folder != "." {
            lowered.empty_providers.insert(reference.clone(), provider.span);
        } else {
            let block = modern::ProviderBlock {
                span: provider.span,
                version: provider.version.as_ref().and_then(constraint),
                body: body(&provider.body),
            };
            lowered.providers.insert(reference.clone(), Rc::new(block));
        }
    }
    lowered.required_versions.extend(module.required_version.as_ref().and_then(constraint));
    lowered
}

/// A module inherits the aliased provider configurations of its `callers` too.
pub fn call<'a>(
    name: &EcoString,
    call: &Call,
    callers: impl Iterator<Item = &'a modern::Module>,
) -> modern::ModuleCall {
    let aliases = callers.flat_map(|caller| caller.providers.keys().chain(caller.empty_providers.keys()));
    let mut providers: BTreeMap<_, _> = aliases.map(|alias| (alias.clone(), alias.clone())).collect();
    providers.extend(call.providers.clone());
    let attributes = call.arguments.entries().iter().map(|(name, entry)| Attribute {
        name: name.clone(),
        name_span: entry.key.span,
        expr: expr(&entry.value),
    });
    modern::ModuleCall {
        name: name.clone(),
        span: call.span,
        source: Expr::literal(Value::string(call.source.text.clone()), call.source.span),
        version: None,
        body: Body::from_content(
            Content { attributes: attributes.collect(), blocks: vec![] },
            call.arguments.span,
        ),
        repetition: Repetition::Single,
        depends_on: vec![],
        providers,
        provider_spans: BTreeMap::new(),
        ignores_nested_deprecations: false,
    }
}

/// A name such as `aws_subnet.a.0.id`, as far as any `*`.
pub fn traversal(name: &str, span: Span) -> Traversal {
    let mut parts = name.split('.').take_while(|part| *part != "*");
    let root = parts.next().unwrap_or_default().into();
    let names = if name.starts_with("data.") { 2 } else { 1 };
    let step = |(at, part): (usize, &str)| match part.parse::<usize>() {
        Ok(index) if at >= names => Step { kind: StepKind::Index(Value::number(index)), span },
        _ => Step { kind: StepKind::Attribute(part.into()), span },
    };
    Traversal { root, steps: parts.enumerate().map(step).collect(), span }
}

fn traversals(names: &[Key]) -> Vec<Traversal> {
    names.iter().map(|name| traversal(&name.text, name.span)).collect()
}

fn constraint(written: &Key) -> Option<VersionConstraint> {
    VersionConstraint::parse(&written.text, written.span).ok()
}

fn variable(name: &EcoString, variable: &Variable) -> modern::Variable {
    let ty = match variable.shape {
        Shape::String => Type::String,
        Shape::List => Type::list(Type::Dynamic),
        Shape::Map => Type::map(Type::Dynamic),
    };
    modern::Variable {
        name: name.clone(),
        span: variable.span,
        constraint: ty.into(),
        takes_text: variable.shape == Shape::String,
        default: variable.default.as_ref().map(|default| as_text(&default.as_written())),
        description: variable.description.as_ref().map(EcoString::to_string),
        nullable: true,
        sensitive: false,
        ephemeral: false,
        constant: false,
        deprecated: None,
        validations: vec![],
    }
}

fn resource(name: &ResourceName, resource: &Resource) -> modern::Resource {
    modern::Resource {
        name: name.clone(),
        span: resource.span,
        type_span: resource.type_span,
        body: body(&resource.body),
        repetition: resource
            .count
            .as_ref()
            .map_or(Repetition::Single, |count| Repetition::Count(expr(count))),
        provider: resource.provider.clone().unwrap_or_else(|| ProviderRef::implied_by(&name.type_name)),
        names_provider: resource.provider.is_some(),
        depends_on: traversals(&resource.depends_on),
        lifecycle: modern::Lifecycle {
            create_before_destroy: resource.lifecycle.create_before_destroy,
            prevent_destroy: resource.lifecycle.prevent_destroy,
            ..modern::Lifecycle::default()
        },
        provisioners: vec![],
        connection: None,
        check: None,
    }
}

fn body(map: &Raw) -> Body {
    let mut content = Content::default();
    for (name, entry) in map.entries() {
        let Kind::Blocks(maps) = &entry.value.kind else {
            content.attributes.push(Attribute {
                name: name.clone(),
                name_span: entry.key.span,
                expr: expr(&entry.value),
            });
            continue;
        };
        content.blocks.extend(maps.iter().map(|map| {
            let header = Span { end: map.span.start + entry.key.span.end - entry.key.span.start, ..map.span };
            Block { kind: name.clone(), kind_span: header, labels: [].into(), header, body: body(map) }
        }));
    }
    Body::from_content(content, map.span)
}

fn expr(raw: &Raw) -> Expr {
    let kind = match &raw.kind {
        Kind::Literal(value) => ExprKind::Literal(value.clone()),
        Kind::Template(template) => {
            let references = template.references.iter().map(|reference| {
                let variable = ExprKind::Variable(traversal(&reference.name, reference.span));
                TemplatePart::Interpolation(Expr::new(variable, reference.span))
            });
            // The unknown keeps anything that evaluates it from taking the references alone for its value.
            let rest = TemplatePart::Interpolation(Expr::literal(Value::dynamic(), raw.span));
            match template.lone_name() {
                Some(only) => ExprKind::Variable(traversal(&only.name, only.span)),
                None => ExprKind::Template(references.chain([rest]).collect()),
            }
        }
        Kind::Blocks(maps) if maps.len() == 1 => return expr(&maps[0]),
        Kind::List(all) | Kind::Blocks(all) => ExprKind::Tuple(all.iter().map(expr).collect()),
        Kind::Map(entries) => ExprKind::Object(
            entries
                .values()
                .map(|entry| ObjectItem { key: expr(&entry.key), value: expr(&entry.value) })
                .collect(),
        ),
    };
    Expr::new(kind, raw.span)
}
