//! New configurations, files from disk, and earlier drafts.

use js_sys::Date;
use yew::prelude::*;

use super::parts::{Pick, file_picker, icon, icon_button, menu, menu_item};
use crate::drafts::{self, Draft};
use crate::state::{Page, State};

const ID: &str = "open";

#[derive(Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub open: Draft,
    pub unsaved: Vec<Draft>,
}

#[component]
pub fn OpenMenu(Props { page, open, unsaved }: &Props) -> Html {
    // Other tabs write drafts too, so storage is read afresh at every click, and never while typing.
    let stored = use_state(Vec::new);
    let set_stored = stored.setter();
    let onclick = move |_| set_stored.set(drafts::list());

    let others = stored.iter().filter(|(draft, _)| draft.key() != open.key());
    let saved = others.map(|(draft, saved_at)| draft_item(page, draft, &edited(*saved_at)));
    let drafts: Vec<Html> = unsaved
        .iter()
        .map(|draft| draft_item(page, draft, "Not saved: only this tab has it"))
        .chain(saved)
        .collect();
    let content = html! {
        <>
            <section>
                { menu_item(ID, "New configuration", "", page.click(State::open_blank)) }
                { file_picker(page, "menu-item", "Open a folder…", Pick::Folder) }
                { file_picker(page, "menu-item", "Open files or a zip…", Pick::Files) }
                <p class="hint">{ "Or drop them on the page. Nothing leaves your browser." }</p>
            </section>
            if !drafts.is_empty() { <section><h2>{ "Your other drafts" }</h2>{ for drafts }</section> }
        </>
    };
    html! { <div {onclick}>{ menu(ID, "Open", html! { <>{ "Open" }{ icon("down") }</> }, content) }</div> }
}

fn draft_item(page: &Page, draft: &Draft, detail: &str) -> Html {
    let (title, opened, deleted) = (draft.title(), draft.clone(), draft.clone());
    html! {
        <div class="menu-row">
            { menu_item(ID, &title, detail, page.click(move |state| state.open(opened.clone()))) }
            { icon_button("trash", &format!("Delete {title}"), page.click(move |state| state.delete_draft(&deleted))) }
        </div>
    }
}

fn edited(saved_at: f64) -> String {
    let saved_at = Date::new(&saved_at.into());
    format!(
        "Edited {}",
        String::from(saved_at.to_locale_string("default", &wasm_bindgen::JsValue::UNDEFINED))
    )
}
