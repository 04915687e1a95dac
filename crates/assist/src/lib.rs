//! What Planscope offers on request: fixes, stubs and a console. No plain run comes here.

mod console;
mod edits;
mod fixes;
mod literal;
mod stubs;

use planscope_core::Run;
use planscope_scenario::Scenario;

pub use console::evaluate;
pub use fixes::fix;
pub use stubs::{fill_in, stubs, switch_stub};

/// Runs a variation of the user's scenario. Its error, such as a pack to fetch first, is passed on.
pub type Simulate<'a, E> = &'a dyn Fn(&Scenario) -> Result<Run, E>;
