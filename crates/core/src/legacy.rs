//! Where the engine of Terraform 0.6 to 0.11 plugs in, and what its steps hold beyond the usual.
//!
//! Such a step has the usual plan, with typed values. Its proposed value is the configuration, as these
//! versions propose nothing, and each unknown string there carries its source text.

use std::collections::BTreeMap;
use std::rc::Rc;

use planscope_provider::FlatDiff;
use planscope_provider::pack::catalogue::Listing;
use planscope_scenario::{Files, Scenario};
use planscope_syntax::Span;
use planscope_value::Value;

use crate::config::ModuleId;
use crate::frames::{Frames, Place};
use crate::graph::NodeId;
use crate::{Host, InstanceKey, ModuleAddress, Run, State, Step};

pub trait Engine {
    /// `None` unless the text is a state file of format 1 to 3.
    fn read_state(&self, text: &str) -> Option<Result<State, String>>;

    /// Adds the steps of one revision to the run. Returns the state for the next, if there is to be one.
    fn run(&self, turn: Turn) -> Result<Option<State>, Vec<Listing>>;
}

/// One revision to run.
pub struct Turn<'a> {
    pub scenario: &'a Scenario,
    pub index: usize,
    pub files: &'a dyn Files,
    pub host: &'a Host<'a>,
    pub state: State,
    /// Why the starting state could not be read.
    pub state_error: Option<&'a String>,
    pub run: &'a mut Run,
}

#[derive(Default)]
pub struct LegacyStep {
    /// All that Terraform prints, errors included.
    pub text: String,
    /// By the index of their change in the plan. For an apply, those that it made again.
    pub diffs: BTreeMap<usize, Rc<FlatDiff>>,
    pub mismatches: Vec<Mismatch>,
    pub unknown_blocks: Vec<TextForBlock>,
    pub sorted_splats: Vec<SortedSplat>,
    pub values: Option<Rc<dyn Values>>,
}

/// What a step evaluated.
pub trait Values {
    /// The value of an interpolation, with or without its `"${ }"`, at the end of the step.
    fn evaluate(&self, module: ModuleId, text: &str) -> Option<(ModuleAddress, Value)>;

    /// The text of a state file in the format of the step's version.
    fn state_file(&self, state: &State) -> String;
}

/// "diffs didn't match during apply".
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// An index into the plan's changes, and into the `diffs` of both steps.
    pub change: usize,
    pub reason: MismatchReason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MismatchReason {
    /// The first planned key that the second diff lacks without an excuse.
    Missing(String),
    /// The keys that only the second diff has.
    Extra(Vec<String>),
    /// Only one of the two replaces the object.
    Replacement { planned: bool },
    /// The same, in the words of a version that compares the destroy flags first.
    Destroy,
}

/// An unknown that stands where the schema wants a block. Validation sees its source text, which has no fields.
#[derive(Clone, Debug)]
pub struct TextForBlock {
    pub address: String,
    /// Such as `logging_config.0`.
    pub key: String,
    /// Of the argument.
    pub span: Span,
    /// The source text.
    pub text: String,
    /// Its origin leads through locals and variables to the attribute that is unknown.
    pub unknown: Value,
    /// The required fields that were reported as not set.
    pub missing: Vec<String>,
}

/// A splat that an apply listed in another order than the plan did.
#[derive(Clone, Debug)]
pub struct SortedSplat {
    /// The resource instance, or the local value, output or variable, that read it.
    pub reader: String,
    /// Such as `aws_iam_policy.team.*.arn`.
    pub splat: String,
    pub span: Span,
    /// The index of the instance at each position: 0, 1, 10, 11, 2 and so on.
    pub order: Rc<[usize]>,
}

impl Step {
    /// Keeps the value and the instance keys of each node, for [`Step::sites`]. Modules have one instance each.
    pub fn keep_values(&mut self, values: impl Iterator<Item = (NodeId, Value, Vec<InstanceKey>)>) {
        let mut frames = Frames::new();
        for (id, module) in self.config.modules.iter().enumerate() {
            if let Some((parent, _)) = module.parent {
                frames.add(id, module.address.clone(), Some(Place::new(parent)));
            }
        }
        for (node, value, keys) in values {
            let frame = &mut frames[self.graph.nodes[node].module];
            frame.values.insert(node, value);
            frame.keys.insert(node, keys);
        }
        self.frames = Some(frames);
    }
}

/// As Terraform prints it after "Mismatch reason:".
impl std::fmt::Display for MismatchReason {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Missing(key) => write!(f, "attribute mismatch: {key}"),
            Self::Extra(keys) => write!(f, "extra attributes: {}", keys.join(", ")),
            Self::Replacement { planned } => write!(f, "diff RequiresNew; old: {planned}, new: {}", !planned),
            Self::Destroy => f.write_str("diff: Destroy; old: false, new: true"),
        }
    }
}
