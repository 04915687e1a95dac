//! Bounds on the size of one walk. Terraform has none of these.

use planscope_syntax::{Diagnostic, Span};
use planscope_value::Value;

use super::Walk;
use crate::config::{Module, Repetition};

pub const MAX_INSTANCES: usize = 100_000;
pub const MAX_WEIGHT: usize = 5_000_000;

#[derive(Clone, Copy)]
pub enum Limit {
    /// Of resources and modules together.
    Instances,
    /// Counted again in each instance of a module.
    Declarations,
    /// The total [`Value::weight`] of what is planned or converted.
    Weight,
    Errors,
}

/// How much of each limit a walk has used.
#[derive(Default)]
pub struct Usage {
    amounts: [usize; 4],
    is_refused: bool,
    /// The refusal for too many errors has been reported, and so nothing more is.
    pub is_silenced: bool,
}

impl Limit {
    fn most(self) -> usize {
        match self {
            Self::Instances => MAX_INSTANCES,
            Self::Declarations => 2_000_000,
            Self::Weight => MAX_WEIGHT,
            Self::Errors => 1_000,
        }
    }

    fn refusal(self) -> Diagnostic {
        let (summary, what) = match self {
            Self::Instances => ("Too many instances", "instances of resources and modules"),
            Self::Declarations => ("Too many declarations", "declarations in all instances of modules"),
            Self::Weight => (
                "Too large to simulate",
                "elements in all arguments and outputs, with one for each 32 bytes of text",
            ),
            Self::Errors => ("Too many errors", "errors"),
        };
        Diagnostic::error(
            summary,
            format!("Planscope stops at its limit of {} {what}. Terraform would go on.", self.most()),
        )
    }
}

impl Walk<'_> {
    pub(super) fn spend(&mut self, limit: Limit, amount: usize, span: Option<Span>) -> Option<()> {
        if self.usage.is_refused {
            return None;
        }
        let used = &mut self.usage.amounts[limit as usize];
        *used = used.saturating_add(amount);
        if *used <= limit.most() {
            return Some(());
        }
        self.usage.is_refused = true;
        self.report(Diagnostic { span, ..limit.refusal() });
        self.usage.is_silenced = matches!(limit, Limit::Errors);
        None
    }

    pub(super) fn spend_on(&mut self, value: &Value, span: Span) -> Option<()> {
        self.spend(Limit::Weight, value.weight() as usize, Some(span))
    }

    /// Pays ahead for what is certain to be in these instances, so that too many are refused at once.
    pub(super) fn spend_on_module(&mut self, module: &Module, instances: usize, span: Span) -> Option<()> {
        let repetitions = module.resources.values().map(|resource| &resource.repetition);
        let repetitions = repetitions.chain(module.calls.values().map(|call| &call.repetition));
        let single = repetitions.filter(|repetition| matches!(repetition, Repetition::Single)).count();
        self.spend(Limit::Instances, instances.saturating_mul(single), Some(span))?;
        self.spend(Limit::Declarations, instances.saturating_mul(module.declaration_count()), Some(span))
    }

    /// Whether a limit has been passed, here or in an expression. Nothing more is evaluated then.
    pub(super) fn is_refused(&self) -> bool {
        self.usage.is_refused || self.environment.is_exhausted()
    }
}
