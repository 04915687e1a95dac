//! The folders under `examples/`, as the build put them into the page.

use planscope_scenario::Scenario;
use serde::Deserialize;
use wasm_bindgen::UnwrapThrowExt;

use crate::host;

#[derive(Clone, Deserialize)]
pub struct Example {
    pub id: String,
    pub title: String,
    pub summary: String,
    pub group: String,
    pub scenario: Scenario,
    /// Empty for most.
    pub story: String,
    /// Such as its workaround and its fix.
    pub variants: Vec<Example>,
}

impl Example {
    pub fn with_variants(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.variants)
    }
}

/// The first is what a first visit opens on.
pub fn all() -> Vec<Example> {
    serde_wasm_bindgen::from_value(host::examples()).unwrap_throw()
}
