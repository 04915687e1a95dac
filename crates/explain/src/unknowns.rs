//! Why a value is unknown, in words.

use planscope_core::{Action, ResourceChange};
use planscope_syntax::Span;
use planscope_value::{Origin, Value};

use crate::Viewer;
use crate::chains::change_named;

/// The start of an unknown.
pub struct Cause<'a> {
    /// The attribute or call that the value waits for, such as `aws_eip.office[0].public_ip`.
    pub name: String,
    /// The change that will make it known; none for a function or a missing module.
    pub change: Option<&'a ResourceChange>,
    /// Why that is not known yet.
    pub sentence: String,
    pub span: Option<Span>,
}

impl<'a> Cause<'a> {
    /// Of the first unknown inside the value.
    pub fn of(viewer: Viewer<'a>, value: &Value) -> Option<Self> {
        Self::at(viewer, value.origin()?.root())
    }

    pub fn at(viewer: Viewer<'a>, origin: &Origin) -> Option<Self> {
        let (name, change) =
            (origin.to_string(), change_named(viewer.step.plan.as_deref()?, &origin.subject));
        let because = match change.map(|change| (change.action, &change.waits_for)) {
            Some((_, Some(awaited))) => format!(": its read waits for a change to `{awaited}`"),
            Some((Action::Read, _)) => ": Terraform puts off the read".to_owned(),
            Some((Action::Create, _)) => ": the resource does not exist yet".to_owned(),
            Some((action, _)) if action.is_replace() => ": the resource is being replaced".to_owned(),
            Some(_) => ": the provider works it out again when it updates the resource".to_owned(),
            None => String::new(),
        };
        let declared = change.and_then(|change| Some(change.declaration.as_ref()?.span));
        let span = origin.span.or(declared).filter(|span| viewer.step.config.sources.has(span.file));
        Some(Self { sentence: format!("`{name}` is known only after apply{because}."), name, change, span })
    }
}
