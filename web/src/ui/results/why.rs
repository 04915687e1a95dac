//! Cause chains.

use planscope_scenario::report::{Chain, Request, Response, Source};
use yew::prelude::*;

use crate::state::{Page, ShownStep};
use crate::ui::answer::{no_answer, use_answer};
use crate::ui::parts::{hint, prose, source_link};

/// Sentences, each with a link to its place in the source.
pub fn links(page: &Page, revision: usize, links: &[Source]) -> Html {
    let link = |link: &Source| html! { <li>{ prose(&link.label) }{ " " }{ place(page, revision, link.range.as_ref()) }</li> };
    html! { <ol class="chain">{ for links.iter().map(link) }</ol> }
}

/// Such as `main.tf:12`.
pub fn place(page: &Page, revision: usize, range: Option<&planscope_scenario::Range>) -> Html {
    let Some(range) = range else { return Html::default() };
    let source =
        Source { label: format!("{}:{}", range.filename, range.start.line), range: Some(range.clone()) };
    html! { <span class="place">{ source_link(page, revision, &source) }</span> }
}

pub fn chain(page: &Page, revision: usize, chain: &Chain) -> Html {
    html! { <section><h4>{ prose(&chain.question) }</h4>{ links(page, revision, &chain.links) }</section> }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub shown: ShownStep,
    /// Of a resource instance.
    pub address: String,
}

#[component]
pub fn Why(Props { page, shown, address }: &Props) -> Html {
    let answer =
        use_answer(page, &shown.run, Some(Request::Why { step: shown.index, address: address.clone() }));
    let content = match answer.as_deref() {
        Some(Response::Chains(chains)) if chains.is_empty() => {
            hint("It matches the configuration, so nothing is planned.")
        }
        Some(Response::Chains(chains)) => {
            chains.iter().map(|each| chain(page, shown.step().revision, each)).collect()
        }
        other => no_answer(other),
    };
    html! { <div class="chains accent" role="group" aria-label={format!("Causes for {address}")}>{ content }</div> }
}
