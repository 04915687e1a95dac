use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use planscope_scenario::{Files, Span, Terraform};
use planscope_syntax::{Diagnostic, Traversal};
use planscope_value::{EcoString, Value};

use crate::RemarkKind;
use crate::functions::Caches;
use crate::limits::{Limit, MAX_STEPS};

/// Where made-up absolute paths start.
pub(crate) const STAND_IN_TOP_FOLDER: &str = "/planscope/";

/// What the names in an expression stand for.
pub trait Scope {
    /// The value that a traversal starts with, and how many of the steps after its root that took.
    /// The evaluator follows the rest.
    ///
    /// Terraform resolves references before it evaluates anything, so an error from here stands
    /// even inside `try` or a branch that is not taken.
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic>;

    /// Whether `try` and a branch that is not taken hide an error from [`Self::resolve`] after all.
    fn forgives_references(&self) -> bool {
        false
    }

    /// The type of the provider that `provider::LOCAL_NAME::…` calls, if the module requires one by
    /// that name. The built-in provider's type is `terraform`.
    fn provider_type(&self, _local_name: &str) -> Option<EcoString> {
        None
    }

    /// Whether the scope has a function of its own by this name, as a provider's overlay does.
    fn has_function(&self, _name: &str) -> bool {
        false
    }

    /// Calls one of the scope's own functions. The arguments are passed as they are.
    fn call(&self, _name: &str, _arguments: &[Value]) -> Value {
        Value::dynamic()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Validate,
    Plan,
    /// Only now do `timestamp`, `uuid` and `bcrypt` have results.
    Apply,
}

/// What all evaluation in one walk over a configuration shares.
pub struct Environment<'a> {
    pub version: Terraform,
    pub phase: Phase,
    pub(crate) files: &'a dyn Files,
    pub(crate) round: u32,
    pub(crate) caches: Caches,
    pub(crate) remarks: RefCell<BTreeMap<Span, RemarkKind>>,
    draws: Cell<u32>,
    steps: Cell<usize>,
    approximations: RefCell<Vec<(Span, String)>>,
}

impl<'a> Environment<'a> {
    /// `round` stands in for the clock and for chance. A plan and its apply share a round, and each
    /// later plan has a higher one.
    pub fn new(version: Terraform, files: &'a dyn Files, phase: Phase, round: u32) -> Self {
        Self {
            version,
            phase,
            files,
            round,
            caches: Caches::default(),
            remarks: RefCell::default(),
            draws: Cell::new(0),
            steps: Cell::new(0),
            approximations: RefCell::default(),
        }
    }

    /// The absolute path of the root module (`path.cwd`), or else a stand-in that the file functions
    /// understand.
    pub fn working_folder(&self) -> String {
        self.files.working_folder().unwrap_or_else(|| format!("{STAND_IN_TOP_FOLDER}project/folder/root"))
    }

    /// The calls so far whose result may not be Terraform's, each with a sentence on why.
    pub fn take_approximations(&self) -> Vec<(Span, String)> {
        self.approximations.take()
    }

    pub(crate) fn approximate(&self, span: Span, why: String) {
        let mut approximations = self.approximations.borrow_mut();
        if approximations.iter().all(|(seen, _)| *seen != span) {
            approximations.push((span, why));
        }
    }

    /// A number that no other call in this round gets.
    pub(crate) fn draw(&self) -> u32 {
        self.draws.replace(self.draws.get().wrapping_add(1))
    }

    /// Whether evaluation has been refused for taking too many steps.
    pub fn is_exhausted(&self) -> bool {
        self.steps.get() > MAX_STEPS
    }

    /// Counts steps that are taken outside this evaluator. The error is a sentence for users.
    pub fn work(&self, steps: usize) -> Result<(), String> {
        self.spend(steps).map_err(Limit::describe)
    }

    pub(crate) fn spend(&self, steps: usize) -> Result<(), Limit> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.is_exhausted() { Err(Limit::Steps) } else { Ok(()) }
    }
}
