//! Bounds on the size of one walk, as in the modern engine. Terraform has none of these.

use planscope_core::graph::NodeId;
use planscope_core::{MAX_INSTANCES, MAX_WEIGHT};
use planscope_syntax::Span;
use planscope_value::Value;
use rustc_hash::FxHashSet;

use crate::problem::Problem;

/// How much of each limit a walk has used.
#[derive(Default)]
pub struct Usage {
    counted: FxHashSet<NodeId>,
    instances: usize,
    /// Of all that is evaluated.
    weight: usize,
    /// Once there is one, nothing more is evaluated, and it is the walk's only problem.
    pub refusal: Option<Problem>,
}

impl Usage {
    /// A plan counts a resource again after its refresh, and pays once.
    pub fn add_instances(&mut self, resource: NodeId, count: usize, span: Span) -> Result<(), Problem> {
        if self.counted.insert(resource) {
            self.instances = self.instances.saturating_add(count);
        }
        if self.instances.max(count) > MAX_INSTANCES {
            self.refuse(format!("Planscope stops at its limit of {MAX_INSTANCES} instances"), span);
        }
        self.check()
    }

    pub fn add_value(&mut self, value: &Value, span: Span) -> Result<(), Problem> {
        self.weight = self.weight.saturating_add(value.weight() as usize);
        if self.weight > MAX_WEIGHT {
            let what = "elements in all values, with one for each 32 bytes of text";
            self.refuse(format!("Planscope stops at its limit of {MAX_WEIGHT} {what}"), span);
        }
        self.check()
    }

    pub fn refuse(&mut self, message: String, span: Span) {
        self.refusal.get_or_insert_with(|| Problem::new(message, span).advising("Terraform would go on."));
    }

    pub fn check(&self) -> Result<(), Problem> {
        self.refusal.clone().map_or(Ok(()), Err)
    }
}
