//! The console under the editor. Its expressions are evaluated again for each run and each chosen stage.

use planscope_scenario::report::{Assist, Assistance, Request, Response};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::state::{Page, ShownStep, State, value_of};
use crate::ui::answer::{no_answer, use_answer};
use crate::ui::parts::{icon_button, prose, select, span};
use crate::ui::results::chain;

const MAX_PINNED: usize = 20;
const MAX_SCOPES: usize = 300;

pub fn console(state: &State, page: &Page) -> Html {
    // Without a plan, validation has values too, if only unknown ones.
    let shown = state.shown().or_else(|| {
        let run = state.results.latest.clone()?;
        let (index, _) = run.steps(state.view.revision).last()?;
        Some(ShownStep { run, index, is_stale: false })
    });
    html! { <Console page={page.clone()} {shown} /> }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    shown: Option<ShownStep>,
}

#[component]
fn Console(Props { page, shown }: &Props) -> Html {
    let (typed, pinned, chosen) =
        (use_state(String::new), use_state(Vec::<String>::new), use_state(String::new));
    let (set_typed, set_scope) = (typed.setter(), chosen.setter());
    let oninput = Callback::from(move |event: InputEvent| set_typed.set(value_of(&event)));
    let onkeydown = {
        let (set_typed, pinned) = (typed.setter(), pinned.clone());
        Callback::from(move |event: KeyboardEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            match event.key().as_str() {
                "Enter" if !text.trim().is_empty() => {
                    let earlier = pinned
                        .iter()
                        .rev()
                        .filter(|other| **other != text)
                        .take(MAX_PINNED - 1)
                        .collect::<Vec<_>>();
                    pinned.set(earlier.into_iter().rev().cloned().chain([text.clone()]).collect());
                    set_typed.set(String::new());
                }
                "ArrowUp" => {
                    let at = pinned.iter().position(|other| *other == text).unwrap_or(pinned.len());
                    set_typed.set(pinned.get(at.saturating_sub(1)).cloned().unwrap_or(text));
                }
                "Escape" => set_typed.set(String::new()),
                _ => {}
            }
        })
    };
    let is_in_use = !typed.trim().is_empty() || !pinned.is_empty();
    let answers = shown.as_ref().filter(|_| is_in_use).map(|shown| {
        let scopes = scopes(shown);
        let scope = if scopes.iter().any(|(scope, _)| *scope == *chosen) { (*chosen).clone() } else { String::new() };
        let entry = |key: String, expression: &String, on_remove| html! {
            <Entry {key} page={page.clone()} shown={shown.clone()} scope={scope.clone()} expression={expression.clone()} {on_remove} />
        };
        let kept = pinned.iter().map(|expression| {
            let (pinned, removed) = (pinned.clone(), expression.clone());
            let remove = move |_| pinned.set(pinned.iter().filter(|other| **other != removed).cloned().collect());
            entry(format!("={expression}"), expression, Some(Callback::from(remove)))
        });
        let live = (!typed.trim().is_empty()).then(|| entry("typed".to_owned(), &typed, None));
        html! {
            <>
                <div class="console-bar">
                    { span("hint", &format!("At the end of {}", shown.step().kind.title())) }
                    { select("Scope", &scopes, &scope, Callback::from(move |event: InputEvent| set_scope.set(value_of(&event)))) }
                </div>
                <div class="console-log" role="log" tabindex="0" aria-label="Answers"><div>{ for kept.chain(live) }</div></div>
            </>
        }
    });
    html! {
        <section class="console" aria-label="Console">
            <div>{ answers }</div>
            <label>
                <span aria-hidden="true">{ ">" }</span>
                <input aria-label="Expression" placeholder="Evaluate an expression; Enter keeps it" value={(*typed).clone()}
                    spellcheck="false" autocomplete="off" autocapitalize="off" {oninput} {onkeydown} />
            </label>
        </section>
    }
}

/// The root, each module instance that holds a resource, and each instance that has a `count.index` or an `each`.
fn scopes(shown: &ShownStep) -> Vec<(String, String)> {
    let mut scopes = vec![(String::new(), "root module".to_owned())];
    for change in &shown.step().changes {
        let module = change
            .address
            .rsplit_once(&format!(".{}.", change.resource_type))
            .map(|(module, _)| module.trim_end_matches(".data"));
        let instance = change.address.ends_with(']').then_some(change.address.as_str());
        for scope in module.filter(|module| module.starts_with("module.")).into_iter().chain(instance) {
            if scopes.len() < MAX_SCOPES && scopes.iter().all(|(other, _)| other != scope) {
                scopes.push((scope.to_owned(), scope.to_owned()));
            }
        }
    }
    scopes
}

#[derive(Properties, PartialEq)]
struct EntryProps {
    page: Page,
    shown: ShownStep,
    scope: String,
    expression: String,
    /// None for the expression that is being typed.
    on_remove: Option<Callback<MouseEvent>>,
}

#[component]
fn Entry(EntryProps { page, shown, scope, expression, on_remove }: &EntryProps) -> Html {
    let question =
        Assist::Evaluate { step: shown.index, scope: scope.clone(), expression: expression.clone() };
    let answer = use_answer(page, &shown.run, Some(Request::Assist(question)));
    let content = match answer.as_deref() {
        Some(Response::Assistance(answer)) if let Assistance::Evaluated(value) = &**answer => {
            match &value.error {
                Some(headline) => {
                    html! { <p class="hint error"><strong>{ headline }{ ". " }</strong>{ prose(&value.text) }</p> }
                }
                None => html! {
                    <>
                        <pre tabindex="0">
                            { &value.text }
                            { span("tag", &value.type_name) }
                            if value.invented { { span("tag", "invented") } }
                        </pre>
                        if let Some(why) = &value.chain { <div class="chains accent">{ chain(page, shown.step().revision, why) }</div> }
                    </>
                },
            }
        }
        other => no_answer(other),
    };
    html! {
        <div class="console-entry">
            if let Some(remove) = on_remove.clone() {
                <header><code>{ "> " }{ expression }</code>{ icon_button("cross", &format!("Remove {expression}"), remove) }</header>
            }
            { content }
        </div>
    }
}
