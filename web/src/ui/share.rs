//! The Share dialog: the link, what was kept out of it, and the other ways to pass a scenario on.

mod minimise;
mod secrets;

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::window;
use planscope_scenario::report::{Request, Response};
use planscope_scenario::{Scenario, ShareRequest, Shared, Viewpoint};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use super::parts::{button, hint, icon_button};
use super::task::{Task, use_task};
use crate::host;
use crate::same::Same;
use crate::state::{Page, State};

const COPIED_MS: u32 = 2000;

pub fn share_button(page: &Page) -> Html {
    button("button primary share", "Share", page.click(|state| state.is_sharing = true))
}

pub fn share_dialog(state: &State, page: &Page) -> Html {
    let (scenario, view) = (state.draft.scenario.clone(), state.view.point.clone());
    html! { if state.is_sharing { <Dialog page={page.clone()} {scenario} {view} /> } }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    scenario: Same<Scenario>,
    view: Viewpoint,
}

#[component]
fn Dialog(props: &Props) -> Html {
    let Props { page, scenario, .. } = props;
    let node = use_node_ref();
    let keeps_secrets = use_state(|| false);
    let answer = use_shared(props, *keeps_secrets);
    use_effect_with(node.clone(), |node| {
        drop(node.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));
    });
    let dialog = node.clone();
    let close =
        Callback::from(move |_| dialog.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close));
    let closed = page.clone();
    let body = match answer.as_deref() {
        Some(Response::Shared(shared)) => html! {
            <>
                { link(shared) }
                { secrets::secrets(shared, &keeps_secrets) }
                { other_forms(page, shared) }
                if shared.has_failure { <minimise::Minimise page={page.clone()} scenario={scenario.clone()} /> }
            </>
        },
        Some(Response::Failed(problem)) => html! { <p class="hint error" role="alert">{ problem }</p> },
        _ => html! { <p class="hint" role="status">{ "Taking out the secrets, and running it again…" }</p> },
    };
    html! {
        <dialog class="dialog" ref={node} aria-labelledby="share-title"
            onclose={move |_| closed.update(|state| state.is_sharing = false)}>
            <header>
                <h2 id="share-title">{ "Share this scenario" }</h2>
                { icon_button("cross", "Close", close) }
            </header>
            { body }
        </dialog>
    }
}

/// Never gives an earlier answer, which might hold the secrets that were just switched off.
#[hook]
fn use_shared(props: &Props, keep_secrets: bool) -> Option<Rc<Response>> {
    let answer = use_state(|| None);
    let (set_answer, engine, view) = (answer.setter(), props.page.engine.clone(), Some(props.view.clone()));
    let question = (props.scenario.clone(), keep_secrets);
    use_task(question.clone(), move |question| {
        let base = window().location().href().unwrap_or_default();
        let request = ShareRequest { scenario: Scenario::clone(&question.0), view, base, keep_secrets };
        let question = question.clone();
        Some(Task::now(async move {
            let response = engine.ask(&Request::Share(Box::new(request)), None).await;
            set_answer.set(response.map(|response| (question, Rc::new(response))));
        }))
    });
    answer.as_ref().filter(|(asked, _)| *asked == question).map(|(_, response)| Rc::clone(response))
}

fn link(shared: &Shared) -> Html {
    let length = String::from(
        js_sys::Number::from(u32::try_from(shared.link.len()).unwrap_or(u32::MAX)).to_locale_string("en"),
    );
    let remark = match shared.link.len() {
        _ if shared.link.starts_with("file:") => {
            "It names this file on your disk: to others, send a scenario file."
        }
        0..=Shared::MAX_LINK => "It holds the whole scenario and this view, and no server sees them.",
        _ => "That is too long for GitHub: save a scenario file, and attach that.",
    };
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <section>
            <div class="link-field">
                <input aria-label="Link" readonly=true value={shared.link.clone()} {onfocus} />
                <Copy class="button primary" label="Copy" text={shared.link.clone()} />
            </div>
            <p class={classes!("hint", (shared.link.len() > Shared::MAX_LINK).then_some("error"))}>
                { format!("{length} characters. {remark}") }
            </p>
        </section>
    }
}

fn other_forms(page: &Page, shared: &Shared) -> Html {
    let (page, file) = (page.clone(), AttrValue::from(shared.file.clone()));
    let saved = file.clone();
    let save = Callback::from(move |_| host::save_text("scenario.planscope.json", &saved));
    let download = Callback::from(move |_| {
        let (page, request) = (page.clone(), Request::Runnable(file.to_string()));
        spawn_local(async move {
            match page.engine.ask(&request, None).await {
                Some(Response::Files(files)) => {
                    host::save_files(
                        "planscope-scenario.zip",
                        &mut files.iter().map(|(path, bytes)| (path.clone(), &bytes[..])),
                    );
                }
                Some(Response::Failed(problem)) => page.update(|state| state.say(problem)),
                _ => {}
            }
        });
    });
    html! {
        <section class="forms">
            <Copy class="button" label="Copy as bug report" text={shared.bug_report.clone()} />
            { hint("Markdown: versions, configuration, output, cause and link.") }
            { button("button", "Save a scenario file", save) }
            { hint("The same as the link. Drop it on this page to open it.") }
            { button("button", "Download", download) }
            { hint("A zip that real Terraform runs.") }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct CopyProps {
    class: &'static str,
    label: &'static str,
    text: AttrValue,
}

#[component]
fn Copy(CopyProps { class, label, text }: &CopyProps) -> Html {
    let result = use_state(|| None);
    let (set_result, text) = (result.setter(), text.clone());
    let onclick = move |_| {
        let (set_result, copying) = (set_result.clone(), host::copy_text(&text));
        spawn_local(async move {
            set_result.set(Some(if JsFuture::from(copying).await.is_ok() {
                "Copied"
            } else {
                "Copying is blocked"
            }));
            Timeout::new(COPIED_MS, move || set_result.set(None)).forget();
        });
    };
    html! { <button class={*class} {onclick} aria-live="polite">{ result.unwrap_or(label) }</button> }
}
