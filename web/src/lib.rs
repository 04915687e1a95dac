//! The playground page. It edits a scenario and draws reports; all of Terraform's logic is in the worker.

mod drafts;
mod engine;
mod examples;
mod host;
mod same;
mod state;
mod ui;
mod upload;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
pub fn start() {
    if let Some(root) = gloo::utils::document().get_element_by_id("app") {
        yew::Renderer::<ui::App>::with_root(root).render();
    }
}
