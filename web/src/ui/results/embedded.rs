use yew::prelude::*;

use super::{content, details, notes, pipeline, verdict, what_if};
use crate::state::{Page, State, Tab};
use crate::ui::parts::flag;

/// One view alone, or else all that the page's right half has.
pub fn embedded(state: &State, page: &Page, only: Option<Tab>) -> Html {
    let has_run = state.settled_run().is_some();
    let alone = only.filter(|tab| state.shown().is_some() || (*tab == Tab::Output && has_run));
    html! {
        <section class="results" aria-label="Result" aria-busy={flag(state.is_running())}>
            if only.is_none() { { pipeline::pipeline(state, page) } }
            <div class="scroller">
                if let Some(tab) = alone {
                    <div class="panel alone">{ content(state, page, tab) }</div>
                } else {
                    <div class="summary">
                        { verdict::verdict(state, page) }
                        { notes::notes(state, page) }
                        { what_if::active_switches(state, page) }
                    </div>
                    if only.is_none() && has_run { { details(state, page) } }
                }
            </div>
            { what_if::panel(state, page) }
        </section>
    }
}
