//! Where each node and edge goes. `web/js/graph` does the work.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use wasm_bindgen::UnwrapThrowExt;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::AbortController;
use yew::prelude::*;

use crate::host::{self, to_js};

#[derive(Clone, PartialEq, Serialize)]
pub struct Shapes {
    pub sizes: Vec<(u32, u32)>,
    pub edges: Vec<(usize, usize)>,
}

#[derive(Deserialize)]
pub struct Layout {
    pub size: (f64, f64),
    pub corners: Vec<(f64, f64)>,
    pub paths: Vec<String>,
}

/// None while it is being worked out. An edit that leaves the shapes as they are costs nothing.
#[hook]
pub fn use_layout(shapes: &Shapes) -> Option<Result<Rc<Layout>, String>> {
    let done = use_state(|| None::<(Shapes, Result<Rc<Layout>, String>)>);
    let set_done = done.setter();
    use_effect_with(shapes.clone(), move |shapes| {
        let control = AbortController::new().unwrap_throw();
        let (shapes, signal) = (shapes.clone(), control.signal());
        spawn_local(async move {
            let layout = JsFuture::from(host::lay_out(&to_js(&shapes), &signal)).await;
            let layout = layout.and_then(|layout| Ok(Rc::new(serde_wasm_bindgen::from_value(layout)?)));
            if !signal.aborted() {
                set_done.set(Some((shapes, layout.map_err(host::message_of))));
            }
        });
        move || control.abort()
    });
    done.as_ref().filter(|(laid_out, _)| laid_out == shapes).map(|(_, layout)| layout.clone())
}
