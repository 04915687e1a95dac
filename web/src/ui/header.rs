use yew::prelude::*;

use super::open_menu::OpenMenu;
use super::parts::{icon, menu, menu_item};
use super::share::share_button;
use super::versions::pickers;
use crate::examples::{self, Example};
use crate::state::{Page, State};

pub fn header(state: &State, page: &Page) -> Html {
    // Output alone is not run, so no version applies to it.
    let is_run = !state.paste.is_open || !state.has_no_files();
    html! {
        <header class="header">
            <h1><span class="logo" />{ "Planscope" }</h1>
            <nav aria-label="Configurations">
                <ExamplesMenu page={page.clone()} />
                <OpenMenu page={page.clone()} open={state.draft.clone()} unsaved={state.unsaved.clone()} />
                { super::paste::paste_button(state, page) }
            </nav>
            if is_run { { pickers(state, page) } }
            { share_button(page) }
        </header>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
}

#[component]
fn ExamplesMenu(Props { page }: &Props) -> Html {
    let item = |example: &Example| {
        let opened = example.clone();
        let open = page.click(move |state| state.open_example(&opened));
        menu_item("examples", &example.title, &example.summary, open)
    };
    let examples = examples::all();
    let groups = examples.chunk_by(|a, b| a.group == b.group).map(|group| {
        html! { <section><h2>{ &group[0].group }</h2>{ for group.iter().map(item) }</section> }
    });
    menu("examples", "Examples", html! { <>{ "Examples" }{ icon("down") }</> }, groups.collect())
}
