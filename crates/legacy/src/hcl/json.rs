//! The JSON form, by way of the modern parser, which keeps spans.

use planscope_syntax::{Expr, ExprKind, FileId, ParsedFile, Sources, Span};

use super::{Item, Key, Kind, Node, position};
use crate::problem::Problem;

pub fn parse(sources: &Sources, file: FileId) -> Result<Vec<Item>, Problem> {
    let mut alone = Sources::default();
    let id = alone.add("file.json", sources.text(file));
    let parsed = ParsedFile::new(&alone, id);
    if let Some(error) = parsed.errors.first() {
        let span = Span { file, ..error.span.unwrap_or_default() };
        let message = format!("{}: {}", position(sources, span), error.summary);
        return Err(Problem::new(message, span).advising(&error.detail));
    }
    let properties = parsed.body.read_without_schema().attributes.into_iter();
    let items = properties.flat_map(|each| {
        items(file, Key { text: each.name, span: Span { file, ..each.name_span } }, &each.expr)
    });
    Ok(items.collect())
}

/// A list of objects stands for the same block several times.
fn items(file: FileId, key: Key, expr: &Expr) -> Vec<Item> {
    let objects =
        expr.as_list().filter(|all| !all.is_empty() && all.iter().all(|each| each.as_map().is_some()));
    let values = objects.unwrap_or(std::slice::from_ref(expr)).iter();
    values
        .zip(std::iter::repeat(key))
        .map(|(value, key)| Item { keys: vec![key], value: node(file, value) })
        .collect()
}

fn node(file: FileId, expr: &Expr) -> Node {
    let kind = match &*expr.kind {
        ExprKind::JsonString(string) => Kind::Text(string.text.clone()),
        ExprKind::Tuple(values) => Kind::List(values.iter().map(|value| node(file, value)).collect()),
        ExprKind::Object(properties) => {
            let all = properties.iter().flat_map(|property| {
                let name = node(file, &property.key);
                items(
                    file,
                    Key { text: name.text().cloned().unwrap_or_default(), span: name.span },
                    &property.value,
                )
            });
            Kind::Object(all.collect())
        }
        ExprKind::Literal(value) if value.is_present() => Kind::Literal(value.clone()),
        _ => Kind::Text("".into()),
    };
    Node { span: Span { file, ..expr.span }, kind }
}
