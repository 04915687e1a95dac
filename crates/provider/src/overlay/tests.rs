//! A rule that does not fit is passed over in silence, so these tests look for misspelt ones.

use std::collections::BTreeSet;
use std::rc::Rc;

use planscope_syntax::{Expr, ExprKind};

use super::*;
use crate::builtin;
use crate::pack::{Pack, catalogue};
use crate::schema::{Block, Member};

const TYPE_RULES: &str =
    "since until computed_locally identity plan_errors apply_errors duplicate_error no_api locals shapes";
const MEMBER_RULES: &str =
    "default force_new keeps_prior computed hash state same replace_if plan fill import unread unrelated";
const NAMES: &str = "local creating prior written type_name changes planned write_serial field old new flat_key sent element default none id";

fn member<'a>(block: &'a Block, path: &str) -> Option<Member<'a>> {
    match path.split_once('.') {
        Some((name, rest)) => member(block.member(name)?.inner()?.1, rest),
        None => block.member(path),
    }
}

fn names_within(block: &Block, depth: usize, names: &mut BTreeSet<EcoString>) {
    for member in block.members() {
        names.insert(member.name().clone());
        member.inner().filter(|_| depth > 0).inspect(|(_, inner)| names_within(inner, depth - 1, names));
    }
}

fn schemas(packs: &[Pack], section: &Section, label: &str) -> Vec<Rc<ResourceSchema>> {
    let kind = match section.header.split(' ').next() {
        Some("resource") => SchemaKind::Resource,
        Some("data") => SchemaKind::DataSource,
        _ => SchemaKind::Ephemeral,
    };
    packs.iter().filter_map(|pack| pack.schema(kind, label).unwrap()).collect()
}

fn check_expression(expr: &Expr, names: Option<&BTreeSet<EcoString>>, report: &mut dyn FnMut(String)) {
    let functions: BTreeSet<String> =
        planscope_eval::function_help().into_iter().map(|help| help.name).collect();
    expr.walk(&mut |expr, _| match &*expr.kind {
        ExprKind::Call(call) if functions.contains(call.name.as_str()) == builtin::exists(&call.name) => {
            report(format!("function {}", call.name));
        }
        _ => {}
    });
    for root in expr.traversals().into_iter().map(|traversal| &traversal.root) {
        if !NAMES.split(' ').any(|name| root == name) && names.is_some_and(|names| !names.contains(root)) {
            report(format!("name {root}"));
        }
    }
}

fn check_section(section: &Section, packs: &[Pack], report: &mut dyn FnMut(String)) {
    let mut diagnostics = vec![];
    let content = section.parse(&mut diagnostics);
    for diagnostic in diagnostics {
        report(diagnostic.detail);
    }
    let is_specific = !section.header.starts_with("provider") && section.labels().all(|label| label != "*");
    let mut types = vec![];
    for label in section.labels().filter(|_| is_specific) {
        let found = schemas(packs, section, label);
        if found.is_empty() {
            report(format!("type {label}"));
        }
        types.extend(found);
    }
    let mut names = BTreeSet::new();
    for schema in &types {
        names_within(&schema.block, 3, &mut names);
    }
    let mut paths = vec![];
    for attribute in &content.attributes {
        check_expression(&attribute.expr, is_specific.then_some(&names), report);
        if MEMBER_RULES.split(' ').any(|rule| attribute.name == rule) {
            paths.extend(rules::entries(&attribute.expr).into_iter().map(|(paths, _)| paths));
        } else if !TYPE_RULES.split(' ').any(|rule| attribute.name == rule) {
            report(format!("rule {}", attribute.name));
        }
    }
    for block in &content.blocks {
        let body = block.body.read_without_schema();
        body.attributes
            .iter()
            .for_each(|each| check_expression(&each.expr, is_specific.then_some(&names), report));
        let keys: Vec<&str> = body.attributes.iter().map(|attribute| attribute.name.as_str()).collect();
        match (block.kind.as_str(), keys.as_slice()) {
            ("returns", ["value", "why"]) => {
                paths.extend(block.labels.iter().map(|label| label.text.clone()));
            }
            ("listed_in", ["id", "set", "element"]) => {}
            _ => report(format!("block {}", block.kind)),
        }
    }
    for path in paths.iter().flat_map(|paths| paths.split_whitespace()).filter(|_| is_specific) {
        if types.iter().all(|schema| member(&schema.block, path).is_none()) {
            report(format!("path {path}"));
        }
    }
}

#[test]
fn every_rule_names_things_that_exist() {
    let mut faults = vec![];
    for provider in catalogue::CATALOGUE.iter().map(|listing| listing.provider).collect::<BTreeSet<_>>() {
        let open = |listing: catalogue::Listing| {
            Pack::open(planscope_packs::bytes(&listing.file_name()).unwrap()).unwrap()
        };
        let packs: Vec<Pack> = catalogue::versions(provider).map(open).collect();
        for section in &Overlay::new(provider, None).sections {
            check_section(section, &packs, &mut |fault| {
                faults.push(format!("{:.60}: {fault}", section.header));
            });
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
