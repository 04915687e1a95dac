//! Finding rows of the table: by a name in the language, and by what a run asked about.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::{Behaviour, BehaviourRow, Terraform};

/// By name, with the place that each row has before it.
type Index = LazyLock<BTreeMap<&'static str, Vec<(Option<&'static str>, Behaviour)>>>;

static BY_FUNCTION: Index = LazyLock::new(|| index(|row| row.functions));
static BY_SYNTAX: Index = LazyLock::new(|| index(|row| row.syntax));

thread_local! {
    static CONSULTED: RefCell<[bool; Behaviour::ALL.len()]> = const { RefCell::new([false; Behaviour::ALL.len()]) };
}

fn index(
    names: fn(&BehaviourRow) -> &'static str,
) -> BTreeMap<&'static str, Vec<(Option<&'static str>, Behaviour)>> {
    let mut index = BTreeMap::<_, Vec<_>>::new();
    for &behaviour in Behaviour::ALL {
        for word in names(behaviour.row()).split_whitespace() {
            let (place, name) =
                word.split_once('.').map_or((None, word), |(place, name)| (Some(place), name));
            index.entry(name).or_default().push((place, behaviour));
        }
    }
    index
}

impl BehaviourRow {
    /// Whether it decides what may be written, and not what then happens.
    pub fn is_about_language(&self) -> bool {
        !self.functions.is_empty() || !self.syntax.is_empty()
    }
}

impl Behaviour {
    /// The behaviours that `work` asks a [trial](Terraform::is_trial) about. No other can bear on its result.
    pub fn consulted_by<T>(work: impl FnOnce() -> T) -> (T, Vec<Self>) {
        CONSULTED.with_borrow_mut(|consulted| consulted.fill(false));
        let result = work();
        let was_asked = |behaviour: &Self| CONSULTED.with_borrow(|consulted| consulted[*behaviour as usize]);
        (result, Self::ALL.iter().copied().filter(was_asked).collect())
    }

    pub(crate) fn note_as_consulted(self) {
        CONSULTED.with_borrow_mut(|consulted| consulted[self as usize] = true);
    }
}

impl Terraform {
    /// The row for want of which this release has no such function.
    pub fn lacks_function(self, name: &str) -> Option<Behaviour> {
        self.lacks(&BY_FUNCTION, None, name)
    }

    /// The row for want of which this release has no such block or argument in a `place`, such as `variable`.
    pub fn lacks_syntax(self, place: &str, name: &str) -> Option<Behaviour> {
        self.lacks(&BY_SYNTAX, Some(place), name)
    }

    fn lacks(self, index: &Index, place: Option<&str>, name: &str) -> Option<Behaviour> {
        let rows = index.get(name)?.iter().filter(|(named, _)| *named == place);
        rows.map(|(_, behaviour)| *behaviour).find(|behaviour| !self.has(*behaviour))
    }

    /// A sentence that says where to find `what`, which this release lacks for want of `behaviour`.
    pub fn where_to_find(self, behaviour: Behaviour, what: &str) -> String {
        let (era, title) = (behaviour.row().era, self.title());
        match (era.arrival_after(self), era.until, era.since) {
            (Some(later), ..) => format!("{what} arrives in {}, and this run uses {title}.", later.title()),
            (None, Some(until), _) => {
                format!("{what} went with Terraform {until}, and this run uses {title}.")
            }
            (None, None, Some(_)) => format!("{what} is only in Terraform, and this run uses {title}."),
            (None, None, None) => format!("{what} is only in OpenTofu, and this run uses {title}."),
        }
    }
}
