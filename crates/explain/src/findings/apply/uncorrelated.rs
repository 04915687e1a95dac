//! "Planned set element ... does not correlate with any element in actual", and its mirror image.

use planscope_scenario::Behaviour;
use planscope_scenario::report::FindingKind;
use planscope_value::{Step, Value};

use crate::chains::Tracer;
use crate::findings::diagnosis::{Draft, span_of};
use crate::findings::{Remedy, shortened};
use crate::history::Moment;
use crate::leaves::{Difference, differences, labels};
use crate::place::Place;
use crate::sets::is_unchanged;
use crate::shown::brief;
use crate::unknowns::Cause;
use crate::words::counted;

/// `element` belongs to the set at `moment`, which is one of the two plans.
pub fn explain<'a>(set: &Place<'a>, moment: Moment, element: &Value) -> Draft<'a> {
    let (history, name, elements) = (set.history, set.name(), set.elements(moment));
    let position = elements.iter().position(|item| item.clone().unmarked() == *element).unwrap_or_default();
    let thread = set.threads(moment).get(position).copied().unwrap_or_default();
    // Users know an element by what they wrote, not by what the API added.
    let (named_at, named) =
        set.position(Moment::Config, thread).map_or((moment, position), |written| (Moment::Config, written));
    let label = labels(&set.elements(named_at)).into_iter().nth(named).unwrap_or_default();
    let versions = set.child(&Step::Index(thread));
    let pair = versions.value(Moment::Planned).zip(versions.value(Moment::FinalPlanned));
    let mut leaves = pair.map(|(planned, actual)| differences(planned, actual)).unwrap_or_default();
    leaves.retain(|leaf| !leaf.is_resolution());

    let only_blanks = !leaves.is_empty() && leaves.iter().all(Difference::is_blank);
    let cause = set.value(Moment::Config).and_then(|config| Cause::of(history.viewer, config));
    let reread = set.value(Moment::Prior).zip(set.value(Moment::FinalPrior));
    let reread = reread.map(|(refreshed, loaded)| differences(refreshed, loaded)).unwrap_or_default();
    let draft =
        |what: &str| Draft::about(set, FindingKind::ElementDoesNotCorrelate, format!("Apply fails: {what}"));
    let mut draft = match (&cause, reread.first()) {
        (Some(cause), _) if only_blanks && is_unchanged(set, Moment::FinalPrior, Moment::FinalPlanned) => {
            let mut draft = draft(&format!("an unknown in one `{name}` makes another differ from its plan"));
            unknown_turned_out_unchanged(&mut draft, set, cause);
            draft
        }
        (_, Some(leaf)) => {
            let mut draft = draft(&format!(
                "plan and apply read the same state differently, so an untouched `{name}` differs"
            ));
            draft.look_at(span_of(&versions));
            state_read_twice(&mut draft, set, leaf);
            draft
        }
        _ => {
            let mut draft = draft(&format!("one `{name}` no longer matches its plan"));
            draft.blame(cause.as_ref());
            if cause.is_some() {
                draft.why(format!(
                    "The provider plans `{name}` one way with the unknown, and another way once it is known."
                ));
            }
            draft.advise("Apply again: what the failed apply created is known from then on.");
            draft.cure(cause.as_ref());
            draft.upgrade_provider(&history.change.provider.name);
            draft
        }
    };
    if cause.is_some() {
        draft.chain(Tracer::of_argument(history.viewer, history.change, set.steps()));
    }
    let more = if leaves.len() > 1 {
        format!(" (and {})", counted(leaves.len() - 1, "more field"))
    } else {
        String::new()
    };
    let sentence = match leaves.first() {
        Some(leaf) => format!(
            "So in the `{name}` with `{label}`, `{}` is `{}` in the plan but `{}` at apply{more}, and Terraform finds no match.",
            shortened(leaf).path,
            side(leaf.from.as_ref()),
            side(leaf.to.as_ref())
        ),
        None => {
            format!("Terraform plans again during apply, and finds no match for the `{name}` with `{label}`.")
        }
    };
    draft.why_at(span_of(&versions), sentence);
    draft
}

fn side(value: Option<&Value>) -> String {
    value.map_or_else(|| "absent".to_owned(), brief)
}

/// The first plan rebuilt the set and the second kept it.
fn unknown_turned_out_unchanged<'a>(draft: &mut Draft<'a>, set: &Place, cause: &Cause<'a>) {
    let position = set.elements(Moment::Config).iter().position(|element| !element.is_wholly_known());
    let holder = position
        .and_then(|position| span_of(&set.child(&Step::Index(set.threads(Moment::Config)[position]))));
    draft.look_at(holder);
    draft.blame(Some(cause));
    draft.why_at(holder, format!(
        "The plan therefore rebuilds every `{}`. At apply the value turns out unchanged, so the provider keeps the old ones.",
        set.name()
    ));
    draft.cure(Some(cause));
    draft.advise("Or apply again: the value is known by then.");
}

/// The two plans started from states that differ.
fn state_read_twice(draft: &mut Draft, set: &Place, leaf: &Difference) {
    draft.why(format!(
        "The plan starts from the refresh, where `{}` is `{}`. Apply loads the state afresh, where it is `{}`.",
        shortened(leaf).path,
        side(leaf.from.as_ref()),
        side(leaf.to.as_ref())
    ));
    draft.why(format!("An edit to any `{}` makes the provider rebuild them all, and it does so differently from the two starts.", set.name()));
    draft.upgrade(Behaviour::RefreshNormalisesBlocks);
    draft.advise("Plan with `-refresh=false`, so that both plans start from the stored state.");
    draft.suggest(Remedy::NoRefresh);
}
