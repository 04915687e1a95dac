use std::rc::Rc;

use planscope_scenario::report::{Request, Response};
use yew::prelude::*;

use super::task::{Task, use_task};
use crate::engine::Run;
use crate::same::Same;
use crate::state::Page;

/// Asks the engine about a run. The previous answer stays until the new one comes, so nothing flickers.
#[hook]
pub fn use_answer(page: &Page, run: &Same<Run>, question: Option<Request>) -> Option<Rc<Response>> {
    let answer = use_state(|| None);
    let (engine, set_answer) = (page.engine.clone(), answer.setter());
    use_task((run.clone(), question), move |(run, question)| {
        let (run, question) = (run.clone(), question.clone()?);
        Some(Task::now(async move { set_answer.set(engine.ask(&question, Some(&run)).await.map(Rc::new)) }))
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
