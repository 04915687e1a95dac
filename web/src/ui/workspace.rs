//! The left pane: what goes into a run.

mod console;
mod editor;
mod files;

use planscope_scenario::report::{Status, StepKind};
use yew::prelude::*;

use super::inputs;
use super::parts::{icon, icon_button, toggle};
use crate::state::{Page, State};

pub fn workspace(state: &State, page: &Page) -> Html {
    html! {
        <section class="workspace" aria-label="Source">
            <div class="workspace-bar">
                { files::files(state, page) }
                { steps(state, page) }
            </div>
            { editor::editor(state, page) }
            { console::console(state, page) }
            { inputs::inputs(state, page) }
        </section>
    }
}

fn steps(state: &State, page: &Page) -> Html {
    let total = state.scenario().revisions.len();
    let step = |index: usize| {
        let run = state.results.latest.as_ref();
        let replan = run.and_then(|run| run.step(index, StepKind::Replan));
        let mark = if run.is_some_and(|run| run.failed_step(index).is_some()) {
            html! { <span class="error" role="img" aria-label="fails">{ icon("alert") }</span> }
        } else if replan.is_some_and(|(_, step)| step.status == Status::Changes) {
            html! { <span class="warning" role="img" aria-label="does not settle">{ icon("loop") }</span> }
        } else {
            Html::default()
        };
        let word = if index == 0 { "" } else { "unseen" };
        let face = html! { <><span class={word}>{ "Step " }</span>{ index + 1 }{ mark }</> };
        toggle(
            "segment",
            index == state.view.revision,
            face,
            page.click(move |state| state.select_revision(index)),
        )
    };
    html! {
        <div class="steps" role="group" aria-label="Steps">
            <div class="segments">{ for (0..total).map(step) }</div>
            { icon_button("plus", "Add a step: edit what was applied", page.click(State::add_revision)) }
            if total > 1 { { icon_button("trash", "Delete this step", page.click(State::delete_revision)) } }
        </div>
    }
}
