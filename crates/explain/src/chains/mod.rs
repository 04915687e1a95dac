//! Cause chains: from an effect back to what started it, one link for each place in the source.

mod actions;
mod dependencies;
mod references;

use planscope_core::{Action, AddressPattern, InstanceAddress, Plan, ResourceChange, Run, Site, Step};
use planscope_scenario::report::{Chain, Source, StepKind};
use planscope_syntax::{Expr, Span};
use planscope_value::{Path, Value};

pub use actions::{transition, trigger, tying_dependency, written_at};
pub use dependencies::{Cycle, cycles, dependency_path, edge};
pub use references::Sought;

use crate::Viewer;
use crate::locate::{Held, Spot};
use crate::unknowns::Cause;

const MAX_LINKS: usize = 40;
/// Of one kind, about one resource.
const MAX_CHAINS: usize = 8;

/// Follows one cause.
pub struct Tracer<'a> {
    viewer: Viewer<'a>,
    pub links: Vec<Source>,
    /// The nearest expression that turned a collection with an unknown in it into an unknown collection.
    pub spreader: Option<(Expr, String)>,
    /// The last reference followed, which leads to where the value starts.
    pub last_reference: Option<Span>,
    /// The resources whose actions were already explained.
    seen: Vec<&'a InstanceAddress>,
}

impl<'a> Tracer<'a> {
    pub fn new(viewer: Viewer<'a>) -> Self {
        Self { viewer, links: vec![], spreader: None, last_reference: None, seen: vec![] }
    }

    /// Why the value of an expression is unknown, or else why it is sensitive.
    pub fn of_value(viewer: Viewer<'a>, site: &Site<'a>, held: &Held, value: &Value) -> Self {
        let mut tracer = Self::new(viewer);
        if let Some(sought) = Sought::in_value(value) {
            tracer.follow(
                site,
                &format!("`{}`", held.names.join(".")),
                std::slice::from_ref(held),
                &sought,
                None,
            );
        }
        tracer
    }

    /// The same for the expression at a span, in the first scope where its value holds that unknown.
    pub fn of_span(viewer: Viewer<'a>, span: Span, value: &Value) -> Self {
        let traced = Sought::in_value(value).and_then(|sought| {
            Spot::all(viewer.step, span).find_map(|spot| {
                let site = spot.sites().into_iter().find(|site| sought.is_in(site, &spot.held.expr))?;
                let held = Held { names: vec![spot.held.names.last()?.clone()], ..spot.held };
                Some(Self::of_value(viewer, &site, &held, value))
            })
        });
        traced.unwrap_or_else(|| Self::new(viewer))
    }

    /// Why a place in a resource is unknown, or else why it differs from the state.
    pub fn of_argument(
        viewer: Viewer<'a>,
        change: &'a ResourceChange,
        path: &[planscope_value::Step],
    ) -> Self {
        let mut tracer = Self::new(viewer);
        tracer.seen.push(&change.address);
        tracer.argument(change, path);
        tracer
    }

    pub fn of_action(viewer: Viewer<'a>, change: &'a ResourceChange) -> Self {
        let mut tracer = Self::new(viewer);
        tracer.action(change);
        tracer
    }

    fn link(&mut self, sentence: String, span: Option<Span>) {
        self.links.push(self.viewer.source(sentence, span));
    }

    fn is_full(&self) -> bool {
        self.links.len() >= MAX_LINKS
    }

    fn titled(self, question: String) -> Chain {
        Chain { question, links: self.links }
    }
}

pub fn change_at<'a>(plan: &'a Plan, address: &InstanceAddress) -> Option<&'a ResourceChange> {
    let index = plan.changes.partition_point(|change| change.address < *address);
    plan.changes.get(index).filter(|change| change.address == *address)
}

pub fn change_named<'a>(plan: &'a Plan, address: &str) -> Option<&'a ResourceChange> {
    change_at(plan, &AddressPattern::parse(address).ok()?.instance()?)
}

/// The apply that left the state from which this step starts.
pub fn last_apply(viewer: Viewer<'_>) -> Option<&Step> {
    let earlier = viewer.run.steps.iter().take_while(|step| !std::ptr::eq(*step, viewer.step));
    earlier.filter(|step| step.kind == StepKind::Apply).last()
}

/// The answer to each "why" about a resource instance, a block, or `output.NAME`.
pub fn chains(run: &Run, step: usize, address: &str) -> Vec<Chain> {
    // An apply carries out the plan before it, and that is where things were unknown.
    let is_apply = run.steps.get(step).is_some_and(|step| step.kind == StepKind::Apply);
    let Some(step) = run.steps.get(step - usize::from(is_apply)) else { return vec![] };
    let viewer = Viewer { run, step };
    let mut found: Vec<_> = cycles(viewer)
        .into_iter()
        .filter(|cycle| cycle.members.iter().any(|member| member == address))
        .map(|cycle| Chain { question: "Where is the cycle?".to_owned(), links: cycle.links })
        .collect();
    if let Some(plan) = step.plan.as_deref() {
        for refused in plan.unknown_repetitions.iter().filter(|refused| refused.address == address) {
            let question = format!("Why does `{}` fail?", refused.argument);
            found.push(Tracer::of_span(viewer, refused.span, &refused.value).titled(question));
        }
        found.extend(change_named(plan, address).into_iter().flat_map(|change| of_change(viewer, change)));
    }
    found.extend(address.strip_prefix("output.").and_then(|name| {
        let site = step.sites(planscope_core::config::ROOT).pop()?;
        let expr = &site.module().outputs.get(name)?.value;
        of_expression(viewer, &site, &format!("`{address}`"), expr, &site.value(expr)?)
    }));
    found.retain(|chain| !chain.links.is_empty());
    found
}

/// Why the value is unknown or sensitive, if it is.
pub fn of_expression<'a>(
    viewer: Viewer<'a>,
    site: &Site<'a>,
    subject: &str,
    expr: &Expr,
    value: &Value,
) -> Option<Chain> {
    let what = if value.is_wholly_known() { "sensitive" } else { "unknown" };
    let mut tracer = Tracer::new(viewer);
    tracer.follow(site, subject, &[Held::new("", expr)], &Sought::in_value(value)?, None);
    (!tracer.links.is_empty()).then(|| tracer.titled(format!("Why is it {what}?")))
}

fn of_change<'a>(viewer: Viewer<'a>, change: &'a ResourceChange) -> Vec<Chain> {
    let question = match change.action {
        Action::NoOp => return vec![],
        _ if viewer.step.kind == StepKind::Replan => "Why does this diff come back?",
        Action::Create => "Why is it created?",
        Action::Read => "Why is it read during apply?",
        Action::Update => "Why is it updated?",
        Action::Delete => "Why is it destroyed?",
        Action::Forget => "Why is it forgotten?",
        Action::DeleteThenCreate | Action::CreateThenDelete => "Why is it replaced?",
    };
    let mut found = vec![Tracer::of_action(viewer, change).titled(question.to_owned())];
    for path in change.replace_paths.iter().skip(1).take(MAX_CHAINS) {
        let mut tracer = Tracer::new(viewer);
        tracer.forces_replacement(change, path);
        found.push(tracer.titled("What else replaces it?".to_owned()));
    }
    let configured = change.stages.as_ref().map_or(&change.after, |stages| &stages.config);
    let is_passed_in = |value: &Value| {
        Cause::of(viewer, value)
            .is_some_and(|cause| cause.change.is_none_or(|source| source.address != change.address))
    };
    let is_told = |name: &str| {
        change
            .replace_paths
            .iter()
            .any(|path| path.first().and_then(planscope_value::Step::name) == Some(name))
    };
    let unknown = configured.entries().iter().filter(|(name, value)| is_passed_in(value) && !is_told(name));
    for (name, _) in unknown.take(MAX_CHAINS) {
        let tracer = Tracer::of_argument(viewer, change, &Path::attribute(name.clone()));
        if !found[0].links.ends_with(&tracer.links) {
            found.push(tracer.titled(format!("Why is `{name}` unknown?")));
        }
    }
    found
}
