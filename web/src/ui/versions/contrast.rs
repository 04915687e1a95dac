//! Two runs side by side.

use planscope_scenario::Scenario;
use planscope_scenario::report::{Choice, ContrastStep, Request, Response, Side, Status};
use yew::prelude::*;

use super::comparing::ask;
use crate::same::Same;
use crate::ui::answer::no_answer;
use crate::ui::parts::{hint, span, toggle};
use crate::ui::task::{Task, use_task};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub scenario: Same<Scenario>,
    pub choices: [Choice; 2],
}

#[component]
pub fn SideBySide(Props { scenario, choices }: &Props) -> Html {
    let (answer, chosen) = (use_state(|| None), use_state_eq(|| None));
    let set_answer = answer.setter();
    use_task((scenario.clone(), choices.clone()), move |(scenario, choices)| {
        let request = Request::Contrast(Scenario::clone(scenario), choices.clone());
        Some(Task::now(async move { set_answer.set(ask(&request).await) }))
    });
    let Some(Response::Contrast(contrast)) = &*answer else { return no_answer(answer.as_ref()) };
    let open = chosen.filter(|index| *index < contrast.steps.len()).unwrap_or(contrast.parting);
    let choose = |(index, step): (usize, &ContrastStep)| {
        let (set_chosen, differs) = (chosen.setter(), step.sides[0] != step.sides[1]);
        let face = html! { <>{ &step.title }if differs { { span("tag", "differs") } }</> };
        toggle("button", index == open, face, Callback::from(move |_| set_chosen.set(Some(index))))
    };
    let sides = contrast.steps.get(open).into_iter().flat_map(|step| choices.iter().zip(&step.sides));
    html! {
        <div class="contrast">
            <div class="actions" role="group" aria-label="Step to compare">
                { for contrast.steps.iter().enumerate().map(choose) }
            </div>
            <div class="sides">{ for sides.map(|(choice, side)| self::side(choice, side)) }</div>
        </div>
    }
}

fn side(choice: &Choice, side: &Side) -> Html {
    let (tone, status) = match side.status {
        None => ("tag", "not run"),
        Some(Status::Error) => ("tag error", "fails"),
        Some(Status::Ok) => ("tag", "passes"),
        Some(Status::Changes) => ("tag", "has changes"),
        Some(Status::Empty) => ("tag", "no changes"),
    };
    let runs = side.lines.chunk_by(|a, b| a.0 == b.0).map(|run| {
        let text: String = run.iter().flat_map(|(_, line)| [line, "\n"]).collect();
        html! { if run[0].0 { <mark>{ text }</mark> } else { { text } } }
    });
    html! {
        <section class="command" aria-label={choice.title()}>
            <header><strong>{ choice.title() }</strong>{ span(tone, status) }</header>
            if side.status.is_some() {
                <pre tabindex="0">{ for runs }</pre>
            } else {
                { hint("An earlier step failed.") }
            }
        </section>
    }
}
