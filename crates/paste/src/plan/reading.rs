//! A plan as it should read: what really changes, what is noise, and what forces a replacement.

use planscope_explain::words::{counted, listed};
use planscope_explain::{Comparing, compare_values};
use planscope_scenario::report::ChangeAction::{
    Create, CreateThenDelete, Delete, DeleteThenCreate, NoOp, Read, Update,
};
use planscope_scenario::report::{
    Counts, PastedPlan, PlanVerdict, ResourceDiff, Status, Step, StepKind, Symptom,
};

use super::listing::Listing;
use super::{Change, Form, NO_ADDRESS, Plan, Values};
use crate::schemas::Schemas;

impl Plan<'_> {
    pub fn reading(&self, position: usize, schemas: &Schemas) -> PastedPlan {
        let counts = self.counts();
        let Listing { real, doubtful, noise, cut } = Listing::of(&self.changes, self.form, schemas);
        let outputs =
            self.outputs.as_ref().map(|(before, after)| compare_values(before, after, &Comparing::default()));
        let outputs = outputs.unwrap_or_default();
        let mut notes = self.gaps(counts, &cut);
        let verdict = match () {
            () if !real.is_empty() || self.outputs.is_some() => PlanVerdict::RealChanges,
            () if !notes.is_empty() => PlanVerdict::Incomplete,
            () if !noise.is_empty() => PlanVerdict::OnlyNoise,
            () => PlanVerdict::NoChanges,
        };
        let summary = summary(&real, noise.len(), outputs.len(), verdict);
        if self.form == Form::Stream && !self.changes.is_empty() {
            notes.push("The stream names the changes but holds no values, so none can be called noise. Paste `terraform show -json PLAN` for those.".to_owned());
        }
        let mut changes = real;
        changes.extend(doubtful.into_iter().chain(noise));
        // Most drift is the refresh turning nulls into empty values.
        let Listing { real: mut drift, doubtful, .. } = Listing::of(&self.drift, self.form, schemas);
        drift.extend(doubtful);
        let status = if verdict == PlanVerdict::NoChanges { Status::Empty } else { Status::Changes };
        PastedPlan {
            position,
            label: self.label.clone(),
            verdict,
            summary,
            step: Step { kind: StepKind::Plan, status, counts, changes, drift, outputs, ..Step::default() },
            notes,
            has_values: self.form == Form::Json && !self.changes.is_empty(),
        }
    }

    fn counts(&self) -> Counts {
        let count = |own| self.changes.iter().filter(|change| change.action == own).count();
        let replaced = count(DeleteThenCreate) + count(CreateThenDelete);
        let import = self.stated.map_or(0, |stated| stated.import);
        Counts {
            import,
            add: count(Create) + replaced,
            change: count(Update),
            destroy: count(Delete) + replaced,
        }
    }

    /// What the paste lacks.
    fn gaps(&self, counts: Counts, cut: &[String]) -> Vec<String> {
        let total = |counts: Counts| {
            format!("{} to add, {} to change and {} to destroy", counts.add, counts.change, counts.destroy)
        };
        let cut: Vec<_> = cut.iter().map(|address| format!("`{address}`")).collect();
        let gaps = [
            self.errored.then(|| "Terraform stopped at an error, so this is only part of a plan.".to_owned()),
            self.is_cut.then(|| "The JSON is cut off or damaged. These are the changes that are whole in it; there may be more.".to_owned()),
            self.changes.iter().any(|change| change.address == NO_ADDRESS).then(|| "The start of a resource is missing, and with it the address.".to_owned()),
            (!cut.is_empty()).then(|| format!("Lines of {} are missing or can't be read, so only part of the change is shown.", listed(&cut))),
            match self.stated {
                None if self.form != Form::Json && !self.errored => Some("The plan's last line is missing, so more changes may follow.".to_owned()),
                Some(stated) if stated != counts => Some(format!("Terraform counts {}, but the paste holds {}.", total(stated), total(counts))),
                _ => None,
            },
        ];
        gaps.into_iter().flatten().collect()
    }

    /// What a run must show to be the same as this plan.
    pub fn symptoms(&self) -> Vec<Symptom> {
        let telling = self
            .changes
            .iter()
            .filter(|change| change.address != NO_ADDRESS && !matches!(change.action, NoOp | Read));
        let symptom = |change: &Change| {
            let Values { before, after, .. } =
                if change.action == Update { (change.values)() } else { Values::NONE };
            let changed = after
                .entries()
                .iter()
                .filter(|(name, value)| before.get(name) != Some(value) && !name.starts_with('('));
            Symptom::Change {
                address: change.address.to_string(),
                action: change.action,
                attributes: changed.map(|(name, _)| name.to_string()).collect(),
            }
        };
        telling.take(crate::MAX_FAILURES).map(symptom).collect()
    }
}

fn summary(real: &[ResourceDiff], noisy: usize, outputs: usize, verdict: PlanVerdict) -> String {
    let mut totals = [
        ("to destroy", 0),
        ("to replace", 0),
        ("to update", 0),
        ("to create", 0),
        ("to read", 0),
        ("only in the state", 0),
    ];
    for diff in real {
        let place = match diff.action {
            Delete => 0,
            DeleteThenCreate | CreateThenDelete => 1,
            Update => 2,
            Create => 3,
            Read => 4,
            _ => 5,
        };
        totals[place].1 += 1;
    }
    let parts =
        totals.iter().filter(|(_, count)| *count > 0).map(|(words, count)| format!("{count} {words}"));
    let parts: Vec<_> = parts.chain((outputs > 0).then(|| counted(outputs, "output"))).collect();
    let rest = if noisy > 0 { format!(" Noise only: {}.", counted(noisy, "update")) } else { String::new() };
    match verdict {
        PlanVerdict::RealChanges => format!("Real changes: {}.{rest}", parts.join(", ")),
        PlanVerdict::Incomplete => format!("No real change is in sight, but the plan is incomplete.{rest}"),
        PlanVerdict::OnlyNoise => format!("Nothing really changes.{rest}"),
        PlanVerdict::NoChanges => "No changes.".to_owned(),
    }
}
