use planscope_scenario::report::{Request, Response, StepKind};
use planscope_scenario::{Scenario, join_path};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::host;
use crate::state::{Page, State};
use crate::ui::parts::{Pick, button, file_picker, hint};
use crate::upload::Expected;

const FILE_NAME: &str = "terraform.tfstate";

/// What step 1 starts from, if it does not start from nothing.
pub fn starting_state(scenario: &Scenario) -> Option<&'static str> {
    let first = &scenario.revisions[0];
    match scenario.state {
        Some(_) => Some("the state file that you opened"),
        None => {
            first.files.contains_key(&join_path(&first.root, FILE_NAME)).then_some("its `terraform.tfstate`")
        }
    }
}

pub fn panel(state: &State, page: &Page) -> Html {
    let scenario = state.scenario();
    let start = starting_state(scenario).unwrap_or("an empty state");
    let remove = page.click(|state| {
        let removed = state.scenario().state.clone();
        state.edit(|scenario| scenario.state = None);
        state.offer_undo("Removed the starting state.".into(), move |state| {
            state.edit(|scenario| scenario.state.clone_from(&removed));
        });
    });
    let first = &scenario.revisions[0];
    let default = join_path(&first.root, FILE_NAME);
    let others =
        first.files.keys().filter(|path| path.ends_with(".tfstate") && **path != default).map(|path| {
            let chosen = path.clone();
            let start_from = page.click(move |state| {
                state.edit(|scenario| scenario.state = scenario.revisions[0].files.get(&chosen).cloned());
            });
            button("button", &format!("Start from {path}"), start_from)
        });
    html! {
        <>
            { hint(&format!("Step 1 starts from {start}. Each later step starts from what the one before left.")) }
            <div class="actions">
                { file_picker(page, "button", "Open a state file…", Pick::One(Expected::State)) }
                if scenario.state.is_some() { { button("button", "Remove it", remove) } } else { { for others } }
                { save_state_button(state, page) }
            </div>
        </>
    }
}

/// There is a state to save only once the open revision has been applied, well or not.
pub fn save_state_button(state: &State, page: &Page) -> Option<Html> {
    let run = state.results.latest.clone()?;
    let (apply, _) = run.step(state.view.revision, StepKind::Apply)?;
    let page = page.clone();
    let save = Callback::from(move |_| {
        let (page, run) = (page.clone(), run.clone());
        spawn_local(async move {
            match page.engine.ask(&Request::State(apply), Some(&run)).await {
                Some(Response::State(text)) => {
                    host::save_text(FILE_NAME, &text);
                    let warning = "Saved. Its ids are invented: never use it with real infrastructure.";
                    page.update(|state| state.say(warning.into()));
                }
                Some(Response::Failed(problem)) => page.update(|state| state.say(problem)),
                _ => {}
            }
        });
    });
    Some(button("button", "Save the state after the apply", save))
}
