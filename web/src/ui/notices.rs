use gloo::timers::callback::Timeout;
use planscope_scenario::safe_path;
use yew::prelude::*;

use super::parts::{button, icon, icon_button, prose};
use crate::drafts::SaveError;
use crate::host;
use crate::same::Same;
use crate::state::{Notice, Page, State};

const TOAST_MS: u32 = 12_000;

pub fn storage_warning(state: &State) -> Html {
    let cause = match state.save_error {
        Some(SaveError::Blocked) => "This browser blocks storage for the page.",
        Some(SaveError::Full) => "The browser's storage is full. Deleting drafts under Open makes room.",
        None => return Html::default(),
    };
    let scenario = state.draft.scenario.clone();
    let download = Callback::from(move |_| {
        let mut files = (1_usize..).zip(&scenario.revisions).flat_map(|(step, revision)| {
            revision
                .files
                .iter()
                .map(move |(path, text)| (format!("step-{step}/{}", safe_path(path)), text.as_bytes()))
        });
        host::save_files("planscope-draft.zip", &mut files);
    });
    html! {
        <div class="banner" role="alert">
            { icon("warning") }
            <p><strong>{ "Your draft is not saved, and a reload would lose it. " }</strong>{ cause }</p>
            { button("button", "Download the files", download) }
        </div>
    }
}

pub fn link_warning(state: &State) -> Option<Html> {
    let (heading, detail) = state.link_trouble()?;
    Some(html! {
        <div class="banner" role="alert">
            { icon("warning") }
            <p><strong>{ heading }{ " " }</strong>{ prose(&detail) }</p>
        </div>
    })
}

pub fn toast(state: &State, page: &Page) -> Html {
    html! {
        <div class="toasts" role="status">
            if let Some(notice) = state.notice.clone() { <Toast page={page.clone()} {notice} /> }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    notice: Same<Notice>,
}

#[component]
fn Toast(Props { page, notice }: &Props) -> Html {
    let later = page.clone();
    use_effect_with(notice.clone(), move |notice| {
        // An offer stays until it is answered.
        let dismiss = move || later.update(|state| state.notice = None);
        let timer = notice.offer.is_none().then(|| Timeout::new(TOAST_MS, dismiss));
        || drop(timer)
    });
    let offer = notice.offer.clone().map(|(label, change)| {
        let onclick = page.click(move |state| {
            state.notice = None;
            change(state);
        });
        button("link", label, onclick)
    });
    html! {
        <div class="toast">
            <p>{ &notice.text }</p>
            { offer }
            { icon_button("cross", "Dismiss", page.click(|state| state.notice = None)) }
        </div>
    }
}

pub fn drop_hint() -> Html {
    html! {
        <div class="drop-hint">
            <strong>{ "Drop to open" }</strong>
            <p>{ "A folder, a zip, .tf files, a state file, a provider schema or a log. Nothing leaves your browser." }</p>
        </div>
    }
}
