//! HIL, the language inside `"${ }"`.

mod evaluator;
mod functions;
mod operators;
mod parser;
mod reference;
mod term;

use ecow::EcoString;
use planscope_scenario::Terraform;
use planscope_syntax::Span;

use crate::problem::Problem;
pub use evaluator::{Context, check_size};
pub use reference::{Index, Reference, Target};
use term::Term;

/// A string that may hold interpolations.
#[derive(Debug)]
pub struct Template {
    /// With HCL's own escapes undone.
    pub text: EcoString,
    pub span: Span,
    pub references: Vec<Reference>,
    root: Expr,
}

#[derive(Debug)]
struct Expr {
    /// A byte offset into the template's text.
    at: usize,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Literal(Term),
    Joined(Vec<Expr>),
    /// An index into the template's references.
    Variable(usize),
    Index(usize, Box<Expr>),
    Call(EcoString, Vec<Expr>),
    Binary(&'static str, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
}

impl Template {
    pub fn parse(text: &EcoString, span: Span, source: &str, terraform: Terraform) -> Result<Self, Problem> {
        let (root, names) =
            parser::parse(text, terraform).map_err(|problem| Problem { span: Some(span), ..problem })?;
        // Escapes shift the text against its source, so each name is looked up there, in order.
        let mut cursor = 0;
        let reference = |name: &str| {
            let found = source[cursor..].find(name).map(|offset| cursor + offset);
            cursor = found.map_or(source.len(), |start| start + name.len());
            let at = |offset| span.start as usize + offset;
            let place = found.map_or(span, |start| crate::hcl::span(span.file, at(start), at(cursor)));
            Reference::parse(name, place, terraform)
        };
        let references = names.into_iter().map(reference).collect::<Result<_, _>>()?;
        Ok(Self { text: text.clone(), span, references, root })
    }

    /// The reference, if the string is nothing but one, and no splat.
    pub fn lone_name(&self) -> Option<&Reference> {
        let [Expr { kind: Kind::Variable(at), .. }] = self.root.parts() else { return None };
        Some(&self.references[*at]).filter(|reference| !reference.name.contains('*'))
    }

    /// Its value, if it has no interpolation.
    pub fn constant(&self) -> Option<&planscope_value::Value> {
        match &self.root.kind {
            Kind::Literal(Term::Data(value)) => Some(value),
            _ => None,
        }
    }
}

impl Expr {
    fn parts(&self) -> &[Self] {
        match &self.kind {
            Kind::Literal(_) | Kind::Variable(_) => &[],
            Kind::Joined(parts) | Kind::Call(_, parts) => parts,
            Kind::Index(_, key) => std::slice::from_ref(key),
            Kind::Binary(_, operands) => &**operands,
            Kind::Conditional(parts) => &**parts,
        }
    }
}

/// The line and the column of an offset, counted from the start of the string.
fn position(text: &str, at: usize) -> (usize, usize) {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    (text[..at].matches('\n').count() + 1, line.chars().count() + 1)
}
