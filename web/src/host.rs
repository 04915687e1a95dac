//! What the TypeScript side (`web/js/host.ts`) provides.

use js_sys::{JsString, Map, Promise, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Element, HtmlInputElement};

#[wasm_bindgen(raw_module = "planscope-host")]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Engine;
    #[wasm_bindgen(constructor)]
    pub fn new(shared_with: Option<Engine>) -> Engine;
    #[wasm_bindgen(method, js_name = showWork)]
    pub fn show_work(this: &Engine, parent: &Element, has_storage: bool);
    #[wasm_bindgen(method)]
    pub fn run(this: &Engine, request: &JsValue, edited_at: f64) -> Promise;
    #[wasm_bindgen(method)]
    pub fn ask(this: &Engine, request: &JsValue, about: &JsValue) -> Promise;

    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &Element, on_edit: &JsValue, on_line: &JsValue, assistant: &JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, key: &str, path: &str, source: &str);
    #[wasm_bindgen(method)]
    pub fn underline(this: &Editor, diagnostics: &JsValue);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, range: &JsValue);

    pub fn examples() -> JsValue;
    #[wasm_bindgen(js_name = layOut)]
    pub fn lay_out(shapes: &JsValue, signal: &web_sys::AbortSignal) -> Promise;
    #[wasm_bindgen(js_name = readDropped)]
    pub fn read_dropped(transfer: &DataTransfer) -> Promise;
    #[wasm_bindgen(js_name = readPicked)]
    pub fn read_picked(input: &HtmlInputElement) -> Promise;
    #[wasm_bindgen(js_name = interceptPaste)]
    pub fn intercept_paste(event: &web_sys::Event, whole: &JsString) -> Option<JsString>;
    #[wasm_bindgen(js_name = strayOutput)]
    pub fn stray_output(event: &web_sys::Event) -> Option<JsString>;
    #[wasm_bindgen(js_name = readOutput)]
    pub fn read_output(source: &JsValue, is_wanted: bool) -> Option<Promise>;
    #[wasm_bindgen(js_name = saveText)]
    pub fn save_text(name: &str, text: &str);
    #[wasm_bindgen(js_name = saveZip)]
    fn save_zip(name: &str, files: &Map);
    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: &str) -> Promise;
}

/// Downloads a zip.
pub fn save_files(name: &str, files: &mut dyn Iterator<Item = (String, &[u8])>) {
    let entries = Map::new();
    for (path, bytes) in files {
        entries.set(&path.into(), &Uint8Array::from(bytes));
    }
    save_zip(name, &entries);
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_throw()
}

/// The message of something that JavaScript threw.
pub fn message_of(thrown: JsValue) -> String {
    thrown.unchecked_into::<js_sys::Error>().message().into()
}
