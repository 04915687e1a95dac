//! One place inside a resource, followed through every moment of its history.

use std::cell::OnceCell;

use planscope_core::UnknownBlock;
use planscope_provider::schema::{Block, Member};
use planscope_syntax::{Span, StepKind, parse_expression};
use planscope_value::{EcoString, Marks, Step, Type, Value};

use crate::assignment::assign;
use crate::history::{History, Moment};
use crate::leaves::extended;
use crate::{Written, concealed};

type PerMoment<T> = [T; Moment::ALL.len()];

#[derive(Clone)]
pub struct Place<'a> {
    pub history: History<'a>,
    /// As in [`SetRef::path`](planscope_scenario::report::SetRef::path).
    pub path: String,
    /// The names of the attributes and blocks on the way.
    pub names: Vec<EcoString>,
    /// The attribute or block type that this is, or is an element of.
    pub member: Option<Member<'a>>,
    /// The schema of the objects here or in this collection.
    pub block: Option<&'a Block>,
    /// The path of the nearest set around this place.
    pub outer_set: Option<String>,
    steps: Vec<Step>,
    /// What is sensitive at one moment is marked so at all of them.
    values: PerMoment<Option<Value>>,
    /// The thread of each element at each moment.
    threads: OnceCell<PerMoment<Vec<usize>>>,
}

impl<'a> Place<'a> {
    pub fn root(history: History<'a>) -> Self {
        Self {
            history,
            path: String::new(),
            names: vec![],
            member: None,
            block: Some(&history.change.schema.block),
            outer_set: None,
            steps: vec![],
            values: Moment::ALL.map(|moment| history.value(moment).cloned()),
            threads: OnceCell::new(),
        }
    }

    /// The place that a [`Place::path`] names.
    pub fn find(history: History<'a>, path: &str) -> Option<Self> {
        let traversal = parse_expression(&format!("root.{path}"), Span::default()).ok()?.as_traversal()?;
        let steps = traversal.steps.iter().map(|step| match &step.kind {
            StepKind::Attribute(name) => Some(Step::Attribute(name.clone())),
            StepKind::Index(key) => match key.as_string() {
                Some(key) => Some(Step::Key(key.clone())),
                None => key.as_number()?.to_usize().map(Step::Index),
            },
        });
        Some(Self::root(history).at(&steps.collect::<Option<Vec<_>>>()?))
    }

    pub fn at(self, steps: &[Step]) -> Self {
        steps.iter().fold(self, |place, step| place.child(step))
    }

    /// One step in. Into a set, an index is a thread.
    pub fn child(&self, step: &Step) -> Self {
        let by_thread =
            if let (Step::Index(thread), true) = (step, self.is_set()) { Some(*thread) } else { None };
        let mut values = Moment::ALL.map(|moment| {
            let value = self.value(moment)?;
            let child = match by_thread {
                Some(thread) => value.items().get(self.position(moment, thread)?),
                None => value.child(step),
            };
            let child = if self.steps.is_empty() {
                concealed(self.history.viewer.run, child?, value)
            } else {
                child?.clone()
            };
            Some(child.marked(value.marks()))
        });
        let marks = values.iter().flatten().fold(Marks::empty(), |marks, value| marks | value.marks());
        values = values.map(|value| Some(value?.marked(marks)));

        let (mut names, mut member, mut block) = (self.names.clone(), self.member, self.block);
        if let Step::Attribute(name) = step {
            names.push(name.clone());
            member = self.block.and_then(|block| block.member(name));
            block = member.and_then(Member::inner).map(|(_, block)| &**block);
        }
        Self {
            history: self.history,
            path: extended(&self.path, step, if let Step::Index(index) = step { *index } else { 0 }),
            names,
            member,
            block,
            outer_set: if by_thread.is_some() { Some(self.path.clone()) } else { self.outer_set.clone() },
            steps: self.steps.iter().chain([step]).cloned().collect(),
            values,
            threads: OnceCell::new(),
        }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn parent(&self) -> Self {
        Self::root(self.history).at(&self.steps[..self.steps.len().saturating_sub(1)])
    }

    pub fn value(&self, moment: Moment) -> Option<&Value> {
        self.values[moment as usize].as_ref()
    }

    pub fn is_set(&self) -> bool {
        // Asking an object for its type would build one.
        let mut collections = self.values.iter().flatten().filter(|value| value.as_entries().is_none());
        collections.any(|value| matches!(value.ty(), Type::Set(_)))
    }

    pub fn is_sensitive(&self) -> bool {
        self.values.iter().flatten().any(Value::is_sensitive)
    }

    /// The last name on the way, such as `ingress`.
    pub fn name(&self) -> &str {
        self.names.last().map_or("", |name| name)
    }

    /// The elements, each as sensitive as the collection.
    pub fn elements(&self, moment: Moment) -> Vec<Value> {
        let marked = |set: &Value| set.items().iter().map(|item| item.clone().marked(set.marks())).collect();
        self.value(moment).map(marked).unwrap_or_default()
    }

    /// The thread of each element. Elements with one thread are our best guess at one element's versions.
    pub fn threads(&self, moment: Moment) -> &[usize] {
        &self.threads.get_or_init(|| self.follow_elements())[moment as usize]
    }

    pub fn position(&self, moment: Moment, thread: usize) -> Option<usize> {
        let threads = self.threads(moment);
        if threads.get(thread) == Some(&thread) {
            return Some(thread);
        }
        threads.iter().position(|candidate| *candidate == thread)
    }

    /// For each element at `moment`, the position of its version at `other`.
    pub fn counterparts(&self, moment: Moment, other: Moment) -> Vec<Option<usize>> {
        let positions: rustc_hash::FxHashMap<_, _> = self.threads(other).iter().zip(0..).collect();
        self.threads(moment).iter().map(|thread| positions.get(thread).copied()).collect()
    }

    /// The `dynamic` block here whose `for_each` was unknown in the plan.
    pub fn unknown_block(&self) -> Option<&'a UnknownBlock> {
        self.history.unknown_blocks().iter().find(|block| block.path == self.names)
    }

    /// Where the configuration writes this place, or else the nearest one around it.
    pub fn written(&self) -> Option<Written> {
        let mut written = Written::resource(self.history.change.declaration.as_deref()?);
        let mut place = Self::root(self.history);
        for step in &self.steps {
            let inner = match step {
                Step::Index(index) => {
                    let position =
                        if place.is_set() { place.position(Moment::Config, *index) } else { Some(*index) };
                    let sources = written.elements(&place.elements(Moment::Config), !place.is_set());
                    position.and_then(|position| sources.into_iter().nth(position)?)
                }
                _ => step.name().and_then(|name| written.member(name)),
            };
            let Some(inner) = inner else { break };
            (written, place) = (inner, place.child(step));
        }
        Some(written)
    }

    fn follow_elements(&self) -> PerMoment<Vec<usize>> {
        let mut threads = PerMoment::<Vec<usize>>::default();
        // The latest version of each thread's element.
        let mut latest: Vec<Value> = vec![];
        for (index, value) in self.values.iter().enumerate() {
            let Some(value) = value else { continue };
            if let Some(same) =
                self.values[..index].iter().position(|earlier| earlier.as_ref() == Some(value))
            {
                let earlier = threads[same].clone();
                threads[index] = earlier;
                continue;
            }
            let is_state = matches!(Moment::ALL[index], Moment::Prior | Moment::Stored | Moment::FinalPrior);
            for (thread, item) in assign(&latest, value.items()).into_iter().zip(value.items()) {
                threads[index].push(thread.unwrap_or(latest.len()));
                match thread {
                    None => latest.push(item.clone()),
                    Some(thread) if !is_state => latest[thread] = item.clone(),
                    Some(_) => {}
                }
            }
        }
        threads
    }
}
