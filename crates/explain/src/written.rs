//! Where the configuration wrote a part of a resource's value.

use planscope_core::config::Resource;
use planscope_syntax::{Block, Content, Expr, ExprKind, Span};
use planscope_value::{EcoString, Value};

use crate::assignment::assign;

/// A stretch of the source, and what it holds.
#[derive(Clone)]
pub struct Written {
    pub span: Span,
    inside: Inside,
}

#[derive(Clone)]
enum Inside {
    Body(Content),
    /// All the blocks of one type, `dynamic` ones included.
    Blocks(Vec<Block>),
    Expression(Expr),
}

impl Written {
    pub fn resource(declaration: &Resource) -> Self {
        let inside = Inside::Body(declaration.body.read_without_schema());
        Self { span: declaration.span.to(declaration.body.span), inside }
    }

    /// The argument, blocks or object key of this name.
    pub fn member(&self, name: &str) -> Option<Self> {
        match &self.inside {
            Inside::Body(content) => {
                if let Some(attribute) = content.attribute(name) {
                    return Some(Self {
                        span: attribute.span(),
                        inside: Inside::Expression(attribute.expr.clone()),
                    });
                }
                let blocks: Vec<_> =
                    content.blocks.iter().filter(|block| block.produces() == name).cloned().collect();
                Some(Self { span: blocks.first()?.header, inside: Inside::Blocks(blocks) })
            }
            Inside::Blocks(blocks) => Self::block(blocks.first()?).member(name),
            Inside::Expression(expr) => {
                let item =
                    expr.as_map()?.iter().find(|item| key(&item.key).is_some_and(|key| key == name))?;
                Some(Self {
                    span: item.key.span.to(item.value.span),
                    inside: Inside::Expression(item.value.clone()),
                })
            }
        }
    }

    /// What wrote each of these elements. Sets forget their order, so an element is recognised by
    /// the constants in its source.
    pub fn elements(&self, elements: &[Value], ordered: bool) -> Vec<Option<Self>> {
        let (mut fixed, mut dynamic) = (vec![], vec![]);
        match &self.inside {
            Inside::Blocks(blocks) => {
                for block in blocks {
                    if block.kind == "dynamic" { &mut dynamic } else { &mut fixed }.push(Self::block(block));
                }
            }
            Inside::Expression(expr) => match expr.as_list() {
                Some(items) => fixed.extend(
                    items
                        .iter()
                        .map(|item| Self { span: item.span, inside: Inside::Expression(item.clone()) }),
                ),
                None => dynamic.push(self.clone()),
            },
            Inside::Body(_) => {}
        }
        if dynamic.is_empty() && (ordered || (fixed.len() == 1 && elements.len() == 1)) {
            return (0..elements.len()).map(|index| fixed.get(index).cloned()).collect();
        }
        let sketches = |all: &[Self]| all.iter().map(Self::sketch).collect::<Vec<_>>();
        let generators = sketches(&dynamic);
        let source = |(index, element): (Option<usize>, &Value)| match index {
            Some(index) => fixed.get(index).cloned(),
            None if dynamic.len() < 2 => dynamic.first().cloned(),
            None => dynamic.get(assign(&generators, std::slice::from_ref(element))[0]?).cloned(),
        };
        assign(&sketches(&fixed), elements).into_iter().zip(elements).map(source).collect()
    }

    fn block(block: &Block) -> Self {
        let mut content = block.body.read_without_schema();
        if block.kind == "dynamic" {
            let inner = content.blocks_of("content").next().map(|inner| inner.body.read_without_schema());
            content = inner.unwrap_or_default();
        }
        Self { span: block.header.to(block.body.span), inside: Inside::Body(content) }
    }

    /// The value, with an unknown for all that would have to be evaluated.
    fn sketch(&self) -> Value {
        match &self.inside {
            Inside::Body(content) => {
                let names = content.attributes.iter().map(|attribute| &attribute.name);
                let names: std::collections::BTreeSet<_> =
                    names.chain(content.blocks.iter().map(Block::produces)).collect();
                Value::object(
                    names.into_iter().filter_map(|name| Some((name.clone(), self.member(name)?.sketch()))),
                )
            }
            Inside::Blocks(blocks) => Value::tuple(blocks.iter().map(|block| Self::block(block).sketch())),
            Inside::Expression(expr) => sketch(expr),
        }
    }
}

fn sketch(expr: &Expr) -> Value {
    match &*expr.kind {
        ExprKind::Literal(value) => value.clone(),
        ExprKind::Tuple(items) => Value::tuple(items.iter().map(sketch)),
        ExprKind::Object(items) => Value::object(
            items.iter().filter_map(|item| Some((key(&item.key)?.clone(), sketch(&item.value)))),
        ),
        _ => Value::dynamic(),
    }
}

fn key(expr: &Expr) -> Option<&EcoString> {
    match &*expr.kind {
        ExprKind::BareKey(name) => Some(name),
        ExprKind::Literal(value) => value.as_string(),
        ExprKind::JsonString(string) => Some(&string.text),
        _ => None,
    }
}
