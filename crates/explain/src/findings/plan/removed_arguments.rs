//! An argument or a last block was deleted, and the provider reads that as "leave it as it is".

use planscope_core::Action;
use planscope_provider::schema::Member;
use planscope_scenario::report::FindingKind;
use planscope_value::{Step, Value};

use crate::chains::{change_at, last_apply};
use crate::findings::diagnosis::Draft;
use crate::findings::{Diagnosis, Remedy};
use crate::history::History;
use crate::leaves::is_blank;
use crate::place::Place;
use crate::shown::brief;
use crate::words::counted;

pub fn find(history: History) -> Vec<Diagnosis> {
    let change = history.change;
    let configs = || {
        let earlier = change_at(last_apply(history.viewer)?.plan.as_deref()?, &change.address)?;
        Some((&earlier.stages.as_ref()?.config, &history.stages()?.config))
    };
    let stays = matches!(change.action, Action::NoOp | Action::Update);
    let Some((then, now)) = stays.then(configs).flatten() else { return vec![] };
    let is_kept = |(name, value): &&(planscope_value::EcoString, Value)| {
        let is_unset =
            now.get(name).is_some_and(|now| now.is_null() || (now.as_items().is_some() && is_blank(now)));
        let kept = change.before.get(name).filter(|kept| Some(*kept) == change.after.get(name));
        !is_blank(value) && is_unset && kept.is_some_and(|kept| !is_blank(kept))
    };
    let kept = then.entries().iter().filter(is_kept);
    kept.filter_map(|(name, _)| explain(&Place::root(history).child(&Step::Attribute(name.clone()))))
        .collect()
}

fn explain(place: &Place) -> Option<Diagnosis> {
    let (name, member, kept) = (place.name(), place.member?, place.value(crate::history::Moment::Prior)?);
    if member.facts().default.as_ref() == Some(kept) {
        return None;
    }
    if member.inner().is_none() {
        let title = format!("Deleting `{name}` changes nothing: it stays `{}`", brief(kept));
        let mut draft = Draft::about(place, FindingKind::ArgumentKept, title);
        draft.why(format!("When `{name}` is left out, the provider keeps whatever the object has, rather than going back to a default."));
        draft.advise("To change it, write the value that you want.");
        return Some(draft.done());
    }
    let title = format!(
        "Deleting the last `{name}` block changes nothing: the object keeps {}",
        counted(kept.element_count(), "element")
    );
    let mut draft = Draft::about(place, FindingKind::BlocksKept, title);
    draft.why(format!(
        "With no `{name}` written, the provider takes it as not managed here, and keeps what the object has."
    ));
    if let Member::Attribute(attribute) = member {
        draft.advise(format!("To remove them all, write `{name} = []`."));
        draft.suggest(Remedy::Empty(place.history.change.declaration.clone()?, attribute.name.clone()));
    } else {
        draft.advise("Keep the block, with the settings that switch it off.");
    }
    Some(draft.done())
}
