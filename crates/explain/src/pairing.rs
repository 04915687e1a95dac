//! Which elements of two sets belong together: by the rule of whoever compares them, or else by our guess.

use planscope_scenario::report::{self, Column, Comparison, Joint, Leaf, Row, SetElement};
use planscope_value::Value;

use crate::Viewer;
use crate::assignment::assign;
use crate::labels::labels;
use crate::leaves::{Difference, differences, is_leaf, leaves};
use crate::shown::shown_by;

/// How many leaves of one element, or differences of one pair, a view is given.
const MOST_LEAVES: usize = 100;

/// Elements that belong together, by their indexes on each side.
#[derive(Default)]
pub struct Group {
    pub olds: Vec<usize>,
    pub news: Vec<usize>,
    /// By the rule, and not only by our guess.
    pub is_match: bool,
    /// Between the two, if it has one on each side. The most telling come first.
    pub differences: Vec<Difference>,
}

/// When two elements are the same.
pub struct Rule<'a> {
    pub matches: &'a dyn Fn(usize, usize) -> bool,
    /// An element may match several, so all are tried where the guess does not match.
    pub is_open: bool,
}

/// Puts every element in a group. `guesses` has the likely counterpart of each new element.
pub fn groups(olds: &[Value], news: &[Value], guesses: &[Option<usize>], rule: &Rule) -> Vec<Group> {
    let likely = || guesses.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new)));
    let mut all = Groups { list: vec![], of_old: vec![None; olds.len()], of_new: vec![None; news.len()] };
    for (old, new) in likely().filter(|(old, new)| (rule.matches)(*old, *new)) {
        all.link(old, new);
    }
    if rule.is_open {
        for old in 0..olds.len() {
            let found =
                all.of_old[old].is_none().then(|| (0..news.len()).find(|new| (rule.matches)(old, *new)));
            if let Some(new) = found.flatten() {
                all.link(old, new);
            }
        }
        for new in 0..news.len() {
            let found =
                all.of_new[new].is_none().then(|| (0..olds.len()).find(|old| (rule.matches)(*old, new)));
            if let Some(old) = found.flatten() {
                all.link(old, new);
            }
        }
    }
    let Groups { mut list, mut of_old, mut of_new } = all;
    for (old, new) in likely() {
        if of_old[old].is_none() || of_new[new].is_none() {
            (of_old[old], of_new[new]) = (Some(list.len()), Some(list.len()));
            list.push(Group { olds: vec![old], news: vec![new], ..Group::default() });
        }
    }
    let left = |of: Vec<Option<usize>>| (0..of.len()).filter(move |index| of[*index].is_none());
    list.extend(left(of_new).map(|new| Group { news: vec![new], ..Group::default() }));
    list.extend(left(of_old).map(|old| Group { olds: vec![old], ..Group::default() }));
    for group in &mut list {
        if let ([old], [new]) = (&group.olds[..], &group.news[..]) {
            group.differences = differences(&olds[*old], &news[*new]);
            group
                .differences
                .sort_by_key(|leaf| (leaf.is_resolution(), leaf.is_recomputed(), leaf.is_blank()));
        }
    }
    list
}

struct Groups {
    list: Vec<Group>,
    of_old: Vec<Option<usize>>,
    of_new: Vec<Option<usize>>,
}

impl Groups {
    /// At most one of the two is in a group already.
    fn link(&mut self, old: usize, new: usize) {
        let index = self.of_old[old].or(self.of_new[new]).unwrap_or_else(|| {
            self.list.push(Group { is_match: true, ..Group::default() });
            self.list.len() - 1
        });
        if self.of_old[old].replace(index).is_none() {
            self.list[index].olds.push(old);
        }
        if self.of_new[new].replace(index).is_none() {
            self.list[index].news.push(new);
        }
    }
}

impl Group {
    pub fn is_pair(&self) -> bool {
        self.olds.len() == 1 && self.news.len() == 1
    }

    pub fn joint(&self) -> Joint {
        match self {
            _ if self.olds.is_empty() || self.news.is_empty() => Joint::Alone,
            Self { is_match: true, .. } => Joint::Matched,
            _ => Joint::Nearest,
        }
    }

    /// What Terraform's plan shows for these elements.
    pub fn as_planned(&self) -> &'static str {
        match self.joint() {
            Joint::Alone if self.olds.is_empty() => "added",
            Joint::Alone => "removed",
            Joint::Nearest => "removed and added",
            _ => "kept",
        }
    }
}

pub fn shown_differences(viewer: Option<Viewer>, differences: &[Difference]) -> Vec<report::Difference> {
    let shown = |value: &Option<Value>| value.as_ref().map(|value| shown_by(viewer, value));
    let difference = |leaf: &Difference| report::Difference {
        path: leaf.path.clone(),
        from: shown(&leaf.from),
        to: shown(&leaf.to),
    };
    differences.iter().take(MOST_LEAVES).map(difference).collect()
}

/// Deep schemas have thousands of nested blocks that nobody wrote, so nulls and empty collections are left out.
pub fn shown_leaves(viewer: Option<Viewer>, element: &Value) -> Vec<Leaf> {
    if is_leaf(element) {
        return vec![];
    }
    let is_unwritten = |leaf: &Value| {
        leaf.is_null()
            || leaf.as_items().is_some_and(<[_]>::is_empty)
            || leaf.as_entries().is_some_and(|it| it.is_empty())
    };
    let written = leaves(element).into_iter().filter(|(_, leaf)| !is_unwritten(leaf));
    written.take(MOST_LEAVES).map(|(path, leaf)| Leaf { path, value: shown_by(viewer, leaf) }).collect()
}

/// `A` to `Z`, and numbers from there on.
pub fn letter(index: usize) -> String {
    ('A'..='Z').nth(index).map_or_else(|| (index + 1).to_string(), String::from)
}

/// Two versions of a set from outside a run, paired as Terraform's plan pairs them and then by our guess.
pub fn compare_elements(titles: [&str; 2], olds: &[Value], news: &[Value]) -> Comparison {
    let matches = |old: usize, new: usize| olds[old].is_equal(&news[new]);
    let mut groups = groups(olds, news, &assign(olds, news), &Rule { matches: &matches, is_open: false });
    groups.sort_by_key(|group| group.is_match);
    let (old_labels, new_labels) = (labels(olds), labels(news));
    let row = |(index, group): (usize, &Group)| {
        let side = |positions: &[usize], values: &[Value], labels: &[String]| {
            let element = |position: &usize| SetElement {
                letter: letter(index),
                position: *position,
                label: labels[*position].clone(),
                leaves: if group.is_pair() { vec![] } else { shown_leaves(None, &values[*position]) },
                ..SetElement::default()
            };
            positions.iter().map(element).collect()
        };
        Row {
            from: side(&group.olds, olds, &old_labels),
            to: side(&group.news, news, &new_labels),
            joint: group.joint(),
            verdict: group.as_planned().to_owned(),
            fails: false,
            differences: shown_differences(None, &group.differences),
        }
    };
    let column = |title: &str, length| Column { title: title.to_owned(), length, whole: None };
    Comparison {
        from: Some(column(titles[0], olds.len())),
        to: column(titles[1], news.len()),
        rows: groups.iter().enumerate().map(row).collect(),
        omitted: 0,
    }
}
