use std::cell::Cell;
use std::rc::Rc;

use planscope_scenario::report::{Request, Response};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::engine::Run;
use crate::same::Same;
use crate::state::Page;

/// Asks the engine about a run. The previous answer stays until the new one comes, so nothing flickers.
#[hook]
pub fn use_answer(page: &Page, run: &Same<Run>, question: Option<Request>) -> Option<Rc<Response>> {
    let answer = use_state(|| None);
    let (engine, set_answer) = (page.engine.clone(), answer.setter());
    use_effect_with((run.clone(), question), move |(run, question)| {
        let is_wanted = Rc::new(Cell::new(true));
        if let Some(question) = question.clone() {
            let (run, is_wanted) = (run.clone(), Rc::clone(&is_wanted));
            spawn_local(async move {
                let response = engine.ask(&question, Some(&run)).await;
                if is_wanted.get() {
                    set_answer.set(response.map(Rc::new));
                }
            });
        }
        move || is_wanted.set(false)
    });
    (*answer).clone()
}

/// Stands where an answer of another kind was hoped for.
pub fn no_answer(answer: Option<&Response>) -> Html {
    match answer {
        Some(Response::Failed(problem)) => html! { <p class="hint">{ problem }</p> },
        _ => html! { <p class="hint pending">{ "Working…" }</p> },
    }
}
