//! A lone nested block, or a few bare arguments, get the resource whose schema has them.

use std::collections::VecDeque;
use std::rc::Rc;

use planscope_core::Step;
use planscope_core::config::language_names;
use planscope_provider::pack::{Pack, catalogue::CATALOGUE};
use planscope_provider::schema::{Block, SchemaKind};
use planscope_scenario::{Revision, Scenario};
use planscope_syntax::{Content, Span, parse_file};
use planscope_value::EcoString;
use rustc_hash::FxHashSet;

use super::root_files;
use crate::Simulate;
use crate::edits::Edits;
use crate::literal::indented;

/// How many blocks deep a snippet is looked for.
const MAX_DEPTH: usize = 4;

/// A place for a snippet. The least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Home {
    /// How many of the snippet's names the schema lacks there.
    misfits: usize,
    depth: usize,
    is_data: bool,
    name_length: usize,
    type_name: EcoString,
    path: Vec<EcoString>,
}

pub fn wrap<E>(
    simulate: Simulate<E>,
    scenario: &Scenario,
    step: &Step,
    edits: &mut Edits,
    notes: &mut Vec<String>,
) -> Result<(), E> {
    let top_level = language_names(&[]);
    for (number, file) in root_files(step).enumerate() {
        let mut stray = parse_file(&step.config.sources, file, &mut vec![]).read_without_schema();
        stray.blocks.retain(|block| top_level.iter().all(|(name, _)| block.kind != *name));
        let spans = stray.attributes.iter().map(planscope_syntax::Attribute::span);
        let mut spans: Vec<_> =
            spans.chain(stray.blocks.iter().map(|block| block.header.to(block.body.span))).collect();
        spans.sort_unstable();
        let Some((first, others)) = spans.split_first() else { continue };
        let Some(home) = find_home(simulate, scenario, step, &stray)? else { continue };

        let pieces: Vec<_> = spans.iter().map(|span| unindented(edits, *span)).collect();
        let mut text = pieces.join("\n") + "\n";
        let (keyword, name) =
            (if home.is_data { "data" } else { "resource" }, format!("snippet{}", "_".repeat(number)));
        let headers = [format!("{keyword} \"{}\" \"{name}\"", home.type_name)];
        for header in headers.iter().map(String::as_str).chain(home.path.iter().map(EcoString::as_str)).rev()
        {
            // The indentation of a heredoc is part of its value.
            text = format!(
                "{header} {{\n{}}}\n",
                if text.contains("<<") { text } else { indented(&text, "  ") }
            );
        }
        let line_start = first.start - u32::try_from(edits.indent_at(*first).len()).unwrap_or_default();
        edits.replace(Span { start: line_start, ..*first }, text.trim_end());
        for other in others {
            edits.replace(*other, "");
        }
        notes.push(format!("`{}` around the snippet (a guess)", home.type_name));
    }
    Ok(())
}

fn unindented(edits: &Edits, span: Span) -> String {
    let text = edits.text(span);
    if text.contains("<<") {
        text.to_owned()
    } else {
        text.replace(&format!("\n{}", edits.indent_at(span)), "\n")
    }
}

/// Tries the providers that the snippet names, then the others, until one has all of its names.
fn find_home<E>(
    simulate: Simulate<E>,
    scenario: &Scenario,
    step: &Step,
    stray: &Content,
) -> Result<Option<Home>, E> {
    let is_named = |provider: &str| {
        root_files(step).any(|file| step.config.sources.text(file).contains(&format!("{provider}_")))
    };
    let mut providers: Vec<_> = scenario
        .schemas
        .keys()
        .map(String::as_str)
        .chain(CATALOGUE.iter().map(|listing| listing.provider))
        .collect();
    providers.dedup();
    providers.sort_by_key(|provider| !is_named(provider));
    let mut best: Option<Home> = None;
    for provider in providers {
        let files =
            Revision::from_files([("main.tf", &*format!("resource \"{provider}_\" \"probe\" {{}}"))]).files;
        let revision = Revision { files, root: String::new(), ..scenario.revisions[0].clone() };
        let run = simulate(&Scenario { revisions: vec![revision], ..scenario.clone() })?;
        let graphs = run.steps.iter().take(1).map(|step| &step.graph);
        let mut packs = graphs
            .flat_map(|graph| (0..graph.nodes.len()).filter_map(|id| graph.provider(id)?.provider.pack()));
        best = packs.next().and_then(|pack| best_in(pack, stray)).into_iter().chain(best).min();
        if best.as_ref().is_some_and(|home| home.misfits == 0) {
            break;
        }
    }
    Ok(best)
}

fn best_in(pack: &Pack, stray: &Content) -> Option<Home> {
    let mut homes = vec![];
    for kind in [SchemaKind::Resource, SchemaKind::DataSource] {
        for name in pack.names(kind) {
            let Ok(Some(schema)) = pack.schema(kind, name) else { continue };
            let (mut queue, mut seen) = (VecDeque::from([(&schema.block, vec![])]), FxHashSet::default());
            while let Some((block, path)) = queue.pop_front() {
                if names(stray).all(|name| accepts(block, name)) {
                    let (depth, is_data, type_name) =
                        (path.len(), kind == SchemaKind::DataSource, name.clone());
                    homes.push(Home {
                        misfits: misfits(block, stray),
                        depth,
                        is_data,
                        name_length: name.len(),
                        type_name,
                        path: path.clone(),
                    });
                }
                let inner = block
                    .blocks
                    .iter()
                    .filter(|nested| path.len() < MAX_DEPTH && seen.insert(Rc::as_ptr(&nested.block)));
                queue.extend(
                    inner.map(|nested| {
                        (&nested.block, [&path[..], std::slice::from_ref(&nested.name)].concat())
                    }),
                );
            }
        }
    }
    homes.into_iter().min()
}

fn names(content: &Content) -> impl Iterator<Item = &EcoString> {
    let meta = language_names(&["resource"]);
    let all = content
        .attributes
        .iter()
        .map(|attribute| &attribute.name)
        .chain(content.blocks.iter().map(planscope_syntax::Block::produces));
    all.filter(move |name| meta.iter().all(|(meta, _)| *name != meta))
}

fn accepts(block: &Block, name: &str) -> bool {
    block.block(name).is_some()
        || block.attribute(name).is_some_and(planscope_provider::schema::Attribute::is_argument)
}

/// How many names the schema lacks, at any depth.
fn misfits(block: &Block, content: &Content) -> usize {
    let inside = content.blocks.iter().filter_map(|written| {
        let (_, inner) = block.member(written.produces())?.inner()?;
        let content = super::members::contents(written).pop()?.read_without_schema();
        Some(misfits(inner, &content))
    });
    names(content).filter(|name| !accepts(block, name)).count() + inside.sum::<usize>()
}
