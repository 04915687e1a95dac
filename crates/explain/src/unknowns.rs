//! Why a value is unknown, in words.

use planscope_core::{Action, Plan, Reason, ResourceChange};
use planscope_scenario::report::Source;
use planscope_value::{Origin, Value};

use crate::Viewer;

/// The start of an unknown.
pub struct Cause<'a> {
    /// The attribute or call that the value waits for, such as `aws_eip.office[0].public_ip`.
    pub name: String,
    /// The change that will make it known; none for a function or a missing module.
    pub change: Option<&'a ResourceChange>,
    /// Why that is not known yet.
    pub sentence: String,
    pub sources: Vec<Source>,
}

impl<'a> Cause<'a> {
    /// Of the first unknown inside the value.
    pub fn of(viewer: Viewer<'a>, value: &Value) -> Option<Self> {
        Some(Self::at(viewer, viewer.step.plan.as_deref()?, value.origin()?.root()))
    }

    fn at(viewer: Viewer<'a>, plan: &'a Plan, origin: &Origin) -> Self {
        let (name, subject) = (origin.to_string(), &origin.subject);
        let change = plan.changes.iter().find(|change| change.address.to_string() == **subject);
        let span = origin.span.or_else(|| Some(change?.declaration.as_ref()?.span));
        let mut sources = vec![viewer.source(format!("`{name}` is unknown in the plan"), span)];
        let awaited = change.and_then(|change| change.waits_for.as_ref());
        let because = match (change.map(|change| (change.action, change.reason)), awaited) {
            (_, Some(awaited)) => {
                let is_awaited = |change: &&ResourceChange| {
                    change.address.to_string() == *awaited || change.address.without_keys() == *awaited
                };
                let span = plan
                    .changes
                    .iter()
                    .find(is_awaited)
                    .and_then(|change| Some(change.declaration.as_ref()?.span));
                sources.push(viewer.source(format!("`{awaited}` has changes pending"), span));
                format!(
                    ": `{subject}` depends on `{awaited}`, which has changes pending, so Terraform puts off reading it"
                )
            }
            (Some((_, Some(Reason::ReadBecauseConfigUnknown))), _) => {
                format!(": `{subject}` has an unknown argument, so Terraform puts off reading it")
            }
            (Some((Action::Read, _)), _) => format!(": Terraform puts off reading `{subject}`"),
            (Some((Action::Create, _)), _) => format!(", because `{subject}` does not exist yet"),
            (Some((action, _)), _) if action.is_replace() => {
                format!(", because `{subject}` is being replaced")
            }
            (Some(_), _) => format!(": the provider works it out again when it updates `{subject}`"),
            (None, _) => String::new(),
        };
        Self { sentence: format!("`{name}` is known only after apply{because}."), name, change, sources }
    }

    /// How to have the value known in the plan.
    pub fn cure(&self) -> Option<String> {
        let change = self.change?;
        Some(match &change.waits_for {
            Some(awaited) => format!(
                "Keep `{}` known in the plan: narrow the `depends_on` that ties it to `{awaited}`, or read it \
                 outside the module that has the `depends_on` and pass the value in.",
                change.address
            ),
            None => format!(
                "Apply in two rounds: first with `-target={}`, then without.",
                change.address.without_keys()
            ),
        })
    }
}
