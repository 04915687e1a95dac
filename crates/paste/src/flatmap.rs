//! The diffs of Terraform 0.11 and older: flat keys such as `ingress.1528325390.cidr_blocks.0`, as a tree.

use std::collections::BTreeMap;

use planscope_explain::hidden;
use planscope_value::{EcoString, Type, Value};

use crate::MAX_DEPTH;
use crate::plan::UNPRINTED;

/// The old and the new side of one key.
#[derive(Clone, Debug)]
pub struct Entry {
    pub old: Value,
    pub new: Value,
    pub forces_replacement: bool,
}

#[derive(Debug, Default)]
pub struct Node {
    pub entry: Option<Entry>,
    /// The key `#`, or `%` for a map.
    pub count: Option<Entry>,
    pub children: BTreeMap<EcoString, Node>,
}

/// Lists are rarely this long, and hash codes rarely this small.
const SMALLEST_CODE: usize = 1000;

pub fn is_index(step: &str) -> bool {
    let digits = step.trim_start_matches('~');
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("?")
}

impl Node {
    pub fn insert(&mut self, key: &str, entry: Entry) {
        let (mut node, mut rest, mut is_field) = (self, key, true);
        for _ in 0..MAX_DEPTH {
            if matches!(rest, "#" | "%") {
                node.count = Some(entry);
                return;
            }
            // A field's name is followed by an index, or by the key of a map, which may hold dots.
            let split = rest.split_once('.').filter(|(step, _)| is_field || is_index(step));
            let Some((step, after)) = split else { break };
            (node, rest, is_field) = (node.children.entry(step.into()).or_default(), after, !is_field);
        }
        node.children.entry(rest.into()).or_default().entry = Some(entry);
    }

    pub fn is_sequence(&self) -> bool {
        self.children.keys().all(|step| is_index(step)) && (self.count.is_some() || !self.children.is_empty())
    }

    pub fn is_set(&self) -> bool {
        self.is_sequence()
            && self.children.keys().any(|step| step.parse().map_or(true, |code: usize| code >= SMALLEST_CODE))
    }

    /// Whether the entries below all meet a test. It is told which of them are counts.
    fn all(&self, test: &dyn Fn(&Entry, bool) -> bool) -> bool {
        self.entry.iter().all(|entry| test(entry, false))
            && self.count.iter().all(|entry| test(entry, true))
            && self.children.values().all(|child| child.all(test))
    }

    fn is_added(&self) -> bool {
        self.all(&|entry, is_count| text(&entry.old).is_empty() || (is_count && text(&entry.old) == "0"))
    }

    /// Each field of a removed element goes to its zero value.
    pub fn is_removed(&self) -> bool {
        !self.is_added()
            && self.all(&|entry, _| matches!(text(&entry.new), "" | "0" | "false"))
            && !self.all(&|entry, _| entry.old == entry.new)
    }

    /// The old and the new value of a resource or of an element.
    pub fn object(&self) -> (Value, Value) {
        if let Some(entry) = &self.entry {
            return (entry.old.clone(), entry.new.clone());
        }
        let fields = self.children.iter().map(|(name, child)| {
            let (old, new) = child.field();
            ((name.clone(), old), (name.clone(), new))
        });
        let (old, new): (Vec<_>, Vec<_>) = fields.unzip();
        (Value::object(old), Value::object(new))
    }

    fn field(&self) -> (Value, Value) {
        let (old, new) = match &self.entry {
            Some(entry) => return (entry.old.clone(), entry.new.clone()),
            None if self.is_sequence() => self.sequence(),
            None => {
                let (old, new) = self.object();
                let filled = |side: Value| {
                    Value::map(
                        Type::Dynamic,
                        side.entries().iter().filter(|(_, value)| value.as_str() != Some("")).cloned(),
                    )
                };
                (filled(old), filled(new))
            }
        };
        let is_unknown = self.count.as_ref().is_some_and(|count| !count.new.is_known());
        (old, if is_unknown { Value::dynamic() } else { new })
    }

    fn sequence(&self) -> (Value, Value) {
        let length = |side: fn(&Entry) -> &Value| text(side(self.count.as_ref()?)).parse::<usize>().ok();
        let (old_length, new_length) = (length(|count| &count.old), length(|count| &count.new));
        let is_set = self.is_set();
        let mut elements: Vec<_> =
            self.children.iter().map(|(step, child)| (step.parse::<usize>().ok(), child)).collect();
        elements.sort_by_key(|(index, _)| *index);
        let (mut olds, mut news) = (vec![], vec![]);
        for (index, element) in elements {
            let within = |length: Option<usize>| Some(index? < length?).filter(|_| !is_set);
            let (old, new) = element.object();
            olds.extend(within(old_length).unwrap_or_else(|| !element.is_added()).then_some(old));
            // Without a count, a list keeps its length.
            news.extend(
                within(new_length).unwrap_or_else(|| !is_set || !element.is_removed()).then_some(new),
            );
        }
        // Only a count tells of the elements that the oldest versions remove.
        let unseen = |length: Option<usize>, seen: usize| length.unwrap_or(0).saturating_sub(seen);
        let (old_unseen, new_unseen) = (unseen(old_length, olds.len()), unseen(new_length, news.len()));
        let is_told = old_length.is_some() && new_length.is_some();
        // Among objects it is one too, so that the others can still be paired.
        let has_objects = olds.iter().chain(&news).any(|element| element.as_entries().is_some());
        let stand_in = |id| if has_objects { Value::object([(UNPRINTED, hidden(id))]) } else { hidden(id) };
        let more = if old_unseen > new_unseen { &mut olds } else { &mut news };
        more.extend((0..old_unseen.abs_diff(new_unseen)).take(if is_told { 20 } else { 0 }).map(stand_in));
        // An only element is paired with an only element, however little they share.
        let is_set = is_set && olds.len().max(news.len()) > 1;
        (crate::plan::collection(olds, is_set), crate::plan::collection(news, is_set))
    }
}
