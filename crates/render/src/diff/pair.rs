//! One place in the old value and its counterpart in the new one.

use planscope_scenario::report::ChangeAction;
use planscope_value::{EcoString, Path, Step};

use super::datum::{Datum, Form};
use super::{Diff, Shape};

#[derive(Clone)]
pub struct Pair<'a> {
    pub before: Side<'a>,
    pub after: Side<'a>,
    /// The old SDK cannot tell `""` from null, so Terraform shows the two alike unless the schema
    /// proves that the provider uses something newer.
    pub shows_empty_strings: bool,
    /// How many containers and JSON strings lie around this place.
    pub depth: usize,
    /// What remains of the replace paths that lead through here.
    replace: Vec<&'a [Step]>,
    /// The same for the paths worth showing; `None` if everything here is.
    relevant: Option<Vec<&'a [Step]>>,
}

#[derive(Clone, Copy, Default)]
pub struct Side<'a> {
    /// Known and not null.
    pub datum: Option<&'a Datum>,
    pub unknown: Option<&'a Datum>,
    /// An element that is null still exists; an attribute that is null does not.
    pub exists: bool,
    pub sensitive: bool,
}

impl<'a> Side<'a> {
    pub fn element(datum: Option<&'a Datum>) -> Self {
        Self {
            datum: datum.filter(|datum| !matches!(datum.form, Form::Null | Form::Unknown)),
            unknown: datum.filter(|datum| datum.is_unknown()),
            exists: datum.is_some(),
            sensitive: datum.is_some_and(Datum::is_sensitive),
        }
    }

    fn attribute(self) -> Self {
        Self { exists: false, ..self }
    }

    pub fn is_absent(self) -> bool {
        self.datum.is_none() && self.unknown.is_none() && !self.exists
    }

    pub fn form(self) -> &'a Form {
        self.datum.map_or(&Form::Null, |datum| &datum.form)
    }

    pub fn items(self) -> &'a [Datum] {
        if let Form::Items(items) = self.form() { items } else { &[] }
    }

    fn entries(self) -> &'a [(EcoString, Datum)] {
        if let Form::Entries(entries) = self.form() { entries } else { &[] }
    }

    fn entry(self, key: &str) -> Self {
        // Each attribute of an unknown object is unknown.
        if self.unknown.is_some() {
            return Self { unknown: self.unknown, ..Self::default() };
        }
        let entries = self.entries();
        let index = entries.binary_search_by(|(name, _)| name.as_str().cmp(key));
        Self::element(index.ok().map(|index| &entries[index].1))
    }
}

impl<'a> Pair<'a> {
    pub fn new(before: &'a Datum, after: &'a Datum) -> Self {
        Self::of_sides(Side::element(Some(before)).attribute(), Side::element(Some(after)).attribute())
    }

    pub fn of_sides(before: Side<'a>, after: Side<'a>) -> Self {
        Self { before, after, shows_empty_strings: false, depth: 0, replace: vec![], relevant: None }
    }

    pub fn replacing(self, paths: &'a [Path]) -> Self {
        Self { replace: paths.iter().map(|path| path.as_slice()).collect(), ..self }
    }

    pub fn only(self, paths: &'a [Path]) -> Self {
        Self { relevant: Some(paths.iter().map(|path| path.as_slice()).collect()), ..self }
    }

    pub fn with_sensitivity(mut self, sensitive: bool) -> Self {
        (self.before.sensitive, self.after.sensitive) = (sensitive, sensitive);
        self
    }

    pub fn without_replace_paths(self) -> Self {
        Self { replace: vec![], ..self }
    }

    pub fn without_empty_strings(mut self) -> Self {
        for side in [&mut self.before, &mut self.after] {
            side.datum.take_if(|datum| matches!(&datum.form, Form::String(text) if text.is_empty()));
        }
        self
    }

    /// Terraform goes back to showing `""` as null inside lists, sets, sensitive values and removals.
    pub fn hiding_empty_strings(self) -> Self {
        Self { shows_empty_strings: false, ..self }
    }

    pub fn removal(&self) -> Self {
        Self { after: Side::default(), ..self.clone() }.hiding_empty_strings()
    }

    pub fn creation(&self) -> Self {
        Self { before: Side::default(), ..self.clone() }
    }

    pub fn forces_replacement(&self) -> bool {
        self.replace.iter().any(|path| path.is_empty())
    }

    pub fn is_null_on_both_sides(&self) -> bool {
        self.before.datum.is_none() && self.after.datum.is_none()
    }

    /// The keys of both sides, sorted.
    pub fn keys(&self) -> Vec<&'a EcoString> {
        let entries = self.before.entries().iter().chain(self.after.entries());
        let mut keys: Vec<_> = entries.map(|(key, _)| key).collect();
        keys.sort();
        keys.dedup();
        keys
    }

    pub fn entry(&self, key: &str) -> Self {
        self.child(self.before.entry(key), self.after.entry(key), &|step| step.name() == Some(key))
    }

    pub fn attribute(&self, name: &str) -> Self {
        let entry = self.entry(name);
        Self { before: entry.before.attribute(), after: entry.after.attribute(), ..entry }
    }

    /// The elements at one index.
    pub fn position(&self, index: usize) -> Self {
        let at = |side: Side<'a>| Side::element(side.items().get(index));
        self.child(at(self.before), at(self.after), &|step| *step == Step::Index(index))
            .hiding_empty_strings()
    }

    /// Elements that were matched by content. A path says nothing about those, so all are relevant.
    pub fn matched(&self, before: Option<usize>, after: Option<usize>) -> Self {
        let at =
            |side: Side<'a>, index: Option<usize>| Side::element(index.map(|index| &side.items()[index]));
        let index = before.or(after).map(Step::Index);
        let all = Self { relevant: None, ..self.clone() };
        all.child(at(self.before, before), at(self.after, after), &|step| Some(step) == index.as_ref())
            .hiding_empty_strings()
    }

    fn child(&self, before: Side<'a>, after: Side<'a>, leads_in: &dyn Fn(&Step) -> bool) -> Self {
        let follow = |paths: &[&'a [Step]]| -> Vec<&'a [Step]> {
            let steps = paths.iter().filter_map(|path| path.split_first());
            steps.filter(|(step, _)| leads_in(step)).map(|(_, rest)| rest).collect()
        };
        let relevant = self.relevant.as_deref().filter(|paths| paths.iter().all(|path| !path.is_empty()));
        let relevant = relevant.map(follow);
        let after = if relevant.as_ref().is_some_and(Vec::is_empty) { before } else { after };
        Self { before, after, depth: self.depth + 1, replace: follow(&self.replace), relevant, ..*self }
    }

    /// The action of a value that is compared as a whole.
    pub fn action(&self) -> ChangeAction {
        let digest = |side: Side| side.datum.map(|datum| datum.digest);
        match (self.before.is_absent(), self.after.is_absent()) {
            (true, false) => ChangeAction::Create,
            (false, true) => ChangeAction::Delete,
            _ if digest(self.before) == digest(self.after) => ChangeAction::NoOp,
            _ => ChangeAction::Update,
        }
    }

    /// The action of a container, from those of its parts.
    pub fn action_with(&self, parts: impl Iterator<Item = ChangeAction>) -> ChangeAction {
        let own = match (self.before.datum, self.after.datum) {
            (None, Some(_)) => ChangeAction::Create,
            (Some(_), None) => ChangeAction::Delete,
            _ => ChangeAction::NoOp,
        };
        let mut changes = parts.filter(|action| *action != ChangeAction::NoOp);
        if changes.all(|action| action == own) { own } else { ChangeAction::Update }
    }

    pub fn node(&self, action: ChangeAction, shape: Shape) -> Diff {
        let value = |side: Side| side.datum.or(side.unknown)?.value.clone();
        let (before, after) = (value(self.before), value(self.after));
        Diff { action, forces_replacement: self.forces_replacement(), before, after, shape }
    }
}
