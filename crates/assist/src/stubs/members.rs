//! Required arguments and blocks that a snippet leaves out, and placeholders that the provider refuses.

use planscope_core::Step;
use planscope_core::config::ROOT;
use planscope_core::graph::NodeKind;
use planscope_explain::words::listed;
use planscope_provider::schema::{Block, Check, Member, RelationKind};
use planscope_syntax::{Body, Content, Expr, ExprKind};

use super::samples::passes;
use super::shape::Shape;
use super::{STUBS_FILE, add_stubs};
use crate::edits::Edits;
use crate::literal::{assignments, indented, literal};

/// How deep blocks are made up. Some schemas require blocks that nest for a long way.
const MAX_DEPTH: usize = 8;
const MAX_REPEATS: u32 = 3;

/// What people write in the place of a value that they would rather not show.
const PLACEHOLDERS: [&str; 8] = ["..", "…", "xxx", "<", "***", "redacted", "removed", "hidden"];

pub fn complete(step: &Step, edits: &mut Edits, notes: &mut Vec<String>) {
    let mut providers = vec![];
    for node in step.graph.nodes.iter().filter(|node| node.module == ROOT) {
        let (name, body, schema) = match &node.kind {
            NodeKind::Resource(resource) if !resource.is_schemaless => {
                let schema = resource.typed.as_ref().map(|(schema, _)| schema.clone());
                (resource.declaration.name.to_string(), Some(&resource.declaration.body), schema)
            }
            NodeKind::Provider(node) => {
                let mut blocks = step.config.modules[ROOT].module.providers.iter();
                let block = blocks.find(|(name, _)| {
                    name.name == node.address.source.name && name.alias == node.address.alias
                });
                (
                    node.address.source.name.to_string(),
                    block.map(|(_, block)| &block.body),
                    node.provider.config_schema(),
                )
            }
            _ => continue,
        };
        let Some(schema) = schema else { continue };
        let Some(body) = body else {
            let lines = lines(&missing(&schema.block, &Content::default(), &[]), "", 0);
            if !lines.is_empty() {
                providers.push(format!("provider \"{name}\" {{\n{}}}\n", indented(&lines, "  ")));
                notes.push(format!("the provider `{name}`"));
            }
            continue;
        };
        let is_stub = step.config.sources.name(body.span.file) == STUBS_FILE;
        let mut added = vec![];
        let asked = asked_for(step, &name);
        complete_body(edits, body, &schema.block, &asked, if is_stub { "" } else { " # stub" }, &mut added);
        if !added.is_empty() && !is_stub {
            notes.push(format!("{} in `{name}`", listed(&added)));
        }
    }
    add_stubs(edits, &providers);
}

/// The body of a block, or of a `dynamic` block's `content`.
pub fn contents(block: &planscope_syntax::Block) -> Vec<Body> {
    if block.kind != "dynamic" {
        return vec![block.body.clone()];
    }
    block.body.read_without_schema().blocks_of("content").map(|content| content.body.clone()).collect()
}

/// The paths that the provider's own checks say must be set, such as `["action", "target"]`. Of a choice, the first.
fn asked_for<'a>(step: &'a Step, resource: &str) -> Vec<Vec<&'a str>> {
    let errors = step.diagnostics.iter().filter(|error| {
        error.is_error()
            && error.address.as_ref().is_some_and(|address| address.split('[').next() == Some(resource))
    });
    let demands = errors
        .flat_map(|error| [&error.summary, &error.detail])
        .filter_map(|text| text.split_once(" must be s"));
    let named = demands.flat_map(|(subject, _)| match subject.split('"').nth(1) {
        Some(quoted) => vec![quoted],
        None => subject.split([' ', ',']).collect(),
    });
    named.map(|path| path.split('.').filter_map(|step| step.split('[').next()).collect()).collect()
}

fn complete_body(
    edits: &mut Edits,
    body: &Body,
    schema: &Block,
    asked: &[Vec<&str>],
    mark: &str,
    added: &mut Vec<String>,
) {
    if body.is_json() {
        return;
    }
    let content = body.read_without_schema();
    let members = missing(schema, &content, asked);
    if !members.is_empty() {
        edits.add_to_body(body.span, &lines(&members, mark, 0));
        added.extend(members.iter().map(|member| format!("`{}`", member.name())));
    }
    for written in &content.attributes {
        let Some(attribute) = schema.attribute(&written.name) else { continue };
        let (facts, shape) = (&attribute.facts, Shape::of_attribute(attribute));
        let items = written
            .expr
            .as_list()
            .unwrap_or_default()
            .iter()
            .map(|item| (item, &facts.element_validators, shape.element()));
        for (expr, validators, shape) in items.chain([(&written.expr, &facts.validators, shape.clone())]) {
            if is_refused_placeholder(expr, validators) {
                edits.replace(expr.span, literal(&shape.value(&written.name), ""));
                added.push(format!("a valid `{}`", written.name));
            }
        }
    }
    for block in &content.blocks {
        let Some((_, inner)) = schema.member(block.produces()).and_then(Member::inner) else { continue };
        let asked: Vec<_> = asked
            .iter()
            .filter_map(|path| Some(path.strip_prefix(&[block.produces().as_str()])?.to_vec()))
            .collect();
        for body in contents(block) {
            complete_body(edits, &body, inner, &asked, mark, added);
        }
    }
}

fn is_refused_placeholder(expr: &Expr, validators: &[planscope_provider::schema::Validator]) -> bool {
    let ExprKind::Literal(value) = &*expr.kind else { return false };
    let text = value.as_str().unwrap_or_default().to_lowercase();
    PLACEHOLDERS.iter().any(|placeholder| text.contains(placeholder)) && !passes(validators, value)
}

/// What must be added for the provider to accept a body: the required, and one of each group that needs one.
fn missing<'a>(schema: &'a Block, content: &Content, asked: &[Vec<&str>]) -> Vec<Member<'a>> {
    let mut added: Vec<Member> = vec![];
    let has = |added: &[Member], name: &str| {
        content.attribute(name).is_some()
            || content.blocks.iter().any(|block| block.produces() == name)
            || added.iter().any(|member| member.name() == name)
    };
    for member in schema.members() {
        let facts = member.facts();
        let is_required = match member {
            Member::Attribute(attribute) => attribute.required,
            Member::Block(block) => {
                block.min_items > 0
                    || facts.validators.iter().any(|validator| validator.any_of == [Check::Required])
            }
        };
        let lacks_one = facts.relations.iter().any(|relation| {
            matches!(relation.kind, RelationKind::ExactlyOneOf | RelationKind::AtLeastOneOf)
                && relation.peers.iter().all(|peer| schema.member(peer).is_some() && !has(&added, peer))
        });
        let is_asked_for = asked.iter().any(|path| *path == [member.name().as_str()]);
        if (is_required || lacks_one || is_asked_for) && !has(&added, member.name()) {
            let least =
                if let Member::Block(block) = member { block.min_items.clamp(1, MAX_REPEATS) } else { 1 };
            added.extend((0..least).map(|_| member));
        }
    }
    let present: Vec<_> = schema.members().filter(|member| has(&added, member.name())).collect();
    let needs = present
        .iter()
        .flat_map(|member| &member.facts().relations)
        .filter(|relation| relation.kind == RelationKind::RequiredWith);
    for peer in needs.flat_map(|relation| &relation.peers) {
        added.extend(schema.member(peer).filter(|_| !has(&added, peer)));
    }
    added
}

fn lines(members: &[Member], mark: &str, depth: usize) -> String {
    let (mut arguments, mut blocks) = (vec![], vec![]);
    for member in members {
        match member {
            Member::Attribute(attribute) => {
                let value = Shape::of_attribute(attribute).value(&attribute.name);
                arguments.push((attribute.name.to_string(), literal(&value, "") + mark));
            }
            Member::Block(block) if depth < MAX_DEPTH => {
                let inner = lines(&missing(&block.block, &Content::default(), &[]), "", depth + 1);
                let text = match inner.as_str() {
                    "" => format!("{} {{}}{mark}\n", block.name),
                    _ => format!("{} {{{mark}\n{}}}\n", block.name, indented(&inner, "  ")),
                };
                blocks.push(text);
            }
            Member::Block(_) => {}
        }
    }
    assignments(&arguments, "") + &blocks.concat()
}
