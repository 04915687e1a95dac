//! Opening links and scenario files. What they hold becomes a draft of its own, once it is edited.

use gloo::utils::window;
use planscope_scenario::report::{Request, Response};
use planscope_scenario::{Link, Outcome, Scenario};
use wasm_bindgen::JsValue;

use super::State;
use crate::drafts::Draft;
use crate::engine::Engine;
use crate::same::Same;

/// How a link opened. It is of interest until the scenario changes.
pub struct Arrival {
    scenario: Same<Scenario>,
    /// What its author saw, or why it did not open.
    outcome: Result<Outcome, String>,
}

pub async fn open(engine: &Engine, text: String) -> Result<Link, String> {
    match engine.ask(&Request::OpenLink(text), None).await {
        Some(Response::Link(link)) => Ok(*link),
        Some(Response::Failed(problem)) => Err(problem),
        _ => Err("The engine did not answer.".into()),
    }
}

/// The link in the address bar, if there is one.
pub async fn open_address(engine: &Engine) -> Option<Result<Link, String>> {
    let fragment = window().location().hash().ok().filter(|fragment| fragment.len() > 1)?;
    Some(open(engine, fragment).await)
}

/// After this, a reload shows the user's own work and not the link that it began as.
pub fn clear_address() {
    let location = window().location();
    if let (Ok(history), Ok(url)) = (window().history(), location.href())
        && let Some((page, _)) = url.split_once('#')
    {
        drop(history.replace_state_with_url(&JsValue::NULL, "", Some(page)));
    }
}

impl State {
    pub fn open_link(&mut self, link: Result<Link, String>) {
        let outcome = link.map(|Link { scenario, view, outcome }| {
            self.open(Draft::untouched(scenario));
            self.select_revision(view.revision);
            self.view.point = planscope_scenario::Viewpoint { revision: self.view.revision, ..view };
            outcome
        });
        self.arrival = Some(Same::new(Arrival { scenario: self.draft.scenario.clone(), outcome }));
    }

    pub fn is_as_linked(&self) -> bool {
        self.arrival.as_ref().is_some_and(|arrival| arrival.scenario == self.draft.scenario)
    }

    /// A heading and a sentence, if the link did not open or does not give what its author saw.
    pub fn link_trouble(&self) -> Option<(&'static str, String)> {
        match &self.arrival.as_ref().filter(|_| self.is_as_linked())?.outcome {
            Err(problem) => Some(("This link did not open.", problem.clone())),
            Ok(seen) => {
                let run = self.results.latest.as_ref().filter(|_| !self.is_running())?;
                let difference = seen.difference(&Outcome::of(&run.report))?;
                Some((
                    "This Planscope disagrees with the one that made the link.",
                    format!("There, {difference}"),
                ))
            }
        }
    }
}
