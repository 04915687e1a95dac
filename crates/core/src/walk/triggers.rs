//! `replace_triggered_by`.

use planscope_eval::Scope;
use planscope_syntax::{Accessor, Diagnostic, Expr, ExprKind, Step, StepKind, Traversal};

use super::Walk;
use super::resource::Instance;
use crate::frames::Place;
use crate::reference::{Reference, Subject};
use crate::relevance::path_of;
use crate::state::of_resource;
use crate::{Action, InstanceAddress, InstanceKey, ObjectKey, ResourceChange};

impl Walk<'_> {
    pub(super) fn is_triggered(&mut self, instance: &Instance) -> Option<bool> {
        let mut triggered = false;
        for expr in &instance.declaration.lifecycle.replace_triggered_by {
            triggered |= self.fires(instance, expr)?;
        }
        Some(triggered)
    }

    fn fires(&mut self, instance: &Instance, expr: &Expr) -> Option<bool> {
        let traversal = self.with_keys_evaluated(&instance.place, expr)?;
        let reference =
            self.scope(&instance.place).resolve(&traversal).and_then(|_| Reference::parse(&traversal));
        let reference = reference.map_err(|error| self.report(error)).ok()?;
        let Subject::Resource(name) = &reference.subject else { return Some(false) };
        let inner = reference.first_inner_step(&traversal);
        let key = match &traversal.steps[inner - 1].kind {
            StepKind::Index(key) => InstanceKey::from_value(key),
            StepKind::Attribute(_) => None,
        };
        let path = path_of(&traversal.steps[inner..]);
        let module = &instance.address.module;
        // An attribute without a key is that of the instance without one.
        let key = key.or((!path.is_empty()).then_some(InstanceKey::None));
        let is_trigger = |change: &ResourceChange| {
            (change.action == Action::Update || change.action.is_replace())
                && (path.is_empty() || change.before.at(&path) != change.after.at(&path))
        };
        let planned = &self.planning.changes;
        // An instance that is only in the state has a change too: it will be destroyed.
        let fired = if let Some(key) = key.clone() {
            let object =
                ObjectKey::current(InstanceAddress { module: module.clone(), resource: name.clone(), key });
            planned.get(&object).map(is_trigger).or(self.state.objects.get(&object).map(|_| false))
        } else {
            let stored = of_resource(&self.state.objects, module, name).next().map(|_| false);
            of_resource(planned, module, name).map(|(_, change)| is_trigger(change)).max().or(stored)
        };
        if fired.is_none() {
            let module = if module.is_root() { "the root module".to_owned() } else { module.to_string() };
            let summary = format!("no change found for {name}{} in {module}", key.unwrap_or_default());
            self.report(Diagnostic::error(
                summary,
                "`replace_triggered_by` names something that is not planned.",
            ));
        }
        fired
    }

    /// An address whose keys are expressions, as a constant one.
    pub(super) fn with_keys_evaluated(&mut self, place: &Place, expr: &Expr) -> Option<Traversal> {
        let expr = expr.as_native()?;
        let ExprKind::Access { base, accessors } = &*expr.kind else { return expr.as_traversal() };
        let mut traversal = base.as_traversal()?;
        for accessor in accessors {
            traversal.steps.push(match accessor {
                Accessor::Step(step) => step.clone(),
                Accessor::Index { key, span } => {
                    let key = self.eval(place, key)?;
                    if !key.marks().is_empty() || InstanceKey::from_value(&key).is_none() {
                        let detail =
                            "An instance key here must be a known string or whole number, and not sensitive.";
                        return self.fail("Invalid index expression", detail, *span);
                    }
                    Step { kind: StepKind::Index(key), span: *span }
                }
                Accessor::Splat { span, .. } => {
                    return self.fail("Invalid index expression", "Name one instance.", *span);
                }
            });
        }
        Some(traversal)
    }
}
