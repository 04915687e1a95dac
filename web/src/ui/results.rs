//! The right pane: what a run gave.

mod changes;
mod embedded;
mod fixes;
mod notes;
mod output;
mod pipeline;
mod resource;
mod stubs;
pub mod tree;
mod verdict;
mod what_if;
mod why;

use planscope_scenario::report::StepKind;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

pub use changes::view_switch;
pub use embedded::embedded;
pub use tree::{Folds, Tree, sign, use_folds};
pub use verdict::{card, verdict};
pub use why::chain;

use super::inputs::save_state_button;
use super::parts::{flag, hint, span};
use super::sets::sets;
use super::{graph, story, versions};
use crate::same::Same;
use crate::state::{Page, ShownStep, State, Tab};

const TABS: [(Tab, &str); 5] = [
    (Tab::Changes, "Changes"),
    (Tab::Output, "Terraform output"),
    (Tab::Sets, "Sets"),
    (Tab::Graph, "Graph"),
    (Tab::Versions, "Versions"),
];

pub fn results(state: &State, page: &Page) -> Html {
    let has_result = state.settled_run().is_some();
    html! {
        <section class="results" aria-label="Result" aria-busy={flag(state.is_running())}>
            { pipeline::pipeline(state, page) }
            <div class="scroller">
                <div class="summary">
                    { story::story(state, page) }
                    { super::paste::reproduction(state, page) }
                    { verdict::verdict(state, page) }
                    { versions::hints(state, page) }
                    { stubs::stubs(state, page) }
                    { notes::notes(state, page) }
                    { what_if::active_switches(state, page) }
                </div>
                if has_result { { details(state, page) } }
            </div>
            { what_if::panel(state, page) }
        </section>
    }
}

fn details(state: &State, page: &Page) -> Html {
    let open = state.view.tab.unwrap_or(Tab::Changes);
    let tab = |(tab, label): (Tab, &'static str)| {
        let onclick = page.click(move |state| state.view.tab = Some(tab));
        let tabindex = if tab == open { "0" } else { "-1" };
        html! { <button role="tab" aria-selected={flag(tab == open)} {tabindex} {onclick}>{ label }</button> }
    };
    let is_stale = state.shown().is_some_and(|shown| shown.is_stale);
    let label = TABS.iter().find(|(tab, _)| *tab == open).map(|(_, label)| *label);
    html! {
        <>
            <Anchor jump={state.view.jump_to_views.clone()} />
            <div class="tab-bar">
                <div role="tablist" aria-label="Views" onkeydown={move_between_tabs}>{ for TABS.map(tab) }</div>
                if is_stale && open != Tab::Versions { { span("tag", "Last good result") } }
            </div>
            <div class={classes!("panel", (is_stale && !matches!(open, Tab::Output | Tab::Versions)).then_some("stale"))} role="tabpanel"
                aria-label={label} tabindex="0">
                { content(state, page, open) }
            </div>
        </>
    }
}

fn content(state: &State, page: &Page, open: Tab) -> Html {
    let shown = state.shown();
    match (open, &shown) {
        (Tab::Output, _) => output::output(state, page, shown.as_ref()),
        (Tab::Versions, _) => versions::timeline(state, page),
        (Tab::Changes, Some(shown)) => changes_of(state, page, shown),
        (Tab::Sets, Some(shown)) => sets(state, page, shown),
        (Tab::Graph, _) => graph::graph(state, page),
        (_, None) => hint("Nothing to show until there is a plan."),
    }
}

#[derive(Properties, PartialEq)]
struct AnchorProps {
    jump: Option<Same<()>>,
}

/// Scrolls to itself at each new `jump`.
#[component]
fn Anchor(AnchorProps { jump }: &AnchorProps) -> Html {
    let node = use_node_ref();
    let anchor = node.clone();
    use_effect_with(jump.clone(), move |jump| {
        if let (Some(_), Some(anchor)) = (jump, anchor.cast::<Element>()) {
            anchor.scroll_into_view();
        }
    });
    html! { <div class="anchor" ref={node} /> }
}

fn changes_of(state: &State, page: &Page, shown: &ShownStep) -> Html {
    let cursor = state.view.line.map(|line| changes::Cursor { file: state.view.file.clone(), line });
    let key = format!("{}:{}", state.openings, state.view.revision);
    html! {
        <>
            <changes::Changes {key} page={page.clone()} shown={shown.clone()} as_terraform={state.view.as_terraform} {cursor} />
            if shown.step().kind == StepKind::Apply { <div class="actions">{ save_state_button(state, page) }</div> }
        </>
    }
}

#[expect(clippy::needless_pass_by_value, reason = "Yew passes events by value")]
fn move_between_tabs(event: KeyboardEvent) {
    let tab: Element = event.target_unchecked_into();
    let Some(list) = tab.parent_element() else { return };
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or(list.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or(list.last_element_child()),
        _ => None,
    };
    if let Some(next) = next.map(JsCast::unchecked_into::<HtmlElement>) {
        drop(next.focus());
        next.click();
    }
}
