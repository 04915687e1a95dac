//! Lays the two diffs side by side, with each set element beside the one that it became.

use planscope_explain::{assign, compare_elements};
use planscope_scenario::report::{Comparison, ElementHash};
use planscope_value::{EcoString, Value};

use crate::flatmap::{Entry, Node, is_index};
use crate::hcl::inline;

const MOST_LINES: usize = 30;

#[derive(Default)]
pub struct Pairing {
    changes: Vec<Change>,
    is_whole: bool,
}

/// A key whose new value differs. A diff that lacks the key has none.
pub struct Change {
    /// Each step to the key, as the plan and as the apply spell it.
    steps: Vec<(EcoString, EcoString)>,
    pub name: EcoString,
    pub planned: Option<Entry>,
    pub applied: Option<Entry>,
}

impl Change {
    /// The plan showed it as computed, or as the text of its interpolation.
    pub fn was_unknown(&self) -> bool {
        let is_unknown =
            |value: &Value| !value.is_known() || value.as_str().is_some_and(|text| text.contains("${"));
        self.planned.as_ref().is_some_and(|entry| is_unknown(&entry.new))
    }

    /// The outermost set whose code changed although the plan did not mark it as provisional.
    pub fn unmarked_set(&self) -> Option<(&str, &str, &str)> {
        let at = self
            .steps
            .iter()
            .position(|(planned, applied)| planned != applied && !planned.starts_with('~'))?;
        Some((&self.steps[at.checked_sub(1)?].0, &self.steps[at].0, &self.steps[at].1))
    }

    pub fn is_in_marked_set(&self) -> bool {
        self.steps.iter().any(|(planned, _)| planned.starts_with('~'))
    }

    /// Whether the keys differ, or the need for a replacement. Terraform compares nothing else.
    fn matters(&self) -> bool {
        let forces = |entry: &Option<Entry>| entry.as_ref().map(|entry| entry.forces_replacement);
        self.unmarked_set().is_some() || forces(&self.planned) != forces(&self.applied)
    }
}

impl Pairing {
    pub fn of(planned: &Node, applied: &Node, is_whole: bool) -> Self {
        let mut pairing = Self { changes: vec![], is_whole };
        pairing.compare(&mut vec![], planned, applied);
        if pairing.changes.iter().any(Change::matters) {
            pairing.changes.retain(Change::matters);
        }
        pairing
    }

    /// The change most to blame, for an error that names a key under `field`.
    pub fn culprit(&self, field: &str) -> Option<&Change> {
        let is_blank = |entry: &Entry| matches!(entry.new.as_str(), Some("" | "0" | "false"));
        self.changes.iter().min_by_key(|change| {
            let is_elsewhere = change.steps.first().is_some_and(|(name, _)| name != field);
            (is_elsewhere, change.planned.iter().chain(&change.applied).all(is_blank), !change.was_unknown())
        })
    }

    fn compare(&mut self, steps: &mut Vec<(EcoString, EcoString)>, planned: &Node, applied: &Node) {
        let is_leaf = planned.children.is_empty() && applied.children.is_empty();
        let is_unknown = planned.count.as_ref().is_some_and(|count| !count.new.is_known());
        if is_leaf || is_unknown {
            let side = |node: &Node| node.entry.clone().or_else(|| node.count.clone());
            let (planned, mut applied, whole) = (side(planned), side(applied), applied);
            if let Some(count) = applied.as_mut().filter(|_| !is_leaf) {
                count.new = Value::tuple(whole.children.values().map(|element| element.object().1));
            }
            let facts = |entry: &Option<Entry>| {
                entry.as_ref().map(|entry| (entry.new.clone(), entry.forces_replacement))
            };
            let name = steps.iter().rev().map(|(name, _)| name).find(|name| !is_index(name));
            let is_seen = self.is_whole || (planned.is_some() && applied.is_some());
            if is_seen && facts(&planned) != facts(&applied) && name.is_some_and(|name| name != "id") {
                self.changes.push(Change {
                    steps: steps.clone(),
                    name: name.cloned().unwrap_or_default(),
                    planned,
                    applied,
                });
            }
            return;
        }
        let absent = Node::default();
        for (from, to) in counterparts(planned, applied) {
            steps.push((from.clone(), to.clone()));
            self.compare(
                steps,
                planned.children.get(from).unwrap_or(&absent),
                applied.children.get(to).unwrap_or(&absent),
            );
            steps.pop();
        }
    }

    pub fn excerpt(&self) -> String {
        let (mut lines, mut open) = (vec![], &[][..]);
        for change in self.changes.iter().take(MOST_LINES) {
            let leaf = change.steps.iter().rposition(|(step, _)| !is_index(step)).unwrap_or(0);
            let parents = &change.steps[..leaf];
            let shared = parents.iter().zip(open).take_while(|(step, other)| step == other).count() / 2;
            for (depth, steps) in parents.chunks(2).enumerate().skip(shared) {
                let code = steps.get(1).map_or_else(String::new, |(from, to)| {
                    if from == to { format!(".{from}") } else { format!(".{from} -> {to}") }
                });
                lines.push(format!("{}{}{code}", "  ".repeat(depth), steps[0].0));
            }
            open = parents;
            let side = |entry: &Option<Entry>| match entry {
                Some(entry) if entry.forces_replacement => {
                    format!("{} (forces new resource)", inline(&entry.new))
                }
                Some(entry) => inline(&entry.new),
                None => "(not in the diff)".to_owned(),
            };
            let key: Vec<&str> = change.steps[leaf..].iter().map(|(step, _)| step.as_str()).collect();
            let indent = "  ".repeat(parents.len().div_ceil(2));
            lines.push(format!("{indent}{}", key.join(".")));
            lines.push(format!("{indent}  plan:  {}", side(&change.planned)));
            lines.push(format!("{indent}  apply: {}", side(&change.applied)));
        }
        if lines.len() > MOST_LINES {
            lines.truncate(MOST_LINES);
            lines.push(format!("# and more: {} keys differ in all", self.changes.len()));
        }
        lines.join("\n")
    }
}

/// The elements that a diff keeps or adds, with their codes.
fn elements(set: &Node, wanted: impl Fn(&str) -> bool) -> (Vec<&EcoString>, Vec<Value>) {
    let kept = set.children.iter().filter(|(code, element)| wanted(code) && !element.is_removed());
    kept.map(|(code, element)| (code, element.object().1)).unzip()
}

/// Each step of either node, with the step of the other that stands for it.
fn counterparts<'a>(planned: &'a Node, applied: &'a Node) -> Vec<(&'a EcoString, &'a EcoString)> {
    let mut pairs = vec![];
    if planned.is_set() && applied.is_set() {
        let (old_codes, olds) = elements(planned, |code| !applied.children.contains_key(code));
        let (new_codes, news) = elements(applied, |code| !planned.children.contains_key(code));
        let guesses = if (olds.len(), news.len()) == (1, 1) { vec![Some(0)] } else { assign(&olds, &news) };
        pairs
            .extend(guesses.into_iter().zip(new_codes).filter_map(|(old, new)| Some((old_codes[old?], new))));
    }
    let paired: rustc_hash::FxHashSet<_> = pairs.iter().flat_map(|(from, to)| [*from, *to]).collect();
    let steps = planned
        .children
        .keys()
        .chain(applied.children.keys().filter(|step| !planned.children.contains_key(*step)));
    pairs.extend(steps.filter(|step| !paired.contains(step)).map(|step| (step, step)));
    pairs
}

pub fn comparison(planned: Option<&Node>, applied: Option<&Node>) -> Option<Comparison> {
    let (planned, applied) =
        planned.zip(applied).filter(|(planned, applied)| planned.is_set() && applied.is_set())?;
    let ((old_codes, olds), (new_codes, news)) = (elements(planned, |_| true), elements(applied, |_| true));
    let mut comparison = compare_elements(["Plan", "Apply"], &olds, &news);
    for row in &mut comparison.rows {
        for (side, codes) in [(&mut row.from, &old_codes), (&mut row.to, &new_codes)] {
            for element in side {
                element.hash =
                    Some(ElementHash { parts: vec![], code: Some(codes[element.position].to_string()) });
            }
        }
        let codes = row
            .from
            .first()
            .zip(row.to.first())
            .map(|(from, to)| (old_codes[from.position], new_codes[to.position]));
        (row.fails, row.verdict) = match codes {
            Some((from, to)) if from == to => (false, "same code".to_owned()),
            Some((from, _)) if from.starts_with('~') => (false, "provisional code".to_owned()),
            Some(_) => (true, "code changed".to_owned()),
            None => (true, "in one diff only".to_owned()),
        };
    }
    Some(comparison)
}
