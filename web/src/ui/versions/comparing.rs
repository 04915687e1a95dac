//! Comparisons run in a worker of their own, so that typing never waits for one.

use std::rc::Rc;

use planscope_scenario::Scenario;
use planscope_scenario::report::{Reach, Request, Response, Timeline};
use yew::prelude::*;

use crate::engine::Engine;
use crate::same::Same;
use crate::ui::task::{Task, use_task};

thread_local! {
    static BACKGROUND: Engine = Engine::start();
}

pub async fn ask(request: &Request) -> Option<Response> {
    BACKGROUND.with(Engine::clone).ask(request, None).await
}

/// An answer, with the scenario that it is about.
pub struct Compared {
    pub scenario: Same<Scenario>,
    pub result: Result<Timeline, String>,
}

#[derive(Clone, Default)]
pub struct Comparing {
    /// The newest answer, which may be a partial timeline.
    pub latest: Option<Rc<Compared>>,
    /// The newest complete timeline.
    pub finished: Option<Rc<Compared>>,
}

/// Starts once `scenario` has stayed the same for `wait_ms`, and stops when it changes or is taken away.
#[hook]
pub fn use_comparing(scenario: Option<Same<Scenario>>, reach: Reach, wait_ms: u32) -> Comparing {
    let (latest, finished) = (use_state(|| None), use_state(|| None));
    let (set_latest, set_finished) = (latest.setter(), finished.setter());
    use_task(scenario, move |scenario| {
        let scenario = scenario.clone()?;
        Some(Task::after(wait_ms, async move {
            let request = Request::Compare(Scenario::clone(&scenario), reach);
            let mut goes_on = true;
            while goes_on {
                let result = match ask(&request).await {
                    Some(Response::Timeline(timeline)) => Ok(timeline),
                    Some(Response::Failed(problem)) => Err(problem),
                    _ => return,
                };
                goes_on = result.as_ref().is_ok_and(|timeline| !timeline.is_complete);
                let compared = Rc::new(Compared { scenario: scenario.clone(), result });
                if !goes_on {
                    set_finished.set(Some(Rc::clone(&compared)));
                }
                set_latest.set(Some(compared));
            }
        }))
    });
    Comparing { latest: (*latest).clone(), finished: (*finished).clone() }
}
