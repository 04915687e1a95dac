//! The stepper: the life of one set, a step at a time.

pub mod comparison;
mod element;
mod hash;
mod rail;
mod stepper;

use planscope_scenario::report::{OuterSet, Request, Response, SetLink, SetRef, SetStepKind, Verdict};
use yew::prelude::*;

use super::answer::{no_answer, use_answer};
use super::parts::{hint, icon, select, span};
use crate::state::{Page, ShownStep, State, holds};

const MAX_CHOICES: usize = 300;

pub fn sets(state: &State, page: &Page, shown: &ShownStep) -> Html {
    let Some(set) = state.open_set(shown) else {
        return hint(
            "This plan holds no set. Blocks such as `ingress` or `origin` are sets, and would be traced here.",
        );
    };
    html! { <Trace page={page.clone()} shown={shown.clone()} {set} step={state.view.set_step} /> }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    shown: ShownStep,
    set: SetRef,
    step: Option<SetStepKind>,
}

#[component]
fn Trace(Props { page, shown, set, step }: &Props) -> Html {
    let answer = use_answer(page, &shown.run, Some(Request::Trace(set.clone())));
    let shows_quiet = use_state(|| false);
    let trace = match answer.as_deref() {
        Some(Response::Trace(trace)) => Some(trace),
        _ => None,
    };
    let revision = shown.step().revision;
    let way = trace.filter(|trace| !trace.trail.is_empty());
    html! {
        <div class="sets">
            <div class="set-picker">
                { picker(page, shown, set) }
                { way.map(|trace| trail(page, &trace.trail, &trace.set)) }
            </div>
            { trace.map_or_else(|| no_answer(answer.as_deref()), |trace| stepper::stepper(page, revision, trace, *step, &shows_quiet)) }
        </div>
    }
}

fn picker(page: &Page, shown: &ShownStep, open: &SetRef) -> Html {
    let links = &shown.step().sets;
    let chosen = links.iter().position(|link| holds(&link.set, open));
    let is_offered = |(index, link): &(usize, &SetLink)| {
        *index < MAX_CHOICES || Some(*index) == chosen || link.verdict == Verdict::Inconsistent
    };
    let option = |(index, link): (usize, &SetLink)| {
        (index.to_string(), format!("{}.{}{}", link.set.address, link.set.path, remark(link)))
    };
    let options: Vec<_> =
        links.iter().enumerate().filter(is_offered).take(2 * MAX_CHOICES).map(option).collect();
    let shown = shown.clone();
    let choose = page.input(move |state, index| {
        let link = index.parse().ok().and_then(|index: usize| shown.step().sets.get(index));
        state.view.set = link.map(|link| link.set.clone());
        state.view.set_step = None;
    });
    select("Set", &options, &chosen.unwrap_or(0).to_string(), choose)
}

fn remark(link: &SetLink) -> &'static str {
    match link.verdict {
        Verdict::Unchanged => " (unchanged)",
        Verdict::Changed | Verdict::Consistent => "",
        Verdict::Inconsistent => " (fails the apply)",
    }
}

/// The way back out of a nested set.
fn trail(page: &Page, outer: &[OuterSet], inner: &SetRef) -> Html {
    let crumb = |OuterSet { set, letter, label }: &OuterSet| {
        let (name, onclick) = (set_name(set), open(page, set, None));
        html! {
            <>
                <button class="crumb" aria-label={format!("Back to {name}")} title={label.clone()} {onclick}>
                    <code>{ name }</code>{ span("letter", letter) }
                </button>
                { icon("right") }
            </>
        }
    };
    html! {
        <nav class="trail" aria-label="Sets around this one">
            { for outer.iter().map(crumb) }<code class="strong">{ set_name(inner) }</code>
        </nav>
    }
}

fn set_name(set: &SetRef) -> &str {
    set.path.rsplit('.').next().unwrap_or_default()
}

/// Moves the focus to the stepper itself if it is on something that the next step or set will not have.
fn keep_focus(focused: &web_sys::Element) {
    let find = |from: &web_sys::Element, selector| from.closest(selector).ok().flatten();
    let sets = find(focused, ".comparison, .trail").and_then(|part| find(&part, ".sets"));
    if let Some(stepper) = sets.and_then(|sets| sets.query_selector(".stepper").ok().flatten()) {
        let options = web_sys::FocusOptions::new();
        options.set_prevent_scroll(true);
        drop(
            wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(stepper)
                .focus_with_options(&options),
        );
    }
}

/// Goes into or out of a nested set, staying at the given step.
fn open(page: &Page, set: &SetRef, step: Option<SetStepKind>) -> Callback<MouseEvent> {
    let set = set.clone();
    let change = page.click(move |state| {
        state.view.set = Some(set.clone());
        state.view.set_step = step.or(state.view.set_step);
    });
    change.reform(|event: MouseEvent| {
        keep_focus(&event.target_unchecked_into());
        event
    })
}
