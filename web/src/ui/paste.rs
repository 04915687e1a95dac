//! The paste box and the explanation of what is in it.

mod failure;
mod input;
mod plan;

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::document;
use planscope_scenario::report::{Explanation, PasteProduct, Reproduction, Response};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::parts::{button, flag, hint, icon, prose, toggle};
use super::results::{card, verdict};
use crate::drafts::Draft;
use crate::host;
use crate::same::Same;
use crate::state::{Page, Pasted, State};

const WELCOME: [(&str, &str); 4] = [
    (
        "An error",
        "“Provider produced inconsistent final plan”, “inconsistent result after apply”, “invalid plan” or “diffs didn’t match”. Add the plan to narrow the cause.",
    ),
    (
        "A plan",
        "As text, from `terraform show -json`, or from `terraform apply -json`. See what really changes, and what is noise.",
    ),
    ("A CI log", "Colour codes, timestamps and wrapped lines may all stay in."),
    ("A bug report", "Its configuration is run on its versions, to see whether it fails in the same way."),
];

pub fn paste_button(state: &State, page: &Page) -> Html {
    let flip = page.click(|state| state.paste.is_open = !state.paste.is_open);
    toggle("menu-button", state.paste.is_open, "Paste output".into(), flip)
}

pub fn panes(state: &State, page: &Page) -> Html {
    let read = state.paste.read.as_ref().filter(|read| read.text.length() > 0);
    let content = match read.map(|read| (read, &read.explanation)) {
        None if state.paste.pending.is_some() => html! { <p class="hint pending">{ "Reading…" }</p> },
        None => welcome(),
        Some((_, Err(problem))) => not_understood(problem),
        Some((read, Ok(explanation))) => explained(state, page, read, explanation),
    };
    html! {
        <>
            { input::input(state, page) }
            <section class="results" aria-label="Explanation" aria-busy={flag(state.paste.pending.is_some())}>
                <div class="scroller"><div class="panel explanation">{ content }</div></div>
            </section>
        </>
    }
}

fn welcome() -> Html {
    let kind = |(name, text): (&str, &str)| html! { <div><dt>{ name }</dt><dd>{ prose(text) }</dd></div> };
    html! {
        <div class="welcome">
            <h2>{ "Paste the error, get the answer" }</h2>
            <p>{ "It needs no configuration, and nothing leaves your browser." }</p>
            <dl>{ for WELCOME.map(kind) }</dl>
        </div>
    }
}

fn not_understood(problem: &str) -> Html {
    let mut parts = problem.split("\n- ");
    let body = html! {
        <>
            <p>{ prose(parts.next().unwrap_or_default()) }</p>
            <ul class="bullets">{ for parts.map(|kind| html! { <li>{ prose(kind) }</li> }) }</ul>
        </>
    };
    card("note", "Nothing to explain", body)
}

fn explained(state: &State, page: &Page, read: &Same<Pasted>, explanation: &Explanation) -> Html {
    let versions = explanation.versions();
    let has_values = explanation.plans.first().is_some_and(|plan| plan.has_values);
    let plan = |index| html! { <plan::Plan page={page.clone()} read={read.clone()} {index} as_terraform={state.view.as_terraform} /> };
    html! {
        <>
            <div class="heading">
                <h3>{ if versions.is_empty() { "From the paste".to_owned() } else { format!("From {versions}") } }</h3>
                if has_values { { button("button", "Open as a scenario", ask(page, read, PasteProduct::Scenario)) } }
                <button class="button" onclick={ask(page, read, PasteProduct::Markdown)}>{ icon("copy") }{ "Copy as Markdown" }</button>
            </div>
            { reproduction(state, page) }
            { for explanation.failures.iter().enumerate().map(|(index, failure)| failure::failure(failure, index == 0)) }
            if !explanation.other_errors.is_empty() {
                <h3 class="heading">{ "Other errors in the paste" }</h3>
                <ul class="bullets">{ for explanation.other_errors.iter().map(|headline| html! { <li>{ headline }</li> }) }</ul>
            }
            { for (0..explanation.plans.len()).map(plan) }
        </>
    }
}

fn ask(page: &Page, read: &Same<Pasted>, product: PasteProduct) -> Callback<MouseEvent> {
    let (page, read) = (page.clone(), read.clone());
    Callback::from(move |_| {
        let (page, read, product) = (page.clone(), read.clone(), product.clone());
        spawn_local(async move {
            let outcome = match page.engine.ask_about_paste(&read.text, product).await {
                Some(Response::Rebuilt(scenario)) => {
                    return page.update(|state| state.open(Draft::new(None, scenario)));
                }
                Some(Response::Markdown(text)) => JsFuture::from(host::copy_text(&text))
                    .await
                    .map_or("The browser refused to copy.", |_| "Copied.")
                    .to_owned(),
                Some(Response::Failed(problem)) => problem,
                _ => return,
            };
            page.update(|state| state.say(outcome));
        });
    })
}

/// For a bug report: whether the scenario, as it is now, shows what the report does.
pub fn reproduction(state: &State, page: &Page) -> Option<Html> {
    let report = state.paste.read.as_ref()?.explanation.as_ref().ok()?.bug_report.as_ref()?;
    let outcome = Reproduction::of(&report.symptoms, &state.results.latest.as_ref()?.report);
    let is_open = state.paste.is_open;
    let flip = page.click(move |state| state.paste.is_open = !is_open);
    let body = html! {
        <>
            <p>{ prose(&outcome.detail) }</p>
            if is_open { { for report.notes.iter().map(|note| hint(note)) } }
            <div class="actions">
                { if is_open { button("button primary", "Open the configuration", flip) } else { button("button", "See the report", flip) } }
            </div>
        </>
    };
    let tone = if outcome.is_reproduced { "ok" } else { "note" };
    // What keeps the configuration from running, with the offer to fill in what is missing.
    let is_stopped = state.results.latest.as_ref()?.failed_step(state.view.revision).is_some();
    Some(html! {
        <>
            <section aria-label="Reproduction">{ card(tone, outcome.title.trim_end_matches('.'), body) }</section>
            if is_open && is_stopped && !outcome.is_reproduced { { verdict(state, page) } }
        </>
    })
}

/// Explains the paste of a draft or link that opens, and catches output pasted in the wrong place.
#[hook]
pub fn use_pastes(state: &State, page: &Page) {
    let is_unread = state.paste.read.is_none() && state.paste.pending.is_none();
    let (opened, scenario) = (page.clone(), state.draft.scenario.clone());
    use_effect_with((state.openings, is_unread), move |_| {
        if let Some(kept) = scenario.paste.as_ref().filter(|_| is_unread) {
            opened.explain_kept(kept);
        }
    });

    let page = page.clone();
    use_effect_with((), move |()| {
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        let listener = EventListener::new_with_options(&document(), "paste", options, move |event| {
            let Some(text) = host::stray_output(event) else { return };
            if event.default_prevented() {
                page.update(|state| state.paste.is_open = true);
                return page.paste(text);
            }
            let mover = page.clone();
            page.update(move |state| {
                let before = state.draft.scenario.clone();
                state.offer(
                    "That looks like Terraform’s output, not a configuration.".into(),
                    "Explain it",
                    move |state| {
                        state.take_back_paste(&before, &String::from(&text));
                        let (mover, text) = (mover.clone(), text.clone());
                        spawn_local(async move { mover.paste(text) });
                    },
                );
            });
        });
        || drop(listener)
    });
}
