//! Writing a finding.

use planscope_core::{Action, ResourceChange};
use planscope_scenario::Behaviour;
use planscope_scenario::report::{Finding, FindingKind, Source};
use planscope_syntax::Span;

use super::Remedy;
use crate::Viewer;
use crate::chains::{Tracer, tying_dependency};
use crate::place::Place;
use crate::unknowns::Cause;

pub struct Diagnosis {
    pub finding: Finding,
    /// Best first.
    pub remedies: Vec<Remedy>,
}

impl Diagnosis {
    pub(super) fn note(&mut self, sentence: String) {
        self.finding.why.push(Source { label: sentence, range: None });
    }
}

pub struct Draft<'a> {
    viewer: Viewer<'a>,
    finding: Finding,
    remedies: Vec<Remedy>,
}

impl<'a> Draft<'a> {
    pub fn new(
        viewer: Viewer<'a>,
        kind: FindingKind,
        address: &dyn ToString,
        title: String,
        span: Option<Span>,
    ) -> Self {
        let step =
            viewer.run.steps.iter().position(|step| std::ptr::eq(step, viewer.step)).unwrap_or_default();
        // These are read from a plan, and show in its apply.
        let in_apply = (FindingKind::DiffsDoNotMatch..=FindingKind::InconsistentPlan).contains(&kind);
        let finding = Finding {
            kind,
            level: kind.level(),
            step: step + usize::from(in_apply),
            address: address.to_string(),
            title,
            range: span.map(|span| viewer.range(span)),
            why: vec![],
            chain: vec![],
            advice: vec![],
            remedies: 0,
            set: None,
        };
        Self { viewer, finding, remedies: vec![] }
    }

    /// About one place in a resource. If that is a set or inside one, the finding links to it.
    pub fn about(place: &Place<'a>, kind: FindingKind, title: String) -> Self {
        let history = place.history;
        let mut draft = Self::new(history.viewer, kind, &history.change.address, title, span_of(place));
        let set = if place.is_set() { Some(place.path.clone()) } else { place.outer_set.clone() };
        draft.finding.set = set.map(|path| history.set_ref(path));
        draft
    }

    pub fn look_at(&mut self, span: Option<Span>) {
        self.finding.range = span.map(|span| self.viewer.range(span)).or(self.finding.range.take());
    }

    pub fn why(&mut self, sentence: impl Into<String>) {
        self.why_at(None, sentence);
    }

    pub fn why_at(&mut self, span: impl Into<Option<Span>>, sentence: impl Into<String>) {
        self.finding.why.push(self.viewer.source(sentence.into(), span.into()));
    }

    pub fn why_all(&mut self, links: Vec<Source>) {
        self.finding.why.extend(links);
    }

    pub fn chain(&mut self, tracer: Tracer) {
        self.finding.chain = tracer.links;
    }

    pub fn advise(&mut self, sentence: impl Into<String>) {
        self.finding.advice.push(sentence.into());
    }

    pub fn suggest(&mut self, remedy: Remedy) {
        self.remedies.push(remedy);
    }

    /// Says where an unknown starts.
    pub fn blame(&mut self, cause: Option<&Cause>) {
        if let Some(cause) = cause {
            self.why_at(cause.span, &cause.sentence);
        }
    }

    /// How to have an unknown known in the plan.
    pub fn cure(&mut self, cause: Option<&Cause<'a>>) {
        let Some(change) = cause.and_then(|cause| cause.change) else { return };
        if let Some((_, entry)) = tying_dependency(self.viewer, change) {
            self.advise("Narrow the `depends_on` to what needs it, or read the data source outside it and pass the value in.");
            self.suggest(Remedy::DropDependency(entry.span));
        } else if change.action != Action::Read {
            let target = change.address.without_keys();
            self.advise(format!("Or apply in two rounds: first with `-target={target}`, then without."));
            self.suggest(Remedy::TwoRounds(target));
        }
    }

    /// The first later release with the behaviour, if this one lacks it.
    pub fn upgrade(&mut self, behaviour: Behaviour) {
        if let Some(release) = behaviour.row().era.arrival_after(self.viewer.step.terraform) {
            self.advise(format!("Use {} or later. {}", release.title(), behaviour.row().sentence));
            self.suggest(Remedy::Terraform(release));
        }
    }

    /// Returns whether there is a later version.
    pub fn upgrade_provider(&mut self, name: &str) -> bool {
        let mut choices = self.viewer.run.providers.iter();
        let choice =
            choices.find(|choice| choice.revision == self.viewer.step.revision && choice.name == name);
        let is_old = choice.is_some_and(|choice| {
            choice.version.is_some() && choice.available.first().copied() > choice.version
        });
        if is_old {
            self.advise(format!("The fault is the provider's, so try a later version of `{name}`."));
            self.suggest(Remedy::NewerProvider(name.to_owned()));
        }
        is_old
    }

    pub fn ignore(&mut self, change: &ResourceChange, paths: Vec<String>) {
        self.remedies
            .extend(change.declaration.clone().map(|declaration| Remedy::Ignore(declaration, paths)));
    }

    pub fn done(self) -> Diagnosis {
        Diagnosis {
            finding: Finding { remedies: self.remedies.len(), ..self.finding },
            remedies: self.remedies,
        }
    }
}

pub fn span_of(place: &Place) -> Option<Span> {
    place.written().map(|written| written.span)
}
