//! What a finding suggests. A remedy becomes a fix only once a simulation has shown that it works.

use std::rc::Rc;

use planscope_core::config::Resource;
use planscope_scenario::Terraform;
use planscope_syntax::Span;
use planscope_value::{EcoString, Value};

/// Spans point into the sources of the finding's step.
#[derive(Clone)]
pub enum Remedy {
    /// Puts other text in the place of each span.
    Edit {
        title: String,
        edits: Vec<(Span, String)>,
    },
    /// Gives the constant argument at the span this value.
    Write(Span, Value),
    /// Writes the argument at the span, an object or a list of them, as blocks.
    AsBlocks(Span),
    /// Sets an argument of a resource to `[]`.
    Empty(Rc<Resource>, EcoString),
    /// Adds these paths to `ignore_changes`.
    Ignore(Rc<Resource>, Vec<String>),
    /// Takes the entry at the span out of its `depends_on`.
    DropDependency(Span),
    /// Keys the `for_each` at the span by position, and keeps the unknown in its values.
    KeyByPosition(Span),
    /// Turns the `count` at the span into a `for_each`. Each old index is given with its element's new one.
    KeyByElement(Span, Vec<(usize, usize)>),
    /// A `moved` block for each old and new address.
    Move(Vec<(String, String)>),
    /// A `removed` block that keeps the objects of this resource.
    Forget(String),
    Terraform(Terraform),
    /// The nearest later version of this provider that helps.
    NewerProvider(String),
    NoRefresh,
    /// Applies this target first, and the rest in a further step.
    TwoRounds(String),
}

impl Remedy {
    pub fn replace(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self::Edit { title: title.into(), edits: vec![(span, text.into())] }
    }
}
