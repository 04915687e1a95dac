//! Edits to the arguments and nested blocks of one block.

use planscope_core::Step;
use planscope_explain::locate::{Spot, encloses};
use planscope_explain::words::listed;
use planscope_scenario::Behaviour;
use planscope_syntax::{Expr, ExprKind, Span};
use planscope_value::Value;

use crate::edits::Edits;
use crate::literal::{assignments, indented, literal, quoted};

/// `argument` runs from the name to the end of the value.
pub fn write(edits: &mut Edits, step: &Step, argument: Span, value: &Value) -> Option<String> {
    let held = Spot::find(step, Span { start: argument.end, ..argument })?.held;
    let is_constant = encloses(argument, held.expr.span) && held.expr.traversals().is_empty();
    is_constant.then(|| edits.replace(held.expr.span, literal(value, edits.indent_at(argument))))?;
    Some(format!("Write `{}` as the API returns it", held.names.last()?))
}

pub fn as_blocks(edits: &mut Edits, step: &Step, span: Span) -> Option<String> {
    let spot = Spot::find(step, span)?;
    let (name, expr) = (spot.held.names.last()?, &spot.held.expr);
    let start = edits.sources.text(span.file)[..expr.span.start as usize].rfind(name.as_str())?;
    let argument = Span { start: u32::try_from(start).ok()?, ..expr.span };
    let objects = expr.as_list().unwrap_or(std::slice::from_ref(expr));
    let written = objects.iter().map(|object| written_out(edits, &spot, name, object));
    let (text, title) = match written.collect::<Option<Vec<_>>>() {
        Some(blocks) => (blocks.join("\n"), format!("Write `{name}` as a block")),
        None => (dynamic(edits, &spot, name)?, format!("Write `{name}` as a `dynamic` block")),
    };
    edits.replace(argument, indented(&text, edits.indent_at(argument)).trim());
    Some(title)
}

/// An object that is written here, or in a local that is named here, as a block.
fn written_out(edits: &Edits, spot: &Spot, name: &str, object: &Expr) -> Option<String> {
    let locals = &spot.step.config.modules[spot.step.graph.nodes[spot.node].module].module.locals;
    let reference = edits.text(object.span).trim_matches(['"', '$', '{', '}', ' ']);
    let object = reference
        .strip_prefix("local.")
        .and_then(|name| locals.get(name))
        .map_or(object, |local| &local.expr);
    // Before 0.12, an object in a block is a list of one.
    let object = if let Some([only]) = object.as_list() { only } else { object };
    let field = |item: &planscope_syntax::ObjectItem| {
        let key = match &*item.key.kind {
            ExprKind::BareKey(key) => key,
            ExprKind::Literal(key) => key.as_string()?,
            _ => return None,
        };
        Some((key.to_string(), edits.text(item.value.span).to_owned()))
    };
    let fields: Vec<_> = object.as_map()?.iter().map(field).collect::<Option<_>>()?;
    Some(format!("{name} {{\n{}}}\n", assignments(&fields, "  ")))
}

fn dynamic(edits: &Edits, spot: &Spot, name: &str) -> Option<String> {
    let expr = Some(&spot.held.expr).filter(|_| spot.step.terraform.has(Behaviour::Hcl2))?;
    let value = spot.sites().iter().find_map(|site| site.value(expr))?;
    let is_one = value.as_entries().is_some();
    let objects = if is_one { std::slice::from_ref(&value) } else { value.items() };
    let mut keys: Vec<_> = objects.iter().flat_map(Value::entries).map(|(key, _)| key.to_string()).collect();
    keys.sort();
    keys.dedup();
    let field = |key: String| {
        let read = format!("{name}.value.{key}");
        let is_always_there = objects.iter().all(|object| object.get(&key).is_some());
        (key, if is_always_there { read } else { format!("try({read}, null)") })
    };
    let fields: Vec<_> = keys.into_iter().map(field).collect();
    let for_each =
        if is_one { format!("[{}]", edits.text(expr.span)) } else { edits.text(expr.span).to_owned() };
    let content = assignments(&fields, "    ");
    (!fields.is_empty()).then(|| {
        format!("dynamic \"{name}\" {{\n  for_each = {for_each}\n\n  content {{\n{content}  }}\n}}\n")
    })
}

pub fn ignore(edits: &mut Edits, step: &Step, header: Span, paths: &[String]) -> Option<String> {
    let body = edits.block_around(header)?.body;
    let entry = |path: &String| if step.terraform.has(Behaviour::Hcl2) { path.clone() } else { quoted(path) };
    let added = paths.iter().map(entry).collect::<Vec<_>>().join(", ");
    let content = body.read_without_schema();
    match content.blocks_of("lifecycle").next() {
        None => edits.add_to_body(body.span, &format!("\nlifecycle {{\n  ignore_changes = [{added}]\n}}\n")),
        Some(lifecycle) => match lifecycle.body.read_without_schema().expr("ignore_changes") {
            None => edits.add_to_body(lifecycle.body.span, &format!("ignore_changes = [{added}]\n")),
            Some(ignored) => match ignored.as_list()?.last() {
                Some(last) => edits.insert_after(last.span, format!(", {added}")),
                None => edits.replace(ignored.span, format!("[{added}]")),
            },
        },
    }
    Some(format!(
        "Ignore changes to {}",
        listed(&paths.iter().map(|path| format!("`{path}`")).collect::<Vec<_>>())
    ))
}

pub fn drop_dependency(edits: &mut Edits, entry: Span) -> Option<String> {
    let block = edits.block_around(entry)?.body.read_without_schema();
    let argument = block.attribute("depends_on")?;
    let others = argument.expr.as_list()?.iter().filter(|other| !encloses(other.span, entry));
    match &others.map(|other| edits.text(other.span)).collect::<Vec<_>>()[..] {
        [] => edits.replace(argument.span(), ""),
        others => edits.replace(argument.expr.span, format!("[{}]", others.join(", "))),
    }
    Some(format!("Take `{}` out of `depends_on`", edits.text(entry)))
}
