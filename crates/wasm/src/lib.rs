//! The engine's JavaScript API. It only converts: the messages are those of [`planscope_scenario::report`].

use planscope_engine::Session;
use planscope_scenario::report::{Envelope, Request};
use wasm_bindgen::prelude::*;

/// Keeps the packs that it is given and the last run.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine(Session);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers `{ id, body: request }` with `{ id, body: response }`. Throws if it is not a request.
    pub fn handle(&mut self, message: JsValue) -> Result<JsValue, JsValue> {
        let Envelope::<Request> { id, body } = serde_wasm_bindgen::from_value(message)?;
        Ok(serde_wasm_bindgen::to_value(&Envelope { id, body: self.0.handle(body) })?)
    }
}

/// A partial pack, with the types that the texts name.
#[wasm_bindgen(js_name = cutPack)]
#[expect(clippy::needless_pass_by_value, reason = "wasm-bindgen passes arrays by value")]
pub fn cut_pack(pack: Vec<u8>, texts: Vec<String>) -> Result<Vec<u8>, JsError> {
    Ok(planscope_engine::cut_pack(pack, &texts)?)
}
