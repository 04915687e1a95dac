//! Terraform's checks on what a provider returns. The messages are Terraform's, to the letter.

mod compatible;
mod valid_plan;

use planscope_value::{Path, Step, Value};

pub use compatible::{elements_correlate, incompatibilities};
pub use valid_plan::invalidities;

/// One way in which a provider's reply breaks Terraform's rules.
#[derive(Clone, Debug)]
pub struct Inconsistency {
    pub path: Path,
    pub kind: InconsistencyKind,
    /// What Terraform prints after the path.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum InconsistencyKind {
    /// A value that was known is now another.
    ValueChanged,
    /// A list, set or map has another number of elements.
    LengthChanged {
        planned: usize,
        actual: usize,
    },
    /// This element of the earlier set matches none of the later one.
    PlannedElementUnmatched(Value),
    /// This element of the later set matches none of the earlier one.
    ActualElementUnmatched(Value),
    /// The key or index of an element that only the later value has.
    ElementAppeared(Step),
    ElementVanished(Step),
    /// The plan departs from what the configuration says.
    DiffersFromConfig,
    /// The plan fills in an attribute that is neither set nor computed.
    NotComputed,
    /// Before 0.12: the keys of the two diffs differ. The message is the mismatch reason.
    DiffMismatch,
}

/// The path and the message, as Terraform prints them.
impl std::fmt::Display for Inconsistency {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        for step in self.path.iter() {
            match step {
                Step::Element(element) if element.ty().is_primitive() && element.is_present() => {
                    write!(f, "[{}]", element.to_json())?;
                }
                _ => write!(f, "{}", Path(vec![step.clone()]))?,
            }
        }
        write!(f, "{}{}", if self.path.is_empty() { "" } else { ": " }, self.message)
    }
}

/// Collects inconsistencies while a check walks two values.
#[derive(Default)]
struct Checker {
    path: Path,
    found: Vec<Inconsistency>,
    /// Only a yes or no is wanted, so stop at the first and skip its message, which can be megabytes.
    verdict_only: bool,
}

impl Checker {
    fn passes(check: impl FnOnce(&mut Self)) -> bool {
        let mut checker = Self { verdict_only: true, ..Self::default() };
        check(&mut checker);
        checker.found.is_empty()
    }

    fn add(&mut self, kind: InconsistencyKind, message: std::fmt::Arguments) {
        let message = if self.verdict_only { String::new() } else { message.to_string() };
        self.found.push(Inconsistency { path: self.path.clone(), kind, message });
    }

    fn within(&mut self, step: Step, check: impl FnOnce(&mut Self)) {
        if self.verdict_only && !self.found.is_empty() {
            return;
        }
        self.path.push(step);
        check(self);
        self.path.pop();
    }
}
