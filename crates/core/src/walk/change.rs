//! From a prior object and a configuration to an action. A plan does this once, and its apply does
//! it again with the values learned in between.

use std::rc::Rc;

use planscope_provider::Planned;
use planscope_syntax::Diagnostic;
use planscope_value::{Marks, Path, Value};

use super::Walk;
use super::resource::{Arguments, Instance};
use crate::schema_paths::{with_schema_marks, without_write_only};
use crate::{
    Action, Inconsistency, Reason, ResourceChange, Stages, assumed, ignore_changes, invalidities, propose,
};

const PROVIDER_BUG: &str =
    "This is a bug in the provider, which should be reported in the provider's own issue tracker.";

/// The errors with which Terraform blames a provider.
#[derive(Clone, Copy)]
pub enum Blame {
    InvalidPlan,
    FinalPlan,
    Result,
}

impl Walk<'_> {
    /// `forced` is a reason to replace the object whatever the provider says.
    pub(super) fn decide(
        &mut self,
        instance: &Instance,
        prior: &Value,
        arguments: Arguments,
        forced: Option<Reason>,
    ) -> Option<ResourceChange> {
        let Arguments { value: written, unknown_blocks } = arguments;
        let lifecycle = &instance.declaration.lifecycle;
        let config = ignore_changes::in_config(
            self.revision.terraform,
            lifecycle,
            &instance.schema.block,
            prior,
            &written,
        );
        let (mut stages, requires_replace) = self.ask_provider(instance, prior.clone(), &config)?;
        let differs = |path: &Path| match (prior.at(path), stages.planned.at(path)) {
            (Some(old), Some(new)) => !old.is_equal(new),
            (Some(only), None) | (None, Some(only)) => !only.is_null(),
            (None, None) => false,
        };
        let replace_paths: Vec<_> =
            requires_replace.into_iter().filter(|path| !prior.is_null() && differs(path)).collect();
        let reason = forced.or((!replace_paths.is_empty()).then_some(Reason::ReplaceBecauseCannotUpdate));
        let action = match reason {
            _ if prior.is_null() => Action::Create,
            Some(_) => instance.replacement(),
            None if stages.planned.is_equal(prior) && has_same_marks(&stages.planned, prior) => Action::NoOp,
            None => Action::Update,
        };
        if action.is_replace() {
            // A new object takes everything from the configuration, ignored or not.
            stages =
                self.ask_provider(instance, instance.null(), &assumed::unchanged_from(prior, &written))?.0;
        }
        stages.unknown_blocks = unknown_blocks;
        let change = instance.change(action, prior.clone(), stages.planned.clone());
        let reason = reason.filter(|_| action.is_replace());
        Some(ResourceChange { reason, replace_paths, stages: Some(Rc::new(stages)), ..change })
    }

    fn ask_provider(
        &mut self,
        instance: &Instance,
        prior: Value,
        config: &Value,
    ) -> Option<(Stages, Vec<Path>)> {
        let block = &instance.schema.block;
        let mut config = assumed::unchanged_from(&prior, config);
        if self.applying.is_some() {
            config = assumed::invented(&config);
        }
        let (bare_prior, bare_config) = (prior.unmarked_deep(), config.unmarked_deep());
        let proposed = propose(self.revision.terraform, block, &bare_prior, &bare_config);
        let Planned { value, requires_replace, legacy_type_system, problems } =
            self.configured(instance)?.plan(instance.schema, &bare_prior, &proposed, &bare_config);
        self.report_problems(&instance.address, Some(instance.form), problems)?;

        let mut planned = without_write_only(block, value);
        if legacy_type_system {
            planned = ignore_changes::in_plan(
                self.revision.terraform,
                &instance.declaration.lifecycle,
                &bare_prior,
                &planned,
            );
        }
        let stored_config = without_write_only(block, config.clone());
        let marked = |value: Value| with_schema_marks(block, value.marked_like(&stored_config));
        let planned = instance.claim_unknowns(&marked(planned), &config).shared_with(&[&prior]);
        if !legacy_type_system {
            self.blame(instance, Blame::InvalidPlan, &invalidities(block, &prior, &config, &planned))?;
        }
        let config = with_schema_marks(block, config);
        let proposed = marked(without_write_only(block, proposed)).shared_with(&[&prior, &config]);
        Some((
            Stages { config, prior, proposed, planned, legacy_type_system, unknown_blocks: vec![] },
            requires_replace,
        ))
    }

    pub(super) fn blame(&mut self, instance: &Instance, blame: Blame, found: &[Inconsistency]) -> Option<()> {
        let (address, provider) = (&instance.address, &instance.provider.address);
        self.report_all(found.iter().map(|problem| match blame {
            Blame::InvalidPlan => {
                let separator = if problem.path.is_empty() { ": " } else { "" };
                let detail = format!(
                    "Provider \"{}\" planned an invalid value for {address}{separator}{problem}.\n\n{PROVIDER_BUG}",
                    provider.source
                );
                Diagnostic::error("Provider produced invalid plan", detail)
            }
            Blame::FinalPlan => instance.final_plan_error(&format!("produced an invalid new value for {problem}")),
            Blame::Result => {
                let detail = format!(
                    "When applying changes to {address}, provider {:?} produced an unexpected new value: {problem}.\n\n{PROVIDER_BUG}",
                    provider.to_string()
                );
                Diagnostic::error("Provider produced inconsistent result after apply", detail)
            }
        }))
    }
}

impl Instance<'_> {
    pub fn replacement(&self) -> Action {
        if self.node.create_before_destroy { Action::CreateThenDelete } else { Action::DeleteThenCreate }
    }

    pub fn final_plan_error(&self, what: &str) -> Diagnostic {
        let detail = format!(
            "When expanding the plan for {} to include new values learned so far during apply, provider \"{}\" {what}.\n\n{PROVIDER_BUG}",
            self.address, self.provider.address.source
        );
        Diagnostic::error("Provider produced inconsistent final plan", detail)
    }
}

/// A value that becomes sensitive, or stops being so, is an update of the state.
fn has_same_marks(a: &Value, b: &Value) -> bool {
    a.marked_paths(Marks::SENSITIVE) == b.marked_paths(Marks::SENSITIVE)
}
