//! The track of Terraform, or of `OpenTofu`.

use std::collections::BTreeSet;
use std::rc::Rc;

use planscope_scenario::report::{Choice, Outcome, OutcomeKind, Reach, Stretch, Track};
use planscope_scenario::{Behaviour, Product, Terraform, Version};

use crate::sample::Sample;
use crate::search::{Pause, Search};

/// A release, which stands for all up to the next point.
struct Point {
    terraform: Terraform,
    sample: Rc<Sample>,
    outcome: Outcome,
}

/// The first release of each distinct set of behaviours, and the scenario's own.
pub fn points(product: Product, home: Terraform) -> Vec<Terraform> {
    let rows = Behaviour::ALL.iter().map(|behaviour| behaviour.row()).filter(|row| row.prints.is_empty());
    let (mut releases, mut versions) = (product.releases(), BTreeSet::new());
    let oldest = releases.next().map(|release| Version { patch: 0, ..release.version });
    let newest = releases.next_back().map(|release| release.version);
    let boundaries = rows.flat_map(|row| row.era.boundaries(product));
    versions.extend(boundaries.filter(|version| (oldest..=newest).contains(&Some(*version))).chain(oldest));
    versions.extend((home.product == product).then_some(home.version));
    versions.into_iter().map(|version| product.release(version)).collect()
}

pub fn track<E>(search: &mut Search<E>, points: &[Terraform]) -> Result<(), Pause<E>> {
    let mut stretches: Vec<Stretch> = vec![];
    let mut previous: Option<Point> = None;
    for (index, &terraform) in points.iter().enumerate() {
        let point = visit(search, terraform)?;
        search.timeline.settled += 1;
        let Some(point) = point else {
            previous = None;
            continue;
        };
        let last = last_before(terraform, points.get(index + 1));
        let is_current = search.is_chosen(terraform);
        match (&previous, stretches.last_mut()) {
            (Some(previous), Some(stretch)) if previous.ends_as(&point) => {
                stretch.label = label(stretch.first.version(), last.version, points.get(index + 1));
                stretch.last = Choice::Terraform(last);
                stretch.is_current |= is_current;
                if is_current {
                    stretch.outcome = point.outcome.clone();
                }
            }
            _ => stretches.push(Stretch {
                first: Choice::Terraform(terraform),
                last: Choice::Terraform(last),
                label: label(terraform.version, last.version, points.get(index + 1)),
                is_current,
                outcome: point.outcome.clone(),
                causes: match &previous {
                    Some(previous) if search.reach == Reach::Everything => causes(search, previous, &point)?,
                    _ => vec![],
                },
            }),
        }
        previous = Some(point);
    }
    let subject =
        points.first().filter(|_| !stretches.is_empty()).map(|first| first.product.name().to_owned());
    search.timeline.tracks.extend(subject.map(|subject| Track { subject, stretches }));
    Ok(())
}

/// Nothing comes back for a release that is out of reach.
fn visit<E>(search: &mut Search<E>, terraform: Terraform) -> Result<Option<Point>, Pause<E>> {
    let (home, is_near) = (search.home, search.reach == Reach::AtHand);
    let other_language = terraform.has(Behaviour::Hcl2) != home.has(Behaviour::Hcl2);
    if is_near && other_language {
        return Ok(None);
    }
    let sample = match search.release(terraform) {
        Err(Pause::Needs(_)) if is_near => return Ok(None),
        sample => sample?,
    };
    let lacks = |behaviour: &Behaviour| {
        behaviour.row().is_about_language() && home.has(*behaviour) && !terraform.has(*behaviour)
    };
    let lacks_name = sample.names_something_unknown() && !other_packs(&sample, &*search.own()?).is_empty();
    let is_foreign = other_language || lacks_name || sample.consulted.iter().any(lacks);
    let outcome =
        if is_foreign && sample.is_refused() { sample.not_comparable() } else { sample.outcome.clone() };
    Ok(Some(Point { terraform, sample, outcome }))
}

impl Point {
    fn ends_as(&self, other: &Self) -> bool {
        match [self, other].map(|point| point.outcome.kind == OutcomeKind::NotComparable) {
            [true, true] => true,
            [false, false] if self.terraform.has(Behaviour::Hcl2) == other.terraform.has(Behaviour::Hcl2) => {
                self.is_met_by(&other.sample)
            }
            [false, false] => self.sample.goes_as(&other.sample),
            _ => false,
        }
    }

    /// Old releases reword their errors too often for a headline to tell one failure from another.
    fn is_met_by(&self, sample: &Sample) -> bool {
        self.sample.goes_as(sample)
            && self.sample.digest == sample.digest
            && (!self.terraform.has(Behaviour::Hcl2) || self.sample.failure == sample.failure)
    }
}

/// Tries each behaviour that comes or goes between the two, alone: first whether it is enough to bring the
/// change about, and if none is, whether the change needs it.
fn causes<E>(search: &mut Search<E>, before: &Point, after: &Point) -> Result<Vec<String>, Pause<E>> {
    let differs = |behaviour: &Behaviour| before.terraform.has(*behaviour) != after.terraform.has(*behaviour);
    let asked = |behaviour: &Behaviour| {
        [before, after].iter().any(|point| point.sample.consulted.contains(behaviour))
    };
    let suspects: Vec<_> = Behaviour::ALL.iter().copied().filter(differs).filter(asked).collect();
    let only_in_detail = before.sample.goes_as(&after.sample);
    let mut found = vec![];
    if differs(&Behaviour::Hcl2) {
        found.push(Behaviour::Hcl2);
    }
    for (base, is_enough) in [(before, true), (after, false)] {
        if !found.is_empty() {
            break;
        }
        for &suspect in &suspects {
            let switched = search.release(Terraform { switched: Some(suspect), ..base.terraform })?;
            let arrives =
                if only_in_detail { after.is_met_by(&switched) } else { after.sample.goes_as(&switched) };
            if arrives == is_enough {
                found.push(suspect);
            }
        }
    }
    let version = after.terraform.version;
    let mut sentences: Vec<_> = found
        .iter()
        .map(|behaviour| {
            let when = if after.terraform.has(*behaviour) { "From" } else { "Only before" };
            format!("{when} {version}: {}", behaviour.row().sentence)
        })
        .collect();
    if found.iter().all(|behaviour| matches!(behaviour, Behaviour::Hcl2 | Behaviour::ProviderPlugins)) {
        sentences.extend(other_packs(&before.sample, &after.sample));
    }
    if sentences.is_empty() {
        sentences.push(format!("Several behaviours change in {version}, and no single one accounts for it."));
    }
    Ok(sentences)
}

fn other_packs(before: &Sample, after: &Sample) -> BTreeSet<String> {
    let changed = after.providers.iter().filter_map(|new| {
        let old = before.providers.iter().find(|old| old.name == new.name)?;
        let (name, old, new) = (&new.name, old.version?, new.version?);
        (old != new).then(|| format!("The provider changes with it, from {name} {old} to {new}."))
    });
    changed.collect()
}

/// The last release that `terraform` stands for.
fn last_before(terraform: Terraform, next: Option<&Terraform>) -> Terraform {
    if let Some(Terraform { version, .. }) = next.filter(|next| next.version.patch > 0) {
        return terraform.product.release(Version { patch: version.patch - 1, ..*version });
    }
    let earlier = terraform.product.releases().rfind(|release| next.is_none_or(|next| release < next));
    earlier.unwrap_or(terraform).max(terraform)
}

/// A series that is covered from its start, or to its end, goes without the third number.
fn label(first: Version, last: Version, next: Option<&Terraform>) -> String {
    let series = |version: Version| format!("{}.{}", version.major, version.minor);
    let runs_out = next.is_none_or(|next| next.version.patch == 0);
    let from = if first.patch == 0 && (runs_out || series(first) != series(last)) {
        series(first)
    } else {
        first.to_string()
    };
    let to = if runs_out && (first.patch == 0 || series(first) != series(last)) {
        series(last)
    } else {
        last.to_string()
    };
    if from == to { from } else { format!("{from} to {to}") }
}
