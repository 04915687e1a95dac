//! A plan that is not empty straight after a successful apply.

use planscope_core::{Action, Reason};
use planscope_scenario::report::FindingKind;
use planscope_value::{Marks, Step, Value};

use crate::chains::Tracer;
use crate::findings::diagnosis::{Draft, span_of};
use crate::findings::{Diagnosis, Remedy, legacy};
use crate::history::{History, Moment};
use crate::leaves::{described, differ_only_in_blanks, differences, is_blank};
use crate::place::Place;
use crate::shown::brief;
use crate::unknowns::Cause;
use crate::words::listed;

pub fn find(history: History) -> Vec<Diagnosis> {
    let change = history.change;
    let is_asked_for = matches!(change.reason, Some(Reason::ReplaceByRequest | Reason::ReplaceByTriggers));
    if is_asked_for || !(change.action == Action::Update || change.action.is_replace()) {
        return vec![];
    }
    let mut places = vec![];
    changed_arguments(Place::root(history), &mut places);
    // The change that forces a replacement is the cause of the others.
    let forces = |place: &Place| {
        change
            .replace_paths
            .iter()
            .any(|path| path.first().and_then(Step::name) == place.names.first().map(|name| &**name))
    };
    if places.iter().any(forces) {
        places.retain(forces);
    }
    if places.iter().any(is_configured) {
        places.retain(is_configured);
    }
    places.iter().filter_map(explain).map(Draft::done).collect()
}

fn is_configured(place: &Place) -> bool {
    place.value(Moment::Config).is_some_and(|value| !is_blank(value))
}

/// The innermost attributes, and the sets of blocks, that the plan changes of its own accord.
fn changed_arguments<'a>(place: Place<'a>, found: &mut Vec<Place<'a>>) {
    let (Some(prior), Some(planned)) = (place.value(Moment::Prior), place.value(Moment::Planned)) else {
        return;
    };
    let is_recomputed = !planned.is_known() && place.value(Moment::Config).is_none_or(Value::is_null);
    if is_recomputed || differ_only_in_blanks(prior, planned) {
        return;
    }
    let is_alike =
        prior.is_present() && planned.is_present() && prior.element_count() == planned.element_count();
    if place.block.is_none()
        || place.is_set()
        || !is_alike
        || (planned.as_items().is_some() && is_reordered(prior, planned))
    {
        return found.push(place);
    }
    for (step, _) in planned.children() {
        changed_arguments(place.child(&step), found);
    }
}

fn explain<'a>(place: &Place<'a>) -> Option<Draft<'a>> {
    let (history, name) = (place.history, &place.path);
    let (read, wanted) = (place.value(Moment::Prior)?, place.value(Moment::Planned)?);
    let cause = place.value(Moment::Config).and_then(|config| Cause::of(history.viewer, config));
    // The resource that the unknown comes from has a finding of its own.
    if cause.as_ref().and_then(|cause| cause.change).is_some_and(|source| source.action != Action::Read) {
        return None;
    }
    if let Some(draft) = was_configured_otherwise(place).then(|| legacy::splat_order(place)).flatten() {
        return Some(draft);
    }
    let replaces = history.change.action.is_replace();
    let title = format!(
        "The diff in `{name}` comes back after every apply{}",
        if replaces { ", and replaces the resource" } else { "" }
    );
    let mut draft = Draft::about(place, FindingKind::DiffReturns, title);
    let outermost = place.names.first()?.to_string();
    let ignored = format!("add `{outermost}` to `ignore_changes`, which hides real changes to it too.");

    if let Some(cause) = &cause {
        draft.blame(Some(cause));
        draft.why(format!("It is unknown again in every plan, so `{name}` always counts as changed."));
        draft.advise("Use a value that the state keeps, such as the attribute of a resource that is replaced only when it should change.");
        draft.advise(format!("Or {ignored}"));
        draft.chain(Tracer::of_argument(history.viewer, history.change, place.steps()));
        draft.cure(Some(cause));
        draft.ignore(history.change, vec![outermost]);
        return Some(draft);
    }
    let lower = |value: &Value| value.as_str().map(str::to_lowercase);
    let (asked, returned) = (brief(wanted), brief(read));
    if was_configured_otherwise(place) {
        draft.why(format!("The configuration gave `{returned}` for the apply, but gives `{asked}` now: it depends on something that the apply itself changed."));
        draft.chain(Tracer::of_argument(history.viewer, history.change, place.steps()));
        draft.advise("Make it depend only on values that the apply leaves as they are.");
    } else if is_reordered(read, wanted) {
        let mut pairs = read.items().iter().zip(wanted.items()).enumerate();
        let (position, (first, _)) =
            pairs.find(|(_, (read, wanted))| !differ_only_in_blanks(read, wanted))?;
        let first = brief(&first.clone().marked(read.marks()));
        draft.why(format!(
            "The API returns the same elements in another order, with `{first}` at `[{position}]`."
        ));
        draft.why(format!(
            "The provider keeps `{}` as a list, in which order counts, so it sees a change each time.",
            place.name()
        ));
        draft.advise("Write the elements in the order that the API returns.");
        draft.advise(format!(
            "In the provider, making `{}` a set would end the diff; the what-if switch tries that.",
            place.name()
        ));
    } else if lower(read).is_some() && lower(read) == lower(wanted) {
        draft.why(format!("The configuration asks for `{asked}`, and the API returns `{returned}`. The provider counts case as a change."));
        draft.advise(format!("Write `{returned}`."));
    } else if is_blank(read) {
        draft.why(format!("The configuration asks for `{asked}`, but the API does not return it, so each refresh reads `{returned}`."));
        draft.advise("Check that the service takes this argument together with your other settings, and remove it if not.");
    } else if !is_configured(place) {
        draft.why(format!("The configuration leaves `{name}` unset, so the provider plans `{asked}`, but the API returns `{returned}`."));
        draft.advise("Set it to what the API returns.");
    } else {
        let leaves: Vec<_> =
            differences(wanted, read).iter().filter(|leaf| !leaf.is_blank()).map(described).collect();
        draft.why(format!("What is read back is not what the configuration asks for: {}.", listed(&leaves)));
        draft
            .advise("Write what the API returns, and check that no other resource manages the same setting.");
    }
    if let Some(note) = place.member.and_then(|member| member.facts().api_note()) {
        draft.why(note);
    }
    if let Some(span) = span_of(place)
        .filter(|_| is_configured(place) && !is_blank(read) && !read.deep_marks().contains(Marks::SENSITIVE))
    {
        draft.suggest(Remedy::Write(span, read.clone()));
    }
    draft.suggest(Remedy::NewerProvider(history.change.provider.name.to_string()));
    draft.advise(format!("As a last resort, {ignored}"));
    draft.ignore(history.change, vec![outermost]);
    Some(draft)
}

fn is_reordered(a: &Value, b: &Value) -> bool {
    let places = crate::assignment::assign(a.items(), b.items());
    let is_twin = |(at, item): (&Option<usize>, &Value)| {
        at.is_some_and(|at| differ_only_in_blanks(&a.items()[at], item))
    };
    let is_list = matches!(a.data(), planscope_value::Data::List(_));
    is_list
        && a.items().len() == b.items().len()
        && !places.is_sorted()
        && places.iter().zip(b.items()).all(is_twin)
}

/// Whether the apply before this plan evaluated the configuration to something else here.
fn was_configured_otherwise(place: &Place) -> bool {
    let history = place.history;
    let apply = &history.viewer.run.steps[history.step - 1];
    let configured = || {
        let changes = &apply.plan.as_ref()?.changes;
        let index = changes.partition_point(|change| change.address < history.change.address);
        let stages = &apply.applied.as_ref()?.final_plans.get(&index)?.stages;
        stages.config.at(place.steps()).filter(|_| changes[index].address == history.change.address)
    };
    configured()
        .zip(place.value(Moment::Config))
        .is_some_and(|(then, now)| !differences(then, now).is_empty())
}
