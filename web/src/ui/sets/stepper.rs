//! One step of a trace, and the ways to get to the others.

use std::rc::Rc;

use planscope_scenario::report::{Recipe, SetStep, SetStepKind, SetTrace, Weight};
use web_sys::Element;
use yew::prelude::*;

use super::comparison::{Elements, Links};
use super::rail::rail;
use crate::state::Page;
use crate::ui::parts::{button, count, flag, icon, prose, span};

/// Takes the place among the steps in sight.
pub type GoTo = Rc<dyn Fn(usize)>;

pub fn stepper(
    page: &Page,
    revision: usize,
    trace: &SetTrace,
    chosen: Option<SetStepKind>,
    shows_quiet: &UseStateHandle<bool>,
) -> Html {
    // By kind, since an edit can add or remove a step.
    let kind = chosen.filter(|kind| trace.steps.iter().any(|step| step.kind == *kind)).unwrap_or(trace.focus);
    let is_in_sight = |step: &&SetStep| **shows_quiet || step.weight != Weight::Quiet || step.kind == kind;
    let steps: Vec<&SetStep> = trace.steps.iter().filter(is_in_sight).collect();
    let index = steps.iter().position(|step| step.kind == kind).unwrap_or(0);
    let Some(step) = steps.get(index) else { return Html::default() };

    let go_to = mover(page, revision, trace, &steps);
    let turn = |name, label: &'static str, to: usize| {
        let go_to = Rc::clone(&go_to);
        html! {
            <button class="button stride" aria-label={label} title={label} aria-disabled={flag(to >= steps.len())}
                onclick={move |_| go_to(to)}>{ icon(name) }</button>
        }
    };
    let quiet = trace.steps.iter().filter(|step| step.weight == Weight::Quiet).count();
    let (set_shows_quiet, is_showing) = (shows_quiet.setter(), **shows_quiet);
    let fold = format!(
        "{} {} where nothing happened",
        if is_showing { "Hide" } else { "Show" },
        count(quiet, "step")
    );
    let has_codes = matches!(kind, SetStepKind::Hashing | SetStepKind::Diff | SetStepKind::Rehashing);
    let links = Links { page: page.clone(), revision, step: kind };
    html! {
        <div class="stepper" tabindex="-1" onkeydown={arrow_keys(Rc::clone(&go_to), index)}>
            { rail(&steps, index, &go_to) }
            <div class={classes!("telling", tone(step.weight))}>
                <div aria-live="polite">
                    <h3>
                        { step.kind.title() }{ " " }
                        { span("telling-count", &format!("{} of {}", index + 1, steps.len())) }{ " " }
                        { remark(step.weight).map(|remark| span("telling-remark", remark)) }
                    </h3>
                    <p class="sentence">{ prose(&step.sentence) }</p>
                </div>
                <div class="turns">
                    { turn("left", "Previous step", index.wrapping_sub(1)) }{ turn("right", "Next step", index + 1) }
                </div>
                <p class="rule">{ prose(&step.rule) }</p>
            </div>
            <Elements key={format!("{}{}", trace.set.path, kind.title())} comparison={Rc::new(step.elements.clone())} links={Some(links)} />
            <footer>
                if has_codes && trace.recipe != Recipe::NotHashed {
                    <p class="hint">
                        if trace.recipe == Recipe::Assumed { { span("tag warning", "illustration") } }
                        { trace.recipe.words() }
                    </p>
                }
                if quiet > 0 { { button("more", &fold, Callback::from(move |_| set_shows_quiet.set(!is_showing))) } }
            </footer>
        </div>
    }
}

/// Going to a step also lights up its source, and fixes the set so that a link can name both.
fn mover(page: &Page, revision: usize, trace: &SetTrace, steps: &[&SetStep]) -> GoTo {
    let (page, set) = (page.clone(), trace.set.clone());
    let targets: Vec<_> = steps.iter().map(|step| (step.kind, step.range.clone())).collect();
    Rc::new(move |index| {
        let (Some((kind, range)), set) = (targets.get(index).cloned(), set.clone()) else { return };
        page.update(move |state| {
            state.view.set = Some(set);
            state.view.set_step = Some(kind);
            if let Some(range) = range {
                state.reveal(revision, &range);
            }
        });
    })
}

fn arrow_keys(go_to: GoTo, index: usize) -> Callback<KeyboardEvent> {
    Callback::from(move |event: KeyboardEvent| {
        let to = match event.key().as_str() {
            "ArrowLeft" => index.wrapping_sub(1),
            "ArrowRight" => index + 1,
            _ => return,
        };
        let target: Element = event.target_unchecked_into();
        // The scrubber moves by itself, and with Alt the keys are the browser's.
        if target.tag_name() != "INPUT" && !event.alt_key() && !event.meta_key() && !event.shift_key() {
            event.prevent_default();
            super::keep_focus(&target);
            go_to(to);
        }
    })
}

pub fn tone(weight: Weight) -> &'static str {
    match weight {
        Weight::Quiet => "idle",
        Weight::Plain => "accent",
        Weight::Cause => "warning",
        Weight::Failure => "error",
    }
}

pub fn remark(weight: Weight) -> Option<&'static str> {
    match weight {
        Weight::Quiet => Some("nothing happens"),
        Weight::Plain => None,
        Weight::Cause => Some("part of the cause"),
        Weight::Failure => Some("fails here"),
    }
}
