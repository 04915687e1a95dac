//! One explained error.

use std::rc::Rc;

use planscope_scenario::report::{Excerpt, Failure, Likelihood, LikelyCause};
use yew::prelude::*;

use crate::ui::parts::{count, hint, prose, span};
use crate::ui::results::card;
use crate::ui::sets::comparison::Elements;

/// The details of all but the first failure start folded.
pub fn failure(failure: &Failure, is_first: bool) -> Html {
    let place = [failure.address.as_str(), &failure.path].into_iter().filter(|part| !part.is_empty());
    let also =
        (!failure.also.is_empty()).then(|| format!(", and {} more", count(failure.also.len(), "instance")));
    let details = html! {
        <div class="failure">
            if !failure.causes.is_empty() {
                <ol class="causes" aria-label="Likely causes">{ for failure.causes.iter().enumerate().map(cause) }</ol>
            }
            { for failure.excerpts.iter().map(excerpt) }
            { for failure.notes.iter().map(|note| hint(note)) }
        </div>
    };
    let body = html! {
        <>
            <p class="subject">{ place.collect::<Vec<_>>().join(" · ") }{ also }{ span("tag", &failure.headline) }</p>
            if is_first { { details } } else { <details><summary>{ "Causes and values" }</summary>{ details }</details> }
        </>
    };
    html! {
        <>
            { card("error", &failure.title, body) }
            if let Some(comparison) = failure.comparison.clone().filter(|_| is_first) { <Elements comparison={Rc::new(comparison)} /> }
        </>
    }
}

fn excerpt(Excerpt { caption, code }: &Excerpt) -> Html {
    let line = |line: &str| match line.split_once(" = ") {
        _ if line.trim_start().starts_with('#') => span("value empty", line),
        Some((name, value)) => {
            let class = if value.starts_with('"') {
                "value string"
            } else if value.starts_with('(') {
                "value unknown"
            } else {
                "value literal"
            };
            html! { <>{ name }{ " = " }{ span(class, value) }</> }
        }
        None => line.into(),
    };
    html! {
        <figure class="excerpt">
            <figcaption>{ caption }</figcaption>
            <pre tabindex="0">{ for code.split_inclusive('\n').map(line) }</pre>
        </figure>
    }
}

fn cause((index, cause): (usize, &LikelyCause)) -> Html {
    let class = if cause.likelihood == Likelihood::Possible { "tag" } else { "tag accent" };
    html! {
        <li>
            <details open={index == 0}>
                <summary><strong>{ prose(&cause.title) }</strong>{ span(class, cause.likelihood.label()) }</summary>
                <p>{ prose(&cause.why) }</p>
                <p><strong>{ "Next: " }</strong>{ prose(&cause.next_step) }</p>
            </details>
        </li>
    }
}
