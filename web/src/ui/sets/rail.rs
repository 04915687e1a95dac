//! The steps in a row, with a scrubber laid over their stops.

use std::rc::Rc;

use planscope_scenario::report::{SetStep, Weight};
use yew::prelude::*;

use super::stepper::{GoTo, remark, tone};
use crate::state::value_of;
use crate::ui::parts::icon;

pub fn rail(steps: &[&SetStep], open: usize, go_to: &GoTo) -> Html {
    let planning = steps.iter().filter(|step| !step.kind.is_during_apply()).count();
    let command = |name: &str, length: usize| {
        html! { if length > 0 { <span class="rail-command" style={format!("--length:{length}")}>{ name }</span> } }
    };
    let stop = |(index, step): (usize, &&SetStep)| {
        let go_to = Rc::clone(go_to);
        let mark = match step.weight {
            Weight::Failure => icon("cross"),
            Weight::Cause => "!".into(),
            Weight::Quiet | Weight::Plain => Html::default(),
        };
        html! {
            <button class={classes!("stop", tone(step.weight))} aria-current={(index == open).then_some("step")}
                aria-label={step.kind.title()} aria-description={remark(step.weight)} tabindex="-1" onclick={move |_| go_to(index)}>
                <span class="stop-mark">{ mark }</span><span class="stop-title">{ step.kind.title() }</span>
            </button>
        }
    };
    let scrub = Rc::clone(go_to);
    let oninput = move |event: InputEvent| scrub(value_of(&event).parse().unwrap_or(open));
    html! {
        <div class="rail" role="group" aria-label="Steps of the set" style={format!("--stops:{}", steps.len())}>
            { command("plan", planning) }{ command("apply", steps.len() - planning) }
            { for steps.iter().enumerate().map(stop) }
            <input type="range" class="scrubber" aria-label="Step of the set" min="0" max={(steps.len() - 1).to_string()}
                value={open.to_string()} aria-valuetext={steps[open].kind.title()} {oninput} />
        </div>
    }
}
