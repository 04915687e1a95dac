//! "diffs didn't match during apply", and a splat that an apply lists in another order than its plan.

use planscope_core::legacy::MismatchReason;
use planscope_provider::FlatDiff;
use planscope_scenario::Behaviour;
use planscope_scenario::report::FindingKind;

use crate::Viewer;
use crate::chains::Tracer;
use crate::findings::Remedy;
use crate::findings::diagnosis::{Draft, span_of};
use crate::history::Moment;
use crate::place::Place;
use crate::unknowns::Cause;

/// `place` is the top-level attribute that the error names.
pub fn mismatch<'a>(place: &Place<'a>) -> Option<Draft<'a>> {
    let (history, viewer) = (place.history, place.history.viewer);
    let (plan, apply) =
        (viewer.step.legacy.as_ref()?, viewer.run.steps.get(history.step + 1)?.legacy.as_ref()?);
    let changes = &viewer.step.plan.as_ref()?.changes;
    let mismatch = apply
        .mismatches
        .iter()
        .find(|mismatch| std::ptr::eq(&raw const changes[mismatch.change], history.change))?;
    let cause = [place, &Place::root(history)]
        .into_iter()
        .find_map(|place| Cause::of(viewer, place.value(Moment::Config)?));
    let name = place.name();

    let nested = match &mismatch.reason {
        MismatchReason::Missing(key) => plan
            .diffs
            .get(&mismatch.change)
            .zip(apply.diffs.get(&mismatch.change))
            .and_then(|(first, second)| unmarked_element(key, first, second)),
        _ => None,
    };
    let mut draft;
    if let Some(Unmarked { code, inner, blamed }) = nested {
        let title = format!("Apply fails: an unknown inside `{inner}` changes the hash code of its `{name}`");
        draft = Draft::about(place, FindingKind::DiffsDoNotMatch, title);
        let code = if place.is_sensitive() { String::new() } else { format!(" `{code}`") };
        let holder = crate::chains::written_at(
            history.change,
            &[name, inner].map(|name| planscope_value::Step::Attribute(name.into())),
        );
        draft.look_at(holder);
        draft.blame(cause.as_ref());
        draft.why_at(holder, format!(
            "The code of `{inner}` is marked `~`, as provisional, and feeds the code{code} of `{name}`. This version looks only one level deep, so it leaves that one unmarked."
        ));
        draft.why(format!("At apply both codes change. Terraform misses the old keys and names the first, `{blamed}`, which is innocent."));
        draft.upgrade(Behaviour::NestedUnknownsMarkSetElements);
    } else {
        let what = match &mismatch.reason {
            MismatchReason::Missing(_) => format!("loses a key of `{name}`"),
            MismatchReason::Extra(_) => format!("gains keys in `{name}`"),
            MismatchReason::Replacement { planned: true } => "no longer replaces the object".to_owned(),
            MismatchReason::Replacement { .. } | MismatchReason::Destroy => {
                "replaces the object after all".to_owned()
            }
        };
        draft = Draft::about(
            place,
            FindingKind::DiffsDoNotMatch,
            format!("Apply fails: the diff made again during apply {what}"),
        );
        draft.blame(cause.as_ref());
        draft.why_at(span_of(place), "Apply evaluates the block again with all values known, and that diff must have the same keys as the planned one.");
        draft.upgrade(Behaviour::UnknownListForcesNew);
    }
    draft.advise("Apply again: what the failed apply created is known from then on.");
    draft.cure(cause.as_ref());
    draft.chain(Tracer::of_argument(viewer, history.change, place.steps()));
    Some(draft)
}

/// A set element whose code changed though it had no `~`, while a set inside it had one.
struct Unmarked<'a> {
    code: &'a str,
    /// The name of the set inside.
    inner: &'a str,
    /// What follows the code in the key that the error names.
    blamed: &'a str,
}

fn unmarked_element<'a>(key: &'a str, first: &'a FlatDiff, second: &FlatDiff) -> Option<Unmarked<'a>> {
    let mut prefixes = key.match_indices('.').map(|(at, _)| &key[..=at]);
    let lost = prefixes.find(|prefix| !second.changes.keys().any(|other| other.starts_with(prefix)))?;
    let (inner, _) = first.changes.keys().find_map(|other| other.strip_prefix(lost)?.split_once(".~"))?;
    let code = lost.trim_end_matches('.').rsplit('.').next().filter(|code| code.parse::<u32>().is_ok())?;
    Some(Unmarked { code, inner: inner.rsplit('.').next()?, blamed: &key[lost.len()..] })
}

/// For a place that the apply before this plan gave another value than the plan does.
pub fn splat_order<'a>(place: &Place<'a>) -> Option<Draft<'a>> {
    let history = place.history;
    let apply = Viewer { step: &history.viewer.run.steps[history.step - 1], ..history.viewer };
    let splats = &apply.step.legacy.as_ref()?.sorted_splats;
    let address = history.change.address.to_string();
    let splat = splats.iter().find(|splat| splat.reader == address).or(splats.first())?;
    let (position, index) = (0..).zip(splat.order.iter()).find(|(position, index)| position != *index)?;
    let order: Vec<_> = splat.order.iter().take(position + 3).map(ToString::to_string).collect();

    let title = format!("Apply succeeds, but gives `{}` the value of the wrong instance", place.path);
    let mut draft = Draft::about(place, FindingKind::SplatOrder, title);
    draft.why_at(
        splat.span,
        format!("During apply only, this version sorts `{}` as text: {}, …", splat.splat, order.join(", ")),
    );
    draft.why(format!("So position {position} holds instance {index}. The check during apply compares keys and never values, so it passes."));
    draft.why("Each later plan uses the right order and offers a correction, and each apply writes the wrong values again.");
    if let Some(until) = Behaviour::SplatsSortedAsText.row().era.until {
        let release = history.viewer.step.terraform.product.release(until);
        draft.advise(format!("Use {} or later, which keeps the order of the indexes.", release.title()));
        draft.suggest(Remedy::Terraform(release));
    }
    draft.advise("Or find the position by name, with `index()` on a second splat of the same resource, which is in the same wrong order.");
    Some(draft)
}
