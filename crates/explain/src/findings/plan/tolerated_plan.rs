//! An SDK provider's plan that breaks Terraform's rules, which Terraform only logs.
//!
//! Nearly every SDK plan breaks them, by filling in a default or respelling a value. Only a plan
//! that loses something the user wrote is worth a finding.

use planscope_core::invalidities;
use planscope_scenario::report::FindingKind;
use planscope_value::{Step, Value};

use crate::findings::Diagnosis;
use crate::findings::diagnosis::Draft;
use crate::history::{History, Moment};
use crate::leaves::{Difference, differences, is_blank};
use crate::place::Place;
use crate::shown::brief;

pub fn find(history: History) -> Vec<Diagnosis> {
    let Some(stages) = history.stages().filter(|stages| stages.legacy_type_system) else { return vec![] };
    let is_suspect = |(name, configured): &&(_, Value)| {
        let name: &planscope_value::EcoString = name;
        !is_blank(configured) && stages.planned.get(name).is_some_and(|planned| may_lose(configured, planned))
    };
    let suspects: Vec<_> = stages.config.entries().iter().filter(is_suspect).collect();
    if suspects.is_empty() {
        return vec![];
    }
    let problems = invalidities(&history.change.schema.block, &stages.prior, &stages.config, &stages.planned);
    let is_suspected = |step: &Step| suspects.iter().any(|(name, _)| step.name() == Some(name));
    let problems = problems.iter().filter(|problem| problem.path.first().is_some_and(is_suspected));
    problems.filter_map(|problem| Some(explain(&Place::root(history).at(&problem.path))?.done())).collect()
}

/// A quick test that spares most plans the full comparison.
fn may_lose(configured: &Value, planned: &Value) -> bool {
    match (configured.as_items(), planned.as_items()) {
        _ if is_blank(configured) || !configured.is_known() || configured == planned => false,
        (Some(configured), Some(planned)) if configured.len() == planned.len() => {
            configured.iter().zip(planned).any(|(configured, planned)| may_lose(configured, planned))
        }
        _ if configured.as_entries().is_some() && planned.is_known() => configured
            .entries()
            .iter()
            .any(|(key, value)| may_lose(value, planned.get(key).unwrap_or(&Value::NULL))),
        _ => is_lost(configured, planned),
    }
}

fn is_lost(configured: &Value, planned: &Value) -> bool {
    let is_other_number =
        configured.as_number().zip(planned.as_number()).is_some_and(|(old, new)| old != new);
    configured.is_wholly_known() && !is_blank(configured) && (is_blank(planned) || is_other_number)
}

fn explain<'a>(place: &Place<'a>) -> Option<Draft<'a>> {
    // A write-only argument is meant to be missing from the plan.
    if matches!(place.member, Some(planscope_provider::schema::Member::Attribute(attribute)) if attribute.write_only)
    {
        return None;
    }
    let leaves = differences(place.value(Moment::Config)?, place.value(Moment::Planned)?);
    let (path, configured, planned) = leaves.into_iter().find_map(|Difference { path, from, to }| {
        let (from, to) = (from?, to?);
        is_lost(&from, &to).then_some((path, from, to))
    })?;
    // An overlay that hides a change does so on purpose, as the argument does not apply to this object.
    if is_blank(&planned) && place.member.is_some_and(|member| member.facts().overlay.is_some()) {
        return None;
    }
    let name =
        format!("{}{}{path}", place.path, if path.starts_with(char::is_alphabetic) { "." } else { "" });
    let (configured, planned) = (brief(&configured), brief(&planned));
    let title = format!("The provider plans `{planned}` for `{name}`, not the `{configured}` that you wrote");
    let mut draft = Draft::about(place, FindingKind::InvalidPlanTolerated, title);
    if place.member.is_some_and(|member| member.facts().integer) {
        draft.why("The provider holds this as a whole number, and drops the fraction.");
    }
    draft.why("A plan must keep what the configuration sets, but for a resource written with the older plugin SDK, Terraform only logs a warning (see `TF_LOG=warn`).");
    draft.advise(format!(
        "If `{planned}` is what you want, write that; the real object will not get `{configured}`."
    ));
    Some(draft)
}
