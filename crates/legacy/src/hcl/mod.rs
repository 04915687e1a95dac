//! HCL 1 and its JSON form: structure and literals. All computing happens inside strings.

mod json;
mod parser;
mod scanner;
mod strings;

use ecow::EcoString;
use planscope_syntax::{FileId, Sources, Span};
use planscope_value::Value;

use crate::problem::Problem;

/// `a = 1`, or `a "b" "c" { ... }`.
#[derive(Clone, Debug)]
pub struct Item {
    /// At least one.
    pub keys: Vec<Key>,
    pub value: Node,
}

#[derive(Clone, Debug)]
pub struct Key {
    pub text: EcoString,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// A number or a boolean.
    Literal(Value),
    Text(EcoString),
    List(Vec<Node>),
    Object(Vec<Item>),
}

pub fn parse(sources: &Sources, file: FileId) -> Result<Vec<Item>, Problem> {
    if is_json(sources, file) { json::parse(sources, file) } else { parser::parse(sources, file) }
}

/// The content decides, whatever the file is called.
pub fn is_json(sources: &Sources, file: FileId) -> bool {
    sources.text(file).trim_start().starts_with('{')
}

/// `line:column`, as HCL's messages give it.
pub fn position(sources: &Sources, span: Span) -> String {
    let start = sources.range(span).start;
    format!("{}:{}", start.line, start.column)
}

pub fn span(file: FileId, start: usize, end: usize) -> Span {
    let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
    Span { file, start: narrow(start), end: narrow(end) }
}

impl Item {
    pub fn name(&self) -> &str {
        &self.keys[0].text
    }

    /// Its keys.
    pub fn header(&self) -> Span {
        self.keys.iter().fold(self.keys[0].span, |header, key| header.to(key.span))
    }
}

impl Node {
    /// None unless it is an object.
    pub fn items(&self) -> &[Item] {
        match &self.kind {
            Kind::Object(items) => items,
            _ => &[],
        }
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.items().iter().rfind(|item| item.name() == name).map(|item| &item.value)
    }

    pub fn text(&self) -> Option<&EcoString> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The strings of a list.
    pub fn texts(&self) -> Vec<Key> {
        let Kind::List(nodes) = &self.kind else { return vec![] };
        nodes.iter().filter_map(|node| Some(Key { text: node.text()?.clone(), span: node.span })).collect()
    }
}
