//! A block's body matched against its provider schema once, to be evaluated for every instance.

mod decode;
mod locate;

use std::rc::Rc;

use ecow::EcoString;
use planscope_provider::schema::{Attribute, Block, Member, Nesting};
use planscope_syntax::{
    self as syntax, Body, BodySchema, Diagnostic, Expr, Schema, Span, Traversal, did_you_mean,
};
use planscope_value::{Type, Value};

pub use decode::decode;

#[derive(Debug)]
pub struct Form {
    schema: Rc<Block>,
    /// The value of the block if nothing were written in it.
    blank: Value,
    arguments: Vec<Argument>,
    /// In source order.
    children: Vec<Child>,
    /// Terraform notices these only if it evaluates the block, so not in an empty `dynamic` one.
    mistakes: Vec<Diagnostic>,
    opening: Span,
}

#[derive(Debug)]
struct Argument {
    name: EcoString,
    expr: Expr,
    constraint: Type,
}

#[derive(Debug)]
struct Child {
    name: EcoString,
    /// The label of a block in a map.
    key: EcoString,
    header: Span,
    dynamic: Option<Dynamic>,
    form: Form,
}

#[derive(Debug)]
struct Dynamic {
    for_each: Expr,
    iterator: EcoString,
}

/// A provider's block, as the reader of a body needs it.
struct Reading<'a> {
    block: &'a Block,
    /// The attributes that this body writes as blocks.
    as_blocks: Vec<EcoString>,
}

impl Form {
    pub fn new(body: &Body, schema: &Rc<Block>) -> Self {
        let mut mistakes = vec![];
        let reading = Reading { block: schema, as_blocks: attributes_written_as_blocks(body, schema) };
        let content = body.read(&reading, &mut mistakes);
        let arguments =
            content.attributes.into_iter().filter_map(|syntax::Attribute { name, expr, .. }| {
                Some(Argument { constraint: constraint(schema.attribute(&name)?), name, expr })
            });
        Self {
            schema: schema.clone(),
            blank: schema.empty_value(),
            arguments: arguments.collect(),
            children: content
                .blocks
                .iter()
                .filter_map(|block| Child::new(block, &reading, &mut mistakes))
                .collect(),
            mistakes,
            opening: body.missing_item_span(),
        }
    }

    /// The references in the body, less those to the iterators of its `dynamic` blocks.
    pub fn traversals(&self) -> Vec<&Traversal> {
        let mut found: Vec<_> =
            self.arguments.iter().flat_map(|argument| argument.expr.traversals()).collect();
        for Child { dynamic, form, .. } in &self.children {
            found.extend(dynamic.iter().flat_map(|dynamic| dynamic.for_each.traversals()));
            let is_free =
                |inner: &&Traversal| dynamic.as_ref().is_none_or(|dynamic| dynamic.iterator != inner.root);
            found.extend(form.traversals().into_iter().filter(is_free));
        }
        found
    }
}

impl Child {
    fn new(block: &syntax::Block, parent: &Reading, mistakes: &mut Vec<Diagnostic>) -> Option<Self> {
        let name = block.produces().clone();
        let schema = match parent.block.member(&name) {
            Some(Member::Block(nested)) => nested.block.clone(),
            Some(Member::Attribute(attribute)) if parent.as_blocks.contains(&name) => {
                element_schema(attribute)?
            }
            _ => {
                let blocks = parent.block.blocks.iter().map(|block| block.name.as_str());
                let detail =
                    format!("There is no block type named {name:?} here.{}", did_you_mean(&name, blocks));
                mistakes
                    .push(Diagnostic::error("Unsupported block type", detail).at(block.labels.first()?.span));
                return None;
            }
        };
        let (dynamic, body) = match block.kind.as_str() {
            "dynamic" => Dynamic::read(block, mistakes).map(|(dynamic, content)| (Some(dynamic), content))?,
            _ => (None, block.body.clone()),
        };
        let key = block.labels.first().map(|label| label.text.clone()).unwrap_or_default();
        Some(Self { name, key, header: block.header, dynamic, form: Form::new(&body, &schema) })
    }
}

impl Dynamic {
    fn read(block: &syntax::Block, mistakes: &mut Vec<Diagnostic>) -> Option<(Self, Body)> {
        const SCHEMA: Schema =
            Schema { required: &["for_each"], optional: &["iterator"], blocks: &[("content", &[])] };
        let before = mistakes.len();
        let content = block.body.read(&SCHEMA, mistakes);
        let for_each = content.expr("for_each").filter(|_| mistakes.len() == before)?.clone();
        let mut refuse = |summary, detail, span| {
            mistakes.push(Diagnostic::error(summary, detail).at(span));
            None
        };
        let iterator = match content.expr("iterator").map(|expr| (expr, expr.as_traversal())) {
            None => block.produces().clone(),
            Some((_, Some(traversal))) if traversal.steps.is_empty() => traversal.root,
            Some((expr, traversal)) => {
                let summary =
                    if traversal.is_some() { "Invalid dynamic iterator name" } else { "Invalid expression" };
                return refuse(summary, "The iterator is one bare name, without quotes.", expr.span);
            }
        };
        match &content.blocks[..] {
            [only] => Some((Self { for_each, iterator }, only.body.clone())),
            [] => refuse(
                "Missing dynamic content block",
                "A dynamic block needs a `content` block that holds what to repeat.",
                block.body.missing_item_span(),
            ),
            [_, extra, ..] => refuse(
                "Extraneous dynamic content block",
                "A dynamic block has only one `content`.",
                extra.header,
            ),
        }
    }
}

impl BodySchema for Reading<'_> {
    fn has_attribute(&self, name: &str) -> bool {
        self.block.attribute(name).is_some() && self.as_blocks.iter().all(|block| block != name)
    }

    fn block_labels(&self, name: &str) -> Option<&[&str]> {
        match self.block.block(name) {
            _ if name == "dynamic" => Some(&["type"]),
            Some(nested) if nested.nesting == Nesting::Map => Some(&["key"]),
            Some(_) => Some(&[]),
            None => self.as_blocks.iter().any(|block| block == name).then_some(&[]),
        }
    }

    fn required(&self) -> Vec<&str> {
        let required = self.block.attributes.iter().filter(|attribute| attribute.required);
        required.map(|attribute| attribute.name.as_str()).filter(|name| self.has_attribute(name)).collect()
    }

    fn names(&self) -> Vec<&str> {
        self.block.members().map(|member| member.name().as_str()).collect()
    }
}

/// For providers written with the SDK, Terraform lets a list or set of objects be written as blocks.
fn attributes_written_as_blocks(body: &Body, schema: &Block) -> Vec<EcoString> {
    let can_be_blocks = |attribute: &&Attribute| {
        attribute.nested.is_none()
            && matches!(&attribute.ty, Type::List(element) | Type::Set(element) if matches!(**element, Type::Object(_)))
    };
    let candidates: Vec<_> = schema.attributes.iter().filter(can_be_blocks).collect();
    if candidates.is_empty() || has_framework_shapes(schema) {
        return vec![];
    }
    let written = body.read_without_schema();
    let names = candidates.into_iter().map(|attribute| attribute.name.clone());
    names.filter(|name| written.attribute(name).is_none()).collect()
}

/// Whether the block has an attribute that the SDK could not express.
fn has_framework_shapes(schema: &Block) -> bool {
    schema.attributes.iter().any(|attribute| match &attribute.ty {
        _ if attribute.nested.is_some() => true,
        Type::Tuple(_) | Type::Object(_) => true,
        Type::Map(element) if matches!(**element, Type::Object(_)) => true,
        ty => ty.element().and_then(Type::element).is_some_and(|inner| !inner.is_primitive()),
    })
}

/// In such blocks every field is optional.
fn element_schema(attribute: &Attribute) -> Option<Rc<Block>> {
    let Type::Object(fields) = attribute.ty.element()? else { return None };
    let fields = fields
        .iter()
        .map(|(name, ty)| Attribute { optional: true, ..Attribute::new(name.clone(), ty.clone()) });
    Some(Rc::new(Block::new(fields.collect(), vec![])))
}

/// The attribute's type, in which nested attributes that are not required may be left out.
fn constraint(attribute: &Attribute) -> Type {
    let Some(nested) = &attribute.nested else { return attribute.ty.clone() };
    let inner = &nested.block.attributes;
    let types = inner.iter().map(|attribute| (attribute.name.clone(), constraint(attribute))).collect();
    let optional =
        inner.iter().filter(|attribute| !attribute.required).map(|attribute| attribute.name.clone());
    nested.nesting.wrap(Type::object_with_optional(types, optional.collect()))
}
