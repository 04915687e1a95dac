//! The track of one provider's packs.

use std::collections::BTreeMap;
use std::rc::Rc;

use planscope_scenario::report::{Choice, OutcomeKind, Stretch, Track};
use planscope_scenario::{Switch, Tweak};

use crate::sample::Sample;
use crate::search::{Pause, Search};

/// Each costs a run.
const MAX_SUSPECTS: usize = 32;

/// For each provider that has several packs, those packs from the oldest to the newest.
pub fn points(own: &Sample) -> Vec<Vec<Choice>> {
    let mut packs = BTreeMap::new();
    packs.extend(own.providers.iter().map(|provider| (&provider.name, &provider.available)));
    let several = packs.into_iter().filter(|(_, versions)| versions.len() > 1);
    several
        .map(|(name, versions)| {
            versions.iter().rev().map(|version| Choice::Provider(name.clone(), *version)).collect()
        })
        .collect()
}

pub fn track<E>(search: &mut Search<E>, own: &Sample, points: &[Choice]) -> Result<(), Pause<E>> {
    let Some(Choice::Provider(name, _)) = points.first() else { return Ok(()) };
    let in_use =
        own.providers.iter().rfind(|provider| provider.name == *name).and_then(|provider| provider.version);
    let mut stretches: Vec<Stretch> = vec![];
    let mut previous: Option<Rc<Sample>> = None;
    for choice in points {
        let sample = search.run(choice, &[])?;
        search.timeline.settled += 1;
        let (version, is_current) = (choice.version(), Some(choice.version()) == in_use);
        let is_foreign = !is_current && sample.names_something_unknown() && sample.failure != own.failure;
        let outcome = if is_foreign { sample.not_comparable() } else { sample.outcome.clone() };
        let earlier = previous.replace(Rc::clone(&sample)).zip(stretches.last_mut());
        let causes = match earlier {
            Some((before, stretch)) => {
                let was_foreign = stretch.outcome.kind == OutcomeKind::NotComparable;
                if was_foreign == is_foreign && (is_foreign || ends_alike(&before, &sample)) {
                    stretch.label = format!("{} to {version}", stretch.first.version());
                    stretch.last = choice.clone();
                    stretch.is_current |= is_current;
                    continue;
                }
                if was_foreign || is_foreign {
                    let lacking = if is_foreign { choice } else { &stretch.last };
                    vec![format!("The configuration uses a name that {} does not have.", lacking.title())]
                } else {
                    causes(search, (&stretch.last, &before), (choice, &sample))?
                }
            }
            None => vec![],
        };
        let (first, last) = (choice.clone(), choice.clone());
        stretches.push(Stretch { first, last, label: version.to_string(), is_current, outcome, causes });
    }
    search.timeline.tracks.push(Track { subject: name.clone(), stretches });
    Ok(())
}

fn ends_alike(a: &Sample, b: &Sample) -> bool {
    a.goes_as(b) && a.failure == b.failure
}

/// Gives one pack the other's treatment of attributes by what-if switches, then takes back each switch that the
/// change can do without.
fn causes<E>(
    search: &mut Search<E>,
    before: (&Choice, &Sample),
    after: (&Choice, &Sample),
) -> Result<Vec<String>, Pause<E>> {
    for ((choice, sample), (_, goal)) in [(before, after), (after, before)] {
        let mut tweaks = differences(sample, goal);
        if tweaks.is_empty() || !ends_alike(&*search.run(choice, &tweaks)?, goal) {
            continue;
        }
        for index in (0..tweaks.len()).rev() {
            let tweak = tweaks.remove(index);
            if tweaks.is_empty() || !ends_alike(&*search.run(choice, &tweaks)?, goal) {
                tweaks.insert(index, tweak);
            }
        }
        let is_forward = choice == before.0;
        return Ok(tweaks.iter().map(|tweak| sentence(after.0, tweak, is_forward)).collect());
    }
    let mut sentences = vec![format!(
        "The provider's own code differs between {} and {}.",
        before.0.version(),
        after.0.version()
    )];
    let troubled =
        [before, after].into_iter().filter(|(_, sample)| sample.outcome.kind != OutcomeKind::Passes);
    sentences.extend(troubled.filter_map(|(choice, sample)| {
        Some(format!("On {}: {}.", choice.version(), sample.finding.as_ref()?.trim_end_matches('.')))
    }));
    Ok(sentences)
}

fn differences(sample: &Sample, goal: &Sample) -> Vec<Tweak> {
    let tweaks = goal.treatments.iter().flat_map(|(key, wanted)| {
        let switches = sample.treatments.get(key).map(|actual| {
            let nesting = actual.is_set.zip(wanted.is_set).filter(|(actual, wanted)| actual != wanted);
            [
                nesting.map(|(_, is_set)| if is_set { Switch::Set } else { Switch::List }),
                (actual.forces_replacement != wanted.forces_replacement)
                    .then_some(Switch::ForceNew(wanted.forces_replacement)),
                (actual.is_computed != wanted.is_computed).then_some(Switch::Computed(wanted.is_computed)),
            ]
        });
        let tweak = |switch| Tweak { subject: key.0.clone(), path: key.1.clone(), switch };
        switches.into_iter().flatten().flatten().map(tweak)
    });
    tweaks.take(MAX_SUSPECTS).collect()
}

/// `is_forward` tells whether the switch leads to the later pack, or back from it.
fn sentence(later: &Choice, tweak: &Tweak, is_forward: bool) -> String {
    let (is_on, on, off) = match tweak.switch {
        Switch::ForceNew(is_on) => (is_on, "forces a replacement", "no longer forces a replacement"),
        Switch::Computed(is_on) => {
            (is_on, "is filled in by the provider", "is no longer filled in by the provider")
        }
        _ => (
            tweak.switch == Switch::Set,
            "is a set, so its order no longer counts",
            "is a list, so its order counts",
        ),
    };
    let change = if is_on == is_forward { on } else { off };
    let (parents, name) = tweak.path.rsplit_once('.').unwrap_or(("", &tweak.path));
    let place =
        if parents.is_empty() { tweak.subject.clone() } else { format!("{}.{parents}", tweak.subject) };
    format!("From {}: `{name}` {change} (in `{place}`).", later.version())
}
