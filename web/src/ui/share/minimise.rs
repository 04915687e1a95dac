use planscope_scenario::Scenario;
use planscope_scenario::report::{Request, Response};
use yew::prelude::*;

use crate::drafts::Draft;
use crate::same::Same;
use crate::state::{Page, State};
use crate::ui::parts::{button, count};
use crate::ui::task::{Task, use_task};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub scenario: Same<Scenario>,
}

#[component]
pub fn Minimise(Props { page, scenario }: &Props) -> Html {
    let is_running = use_state(|| false);
    let status = use_state(|| "Takes out all that the failure does not need.".to_owned());
    let (page, set_running, set_status) = (page.clone(), is_running.setter(), status.setter());
    use_task(is_running.then(|| scenario.clone()), move |scenario| {
        let scenario = scenario.clone()?;
        Some(Task::now(async move {
            set_status.set(minimise(&page, &scenario, &set_status).await);
            set_running.set(false);
        }))
    });
    let (set_running, set_status, was_running) = (is_running.setter(), status.setter(), *is_running);
    let switch = Callback::from(move |_| {
        set_status.set(if was_running { "Stopped. Nothing was changed." } else { "Starting…" }.to_owned());
        set_running.set(!was_running);
    });
    html! {
        <section class="forms">
            { button("button", if was_running { "Cancel" } else { "Minimise" }, switch) }
            <p class="hint" role="status">{ &*status }</p>
        </section>
    }
}

/// Gives the last word on it.
async fn minimise(page: &Page, scenario: &Scenario, set_status: &UseStateSetter<String>) -> String {
    let request = Request::Minimise(scenario.clone());
    loop {
        let progress = match page.engine.ask(&request, None).await {
            Some(Response::Minimising(progress)) => progress,
            Some(Response::Failed(problem)) => return problem,
            _ => return String::new(),
        };
        let lines = count(progress.lines, "line");
        match progress.smallest {
            None => set_status.set(format!("Down to {lines} after {}…", count(progress.trials, "trial"))),
            Some(smallest) if smallest == *scenario => return "Nothing more can be taken out.".into(),
            Some(smallest) => {
                let said = format!("Minimised to {lines}, as a new draft.");
                page.update(move |state| open(state, smallest, said));
                return String::new();
            }
        }
    }
}

fn open(state: &mut State, smallest: Scenario, said: String) {
    let whole = state.draft.clone();
    state.open(Draft::new(Some(format!("{}, minimised", whole.title())), smallest));
    state.offer_undo(said, move |state| state.open(whole.clone()));
}
