use std::rc::Rc;

use ecow::{EcoString, EcoVec};
use planscope_scenario::Span;

use crate::{BodySchema, Diagnostic, Expr, did_you_mean, json};

/// The inside of a file or a block, in either syntax, with any overrides. Clones share it.
#[derive(Clone, Debug)]
pub struct Body {
    /// With the braces.
    pub span: Span,
    /// The body as first declared, then each override.
    layers: Rc<[Layer]>,
}

#[derive(Clone, Debug)]
struct Layer {
    /// In JSON, every property is held as an attribute until a schema tells what it is.
    content: Content,
    is_json: bool,
}

/// The attributes and blocks of a body, each in source order.
#[derive(Clone, Debug, Default)]
pub struct Content {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: EcoString,
    pub name_span: Span,
    pub expr: Expr,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// The block type, such as `resource`.
    pub kind: EcoString,
    pub kind_span: Span,
    /// In what a schema read, there are as many as it asks for.
    pub labels: EcoVec<Label>,
    /// Where Terraform says that the block is declared: its type and labels, or in JSON its brace.
    pub header: Span,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub text: EcoString,
    pub span: Span,
}

impl Body {
    pub fn empty(span: Span) -> Self {
        Self::new(Content::default(), false, span)
    }

    /// A body that another parser has read.
    pub fn from_content(content: Content, span: Span) -> Self {
        Self::new(content, false, span)
    }

    pub(crate) fn new(content: Content, is_json: bool, span: Span) -> Self {
        Self { span, layers: Rc::new([Layer { content, is_json }]) }
    }

    /// This body under one from an override file: its attributes replace ours one by one, and its
    /// blocks replace all of ours of the same type.
    pub fn overridden_by(&self, other: &Self) -> Self {
        Self { span: self.span, layers: self.layers.iter().chain(other.layers.iter()).cloned().collect() }
    }

    /// Reads the body, and reports whatever the schema lacks or misses.
    pub fn read(&self, schema: &dyn BodySchema, diagnostics: &mut Vec<Diagnostic>) -> Content {
        let (content, rest) = self.split(schema, diagnostics);
        for layer in &rest {
            layer.refuse_all(schema, diagnostics);
        }
        content
    }

    /// Reads what the schema names, and returns the rest for another schema.
    pub fn read_partly(&self, schema: &dyn BodySchema, diagnostics: &mut Vec<Diagnostic>) -> (Content, Self) {
        let (content, rest) = self.split(schema, diagnostics);
        (content, Self { span: self.span, layers: rest.into() })
    }

    /// Reads a body that holds attributes of any name and no blocks, such as `locals`.
    pub fn read_attributes(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Attribute> {
        let mut merged = Content::default();
        for layer in self.layers.iter() {
            if let Some(block) = layer.content.blocks.first() {
                let detail =
                    format!("Only arguments belong here. For an object, write `{} = {{`.", block.kind);
                let summary = format!("Unexpected {:?} block", block.kind);
                diagnostics.push(Diagnostic::error(summary, detail).at(block.kind_span));
            }
            let mut attributes = layer.content.attributes.clone();
            if layer.is_json {
                json::drop_repeats(&mut attributes, "Duplicate attribute definition", diagnostics);
            }
            merged.override_with(Content { attributes, blocks: vec![] });
        }
        merged.attributes
    }

    /// All that the body holds, for when there is no schema. JSON properties all count as attributes.
    pub fn read_without_schema(&self) -> Content {
        let mut merged = Content::default();
        for layer in self.layers.iter() {
            merged.override_with(layer.content.clone());
        }
        merged
    }

    pub fn is_empty(&self) -> bool {
        self.layers.iter().all(|layer| layer.content.attributes.is_empty() && layer.content.blocks.is_empty())
    }

    pub fn is_json(&self) -> bool {
        self.layers[0].is_json
    }

    /// Where Terraform reports something that the body lacks.
    pub fn missing_item_span(&self) -> Span {
        if self.is_json() {
            Span { start: self.span.end.saturating_sub(1), ..self.span }
        } else {
            Span { end: self.span.start, ..self.span }
        }
    }

    fn split(&self, schema: &dyn BodySchema, diagnostics: &mut Vec<Diagnostic>) -> (Content, Vec<Layer>) {
        let mut merged = Content::default();
        let mut rest = vec![];
        for layer in self.layers.iter() {
            let (content, other) = layer.split(schema, diagnostics);
            merged.override_with(content);
            rest.push(Layer { content: other, is_json: layer.is_json });
        }
        for name in schema.required().into_iter().filter(|name| merged.attribute(name).is_none()) {
            let detail = format!("The argument {name:?} is required here, but is not set.");
            diagnostics
                .push(Diagnostic::error("Missing required argument", detail).at(self.missing_item_span()));
        }
        (merged, rest)
    }
}

impl Layer {
    /// What the schema names, and what it does not.
    fn split(&self, schema: &dyn BodySchema, diagnostics: &mut Vec<Diagnostic>) -> (Content, Content) {
        let (mut named, mut rest) = (Content::default(), Content::default());
        for attribute in &self.content.attributes {
            if schema.has_attribute(&attribute.name) {
                named.attributes.push(attribute.clone());
            } else if self.is_json
                && let Some(labels) = schema.block_labels(&attribute.name)
            {
                named.blocks.extend(json::blocks(attribute, labels, diagnostics));
            } else {
                rest.attributes.push(attribute.clone());
            }
        }
        if self.is_json {
            json::drop_repeats(&mut named.attributes, "Duplicate argument", diagnostics);
        }
        for block in &self.content.blocks {
            match schema.block_labels(&block.kind).map(|names| block.check_labels(names)) {
                Some(Ok(())) => named.blocks.push(block.clone()),
                Some(Err(diagnostic)) => diagnostics.push(diagnostic),
                None => rest.blocks.push(block.clone()),
            }
        }
        (named, rest)
    }

    fn refuse_all(&self, schema: &dyn BodySchema, diagnostics: &mut Vec<Diagnostic>) {
        for Attribute { name, name_span, .. } in &self.content.attributes {
            let summary =
                if self.is_json { "Extraneous JSON object property" } else { "Unsupported argument" };
            let detail = if schema.block_labels(name).is_some() {
                format!(
                    "An argument named {name:?} is not expected here. It is a block: write `{name} {{ ... }}`, with no \
                     equals sign, or a `dynamic` block."
                )
            } else {
                format!("There is no argument named {name:?} here.{}", did_you_mean(name, schema.names()))
            };
            diagnostics.push(Diagnostic::error(summary, detail).at(*name_span));
        }
        for Block { kind, kind_span, .. } in &self.content.blocks {
            let detail = if schema.has_attribute(kind) {
                format!("{kind:?} is an argument, not a block. Write `{kind} = ...`, with an equals sign.")
            } else {
                format!("There is no block type named {kind:?} here.{}", did_you_mean(kind, schema.names()))
            };
            diagnostics.push(Diagnostic::error("Unsupported block type", detail).at(*kind_span));
        }
    }
}

impl Content {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn expr(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.expr)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    fn override_with(&mut self, other: Self) {
        self.attributes.retain(|attribute| other.attribute(&attribute.name).is_none());
        self.blocks.retain(|ours| other.blocks.iter().all(|block| block.produces() != ours.produces()));
        self.attributes.extend(other.attributes);
        self.blocks.extend(other.blocks);
    }
}

impl Attribute {
    /// From the name to the end of the value.
    pub fn span(&self) -> Span {
        self.name_span.to(self.expr.span)
    }
}

impl Block {
    /// The type of block that this stands for, which for a `dynamic` block is its label.
    pub fn produces(&self) -> &EcoString {
        self.labels.first().filter(|_| self.kind == "dynamic").map_or(&self.kind, |label| &label.text)
    }

    fn check_labels(&self, names: &[&str]) -> Result<(), Diagnostic> {
        let kind = &self.kind;
        let (summary, span) = match (self.labels.get(names.len()), names.get(self.labels.len())) {
            (Some(extra), _) => (format!("Extraneous label for {kind}"), extra.span),
            (_, Some(missing)) => (
                format!("Missing {missing} for {kind}"),
                Span { end: self.body.span.start + 1, ..self.body.span },
            ),
            (None, None) => return Ok(()),
        };
        let labels: Vec<_> = names.iter().map(|name| format!("{:?} ", name.to_uppercase())).collect();
        Err(Diagnostic::error(summary, format!("This block starts like so: `{kind} {}{{`.", labels.concat()))
            .at(span))
    }
}
