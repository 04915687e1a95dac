//! The engine of Terraform 0.6 to 0.11. It has its own language, validation and output, and shares the graph,
//! the SDK's differ, the simulated API and the shape of a run with the modern one.

mod compare;
mod config;
mod cycle;
mod decode;
mod go;
mod hcl;
mod hil;
mod problem;
mod providers;
mod scope;
mod state;
mod text;
mod walk;

use planscope_core::State;
use planscope_core::legacy::{Engine, Turn};
use planscope_provider::pack::catalogue::Listing;

/// For [`planscope_core::run_with`].
pub struct Legacy;

impl Engine for Legacy {
    fn read_state(&self, text: &str) -> Option<Result<State, String>> {
        state::parse(text)
    }

    fn run(&self, turn: Turn) -> Result<Option<State>, Vec<Listing>> {
        cycle::run(turn)
    }
}
