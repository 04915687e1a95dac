//! A step made ready to draw.

use planscope_scenario::report::{Column, Comparison, Joint, Row, SetElement, SetStep, SetStepKind as Kind};
use planscope_value::Step;

use super::hashing::element_hash;
use super::scene::{Judge, Scene};
use super::story::{At, Story};
use crate::history::Moment;
use crate::pairing::{Group, letter, shown_differences, shown_leaves};
use crate::sets::{link, sets_inside};

/// Up to this many rows keep the order of the source, so that no element moves until the check.
const STEADY_ROWS: usize = 6;

impl Story<'_> {
    pub fn step(&self, scene: Scene, most_rows: usize) -> SetStep {
        let mut groups: Vec<_> = scene.groups.iter().collect();
        if groups.len() > STEADY_ROWS {
            groups.sort_by_cached_key(|group| self.dullness(&scene, group));
        } else if scene.kind == Kind::Check {
            groups.sort_by_key(|group| !self.is_refused(group));
        }
        let elements = Comparison {
            from: scene.from.map(|(from, _)| self.column(from)),
            to: self.column(scene.to),
            rows: groups.iter().take(most_rows).map(|group| self.row(&scene, group, most_rows)).collect(),
            omitted: groups.len().saturating_sub(most_rows),
        };
        let span = scene.subject.and_then(|at| self.threads[self.thread(at)].span).or_else(|| {
            let spans = self.threads.iter().filter_map(|thread| thread.span);
            Some(spans.clone().min()?.to(spans.max()?))
        });
        SetStep {
            kind: scene.kind,
            weight: scene.weight,
            rule: scene.rule.to_owned(),
            range: span
                .or_else(|| Some(self.set.written()?.span))
                .map(|span| self.set.history.viewer.range(span)),
            elements,
            sentence: scene.sentence,
        }
    }

    /// Least for the row that the sentence is about, then for those where something happens.
    fn dullness(&self, scene: &Scene, group: &Group) -> (bool, bool, bool, bool) {
        let olds = scene.from.iter().flat_map(|(from, _)| group.olds.iter().map(|old| (*from, *old)));
        let elements: Vec<At> = olds.chain(group.news.iter().map(|new| (scene.to, *new))).collect();
        let is_dull = group.news.len() < 2 && (scene.from.is_none() || group.is_match);
        (
            !scene.subject.is_some_and(|subject| elements.contains(&subject)),
            !elements.iter().any(|at| self.is_blamed(*at)),
            group.differences.iter().all(crate::leaves::Difference::is_blank) && (is_dull || group.is_pair()),
            is_dull,
        )
    }

    fn column(&self, moment: Moment) -> Column {
        let is_legacy = self.set.history.is_legacy();
        let title = match moment {
            Moment::Proposed if is_legacy => "In the plan",
            Moment::FinalProposed if is_legacy => "At apply",
            Moment::Config => "Configuration",
            Moment::Stored => "Stored state",
            Moment::Prior => "State",
            Moment::Proposed => "Proposal",
            Moment::Planned => "Plan",
            Moment::FinalPrior => "State at apply",
            Moment::FinalConfig => "Configuration at apply",
            Moment::FinalProposed => "Proposal at apply",
            Moment::FinalPlanned => "Final plan",
            Moment::Applied => "New state",
        };
        let whole = self.set.value(moment).filter(|value| !value.is_present());
        Column {
            title: title.to_owned(),
            length: self.elements(moment).len(),
            whole: whole.map(|value| self.set.history.viewer.shown(value)),
        }
    }

    fn row(&self, scene: &Scene, group: &Group, most: usize) -> Row {
        let side = |moment, positions: &[usize]| {
            positions
                .iter()
                .take(most)
                .map(|position| self.element(scene, group, (moment, *position)))
                .collect()
        };
        let (joint, verdict) = self.verdict(scene, group);
        Row {
            from: scene.from.map_or_else(Vec::new, |(from, _)| side(from, &group.olds)),
            to: side(scene.to, &group.news),
            joint,
            verdict: verdict.to_owned(),
            fails: scene.kind == Kind::Check && self.is_refused(group),
            differences: shown_differences(Some(self.set.history.viewer), &group.differences),
        }
    }

    fn verdict(&self, scene: &Scene, group: &Group) -> (Joint, &'static str) {
        let Some((from, judge)) = scene.from else {
            return if group.news.len() > 1 { (Joint::Merged, "one code") } else { (Joint::Alone, "") };
        };
        let joint = group.joint();
        let words = match (judge, scene.kind, joint) {
            (Judge::Equality, ..) => group.as_planned(),
            (_, Kind::Check, Joint::Alone) if !self.fails => "not promised",
            (_, Kind::Check, Joint::Alone | Joint::Nearest) => "no match",
            (Judge::Codes, _, Joint::Matched) => "same code",
            (Judge::Codes, _, Joint::Nearest) => "different codes",
            (_, _, Joint::Alone) if group.olds.is_empty() => "new",
            (_, _, Joint::Alone) => "gone",
            _ if group.news.len() > 1 => "one became several",
            _ if group.olds.len() > 1 => "several became one",
            (_, Kind::Check, _) => "match",
            (_, Kind::Rehashing, _)
                if self.key((from, group.olds[0])) == self.key((scene.to, group.news[0])) =>
            {
                return (Joint::Becomes, "same code");
            }
            (_, Kind::Rehashing, _) => "new code",
            _ if group.differences.is_empty() => "no change",
            (_, Kind::Proposal, _) => "filled in",
            (_, Kind::Resolution, _) => "now known",
            _ => "changed",
        };
        let is_made = joint != Joint::Alone && (judge == Judge::Descent || scene.kind == Kind::Resolution);
        (if is_made { Joint::Becomes } else { joint }, words)
    }

    fn element(&self, scene: &Scene, group: &Group, at: At) -> SetElement {
        let (viewer, thread) = (self.set.history.viewer, self.thread(at));
        let is_hashing = matches!(scene.kind, Kind::Hashing | Kind::Rehashing);
        let is_keyed =
            self.set.history.is_legacy() && matches!(scene.kind, Kind::Plan | Kind::FinalPlan | Kind::Check);
        let has_code = is_hashing || is_keyed || scene.kind == Kind::Diff;
        let has_leaves = (is_keyed || !has_code) && group.olds.len() + group.news.len() == 1;
        let sets = self.threads[thread].sets.get_or_init(|| {
            let holds_objects = self.elements(at.0)[at.1].depth() > 1;
            let sets =
                if holds_objects { sets_inside(&self.set.child(&Step::Index(thread))) } else { vec![] };
            sets.iter().map(link).collect()
        });
        let hash = self.as_hashed(at).filter(|_| has_code).and_then(|(moment, position)| {
            let hashed = self.hashed(moment)?.elements.get(position)?;
            Some(element_hash(self.set, (moment, position), hashed, is_hashing))
        });
        SetElement {
            letter: letter(self.rank(at)),
            position: at.1,
            label: self.label(at),
            is_blamed: self.is_blamed(at),
            leaves: if has_leaves { shown_leaves(Some(viewer), &self.elements(at.0)[at.1]) } else { vec![] },
            hash,
            range: self.threads[thread].span.map(|span| viewer.range(span)),
            sets: sets.clone(),
        }
    }

    pub fn is_blamed(&self, at: At) -> bool {
        let blamed = || {
            let (check, mut blamed) = (self.compared(), vec![false; self.threads.len()]);
            let is_refused = |group: &Group| self.is_refused(group);
            for at in check.olds(is_refused).into_iter().chain(check.news(is_refused)) {
                blamed[self.thread(at)] = true;
            }
            blamed
        };
        self.fails && self.blamed.get_or_init(blamed)[self.thread(at)]
    }
}
