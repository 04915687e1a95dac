//! The playground page. It edits a scenario and draws reports; all of Terraform's logic is in the worker.

mod drafts;
mod engine;
mod examples;
mod host;
mod same;
mod state;
mod ui;
mod upload;

use planscope_scenario::{Embed, Link};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

use engine::Engine;
use state::links;

#[wasm_bindgen(js_name = startPage)]
pub async fn start_page() {
    let engine = Engine::start();
    // Before anything is drawn, so that the user's own draft never flashes past.
    let link = links::open_address(&engine).await;
    if let Some(root) = gloo::utils::document().get_element_by_id("app") {
        engine.show_work(&root, true);
        Renderer::<ui::App>::with_root_and_props(root, ui::AppProps { engine, link }).render();
    }
}

#[wasm_bindgen]
pub struct Embedded(AppHandle<ui::embed::Embedded>);

#[wasm_bindgen]
impl Embedded {
    pub fn destroy(self) {
        self.0.destroy();
    }
}

#[wasm_bindgen(js_name = startEmbed)]
pub async fn start_embed(root: Element, embed: JsValue) -> Result<Embedded, JsValue> {
    thread_local! {
        static SHARED: Engine = Engine::start();
    }
    let engine = SHARED.with(Engine::on_same_worker);
    let embed: Embed = serde_wasm_bindgen::from_value(embed)?;
    let refuse = |problem: String| JsError::new(&problem);
    let view = embed.view().map_err(refuse)?;
    let link = match embed.link() {
        Some(link) => links::open(&engine, link.clone()).await,
        None => embed.scenario().map(Link::to),
    };
    engine.show_work(&root, false);
    let props = ui::embed::Props { engine, link: link.map_err(refuse)?, view };
    Ok(Embedded(Renderer::with_root_and_props(root, props).render()))
}
