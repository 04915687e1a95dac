//! The story of the open example, and the way to its workaround and its fix.

use yew::prelude::*;

use super::parts::{prose, toggle};
use crate::examples::{self, Example};
use crate::state::{Page, State};

pub fn story(state: &State, page: &Page) -> Html {
    html! { if let Some(id) = state.example.clone() { <Story page={page.clone()} {id} /> } }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    id: String,
}

#[component]
fn Story(Props { page, id }: &Props) -> Html {
    let holds = |example: &Example| example.with_variants().any(|variant| variant.id == *id);
    let Some(example) = examples::all().into_iter().find(holds).filter(|found| !found.story.is_empty())
    else {
        return Html::default();
    };
    let told = example.with_variants().find(|variant| variant.id == *id).map(|variant| prose(&variant.story));
    let choice = |variant: &Example| {
        let label = if variant.id == example.id { "The failure" } else { &variant.title };
        let opened = variant.clone();
        toggle(
            "button",
            variant.id == *id,
            label.into(),
            page.click(move |state| state.open_example(&opened)),
        )
    };
    html! {
        <section class="story" aria-label="Story">
            <header>
                <h2>{ &example.title }</h2>
                <div class="actions" role="group" aria-label="Variants">{ for example.with_variants().map(choice) }</div>
            </header>
            <p>{ told }</p>
        </section>
    }
}
