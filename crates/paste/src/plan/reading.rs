//! A plan as it should read: what really changes, what is noise, and what forces a replacement.

use planscope_explain::words::{counted, listed};
use planscope_explain::{Comparing, compare_values, differences};
use planscope_provider::schema::Plugin;
use planscope_scenario::report::ChangeAction::{
    self, Create, CreateThenDelete, Delete, DeleteThenCreate, NoOp, Read, Update,
};
use planscope_scenario::report::{
    ChangeNode, Counts, PastedPlan, PlanVerdict, ResourceDiff, Status, Step, StepKind, Symptom,
};
use planscope_value::Value;

use super::{Change, Form, NO_ADDRESS, Plan};
use crate::Detail;
use crate::schemas::{Schemas, with_sets};

impl Plan<'_> {
    pub fn reading<'a>(&'a self, schemas: &Schemas, detail: Detail) -> PastedPlan {
        let counts = self.counts();
        let mut ranked: Vec<_> = self.changes.iter().collect();
        ranked.sort_by_key(|change| rank(change.action));
        let mut trees = 0;
        let diff = |change: &'a Change<'a>| {
            // Past the limit, a tree is built only to tell whether the change is noise.
            let Change { action, is_plainly_real, .. } = change;
            let has_two_sides = matches!(action, Update | DeleteThenCreate | CreateThenDelete);
            trees += usize::from(has_two_sides && *is_plainly_real);
            let with_tree =
                has_two_sides && (trees <= detail.trees || (*action == Update && !is_plainly_real));
            (change, self.diff(change, schemas, with_tree))
        };
        let mut changes: Vec<(&Change, _)> = ranked.into_iter().map(diff).collect();
        let noisy = changes.iter().filter(|(change, diff)| diff.is_noise() && !change.is_cut).count();
        let doubtful = changes.iter().filter(|(change, diff)| diff.is_noise() && change.is_cut).count();
        changes.sort_by_cached_key(|(_, diff)| diff.is_noise());
        let outputs =
            self.outputs.as_ref().map(|(before, after)| compare_values(before, after, &Comparing::default()));
        let outputs = outputs.unwrap_or_default();

        let mut notes = self.gaps(counts);
        let real = changes.len() - noisy - doubtful;
        let verdict = match () {
            () if real > 0 || self.outputs.is_some() => PlanVerdict::RealChanges,
            () if !notes.is_empty() => PlanVerdict::Incomplete,
            () if noisy > 0 => PlanVerdict::OnlyNoise,
            () => PlanVerdict::NoChanges,
        };
        let summary = summary(
            changes.iter().filter(|(_, diff)| !diff.is_noise()).map(|(_, diff)| diff),
            noisy,
            outputs.len(),
            verdict,
        );
        if self.form == Form::Stream && !changes.is_empty() {
            notes.push("The stream names the changes but holds no values, so none can be called noise. Paste `terraform show -json PLAN` for those.".to_owned());
        }
        let listed = detail.resources.min(changes.len());
        if self.drift.len() > detail.trees {
            notes.push(format!(
                "Of what changed outside Terraform, only the first {} resources were read.",
                detail.trees
            ));
        }
        if listed == changes.len() && trees > detail.trees {
            notes.push(format!(
                "Past the first {} real changes, some are listed without their attributes.",
                detail.trees
            ));
        }
        if listed < changes.len() {
            notes.push(format!("Only the first {listed} of {} resources are listed. The copy as Markdown and the command line go further.", changes.len()));
        }
        let listed = changes.into_iter().take(listed).map(|(change, diff)| match diff.attributes {
            None if detail.has_all_trees => self.diff(change, schemas, true),
            Some(tree) if change.is_cut => {
                ResourceDiff { attributes: Some(tree.into_iter().map(doubted).collect()), ..diff }
            }
            _ => diff,
        });
        let drift = self
            .drift
            .iter()
            .take(detail.trees)
            .map(|change| self.diff(change, schemas, detail.has_all_trees || change.action == Update));
        // Most drift is the refresh turning nulls into empty values.
        let drift = drift.filter(|diff| !diff.is_noise()).take(detail.resources);
        let status = if verdict == PlanVerdict::NoChanges { Status::Empty } else { Status::Changes };
        let step = Step {
            kind: StepKind::Plan,
            status,
            counts,
            changes: listed.collect(),
            drift: drift.collect(),
            outputs,
            ..Step::default()
        };
        PastedPlan {
            label: self.label.clone(),
            verdict,
            summary,
            step,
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
    fn gaps(&self, counts: Counts) -> Vec<String> {
        let total = |counts: Counts| {
            format!("{} to add, {} to change and {} to destroy", counts.add, counts.change, counts.destroy)
        };
        let cut: Vec<_> = self
            .changes
            .iter()
            .filter(|change| change.is_cut && change.address != NO_ADDRESS)
            .map(|change| format!("`{}`", change.address))
            .collect();
        let gaps = [
            self.errored.then(|| "Terraform stopped at an error, so this is only part of a plan.".to_owned()),
            self.is_cut.then(|| "The JSON is cut off or damaged. These are the changes that are whole in it; there may be more.".to_owned()),
            self.changes.iter().any(|change| change.address == NO_ADDRESS).then(|| "The start of a resource is missing, and with it the address.".to_owned()),
            (!cut.is_empty()).then(|| format!("Lines of {} are missing or can't be read, so an element may have lost its twin.", listed(&cut))),
            match self.stated {
                None if self.form != Form::Json && !self.errored => Some("The plan's last line is missing, so more changes may follow.".to_owned()),
                Some(stated) if stated != counts => Some(format!("Terraform counts {}, but the paste holds {}.", total(stated), total(counts))),
                _ => None,
            },
        ];
        gaps.into_iter().flatten().collect()
    }

    fn diff(&self, change: &Change, schemas: &Schemas, with_tree: bool) -> ResourceDiff {
        let tree = with_tree.then(|| self.tree(change, schemas));
        let is_blank = change.action == Update && self.form != Form::Stream && !change.is_cut;
        let unseen = tree.as_ref().filter(|nodes| is_blank && nodes.iter().all(|node| node.action == NoOp));
        let unseen = unseen
            .map(|_| "no value differs, so the change is in what is hidden or marked sensitive".to_owned());
        let reasons: Vec<_> = change.reasons.iter().cloned().chain(unseen).collect();
        ResourceDiff {
            address: change.address.clone(),
            resource_type: crate::address::resource_type(&change.address),
            action: change.action,
            headline: change.headline.clone(),
            reason: (!reasons.is_empty()).then(|| reasons.join("; ")),
            attributes: tree,
            ..ResourceDiff::default()
        }
    }

    fn tree(&self, change: &Change, schemas: &Schemas) -> Vec<ChangeNode> {
        let (mut before, mut after) = (change.values)();
        if before.is_null() && after.is_null() {
            return vec![];
        }
        // The packs of today do not fit the plans of 0.11, whose keys tell the sets anyway.
        let schema = (self.form != Form::Flat).then(|| schemas.of(&change.address, "")).flatten();
        if let Some(schema) = &schema {
            (before, after) = (with_sets(&before, &schema.block), with_sets(&after, &schema.block));
        }
        let blanks_are_noise = match &schema {
            Some(schema) => schema.plugin == Plugin::Sdk,
            None => self.form == Form::Flat || blanks_look_alike(&before, &after),
        };
        // The pack may be of another version, and must not hide an attribute that it lacks.
        let mut nodes = compare_values(
            &before,
            &after,
            &Comparing { schema: None, replace_paths: &change.replace_paths, blanks_are_noise },
        );
        if schema.is_none() && self.form != Form::Flat && !change.is_drift() {
            nodes.iter_mut().for_each(keep_only_set_noise);
        }
        nodes
    }

    /// What a run must show to be the same as this plan.
    pub fn symptoms(&self) -> Vec<Symptom> {
        let telling = self
            .changes
            .iter()
            .filter(|change| change.address != NO_ADDRESS && !matches!(change.action, NoOp | Read));
        let symptom = |change: &Change| {
            let (before, after) =
                if change.action == Update { (change.values)() } else { (Value::NULL, Value::NULL) };
            let changed = after
                .entries()
                .iter()
                .filter(|(name, value)| before.get(name) != Some(value) && !name.starts_with('('));
            Symptom::Change {
                address: change.address.clone(),
                action: change.action,
                attributes: changed.map(|(name, _)| name.to_string()).collect(),
            }
        };
        telling.take(crate::MAX_FAILURES).map(symptom).collect()
    }
}

/// Without a pack, 0 and false may differ from null to the provider. The SDK gives itself away by
/// turning empty strings into nulls too.
fn blanks_look_alike(before: &Value, after: &Value) -> bool {
    let blanks: Vec<_> =
        differences(before, after).into_iter().filter(planscope_explain::Difference::is_blank).collect();
    let sides = || blanks.iter().flat_map(|leaf| leaf.from.iter().chain(&leaf.to));
    sides().any(|value| value.as_str().is_some())
        || sides().all(|value| value.as_bool().is_none() && value.as_number().is_none())
}

/// Outside a set the SDK plans no update for a blank, so a provider that does may well mean it.
fn keep_only_set_noise(node: &mut ChangeNode) {
    if node.reading.is_none() {
        node.children.iter_mut().for_each(keep_only_set_noise);
        let mut changed = node.children.iter().filter(|child| child.action != NoOp).peekable();
        node.is_noise &= changed.peek().is_some() && changed.all(|child| child.is_noise);
    }
}

/// What is missing of a resource may be a real change.
fn doubted(node: ChangeNode) -> ChangeNode {
    ChangeNode { is_noise: false, ..node }
}

/// What destroys something comes first.
fn rank(action: ChangeAction) -> u8 {
    match action {
        Delete | DeleteThenCreate | CreateThenDelete => 0,
        Update => 1,
        _ => 2,
    }
}

fn summary<'a>(
    real: impl Iterator<Item = &'a ResourceDiff>,
    noisy: usize,
    outputs: usize,
    verdict: PlanVerdict,
) -> String {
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
