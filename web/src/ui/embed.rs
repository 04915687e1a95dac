//! What a `<planscope-embed>` shows. It never touches the host page's storage or address.

use planscope_scenario::{EmbedView, Link};
use yew::prelude::*;

use super::{notices, results, use_runs, workspace};
use crate::engine::Engine;
use crate::state::{Page, State, Tab};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub engine: Engine,
    pub link: Link,
    pub view: EmbedView,
}

#[component]
pub fn Embedded(Props { engine, link, view }: &Props) -> Html {
    let state = use_reducer(|| {
        let mut state = State::blank();
        state.open_link(Ok(link.clone()));
        state
    });
    let page = use_memo((), |()| Page { dispatcher: state.dispatcher(), engine: engine.clone() });
    use_runs(&state, &page);
    let only = match view {
        EmbedView::Plan => Some(Tab::Changes),
        EmbedView::Output => Some(Tab::Output),
        EmbedView::Stepper => Some(Tab::Sets),
        EmbedView::Editor => None,
    };
    html! {
        <>
            { notices::link_warning(&state) }
            if only.is_none() { { workspace::workspace(&state, &page) } }
            { results::embedded(&state, &page, only) }
            { notices::toast(&state, &page) }
        </>
    }
}
