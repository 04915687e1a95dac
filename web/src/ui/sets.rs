//! The life of one set: its stages side by side, and any two of them paired in detail.

mod element;
mod overview;
mod pairing;

use planscope_scenario::report::{Recipe, Request, Response, SetLink, SetRef, SetTrace, Verdict};
use yew::prelude::*;

use super::answer::{no_answer, use_answer};
use super::parts::{button, hint, icon_button, prose, select, span, use_window};
use crate::state::{Page, ShownStep, State, holds};

const MAX_CHOICES: usize = 300;
const FIRST_PAIRS: usize = 12;

pub fn sets(state: &State, page: &Page, shown: &ShownStep) -> Html {
    let Some(set) = state.open_set(shown) else {
        return hint(
            "This plan holds no set. Blocks such as `ingress` or `origin` are sets, and would be traced here.",
        );
    };
    let key = format!("{} {} {}", set.step, set.address, set.path);
    html! {
        <>
            { picker(page, shown, &set) }
            <Trace {key} page={page.clone()} shown={shown.clone()} {set} />
        </>
    }
}

fn picker(page: &Page, shown: &ShownStep, open: &SetRef) -> Html {
    let links = &shown.step().sets;
    let chosen = links.iter().position(|link| holds(&link.set, open));
    let is_offered = |index: usize| index < MAX_CHOICES || Some(index) == chosen;
    let offered = links.iter().enumerate().filter(|(index, _)| is_offered(*index));
    let options: Vec<_> = offered
        .map(|(index, link)| {
            (index.to_string(), format!("{}.{}{}", link.set.address, link.set.path, remark(link)))
        })
        .collect();
    let shown = shown.clone();
    let choose = page.input(move |state, index| {
        state.view.set =
            index.parse().ok().and_then(|index: usize| Some(shown.step().sets.get(index)?.set.clone()));
    });
    html! { <div class="set-picker">{ select("Set", &options, &chosen.unwrap_or(0).to_string(), choose) }</div> }
}

fn remark(link: &SetLink) -> &'static str {
    match link.verdict {
        Verdict::Unchanged => " (unchanged)",
        Verdict::Changed | Verdict::Consistent => "",
        Verdict::Inconsistent => " (fails the apply)",
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    shown: ShownStep,
    set: SetRef,
}

#[component]
fn Trace(Props { page, shown, set }: &Props) -> Html {
    let answer = use_answer(page, &shown.run, Some(Request::Trace(set.clone())));
    let (chosen, window) = (use_state(|| None), use_window(FIRST_PAIRS));
    let Some(Response::Trace(trace)) = answer.as_deref() else { return no_answer(answer.as_deref()) };
    // By kind, since an edit can add or remove a stage.
    let index = trace.stages.iter().position(|stage| Some(stage.kind) == *chosen).unwrap_or(trace.focus);
    let Some(stage) = trace.stages.get(index) else { return Html::default() };
    let go_to = |index: usize| {
        let (set_chosen, kind) = (chosen.setter(), trace.stages.get(index).unwrap_or(stage).kind);
        Callback::from(move |_| set_chosen.set(Some(kind)))
    };
    html! {
        <>
            { breadcrumb(page, trace) }
            { overview::overview(trace, index, &go_to) }
            <div class="stepper">
                { icon_button("left", "Previous stage", go_to(index.wrapping_sub(1))) }
                { span("stepper-count", &format!("{} of {}", index + 1, trace.stages.len())) }
                { icon_button("right", "Next stage", go_to(index + 1)) }
                <p aria-live="polite">{ prose(&stage.sentence) }</p>
            </div>
            { pairing::columns(page, shown.step().revision, trace, stage, &window) }
            <p class="hint recipe">
                if trace.recipe == Recipe::Assumed { { span("tag warning", "illustrative codes") } }
                { prose(&trace.recipe_note) }
            </p>
        </>
    }
}

fn breadcrumb(page: &Page, trace: &SetTrace) -> Option<Html> {
    let parent = trace.parent.clone()?;
    let label = format!("‹ Back to {}", parent.path);
    let back = page.click(move |state| state.show_set(parent.clone()));
    Some(html! { <p class="actions">{ button("link", &label, back) }<code>{ &trace.set.path }</code></p> })
}
