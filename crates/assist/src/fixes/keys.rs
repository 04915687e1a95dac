//! Edits that change how instances, or the blocks of a `dynamic` block, are keyed.

use planscope_core::graph::NodeKind;
use planscope_core::{Reference, Step};
use planscope_explain::locate::{Held, Spot, expressions};
use planscope_syntax::{Accessor, Expr, ExprKind, Span, Traversal};
use planscope_value::{EcoString, Value};
use rustc_hash::FxHashSet;

use crate::edits::Edits;
use crate::literal::quoted;

pub fn moved_blocks(moves: &[(String, String)]) -> String {
    let blocks: Vec<_> =
        moves.iter().map(|(from, to)| format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n")).collect();
    blocks.join("\n")
}

/// Keys a `for_each` by position. What was the key goes into the value, and its uses follow it there.
pub fn by_position(edits: &mut Edits, step: &Step, span: Span) -> Option<String> {
    let spot = Spot::find(step, span)?;
    let inside = expressions(spot.kind());
    let iterator = |held: &Held| match held.loops.iter().find(|(_, for_each)| for_each.span == span) {
        Some((name, _)) => Some(name.clone()),
        None => spot.is_repetition().then(|| EcoString::from("each")),
    };
    let uses = inside.iter().filter_map(|held| Some((held, iterator(held)?))).flat_map(|(held, name)| {
        held.expr.traversals().into_iter().filter(move |traversal| traversal.root == name)
    });
    let uses: Vec<&Traversal> = uses.collect();
    let is_key = |traversal: &Traversal| traversal.attribute(0).is_some_and(|name| name == "key");
    let needs_key = uses.iter().any(|traversal| is_key(traversal));

    let mut rekey = |key: &Expr, value: &Expr, position: &str| {
        if needs_key {
            let key = if let ExprKind::BareKey(name) = &*key.kind {
                quoted(name)
            } else {
                edits.text(key.span).to_owned()
            };
            edits.replace(value.span, format!("{{ key = {key}, value = {} }}", edits.text(value.span)));
        }
        edits.replace(key.span, position);
    };
    let expr = defining(&spot)?;
    match &*expr.kind {
        ExprKind::For(each) if !each.groups => {
            rekey(each.key.as_ref()?, &each.value, each.binding.key_name.as_deref().unwrap_or("position"));
            if each.binding.key_name.is_none() {
                let after_for =
                    expr.span.start + u32::try_from(edits.text(expr.span).find("for")? + "for".len()).ok()?;
                edits.insert_after(Span { end: after_for, ..expr.span }, " position,");
            }
        }
        ExprKind::Object(items) => {
            for (position, item) in items.iter().enumerate() {
                rekey(&item.key, &item.value, &format!("\"{position}\""));
            }
        }
        ExprKind::Call(call) if call.name == "toset" => {
            let list = edits.text(call.arguments.first()?.span);
            edits.replace(expr.span, format!("{{ for position, item in {list} : position => item }}"));
            for traversal in uses.iter().filter(|traversal| is_key(traversal)) {
                edits.replace(traversal.steps[0].span, ".value");
            }
            return Some("Key `for_each` by position".to_owned());
        }
        _ => return None,
    }
    for traversal in uses.iter().filter(|_| needs_key) {
        edits.insert_before(traversal.steps.first()?.span, ".value");
    }
    Some("Key `for_each` by position".to_owned())
}

/// The expression at a spot, or that of the local which it names, if nothing else uses that local.
fn defining(spot: &Spot) -> Option<Expr> {
    let (nodes, expr) = (&spot.step.graph.nodes, &spot.held.expr);
    let Some(traversal) = expr.as_traversal() else { return Some(expr.clone()) };
    let (_, id) =
        nodes[spot.node].references.iter().find(|(reference, _)| reference.span == traversal.span)?;
    let uses = nodes.iter().flat_map(|node| &node.references).filter(|(_, target)| target == id);
    let NodeKind::Local(local) = &nodes[*id].kind else { return None };
    (traversal.steps.len() == 1 && uses.count() == 1).then(|| local.expr.clone())
}

/// Turns `count = length(LIST)` into a `for_each` over the list, and moves each object to its key.
pub fn by_element(edits: &mut Edits, step: &Step, count: Span, moves: &[(usize, usize)]) -> Option<String> {
    let spot = Spot::find(step, count)?;
    let (function, arguments) = spot.held.expr.as_call()?;
    let list = arguments.first().filter(|_| function == "length")?;
    let (elements, source) = (spot.sites().first()?.value(list)?, edits.text(list.span));
    let (field, keys) = keys_of(&elements)?;
    let key_of_item = field.as_ref().map_or_else(|| "item".to_owned(), |field| format!("item.{field}"));

    let block = edits.block_around(count)?;
    let for_each = if field.is_some() {
        format!("{{ for item in {source} : {key_of_item} => item }}")
    } else {
        format!("toset({source})")
    };
    edits.replace(
        block.body.read_without_schema().attribute("count")?.span(),
        format!("for_each = {for_each}"),
    );
    let is_index = |expr: &Expr| edits.text(expr.span) == "count.index";
    let mut replacements = vec![];
    for held in expressions(spot.kind()) {
        held.expr.walk(&mut |expr, _| match &*expr.kind {
            ExprKind::Access { base, accessors } if edits.text(base.span) == source => {
                if let Some(Accessor::Index { key, span }) = accessors.first()
                    && is_index(key)
                {
                    replacements.push((base.span.to(*span), "each.value".to_owned()));
                }
            }
            ExprKind::Call(call) if call.name == "element" => {
                if let [list, index] = &call.arguments[..]
                    && edits.text(list.span) == source
                    && is_index(index)
                {
                    replacements.push((expr.span, "each.value".to_owned()));
                }
            }
            _ if is_index(expr) => replacements.push((expr.span, format!("index({source}, each.value)"))),
            _ => {}
        });
    }
    let name = match spot.kind() {
        NodeKind::Resource(resource) => resource.declaration.name.to_string(),
        _ => format!("module.{}", block.labels.first()?.text),
    };
    // Others go on seeing a list, in the same order.
    let module = step.graph.nodes[spot.node].module;
    let references = step.graph.nodes.iter().flat_map(|node| &node.references).filter(|(_, target)| {
        let target = step.graph.nodes[*target].module;
        target == module
            || step.config.modules[target].parent.as_ref().is_some_and(|(parent, _)| *parent == module)
    });
    let subjects = references
        .filter_map(|(traversal, _)| Some(traversal.span_through(Reference::parse(traversal).ok()?.length)));
    let subjects = subjects.filter(|span| edits.text(*span) == name);
    replacements
        .extend(subjects.map(|span| (span, format!("[for item in {source} : {name}[{key_of_item}]]"))));
    for (span, text) in replacements {
        edits.replace(span, text);
    }
    let addresses = |(old, new): &(usize, usize)| {
        Some((format!("{name}[{old}]"), format!("{name}[{}]", quoted(keys.get(*new)?))))
    };
    let moves: Vec<_> = moves.iter().map(addresses).collect::<Option<_>>()?;
    edits.insert_after(block.body.span, format!("\n\n{}", moved_blocks(&moves).trim_end()));
    Some("Use `for_each`, with `moved` blocks".to_owned())
}

/// A distinct text for each element: the element itself, or the field of it that is named.
fn keys_of(list: &Value) -> Option<(Option<EcoString>, Vec<EcoString>)> {
    let first = list.items().first().filter(|_| list.deep_marks().is_empty())?;
    let mut fields: Vec<_> =
        first.entries().iter().map(|(name, _)| Some(name.clone())).chain([None]).collect();
    fields.sort_by_key(|field| !field.as_ref().is_some_and(|name| name.ends_with("name")));
    fields.into_iter().find_map(|field| {
        let key =
            |item: &Value| field.as_ref().map_or(Some(item), |name| item.get(name))?.as_string().cloned();
        let keys: Vec<_> = list.values().map(key).collect::<Option<_>>()?;
        (keys.iter().collect::<FxHashSet<_>>().len() == keys.len()).then_some((field, keys))
    })
}
