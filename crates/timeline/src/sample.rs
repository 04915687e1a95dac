//! What is kept of one run.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use planscope_scenario::report::{
    ChangeNode, Counts, NodeKind, Outcome, OutcomeKind, ProviderChoice, Report, ShownKind, Status, Step,
    StepKind,
};
use planscope_scenario::{Behaviour, Severity};
use rustc_hash::FxHasher;

const MAX_DETAIL_CHARS: usize = 200;

/// How a pack refuses a name that it does not have.
const UNKNOWN_NAMES: [&str; 7] = [
    "Unsupported argument",
    "Unsupported block type",
    "Unsupported attribute",
    "Invalid resource type",
    "Invalid data source",
    "invalid or unknown key",
    "doesn't support",
];

pub struct Sample {
    pub outcome: Outcome,
    /// The behaviours that the run asked about, but for those that only change its wording.
    pub consulted: Vec<Behaviour>,
    pub providers: Vec<ProviderChoice>,
    /// How each attribute in the plans is treated, by resource type and path.
    pub treatments: BTreeMap<(String, String), Treatment>,
    /// The title of the first finding.
    pub finding: Option<String>,
    /// The kind of the first step that fails, and the headlines of its errors.
    pub failure: Option<(StepKind, BTreeSet<String>)>,
    /// Stands for the planned values and the outputs.
    pub digest: u64,
    course: Vec<(Status, Counts)>,
}

#[derive(Clone, Copy, Default)]
pub struct Treatment {
    /// Whether it is a set, for a list or a set.
    pub is_set: Option<bool>,
    pub forces_replacement: bool,
    pub is_computed: bool,
}

impl Sample {
    pub fn new(report: &Report, mut consulted: Vec<Behaviour>) -> Self {
        consulted.retain(|behaviour| behaviour.row().prints.is_empty());
        let failed = report.steps.iter().find(|step| step.status == Status::Error);
        let (mut treatments, mut hasher) = (BTreeMap::new(), FxHasher::default());
        for step in report.steps.iter().filter(|step| step.status != Status::Error) {
            for change in &step.changes {
                walk(change.attributes.as_deref().unwrap_or_default(), &mut |node| {
                    hash_value(node, &mut hasher);
                    if let Some(path) = node.schema_path.as_ref().filter(|_| step.kind != StepKind::Apply) {
                        let key = (change.resource_type.clone(), path.clone());
                        treatments.entry(key).or_insert_with(Treatment::default).add(node);
                    }
                });
            }
            if step.kind == StepKind::Apply {
                walk(&step.outputs, &mut |node| hash_value(node, &mut hasher));
            }
        }
        let counts = |step: &Step| if step.status == Status::Error { Counts::default() } else { step.counts };
        Self {
            outcome: outcome(report, failed),
            consulted,
            providers: report.providers.clone(),
            treatments,
            finding: report.findings.first().map(|finding| finding.title.clone()),
            failure: failed.map(|step| (step.kind, headlines(step).map(str::to_owned).collect())),
            digest: hasher.finish(),
            course: report.steps.iter().map(|step| (step.status, counts(step))).collect(),
        }
    }

    /// Whether the same steps end the same way, with the same numbers of changes.
    pub fn goes_as(&self, other: &Self) -> bool {
        self.course == other.course
    }

    /// It failed before there was any plan.
    pub fn is_refused(&self) -> bool {
        self.failure.as_ref().is_some_and(|(kind, _)| matches!(kind, StepKind::Validate | StepKind::Plan))
    }

    pub fn names_something_unknown(&self) -> bool {
        let mut headlines = self.failure.iter().flat_map(|(_, headlines)| headlines);
        self.is_refused()
            && headlines.any(|headline| UNKNOWN_NAMES.iter().any(|words| headline.contains(words)))
    }

    pub fn not_comparable(&self) -> Outcome {
        Outcome { kind: OutcomeKind::NotComparable, summary: "Not comparable".into(), ..self.outcome.clone() }
    }
}

impl Treatment {
    fn add(&mut self, node: &ChangeNode) {
        // The blocks of a list stand one by one, and those of a set below one node.
        if matches!(node.kind, NodeKind::Set | NodeKind::List | NodeKind::Block) {
            self.is_set = Some(node.kind == NodeKind::Set || self.is_set == Some(true));
        }
        self.forces_replacement |= node.forces_replacement;
        self.is_computed |= node.range.is_none()
            && node
                .after
                .as_ref()
                .is_some_and(|after| after.kind == ShownKind::Unknown && after.origin.is_none());
    }
}

fn walk(nodes: &[ChangeNode], visit: &mut dyn FnMut(&ChangeNode)) {
    for node in nodes {
        visit(node);
        walk(&node.children, visit);
    }
}

/// Only what the configuration decides counts, since the rest is made up or comes with the provider.
fn hash_value(node: &ChangeNode, hasher: &mut FxHasher) {
    if let Some(after) = node.after.as_ref().filter(|after| !after.invented && node.range.is_some()) {
        (&node.name, &after.text).hash(hasher);
    }
}

fn headlines(step: &Step) -> impl Iterator<Item = &str> {
    let errors = step.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    errors.map(|error| error.summary.lines().next().unwrap_or_default())
}

fn outcome(report: &Report, failed: Option<&Step>) -> Outcome {
    let plans = |kind| report.steps.iter().filter(move |step| step.kind == kind);
    let (kind, summary, detail) = if let Some(step) = failed {
        let headline = headlines(step).next().unwrap_or_default();
        let detail = match headline.char_indices().nth(MAX_DETAIL_CHARS) {
            Some((cut, _)) => format!("{}…", &headline[..cut]),
            None => headline.to_owned(),
        };
        (OutcomeKind::Fails, format!("{} fails", step_title(report, step)), detail)
    } else if let Some(step) = plans(StepKind::Replan).find(|step| step.status == Status::Changes) {
        (OutcomeKind::DiffReturns, "The diff returns".into(), format!("Planned again: {}", tally(step)))
    } else {
        let detail = plans(StepKind::Plan).next_back().map(|step| format!("Planned: {}", tally(step)));
        (OutcomeKind::Passes, "No problem found".into(), detail.unwrap_or_default())
    };
    Outcome { kind, summary, detail }
}

/// Such as `Apply`, or where there are several revisions, `Step 2: Apply`.
pub fn step_title(report: &Report, step: &Step) -> String {
    if report.steps.last().is_some_and(|last| last.revision > 0) {
        format!("Step {}: {}", step.revision + 1, step.kind.title())
    } else {
        step.kind.title().to_owned()
    }
}

fn tally(step: &Step) -> String {
    let Counts { import, add, change, destroy } = step.counts;
    let all = [(import, "import"), (add, "add"), (change, "change"), (destroy, "destroy")];
    let present: Vec<_> = all
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, verb)| format!("{count} to {verb}"))
        .collect();
    match step.status {
        Status::Empty => "no changes".to_owned(),
        _ if present.is_empty() => "no change to any resource".to_owned(),
        _ => present.join(", "),
    }
}
